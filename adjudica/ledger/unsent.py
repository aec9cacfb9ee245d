"""What waits for a commit, what holds some of it back, and what became of it since a page showed it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from adjudica.core import digest
from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.ledger.statements import is_payment, matching, unindexed

_cases, _actions, _events, _operations = schema.cases, schema.actions, schema.events, schema.operations
_SENDABLE = ("ready", "approved")


class Held(NamedTuple):
    """An action that no commit can send yet.

    `behind` is the state of an earlier change in its case, or `sending` while its booking has an unknown outcome.
    """

    case_id: str
    case: str
    behind: Literal["rejected", "awaiting", "provisional", "sending"]


@dataclass(frozen=True, slots=True)
class Unsent:
    """A system's actions that may be sent, as each entry's case. Those that are not `approved` need no approval.

    `last_event` is where the audit trail ended when they were listed.
    """

    system: str
    entries: Mapping[str, str]
    approved: int
    held: Sequence[Held]
    last_event: int

    @property
    def ready(self) -> int:
        return len(self.entries) - self.approved

    @property
    def token(self) -> str:
        """Names exactly these entries."""
        return digest(sorted(self.entries))[:16]


class Happening(NamedTuple):
    kind: str
    actor: str
    times: int


def unsent(ledger: Ledger, *, case: str = "", at_most: int | None = None) -> list[Unsent]:
    """What needs no more approval, for each system. It stops after `at_most` actions in all."""
    query = (
        sa.select(*_cases.c["system", "id", "name", "reference"], *_actions.c["entry", "state"], _behind())
        .join_from(_actions, _cases, _cases.c.id == _actions.c.case_id)
        .where(_cases.c.system != AGENT_TOOLS, *matching(_cases, id=case))
        .where(_actions.c.state.in_(_SENDABLE), _cases.c.listed, _cases.c.obstacle.is_(None))
    )
    by_system: defaultdict[str, list[Any]] = defaultdict(list)
    with ledger.read() as connection:
        last_event = connection.scalar(sa.select(sa.func.max(_events.c.id))) or 0
        for row in connection.execute(query.limit(at_most)):
            by_system[row.system].append(row)
    return [_summed(system, rows, last_event) for system, rows in sorted(by_system.items())]


def happened_since(ledger: Ledger, last_event: int, *, system: str, case: str = "") -> list[Happening]:
    """The events since then that add to what waits for a commit, or take from it, counted by kind and person."""
    unindexed_kind = unindexed(_events.c.kind)
    is_ours = sa.exists().where(_cases.c.id == _events.c.case_id, *matching(_cases, system=system, id=case))
    query = (
        sa.select(_events.c.kind, _events.c.actor, sa.func.count())
        .where(_events.c.id > last_event, unindexed_kind.in_(("sending", "approved", "rejected", "lapsed", "stopped")))
        .where(is_ours)
        .group_by(_events.c.kind, _events.c.actor)
        .order_by(sa.func.min(_events.c.id))
    )
    with ledger.read() as connection:
        return [Happening(*row) for row in connection.execute(query)]


def _behind() -> sa.Label[str]:
    """As `StoredCase.next_action` has it, nothing passes a change that is not yet made."""
    earlier = _actions.alias()
    unindexed_state = unindexed(earlier.c.state)
    change = (
        sa.select(earlier.c.state)
        .where(earlier.c.case_id == _actions.c.case_id, earlier.c.position < _actions.c.position)
        .where(unindexed_state.not_in((*_SENDABLE, "done")), ~is_payment(earlier))
        .order_by(earlier.c.position)
        .limit(1)
    )
    unsettled = sa.select(*_operations.c["system", "reference"]).where(_operations.c.state.in_(("unknown", "conflict")))
    is_busy = sa.tuple_(_cases.c.system, _cases.c.reference).in_(unsettled)
    return sa.case((is_busy, "sending"), else_=change.scalar_subquery()).label("behind")


def _summed(system: str, rows: Sequence[Any], last_event: int) -> Unsent:
    free = [row for row in rows if not row.behind]
    return Unsent(
        system,
        entries={row.entry: row.id for row in free},
        approved=sum(row.state == "approved" for row in free),
        held=sorted(Held(row.id, row.reference or row.name, row.behind) for row in rows if row.behind),
        last_event=last_event,
    )
