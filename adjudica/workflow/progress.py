"""What has become of a case's actions, in words."""

from collections.abc import Iterator

from adjudica.core import Action, Money, StoredAction
from adjudica.ledger import StoredCase
from adjudica.ledger.records import TOOL_CALL, Lookalike
from adjudica.workflow.outstanding import paid

_NOUNS = {
    "compensate": "compensation",
    "pay": "payment",
    "rebook": "rebooking",
    "refund": "refund",
    "reimburse": "reimbursement",
    "repay": "repayment",
}


def action_name(action: Action, amount: Money | None) -> str:
    """As in "the compensation of 750.00 EUR"."""
    if TOOL_CALL in action.details:
        return f"the call to {action.kind}"
    name = f"the {_NOUNS.get(action.kind, action.kind).replace('_', ' ')}"
    if not amount:
        return name
    return f"{name} of {amount}" if action.payment else f"{name} with a fee of {amount}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def how_to_release(key: str) -> str:
    return (
        "It may have taken effect first, so the agent cannot repeat it. If it did not, release it with: "
        f"adjudica reconcile --did-not-happen {key}"
    )


def failed_call(case: StoredCase, part: str) -> str:
    """The key of the part's tool call that returned an error, if one did."""
    return next((each.key for each in case.operations if each.part == part and each.is_failed_call), "")


def unknown_reply(case: StoredCase, part: str) -> str:
    """What came back for the part's operation whose outcome is not known."""
    return next((each.reply for each in case.operations if each.part == part and not each.settled), "")


def earlier_debts(case: StoredCase) -> list[Lookalike]:
    """Its own rejections are told with its proposal and in its timeline."""
    return [each for each in case.lookalikes if (each.case_id, each.how) != (case.id, "rejected")]


def present_summary(case: StoredCase, part: str, summary: str) -> str:
    """The stored summary says what was proposed, which a rejection or an error has since made untrue."""
    row = _row(case, part)
    if row and row.state == "rejected":
        return f"{row.reviewer} rejected {_name(row)}, so it is not sent."
    if row and (key := failed_call(case, part)):
        return f"{capitalised(_name(row))} returned an error. {how_to_release(key)}"
    return summary


def why_held(case: StoredCase, part: str) -> str:
    """Nothing passes a change that is not made, as in `StoredCase.next_action`."""
    row = _row(case, part)
    if row is None or row.state not in ("awaiting", "ready", "approved") or not case.listed:
        return ""
    for change in (each for each in case.actions if each.position < row.position and not each.action.payment):
        if change.state == "rejected":
            return (
                f"This is held: it rests on {_name(change)}, which {change.reviewer} rejected. "
                "Undo that rejection, or reject this too."
            )
        if change.state == "awaiting":
            return f"This is held until {_name(change)} is approved and sent."
        if change.state == "sending":
            return f"This is held until the outcome of {_name(change)} is known."
    return ""


def still_due(case: StoredCase, part: str) -> Iterator[str]:
    """The last step of a payment's arithmetic, if some of it was paid before."""
    if row := _row(case, part):
        yield from less_paid(row)
    owed = row.action.amount if row else None
    if not (row and row.due) and (payments := paid(case.operations, part)) and payments != [owed]:
        yield f"Sent for this so far: {' and '.join(map(str, payments))}."


def less_paid(row: StoredAction) -> Iterator[str]:
    if row.due and (owed := row.action.amount) and row.due != owed:
        yield f"{owed} less {owed - row.due} paid before = {row.due}."


def _row(case: StoredCase, part: str) -> StoredAction | None:
    return next((row for row in case.actions if row.part == part), None)


def _name(row: StoredAction) -> str:
    return action_name(row.action, row.due)
