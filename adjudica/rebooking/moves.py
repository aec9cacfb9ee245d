"""The journeys that a booking has held, and recognising one that the passenger has taken by herself."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from adjudica.core import Action
from adjudica.engine import Past
from adjudica.rebooking.decision import Move
from adjudica.rebooking.records import Booking, Flight
from adjudica.rebooking.schedule import Schedule, dated
from adjudica.rebooking.seats import joins, lands_at
from adjudica.rebooking.trips import Trip

RETIMING_DAYS = 2
"""Journeys of one booking that lie further apart are taken to be two."""
_SMALL_RETIMING = timedelta(hours=1)  # Leaving a flight that is off by less is not leaving a disruption.


def ticket_action(past: Past | None) -> Action | None:
    """The latest rebooking or refund that was sent."""
    return next((action for action in reversed(past.sent if past else ()) if "replaces" in action.details), None)


def is_refunded(past: Past | None) -> bool:
    sent = ticket_action(past)
    return sent is not None and sent.kind == "refund"


def in_order(sent: Iterable[Action], own: Iterable[Move]) -> list[Move]:
    """Our rebookings and the passenger's own moves, oldest first."""
    ours = [Move.sent_as(action) for action in sent if action.kind == "rebook"]
    return sorted([*ours, *own], key=lambda move: move.turn)


def moves_of(past: Past | None) -> list[Move]:
    """Every journey that the case has held since the booked one, even if it has been refunded."""
    return in_order(past.sent, past.plan.moves) if past else []


def flights_held(past: Past) -> tuple[str, ...]:
    moves = moves_of(past)
    flights: tuple[str, ...] = moves[-1].offer.flights if moves else past.record.flights
    return flights


def expected_arrival(past: Past | None, move: Move, schedule: Schedule) -> datetime:
    """When the journey was to arrive, as far as was known when it was taken."""
    last = schedule.flights[move.offer.flights[-1]]
    if past is None:
        return last.lands
    if past.plan.offer == move.offer:
        lands: datetime = past.plan.lands or last.arrival
        return lands
    then: Schedule = past.domain().schedule
    return then.by_leg.get(dated(last), last).lands


def has_left(row: Booking, past: Past, schedule: Schedule) -> bool:
    """Whether the row shows the passenger on other flights in place of this case's, which still bears on her."""
    if not past.listed or is_refunded(past) or row.journey.casefold() != past.record.journey.casefold():
        return False
    then: Schedule = past.domain().schedule
    held_then, new = then.legs(flights_held(past)), schedule.legs(row.flights)
    held = [schedule.by_leg.get(dated(leg), leg) for leg in held_then]
    had_arrived = held_then[-1].actual_arrival and then.trip(flights_held(past)).intact
    if had_arrived and new[0].leaves > then.settings.now:  # That trip is over, and this is the next.
        return False
    if not _is_another_way(new, held):
        return False
    is_listed_beside = dated(held[-1]) in schedule.by_leg
    may_be_restated = any(dated(leg) not in then.by_leg and leg.status != "scheduled" for leg in new)
    if not is_listed_beside and (may_be_restated or not are_close(new, held)):
        return False
    return bool(moves_of(past)) or past.plan.found == "broken" or _is_disrupted(held, schedule)


def whole_journey(new: Sequence[Flight], held: Sequence[Flight], now: datetime) -> tuple[str, ...]:
    """The new flights after the flown legs that led to them, which an export or a system may leave out."""
    for position, leg in enumerate(held):
        if leg.cancelled or leg.leaves > now:
            break
        if lands_at(leg) == new[0].origin and leg.lands <= new[0].leaves:
            return tuple(each.id for each in (*held[: position + 1], *new))
    return tuple(each.id for each in new)


def journey_among(listed: Sequence[str], held: Sequence[Flight], schedule: Schedule) -> tuple[str, ...]:
    """The one run of a live booking's flights that takes the place of those held. Empty if that is not plain."""
    starts = {held[0].origin, *map(lands_at, held[:-1]), held[-1].diverted_to}
    runs: list[list[Flight]] = []
    run: list[Flight] = []
    for leg in map(schedule.flights.get, listed):
        if leg and run and lands_at(run[-1]) == leg.origin:
            run.append(leg)
        else:
            run = [leg] if leg and leg.origin in starts else []
        if run and lands_at(run[-1]) == held[-1].destination:
            runs.append(run)
            run = []
    ways = [run for run in runs if _is_another_way(run, held) and are_close(run, held)]
    return whole_journey(ways[0], held, schedule.settings.now) if len(ways) == 1 else ()


def gap_in(trip: Trip) -> int | None:
    """The position of a leg that was booked from where a diverted flight had landed, now that it is no longer there."""
    pairs = enumerate(pairwise(trip.legs), 1)
    return next((position for position, (leg, onward) in pairs if not joins(leg, onward, trip.settings)), None)


def doubt_about_onward_travel(held: Trip) -> str:
    """Nothing says whether she stayed on a diverted aircraft that went on. Empty if nothing turns on that any more."""
    if (gap := gap_in(held)) is None:
        return ""
    inbound, onward = held.legs[gap - 1], Trip.of(held.legs[gap:], held.settings)
    if onward.intact and (inbound.cancelled or not onward.unflown):
        return ""
    flights = " ".join(leg.id for leg in onward.legs)
    now = "is cancelled" if inbound.cancelled else f"now goes to {lands_at(inbound)}"
    return (
        f"After {inbound.id} was diverted, the passenger was booked on {flights} from {onward.legs[0].origin}"
        f"{'' if onward.intact else ', which cannot be flown'}. {inbound.id} {now}. "
        "Find out where the passenger is, and put the booking right."
    )


def are_close(legs: Sequence[Flight], others: Sequence[Flight]) -> bool:
    return abs((legs[0].departure.date() - others[0].departure.date()).days) <= RETIMING_DAYS


def _is_another_way(new: Sequence[Flight], held: Sequence[Flight]) -> bool:
    """As opposed to the same flights restated, a part or an extension of them, and the way back."""
    kept = [leg for leg in held if any(_is_same(leg, other) for other in new)]
    only_adds = len(kept) == len(held) and held[-1].status != "diverted"
    if only_adds or len(kept) == len(new) or any(leg.cancelled for leg in kept):
        return False
    if new[0].origin == held[-1].destination or new[-1].destination == held[0].origin:
        return False
    starts_on_the_way = any(new[0].origin in (leg.origin, leg.diverted_to) for leg in held)
    return starts_on_the_way or new[-1].destination == held[-1].destination


def _is_same(leg: Flight, other: Flight) -> bool:
    """An export may restate a flight's number, its time or one of its airports."""
    same_number = dated(leg)[2:] == dated(other)[2:]
    same_slot = (leg.origin, leg.destination, leg.departure) == (other.origin, other.destination, other.departure)
    shares_an_airport = leg.origin == other.origin or leg.departure == other.departure
    return (same_number and shares_an_airport) or (same_slot and leg.status == other.status)


def _is_disrupted(legs: Sequence[Flight], schedule: Schedule) -> bool:
    is_retimed = any(max(abs(leg.leaves - leg.departure), leg.lands - leg.arrival) >= _SMALL_RETIMING for leg in legs)
    return is_retimed or not Trip.of(legs, schedule.settings).intact
