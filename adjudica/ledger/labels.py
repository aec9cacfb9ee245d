"""What reviewers have said of samples: blind, in spot checks, or with the readings in view, in answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from adjudica.aggregator.standing import BlindLabel
from adjudica.core import Value
from adjudica.ledger import queue, samples, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.known_answers import VALUE
from adjudica.ledger.samples import SampledFact, token_of
from adjudica.ledger.statements import Query, matching, rows_in, unindexed

TimedLabel = tuple[BlindLabel, datetime | None]
"""A spot check, with the time of its answer."""

ANSWERS_SEARCHED = 10_000
"""How far back the latest labels are sought. Most answers may be on cases, and label no sample."""

_samples, _checks, _citations, _answers = schema.samples, schema.checks, schema.citations, schema.answers

CHECKED = (
    sa.select(_samples, _checks.c.label, _checks.c.at.label("checked_at"), _checks.c.drawn_at)
    .join_from(_checks, _samples, _samples.c.key == _checks.c.sample)
    .order_by(_checks.c.number)
)
_ANSWERED = (
    sa.select(_samples, _answers.c.value.label("answer"), _answers.c.at.label("answered_at"))
    .join_from(_answers, _citations, _citations.c.question == _answers.c.question)
    .join(_samples, _samples.c.key == _citations.c.sample)
    .where(queue.STANDS, _citations.c.sole)
    .order_by(_answers.c.number)
)


@dataclass(frozen=True, slots=True)
class LabelledSample:
    """A sample with the token of what is right. `value` is that itself, unless it has been erased."""

    sample: SampledFact
    right: str
    value: Value | None
    blind: bool

    @property
    def has_words(self) -> bool:
        return self.value is not None or self.right == samples.NO_VALUE


def checks_in(connection: sa.Connection, ledger: Ledger, trial: str) -> list[TimedLabel]:
    """A trial's spot checks in the order of their drawing. Those after the last answered one count for nothing."""
    is_its = (unindexed(_samples.c.pattern) == trial) | (unindexed(_samples.c.panel) == trial)
    last = sa.select(sa.func.max(_checks.c.number)).where(_checks.c.label.is_not(None)).correlate(None)
    query = CHECKED.with_only_columns(
        *_samples.c["key", "number", "value"],
        sa.case((_samples.c.panel == trial, _samples.c.body)).label("body"),
        _checks.c.label,
        _checks.c.at.label("checked_at"),
    )
    rows = connection.execute(query.where(is_its, _checks.c.number <= last.scalar_subquery())).all()
    retracted = retracted_among(connection, ledger, rows)

    def blind(row: Any) -> BlindLabel:
        ballots = row.body["ballots"] if row.body else {}
        return BlindLabel(row.number, row.value, ballots, row.label, row.key in retracted)

    return [(blind(row), row.checked_at) for row in rows]


def retracted_among(connection: sa.Connection, ledger: Ledger, checked: Iterable[Any]) -> set[str]:
    """The misses after which a reviewer has ruled that the readers were right."""
    missed = {row.key: row.checked_at for row in checked if row.value and row.label not in (None, row.value)}
    return {
        row.key
        for row in rows_in(connection, _ANSWERED, _samples.c.key, missed)
        if row.answered_at >= missed[row.key] and token_of(ledger, VALUE.validate_python(row.answer)) == row.value
    }


def labelled(ledger: Ledger, task: str = "", *, latest: int | None = None) -> list[LabelledSample]:
    """Every sample of a text and fact that has a label. A spot check outranks answers, unless it was retracted.

    With `latest`, only so many spot checks and so many of the last `ANSWERS_SEARCHED` answers are looked at.
    """
    with ledger.read() as connection:
        known = {about: label for about, *label in _labels(connection, ledger, task, latest)}
        rows = rows_in(connection, sa.select(_samples), _samples.c.content, (content for _, content, _ in known))
        rows = (row for row in rows if (row.task, row.content, row.fact) in known)
        found = map(samples.from_row, sorted(rows, key=lambda row: row.number))
        return [LabelledSample(sample, *known[sample.about]) for sample in found]


def _labels(connection: sa.Connection, ledger: Ledger, task: str, latest: int | None) -> Iterator[tuple[Any, ...]]:
    """Weakest first."""

    def last_of(query: Query, order: sa.Column[Any]) -> Sequence[Any]:
        newest_first = query.where(*matching(_samples, task=task)).order_by(None).order_by(order.desc())
        return connection.execute(newest_first.limit(latest)).all()[::-1]

    recent = sa.select(sa.func.max(_answers.c.number) - ANSWERS_SEARCHED).correlate(None).scalar_subquery()
    for row in last_of(_ANSWERED.where(_answers.c.number > recent) if latest else _ANSWERED, _answers.c.number):
        value = VALUE.validate_python(row.answer)
        yield (row.task, row.content, row.fact), token_of(ledger, value), value, False
    checked = last_of(CHECKED.where(_checks.c.label.is_not(None)), _checks.c.number)
    retracted, texts = retracted_among(connection, ledger, checked), schema.texts
    words = dict(rows_in(connection, sa.select(texts), texts.c.key, (samples.label_key(row.key) for row in checked)))
    for row in (row for row in checked if row.key not in retracted):
        value = VALUE.validate_python(words.get(samples.label_key(row.key)))
        yield (row.task, row.content, row.fact), row.label, value, True
