"""A late flight that also breaks the replacement is still one delay, measured on the first booked arrival (C-11/11).

The last of its cases owes the compensation for all of them.
"""

from datetime import timedelta

from adjudica.engine import History, Past
from adjudica.rebooking.case_identity import legs_then, listed_journeys
from adjudica.rebooking.moves import flights_held, moves_of
from adjudica.rebooking.records import Booking
from adjudica.rebooking.seats import road_time
from adjudica.rebooking.trips import Trip


def lateness_carried(booking: Booking, trip: Trip, history: History) -> timedelta | None:
    """How late this replacement was already scheduled to arrive. None unless the same flight broke the one before."""
    if trip.state.broken_by != "missed_connection":
        return None
    for past in listed_journeys(booking, history):
        if moves_of(past) and flights_held(past) == booking.flights and _late_flight(past) == trip.leg.id:
            booked, last = legs_then(past)[-1], trip.legs[-1]
            arrival = last.arrival + road_time(last.destination, booked.destination, trip.settings)
            earlier: timedelta = past.plan.carried or timedelta(0)
            return earlier + (arrival - booked.arrival)
    return None


def is_carried_on(past: Past, held: Trip, history: History) -> bool:
    """Whether the case of the journey that she holds takes over this one's lateness, even before it is stored."""
    flights = tuple(leg.id for leg in held.legs)
    for sequel in listed_journeys(past.record, history):
        if sequel.record.flights == flights and moves_of(sequel):
            return sequel.plan.carried is not None
    return held.state.broken_by == "missed_connection" and held.leg.id == _late_flight(past)


def _late_flight(past: Past) -> str | None:
    if not past.plan.missed:
        return None
    flights: tuple[str, ...] = past.record.flights
    first_missed, _ = past.plan.missed[0]
    return flights[flights.index(first_missed) - 1] if first_missed in flights else None
