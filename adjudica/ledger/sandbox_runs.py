"""A case that is decided both in the sandbox and for a real system is listed once, for the real one."""

from collections.abc import Sequence

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.batch import Batch
from adjudica.ledger.records import AGENT_TOOLS, SANDBOX, case_key
from adjudica.ledger.statements import change_in, rows_in

_cases, _runs = schema.cases, schema.runs
_UNLIST = sa.update(_cases).where(_cases.c.listed).values(listed=False)


def sandbox_twins(batch: Batch) -> list[str]:
    """The keys that a real system's cases would have in the sandbox."""
    if batch.system in (SANDBOX, AGENT_TOOLS):
        return []
    return [case_key(SANDBOX, batch.domain, name) for name in batch.names]


def unlist_earlier(connection: sa.Connection, twins: Sequence[str]) -> list[str]:
    """The sandbox run came first. Returns the cases that leave the queue."""
    return [row.id for row in rows_in(connection, _UNLIST.returning(_cases.c.id), _cases.c.id, twins)]


def unlist_later(connection: sa.Connection, batch: Batch) -> None:
    """The sandbox run comes second. Its cases are stored and can be committed, but do not enter the queue."""
    if batch.system != SANDBOX or not batch.relist or not _has_run_for_real(connection, batch.domain):
        return
    real = _cases.alias("for_real")
    same_case = real.c.name == _cases.c.name, real.c.domain == _cases.c.domain
    is_real_too = sa.exists().where(*same_case, real.c.system != SANDBOX, real.c.listed)
    change_in(connection, _UNLIST.where(is_real_too), _cases.c.id, batch.changed)


def _has_run_for_real(connection: sa.Connection, domain: str) -> bool:
    # Two ranges of the index, where `!=` would read all of the sandbox's runs.
    sides = (_runs.c.system < SANDBOX, _runs.c.system > SANDBOX)
    return bool(connection.scalar(sa.select(sa.or_(*(sa.exists().where(_runs.c.domain == domain, s) for s in sides)))))
