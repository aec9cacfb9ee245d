"""Where a booked journey stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import Literal

from adjudica.rebooking.records import Flight, Settings
from adjudica.rebooking.seats.co_terminals import by_road, road_time

Breakage = Literal["cancelled", "diverted", "missed_connection", "short_connection"]


@dataclass(frozen=True, slots=True, kw_only=True)
class JourneyState:
    """A booked journey at `settings.now`. One that is late but still connects is intact."""

    flown: int
    place: str
    """The airport from which the party travels on."""
    ready: datetime
    """When it can board a leg of its own there."""
    earliest_departure: datetime
    """No other flight from there may leave before this."""
    booked_departure: datetime | None
    """The schedule of the first leg still to fly, before which nobody is made to leave. None after a diversion."""
    broken_leg: int | None = None
    """The index of the first cancelled or diverted leg, or of the leg that lands too late for the next."""
    broken_by: Breakage | None = None
    """`short_connection` is below the minimum without any lateness to blame, as when it was sold that way."""
    ends_by_road: bool = False
    """It was diverted to its final destination or a co-terminal, so no flight is needed."""

    @property
    def intact(self) -> bool:
        return self.broken_by is None


def lands_at(flight: Flight) -> str:
    return flight.diverted_to if flight.status == "diverted" else flight.destination


def joins(leg: Flight, onward: Flight, settings: Settings) -> bool:
    """Whether `onward` leaves from where `leg` was to land, or from where it was diverted to."""
    return onward.origin in (*by_road(leg.destination, settings), *by_road(lands_at(leg), settings))


def standing(legs: Sequence[Flight], settings: Settings) -> JourneyState:
    """Say how far the party has come on `legs`, and what broke the journey first, if anything did."""
    broken_leg, broken_by = _first_break(legs, settings)
    reachable = len(legs) if broken_leg is None else broken_leg + (broken_by != "cancelled")
    if broken_by == "diverted":
        flown = reachable
    else:
        ahead = (index for index, leg in enumerate(legs) if leg.leaves >= settings.now or leg.awaits_estimate)
        flown = min(next(ahead, reachable), reachable)
    next_leg = legs[flown] if flown < len(legs) and broken_by != "diverted" else None
    place = next_leg.origin if next_leg else lands_at(legs[flown - 1])
    ready = max(settings.now, _connects_at(legs[flown - 1], place, settings)) if flown else settings.now
    reachable_from = max(ready, settings.now + timedelta(minutes=settings.min_lead_minutes))
    return JourneyState(
        flown=flown,
        place=place,
        ready=ready,
        earliest_departure=max(reachable_from, next_leg.departure) if next_leg else reachable_from,
        booked_departure=next_leg.departure if next_leg else None,
        broken_leg=broken_leg,
        broken_by=broken_by,
        ends_by_road=broken_by == "diverted" and place in by_road(legs[-1].destination, settings),
    )


def _first_break(legs: Sequence[Flight], settings: Settings) -> tuple[int, Breakage] | tuple[None, None]:
    for index, (leg, onward) in enumerate(zip_longest(legs, legs[1:])):
        if leg.cancelled:
            return index, "cancelled"
        missed = onward and not onward.cancelled and onward.leaves < _connects_at(leg, onward.origin, settings)
        if leg.status == "diverted":
            # A booking that has been given onward travel lists it after the diverted leg.
            continues = onward and onward.origin in by_road(leg.diverted_to, settings)
            if missed or not continues:
                return index, "diverted"
        elif missed:
            narrowed = onward.leaves - leg.lands < onward.departure - leg.arrival
            return index, "missed_connection" if leg.lands > leg.arrival and narrowed else "short_connection"
    return None, None


def _connects_at(inbound: Flight, airport: str, settings: Settings) -> datetime:
    connection = timedelta(minutes=settings.min_connection_minutes)
    return inbound.lands + connection + road_time(lands_at(inbound), airport, settings)
