"""How much waits for a person, counted only as far as every page can afford."""

from typing import NamedTuple

import sqlalchemy as sa

from adjudica.ledger import approvals, operations, schema
from adjudica.ledger.database import Ledger


class Workload(NamedTuple):
    """`review` is the open questions and the approvals. `operations` have no definite outcome."""

    review: int
    operations: int


def workload(ledger: Ledger, *, at_most: int) -> Workload:
    questions = sa.select(schema.queue.c.question).limit(at_most).subquery()
    with ledger.read() as connection:
        asked = connection.execute(sa.select(sa.func.count()).select_from(questions)).scalar_one()
    awaiting = approvals.count_awaiting(ledger, at_most=at_most - asked)
    return Workload(asked + awaiting, min(operations.count_unsettled(ledger), at_most))
