"""Keeping a case's identity through rebookings and updated exports.

A later export may list the disrupted flights, the ones that we booked instead, or others that the passenger has taken.
In each case the row continues the stored case. If the new flights are disrupted in their turn, that is a sequel: a case
of its own.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from adjudica.engine import History, Past, Replaced
from adjudica.rebooking.decision import Move
from adjudica.rebooking.moves import (
    are_close,
    expected_arrival,
    flights_held,
    gap_in,
    has_left,
    is_refunded,
    moves_of,
    ticket_action,
    whole_journey,
)
from adjudica.rebooking.records import BadRow, Booking, Disruption, Flight
from adjudica.rebooking.schedule import DatedLeg, Schedule, dated
from adjudica.rebooking.seats import Offer
from adjudica.rebooking.trips import Trip

# Less than this earns nothing under any regime, so it is only a late end to the first disruption.
_SECOND_DELAY = timedelta(hours=3)

NewMoves = Mapping[str, Move]
"""By case, the moves that an export shows and the ledger does not have yet."""


class Chain(NamedTuple):
    """The cases that a row stands for, oldest first."""

    cases: Sequence[Booking | BadRow]
    moves: NewMoves


class _Link(NamedTuple):
    booking: Booking
    past: Past | None


def first_case(row: Booking, schedule: Schedule, history: History, left: Past | None = None) -> Past | None:
    """The stored case that this row's journey goes back to, through any number of moves, or from the one she `left`."""
    pasts = [past for past in _journeys(row, history) if _is_binding(past) and past is not left]
    journey = _dated_then(left, left.record.flights) if left else schedule.dated(row.flights)
    # An export may leave out the legs that have been flown.
    continued = [left] if left else [p for p in pasts if _ends_with(_dated_then(p, p.record.flights), journey)]
    found = next((past for past in continued if past.id == schedule.case_id(row)), continued[0] if continued else None)
    while earlier := next((past for past in pasts if _moved_to(past, journey)), None):
        pasts.remove(earlier)
        if not _reused_ids(earlier, earlier.record.flights, schedule):
            found, journey = earlier, _dated_then(earlier, earlier.record.flights)
    return found


def case_left(row: Booking, others: Sequence[Booking], schedule: Schedule, history: History) -> Past | None:
    """The stored case whose flights the passenger has left for the row's. `others` are the booking's other rows."""
    pasts = listed_journeys(row, history)
    listed = {past.id for past in pasts}
    if not pasts or schedule.case_id(row) in listed or first_case(row, schedule, history):
        return None

    def is_spoken_for(past: Past) -> bool:
        held = _dated_then(past, flights_held(past))
        has_sequel = any(other is not past and _dated_then(other, other.record.flights) == held for other in pasts)
        journeys = (_dated_then(past, past.record.flights), held)
        return has_sequel or any(_ends_with(legs, schedule.dated(r.flights)) for legs in journeys for r in others)

    return next((past for past in reversed(pasts) if has_left(row, past, schedule) and not is_spoken_for(past)), None)


def with_earlier_flights(
    disruption: Disruption, schedule: Schedule, pasts: Sequence[Past], left: Sequence[Past]
) -> Disruption:
    """Bring back the flight ids that this export lacks, with their documents, for binding cases and those just `left`.

    A flight that is listed under another id takes its times from there. Any other is as it was last seen.
    """
    flights, attachments = dict(disruption.flights), list(disruption.attachments)
    used = [(past, _flights_used(past)) for past in pasts if _is_binding(past)]
    for past, ids in (*used, *((past, _flights_used(past, is_leaving=True)) for past in left)):
        for id in (id for id in ids if id not in flights):
            then: Disruption = past.domain().disruption
            listed = schedule.by_leg.get(dated(then.flights[id]))
            source, flight = (disruption, listed) if listed else (then, then.flights[id])
            flights[id] = replace(_as_of(flight, disruption.settings.now), id=id, seats={})
            attachments += (replace(each, flight=id) for each in source.attachments if each.flight == flight.id)
    recalled = tuple(id for id in flights if id not in disruption.flights)
    return replace(disruption, flights=flights, attachments=attachments, recalled=recalled) if recalled else disruption


def chain(row: Booking, first: Past | None, schedule: Schedule, history: History) -> Chain:
    """The row's message goes to the last case, unless an earlier one had it."""
    if not row.message and not history.of(row.booking.upper()):
        return Chain([row], {})
    as_given = first is None or (first.id == schedule.case_id(row) and not (ticket_action(first) or moves_of(first)))
    start = row if as_given or first is None else replace(row, **_journey_of(first.record))
    if first and not as_given and (reused := _reused_ids(first, _flights_used(first), schedule)):
        fault = f"{reused[0]} was another flight when this booking was last decided. Give each dated flight its own id."
        return Chain([BadRow(booking=row.booking, journey=row.journey, fault=fault)], {})
    links = list(_links(start, schedule, history, {}))
    if moves := {} if as_given else _new_moves(row, links, schedule):
        links = list(_links(start, schedule, history, moves))
    *others, (last, past) = links
    earlier = [replace(booking, **_message_of(then.record)) if then else _silent(booking) for booking, then in others]
    if past and _has_message(past.record, row) and (_is_binding(past) or past.plan.answered):
        return Chain([*earlier, replace(last, **_message_of(past.record))], moves)
    if row.message and any(_has_message(booking, row) for booking in earlier):
        return Chain([*earlier, _silent(last)], moves)
    sent_on = row.message_sent_on or schedule.settings.now.date()
    return Chain([*earlier, replace(last, message_sent_on=sent_on) if row.message else last], moves)


def _new_moves(row: Booking, links: Sequence[_Link], schedule: Schedule) -> NewMoves:
    """The row's flights as a move of the last case, unless the export only lags behind what the ledger knows."""
    last, past = links[-1]
    moves = moves_of(past)
    held = moves[-1].offer.flights if moves else last.flights
    known = [held]
    # An export that has shown her leave is not lagging if it shows her back.
    may_go_back = bool(moves) and moves[-1].source == "export" and schedule.trip(row.flights).intact
    for booking, then in links[:-1] if may_go_back else links:
        known += [booking.flights, *(move.offer.flights for move in moves_of(then))]
    if is_refunded(past) or any(_ends_with(schedule.dated(legs), schedule.dated(row.flights)) for legs in known):
        return {}
    flights = whole_journey(schedule.legs(row.flights), schedule.legs(held), schedule.settings.now)
    turn = moves[-1].turn + 1 if moves else 1
    return {schedule.case_id(last): Move(Offer(flights, row.cabin), held, turn, "export")}


def replacement(past: Past, rows: Sequence[Booking | BadRow], schedule: Schedule, history: History) -> Replaced | None:
    """Whether the booking's rows, none of which continues the stored case, now speak for its journey."""
    if isinstance(past.record, BadRow):
        return Replaced(past)
    then = legs_then(past)
    listed = {dated(leg) for leg in then} & schedule.by_leg.keys()
    found = None
    for row in rows:
        if isinstance(row, BadRow):
            if listed and row.journey.casefold() == past.record.journey.casefold():
                return Replaced(past)
            continue
        first = first_case(row, schedule, history)
        moved_to = _dated_then(first, flights_held(first)) if first and moves_of(first) else ()
        covered = {*schedule.dated(row.flights), *moved_to}
        if not listed.isdisjoint(covered):
            return Replaced(past)
        if first and first.id != schedule.case_id(row):  # It is the new journey of another case.
            continue
        if may_correct(row, schedule.legs(row.flights), past.record, then):
            if are_close(schedule.legs(row.flights), then):
                return Replaced(past)
            found = Replaced(past, certain=False)
    return found


def may_correct(row: Booking, legs: Sequence[Flight], earlier: Booking, earlier_legs: Sequence[Flight]) -> bool:
    """Whether two rows of a booking could be one journey, as opposed to a journey and its return."""
    if are_close(legs, earlier_legs) and not places(legs).isdisjoint(places(earlier_legs)):
        return True
    joins = legs[0].origin == earlier_legs[-1].destination or legs[-1].destination == earlier_legs[0].origin
    return row.journey.casefold() == earlier.journey.casefold() and not joins


def places(legs: Sequence[Flight]) -> set[str]:
    """A journey has one of these in common with any correction of itself, and none with its return."""
    return {
        f"from {legs[0].origin}",
        f"to {legs[-1].destination}",
        *(f"{leg.origin}-{leg.destination}" for leg in legs),
    }


def legs_then(past: Past) -> tuple[Flight, ...]:
    then: Schedule = past.domain().schedule
    return then.legs(past.record.flights)


class Sequel(NamedTuple):
    """How a journey went on after its replacement was disrupted too. `landed` is when it ended, unless in a refund."""

    state: Literal["travelling", "over"] | None = None
    landed: datetime | None = None


def sequel_of(booking: Booking, schedule: Schedule, history: History, moves: NewMoves) -> Sequel:
    *earlier, last = _links(booking, schedule, history, moves)
    if not earlier:
        return Sequel()
    if is_refunded(last.past):
        return Sequel("over")
    move = _last_move(last, schedule, moves)
    flights = move.offer.flights if move else last.booking.flights
    can_be_flown = all(flight in schedule.flights for flight in flights) and schedule.trip(flights).intact
    landed = schedule.flights[flights[-1]].actual_arrival if can_be_flown else None
    return Sequel("over" if landed else "travelling", landed)


def _links(booking: Booking, schedule: Schedule, history: History, moves: NewMoves) -> Iterator[_Link]:
    seen = set()
    while (case_id := schedule.case_id(booking)) not in seen:
        seen.add(case_id)
        yield (link := _Link(booking, history.find(booking.booking.upper(), case_id)))
        move = _last_move(link, schedule, moves)
        if not (move and all(flight in schedule.flights for flight in move.offer.flights)):
            return
        booking = replace(booking, flights=move.offer.flights, cabin=move.offer.cabin)
        is_disrupted = _disrupted_again(schedule.trip(booking.flights), expected_arrival(link.past, move, schedule))
        if not (is_disrupted or _is_stored_sequel(booking, schedule, history)):
            return


def _last_move(link: _Link, schedule: Schedule, moves: NewMoves) -> Move | None:
    stored = [] if is_refunded(link.past) else moves_of(link.past)
    return moves.get(schedule.case_id(link.booking)) or (stored[-1] if stored else None)


def _disrupted_again(trip: Trip, expected: datetime) -> bool:
    if gap_in(trip) is not None:  # She may be on either flight, so a person finds out.
        return False
    last = trip.legs[-1]
    return not trip.intact or (last.status == "delayed" and last.lands - expected >= _SECOND_DELAY)


def _is_stored_sequel(booking: Booking, schedule: Schedule, history: History) -> bool:
    past = history.find(booking.booking.upper(), schedule.case_id(booking))
    return bool(past and (past.sent or past.plan.moves))


def _as_of(flight: Flight, now: datetime) -> Flight:
    """A flight that was last seen in a later export may not have flown yet."""
    left, landed = (time if time and time <= now else None for time in (flight.actual_departure, flight.actual_arrival))
    return replace(flight, actual_departure=left, actual_arrival=landed)


def _is_binding(past: Past) -> bool:
    """A case that was merely proposed leaves no mark on a later export."""
    return bool(past.sent or past.approved or past.rejected or past.plan.moves or past.plan.change)


def listed_journeys(row: Booking, history: History) -> list[Past]:
    return [past for past in _journeys(row, history) if past.listed]


def _journeys(row: Booking, history: History) -> list[Past]:
    return [past for past in history.of(row.booking.upper()) if isinstance(past.record, Booking)]


def _moved_to(past: Past, journey: Sequence[DatedLeg]) -> bool:
    return any(_ends_with(_dated_then(past, move.offer.flights), journey) for move in moves_of(past))


def _flights_used(past: Past, *, is_leaving: bool = False) -> list[str]:
    """Those that it has held and, once it has left the booked ones, those that it is measured on."""
    offers = [move.offer for move in moves_of(past)]
    if offers or is_leaving or ticket_action(past):
        offers += filter(None, (past.plan.offer, past.plan.earliest))
    return [*past.record.flights, *(flight for offer in offers for flight in offer.flights)]


def _dated_then(past: Past, flights: Sequence[str]) -> tuple[DatedLeg, ...]:
    then: Schedule = past.domain().schedule
    return then.dated(flights)


def _reused_ids(past: Past, flights: Iterable[str], schedule: Schedule) -> list[str]:
    """Those that this export gives to other flights, such as the next day's."""
    return [id for id in flights if id in schedule.flights and schedule.dated([id]) != _dated_then(past, [id])]


def _ends_with(legs: Sequence[object], tail: Sequence[object]) -> bool:
    return legs[-len(tail) :] == tail


def _journey_of(booking: Booking) -> dict[str, Any]:
    return {"flights": booking.flights, "cabin": booking.cabin}


def _message_of(booking: Booking) -> dict[str, Any]:
    return {"message": booking.message, "message_sent_on": booking.message_sent_on}


def _has_message(booking: Booking, row: Booking) -> bool:
    """The same words on another stated day are another message: "tomorrow" has moved on."""
    return booking.message == row.message and row.message_sent_on in (None, booking.message_sent_on)


def _silent(booking: Booking) -> Booking:
    return replace(booking, message="", message_sent_on=None)
