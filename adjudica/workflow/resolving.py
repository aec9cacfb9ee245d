"""Settling an operation on the word of a person who has looked in the target system."""

from collections.abc import Collection

from adjudica.core import InputError, Outcome
from adjudica.ledger import Ledger, operations, tool_calls
from adjudica.ledger.operations import LONGEST_REFERENCE, NotUnsettled
from adjudica.ledger.records import AGENT_TOOLS


def resolve(
    ledger: Ledger, key: str, systems: Collection[str], *, happened: bool, reviewer: str, note: str, reference: str
) -> None:
    """A key names an operation only within its system, so just these `systems` are searched."""
    outcome = _outcome(happened, reference.strip())
    with_key = [operation for operation in operations.unsettled(ledger) if operation.key == key]
    found = next((operation for operation in with_key if operation.system in systems), None)
    if with_key and not found:
        elsewhere = " and ".join(operation.system for operation in with_key)
        raise NotUnsettled(f"the unsettled operation {key!r} went to {elsewhere}", fix="Name that system (--system)")
    if found and operations.record_outcomes(ledger, [(found, outcome)], by=reviewer, results={key: note}):
        return
    may_be_a_failed_call = not happened and AGENT_TOOLS in systems
    if may_be_a_failed_call and tool_calls.release(ledger, key, outcome.reply, by=reviewer, note=note):
        return
    raise NotUnsettled(f"the ledger has no unsettled operation {key!r}", fix="Check the key; it may be settled already")


def _outcome(happened: bool, reference: str) -> Outcome:
    if reference and not happened:
        raise InputError("an operation that did not happen has no reference", fix="Leave the reference out")
    if len(reference) > LONGEST_REFERENCE or not reference.isprintable():
        raise InputError(f"a reference is one line of at most {LONGEST_REFERENCE} characters")
    return Outcome("done" if happened else "refused", reference or "resolved by a reviewer")
