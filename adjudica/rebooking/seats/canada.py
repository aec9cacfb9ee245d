"""How long Canada lets a large carrier keep a passenger waiting for its own or a partner's flight.

The planner does not know the cause, so it works to the shorter limit. The decision applies the right one.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from adjudica.rebooking.airports import find_airport
from adjudica.rebooking.records import Flight, Settings
from adjudica.rebooking.seats.journeys import JourneyState

WAIT_WITHIN_CONTROL = timedelta(hours=9)  # APPR s. 17(1)(a)
WAIT_OUTSIDE_CONTROL = timedelta(hours=48)  # APPR s. 18


def may_owe_any_carrier(booked: Sequence[Flight], state: JourneyState, settings: Settings) -> bool:
    """A carrier whose size is not given may be large."""
    if booked[state.broken_leg or 0].carrier_size == "small":
        return False
    stops = {airport for leg in booked for airport in (leg.origin, leg.destination)}
    return any(_is_in_canada(stop, settings) for stop in stops)


def _is_in_canada(airport: str, settings: Settings) -> bool:
    try:
        return find_airport(airport, settings.airports).country == "CA"
    except ValueError:  # The planner also takes airports that no table has.
        return False


def ticketed_departures(booked: Sequence[Flight], state: JourneyState) -> list[datetime]:
    """What the wait for each new leg is counted from. Onward travel replaces the diverted leg."""
    first = state.flown - 1 if state.broken_by == "diverted" else state.flown
    return [leg.departure for leg in booked[first:]]


def wait_for(new: Sequence[Flight], booked: Sequence[Flight], state: JourneyState) -> timedelta:
    """The longest wait past the ticket's times, up to the first flight that the party had not booked."""
    own, waits = {leg.id for leg in booked}, [timedelta(0)]
    for leg, ticketed in zip(new, ticketed_departures(booked, state), strict=False):
        waits.append(leg.leaves - ticketed)
        if leg.id not in own:
            break
    return max(waits)
