"""Rows on their way into the ledger.

A few are inserted as they are. A storm's are packed as they come, and staged in temporary tables before the writer
takes its turn, so that other writers wait only while the database copies them.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa
import zstandard
from sqlalchemy.dialects import sqlite

from adjudica.ledger import schema
from adjudica.ledger.columns import Instant, Words, encoded, is_plain
from adjudica.ledger.statements import insert, insertion

Row = Mapping[str, Any]

_AS_TEXT = sqlite.dialect(json_serializer=lambda value: str(encoded(value)))
"""PostgreSQL's COPY reads values as SQLite stores them."""


class _Pack(NamedTuple):
    table: sa.Table
    columns: tuple[str, ...]
    body: bytes


class Rows:
    """Rows for several tables. A table's rows all have the same columns. `name` tells their temporary tables apart."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._loose: defaultdict[sa.Table, list[Row]] = defaultdict(list)
        self._packs: list[_Pack] = []
        self._staged: dict[sa.Table, sa.Table] = {}

    def add(self, table: sa.Table, *rows: Row) -> None:
        self._loose[table] += rows

    def pack(self) -> None:
        """As dictionaries, a storm's rows would take more memory than all else together."""
        self._packs += (_packed(table, rows) for table, rows in self._loose.items() if rows)
        self._loose.clear()

    def stage(self, connection: sa.Connection) -> None:
        """Copy all the rows into temporary tables, which last until the connection is closed."""
        self.pack()
        for table, columns, body in self._packs:
            if table not in self._staged:
                self._staged[table] = _temporary(connection, f"{self._name}_{table.name}", table.c[columns])
            _copy(connection, self._staged[table], zip(*pickle.loads(zstandard.decompress(body)), strict=True))
        self._packs.clear()

    def lack(self, case_id: sa.Column[str]) -> sa.ColumnElement[bool]:
        """A condition that the case is not among those staged."""
        staged = self._staged.get(schema.cases)
        return sa.true() if staged is None else ~sa.exists().where(staged.c.id == case_id)

    def staged(self, table: sa.Table) -> sa.Table | None:
        return self._staged.get(table)

    def insert(self, connection: sa.Connection, table: sa.Table, *, overwrite: bool = False) -> int:
        """Insert the table's rows as `statements.insert` does, and count those that were written."""
        if (staged := self._staged.get(table)) is None:
            return insert(connection, table, self._loose[table], overwrite=overwrite)
        columns = tuple(staged.c.keys())
        every_row = sa.select(staged).where(sa.true())  # SQLite's grammar needs a WHERE before ON CONFLICT.
        statement = insertion(connection.dialect.name, table, columns, overwrite).from_select(columns, every_row)
        return connection.execute(statement).rowcount


def _packed(table: sa.Table, rows: Sequence[Row]) -> _Pack:
    columns = tuple(rows[0])
    values = [_as_stored(table.c[name].type, [row[name] for row in rows]) for name in columns]
    return _Pack(table, columns, zstandard.compress(pickle.dumps(values, pickle.HIGHEST_PROTOCOL), 1))


def _as_stored(type: sa.types.TypeEngine[Any], values: list[Any]) -> list[Any]:
    if isinstance(type, Words) and is_plain("".join(filter(None, values))):
        return values
    return list(map(_converter(type), values))


@cache
def _converter(type: sa.types.TypeEngine[Any]) -> Callable[[Any], Any]:
    convert = type.dialect_impl(_AS_TEXT).bind_processor(_AS_TEXT) or (lambda value: value)
    return lru_cache(maxsize=4096)(convert) if isinstance(type, Instant) else convert  # A run has few distinct times.


def _temporary(connection: sa.Connection, name: str, columns: Iterable[sa.Column[Any]]) -> sa.Table:
    own = (sa.Column(column.name, column.type, index=column is schema.cases.c.id) for column in columns)
    table = sa.Table(name, sa.MetaData(), *own, prefixes=["TEMPORARY"])
    table.create(connection)
    return table


def _copy(connection: sa.Connection, table: sa.Table, rows: Iterable[tuple[Any, ...]]) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.c))})", list(rows))
        return
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with connection.connection.cursor().copy(f"COPY {table.name} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except driver_error as error:  # SQLAlchemy has no COPY, so it has not wrapped this.
        raise sa.exc.DBAPIError.instance(None, None, error, driver_error) from error
