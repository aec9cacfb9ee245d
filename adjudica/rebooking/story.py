"""What happened to a booking's journey, in sentences. Times are local at each airport."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from adjudica.aggregator import Facts
from adjudica.rebooking.causes import CAUSES
from adjudica.rebooking.decision import Context
from adjudica.rebooking.evidence import cause_role
from adjudica.rebooking.records import Flight
from adjudica.rebooking.rights import distance_km

CAUSE_LABELS = CAUSES | {"weather": "the weather", "atc": "an air traffic restriction"}
"""`CAUSES` are worded for readers, which must tell one from another."""


def what_happened(context: Context, facts: Facts, measured_on: Sequence[Flight]) -> Iterator[str]:
    """The first sentence stands by itself in the list of approvals."""
    trip, booking = context.trip, context.booking
    for flight in trip.culprits:
        cause = cause_of(flight, facts)
        why = f" because of {CAUSE_LABELS.get(cause, cause)}" if cause else ", and the cause is not settled"
        yield f"{_flight(flight)} {_fate(flight)}{why}."
    if trip.as_scheduled:
        yield f"The journey on {flight_names(trip.legs)} runs as scheduled."
    elif trip.event == "missed_connection":
        yield f"The connection at {trip.leg.destination} cannot be made."

    first, last = trip.legs[0], trip.legs[-1]
    people = "1 passenger was" if booking.passengers == 1 else f"{booking.passengers} passengers were"
    kilometres = distance_km(first.origin, last.destination, context.settings.airports)
    yield (
        f"{people} booked on {flight_names(trip.legs)} in {booking.cabin.replace('_', ' ')}, to leave {first.origin} "
        f"on {_moment(first.departure)} and reach {last.destination} on {_moment(last.arrival)}, local times. "
        f"The distance is {kilometres:,.0f} km."
    )
    if not trip.as_scheduled:
        yield from _notice(context)
        if not _is_told_by_the_flight(context, measured_on):
            yield _lateness(context, measured_on)
    if context.seats.request.kind != "travel":
        yield f"The passenger asks for a {context.seats.request.kind}."
    wanted = context.seats.change.offer if context.seats.change else context.seats.offer
    if context.seats.request.kind == "change" and wanted and wanted != context.booked:
        yield f"The journey found for it is {dated_names(context.legs(wanted))}."


def cause_of(flight: Flight, facts: Facts) -> str | None:
    cause: str | None = facts.settle(lambda world: world.get(cause_role(flight), "cause")).value
    return cause


def flight_names(legs: Sequence[Flight]) -> str:
    return " and ".join(leg.carrier + leg.number for leg in legs)


def dated_names(legs: Sequence[Flight]) -> str:
    """For flights other than those booked, since a number flies every day."""
    return " and ".join(f"{flight_names([leg])} on {_moment(leg.departure)}" for leg in legs)


def _flight(flight: Flight) -> str:
    day = f"{flight.departure.day} {flight.departure:%b %Y}"
    return f"{flight_names([flight])} from {flight.origin} to {flight.destination} on {day}"


def _fate(flight: Flight) -> str:
    if flight.cancelled:
        return "was cancelled"
    if flight.diverted_to:
        return f"was diverted to {flight.diverted_to}"
    if flight.awaits_estimate:
        return "is delayed with no estimate"
    leaves = "left" if flight.actual_departure else "is expected to leave"
    if flight.lands > flight.arrival:
        lands = "landed" if flight.actual_arrival else "is expected to land"
        return f"{lands} {_off_schedule(flight.lands - flight.arrival)}"
    return f"{leaves} {_off_schedule(flight.leaves - flight.departure)}"


def _notice(context: Context) -> Iterator[str]:
    trip = context.trip
    if trip.notice_assumed:
        yield f"The input does not say when the passengers were told, so {_moment(trip.now)} is assumed."
    elif (told := trip.leg.notified_at) and told < trip.leg.departure:
        yield f"The passengers were told {span(trip.leg.departure - told)} before departure."


def _is_told_by_the_flight(context: Context, measured_on: Sequence[Flight]) -> bool:
    """Whether the opening sentence has already said how late the journey is."""
    trip, flight = context.trip, context.trip.legs[-1]
    is_the_journey = tuple(measured_on) == trip.legs == tuple(trip.culprits) == (flight,)
    return is_the_journey and not (trip.carried or flight.diverted_to) and flight.lands > flight.arrival


def _lateness(context: Context, measured_on: Sequence[Flight]) -> str:
    trip, destination = context.trip, context.trip.legs[-1].destination
    if not measured_on:
        return f"No journey to {destination} was on offer."
    if measured_on[-1].awaits_estimate:
        return f"How late the journey reaches {destination} is not known yet."
    late = _off_schedule(trip.arrival(measured_on) + trip.carried - trip.legs[-1].arrival)
    reaches = "reached" if measured_on[-1].actual_arrival else "was due to reach"
    if tuple(measured_on) == trip.legs:
        return f"The booked journey {reaches} {destination} {late}."
    return f"Lateness is measured on {dated_names(measured_on)}, which {reaches} {destination} {late}."


def _off_schedule(late: timedelta) -> str:
    return f"{span(abs(late))} {'late' if late > timedelta(0) else 'early'}" if late else "on time"


def span(time: timedelta) -> str:
    hours, minutes = divmod(time.seconds // 60, 60)
    units = ((time.days, "day" if time.days == 1 else "days"), (hours, "h"), (minutes, "min"))
    return " ".join(f"{number} {unit}" for number, unit in units if number) or "under a minute"


def _moment(time: datetime) -> str:
    return f"{time.day} {time:%b} at {time:%H:%M}"
