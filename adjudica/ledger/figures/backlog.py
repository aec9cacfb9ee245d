"""Counting a large run after it is stored, a part at a time, so that other writers get their turns."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from more_itertools import chunked

from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.figures.counting import recount

_CASES_AT_ONCE = 4_000
_MOST_PARTS = 16
"""Each part rewrites most pages of the standings, so with more parts the work would grow as the run's square."""
_LONGEST_POLL = 0.1
"""Seconds. SQLite has no queue of writers: one that waits tries again this often."""
_STALLED_AFTER = 1.0
_uncounted = schema.uncounted


def count_later(connection: sa.Connection, case_ids: Sequence[str]) -> None:
    size = max(_CASES_AT_ONCE, math.ceil(len(case_ids) / _MOST_PARTS))
    if parts := [{"cases": part} for part in chunked(case_ids, size)]:
        connection.execute(sa.insert(_uncounted), parts)


def count_backlog(ledger: Ledger) -> None:
    while True:
        with ledger.write() as connection:
            if (part := connection.execute(sa.select(_uncounted).limit(1)).first()) is None:
                return
            recount(connection, part.cases)
            connection.execute(sa.delete(_uncounted).filter_by(number=part.number))
        time.sleep(_LONGEST_POLL)


@contextmanager
def counted(ledger: Ledger) -> Iterator[sa.Connection]:
    """A snapshot whose figures hold each run whole. It waits for whoever counts, or takes over if they stall."""
    before = 0
    while True:
        with ledger.read() as connection:
            if not (parts := connection.execute(sa.select(sa.func.count()).select_from(_uncounted)).scalar_one()):
                yield connection
                return
        if parts == before:
            count_backlog(ledger)
        else:
            time.sleep(_STALLED_AFTER)
        before = parts
