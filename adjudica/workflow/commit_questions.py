"""Questions that arise from committing a case, and not from its evidence."""

from collections.abc import Iterator
from dataclasses import replace

from adjudica.aggregator import Facts, Settled
from adjudica.core import one_of
from adjudica.engine.domain import Part, Proposal
from adjudica.ledger import StoredCase
from adjudica.workflow import guard
from adjudica.workflow.outstanding import overpaid, paid

OVERPAYMENT = "overpayment"
PARTS = ("commit", OVERPAYMENT, "operation", guard.PART)

_RETRY_OR_HANDLED = one_of("retry", "handled")
_ACKNOWLEDGED = one_of("handled")


def obstacle_ruling(before: StoredCase, facts: Facts) -> Settled[str]:
    """`retry` accepts the booking as it now is; `handled` sends nothing more."""
    # Each obstacle is a new question, even one with the same words as the last.
    facts = replace(facts, case=f"{before.id} {before.obstacles}")
    return facts.settle(lambda world: world.ask("commit", _RETRY_OR_HANDLED, before.obstacle or ""))


def commit_questions(proposal: Proposal, before: StoredCase, blocked: bool, facts: Facts) -> Iterator[Part]:
    def ask(reason: str) -> Settled[str]:
        return facts.settle(lambda world: world.ask("overpayment", _ACKNOWLEDGED, reason))

    def escalate(reason: str) -> Settled[None]:
        return facts.settle(lambda world: world.escalate("operation", reason))

    if blocked:
        ruling = obstacle_ruling(before, facts)
        yield Part("commit", "waits for review" if ruling.open else "left to the desk", open=ruling.open)
    parts = {part.name: part for part in proposal.parts}
    for name in dict.fromkeys(operation.part for operation in before.operations):
        part, payments = parts.get(name, Part(name, "")), paid(before.operations, name)
        if not part.open and overpaid(part.action, payments):
            owed = part.action.amount if part.action and part.action.payment else "nothing"
            reason = f"{' and '.join(map(str, payments))} was paid for {name}, and {owed} is now owed."
            yield Part(OVERPAYMENT, reason, open=ask(reason).open)
    for operation in before.operations:
        if operation.state == "conflict":
            reason = f"The system has another body under the key {operation.key}. See adjudica reconcile --help."
            yield Part("operation", "waits for review", open=escalate(reason).open)
