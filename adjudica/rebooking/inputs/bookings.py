"""Reading the bookings table. A faulty row becomes a `BadRow` and the rest go on."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import pairwise
from pathlib import Path

from adjudica.core import InputError, Money
from adjudica.files.amounts import currencies_meant
from adjudica.files.tables import Dates, Numbers, Row, Table, quoted, read_table, yes_or_no
from adjudica.rebooking.inputs import fields
from adjudica.rebooking.inputs.conflicts import conflicts
from adjudica.rebooking.inputs.flights import FlightsById
from adjudica.rebooking.inputs.sent_on import sent_on
from adjudica.rebooking.inputs.settings import FileSettings
from adjudica.rebooking.records import BadRow, Booking
from adjudica.rebooking.seats import joins

_REQUIRED = ("booking", "passengers", "cabin", "flights", "fare", "currency")
# Each optional column, with other headings that people give it.
_OPTIONAL = {
    "journey": ("direction",),
    "fare_basis": ("fbc", "fare_code"),
    "ticketed_on": ("ticketed", "ticket_date", "ticketing_date", "issue_date", "issued_on"),
    "tier": (),
    "assistance": ("assist", "prm", "wheelchair"),
    "ssr": ("ssrs", "special_requests", "special_service_requests"),
    "infants": ("inf", "inft", "lap_infants", "babies"),
    "message": ("msg", "request"),
    "message_sent_at": ("message_date", "message_time", "message_sent_on", "sent", "sent_at", "sent_on"),
}
_ONLY_HINTED = ("ssr", "infants", "message_sent_at")
_BETWEEN_FLIGHTS = re.compile(r"->|[,;/|+>→]")
_MOST_PASSENGERS = 999
_HIGHEST_FARE = 10**10


def read_bookings(
    path: Path, schedule: FlightsById, settings: FileSettings
) -> tuple[list[Booking | BadRow], list[str]]:
    """A record for each row, and notices for the operator."""
    table = read_table(path, _REQUIRED, tuple(_OPTIONAL), lookalikes=_OPTIONAL, only_hinted=_ONLY_HINTED)
    read = _booking_reader(table, schedule, settings)

    def bad_row(row: Row, fault: InputError) -> BadRow:
        booking, journey = str(table.text(row, "booking")), str(table.text(row, "journey"))
        return BadRow(booking=booking, journey=journey, fault=fields.portable(fault))

    records: list[Booking | BadRow] = []
    for row in table.rows:
        try:
            table.check_width(row)
            records.append(read(row))
        except InputError as fault:
            records.append(bad_row(row, fault))
    for index, conflict in conflicts(table, records).items():
        records[index] = bad_row(table.rows[index], conflict)
    return records, table.notices


def _booking_reader(table: Table, schedule: FlightsById, settings: FileSettings) -> Callable[[Row], Booking]:
    reference = table.required("booking", fields.identifier)
    passengers = table.required("passengers", fields.count(table.texts("passengers"), 1, _MOST_PASSENGERS))
    cabin = table.required("cabin", fields.cabin)
    flights = table.required("flights", lambda text: _journey(text, schedule, settings))
    fare = _fare_reader(table)
    journey = table.optional("journey", fields.identifier, "")
    fare_basis = table.optional("fare_basis", fields.code, "")
    ticketed_on = table.optional("ticketed_on", Dates(table.texts("ticketed_on"), order=settings.date_order).day, None)
    tier = table.optional("tier", lambda text: fields.identifier(text).lower(), "")
    assistance = table.optional("assistance", yes_or_no, False)
    message = table.optional("message", fields.prose, "")
    ssr = table.optional("ssr", fields.ssr_codes, ())
    on_laps = table.optional("infants", fields.count(table.texts("infants"), 0, _MOST_PASSENGERS), 0)
    sent_dates = Dates(table.texts("message_sent_at"), order=settings.date_order)
    sent_at = table.optional("message_sent_at", sent_dates.moment_or_midnight, None)

    def infants(row: Row) -> int:
        if on_laps(row) > passengers(row):
            fix = "Count an infant who has a seat among the passengers"
            raise table.fault(row, "has more infants than laps to sit on", fix=fix, column="infants")
        return on_laps(row)

    def message_sent_on(row: Row) -> date | None:
        if not (moment := sent_at(row)):
            return None
        legs = [schedule.by_id[flight] for flight in flights(row)]
        try:
            day = sent_on(moment, legs, settings)
        except InputError as error:
            raise table.fault(row, error.problem, fix=error.fix, column="message_sent_at") from None
        return day if message(row) else None

    return lambda row: Booking(
        booking=reference(row),
        passengers=passengers(row),
        cabin=cabin(row),
        flights=flights(row),
        fare=fare(row),
        journey=journey(row),
        fare_basis=fare_basis(row),
        ticketed_on=ticketed_on(row),
        tier=tier(row),
        assistance=assistance(row),
        ssr=ssr(row),
        infants=infants(row),
        message=message(row),
        message_sent_on=message_sent_on(row),
    )


def _fare_reader(table: Table) -> Callable[[Row], Money]:
    numbers = Numbers(table.texts("fare"))

    def parse(text: str) -> tuple[Decimal, str]:
        amount, symbol = numbers.with_unit(text)
        if not 0 <= amount < _HIGHEST_FARE:
            raise InputError(f"{quoted(text)} is not a fare", fix="Write the price per passenger, like 180.00")
        return abs(amount), symbol  # -0.00 is 0.00

    fare = table.required("fare", parse)
    currency_of = table.required("currency", fields.currency)
    money = cache(Money)

    def read(row: Row) -> Money:
        (amount, symbol), currency = fare(row), currency_of(row)
        if symbol and currency not in currencies_meant(symbol):
            problem = f"{quoted(table.text(row, 'fare'))} is not an amount in {currency}, the row's currency"
            raise table.fault(row, problem, fix="Write the number alone and check the currency", column="fare")
        return money(amount, currency)

    return read


def _journey(text: str, schedule: FlightsById, settings: FileSettings) -> tuple[str, ...]:
    """The ids of flights that make one journey in one direction."""
    ids = [part for word in text.split() for part in ([word] if word in schedule else _BETWEEN_FLIGHTS.split(word))]
    legs = [schedule.find(written) for written in ids if written] or [schedule.find(text)]
    for leg, onward in pairwise(legs):
        # A rebooking may rely on a delayed onward flight, or on a diversion that ended early.
        if max(onward.departure, onward.leaves) < min(leg.arrival, leg.lands):
            problem = f"the legs run backwards: {onward.id} is scheduled to leave before {leg.id} arrives"
            raise InputError(problem, fix="List the flights in the order of travel")
        if not joins(leg, onward, settings):
            problem = f"the legs do not join: {leg.id} goes to {leg.destination}, {onward.id} leaves {onward.origin}"
            raise InputError(problem, fix="Add the missing flight, or give each journey its own row")
    visited = {legs[0].origin}
    for leg in legs:
        if leg.destination in visited:
            fix = "Give outbound and return a row each, with different journey values"
            raise InputError(f"is a round trip: {leg.id} returns to {leg.destination}", fix=fix)
        # After a diversion, the way on may lead through any airport again.
        visited = set() if leg.diverted_to else visited | {leg.destination}
    return tuple(leg.id for leg in legs)
