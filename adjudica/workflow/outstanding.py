"""What a proposal still asks for, given what has been done. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from adjudica.core import Action, Money, StoredAction, digest
from adjudica.ledger import Policy
from adjudica.ledger.records import TOOL_CALL, Operation, StoredCase


def paid(operations: Sequence[Operation], part: str) -> list[Money]:
    """The payments of this part that went through, or may have."""
    return [op.amount for op in _effective(operations, part) if op.amount and op.action.payment]


def overpaid(action: Action | None, payments: Sequence[Money]) -> bool:
    """Whether more was paid than is now owed, or in another currency. Nothing is taken back without a person."""
    if not payments or (action and action.provisional):
        return False
    owed = action.amount if action and action.payment else None
    if owed is None or any(payment.currency != owed.currency for payment in payments):
        return True
    return owed < sum(payments[1:], payments[0])


def left_to_send(action: Action, operations: Sequence[Operation], part: str) -> bool:
    finished, _ = _progress(action, operations, part)
    return not finished


def outstanding(
    case_id: str,
    wanted: Mapping[str, Action],
    before: StoredCase | None,
    policy: Policy,
    now: datetime,
    paid_elsewhere: Mapping[str, Sequence[Money]],
) -> list[StoredAction]:
    """One row for each wanted action. An unchanged one keeps its entry and approval; a changed one starts afresh."""
    rows = []
    earlier = {row.part: row for row in before.actions} if before else {}
    operations = before.operations if before else ()
    for position, (part, action) in enumerate(wanted.items()):
        if _is_for_nothing(action) and not paid(operations, part):
            continue
        finished, due = _progress(action, operations, part, paid_elsewhere.get(part, ()))
        row = earlier.get(part)
        if row is None or not _still_stands(row, action, finished, due):
            row = StoredAction(
                case_id=case_id,
                part=part,
                position=position,
                entry=digest(case_id, part, action.to_json(), due, before.revision if before else 0)[:16],
                action=action,
                due=due,
                state="provisional" if action.provisional else "ready",
                opened_at=now,
                expires_at=now + policy.review_time,
                review_seconds=policy.review_time.total_seconds(),
            )
        if finished:
            row = replace(row, state="done" if all(op.settled for op in operations if op.part == part) else "sending")
        elif row.state in ("ready", "awaiting"):
            asked_by_a_rule = action.details.get(TOOL_CALL, {}).get("ask")
            row = _queued(row, asked_by_a_rule or policy.objection(due, _total(wanted, due)), before, policy)
        rows.append(row if row.position == position else replace(row, position=position))
    return rows


def _is_for_nothing(action: Action) -> bool:
    """A payment of zero is never sent, so it must not show as done."""
    return action.payment and action.amount is not None and not action.amount.amount


def _queued(row: StoredAction, objection: str, before: StoredCase | None, policy: Policy) -> StoredAction:
    """The row as ready, as awaiting approval, or as rejected if this very action was rejected before."""
    rejections = [
        each for each in (before.lookalikes if before else ()) if (each.part, each.how) == (row.part, "rejected")
    ]
    if repeated := next((each for each in rejections if each.relation == "repeated"), None):
        return replace(row, state="rejected", reviewer=repeated.reviewer)
    if own := next((each for each in rejections if each.relation == "own"), None):
        objection = f"{own.reviewer} rejected {own.amount or 'an earlier proposal'} for this case on {own.day}"
    if not objection and row.stopped_under and policy.limit_for_run(row.stopped_under.currency) <= row.stopped_under:
        objection = policy.over_run_limit(row.stopped_under.currency)  # Running again must not pay the next share.
    if not objection and before and before.always_approve:
        objection = "an earlier proposal for this case needed approval"
    is_unchanged = row.state == "ready" and not (objection or row.policy)
    return row if is_unchanged else replace(row, state="awaiting" if objection else "ready", policy=objection)


def _still_stands(row: StoredAction, action: Action, finished: bool, due: Money | None) -> bool:
    """Whether the stored entry is for this very action and for what is left of it."""
    if row.action != action:
        return False
    used_up = row.state in ("sending", "done")
    return finished or (row.due == due and not used_up)


def _effective(operations: Sequence[Operation], part: str) -> list[Operation]:
    return [operation for operation in operations if operation.part == part and operation.state != "refused"]


def _progress(
    action: Action, operations: Sequence[Operation], part: str, elsewhere: Sequence[Money] = ()
) -> tuple[bool, Money | None]:
    """Whether nothing is left to send, and the amount if something is."""
    if not action.payment or action.amount is None:
        same = (
            op.action.kind == action.kind and op.action.details == action.details for op in _effective(operations, part)
        )
        return any(same), action.amount
    payments = [*paid(operations, part), *elsewhere]
    if any(payment.currency != action.amount.currency for payment in payments):
        return True, None
    due = action.amount - sum(payments, Money.of(0, action.amount.currency))
    return (False, due) if due.amount > 0 else (True, None)


def _total(wanted: Mapping[str, Action], due: Money | None) -> Money | None:
    """All that the case moves in that currency, so that splitting a payment cannot slip it under the limit."""
    if due is None:
        return None
    amounts = (
        a.amount for a in wanted.values() if a.amount and a.amount.currency == due.currency and not a.provisional
    )
    return sum(amounts, Money.of(0, due.currency))
