"""The queue of questions as a rollup: one narrow row for each, so that a page of it reads no other cases.

Whatever changes a question, its answer or the cases that wait on it calls `recount` in the same transaction.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.statements import Query, among, chunks, matching, rows_in

_cases, _waits, _questions, _queue = schema.cases, schema.waits, schema.questions, schema.queue
_MONEY = sa.cast(_cases.c.money, sa.Text)
AMOUNT = sa.func.sum(sa.cast(sa.func.substr(_MONEY, 1, sa.func.length(_MONEY) - len(" EUR")), sa.Float))
"""The cases' money, whatever its currencies. It only orders the queue."""
_later = schema.answers.alias("later")
STANDS = ~schema.answers.c.withdrawn & ~sa.exists().where(
    _later.c.question == schema.answers.c.question, _later.c.number > schema.answers.c.number
)
"""Whether a row of `answers` is its question's standing answer."""

# A fact that is read has evidence of its own, and an amount belongs to one case: neither is answered in bulk.
_MAY_SHARE_AN_ANSWER = (_questions.c.specialist == "") & (sa.cast(_questions.c.choices, sa.Text) != "[]")
_LIKENESS = _questions.c.domain + "\n" + _questions.c.fact + "\n" + _questions.c.spelling


@dataclass(frozen=True, slots=True, kw_only=True)
class LikeSet:
    """Open `questions` that put the same choice about different cases. `id` and `reason` are those of an example."""

    id: str
    questions: int
    domain: str
    fact: str
    spelling: str
    reason: str
    people: int
    deadline: datetime | None
    overdue: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueFilter:
    """Some of the open questions.

    `like` names a question: these offer the same choices on the same fact. `mentioning` has the ways to spell a
    search: one is in the question's reason, or is the reference of one of its cases.
    """

    domain: str = ""
    like: str = ""
    mentioning: Sequence[str] = ()
    among: Sequence[str] | None = None
    apart_from: Sequence[LikeSet] = ()


WHOLE = QueueFilter()


def asked_by(connection: sa.Connection, case_ids: Iterable[str]) -> set[str]:
    """The questions that these cases wait on."""
    return {row.question for row in rows_in(connection, sa.select(_waits.c.question), _waits.c.case_id, case_ids)}


def recount(connection: sa.Connection, asked: Iterable[str]) -> None:
    """Bring these questions' rows up to date. It is safe to repeat, and unknown ids are ignored."""
    if not (asked := sorted(asked)):
        return
    columns = {
        "question": _questions.c.id,
        "domain": _questions.c.domain,
        "likeness": sa.case((_MAY_SHARE_AN_ANSWER, _LIKENESS), else_=""),
        "expires_at": _questions.c.expires_at,
        "deadline": sa.func.min(_cases.c.deadline),
        "people": sa.func.sum(_cases.c.people),
        "amount": AMOUNT,
    }
    rows = unanswered(*columns.values()).group_by(_questions.c.id)
    for chunk in chunks(asked):
        connection.execute(sa.delete(_queue).where(among(connection, _queue.c.question, chunk)))
        these = rows.where(among(connection, _waits.c.question, chunk))
        connection.execute(sa.insert(_queue).from_select(list(columns), these))


def count(ledger: Ledger, chosen: QueueFilter) -> int:
    with ledger.read() as connection:
        return connection.execute(sa.select(sa.func.count()).select_from(_queue).where(*_where(chosen))).scalar_one()


def members(ledger: Ledger, chosen: QueueFilter) -> set[str]:
    with ledger.read() as connection:
        return set(connection.scalars(sa.select(_queue.c.question).where(*_where(chosen))))


def page(ledger: Ledger, chosen: QueueFilter, *, limit: int | None, offset: int = 0) -> list[str]:
    """Questions' ids, in the order of `urgency`."""
    order = urgency(_queue.c.expires_at <= ledger.now(), *_queue.c["deadline", "people", "amount", "question"])
    query = sa.select(_queue.c.question).where(*_where(chosen)).order_by(*order)
    with ledger.read() as connection:
        return list(connection.scalars(query.limit(limit).offset(offset)))


def like_sets(ledger: Ledger, *, domain: str = "", at_least: int) -> list[LikeSet]:
    sums = sa.select(
        (sa.func.min(_queue.c.expires_at) <= ledger.now()).label("overdue"),
        sa.func.min(_queue.c.deadline).label("deadline"),
        sa.func.sum(_queue.c.people).label("people"),
        sa.func.sum(_queue.c.amount).label("amount"),
        sa.func.min(_queue.c.question).label("example"),
        sa.func.count().label("questions"),
    )
    sets = sums.where(_queue.c.likeness > "", *matching(_queue, domain=domain)).group_by(_queue.c.likeness).subquery()
    query = (
        sa.select(sets, _questions)
        .join_from(sets, _questions, _questions.c.id == sets.c.example)
        .where(sets.c.questions >= at_least)
        .order_by(*urgency(*sets.c["overdue", "deadline", "people", "amount", "example"]))
    )
    with ledger.read() as connection:
        return [LikeSet(**{name: getattr(r, name) for name in LikeSet.__slots__}) for r in connection.execute(query)]


def urgency(overdue: Any, deadline: Any, people: Any, amount: Any, question: Any) -> tuple[Any, ...]:
    """The order of the queue."""
    return overdue.desc(), deadline.asc().nulls_last(), people.desc(), amount.desc().nulls_last(), question


def waiting(*columns: Any) -> Query:
    """Each listed case with each question that it waits on."""
    waits = _waits.join(_cases, _cases.c.id == _waits.c.case_id).join(_questions, _questions.c.id == _waits.c.question)
    return sa.select(*columns).select_from(waits).where(_cases.c.listed)


def unanswered(*columns: Any) -> Query:
    return waiting(*columns).where(~sa.exists().where(schema.answers.c.question == _waits.c.question, STANDS))


def _where(chosen: QueueFilter) -> Iterator[Any]:
    yield from matching(_queue, domain=chosen.domain)
    if chosen.like:
        likeness = sa.select(_LIKENESS).where(_questions.c.id == chosen.like, _MAY_SHARE_AN_ANSWER)
        yield _queue.c.likeness == likeness.scalar_subquery()
    if chosen.mentioning:
        yield _mentions(chosen.mentioning)
    if chosen.among is not None:
        yield _queue.c.question.in_(chosen.among)
    if examples := [each.id for each in chosen.apart_from]:
        yield _queue.c.likeness.not_in(sa.select(_LIKENESS).where(_questions.c.id.in_(examples)))


def _mentions(spellings: Sequence[str]) -> sa.ColumnElement[bool]:
    in_reason = sa.or_(*(_questions.c.reason.icontains(each, autoescape=True) for each in spellings))
    references = {cased for each in spellings for cased in (each, each.upper(), each.lower())}
    of_cases = waiting(_waits.c.question).where(_cases.c.reference.in_(references)).correlate(None)
    return sa.exists().where(_questions.c.id == _queue.c.question, in_reason) | _queue.c.question.in_(of_cases)
