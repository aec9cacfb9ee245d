"""A disrupted journey, and the distances and times that the law measures on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Literal, get_args

from adjudica.core import Money
from adjudica.rebooking.airports import AddedAirports, Airport, at_airport, find_airport

Event = Literal["cancellation", "delay", "missed_connection", "brought_forward", "denied_boarding", "downgrade"]
CarrierSize = Literal["large", "small"]

MINUTES_A_DAY = 24 * 60
_EARTH_RADIUS_KM = 6371.0088
_EVENTS = get_args(Event)


@dataclass(frozen=True, slots=True)
class Segment:
    """One leg as it was booked: IATA airports, aware scheduled times and the operating carrier's ISO country."""

    origin: str
    destination: str
    departure: datetime
    arrival: datetime
    carrier_country: str
    added_airports: dict[str, Airport] = field(default_factory=dict, hash=False, repr=False)
    """The operator's own, where the shipped table lacks an end of this leg."""

    def __post_init__(self) -> None:
        for airport in (self.origin, self.destination):
            find_airport(airport, self.added_airports)
        _require_offsets(self.departure, self.arrival)


@dataclass(frozen=True, kw_only=True)
class Journey:
    """One direction of one booking, and what went wrong. A round trip raises `ValueError`: split it."""

    segments: tuple[Segment, ...]
    event: Event
    """`delay`, `missed_connection` and `brought_forward` are judged alike, by their times."""
    disrupted: int = 0
    """The index of the segment that the event befell."""
    notified_at: datetime | None = None
    departure: datetime | None = None
    """The actual or offered departure from the journey's first airport."""
    arrival: datetime | None = None
    """The actual or offered arrival at the last airport. None when there is no way to travel."""
    onward_departure: datetime | None = None
    """The actual or offered departure from the disrupted segment's airport, if that is not the first."""
    fare: Money
    """One way, per passenger. For a downgrade, the disrupted segment's share (see `segment_fare`)."""
    carrier_size: CarrierSize | None = None
    exempt_oversale: bool | None = None
    """Whether boarding was denied for a reason that 14 CFR 250.6(b) exempts. Unless it was, the cause decides."""
    added_connection: bool = False
    """Whether the journey that the carrier offers instead has more connections than the one booked."""

    def __post_init__(self) -> None:
        if self.event not in _EVENTS:
            raise ValueError(f"{self.event!r} is not an event. Use one of: {', '.join(_EVENTS)}")
        if not 0 <= self.disrupted < len(self.segments):
            raise ValueError(f"there is no segment {self.disrupted}. Count the segments from 0")
        if self.origin == self.destination:
            raise ValueError(f"the journey starts and ends at {self.origin}. Give outbound and return separately")
        if self.arrival and not self.departure:
            raise ValueError("the journey has an arrival but no departure. Give both")
        _require_offsets(self.notified_at, self.departure, self.arrival, self.onward_departure)

    @property
    def origin(self) -> str:
        return self.segments[0].origin

    @property
    def destination(self) -> str:
        return self.segments[-1].destination

    @property
    def leg(self) -> Segment:
        """The disrupted segment."""
        return self.segments[self.disrupted]

    @cached_property
    def stops(self) -> frozenset[str]:
        """Every airport on the way, both ends included."""
        return frozenset(airport for leg in self.segments for airport in (leg.origin, leg.destination))

    @cached_property
    def added_airports(self) -> AddedAirports:
        return {code: airport for leg in self.segments for code, airport in leg.added_airports.items()}

    @cached_property
    def day(self) -> date:
        """The date that selects the law: the disrupted segment's scheduled departure, on its airport's clock."""
        return self.local_date(self.leg.departure)

    @cached_property
    def minutes_late(self) -> float:
        """At the final destination. Infinite when there is no way to travel."""
        return _minutes(self.segments[-1].arrival, self.arrival) if self.arrival else math.inf

    @cached_property
    def minutes_early(self) -> float:
        """How far the departure was brought forward, or zero."""
        first = _minutes(self.departure, self.segments[0].departure) if self.departure else 0
        onward = _minutes(self.onward_departure, self.leg.departure) if self.onward_departure else 0
        return max(0, first, onward)

    @cached_property
    def minutes_waited(self) -> float:
        """The disrupted segment's departure delay. The arrival delay stands in where that departure is not given."""
        departure = self.onward_departure if self.disrupted else self.departure
        return _minutes(self.leg.departure, departure) if departure and self.arrival else self.minutes_late

    @cached_property
    def minutes_stranded(self) -> float:
        """The time to be cared for, which includes the wait after a missed connection."""
        connects = self.disrupted < len(self.segments) - 1
        return max(self.minutes_waited, self.minutes_late) if connects else self.minutes_waited

    @cached_property
    def overnight(self) -> bool:
        wait = timedelta(minutes=min(self.minutes_stranded, 2 * MINUTES_A_DAY))
        return self.local_date(self.leg.departure + wait) > self.day

    @cached_property
    def minutes_of_notice(self) -> float | None:
        return _minutes(self.notified_at, self.leg.departure) if self.notified_at else None

    @property
    def retimed(self) -> bool:
        """Whether only the times changed."""
        return self.event in ("delay", "missed_connection", "brought_forward")

    @property
    def on_time(self) -> bool:
        return self.retimed and max(self.minutes_early, self.minutes_waited, self.minutes_late) <= 0

    def local_date(self, moment: datetime) -> date:
        return at_airport(moment, self.leg.origin, self.added_airports).date()


def distance_km(origin: str, destination: str, added: AddedAirports | None = None) -> float:
    """The great circle between two airports, on a sphere of the Earth's mean radius."""
    start, end = find_airport(origin, added), find_airport(destination, added)
    lat1, lon1, lat2, lon2 = map(math.radians, (start.latitude, start.longitude, end.latitude, end.longitude))
    haversine = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * _EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine)))


def segment_fare(fare: Money, segments: Sequence[Segment], index: int) -> Money:
    """One segment's share of a fare that is not itemised, by distance (C-255/15)."""
    distances = [Decimal(distance_km(leg.origin, leg.destination, leg.added_airports)) for leg in segments]
    return fare * (distances[index] / sum(distances))


def _minutes(start: datetime, end: datetime) -> float:
    # Timestamps, because Python subtracts two times of one zone by the wall clock.
    return (end.timestamp() - start.timestamp()) / 60


def _require_offsets(*moments: datetime | None) -> None:
    for moment in moments:
        if moment and moment.tzinfo is None:
            raise ValueError(f"{moment:%Y-%m-%d %H:%M} has no UTC offset. Place it with at_airport")
