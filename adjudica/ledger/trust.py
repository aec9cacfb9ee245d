"""The figures behind the Trust page, as of one moment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.ledger import labels, schema, trials
from adjudica.ledger.database import Ledger
from adjudica.ledger.labels import TimedLabel
from adjudica.ledger.statements import Query, unindexed
from adjudica.ledger.trials import StoredTrial

_samples, _citations, _checks = schema.samples, schema.citations, schema.checks


class TrialHistory(NamedTuple):
    trial: StoredTrial
    checks: Sequence[TimedLabel]
    last_read: datetime


class TrialRecord(NamedTuple):
    """`asked` has the readers' ballots for each question that its readings have put to a reviewer."""

    history: TrialHistory
    texts: int
    waiting: int
    asked: Sequence[Mapping[str, str]]


def histories(ledger: Ledger) -> list[TrialHistory]:
    with ledger.read() as connection:
        return _histories(connection, ledger, "")


def records(ledger: Ledger, task: str = "", *, latest: int | None = None) -> list[TrialRecord]:
    """With `latest`, questions are looked for among only so many texts of each trial."""
    with ledger.read() as connection:
        waiting = _open_checks(connection)
        return [
            TrialRecord(
                history,
                texts=connection.execute(_samples_of(history.trial, sa.func.count())).scalar_one(),
                waiting=waiting[history.trial.id],
                asked=_asked(connection, history.trial, latest),
            )
            for history in _histories(connection, ledger, task)
        ]


def _histories(connection: sa.Connection, ledger: Ledger, task: str) -> list[TrialHistory]:
    stored = trials.all_trials(connection, task)
    checks = labels.checks_in(connection, ledger, [trial.id for trial in stored])
    read = ((trial, connection.scalar(_latest_samples(trial, 1, _samples.c.at))) for trial in stored)
    return [TrialHistory(trial, checks[trial.id], last_read) for trial, last_read in read if last_read]


def _open_checks(connection: sa.Connection) -> Counter[str]:
    tested = unindexed(_samples.c.pattern), unindexed(_samples.c.panel)
    query = labels.CHECKED.with_only_columns(*tested, sa.func.count()).where(_checks.c.label.is_(None))
    waiting: Counter[str] = Counter()
    for pattern, panel, checks in connection.execute(query.order_by(None).group_by(*tested)):
        waiting[pattern] += checks
        waiting[panel] += checks
    return waiting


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
    return _samples_of(trial, *columns).order_by(_samples.c.number.desc()).limit(limit)


def _samples_of(trial: StoredTrial, *columns: Any) -> Query:
    column = _samples.c.panel if trial.subject.kind == "vote" else _samples.c.pattern
    return sa.select(*columns).where(column == trial.id)
