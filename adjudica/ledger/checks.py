"""Spot checks: listing, drawing more, and recording an answer with all that follows from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import sqlalchemy as sa
from more_itertools import map_reduce, unique_everseen

from adjudica.core import AnswerEntry, Answers, Value
from adjudica.ledger import answers, labels, sample_counts, samples, schema, trials
from adjudica.ledger.answers import Correction, Sources
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.known_answers import VALUE, entries_where
from adjudica.ledger.questions import starts_with
from adjudica.ledger.samples import SampledFact, token_of
from adjudica.ledger.statements import Query, among, insert, matching, rows_in, unindexed
from adjudica.ledger.trials import TrialState
from adjudica.ledger.users import require_reviewer

_LATEST_TEXTS = 2_000
_samples, _checks = schema.samples, schema.checks
_OPEN = labels.CHECKED.where(_checks.c.label.is_(None))


class Drawn(NamedTuple):
    sample: SampledFact
    at: datetime
    is_open: bool


@dataclass(frozen=True, slots=True)
class Recorded:
    """`cases` counts those that a miss has moved. `news` has the trials that have changed, by what they came to."""

    missed: bool
    cases: int
    news: Mapping[str, Sequence[str]]


def waiting(ledger: Ledger, *, task: str = "", limit: int | None = None, offset: int = 0) -> list[Drawn]:
    """The open checks of so many texts, oldest first."""
    # Given a join, PostgreSQL might read every sample before it returned the first row.
    content = sa.select(_samples.c.content).where(_samples.c.key == _checks.c.sample).scalar_subquery()
    oldest = sa.select(_checks.c.task, content).where(_checks.c.label.is_(None), *matching(_checks, task=task))
    oldest = oldest.order_by(_checks.c.number)
    with ledger.read() as connection:
        page = set(_first_distinct(connection, oldest, None if limit is None else offset + limit)[offset:])
        query = _OPEN.add_columns(_checks.c.number.label("turn")).order_by(None)
        rows = rows_in(connection, query, _samples.c.content, (each for _, each in page))
        return [_drawn(row) for row in sorted(rows, key=lambda row: row.turn) if (row.task, row.content) in page]


def count_waiting(ledger: Ledger) -> dict[str, int]:
    """The texts with open checks, by task."""
    with ledger.read() as connection:
        return dict(sample_counts.counts(connection, "waiting"))


def starting(ledger: Ledger, start: str, *, limit: int) -> list[Drawn]:
    query = labels.CHECKED.where(starts_with(_checks.c.sample, start)).order_by(None).limit(limit)
    with ledger.read() as connection:
        return list(map(_drawn, connection.execute(query)))


def draw_more(ledger: Ledger, texts: int, *, task: str = "", reviewer: str) -> int:
    """Draw at random from each task's latest texts, which are most like those to come. Returns how many were drawn."""
    drawn = 0
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        for name in [task] if task else sample_counts.counts(connection, "read"):
            undrawn = _undrawn(connection, name)
            chosen = sorted(undrawn, key=lambda content: ledger.keyed(f"more {name} {content}"))[:texts]
            samples.draw(connection, ledger.now(), [key for content in chosen for key in undrawn[content].values()])
            drawn += len(chosen)
    return drawn


def record(
    ledger: Ledger, sample: SampledFact, right: Value | None, *, read: str, correction: AnswerEntry, reviewer: str
) -> Recorded | None:
    """None if the check is no longer open. What rested on a wrong reading of the text gets the `correction`."""
    label, now = token_of(ledger, right), ledger.now()
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        before = trials.states_of(connection, ledger, tested := (sample.pattern, sample.panel))
        this = sa.update(_checks).where(_checks.c.sample == sample.key, _checks.c.label.is_(None))
        with sample_counts.changing_checks(connection, [sample.content]):
            if not connection.execute(this.values(label=label, reviewer=reviewer, at=now)).rowcount:
                return None
        words = VALUE.dump_python(right, mode="json")
        insert(
            connection, schema.texts, [] if right is None else [{"key": samples.label_key(sample.key), "body": words}]
        )
        missed = read not in ("", label)
        if missed:
            log(connection, now, "missed", [(None, {"sample": sample.key})], reviewer)
        moved = _correct(connection, ledger, sample, _misread(connection, sample, read, label), correction, reviewer)
        trials.judge(connection, ledger, tested)
        after = trials.states_of(connection, ledger, tested)
    news = [(kind, id) for id in after for kind in _news(before[id], after[id])]
    return Recorded(missed, moved, map_reduce(news, lambda each: each[0], lambda each: each[1]))


def _news(before: tuple[TrialState, bool], after: tuple[TrialState, bool]) -> Iterator[str]:
    """A pattern that never decided is `suspended`, and has `lost` nothing."""
    (was, had_offer), (now, has_offer) = before, after
    if has_offer and not had_offer:
        yield "offered"
    if now != was and "decides" in (now, was):
        yield "gained" if now == "decides" else "lost"
    elif now != was and now == "suspended":
        yield "suspended"


def _misread(connection: sa.Connection, sample: SampledFact, read: str, label: str) -> dict[str, str]:
    """The wrong token of each sample of these words, by key. Other readers may have read them for other cases."""
    alike = sa.select(_samples.c.key, _samples.c.value).filter_by(content=sample.content, fact=sample.fact)
    alike = alike.where(unindexed(_samples.c.task) == sample.task)
    tokens = {row.key: read if row.value == sample.value else row.value for row in connection.execute(alike)}
    return {key: token for key, token in tokens.items() if token not in ("", label)}


def _correct(
    connection: sa.Connection,
    ledger: Ledger,
    sample: SampledFact,
    misread: Mapping[str, str],
    entry: AnswerEntry,
    reviewer: str,
) -> int:
    """Another reviewer's different answer stands, as she may know more."""
    if not misread:
        return 0
    citations, moved = {each.question: each for each in samples.citations_of(connection, misread)}, set()
    given = Answers(entries_where(connection, among(connection, schema.answers.c.question, list(citations))))
    for cited in citations.values():
        was_answered = cited.question in given
        if was_answered and (not cited.sole or token_of(ledger, given[cited.question]) not in misread.values()):
            continue
        correction = Correction(
            question=cited.question,
            fact=sample.fact.partition(":")[0],
            case_name="",
            sources=Sources(sample.task, cited.subject, frozenset([cited.document])),
            entry=entry if cited.sole else AnswerEntry(0, withdrawn=True),
            disputes=given.latest(cited.question) is None,
            reviewer=reviewer,
            reason="A spot check found that it was misread.",
        )
        moved |= answers.correct_in(connection, ledger.now(), correction)
    return len(moved)


def _undrawn(connection: sa.Connection, task: str) -> dict[str, dict[str, str]]:
    """For each text that has never been drawn, the key of each fact's latest sample."""
    usable = _samples.c.task == task, ~_samples.c.erased, (_samples.c.value != "") | (_samples.c.panel != "")
    newest = sa.select(_samples.c.content).where(*usable).order_by(_samples.c.number.desc())
    latest = [content for (content,) in _first_distinct(connection, newest, _LATEST_TEXTS)]
    is_drawn = sa.exists().where(_checks.c.sample == _samples.c.key).label("is_drawn")
    query = sa.select(*_samples.c["task", "content", "fact", "key"], is_drawn, sa.and_(*usable).label("is_usable"))
    rows = list(rows_in(connection, query.order_by(_samples.c.number), _samples.c.content, latest))
    drawn = {row.content for row in rows if row.is_drawn and row.task == task}
    found: dict[str, dict[str, str]] = {}
    for row in rows:
        if row.is_usable and row.content not in drawn:
            found.setdefault(row.content, {})[row.fact] = row.key
    return found


def _first_distinct(connection: sa.Connection, query: Query, limit: int | None) -> list[tuple[Any, ...]]:
    """It stops at the limit, where GROUP BY would read every row."""
    with connection.execute(query.execution_options(yield_per=500)) as rows:
        return list(islice(unique_everseen(map(tuple, rows)), limit))


def _drawn(row: Any) -> Drawn:
    return Drawn(samples.from_row(row), row.drawn_at, row.label is None)
