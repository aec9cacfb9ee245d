"""Reviewers' answers and corrections. One answer settles every case that waits on its question."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import NOT_STATED, AnswerEntry, Answers, Value, digest, to_text
from adjudica.ledger import debts, queue, schema
from adjudica.ledger.cases import mark_stale
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.known_answers import VALUE as VALUE
from adjudica.ledger.known_answers import known_answers
from adjudica.ledger.questions import starts_with, token_of, waiting_on
from adjudica.ledger.statements import among, insert, keys_of, rows_in
from adjudica.ledger.users import require_reviewer

_cases, _waits, _answers, _reached = schema.cases, schema.waits, schema.answers, schema.reached


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    value: Value | None
    reviewer: str
    at: datetime
    note: str

    @property
    def text(self) -> str:
        return NOT_STATED if self.value is None else to_text(self.value)


@dataclass(frozen=True, slots=True, kw_only=True)
class SuggestedAnswer:
    """An open fact's one valid value. `name` has the fact's scope too, and `reason` says why it is not accepted."""

    question: str
    fact: str
    name: str
    value: Value
    quotes: tuple[str, ...]
    readers: tuple[str, ...]
    reason: str

    def to_json(self) -> dict[str, Any]:
        evidence = {"quotes": list(self.quotes), "readers": list(self.readers), "reason": self.reason}
        return {"question": self.question, "fact": self.name, "value": to_text(self.value), **evidence}


class Sources(NamedTuple):
    """Where a fact was read: cases that rest on one of these documents, under this subject, share its question."""

    specialist: str
    subject: str
    documents: frozenset[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """A new entry for an answered question or an accepted fact. It bears on `case_name` at least."""

    question: str
    fact: str
    case_name: str
    sources: Sources | None
    entry: AnswerEntry
    disputes: bool
    reviewer: str
    reason: str


def all_answers(ledger: Ledger) -> Answers:
    with ledger.read() as connection:
        return known_answers(ledger, connection)


def answers_to(ledger: Ledger, asked: Iterable[str]) -> dict[str, GivenAnswer]:
    """The standing answer to each question that has one."""
    texts = schema.texts
    with ledger.read() as connection:
        rows = list(rows_in(connection, sa.select(_answers).where(queue.STANDS), _answers.c.question, asked))
        keys = {row.question: _note_key(row.question, row.number) for row in rows}
        first_keys = (f"note-{row.question}" for row in rows)  # As format 0001 has them.
        notes = dict(
            rows_in(connection, sa.select(texts.c.key, texts.c.body), texts.c.key, [*keys.values(), *first_keys])
        )

    def given(row: Any) -> GivenAnswer:
        note = notes.get(keys[row.question]) or notes.get(f"note-{row.question}", "")
        return GivenAnswer(VALUE.validate_python(row.value), row.reviewer, row.at, note)

    return {row.question: given(row) for row in rows}


def ids_starting(ledger: Ledger, start: str, *, limit: int) -> list[str]:
    """The questions that have ever had an answer or a correction."""
    query = sa.select(_answers.c.question).distinct().where(starts_with(_answers.c.question, start))
    with ledger.read() as connection:
        return list(connection.scalars(query.limit(limit)))


def answered_among(connection: sa.Connection, asked: Iterable[str]) -> set[str]:
    query = sa.select(_answers.c.question).where(queue.STANDS)
    return {row.question for row in rows_in(connection, query, _answers.c.question, asked)}


def answered_cases(ledger: Ledger, question: str) -> list[str]:
    """The cases that a reviewer's answer to the question, or a correction of it, has moved. Listed ones come first."""
    query = sa.select(_reached.c.case_id).join(_cases, _cases.c.id == _reached.c.case_id)
    query = query.where(_reached.c.question == question).order_by(_cases.c.listed.desc(), _reached.c.number)
    with ledger.read() as connection:
        return list(dict.fromkeys(connection.scalars(query)))


def corrected_since(connection: sa.Connection, number: int) -> bool:
    """Whether a correction has come after that entry. Nothing marks a case that was being decided at the time."""
    earlier = _answers.alias("earlier")
    changes_one = sa.exists().where(earlier.c.question == _answers.c.question, earlier.c.number < _answers.c.number)
    return bool(
        connection.scalar(sa.select(sa.exists().where(_answers.c.number > number, _answers.c.withdrawn | changes_one)))
    )


def record(
    ledger: Ledger, values: Mapping[str, Value | None], *, reviewer: str, note: str = "", seen: str | None = None
) -> int:
    """Answer open questions, mark their cases stale, and count those.

    Nothing is kept if any answer came too late, or if the cases' `version_token` is no longer the one `seen`.
    """
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        if waiting := _waiting_as_seen(connection, values, seen):
            details = _answer(connection, values, reviewer, ledger.now(), note)
            events = ((row.id, details[row.question] | {"fact": row.fact}) for row in waiting)
            _log_moves(connection, ledger.now(), "answered", events, reviewer)
    return len({row.id for row in waiting})


def confirm(
    ledger: Ledger, question: str, suggestions: Sequence[SuggestedAnswer], *, reviewer: str, note: str, seen: str
) -> int:
    """As `record`, for the suggestions of the document that an open question is about.

    Its cases may not have asked for them all yet: a decision stops at the first date or amount that it lacks.
    """
    values = {each.question: each.value for each in suggestions}
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        waiting = _waiting_as_seen(connection, [question], seen)
        if not waiting or answered_among(connection, values):
            return 0
        moved = sorted({row.id for row in (*waiting, *waiting_on(connection, list(values)))})
        details = _answer(connection, values, reviewer, ledger.now(), note)
        confirmed = [details[each.question] | {"fact": each.fact, "suggested": True} for each in suggestions]
        _log_moves(connection, ledger.now(), "answered", product(moved, confirmed), reviewer)
    return len(moved)


def _waiting_as_seen(connection: sa.Connection, asked: Collection[str], seen: str | None) -> list[Any]:
    """Nothing, unless all the questions are open and their cases are as they were `seen`."""
    waiting = waiting_on(connection, list(asked))
    changed = seen is not None and (seen != token_of(waiting) or any(row.stale for row in waiting))
    all_open = {row.question for row in waiting} == set(asked) and not answered_among(connection, asked)
    return waiting if all_open and not changed else []


def _answer(
    connection: sa.Connection, values: Mapping[str, Value | None], reviewer: str, now: datetime, note: str
) -> dict[str, dict[str, Any]]:
    details = {
        each: add_entry(connection, each, AnswerEntry(0, value), reviewer, now, note) for each, value in values.items()
    }
    queue.recount(connection, values)
    unlisted_too = rows_in(connection, sa.select(_waits.c.case_id), _waits.c.question, values)
    mark_stale(connection, (row.case_id for row in unlisted_too), answered=_cases.c.answered + 1)
    return details


def reach(ledger: Ledger, question: str, case_name: str, sources: Sources | None) -> tuple[list[str], str]:
    """The listed cases that a correction would move, and a token that names them and the standing entry."""
    with ledger.read() as connection:
        return _reach(connection, question, case_name, sources)


def correct(ledger: Ledger, correction: Correction, *, seen: str | None = None) -> int | None:
    """Add the entry, mark every case that rests on the question stale, and count those that are listed.

    Returns None, and keeps nothing, if the token from `reach` is no longer the one `seen`.
    """
    with ledger.write() as connection:
        require_reviewer(connection, correction.reviewer)
        _, token = _reach(connection, correction.question, correction.case_name, correction.sources)
        if seen not in (None, token):
            return None
        return len(correct_in(connection, ledger.now(), correction))


def correct_in(connection: sa.Connection, now: datetime, correction: Correction) -> set[str]:
    """Returns the listed cases that it moves."""
    question, reviewer, entry = correction.question, correction.reviewer, correction.entry
    states = sa.select(*_cases.c["id", "listed", "erased", "digest"])
    ids = _resting_on(connection, correction.case_name, correction.sources)
    cases = list(rows_in(connection, states, _cases.c.id, ids))
    # An accepted fact is first put in doubt, so that a run in progress knows that it has been overtaken.
    if correction.disputes and not entry.withdrawn:
        add_entry(connection, question, AnswerEntry(0, withdrawn=True), reviewer, now, note="")
    detail = add_entry(connection, question, entry, reviewer, now, correction.reason) | {"fact": correction.fact}
    kind = "answered" if not entry.withdrawn else "disputed" if correction.disputes else "withdrawn"
    _log_moves(
        connection,
        now,
        kind,
        ((id, detail if entry.withdrawn else detail | {"corrects": True}) for id in ids),
        reviewer,
    )
    debts.forget_rulings(connection, ids, question)
    mark_stale(connection, (case.id for case in cases if not case.erased and case.digest))
    queue.recount(connection, [question])
    return {case.id for case in cases if case.listed}


def add_entry(
    connection: sa.Connection, question: str, entry: AnswerEntry, reviewer: str, now: datetime, note: str
) -> dict[str, Any]:
    """Returns what the cases' events say of it."""
    value = VALUE.dump_python(entry.value, mode="json")
    row = {"question": question, "value": value, "reviewer": reviewer, "at": now, "withdrawn": entry.withdrawn}
    number = connection.execute(sa.insert(_answers).values(row).returning(_answers.c.number)).scalar_one()
    insert(connection, schema.texts, [{"key": _note_key(question, number), "body": note}] if note else [])
    return {"question": question, "value": value, "note": _note_key(question, number)}


def _log_moves(
    connection: sa.Connection, now: datetime, kind: str, moves: Iterable[tuple[str, dict[str, Any]]], reviewer: str
) -> None:
    log(connection, now, kind, moves := list(moves), reviewer)
    if rows := [{"question": detail["question"], "case_id": case_id} for case_id, detail in moves]:
        connection.execute(sa.insert(_reached), rows)


def _note_key(question: str, number: int) -> str:
    return f"note-{question}-{number}"


def _resting_on(connection: sa.Connection, case_name: str, sources: Sources | None, *where: Any) -> list[str]:
    """The named case comes first."""
    chosen = sa.select(_cases.c.id).where(*where)
    ids = keys_of(connection, chosen.where(_cases.c.name == case_name))
    if sources:
        examinations, links = schema.examinations, schema.evidence
        alike = sa.select(examinations.c.key, examinations.c.documents).filter_by(
            specialist=sources.specialist, subject=sources.subject
        )
        keys = [
            row.key
            for row in connection.execute(alike)
            if not sources.documents or not sources.documents.isdisjoint(document["key"] for document in row.documents)
        ]
        evidence = keys_of(connection, sa.select(links.c.key).where(among(connection, links.c.examination, keys)))
        others = chosen.where(_cases.c.name != case_name)
        ids += keys_of(connection, others.where(among(connection, _cases.c.evidence, evidence)))
    return ids


def _reach(connection: sa.Connection, question: str, case_name: str, sources: Sources | None) -> tuple[list[str], str]:
    listed = _resting_on(connection, case_name, sources, _cases.c.listed)
    latest = connection.scalar(sa.select(sa.func.max(_answers.c.number)).where(_answers.c.question == question))
    in_any_order = sum(int(id, 16) for id in listed)  # Ids are digests, and sorting a storm's would take longer.
    return listed, digest(latest, in_any_order)[:16]
