"""The ledger's side of a commit: freeze an operation before the call, and record its outcome after."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from adjudica.core import InputError, Money, OperationState, Outcome, StoredAction
from adjudica.ledger import debts, figures, schema, systems
from adjudica.ledger.cases import mark_stale, references_of
from adjudica.ledger.database import Ledger
from adjudica.ledger.debts import Settlement
from adjudica.ledger.events import log
from adjudica.ledger.paging import PageWanted, oldest_first
from adjudica.ledger.policy import Policy
from adjudica.ledger.records import AGENT_TOOLS, KEY_TAKEN, Operation, StoredCase, from_row, to_row
from adjudica.ledger.statements import change_in, insert, matching, rows_in
from adjudica.ledger.users import reviewers

_cases, _actions, _operations = schema.cases, schema.actions, schema.operations
_UNSETTLED = _operations.c.state.in_(("unknown", "conflict"))

LONGEST_REFERENCE = 200

Change = tuple[StoredCase, dict[str, Any]]
"""A case as it was loaded, and new values for its columns."""


class NotUnsettled(InputError):
    """There is no such operation to resolve, or there no longer is."""


@dataclass(frozen=True, slots=True)
class Intent:
    """An action that the live system has just been found ready for. `run` is the one whose limit it spends."""

    case: StoredCase
    action: StoredAction
    body: dict[str, Any]
    run: str
    policy: Policy


def freeze(ledger: Ledger, changes: Sequence[Change], intents: Sequence[Intent], *, by: str = "") -> list[Operation]:
    """Fix each intent's key and body, and apply each change. A case that has moved on since it was loaded is left."""
    loaded = {case.id: case for case, _ in changes} | {intent.case.id: intent.case for intent in intents}
    if not loaded:
        return []
    with ledger.write() as connection:
        now = ledger.now()
        rows = rows_in(connection, sa.select(_cases.c.id, _cases.c.revision), _cases.c.id, loaded)
        current = {row.id for row in rows if row.revision == loaded[row.id].revision}
        for _, group in groupby(sorted(changes, key=_columns), key=_columns):
            _change(connection, [(case, values) for case, values in group if case.id in current], now)
        return _freeze_intents(connection, [intent for intent in intents if intent.case.id in current], now, by)


def record_outcomes(
    ledger: Ledger, outcomes: Sequence[tuple[Operation, Outcome]], *, by: str = "", results: Mapping[str, str] = {}
) -> int:
    """Record outcomes, and count those that were news. `done` is final, and overrules another process's refusal.

    `results` has, by key, what a tool returned or the person's note. They are kept apart, where they can be erased.
    """
    if not outcomes:
        return 0
    system = outcomes[0][0].system
    query = sa.select(_operations.c.key, _operations.c.state).where(_operations.c.system == system)
    with ledger.write() as connection:
        states = {
            row.key: row.state for row in rows_in(connection, query, _operations.c.key, (o.key for o, _ in outcomes))
        }
        news = [
            replace(operation, state=outcome.state, reply=_reply(outcome, states[operation.key]))
            for operation, outcome in outcomes
            if _supersedes(outcome.state, states[operation.key], by_person=bool(by))
        ]
        insert(connection, _operations, [to_row(operation) for operation in news], overwrite=True)
        _keep_last_replies(connection, outcomes)
        texts = {op.key: op.note_key if by else op.result_key for op in news if results.get(op.key)}
        insert(connection, schema.texts, [{"key": text, "body": results[key]} for key, text in texts.items()])
        notes = {key: {"note": text} for key, text in texts.items()}
        details = (
            (op.case_id, {"key": op.key, "state": op.state, "reply": op.reply, **notes.get(op.key, {})}) for op in news
        )
        log(connection, ledger.now(), "outcome", details, by)
        done = [operation for operation in news if operation.state == "done"]
        # Our own write moved the version, for every case of that booking.
        _raise_revisions(connection, done, seen_version=None)
        sent = sa.update(_actions).where(_actions.c.state == "sending").values(state="done")
        change_in(connection, sent, _actions.c.entry, (operation.entry for operation in done))
        query = sa.select(_actions.c.entry)
        expected = {row.entry for row in rows_in(connection, query, _actions.c.entry, (op.entry for op in done))}
        for operation in news:
            went_as_planned = (states[operation.key], operation.state) == (
                "unknown",
                "done",
            ) and operation.entry in expected
            if not went_as_planned:
                _reopen(connection, operation, by_person=bool(by))
        figures.count_outcomes(connection, news)
    return len(news)


def unsettled(ledger: Ledger, *, limit: int | None = None, offset: int = 0) -> list[Operation]:
    """The operations of every system whose outcome is not definite, oldest first."""
    with ledger.read() as connection:
        return _unsettled(connection, limit=limit, offset=offset)


def page(ledger: Ledger, wanted: PageWanted, *, domain: str, system: str) -> tuple[list[Operation], str | None]:
    """Unsettled operations, oldest first, and the next page's cursor. A case has at most one."""
    query = sa.select(_operations).join(_cases, _cases.c.id == _operations.c.case_id)
    query = query.where(_UNSETTLED, *matching(_cases, domain=domain, system=system))
    with ledger.read() as connection:
        rows, cursor = oldest_first(connection, query, _operations.c.at, _operations.c.case_id, wanted)
    return [from_row(Operation, row) for row in rows], cursor


def count_unsettled(ledger: Ledger) -> int:
    with ledger.read() as connection:
        return connection.execute(sa.select(sa.func.count()).where(_UNSETTLED)).scalar_one()


def unknown(ledger: Ledger, system: str, case_ids: Collection[str] | None) -> list[Operation]:
    """The operations to ask about again: the whole system's, or those on these cases' references."""
    with ledger.read() as connection:
        found = _unsettled(connection, _operations.c.system == system, _operations.c.state == "unknown")
        if not found or case_ids is None:
            return found
        references = set(references_of(connection, case_ids))
    return [operation for operation in found if operation.reference in references]


def cases_to_commit(ledger: Ledger, system: str, among: Collection[str] | None, *, sending: bool) -> set[str]:
    """The cases whose live state has not been noted yet and, if `sending`, those with an action that may be sent."""
    unseen = _cases.c.seen_version.is_(None) & _actions.c.state.not_in(("done", "rejected"))
    query = (
        sa.select(_cases.c.id)
        .join(_actions, _actions.c.case_id == _cases.c.id)
        .where(_cases.c.system == system, ~_cases.c.erased, _cases.c.obstacle.is_(None) | _cases.c.look_again)
        .where(unseen | _actions.c.state.in_(("ready", "approved") if sending else ()))
    )
    with ledger.read() as connection:
        rows = connection.execute(query) if among is None else rows_in(connection, query, _cases.c.id, among)
        return {row.id for row in rows}


def _unsettled(connection: sa.Connection, *where: Any, limit: int | None = None, offset: int = 0) -> list[Operation]:
    query = sa.select(_operations).where(_UNSETTLED, *where).order_by(_operations.c.at, _operations.c.key)
    return [from_row(Operation, row) for row in connection.execute(query.limit(limit).offset(offset))]


def _keep_last_replies(connection: sa.Connection, outcomes: Sequence[tuple[Operation, Outcome]]) -> None:
    """A reply that settles nothing is no event, but it tells a person where to look."""
    for operation, outcome in outcomes:
        if outcome.state == "unknown" and outcome.reply:
            still_unknown = matching(_operations, system=operation.system, key=operation.key, state="unknown")
            connection.execute(sa.update(_operations).where(*still_unknown).values(reply=outcome.reply[:500]))


def _columns(change: Change) -> list[str]:
    return sorted(change[1])


def _change(connection: sa.Connection, changes: Sequence[Change], now: datetime) -> None:
    if changes:
        rows = [values | {"which": case.id, "revision": case.revision + 1} for case, values in changes]
        connection.execute(sa.update(_cases).where(_cases.c.id == sa.bindparam("which")), rows)
    log(connection, now, "stopped", ((c.id, {"reason": v["obstacle"]}) for c, v in changes if v.get("obstacle")))
    log(connection, now, "planned again", ((c.id, {}) for c, v in changes if "new_plan" in v))


def _supersedes(new: OperationState, old: OperationState, *, by_person: bool) -> bool:
    # A conflict means that the key was used for another body, so finding the key proves nothing.
    if old == "conflict":
        return by_person
    return new != old and (old == "unknown" or (old, new) == ("refused", "done"))


def _reply(outcome: Outcome, old: OperationState) -> str:
    return KEY_TAKEN if (old, outcome.state) == ("conflict", "refused") else outcome.reply


def _reopen(connection: sa.Connection, operation: Operation, *, by_person: bool) -> None:
    """After any outcome but the success that it counted on, the case is decided again."""
    entry = _actions.c.entry == operation.entry
    if operation.state == "refused":
        state = "approved" if operation.approved_by else "ready"
        refusals = _actions.c.refusals + (0 if by_person else 1)  # Only the system's own word casts doubt on the plan.
        connection.execute(sa.update(_actions).where(entry).values(state=state, refusals=refusals))
    mark_stale(connection, [operation.case_id])


def _freeze_intents(connection: sa.Connection, intents: Sequence[Intent], now: datetime, by: str) -> list[Operation]:
    if not intents:
        return []
    system, authorised = intents[0].case.system, reviewers(connection)
    query = sa.select(_operations.c.reference).where(_UNSETTLED, _operations.c.system == system)
    busy = {
        row.reference
        for row in rows_in(connection, query, _operations.c.reference, (i.case.reference for i in intents))
    }
    allowances = rows_in(connection, sa.select(schema.allowances), schema.allowances.c.run, (i.run for i in intents))
    spent = {(row.run, row.currency): row.spent for row in allowances}
    frozen, rows = [], []
    systems.note_use(connection, ((system, intent.case.domain) for intent in intents))
    # A tool call is no payment, and its gate has compared it with all that share its key.
    for intent in intents if system == AGENT_TOOLS else _past_the_guard(connection, intents):
        case, action = intent.case, intent.action
        lapsed = action.state == "approved" and (action.reviewer not in authorised or action.expires_at <= now)
        if case.reference in busy or lapsed:
            continue
        if action.state == "ready" and action.due and (objection := _spend(spent, intent, action.due)):
            rows.append(
                replace(
                    action,
                    state="awaiting",
                    policy=objection,
                    stopped_under=intent.policy.limit_for_run(action.due.currency),
                )
            )
            connection.execute(sa.update(_cases).where(_cases.c.id == case.id).values(revision=_cases.c.revision + 1))
            continue
        busy.add(case.reference)
        rows.append(replace(action, state="sending"))
        frozen.append(_operation(intent, now))
    insert(connection, _actions, [to_row(row) for row in rows], overwrite=True)
    figures.count_frozen(connection, rows)
    totals = [{"run": run, "currency": currency, "spent": total} for (run, currency), total in spent.items()]
    insert(connection, schema.allowances, totals, overwrite=True)
    if frozen:
        connection.execute(sa.insert(_operations), [to_row(operation) for operation in frozen])
    payments = (op for op in frozen if op.action.payment and op.amount)
    debts.record(connection, now, [Settlement(op.case_id, op.part, "paid", op.key, op.amount) for op in payments])
    _raise_revisions(connection, frozen)
    details = ((op.case_id, {"key": op.key, "entry": op.entry, "body": op.body}) for op in frozen)
    log(connection, now, "sending", details, by)
    return frozen


def _past_the_guard(connection: sa.Connection, intents: Sequence[Intent]) -> Iterator[Intent]:
    """Those with no lookalike that their decision did not know. Of two that look alike, the second waits a round."""
    ids = [intent.case.id for intent in intents]
    stopped, described = debts.check(connection, ids), debts.described(connection, ids)
    marks: set[str] = set()
    for intent in intents:
        asks = described.get(intent.case.id, {}).get(intent.action.part)
        if intent.case.id not in stopped and (asks is None or marks.isdisjoint(asks.seeks)):
            marks |= asks.debt.marks if asks else set()
            yield intent


def _operation(intent: Intent, now: datetime) -> Operation:
    case, action = intent.case, intent.action
    return Operation(
        system=case.system,
        key=case.next_key(action.action.kind),
        case_id=case.id,
        reference=case.reference,
        part=action.part,
        entry=action.entry,
        action=action.action,
        amount=action.due,
        body=intent.body,
        approved_by=action.reviewer if action.state == "approved" else None,
        at=now,
    )


def _spend(spent: dict[tuple[str, str], Decimal], intent: Intent, amount: Money) -> str:
    """Charge the run's limit, or say why that cannot be done."""
    key = intent.run, amount.currency
    total = spent.get(key, 0) + amount.amount
    # What was stopped under a lower limit has only the rise to draw on: the earlier run has spent the rest.
    already_spent = intent.action.stopped_under.amount if intent.action.stopped_under else 0
    if total + already_spent > intent.policy.limit_for_run(amount.currency).amount:
        return intent.policy.over_run_limit(amount.currency)
    spent[key] = total
    return ""


def _raise_revisions(connection: sa.Connection, operations: Iterable[Operation], **values: Any) -> None:
    """Do so for every case with these operations' references, so that earlier looks count as out of date."""
    operations = list(operations)
    if operations:
        change = sa.update(_cases).where(_cases.c.system == operations[0].system)
        references = (operation.reference for operation in operations)
        change_in(connection, change.values(revision=_cases.c.revision + 1, **values), _cases.c.reference, references)
