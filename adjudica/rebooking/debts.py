"""What makes two of a booking's debts the same, however an export names the booking and its flights."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from functools import lru_cache

from adjudica.core import Debt
from adjudica.core.identifiers import plain, spellings
from adjudica.engine import History
from adjudica.rebooking.case_identity import places
from adjudica.rebooking.moves import RETIMING_DAYS, moves_of
from adjudica.rebooking.records import Booking
from adjudica.rebooking.trips import Trip


def debt_of(part: str, case_id: str, booking: Booking, trip: Trip, history: History) -> Debt:
    references, leg = spellings(booking.booking), trip.leg
    names = _names(trip)
    where = (*places(trip.legs), *names)  # Both ends of a route may be restated, one after the other.
    return Debt(
        about=f"{leg.carrier}{leg.number} from {leg.origin} on {leg.departure.date()}",
        marks=frozenset(f"{part} {reference} {place}" for reference in references for place in where),
        day=trip.legs[0].departure.date(),
        within_days=RETIMING_DAYS,
        group=frozenset(f"{part} {name}" for name in names),
        kin=f"{booking.cabin} {booking.fare} {booking.fare_basis} {booking.ticketed_on}",
        separate_from=frozenset(_earlier_disruptions(case_id, booking, history)),
    )


@lru_cache(maxsize=2**16)
def _names(trip: Trip) -> list[str]:
    """Two for each flight, so that a new number or a new time leaves one."""
    by_number = [f"{plain(leg.carrier)}{leg.number.lstrip('0')} on {leg.departure.date()}" for leg in trip.legs]
    by_time = [f"{leg.origin} to {leg.destination} at {leg.departure.astimezone(UTC)}" for leg in trip.legs]
    return by_number + by_time


def _earlier_disruptions(case_id: str, booking: Booking, history: History) -> Iterator[str]:
    """The cases whose moves led to this journey. Each disruption is a debt of its own."""
    led_to = {
        past.domain().schedule.case_id(replace(past.record, flights=move.offer.flights)): past.id
        for past in history.of(booking.booking.upper())
        for move in moves_of(past)
        if move.offer.flights != past.record.flights
    }
    while case_id := led_to.pop(case_id, ""):
        yield case_id
