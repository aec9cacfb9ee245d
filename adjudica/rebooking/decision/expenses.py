"""Expenses that the passenger asks to be repaid. Only a person sets an amount."""

from collections.abc import Iterator

from adjudica.aggregator import Accepted, FactKey, Facts, Settled
from adjudica.core import Action, Money, amount_in, digest, one_of
from adjudica.engine import Part
from adjudica.rebooking.decision.care_history import ExpenseRequest
from adjudica.rebooking.decision.context import Context, Request
from adjudica.rebooking.decision.records import WAITING
from adjudica.rebooking.expenses import expenses_in
from adjudica.rebooking.records import Booking
from adjudica.rebooking.specialists import REQUEST

_USUAL_EXPENSES = 300  # Roughly a passenger's night in euros, pounds or dollars. It only catches slips.


def expense_request(booking: Booking) -> ExpenseRequest | None:
    outlays = expenses_in(booking.message) if booking.message else ()
    return ExpenseRequest(_tag(booking.message), outlays) if outlays else None


def unless_about_expenses(request: Request, booking: Booking, facts: Facts) -> Request:
    """A refund for her hotel must not cancel the trip, so she travels until a person says that it is the ticket."""
    if request.kind == "refund" and expense_request(booking) and _readers_found_a_refund(facts):
        return request if _wish(booking, facts).value == "refund" else Request()
    return request


def expense_parts(context: Context, facts: Facts) -> Iterator[Part]:
    booking, seats = context.booking, context.seats
    own = [request for request in seats.care.expenses if not request.elsewhere]
    for number, request in enumerate(own, 1):
        yield _repayment(request, number, context, facts)

    is_refunded = seats.done is not None and seats.done.kind == "refund"
    is_about_expenses = any(request.message == _tag(booking.message) for request in seats.care.expenses)
    if is_about_expenses and not is_refunded and _readers_found_a_refund(facts):
        wish = _wish(booking, facts)
        if wish.open:
            yield Part("refund or expenses", WAITING, open=wish.open)


def _repayment(request: ExpenseRequest, number: int, context: Context, facts: Facts) -> Part:
    name = "expenses" if number == 1 else f"expenses {number}"
    reason = f"The passenger may be asking to be repaid for {', '.join(request.outlays)} (message {request.message})."
    if number > 1:
        reason += " She has asked before, so leave out what that answer covered."
    reason += " Give the amount for the whole booking, less what vouchers covered, or 0."
    answer = facts.settle(lambda world: world.ask("expenses", amount_in(*_at_stake(context)), reason))
    if answer.value is None:
        return Part(name, WAITING, open=answer.open)
    if not answer.value.amount:
        return Part(name, "nothing is owed")
    return Part(name, f"pay {answer.value}", Action("reimburse", answer.value, {"message": request.message}))


def _at_stake(context: Context) -> list[Money]:
    """A usual amount in the currency of the fare, and of each voucher."""
    booking, vouchers = context.booking, context.settings.vouchers
    usual: dict[str, Money] = {}
    for known in filter(None, (booking.fare, vouchers.hotel, vouchers.meal)):
        usual.setdefault(known.currency, max(known, Money.of(_USUAL_EXPENSES, known.currency)) * booking.passengers)
    return list(usual.values())


def _readers_found_a_refund(facts: Facts) -> bool:
    """A reviewer's own answer needs no second look."""
    message = facts.assessments.get(REQUEST.name)
    wish = message.facts.get(FactKey("wish")) if message else None
    return isinstance(wish, Accepted) and wish.value == "refund"


def _wish(booking: Booking, facts: Facts) -> Settled[str]:
    reason = (
        f"Message {_tag(booking.message)} speaks of a refund and of expenses. "
        "Answer refund only if the passenger gives up the ticket too."
    )
    return facts.settle(lambda world: world.ask("wish", one_of("refund", "none"), reason))


def _tag(message: str) -> str:
    return digest(message.casefold().split())[:6]
