"""The cases behind a figure."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from adjudica.core import InputError, Money
from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.figures.backlog import counted
from adjudica.ledger.figures.cells import HOURLY, Flag, hour_of
from adjudica.ledger.figures.records import Filter
from adjudica.ledger.figures.selection import in_rollup, selected
from adjudica.ledger.statements import rows_in

_cases, _standings, _tallies, _traits = schema.cases, schema.standings, schema.tallies, schema.traits


class ListedPart(NamedTuple):
    """A part of a proposal. `state` and `amount` are those of its action, if it has one."""

    name: str
    summary: str
    state: str = ""
    amount: Money | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedCase:
    """`flags` are those of the whole case. Nothing is sent for one that a commit has `stopped`."""

    key: str
    reference: str
    domain: str
    system: str
    opened_at: datetime
    people: int
    money: Money | None
    flags: frozenset[str]
    parts: tuple[ListedPart, ...]
    stopped: bool
    waits_on: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    """`total` counts all pages. `after` asks for the next one, and is None on the last."""

    cases: list[ListedCase]
    total: int
    after: str | None


def list_cases(
    ledger: Ledger, filter: Filter | None = None, show: str = "cases", *, after: str = "", limit: int = 50
) -> Listing:
    """The cases that a count holds, the latest hour first. `show` names a rate's numerator or denominator."""
    _require_count(show)
    filter, count, order = filter or Filter(), _tallies.c[show], _standings.c["hour", "case_id"]
    if filter.against and show not in ("cases", "conflict"):
        raise InputError(f"{show} is not counted for two models", fix="Show `conflict` or `cases`")
    with counted(ledger) as connection:
        shape = filter.cell.shape if filter.hour is None else HOURLY
        extent = sa.select(sa.func.sum(count), sa.func.min(_tallies.c.start), sa.func.max(_tallies.c.start))
        total, first, last = connection.execute(extent.where(*in_rollup(_tallies, filter, shape), count > 0)).one()
        if not total:
            return Listing([], 0, None)
        where = selected(connection, filter, Flag[show])
        end = sa.tuple_(*order) < (_place(connection, after) if after else (last + 24, ""))
        query = sa.select(_standings.c.case_id).where(_standings.c.hour >= first, end, *where)
        keys = connection.scalars(query.order_by(*(column.desc() for column in order)).limit(limit + 1)).all()
        found = _load(connection, _cases.c.id.in_(keys))
    return Listing([found[key] for key in keys[:limit]], int(total), keys[limit - 1] if keys[limit:] else None)


def search_cases(ledger: Ledger, name: str, show: str = "cases", *, limit: int = 50) -> Listing:
    """The listed cases with this name or key, or with this reference in upper or lower case, that a count holds."""
    _require_count(show)
    named = sa.or_(*(column.in_((name, name.upper())) for column in _cases.c["reference", "name", "id"]))
    with counted(ledger) as connection:
        found = _load(connection, named | (_cases.c.upper_reference == name.upper())).values()
    cases = sorted((case for case in found if show in case.flags), key=lambda case: case.opened_at, reverse=True)
    return Listing(cases[:limit], len(cases), None)


def _require_count(name: str) -> None:
    if name not in Flag.__members__:
        raise InputError(f"there is no count named {name!r}", fix=f"Use one of {', '.join(Flag.__members__)}")


def _place(connection: sa.Connection, key: str) -> tuple[int, str]:
    if (opened_at := connection.scalar(sa.select(_cases.c.opened_at).filter_by(id=key))) is None:
        raise InputError("`after` names no case", fix="Start again from the first page")
    return hour_of(opened_at), key


def _load(connection: sa.Connection, which: sa.ColumnElement[bool]) -> dict[str, ListedCase]:
    decisions, actions = schema.decisions, schema.actions
    own = _cases.c["id", "reference", "domain", "system", "opened_at", "people", "money", "obstacle"]
    whole = sa.select(_traits.c.flags).where(_traits.c.profile == _standings.c.readers, _traits.c.shape == "")
    query = (
        sa.select(*own, decisions.c.parts, whole.scalar_subquery().label("flags"))
        .join_from(_cases, decisions, (decisions.c.case_id == _cases.c.id) & (decisions.c.number == _cases.c.number))
        .join(_standings, _standings.c.case_id == _cases.c.id)
    )
    rows = connection.execute(query.where(which)).all()
    stored = rows_in(
        connection, sa.select(*actions.c["case_id", "part", "state", "due"]), actions.c.case_id, (r.id for r in rows)
    )
    states = {(action.case_id, action.part): (action.state, action.due) for action in stored}
    return {
        row.id: ListedCase(
            key=row.id,
            reference=row.reference,
            domain=row.domain,
            system=row.system,
            opened_at=row.opened_at,
            people=row.people,
            money=row.money,
            flags=frozenset(name for name, flag in Flag.__members__.items() if row.flags & flag),
            parts=tuple(ListedPart(p["name"], p["summary"], *states.get((row.id, p["name"]), ())) for p in row.parts),
            stopped=row.obstacle is not None,
            waits_on=tuple(dict.fromkeys(fact["fact"] for part in row.parts for fact in part["open"])),
        )
        for row in rows
    }
