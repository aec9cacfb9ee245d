"""Adding to each plan what the booking's cases have had of vouchers, and asked for in expenses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from adjudica.core import Action
from adjudica.engine import History, Past
from adjudica.rebooking.decision import Seats
from adjudica.rebooking.decision.care_history import CareHistory, ExpenseRequest
from adjudica.rebooking.decision.expenses import expense_request
from adjudica.rebooking.records import Booking
from adjudica.rebooking.schedule import Schedule
from adjudica.rebooking.vouchers import HOTEL, MEAL


def with_care(bookings: Sequence[Booking], plans: Sequence[Seats], schedule: Schedule, history: History) -> list[Seats]:
    """One plan for each booking, in order. One with no past and no message has nothing to add."""
    have_written = {booking.booking.upper() for booking in bookings if booking.message}
    by_reference: defaultdict[str, dict[str, tuple[Booking, Seats]]] = defaultdict(dict)
    for booking, plan in zip(bookings, plans, strict=True):
        if (reference := booking.booking.upper()) in have_written or history.of(reference):
            by_reference[reference][schedule.case_id(booking)] = booking, plan
    care: dict[str, CareHistory] = {}
    for reference, cases in by_reference.items():
        care |= _of_one_booking(cases, {past.id: past for past in history.of(reference)})
    found = (care.get(schedule.case_id(booking)) for booking in bookings)
    return [replace(plan, care=each) if each else plan for plan, each in zip(plans, found, strict=True)]


def _of_one_booking(cases: Mapping[str, tuple[Booking, Seats]], stored: Mapping[str, Past]) -> dict[str, CareHistory]:
    # A stored case that is not among these, and has sent nothing, may be about to leave the queue.
    lasting = [past for past in stored.values() if past.id in cases or past.sent]
    asked = {request.message for past in lasting for request in past.plan.care.expenses if not request.elsewhere}
    latest = {past.id: (past.record, past.plan) for past in stored.values() if past.listed} | dict(cases)
    given_up = {booking.journey for booking, plan in latest.values() if plan.request.kind == "refund"}
    care = {}
    for case, (booking, plan) in cases.items():
        own = stored.get(case)
        expenses = _expenses(booking, own, asked)
        asked |= {request.message for request in expenses}
        care[case] = CareHistory(
            vouchers=_vouchers([own] if own else []),
            vouchers_elsewhere=_vouchers(past for past in stored.values() if past is not own),
            expenses=expenses,
            refund_asked=plan.request.kind == "refund" or (bool(plan.sequel) and booking.journey in given_up),
        )
    return care


def _vouchers(pasts: Iterable[Past]) -> tuple[Action, ...]:
    actions = (action for past in pasts for action in (*past.sent, *past.rejected))
    return tuple(action for action in actions if action.kind in (MEAL, HOTEL))


def _expenses(booking: Booking, past: Past | None, asked: set[str]) -> tuple[ExpenseRequest, ...]:
    """A request stands even when a later export has another message, or none."""
    earlier: tuple[ExpenseRequest, ...] = past.plan.care.expenses if past else ()
    request = expense_request(booking)
    if request is None or any(each.message == request.message for each in earlier):
        return earlier
    return (*earlier, replace(request, elsewhere=request.message in asked))
