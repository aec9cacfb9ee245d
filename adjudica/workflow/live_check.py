"""The last look at the live system before a write."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from adjudica.core import Outcome, StoredAction, System, digest
from adjudica.engine import NotFound
from adjudica.engine.domain import AnyDomain
from adjudica.engine.writes import LiveState, Obstacle, Ready, Replan, Write
from adjudica.ledger import Operation, StoredCase
from adjudica.ledger.columns import encoded
from adjudica.systems.delivery import find
from adjudica.workflow.catalogue import dump_plan, load_plan, load_record

MAX_REFUSALS = 3
_KEYS_AHEAD = 2 * MAX_REFUSALS
_BEFORE_GIST = " with the gist "


@dataclass(frozen=True, slots=True)
class Inspection:
    """`change` has new values for the case. `landed` is a refused operation that went through after all."""

    change: dict[str, Any] = field(default_factory=dict)
    ready: Ready | None = None
    landed: tuple[Operation, Outcome] | None = None
    unchanged: bool = False
    """Whether the obstacle that stopped the case before is still there."""


def inspect(
    system: System,
    domain: AnyDomain,
    case: StoredCase,
    action: StoredAction | None,
    siblings: Sequence[StoredCase],
    outdated: str,
) -> Inspection:
    """Without an action, this only notes the version and owner that a later write must find.

    `outdated` says what later input has changed about the case without giving it again, if anything.
    """
    record = load_record(domain, case.record)
    try:
        live = domain.observe(system, record)
        # Asked second, so that a late write of our own is never taken for someone else's change.
        if action and (landed := _landed(system, siblings)):
            return Inspection(landed=landed)
        seen = {"seen_version": _noted(live), "seen_owner": digest(live.owner)}
        if case.seen_owner not in (None, seen["seen_owner"]):
            raise Obstacle("The booking has passed to another account.")
        version, _, gist = (case.seen_version or "").partition(_BEFORE_GIST)
        has_new_version = case.seen_version is not None and version != live.version
        if has_new_version and gist != live.gist:
            raise Obstacle(f"Someone else changed the booking from version {version} to {live.version}.")
        if action is None:
            return Inspection({"obstacle": None, "stale": True} if case.obstacle else seen)
        if action.refusals >= MAX_REFUSALS:
            raise Obstacle(f"The system has refused to {action.action.kind} {action.refusals} times.")
        write = Write(
            record=record,
            plan=load_plan(domain, case.plan),
            action=action.action,
            due=action.due,
            live=live,
            done=tuple(op.action for op in case.operations if op.state == "done"),
            done_for_reference=tuple(op.action for each in siblings for op in each.operations if op.state == "done"),
            refused=action.refusals > 0 and not has_new_version,
            overruled=case.overruled,
        )
        verdict = domain.prepare(system, write)
        if action.action.payment:
            _query_other_ledgers(system, case, write)
            if outdated:
                write.query(outdated, may_pass=True)
    except Obstacle as obstacle:
        return _stopped(case, obstacle)
    if case.obstacle:  # What was missing is there now.
        return Inspection({"obstacle": None, "stale": True})
    if isinstance(verdict, Replan):
        approve = case.always_approve or action.state == "approved"
        plan = encoded(dump_plan(domain, verdict.plan))
        return Inspection(seen | {"new_plan": plan, "stale": True, "always_approve": approve})
    return Inspection(seen, ready=verdict)


def _noted(live: LiveState) -> str:
    return f"{live.version}{_BEFORE_GIST}{live.gist}" if live.gist else live.version


def _stopped(case: StoredCase, obstacle: Obstacle) -> Inspection:
    if case.obstacle == str(obstacle):
        return Inspection(unchanged=True)
    change = {"obstacle": str(obstacle), "obstacles": case.obstacles + 1, "look_again": isinstance(obstacle, NotFound)}
    return Inspection(change | {"stale": True})


def _query_other_ledgers(system: System, case: StoredCase, write: Write[Any, Any]) -> None:
    """Another ledger derives the same keys, but each refusal that it met has taken it one key further."""
    kind = write.action.kind
    of_this_kind = [operation for operation in case.operations if operation.action.kind == kind]
    if sum(operation.state == "refused" for operation in of_this_kind) > _KEYS_AHEAD:
        raise Obstacle(f"The system has refused to {kind} more than {_KEYS_AHEAD} times. It must be done by hand.")
    for ahead in range(1, _KEYS_AHEAD + 1):
        if find(system, key := case.next_key(kind, ahead=ahead)) is not None:
            write.query(f"The system has an operation under the key {key}, which this ledger has not sent.")


def _landed(system: System, cases: Sequence[StoredCase]) -> tuple[Operation, Outcome] | None:
    for case in cases:
        for operation in case.operations:
            if operation.may_yet_land and (reference := find(system, operation.key)) is not None:
                return operation, Outcome("done", reference)
    return None
