"""Statements over any number of values, in both dialects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from more_itertools import chunked
from sqlalchemy.dialects import postgresql, sqlite

from adjudica.ledger.columns import json_text, storable

Query = sa.Select[*tuple[Any, ...]]

_PARAMETERS_AT_ONCE = 10_000
_FEW = 200


def rows_in(connection: sa.Connection, query: Query | sa.Update, column: Any, values: Iterable[Any]) -> Iterator[Any]:
    """The query's rows where `column` is among any number of values."""
    for chunk in chunks(values):
        yield from connection.execute(query.where(among(connection, column, chunk))).all()


def keys_of(connection: sa.Connection, query: Query) -> list[str]:
    """The digests that the query selects, in no order. They come as one text, since many rows would take far longer."""
    keys: str | None = connection.scalar(sa.select(sa.func.aggregate_strings(query.subquery().c[0], " ")))
    return keys.split() if keys else []


def change_in(connection: sa.Connection, change: sa.Update | sa.Delete, column: Any, values: Iterable[Any]) -> None:
    for chunk in chunks(values):
        connection.execute(change.where(among(connection, column, chunk)))


def among(connection: sa.Connection, column: Any, values: Sequence[Any]) -> sa.ColumnElement[bool]:
    """`column IN values`. Many values go as one parameter, since binding each would take longer than the query."""
    if len(values) <= _FEW:
        condition: sa.ColumnElement[bool] = column.in_(values)
    elif connection.dialect.name == "sqlite":
        listed = json_text([storable(value) if isinstance(value, str) else value for value in values])
        condition = column.in_(sa.select(sa.func.json_each(listed).table_valued("value")))
    else:
        condition = column == sa.any_(sa.literal(values, postgresql.ARRAY(column.type)))
    return condition


def insert(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]], *, overwrite: bool = False
) -> int:
    """Insert rows, and count them. One whose key exists is passed over or, with `overwrite`, gives its new values."""
    if not rows:
        return 0
    statement = insertion(connection.dialect.name, table, tuple(rows[0]), overwrite)
    return sum(connection.execute(statement, chunk).rowcount for chunk in chunked(rows, _PARAMETERS_AT_ONCE))


@lru_cache(maxsize=256)  # For one row, building it takes longer than running it.
def insertion(dialect: str, table: sa.Table, columns: tuple[str, ...], overwrite: bool) -> sa.Insert:
    statement = (sqlite if dialect == "sqlite" else postgresql).insert(table)
    keys = [column.name for column in table.primary_key]
    whole: sa.Insert = statement.on_conflict_do_nothing(index_elements=keys)
    if overwrite:
        fresh = {name: statement.excluded[name] for name in columns if name not in keys}
        whole = statement.on_conflict_do_update(index_elements=keys, set_=fresh)
    return whole.execution_options(preserve_rowcount=True)


def chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    """The distinct values, as many at a time as one statement may name."""
    return chunked(dict.fromkeys(values), _PARAMETERS_AT_ONCE)


def matching(table: sa.Table, **values: Any) -> list[sa.ColumnElement[bool]]:
    """A condition for each column whose value is given. An empty value matches all."""
    return [table.c[name] == value for name, value in values.items() if value not in ("", None)]


def is_payment(actions: sa.FromClause) -> sa.ColumnElement[bool]:
    """`payment` is a stored action's last key. PostgreSQL's JSON operators would fail on a NUL in any other."""
    return sa.cast(actions.c.action, sa.Text).like("%true}")


def unindexed(column: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    """The same text, hidden from its index, so that a query starts from its other, narrower condition."""
    return column.concat(sa.literal_column("''"))
