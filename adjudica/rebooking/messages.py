"""What the passenger is told."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import pairwise
from operator import attrgetter

from adjudica.engine import Case, Decider, Explanation, Run, reword
from adjudica.rebooking.balances import Balance, Sum, balances, trip_of, withheld_parts
from adjudica.rebooking.decision import Decision
from adjudica.rebooking.domain import Rebooking
from adjudica.rebooking.records import BadRow, Flight
from adjudica.rebooking.seats import by_road, lands_at
from adjudica.rebooking.trips import Trip

_BOOKING_IN_REVIEW = "A colleague will review your booking and contact you."
_PROGRESS = attrgetter("part", "state")
_CARE = {"meals": "meals", "communications": "calls", "hotel": "a hotel with transfers"}


def passenger_messages(run: Run[Decision], *, worded_by: Decider | None = None) -> list[Explanation]:
    """One message for each decision, from a template. With `worded_by`, a model rewords it and code checks that."""
    return messages_for(balances(run), worded_by=worded_by)


def messages_for(balances: Sequence[Balance], *, worded_by: Decider | None = None) -> list[Explanation]:
    templates = _templates(balances)
    bodies = reword(list(templates), engine=worded_by) if worded_by else map(Explanation, templates)
    # The reference is added last, so that no model sees it and equal decisions share one call.
    references = (balance.cases[-1].proposal.booking for balance in balances)
    return [
        Explanation(f"Booking {each}: {body.text}", body.by, body.note)
        for each, body in zip(references, bodies, strict=True)
    ]


def _templates(balances: Sequence[Balance]) -> Iterator[str]:
    """Bookings that were decided as one have the very same parts. They are told the same, unless money comes in."""
    told: dict[object, str] = {}
    for balance in balances:
        case, *later = balance.cases
        kind = id(balance) if later or balance.sums else (id(case.proposal.parts), *map(_PROGRESS, case.actions))
        if kind not in told:
            told[kind] = " ".join(_sentences(balance))
        yield told[kind]


def _sentences(balance: Balance) -> Iterator[str]:
    case = balance.cases[-1]
    assert isinstance(case.domain, Rebooking)
    if isinstance(case.record, BadRow):
        yield _BOOKING_IN_REVIEW
        return
    decision, trip, disruption = case.proposal, trip_of(case), case.domain.disruption
    legs = [disruption.flights[flight] for flight in decision.flights]
    states = {action.part: action.state for action in case.actions}
    waiting, withheld = {part.name for part in decision.parts if part.open}, withheld_parts(case)
    # A journey that was rebooked is judged as of then, so it takes the clock to tell that the new one is over.
    to_come = [leg for leg in legs if leg.leaves >= disruption.settings.now or leg.awaits_estimate]
    travelling = decision.action != "refund" and bool(to_come if legs else trip.unflown or not trip.intact)
    resumed = _no_longer_diverted(balance)
    makes_no_journey = resumed in to_come or any(leg.cancelled for leg in legs)

    yield from _news(case, trip, resumed)
    if "journey" in withheld or (case.plan.onward_doubt and makes_no_journey):
        yield _BOOKING_IN_REVIEW
        yield from _totals([each for each in balance.sums if each.earlier or each.paid])
        return
    ahead = to_come if decision.action == "keep" else legs[trip.state.flown :]
    yield from _ticket(
        decision, [*trip.legs, *legs], ahead, sent=states.get("journey") == "done" or "journey" in waiting
    )
    if resumed and ahead and resumed not in ahead:
        yield f"If you have stayed on {_name(resumed)}, please contact us, as your booking has been changed."
    elif ahead:
        yield from _other_airports(trip_of(balance.cases[0]).legs, legs, len(legs) - len(ahead))
    if waiting & {"journey", "request", "refund or expenses"}:
        if trip.state.ends_by_road:
            yield f"A colleague will contact you about the rest of your journey to {trip.legs[-1].destination}."
        elif case.plan.seating and not case.plan.offer and not trip.intact:
            yield f"We have not yet found you another flight. {_BOOKING_IN_REVIEW}"
        else:
            yield "A colleague will review your request and contact you."
    if travelling and decision.refund_right and case.plan.request.kind != "refund":
        yield "If you would rather not travel, you may ask for a refund."
    yield from _for_each_passenger(decision, waiting | withheld)
    if travelling and decision.care:
        yield f"While you wait, you are entitled to {_listed([_CARE[item] for item in decision.care])}."
    yield from _totals(balance.sums)
    if any(part.name.startswith("expenses") and not part.action and not part.open for part in decision.parts):
        yield "We have looked at your message about expenses, and nothing is due for it."


def _news(case: Case[Decision], trip: Trip, resumed: Flight | None) -> Iterator[str]:
    """What befell the journey, unless a later export or the booking system has taken that back."""
    if any(part.name == "commit" for part in case.proposal.parts):  # It may have found the flight running after all.
        return
    mended_since = case.plan.has_left and case.plan.found == "broken" and trip.intact
    given_up = [_name(leg) for leg in trip.legs if leg.id not in case.proposal.flights]
    if resumed:
        yield f"{_name(resumed)} is no longer diverted: its destination is {resumed.destination} again."
    elif mended_since and given_up:
        yield f"Your earlier journey has become possible again, but you are no longer booked on {_listed(given_up)}."
    else:
        yield from _what_happened(trip)


def _no_longer_diverted(balance: Balance) -> Flight | None:
    """A flight that is bound for its destination again, after onward travel was booked from where it had landed."""
    case = balance.cases[-1]
    assert isinstance(case.domain, Rebooking)
    if len(balance.cases) == 1 and not case.plan.has_left:
        return None
    trip, held = trip_of(case), case.domain.schedule.legs(case.proposal.flights)
    for inbound, onward in (*pairwise(held), *pairwise(trip.legs)):
        is_flying_on = not inbound.cancelled and not _is_diverted(inbound)
        if is_flying_on and onward.origin not in by_road(inbound.destination, trip.settings):
            return inbound
    return None


def _what_happened(trip: Trip) -> Iterator[str]:
    diverted = [leg for leg in trip.legs if _is_diverted(leg)]
    for leg in diverted:
        yield f"We are sorry that {_name(leg)} was diverted" + (f" to {leg.diverted_to}." if leg.diverted_to else ".")
    if cancelled := [_name(leg) for leg in trip.culprits if leg.cancelled and trip.event == "cancellation"]:
        yield f"We are sorry that {_listed(cancelled)} {'is' if len(cancelled) == 1 else 'are'} cancelled."
    elif diverted or trip.as_scheduled:
        return
    elif trip.event == "missed_connection":
        yield f"We are sorry that there is too little time for your connection at {trip.leg.destination}."
    elif trip.event == "delay":
        yield f"We are sorry for the delay to {_name(trip.culprits[-1])}."
    elif trip.unflown:
        yield f"Please note that {_name(trip.leg)} has an earlier departure time."


def _ticket(decision: Decision, legs: Sequence[Flight], ahead: Sequence[Flight], *, sent: bool) -> Iterator[str]:
    journey = "; then ".join(map(_leg, ahead))
    if decision.note:
        yield decision.note
    if decision.action == "rebook":
        yield f"Your new journey, in {str(decision.cabin).replace('_', ' ')}, is {journey}."
    elif decision.action == "refund":
        yield f"Your refund is {decision.refund} for each passenger."
    elif decision.action == "keep" and ahead:
        yield f"You are still booked on {journey}."
    elif decision.action == "keep" and not any(map(_is_diverted, legs)):
        yield "Thank you for travelling with us."
    if decision.fee and decision.fee.amount:
        yield f"The fee is {decision.fee} for each passenger" + (", already deducted." if decision.refund else ".")
    elif decision.fee and decision.action == "rebook":
        yield "There is no change fee."
    if decision.fee and decision.action == "rebook" and not decision.fare_difference_waived:
        yield "A difference in fare may be due."
    if decision.action in ("rebook", "refund") and not sent:
        yield f"We will confirm this once it is {'booked' if decision.action == 'rebook' else 'paid'}."


def _other_airports(booked: Sequence[Flight], legs: Sequence[Flight], flown: int) -> Iterator[str]:
    """Wherever an airport of the same city stands in for the one that she booked, or lands at."""
    if not flown and legs[0].origin != booked[0].origin:
        yield f"Please note that you leave from a different airport: {legs[0].origin}, not {booked[0].origin}."
    for inbound, onward in pairwise(legs[max(flown - 1, 0) :]):
        if onward.origin != lands_at(inbound):
            yield f"Please note that you leave from a different airport: {onward.origin}, not {lands_at(inbound)}."
    if legs[-1].destination != (bound_for := booked[-1].destination):
        yield f"Please note that you arrive at a different airport: {legs[-1].destination}, not {bound_for}."


def _for_each_passenger(decision: Decision, waiting: set[str]) -> Iterator[str]:
    provisional = {part.name for part in decision.parts if part.action and part.action.provisional}
    for name, amount in (("compensation", decision.compensation), ("reimbursement", decision.reimbursement)):
        if name in waiting:
            yield f"A colleague will review whether {name} is due."
        elif amount and amount.amount:
            caveat = ", provisional until the actual times are confirmed" if name in provisional else ""
            yield f"Your {name} is {amount} for each passenger{caveat}."


def _totals(sums: Sequence[Sum]) -> Iterator[str]:
    """What was paid, and whatever is owed that the decision's own amounts have not told."""
    for each in sums:
        is_voucher, what = each.purpose.endswith("voucher"), _purpose(each)
        if each.paid:
            yield f"We have {'issued' if is_voucher else 'paid'} {_listed(list(map(str, each.paid)))} in all {what}."
        is_told = not each.earlier and each.purpose in ("refund", "compensation", "reimbursement")
        if is_told or each.state == "paid" or (is_voucher and not each.owed):
            continue
        if each.owed is None:
            yield f"A colleague will review what is due {what}."
        elif each.state == "provisional":
            yield f"You are due {each.owed} in all {what}, provisional until the actual times are confirmed."
        else:
            sent = "issued" if is_voucher else "paid"
            yield f"You are due {each.owed} in all {what}. We will confirm this once it is {sent}."


def _purpose(each: Sum) -> str:
    if each.night:
        night = date.fromisoformat(each.night)
        return f"as a hotel voucher for the night of {night.day} {night:%B %Y}"
    if each.purpose == "expenses":
        return "for your expenses"
    if each.purpose == "meal voucher":
        return "as a meal voucher"
    what = "as a refund" if each.purpose == "refund" else f"as {each.purpose}"
    return f"{what} for the earlier disruption of {each.flight}" if each.earlier else what


def _is_diverted(flight: Flight) -> bool:
    return flight.status == "diverted"


def _leg(flight: Flight) -> str:
    if flight.awaits_estimate:
        return f"{_name(flight)} from {flight.origin} to {flight.destination}, whose new time is not yet known"
    same_day = flight.lands.date() == flight.leaves.date()
    lands = f"at {flight.lands:%H:%M}" if same_day else _when(flight.lands)
    return f"{_name(flight)}, leaving {flight.origin} {_when(flight.leaves)} and reaching {lands_at(flight)} {lands}"


def _when(moment: datetime) -> str:
    return f"on {moment.day} {moment:%B %Y at %H:%M}"


def _name(flight: Flight) -> str:
    return flight.carrier + flight.number


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
