"""A filter as SQL conditions, on the rollups and on single cases."""

from typing import Any

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.figures.cells import Flag
from adjudica.ledger.figures.records import Filter

_FEW_PROFILES = 20_000
_standings, _traits = schema.standings, schema.traits


def in_rollup(table: sa.Table, filter: Filter, shape: str | None = None) -> list[Any]:
    """The rows of `tallies` or `spending` that the filter selects. A name that it leaves open may have any value."""
    where = [table.c.start.between(*filter.hours), *_equal(table, domain=filter.domain, system=filter.system)]
    if shape is None:
        return where
    # The names that the shape lacks are spelt out too, so that the whole of the key's index is used.
    names = {name: value for name, value in filter.cell._asdict().items() if value or name not in shape.split()}
    return [table.c.shape == shape, *(table.c[name] == value for name, value in names.items()), *where]


def selected(connection: sa.Connection, filter: Filter, flag: Flag) -> list[Any]:
    """The `standings` that the filter selects and that have the flag."""
    cell = filter.cell
    # The sum leaves SQLite's choice of index to the caller's order. It would spoil PostgreSQL's estimates.
    hour = _standings.c.hour + 0 if connection.dialect.name == "sqlite" else _standings.c.hour
    profile = _standings.c.documents if cell.document else _standings.c.readers
    having = sa.select(_traits.c.profile).filter_by(shape=cell.shape, **cell._asdict())
    having = having.where(_traits.c.flags.bitwise_and(int(flag)) != 0)
    # A few profiles are quickest as a set. Where there are many, a match is near, and it is quickest to probe for it.
    many = connection.scalar(having.offset(_FEW_PROFILES).limit(1)) is not None
    matches = having.where(_traits.c.profile == profile).exists() if many else profile.in_(having)
    return [hour.between(*filter.hours), *_equal(_standings, domain=filter.domain, system=filter.system), matches]


def _equal(table: sa.Table, **values: str) -> list[Any]:
    return [table.c[name] == value for name, value in values.items() if value]
