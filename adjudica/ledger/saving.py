"""Storing decisions. A batch is saved whole, and only if all that it was decided on is still true."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import Any

import sqlalchemy as sa

from adjudica.ledger import (
    answers,
    debts,
    figures,
    inputs,
    queue,
    samples,
    sandbox_runs,
    schema,
    systems,
    trials,
    withdrawal,
)
from adjudica.ledger.assumptions import Overtaken, require_unchanged
from adjudica.ledger.batch import Batch
from adjudica.ledger.database import Ledger, LedgerError
from adjudica.ledger.statements import change_in, rows_in

_DEADLOCK = "40P01"
_LEAST_CACHE_KIB = 32_000


def save(ledger: Ledger, batch: Batch) -> None:
    sandbox_twins = sandbox_runs.sandbox_twins(batch)
    if batch.is_large:
        _save_staged(ledger, batch, sandbox_twins)
        figures.count_backlog(ledger)
        return
    with _unless_deadlocked(), ledger.write() as connection:
        require_unchanged(connection, batch)
        _write_new_cases(connection, batch)
        unlisted = _write_the_rest(connection, ledger.now(), batch, sandbox_twins)
        figures.recount(connection, [*unlisted, *batch.changed])


@contextmanager
def alone(ledger: Ledger) -> Iterator[None]:
    """Keep other writers waiting through the block, so that none can overtake what it decides and saves."""
    with _unless_deadlocked(), ledger.one_transaction():
        yield


def _save_staged(ledger: Ledger, batch: Batch, sandbox_twins: list[str]) -> None:
    """All that need not keep other writers waiting is done first."""
    # In this order, counting reads each examination once.
    by_evidence = sorted(batch.changed, key=lambda key: batch.changed[key].evidence)
    with _unless_deadlocked(), ledger.write_later() as connection:
        batch.new.stage(connection)
        batch.rest.stage(connection)
        if debts.any_recorded(connection):
            batch.stage_sought(connection)
        if ledger.is_sqlite:
            # A cache that holds the indexes is enough, and filling more memory would take longer than it saved.
            connection.exec_driver_sql(f"PRAGMA cache_size = -{max(_LEAST_CACHE_KIB, len(batch.changed) // 2)}")
            ledger.take_turn(connection)
            require_unchanged(connection, batch)
            _write_new_cases(connection, batch)
        else:
            _write_new_cases(connection, batch)
            ledger.take_turn(connection)
            require_unchanged(connection, batch)
        unlisted = _write_the_rest(connection, ledger.now(), batch, sandbox_twins)
        figures.count_later(connection, [*unlisted, *by_evidence])


@contextmanager
def _unless_deadlocked() -> Iterator[None]:
    """PostgreSQL stops one of two writers that store the same new case, if each has what the other waits for."""
    try:
        yield
    except LedgerError as error:
        if error.sqlstate == _DEADLOCK:
            raise Overtaken from error
        raise


def _write_new_cases(connection: sa.Connection, batch: Batch) -> None:
    expected = sum(batch.before[key] is None for key in batch.changed)
    if batch.new.insert(connection, schema.cases) < expected:  # Someone else has stored one since.
        raise Overtaken
    for table in (schema.decisions, schema.actions, schema.holds):
        batch.new.insert(connection, table)


def _write_the_rest(connection: sa.Connection, now: datetime, batch: Batch, sandbox_twins: list[str]) -> list[str]:
    """Returns the sandbox's cases that have left the queue."""
    withdrawal.withdraw(connection, now, batch.replaced)
    if batch.given:
        inputs.note(connection, now, batch.given)
    rewritten = [key for key in batch.changed if batch.before[key]]
    asked = queue.asked_by(connection, rewritten).union(batch.questions)
    uncharged = figures.unrecorded(connection, batch.examinations)
    _write_rows(connection, batch, rewritten)
    _mark_answered(connection, batch.waits)
    if batch.harvest:
        samples.keep(connection, now, batch.harvest)
        trials.open_for(connection, batch.harvest.subjects, batch.harvest.policies)
    if batch.rulings:
        systems.note_use(connection, [(batch.system, batch.domain)])
    debts.record(connection, now, batch.rulings)
    debts.check_decided(connection, now, partial(_may_have_debts, connection, batch), are_new_input=batch.relist)
    sandbox_runs.unlist_later(connection, batch)
    unlisted = sandbox_runs.unlist_earlier(connection, sandbox_twins)
    queue.recount(connection, asked | queue.asked_by(connection, unlisted))
    figures.charge(connection, uncharged, batch.run)
    return unlisted


def _write_rows(connection: sa.Connection, batch: Batch, rewritten: Sequence[str]) -> None:
    questions = schema.questions
    expiries = _expiries(connection, batch.questions)
    for table in (schema.holds, schema.waits, schema.actions):
        batch.rest.make_way(connection, table, rewritten)
    for table in schema.metadata.tables.values():
        # A question's reason is stated afresh, and a case takes its new state. All else is only ever added.
        batch.rest.insert(connection, table, overwrite=table in (schema.cases, questions))
    if expiries:  # Asking an open question again does not give the reviewer more time.
        connection.execute(sa.update(questions).where(questions.c.id == sa.bindparam("which")), expiries)


def _may_have_debts(connection: sa.Connection, batch: Batch) -> Collection[str]:
    if not batch.is_large:
        return batch.changed
    found = debts.with_earlier_debts(connection, batch.stage_sought(connection), batch.names)
    return [key for key in batch.changed if key in found]


def _expiries(connection: sa.Connection, asked: Sequence[str]) -> list[dict[str, Any]]:
    """The times of those that are open already."""
    questions = schema.questions
    times = sa.select(questions.c.id.label("which"), *questions.c["opened_at", "expires_at"])
    still_open = times.where(sa.exists().where(schema.waits.c.question == questions.c.id))
    return [row._asdict() for row in rows_in(connection, still_open, questions.c.id, asked)]


def _mark_answered(connection: sa.Connection, waits: Sequence[tuple[str, str]]) -> None:
    """Catch an answer that came in while the batch was being decided."""
    answered = answers.answered_among(connection, (question for _, question in waits))
    waiting = (case_id for case_id, question in waits if question in answered)
    change_in(connection, sa.update(schema.cases).values(stale=True), schema.cases.c.id, waiting)
