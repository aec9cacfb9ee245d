"""A staged run's evidence, on its way from the process that enrols it, through its readers, to the one that decides."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.ledger import long_texts, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.run_progress import has_members
from adjudica.ledger.runs import Setting
from adjudica.ledger.statements import insert, rows_in

_ABANDONED_AFTER = timedelta(days=14)
_handovers = schema.handovers
_UNREAD = _handovers.c.examinations.is_(None)


class Enrolled(NamedTuple):
    """An inquiry's key, with a record from which it can be derived again."""

    inquiry: str
    setting: str
    record: Any


def enrol(ledger: Ledger, run: str, setting: Setting, records: Mapping[str, Any]) -> list[str]:
    """Store a record for each inquiry, and return the inquiries that are still unread."""
    common = {"run": run, "setting": setting.key, "at": ledger.now()}
    texts = long_texts.LongTexts()
    abridged = {key: texts.abridge(record) for key, record in records.items()}
    handed = [common | {"inquiry": key, "record": each.record} for key, each in abridged.items()]
    holders = [row for each in abridged.values() for row in each.held_by(_holder(run))]
    with ledger.write() as connection:
        if has_members(connection, run):
            return []
        insert(connection, schema.settings, [setting._asdict()])
        insert(connection, _handovers, handed)
        insert(connection, schema.holders, holders)
        insert(connection, schema.texts, [row for each in abridged.values() for row in texts.rows_for(each)])
        left = set(connection.scalars(sa.select(_handovers.c.inquiry).where(_handovers.c.run == run, _UNREAD)))
    return [key for key in records if key in left]


def unread(ledger: Ledger, run: str, inquiries: Sequence[str]) -> list[Enrolled]:
    query = sa.select(*_handovers.c["inquiry", "setting", "record"]).where(_handovers.c.run == run, _UNREAD)
    with ledger.read() as connection:
        rows = list(rows_in(connection, query, _handovers.c.inquiry, inquiries))
        records = long_texts.restored(connection, ((_holder(run), row.record) for row in rows))
    return [Enrolled(row.inquiry, row.setting, record) for row, record in zip(rows, records, strict=True)]


def keep_readings(ledger: Ledger, run: str, readings: Mapping[str, Any]) -> None:
    """The first reading of an inquiry stands, so that a repeated stage cannot change a decision."""
    if rows := [{"which": inquiry, "examinations": examinations} for inquiry, examinations in readings.items()]:
        where = _handovers.c.run == run, _handovers.c.inquiry == sa.bindparam("which"), _UNREAD
        with ledger.write() as connection:
            connection.execute(sa.update(_handovers).where(*where), rows)


def readings(ledger: Ledger, run: str) -> dict[str, Any] | None:
    """What has been read, by inquiry; or None if the run is decided."""
    query = sa.select(_handovers.c.inquiry, _handovers.c.examinations).where(_handovers.c.run == run, ~_UNREAD)
    with ledger.read() as connection:
        return None if has_members(connection, run) else dict(connection.execute(query).all())


def close(ledger: Ledger, run: str, cases: Sequence[str]) -> None:
    """Mark the run decided. Its readings are now with its decisions, where erasure finds them."""
    with ledger.write() as connection:
        insert(connection, schema.members, [{"run": run, "case_id": case} for case in cases])
        connection.execute(sa.delete(_handovers).where(_handovers.c.run == run))
        long_texts.release(connection, [_holder(run)])


def forget_abandoned(ledger: Ledger) -> None:
    """Delete the text of runs that were never decided."""
    with ledger.write() as connection:
        runs = sa.select(_handovers.c.run).distinct()
        before = set(connection.scalars(runs))
        connection.execute(sa.delete(_handovers).where(_handovers.c.at < ledger.now() - _ABANDONED_AFTER))
        long_texts.release(connection, map(_holder, before - set(connection.scalars(runs))))


def _holder(run: str) -> str:
    return f"handover-{run}"
