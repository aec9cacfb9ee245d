"""What a few stored decisions rest on, read without going through the rest of the ledger."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import AnswerEntry
from adjudica.ledger import schema
from adjudica.ledger.answers import VALUE
from adjudica.ledger.cases import load_cases
from adjudica.ledger.database import Ledger
from adjudica.ledger.records import StoredCase
from adjudica.ledger.statements import rows_in

_actions, _answers, _cases = schema.actions, schema.answers, schema.cases
_decisions, _questions = schema.decisions, schema.questions


class Outline(NamedTuple):
    """A case's reference, and the outcome of its latest decision."""

    reference: str
    outcome: dict[str, Any]


class QuestionPut(NamedTuple):
    fact: str
    reason: str


class AnswersOnDemand(Mapping[str, Sequence[AnswerEntry]]):
    """Entries for `Answers`, read when their question is first looked up. It lists only those that it has read."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sought: set[str] = set()
        self._entries: dict[str, list[AnswerEntry]] = {}
        self.reviewers: dict[int, str] = {}

    def read(self, questions: Iterable[str]) -> None:
        if not (new := set(questions) - self._sought):
            return
        self._sought |= new
        with self._ledger.read() as connection:
            for row in rows_in(connection, sa.select(_answers).order_by(_answers.c.number), _answers.c.question, new):
                entry = AnswerEntry(row.number, VALUE.validate_python(row.value), row.withdrawn)
                self._entries.setdefault(row.question, []).append(entry)
                self.reviewers[row.number] = row.reviewer

    def __getitem__(self, question: str) -> Sequence[AnswerEntry]:
        if question not in self._sought:
            self.read([question])
        return self._entries[question]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def outlines(ledger: Ledger, entries: Iterable[str]) -> dict[str, Outline]:
    """By the entry of an action. One that is no longer proposed is left out."""
    is_latest = (_decisions.c.case_id == _cases.c.id) & (_decisions.c.number == _cases.c.number)
    query = sa.select(_actions.c.entry, _cases.c.reference, _decisions.c.outcome)
    query = query.join_from(_actions, _cases, _cases.c.id == _actions.c.case_id).join(_decisions, is_latest)
    with ledger.read() as connection:
        rows = rows_in(connection, query, _actions.c.entry, entries)
        return {row.entry: Outline(row.reference, row.outcome) for row in rows}


def asked(ledger: Ledger, questions: Iterable[str]) -> dict[str, QuestionPut]:
    with ledger.read() as connection:
        rows = rows_in(connection, sa.select(*_questions.c["id", "fact", "reason"]), _questions.c.id, questions)
        return {row.id: QuestionPut(row.fact, row.reason) for row in rows}


def with_references(ledger: Ledger, references: Iterable[str], *, system: str, domain: str) -> dict[str, StoredCase]:
    beside_it = _cases.c.system == system, _cases.c.domain == domain
    with ledger.read() as connection:
        return load_cases(connection, _cases.c.reference, references, *beside_it)


def settings_under(ledger: Ledger, keys: Iterable[str], characters: int) -> set[str]:
    """Those that are stored in fewer characters."""
    settings = schema.settings
    query = sa.select(settings.c.key).where(sa.func.length(sa.cast(settings.c.body, sa.Text)) < characters)
    with ledger.read() as connection:
        return {row.key for row in rows_in(connection, query, settings.c.key, keys)}
