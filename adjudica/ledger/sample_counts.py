"""Samples and spot checks as a rollup, so that a page counts none of them.

Whatever adds a sample, or draws, answers or deletes a check, changes these in the same transaction.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.statements import insert, rows_in

Measure = Literal["read", "waiting", "checked", "texts", "open", "answered"]
"""A task has samples `read`, texts `waiting` for a check, and facts `checked`.

A trial has `texts`, and checks that are `open` or `answered`.
"""

_counts, _samples, _checks = schema.sample_counts, schema.samples, schema.checks
_SOME = sa.select(_counts).where(_counts.c.number != 0)


def counts(connection: sa.Connection, measure: Measure) -> Counter[str]:
    """By the name of the task or the id of the trial."""
    rows = connection.execute(_SOME.filter_by(measure=measure).order_by(_counts.c.name))
    return Counter({row.name: row.number for row in rows})


def add(connection: sa.Connection, changes: Mapping[tuple[Measure, str], int]) -> None:
    if not (changes := {(measure, name): change for (measure, name), change in changes.items() if name and change}):
        return
    before = Counter({(row.measure, row.name): row.number for row in connection.execute(_SOME)})
    rows = [{"measure": key[0], "name": key[1], "number": before[key] + change} for key, change in changes.items()]
    insert(connection, _counts, rows, overwrite=True)


@contextmanager
def changing_checks(connection: sa.Connection, contents: Collection[str]) -> Iterator[None]:
    """Count what the block does to the checks of these texts."""
    before = _of_checks(connection, contents)
    yield
    changes = _of_checks(connection, contents)
    changes.subtract(before)
    add(connection, changes)


def _of_checks(connection: sa.Connection, contents: Collection[str]) -> Counter[tuple[Measure, str]]:
    query = sa.select(*_samples.c["task", "content", "pattern", "panel"], _checks.c.label)
    query = query.join_from(_samples, _checks, _checks.c.sample == _samples.c.key)
    rows = list(rows_in(connection, query, _samples.c.content, contents))
    found: Counter[tuple[Measure, str]] = Counter()
    for row in rows:
        found["checked", row.task] += row.label is not None
        for trial in (row.pattern, row.panel):
            found["open" if row.label is None else "answered", trial] += 1
    for task, _ in {(row.task, row.content) for row in rows if row.label is None}:
        found["waiting", task] += 1
    return found
