"""The figures behind the Trust page, as of one moment."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.ledger import sample_counts, schema, trials
from adjudica.ledger.database import Ledger
from adjudica.ledger.scores import TrialScore
from adjudica.ledger.statements import Query, matching
from adjudica.ledger.trials import StoredTrial

_samples, _citations = schema.samples, schema.citations


class TrialHistory(NamedTuple):
    trial: StoredTrial
    score: TrialScore
    last_read: datetime


class TrialRecord(NamedTuple):
    """`asked` has the readers' ballots for each question that its readings have put to a reviewer."""

    history: TrialHistory
    texts: int
    waiting: int
    asked: Sequence[Mapping[str, str]]


def histories(ledger: Ledger) -> list[TrialHistory]:
    trials.keep_missing_scores(ledger)
    with ledger.read() as connection:
        return _histories(connection, ledger, "")


def records(ledger: Ledger, task: str = "", *, latest: int | None = None) -> list[TrialRecord]:
    """With `latest`, questions are looked for among only so many texts of each trial."""
    trials.keep_missing_scores(ledger)
    with ledger.read() as connection:
        texts, waiting = sample_counts.counts(connection, "texts"), sample_counts.counts(connection, "open")
        return [
            TrialRecord(
                history,
                texts=texts[history.trial.id],
                waiting=waiting[history.trial.id],
                asked=_asked(connection, history.trial, latest),
            )
            for history in _histories(connection, ledger, task)
        ]


def _histories(connection: sa.Connection, ledger: Ledger, task: str) -> list[TrialHistory]:
    return [
        TrialHistory(trial, score, last_read)
        for trial, score in trials.with_scores(connection, ledger, *matching(schema.trials, task=task))
        if (last_read := connection.scalar(_latest_samples(trial, 1, _samples.c.at)))
    ]


def _asked(connection: sa.Connection, trial: StoredTrial, latest: int | None) -> list[Mapping[str, str]]:
    """Only a vote has a use for the ballots."""
    is_vote = trial.subject.kind == "vote"
    read = _latest_samples(trial, latest, _samples.c.key, _samples.c.body).subquery()
    query = (
        sa.select(read.c.body if is_vote else sa.null())
        .join_from(read, _citations, _citations.c.sample == read.c.key)
        .where(_citations.c.sole, sa.exists().where(schema.questions.c.id == _citations.c.question))
    )
    return [body["ballots"] if body else {} for body in connection.scalars(query)]


def _latest_samples(trial: StoredTrial, limit: int | None, *columns: Any) -> Query:
    column = _samples.c.panel if trial.subject.kind == "vote" else _samples.c.pattern
    return sa.select(*columns).where(column == trial.id).order_by(_samples.c.number.desc()).limit(limit)
