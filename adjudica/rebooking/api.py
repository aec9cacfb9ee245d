"""Deciding a disruption, or one booking in it."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from adjudica.core import InputError
from adjudica.engine import Decider, Engine, Progress, Run, no_progress
from adjudica.rebooking.decision import Decision
from adjudica.rebooking.domain import Rebooking, Row, rows_named
from adjudica.rebooking.inputs import load_disruption
from adjudica.rebooking.records import Booking, Disruption
from adjudica.rebooking.rights import Rules

Source = Disruption | str | Path


def rebook(
    disruption: Source, *, engine: Decider | None = None, rules: Rules | None = None, progress: Progress = no_progress
) -> Run[Decision]:
    """Decide every booking of a disruption, or of the folder that holds one. Nothing is booked or paid."""
    domain, rows = _work(disruption, rules)
    return (engine or Engine()).run(domain, rows, progress=progress)


async def rebook_async(
    disruption: Source, *, engine: Decider | None = None, rules: Rules | None = None, progress: Progress = no_progress
) -> Run[Decision]:
    """As `rebook`, without blocking the caller's event loop."""
    domain, rows = await asyncio.to_thread(_work, disruption, rules)
    return await (engine or Engine()).run_async(domain, rows, progress=progress)


def rebook_one(
    disruption: Source,
    booking: Booking | str,
    *,
    journey: str = "",
    engine: Decider | None = None,
    rules: Rules | None = None,
) -> Decision:
    """Decide one booking, or the row with that reference, as if it were alone: no seat is kept for the others."""
    domain, rows = _work(disruption, rules, booking, journey)
    return (engine or Engine()).run(domain, rows)[0]


async def rebook_one_async(
    disruption: Source,
    booking: Booking | str,
    *,
    journey: str = "",
    engine: Decider | None = None,
    rules: Rules | None = None,
) -> Decision:
    """As `rebook_one`, without blocking the caller's event loop."""
    domain, rows = await asyncio.to_thread(_work, disruption, rules, booking, journey)
    return (await (engine or Engine()).run_async(domain, rows))[0]


def _work(
    source: Source, rules: Rules | None, only: Booking | str | None = None, journey: str = ""
) -> tuple[Rebooking, Sequence[Row]]:
    disruption = source if isinstance(source, Disruption) else load_disruption(Path(source))
    rows = disruption.bookings
    if isinstance(only, Booking):
        rows = [only]
    elif only is not None and len(rows := rows_named(rows, only, journey)) != 1:
        fix = "Name the journey, or pass the Booking itself" if rows else "Check the reference and the journey"
        raise InputError(f"{len(rows)} rows have the booking reference {only!r}", fix=fix)
    for row in (*disruption.bookings, *rows):
        if isinstance(row, Booking) and (unknown := [f for f in row.flights if f not in disruption.flights]):
            problem = f"booking {row.booking} is on {unknown[0]}, which is not in the schedule"
            raise InputError(problem, fix="Add the flight to the disruption")
    return Rebooking(disruption, rules or Rules.load()), rows
