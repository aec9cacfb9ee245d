"""Open questions, and the cases that wait on them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import Money, digest, totals
from adjudica.ledger import queue, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.paging import PageWanted, few_cases, of_a_listed_case, oldest_first
from adjudica.ledger.statements import among, chunks, matching, rows_in

_cases, _waits, _questions = schema.cases, schema.waits, schema.questions


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """`spelling` says how to write an answer. An overdue question stays open: no answer is ever assumed."""

    id: str
    domain: str
    specialist: str
    fact: str
    subject: str
    reason: str
    spelling: str
    choices: list[str]
    suggested: str | None
    opened_at: datetime
    expires_at: datetime
    overdue: bool
    cases: int
    people: int
    first_case: str
    reference: str = ""
    """What people call one of its cases, such as a booking's reference."""
    deadline: datetime | None
    money: tuple[Money, ...] = ()
    """What its cases are about, one total for each currency."""
    cases_with_money: int = 0
    """How many of its cases `money` covers. The others have no figure."""

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__slots__} | {"money": [m.to_json() for m in self.money]}
        if self.suggested is None:
            del fields["suggested"]
        return {"type": "question"} | {k: v.isoformat() if isinstance(v, datetime) else v for k, v in fields.items()}


@dataclass(frozen=True, slots=True)
class AskedQuestion:
    """A question as it was last put, whether or not it is still open."""

    id: str
    domain: str
    fact: str
    subject: str
    reason: str
    choices: list[str]


class WaitingCase(NamedTuple):
    id: str
    domain: str


def open_questions(
    ledger: Ledger, *, domain: str = "", system: str = "", limit: int | None = None, offset: int = 0
) -> list[Question]:
    """Overdue first, then by deadline, by people and by money."""
    return _open(ledger, *matching(_cases, domain=domain, system=system), limit=limit, offset=offset)


def find(ledger: Ledger, id: str) -> Question | None:
    """The question, if it is open."""
    return next(iter(_open(ledger, _waits.c.question == id)), None)


def as_asked(ledger: Ledger, id: str) -> AskedQuestion | None:
    query = sa.select(*_questions.c["id", "domain", "fact", "subject", "reason", "choices"]).filter_by(id=id)
    with ledger.read() as connection:
        row = connection.execute(query).first()
    return AskedQuestion(*row) if row else None


def reasons(ledger: Ledger, ids: Iterable[str]) -> dict[str, str]:
    with ledger.read() as connection:
        return dict(rows_in(connection, sa.select(_questions.c.id, _questions.c.reason), _questions.c.id, ids))


def ids_starting(ledger: Ledger, start: str, *, limit: int) -> list[str]:
    query = sa.select(_questions.c.id).where(starts_with(_questions.c.id, start))
    with ledger.read() as connection:
        return list(connection.scalars(query.limit(limit)))


def starts_with(id: sa.Column[str], start: str) -> sa.ColumnElement[bool]:
    """For hexadecimal ids. The range lets the index be used, where LIKE alone would read every id."""
    start = start.lower()
    return id.between(start, f"{start}z") & id.startswith(start, autoescape=True)


def queued(
    ledger: Ledger, chosen: queue.QueueFilter = queue.WHOLE, *, limit: int | None = None, offset: int = 0
) -> list[Question]:
    """A page of `open_questions` that is quick however long the queue is."""
    ids = queue.page(ledger, chosen, limit=limit, offset=offset)
    return [question for chunk in chunks(ids) for question in _open(ledger, _waits.c.question.in_(chunk))]


def page(ledger: Ledger, wanted: PageWanted, *, domain: str, system: str) -> tuple[list[Question], str | None]:
    """Open questions, oldest first, and the next page's cursor."""
    filters, order = matching(_cases, domain=domain, system=system), (_questions.c.opened_at, _questions.c.id)
    waited_on: sa.ColumnElement[bool]
    with ledger.read() as connection:
        if (few := few_cases(connection, filters)) is not None:
            theirs = sa.select(_waits.c.question).where(among(connection, _waits.c.case_id, few))
            waited_on = _questions.c.id.in_(theirs)
        else:
            waited_on = sa.exists().where(_waits.c.question == _questions.c.id, of_a_listed_case(_waits, *filters))
        rows, cursor = oldest_first(connection, sa.select(*order).where(waited_on), *order, wanted)
    found = _open(ledger, _waits.c.question.in_(row.id for row in rows), *filters)
    return sorted(found, key=lambda question: (question.opened_at, question.id)), cursor


def waiting_cases(ledger: Ledger, *asked: str) -> list[str]:
    with ledger.read() as connection:
        rows = rows_in(connection, queue.waiting(_cases.c.id), _waits.c.question, asked)
        return list(dict.fromkeys(id for (id,) in rows))


def some_waiting(ledger: Ledger, question: str, *, limit: int) -> list[str]:
    query = queue.waiting(_cases.c.id).where(_waits.c.question == question).order_by(_waits.c.case_id)
    with ledger.read() as connection:
        return list(connection.scalars(query.limit(limit)))


def first_waiting(ledger: Ledger, question: str) -> WaitingCase | None:
    query = queue.waiting(_cases.c.id, _cases.c.domain).where(_waits.c.question == question)
    with ledger.read() as connection:
        row = connection.execute(query.limit(1)).first()
    return WaitingCase(*row) if row else None


def waited_on_by(ledger: Ledger, case_ids: Iterable[str], *, limit: int) -> list[Question]:
    """Some of the open questions of these cases, the most urgent first."""
    with ledger.read() as connection:
        asked = sorted(queue.asked_by(connection, case_ids))[:limit]
    return _open(ledger, _waits.c.question.in_(asked))


def version_token(ledger: Ledger, *asked: str) -> str:
    """Names the cases that wait on these questions, at their present decisions."""
    with ledger.read() as connection:
        return token_of(waiting_on(connection, asked))


def waiting_on(connection: sa.Connection, asked: Sequence[str]) -> list[Any]:
    query = queue.waiting(_cases.c.id, _cases.c.number, _cases.c.stale, _waits.c.question, _questions.c.fact)
    return list(rows_in(connection, query, _waits.c.question, asked))


def token_of(waiting: Iterable[Any]) -> str:
    return digest(sorted(f"{row.question} {row.id} {row.number}" for row in waiting))[:16]


def _open(ledger: Ledger, *where: Any, limit: int | None = None, offset: int = 0) -> list[Question]:
    overdue = (_questions.c.expires_at <= ledger.now()).label("overdue")
    people, deadline = sa.func.sum(_cases.c.people).label("people"), sa.func.min(_cases.c.deadline).label("deadline")
    cases, first = sa.func.count().label("cases"), sa.func.min(_cases.c.name).label("first_case")
    reference = sa.func.min(_cases.c.reference).label("reference")
    priced = sa.func.count(_cases.c.money).label("cases_with_money")
    query = queue.unanswered(*_questions.c, overdue, people, deadline, cases, priced, first, reference).where(*where)
    order = queue.urgency(overdue, deadline, people, queue.AMOUNT, _questions.c.id)
    query = query.group_by(_questions.c.id).order_by(*order)
    with ledger.read() as connection:
        rows = connection.execute(query.limit(limit).offset(offset)).all()
        stakes = queue.waiting(_waits.c.question, _cases.c.money, cases).where(_cases.c.money.is_not(None), *where)
        stakes = stakes.group_by(_waits.c.question, _cases.c.money)
        money: defaultdict[str, list[Money]] = defaultdict(list)
        for question, each, times in rows_in(connection, stakes, _waits.c.question, (row.id for row in rows)):
            money[question].append(Money(each.amount * times, each.currency))
    return [Question(**row._mapping, money=totals(money[row.id])) for row in rows]
