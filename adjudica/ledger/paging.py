"""Keyset paging. A cursor holds the last row's position, so rows that come and go never shift a later page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from datetime import UTC
from typing import Annotated, Any, NamedTuple

import sqlalchemy as sa
from pydantic import AfterValidator, AwareDatetime, TypeAdapter

from adjudica.core import InputError
from adjudica.ledger import schema
from adjudica.ledger.statements import Query, keys_of

_POSITION = TypeAdapter(tuple[Annotated[AwareDatetime, AfterValidator(lambda time: time.astimezone(UTC))], str])
_FEW = 20_000


class PageWanted(NamedTuple):
    """`after` is the cursor that came with the page before."""

    after: str
    limit: int


def oldest_first(
    connection: sa.Connection, query: Query, time: sa.Column[Any], id: sa.ColumnElement[Any], wanted: PageWanted
) -> tuple[Sequence[Any], str | None]:
    """The page's rows, and the next cursor."""
    if wanted.after:
        try:
            last = _POSITION.validate_json(urlsafe_b64decode(wanted.after))
        except (ValueError, OverflowError):
            raise InputError("`after` is not a cursor of this list", fix="Pass a page's `next` as it is") from None
        query = query.where(sa.tuple_(time, id) > last)
    rows = connection.execute(query.order_by(time, id).limit(wanted.limit + 1)).all()
    if len(rows) <= wanted.limit:
        return rows, None
    final = rows[wanted.limit - 1]._mapping
    return rows[: wanted.limit], urlsafe_b64encode(_POSITION.dump_json((final[time], final[id]))).decode()


def few_cases(connection: sa.Connection, filters: Sequence[Any]) -> list[str] | None:
    """The listed cases that pass the filters, if starting from them is quicker than looking through a long queue.

    They are ids and not a subquery, with which both databases would still read the whole queue.
    """
    if not filters:
        return None
    ids = keys_of(connection, sa.select(schema.cases.c.id).where(schema.cases.c.listed, *filters).limit(_FEW + 1))
    return ids if len(ids) <= _FEW else None


def of_a_listed_case(table: sa.Table, *filters: Any) -> sa.Exists:
    return sa.exists().where(schema.cases.c.id == table.c.case_id, schema.cases.c.listed, *filters)
