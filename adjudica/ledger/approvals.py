"""Approving and rejecting exact proposals. Expiry never approves."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from adjudica.core import StoredAction, digest
from adjudica.ledger import debts, figures, schema, systems
from adjudica.ledger.cases import mark_stale
from adjudica.ledger.database import Ledger
from adjudica.ledger.debts import Settlement
from adjudica.ledger.events import log
from adjudica.ledger.paging import PageWanted, few_cases, of_a_listed_case, oldest_first
from adjudica.ledger.records import AGENT_TOOLS, TOOL_CALL, from_row, to_row
from adjudica.ledger.statements import Query, among, change_in, insert, matching, rows_in, unindexed
from adjudica.ledger.users import require_reviewer, reviewers

_cases, _actions = schema.cases, schema.actions
# Given `NOT stale`, SQLite would start from the index of that column, and read every case.
_RULABLE = _cases.c.listed, _cases.c.stale != sa.true(), _cases.c.obstacle.is_(None)


@dataclass(frozen=True, slots=True)
class Approval:
    """An action that waits for a reviewer."""

    case: str
    domain: str
    system: str
    entry: StoredAction

    @property
    def id(self) -> str:
        """What to approve or reject. It changes when the proposal does, or when the entry expires."""
        return self.entry.entry

    @property
    def is_tool_call(self) -> bool:
        """The ledger does not know what money such a call moves."""
        return self.system == AGENT_TOOLS

    @property
    def summary(self) -> str:
        action = self.entry.action
        if call := action.details.get(TOOL_CALL):
            return f"{action.kind} {json.dumps(call['input'], ensure_ascii=False)}"
        words = (action.kind, *action.details.get("flights", ()), action.details.get("cabin"), self.entry.due)
        payee = f" to {action.details['payee']}" if "payee" in action.details else ""
        return " ".join(str(word) for word in words if word) + payee

    def to_json(self) -> dict[str, Any]:
        entry = self.entry
        return {
            "type": "approval",
            "id": self.id,
            "case": self.case,
            "domain": self.domain,
            "system": self.system,
            "part": entry.part,
            "action": entry.action.to_json(),
            "due": entry.due and entry.due.to_json(),
            "policy": entry.policy,
            "expires_at": entry.expires_at.isoformat(),
            "overdue": entry.overdue,
        }


def awaiting(
    ledger: Ledger, *, domain: str = "", system: str = "", limit: int | None = None, offset: int = 0
) -> list[Approval]:
    """Overdue entries first, then the oldest."""
    return _awaiting(ledger, filters=matching(_cases, domain=domain, system=system), limit=limit, offset=offset)


def find(ledger: Ledger, entry: str) -> Approval | None:
    return next(iter(_awaiting(ledger, _actions.c.entry == entry)), None)


def page(ledger: Ledger, wanted: PageWanted, *, domain: str, system: str) -> tuple[list[Approval], str | None]:
    """Waiting approvals, oldest first, and the next page's cursor."""
    requeue_lapsed(ledger)
    filters = matching(_cases, domain=domain, system=system)
    query = sa.select(_actions.c.opened_at, _actions.c.entry).where(
        of_a_listed_case(_actions, *filters, _cases.c.obstacle.is_(None))
    )
    with ledger.read() as connection:
        query = query.where(_awaits(connection, filters))
        rows, cursor = oldest_first(connection, query, _actions.c.opened_at, _actions.c.entry, wanted)
    found = _awaiting(ledger, _actions.c.entry.in_(row.entry for row in rows))
    return sorted(found, key=lambda each: (each.entry.opened_at, each.id)), cursor


def count_awaiting(ledger: Ledger, *, domain: str = "", at_most: int) -> int:
    filters = matching(_cases, domain=domain)
    query = sa.select(_actions.c.state).join(_cases, _cases.c.id == _actions.c.case_id).where(*_RULABLE, *filters)
    with ledger.read() as connection:
        query = query.where(_awaits(connection, filters)).limit(at_most)
        return connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()


def batch_id(approvals: Iterable[Approval]) -> str:
    """Names exactly this list, so that a reviewer can approve what they saw and nothing that came later."""
    return digest(sorted(approval.id for approval in approvals))[:16]


def rule_on(ledger: Ledger, entries: Sequence[str], *, approve: bool, reviewer: str, note: str = "") -> dict[str, str]:
    """For each entry, nothing if the ruling took effect, or else why it did nothing."""
    faults = dict.fromkeys(entries, "no such entry: the proposal has changed, or its entry expired")
    query = sa.select(_actions, *_cases.c["stale", "listed", "obstacle", "system", "domain"]).join(
        _cases, _cases.c.id == _actions.c.case_id
    )
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        now, ruled, used = ledger.now(), [], []
        for row in rows_in(connection, query, _actions.c.entry, entries):
            faults[row.entry] = _objection(row, now, approve)
            if not faults[row.entry]:
                used.append((row.system, row.domain))
                lasts = now + timedelta(seconds=row.review_seconds)
                ruling = replace(from_row(StoredAction, row), reviewer=reviewer, expires_at=lasts)
                ruled.append(replace(ruling, state="approved" if approve else "rejected"))
        _update(connection, ruled)
        systems.note_use(connection, used)
        if not approve:  # A variant of a rejected proposal must not slip through under the limit.
            mark_stale(connection, (row.case_id for row in ruled), always_approve=True)
            debts.record(
                connection, now, [Settlement(r.case_id, r.part, "rejected", r.entry, r.due, reviewer) for r in ruled]
            )
            debts.check(connection, {row.case_id for row in ruled})
        details = ((row.case_id, row.to_json() | {"expires_at": row.expires_at.isoformat()}) for row in ruled)
        log(connection, now, "approved" if approve else "rejected", details, reviewer)
        figures.recount(connection, (row.case_id for row in ruled))
        notes = [{"key": f"note-{row.state}-{row.entry}", "body": note} for row in ruled if note]
        insert(connection, schema.texts, notes)
    return faults


def undo_rejection(ledger: Ledger, entry: str, *, reviewer: str, reason: str) -> str:
    """Put a rejected action back among the approvals, under a new id. Returns why that was not done, if it was not."""
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        found = connection.execute(sa.select(_actions).where(_actions.c.entry == entry)).first()
        if found is None or found.state != "rejected":
            return f"it is {found.state}, not rejected" if found else "no such entry: it was restored, or has changed"
        now, rejected = ledger.now(), from_row(StoredAction, found)
        _update(connection, [_requeued(rejected, now)])
        debts.forget_rejection(connection, rejected.case_id, rejected.part)
        mark_stale(connection, [rejected.case_id])
        note = f"note-restored-{entry}"
        log(connection, now, "restored", [(rejected.case_id, rejected.to_json() | {"note": note})], reviewer)
        insert(connection, schema.texts, [{"key": note, "body": reason}])
    return ""


def requeue_lapsed(ledger: Ledger, *, only_approved: bool = False) -> None:
    """Put expired entries, and approvals whose reviewer has lost the role, back in the queue under new ids."""
    chosen = [_actions.c.state == "approved"] if only_approved else []
    with ledger.read() as connection:
        if connection.execute(_lapsed(connection, ledger.now()).where(*chosen).limit(1)).first() is None:
            return
    with ledger.write() as connection:
        now = ledger.now()
        lapsed = [from_row(StoredAction, row) for row in connection.execute(_lapsed(connection, now).where(*chosen))]
        _update(
            connection, [_requeued(replace(row, overdue=row.overdue or row.expires_at <= now), now) for row in lapsed]
        )
        figures.recount(connection, (row.case_id for row in lapsed if row.state == "approved"))
        details = ((row.case_id, row.to_json() | {"reason": _why_lapsed(row, now)}) for row in lapsed)
        log(connection, now, "lapsed", details)


def _why_lapsed(row: StoredAction, now: datetime) -> str:
    return "it expired" if row.expires_at <= now else "its approver lost the role"


def _requeued(row: StoredAction, now: datetime) -> StoredAction:
    lasts = now + timedelta(seconds=row.review_seconds)
    return replace(row, entry=digest(row.entry, now)[:16], state="awaiting", reviewer=None, expires_at=lasts)


def _awaits(connection: sa.Connection, filters: Sequence[Any]) -> sa.ColumnElement[bool]:
    """If few cases pass the filters, the search starts from those and not from the whole queue."""
    if (few := few_cases(connection, filters)) is None:
        return _actions.c.state == "awaiting"
    return among(connection, _actions.c.case_id, few) & (unindexed(_actions.c.state) == "awaiting")


def _awaiting(
    ledger: Ledger, *where: Any, filters: Sequence[Any] = (), limit: int | None = None, offset: int = 0
) -> list[Approval]:
    requeue_lapsed(ledger)
    query = (
        sa.select(_actions, _cases.c.name, _cases.c.domain, _cases.c.system)
        .join(_cases, _cases.c.id == _actions.c.case_id)
        .where(*_RULABLE, *where, *filters)
        .order_by(_actions.c.overdue.desc(), _actions.c.opened_at, _cases.c.name, _actions.c.position)
    )
    with ledger.read() as connection:
        rows = connection.execute(query.where(_awaits(connection, filters)).limit(limit).offset(offset))
        return [Approval(row.name, row.domain, row.system, from_row(StoredAction, row)) for row in rows]


def _lapsed(connection: sa.Connection, now: datetime) -> Query:
    unauthorised = (_actions.c.state == "approved") & _actions.c.reviewer.not_in(reviewers(connection))
    waiting = _actions.c.state.in_(("awaiting", "approved"))
    erased = sa.exists().where(_cases.c.id == _actions.c.case_id, _cases.c.erased, _actions.c.state == "awaiting")
    return sa.select(_actions).where(~erased, (waiting & (_actions.c.expires_at <= now)) | unauthorised)


def _objection(row: Any, now: datetime, approve: bool) -> str:
    if row.state not in (("awaiting",) if approve else ("awaiting", "ready", "approved")):
        return f"it is {row.state}" + (f" ({row.reviewer})" if row.reviewer else "")
    if approve and row.expires_at <= now:
        return "the entry expired; it is back in the queue under a new id"
    if approve and (row.obstacle or not row.listed):
        return "its case has left the queue, or a commit has stopped it"
    return "the proposal is being decided again" if row.stale else ""


def _update(connection: sa.Connection, rows: Sequence[StoredAction]) -> None:
    insert(connection, _actions, [to_row(row) for row in rows], overwrite=True)
    bump = sa.update(_cases).values(revision=_cases.c.revision + 1)
    change_in(connection, bump, _cases.c.id, (row.case_id for row in rows))
