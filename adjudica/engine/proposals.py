"""A domain's proposal, with what can never be sent put to a person."""

from dataclasses import replace
from typing import Any, TypeVar

from adjudica.aggregator import Facts
from adjudica.core import one_of
from adjudica.engine.domain import Domain, Part, Proposal

Record = TypeVar("Record")
Result = TypeVar("Result", bound=Proposal)

_HANDLED = one_of("handled")


def proposal_of(domain: Domain[Record, Any, Result], record: Record, facts: Facts, plan: Any) -> Result:
    """Call this in place of `decide`, so that a run, a review and a replay all see the same proposal."""
    proposal = domain.decide(record, facts, plan)
    parts = tuple(_unless_negative(part, facts) for part in proposal.parts)
    return proposal if parts == tuple(proposal.parts) else replace(proposal, parts=parts)


def _unless_negative(part: Part, facts: Facts) -> Part:
    """A negative amount would count as paid, and would make room under the limits for other payments."""
    amount = part.action.amount if part.action else None
    if amount is None or amount.amount >= 0:
        return part
    reason = f"The amount for {part.name} is negative: {amount}. Nothing is sent. Correct it, or settle it by hand."
    ruling = facts.settle(lambda world: world.ask("negative_amount", _HANDLED, reason))
    return Part(part.name, "waits for review" if ruling.open else "left to the desk", open=(*part.open, *ruling.open))
