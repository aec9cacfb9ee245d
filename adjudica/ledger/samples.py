"""What was read in each distinct text, kept so that it can be drawn for a spot check and scored against a label."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa
from more_itertools import chunked, flatten

from adjudica.aggregator.heard import Subject
from adjudica.core import Money, Value, digest, folded, to_text
from adjudica.ledger import sample_counts, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.sample_counts import Measure
from adjudica.ledger.statements import change_in, insert, rows_in
from adjudica.router import TaskPolicy

NO_VALUE = "none"
"""The token of a label that says that no value is right."""

_samples, _checks, _citations = schema.samples, schema.checks, schema.citations


class Reader(NamedTuple):
    """`said` is the token of its one valid value, and empty if it gave none."""

    route: str
    identity: str
    model: str
    shadow: bool
    said: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SampledFact:
    """One fact of one text. `value` is the token of the accepted or suggested value; `pattern` and `panel` are trials.

    The text is the `document` of that `role`, in that `decision` of the case.
    """

    task: str
    content: str
    fact: str
    value: str
    pattern: str
    panel: str
    ballots: Mapping[str, str]
    readers: tuple[Reader, ...]
    case_id: str
    decision: int
    role: str
    document: str
    number: int = 0
    erased: bool = False

    @property
    def key(self) -> str:
        return digest(self.task, self.content, self.fact, self.value, self.pattern, self.panel, self.readers)

    @property
    def about(self) -> tuple[str, str, str]:
        return self.task, self.content, self.fact


class Citation(NamedTuple):
    """A question that rests on a sample. Its answer is a label only if the sample is its `sole` source."""

    sample: str
    question: str
    subject: str
    document: str
    sole: bool


@dataclass
class Harvest:
    """What one run has read. `drawn` has the samples that the lottery chose, by key."""

    policies: Mapping[str, TaskPolicy]
    samples: dict[str, SampledFact] = field(default_factory=dict)
    citations: set[Citation] = field(default_factory=set)
    drawn: set[str] = field(default_factory=set)
    subjects: dict[Subject, bool] = field(default_factory=dict)
    """Each with whether the ordinary rules accept it."""


def token_of(ledger: Ledger, value: Value | None) -> str:
    """Equal for equal values, and for free text whatever its case and spacing. It holds no text."""
    if isinstance(value, Money):
        value = f"{value.amount.normalize():f} {value.currency}"
    if isinstance(value, Decimal):
        value = value.normalize()
    return NO_VALUE if value is None else ledger.keyed(folded(to_text(value)))


def keep(connection: sa.Connection, now: datetime, harvest: Harvest) -> None:
    """A text that was read before is not drawn again: its reviewer might remember it."""
    query = sa.select(*_samples.c["key", "task", "content", "fact"])
    contents = (sample.content for sample in harvest.samples.values())
    stored = list(rows_in(connection, query, _samples.c.content, contents))
    keys, seen = {row.key for row in stored}, {(row.task, row.content, row.fact) for row in stored}
    new = {key: sample for key, sample in harvest.samples.items() if key not in keys}
    first = {sample.about: key for key, sample in new.items() if key in harvest.drawn and sample.about not in seen}
    for pack in chunked(new.items(), 2_000):
        insert(connection, _samples, [_row(key, sample, now) for key, sample in pack])
    sample_counts.add(connection, Counter(name for sample in new.values() for name in _counted_under(sample)))
    insert(connection, _citations, [each._asdict() for each in harvest.citations])
    draw(connection, now, first.values())


def draw(connection: sa.Connection, now: datetime, keys: Collection[str]) -> None:
    query = sa.select(*_samples.c["key", "task", "content"])
    if drawn := {row.key: row for row in rows_in(connection, query, _samples.c.key, keys)}:
        rows = [{"sample": key, "task": drawn[key].task, "drawn_at": now} for key in keys]
        with sample_counts.changing_checks(connection, [row.content for row in drawn.values()]):
            connection.execute(sa.insert(_checks), rows)


def erase(connection: sa.Connection, case_id: str) -> None:
    """Labels stay as counts. A check that is still open can no longer be answered, so it goes."""
    contents = dict(connection.execute(sa.select(_samples.c.key, _samples.c.content).filter_by(case_id=case_id)).all())
    connection.execute(sa.update(_samples).filter_by(case_id=case_id).values(erased=True))
    _forget_scores(connection, case_id)
    with sample_counts.changing_checks(connection, contents.values()):
        change_in(connection, sa.delete(_checks).where(_checks.c.label.is_(None)), _checks.c.sample, contents)
    change_in(connection, sa.delete(schema.texts), schema.texts.c.key, map(label_key, contents))


def label_key(sample: str) -> str:
    """Where a check's answer is kept in words."""
    return f"label-{sample}"


def from_row(row: Any) -> SampledFact:
    columns = {name: getattr(row, name) for name in SampledFact.__slots__ if name in _samples.c}
    return SampledFact(
        **columns, ballots=row.body["ballots"], readers=tuple(Reader(*each) for each in row.body["readers"])
    )


def citations_of(connection: sa.Connection, keys: Collection[str]) -> Sequence[Citation]:
    return [Citation(*row) for row in rows_in(connection, sa.select(_citations), _citations.c.sample, keys)]


def _counted_under(sample: SampledFact) -> list[tuple[Measure, str]]:
    return [("read", sample.task), ("texts", sample.pattern), ("texts", sample.panel)]


def _forget_scores(connection: sa.Connection, case_id: str) -> None:
    """An open check has counted against its trials if a later one is answered."""
    later, trials = _checks.alias(), schema.trials
    last_answered = sa.select(sa.func.max(later.c.number)).where(later.c.label.is_not(None)).scalar_subquery()
    tested = sa.select(*_samples.c["pattern", "panel"]).join(_checks, _checks.c.sample == _samples.c.key)
    passed = tested.where(_samples.c.case_id == case_id, _checks.c.label.is_(None), _checks.c.number < last_answered)
    change_in(connection, sa.update(trials).values(score=None), trials.c.id, flatten(connection.execute(passed).all()))


def _row(key: str, sample: SampledFact, now: datetime) -> dict[str, Any]:
    columns = {name: getattr(sample, name) for name in SampledFact.__slots__ if name in _samples.c and name != "number"}
    return columns | {"key": key, "at": now, "body": {"ballots": dict(sample.ballots), "readers": sample.readers}}
