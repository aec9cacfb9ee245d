"""A domain's proposal, with what can never be sent put to a person."""

import traceback
from dataclasses import replace
from typing import Any, TypeVar

from adjudica.aggregator import Facts
from adjudica.core import AdjudicaError, Money, one_of
from adjudica.engine.domain import Domain, Part, Proposal

Record = TypeVar("Record")
Result = TypeVar("Result", bound=Proposal)

_HANDLED = one_of("handled")


class DecideFailed(AdjudicaError):
    """A domain's `decide` raised. The message leaves out the error's own, which may quote a document."""

    def __init__(self, domain: str, case: str, error: Exception) -> None:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} at {frame.filename}, line {frame.lineno}"
        super().__init__(f"The domain {domain!r} could not decide the case {case}: {fault}. Mend it and run again.")
        self.case = case


def proposal_of(domain: Domain[Record, Any, Result], record: Record, facts: Facts, plan: Any) -> Result:
    """Call this in place of `decide`, so that a run, a review and a replay all see the same proposal."""
    try:
        proposal = domain.decide(record, facts, plan)
    except AdjudicaError:
        raise
    except Exception as error:
        raise DecideFailed(domain.name, facts.case, error) from error
    if not any(map(_negative_amount, proposal.parts)):
        return proposal
    return replace(proposal, parts=tuple(_unless_negative(part, facts) for part in proposal.parts))


def _negative_amount(part: Part) -> Money | None:
    amount = part.action.amount if part.action else None
    return amount if amount and amount.amount < 0 else None


def _unless_negative(part: Part, facts: Facts) -> Part:
    """A negative amount would count as paid, and would make room under the limits for other payments."""
    if not (amount := _negative_amount(part)):
        return part
    reason = f"The amount for {part.name} is negative: {amount}. Nothing is sent. Correct it, or settle it by hand."
    ruling = facts.settle(lambda world: world.ask("negative_amount", _HANDLED, reason))
    return Part(part.name, "waits for review" if ruling.open else "left to the desk", open=(*part.open, *ruling.open))
