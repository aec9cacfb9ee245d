"""Keeping the rollups, inside the transaction that changes what they count.

A case's `standing` names two profiles: one for its readers and facts, one for its documents. A profile's `traits` are
the cells that it is in, and cases that went alike share it. `tallies` sums standings by cell and day.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from adjudica.ledger import schema
from adjudica.ledger.figures.cells import HOURLY, Cell, Flag, hour_of, shaped
from adjudica.ledger.figures.marks import Examined
from adjudica.ledger.figures.money import MoneyChanges
from adjudica.ledger.figures.profiles import Profiles, route_models
from adjudica.ledger.figures.records import LATENCY_BANDS, NANO
from adjudica.ledger.statements import among, change_in, chunks, insert, rows_in

_standings, _traits = schema.standings, schema.traits
_CHOSEN = _standings.c.case_id.in_(sa.bindparam("chosen", expanding=True))


def recount(connection: sa.Connection, case_ids: Iterable[str]) -> None:
    """Bring these cases' part in the figures up to date. It is safe to repeat, and unknown ids are ignored."""
    for chunk in chunks(case_ids):
        these = among(connection, _standings.c.case_id, chunk)
        before = {row.case_id: row._asdict() for row in connection.execute(sa.select(_standings).where(these))}
        profiles = Profiles(connection, chunk)
        after = {row["case_id"]: row for row in profiles.standings()}
        money = MoneyChanges()
        if gone := [key for key, row in before.items() if after.get(key) != row]:
            tally(connection, _CHOSEN, -1, chosen=gone)
            change_in(connection, sa.delete(_standings), _standings.c.case_id, gone)
            for key in gone:
                money.add_dues(before[key], -1)
        if new := [key for key, row in after.items() if before.get(key) != row]:
            insert(connection, _traits, profiles.new_traits())
            insert(connection, _standings, [after[key] for key in new])
            tally(connection, _CHOSEN, 1, chosen=new)
            for key in new:
                money.add_dues(after[key], 1)
        money.write(connection)


def tally(connection: sa.Connection, which: sa.ColumnElement[bool], sign: int, **parameters: Any) -> None:
    """Add these standings to the tallies, or with a `sign` of -1 take them out."""
    for statement in _tallying(connection.dialect.name, which, sign):
        connection.execute(statement, parameters)


@lru_cache(maxsize=8)  # For one case, building these takes far longer than running them.
def _tallying(dialect: str, which: sa.ColumnElement[bool], sign: int) -> list[sa.Insert]:
    statements: list[sa.Insert] = []
    for profile in (_standings.c.readers, _standings.c.documents):
        keys = profile.label("profile"), _standings.c.hour, _standings.c.domain, _standings.c.system
        since = sa.func.coalesce(sa.func.sum(_standings.c.waiting_since), 0)
        alike = sa.select(*keys, sa.func.count().label("cases"), since.label("since")).where(which).group_by(*keys)
        statements.append(_adding(dialect, schema.tallies).from_select(*_sums(alike.subquery(), sign)))
    return statements


def _sums(alike: sa.Subquery, sign: int) -> tuple[list[str], sa.Select[*tuple[Any, ...]]]:
    def total(flag: Flag, amount: Any) -> Any:
        return sign * sa.func.sum(sa.case((_traits.c.flags.bitwise_and(int(flag)) != 0, amount), else_=0))

    day = alike.c.hour - alike.c.hour % sa.literal_column("24")
    start = sa.case((_traits.c.shape == sa.literal_column(f"'{HOURLY}'"), alike.c.hour), else_=day)
    keys = [*(_traits.c[name] for name in ("shape", *Cell._fields)), start, alike.c.domain, alike.c.system]
    sums = {name: total(flag, alike.c.cases) for name, flag in Flag.__members__.items()}
    sums["waiting_since"] = total(Flag.escalated, alike.c.since)
    query = sa.select(*keys, *sums.values()).join_from(alike, _traits, _traits.c.profile == alike.c.profile)
    return ["shape", *Cell._fields, "start", "domain", "system", *sums], query.group_by(*keys)


def unrecorded(connection: sa.Connection, examinations: Sequence[str]) -> list[str]:
    """Those of these keys that the ledger does not hold yet, and so has not been charged for."""
    key = schema.examinations.c.key
    held = {row.key for row in rows_in(connection, sa.select(key), key, examinations)}
    return [each for each in examinations if each not in held]


def charge(connection: sa.Connection, examinations: Sequence[str], run: str) -> None:
    """Add the cost and time of the readings that a run made for these new examinations."""
    if not examinations:
        return
    domain, system = connection.execute(sa.select(*schema.runs.c["domain", "system"]).filter_by(id=run)).one()
    models = route_models(connection, run)
    totals: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for row in rows_in(connection, sa.select(schema.examinations), schema.examinations.c.key, examinations):
        for report in Examined(row._mapping, models).reports:
            if not report["cached"]:
                band, spent = bisect_left(LATENCY_BANDS, report["seconds"]), _spent(report)
                for key in _charged(row.specialist, report["model"], report["document"], row.at):
                    totals[*key, domain, system, band].update(spent)
    names = [column.name for column in schema.spending.primary_key]
    if rows := [dict(zip(names, key, strict=True)) | dict(sums) for key, sums in totals.items()]:
        connection.execute(_adding(connection.dialect.name, schema.spending), rows)


def _spent(report: Mapping[str, Any]) -> dict[str, int]:
    return {
        "readings": 1,
        "calls": report["calls"],
        "tokens": report["tokens"],
        "nanodollars": round(float(report["cost"]) * NANO),
        "microseconds": round(report["seconds"] * 1e6),
    }


def _charged(specialist: str, model: str, document: str, at: datetime) -> list[tuple[Any, ...]]:
    hour = hour_of(at)
    cells = [*_reader_cells(specialist, model), ("document", Cell(document=document))]
    return [(shape, *cell, hour if shape == HOURLY else hour - hour % 24) for shape, cell in cells]


@cache
def _reader_cells(specialist: str, model: str) -> list[tuple[str, Cell]]:
    return list(shaped(Cell(specialist=s, model=m) for s in ("", specialist) for m in ("", model)))


def _adding(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that adds to the row with the same key."""
    statement: sqlite.Insert | postgresql.Insert
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    sums = {column.name: column + statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=sums)
