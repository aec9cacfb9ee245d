"""Time runs forward: a row changes nothing if a later export has spoken of its journey or of its flights."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from more_itertools import seekable

from adjudica.engine import History, Past
from adjudica.rebooking.case_identity import legs_then, may_correct
from adjudica.rebooking.records import BadRow, Booking, Disruption, Flight
from adjudica.rebooking.schedule import DatedLeg, Schedule, dated

# An export from long after the last flight has landed has nothing new to say of it.
_AFTERMATH = timedelta(days=30)


class _Listing(NamedTuple):
    """A flight as the export of `time` has it."""

    time: datetime
    flight: Flight
    remarks: frozenset[str]

    @property
    def state(self) -> object:
        """All that bears on a debt."""
        return replace(self.flight, id="", carrier="", number="", seats={}, remark=""), self.remarks


class _Export:
    def __init__(self, disruption: Disruption) -> None:
        remarks: dict[str, set[str]] = {id: {flight.remark} - {""} for id, flight in disruption.flights.items()}
        for each in disruption.attachments:
            if each.document.kind == "remark" and each.flight in remarks:
                remarks[each.flight].add(each.document.text)
        listed = [_Listing(disruption.settings.now, f, frozenset(remarks[f.id])) for f in disruption.flights.values()]
        self._recalled = disruption.recalled
        self.by_leg = {dated(each.flight): each for each in listed}
        self.by_slot = {_slot(each.flight): each for each in listed}

    def listing(self, flight: Flight, known: "_Export") -> _Listing | None:
        """Under its own number or, for the same route and time, under one that the `known` export does not have."""
        renumbered = self.by_slot.get(_slot(flight))
        if renumbered and dated(renumbered.flight) in known.by_leg:
            renumbered = None
        found = self.by_leg.get(dated(flight), renumbered)
        return None if found is None or found.flight.id in self._recalled else found


class LaterExports:
    def __init__(self, disruption: Disruption, schedule: Schedule, history: History) -> None:
        self._disruption, self._schedule, self._history = disruption, schedule, history
        self._now = disruption.settings.now
        self._latest: dict[DatedLeg, _Listing | None] = {}

    def is_later(self, past: Past) -> bool:
        return not self._history.rewinding and past.domain().as_of > self._now

    def case_for(self, row: Booking | BadRow) -> Past | None:
        """The stored case that stands for an outdated row."""
        if not self._history.of(row.booking.upper()) or not self.time_of(row):
            return None
        stored = [past for past in self._of_the_journey(row) if past.listed]
        return max(reversed(stored), key=lambda past: past.domain().as_of, default=None)

    def time_of(self, row: Booking | BadRow) -> datetime | None:
        """The time of a later export that outdates the row, if there is one."""
        stored = self._history.of(row.booking.upper())
        if not stored and not self._has_exports:
            return None
        later = any(map(self.is_later, stored))
        times = [past.domain().as_of for past in self._of_the_journey(row) if self.is_later(past)] if later else []
        times += (listing.time for _, listing in self._relisted(row) if listing.time > self._now)
        return max(times, default=None)

    def change_to(self, row: Booking | BadRow) -> str:
        """What a later export says of one of the row's flights, if it has that in another state."""
        for leg, listing in self._relisted(row):
            if listing.state != self._own.by_leg[dated(leg)].state:
                flight, remarks = listing.flight, " ".join(" ".join(sorted(listing.remarks)).split())
                news = "is cancelled" if flight.cancelled else f"arrives at {flight.lands:%H:%M on %Y-%m-%d}"
                return f"{flight.carrier}{flight.number} {news}" + (f", with the remark {remarks!r}" if remarks else "")
        return ""

    def as_fault(self, row: Booking | BadRow) -> Booking | BadRow:
        """For an outdated row that no stored case stands for. It is not lost, and it is not decided on old news."""
        if isinstance(row, BadRow) or (later := self.time_of(row)) is None:
            return row
        fault = f"This export is older than that of {later:%Y-%m-%d %H:%M %z}, which lists the booking or its flights."
        return BadRow(booking=row.booking, journey=row.journey, fault=f"{fault} Submit the booking in a newer one.")

    def _of_the_journey(self, row: Booking | BadRow) -> Iterator[Past]:
        for past in self._history.of(row.booking.upper()):
            if isinstance(row, Booking) and isinstance(past.record, Booking):
                if may_correct(row, self._schedule.legs(row.flights), past.record, legs_then(past)):
                    yield past
            elif row.journey.casefold() == past.record.journey.casefold():
                yield past

    def _relisted(self, row: Booking | BadRow) -> Iterator[tuple[Flight, _Listing]]:
        """The row's flights, each as the latest export that lists it has it."""
        for leg in self._schedule.legs(row.flights) if isinstance(row, Booking) else ():
            if dated(leg) not in self._latest:
                self._exports.seek(0)
                listings = (export.listing(leg, self._own) for export in self._exports)
                self._latest[dated(leg)] = next(filter(None, listings), None)
            if listing := self._latest[dated(leg)]:
                yield leg, listing

    @cached_property
    def _own(self) -> _Export:
        return _Export(self._disruption)

    @cached_property
    def _has_exports(self) -> bool:
        self._exports.seek(0)
        return bool(self._exports)

    @cached_property
    def _exports(self) -> "seekable[_Export]":
        """From this one's time on, latest first. Each is loaded only if a flight is not found in those before it."""
        last = max((flight.arrival for flight in self._disruption.flights.values()), default=self._now)
        domains = self._history.inputs_between(self._now, max(last, self._now) + _AFTERMATH)
        return seekable(() if self._history.rewinding else (_Export(domain.disruption) for domain in domains))


def _slot(flight: Flight) -> tuple[str, str, datetime]:
    return flight.origin, flight.destination, flight.departure
