"""Rows on their way into the ledger.

A few are inserted as they are. A storm's are packed as they come, and staged in temporary tables before the writer
takes its turn, so that other writers wait only while the database copies them.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa
import zstandard
from sqlalchemy.dialects import sqlite

from adjudica.ledger import schema
from adjudica.ledger.columns import Instant, Words, is_plain, json_text
from adjudica.ledger.statements import change_in, insert, insertion

Row = Mapping[str, Any]

_AS_TEXT = sqlite.dialect()
"""PostgreSQL's COPY reads values as SQLite stores them."""


class _Pack(NamedTuple):
    table: sa.Table
    columns: tuple[str, ...]
    body: bytearray
    """The values of each column that has any."""


class Rows:
    """Rows for several tables. A table's rows all have the same columns.

    `name` tells their temporary tables apart. With `by_case`, all of those have an index on the case.
    """

    def __init__(self, name: str, *, by_case: bool = False) -> None:
        self._name, self._by_case = name, by_case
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
            _copy(connection, self.staged(connection, table, columns), pickle.loads(zstandard.decompress(body)))
        self._packs.clear()

    def lack(self, case_id: sa.Column[str]) -> sa.ColumnElement[bool]:
        """A condition that the case is not among those staged."""
        staged = self._staged.get(schema.cases)
        return sa.true() if staged is None else ~sa.exists().where(staged.c.id == case_id)

    @property
    def is_staged(self) -> bool:
        return bool(self._staged)

    def staged(self, connection: sa.Connection, table: sa.Table, columns: tuple[str, ...]) -> sa.Table:
        """The temporary table for these columns of the table. It is made when it is first asked for."""
        if table not in self._staged:
            own = (sa.Column(each.name, each.type, index=self._is_indexed(each)) for each in table.c[columns])
            self._staged[table] = sa.Table(f"{self._name}_{table.name}", sa.MetaData(), *own, prefixes=["TEMPORARY"])
            self._staged[table].create(connection)
        return self._staged[table]

    def amend(self, connection: sa.Connection, key: sa.Column[str], changes: Mapping[str, Row]) -> None:
        """Change staged rows of the key's table."""
        staged = self._staged[key.table]
        change = sa.update(staged).where(staged.c[key.name] == sa.bindparam("which"))
        connection.execute(change, [{"which": which, **values} for which, values in changes.items()])

    def make_way(self, connection: sa.Connection, table: sa.Table, case_ids: Iterable[str]) -> None:
        """Delete these cases' rows. Those that are staged just as they are can stay, and most of a storm's are."""
        outdated = sa.delete(table)
        if (staged := self._staged.get(table)) is not None:
            outdated = outdated.where(~sa.exists().where(*(_same(each, table.c[each.name]) for each in staged.c)))
        change_in(connection, outdated, table.c.case_id, case_ids)

    def insert(self, connection: sa.Connection, table: sa.Table, *, overwrite: bool = False) -> int:
        """Insert the table's rows as `statements.insert` does, and count those that were written."""
        if (staged := self._staged.get(table)) is None:
            return insert(connection, table, self._loose[table], overwrite=overwrite)
        columns = tuple(staged.c.keys())
        every_row = sa.select(staged).where(sa.true())  # SQLite's grammar needs a WHERE before ON CONFLICT.
        statement = insertion(connection.dialect.name, table, columns, overwrite).from_select(columns, every_row)
        return connection.execute(statement).rowcount

    def _is_indexed(self, column: sa.Column[Any]) -> bool:
        return column is schema.cases.c.id or (self._by_case and column.name == "case_id")


def _same(staged: sa.Column[Any], stored: sa.Column[Any]) -> sa.ColumnElement[bool]:
    if isinstance(stored.type, sa.JSON):  # PostgreSQL cannot compare these.
        return sa.cast(staged, sa.Text) == sa.cast(stored, sa.Text)
    return staged.is_not_distinct_from(stored) if stored.nullable else staged == stored


def _packed(table: sa.Table, rows: Sequence[Row]) -> _Pack:
    columns = tuple(rows[0])
    given = zip(columns, zip(*map(itemgetter(*columns), rows), strict=True), strict=True)
    stored = {name: _as_stored(table.c[name].type, values) for name, values in given}
    body = {name: values for name, values in stored.items() if values.count(None) < len(values)}
    compressed = zstandard.compress(pickle.dumps(body, pickle.HIGHEST_PROTOCOL), 1)
    return _Pack(table, columns, bytearray(compressed))  # A copy, since its buffer is as large as the input.


def _as_stored(type: sa.types.TypeEngine[Any], values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(type, Words) and is_plain("".join(filter(None, values))):
        return values
    return list(map(convert, values)) if (convert := _converter(type)) else values


@cache
def _converter(type: sa.types.TypeEngine[Any]) -> Callable[[Any], Any] | None:
    if isinstance(type, sa.JSON):
        return lambda value: None if value is None and type.none_as_null else json_text(value)
    convert = type.dialect_impl(_AS_TEXT).bind_processor(_AS_TEXT)
    has_few_values = isinstance(type, Instant | sa.Boolean)
    return lru_cache(maxsize=4096)(convert) if convert and has_few_values else convert


def _copy(connection: sa.Connection, table: sa.Table, columns: Mapping[str, Sequence[Any]]) -> None:
    names = ", ".join(map(connection.dialect.identifier_preparer.quote, columns))
    rows = zip(*columns.values(), strict=True)
    if connection.dialect.name == "sqlite":
        places = ", ".join("?" * len(columns))
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({places})", list(rows))
        return
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with connection.connection.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except driver_error as error:  # SQLAlchemy has no COPY, so it has not wrapped this.
        raise sa.exc.DBAPIError.instance(None, None, error, driver_error) from error
