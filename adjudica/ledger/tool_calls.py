"""Finding an agent's tool calls, what they returned, and releasing one that failed."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.cases import mark_stale, of_conversation
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.records import AGENT_TOOLS, Operation, StoredCase, from_row
from adjudica.ledger.statements import insert, rows_in

_cases, _operations, _texts = schema.cases, schema.operations, schema.texts


class FailedCall(NamedTuple):
    operation: Operation
    error: str


def in_conversation(ledger: Ledger, conversation: str) -> list[StoredCase]:
    """Oldest first."""
    with ledger.read() as connection:
        return list(of_conversation(connection, conversation).values())


def cut_off(ledger: Ledger, start: str) -> list[str]:
    """The references that start so and have an unknown outcome, oldest first."""
    reference = _operations.c.reference
    starts_so = sa.func.substr(reference, 1, len(start)) == start  # SQLite's LIKE would ignore case.
    query = sa.select(reference).where(_operations.c.system == AGENT_TOOLS, _operations.c.state == "unknown", starts_so)
    with ledger.read() as connection:
        return list(connection.scalars(query.order_by(_operations.c.at, _operations.c.key)))


def results_of(ledger: Ledger, calls: Iterable[Operation]) -> dict[str, str]:
    """By the operation's key. One that was erased, or that a reviewer settled, has none."""
    keys = {call.result_key: call.key for call in calls}
    with ledger.read() as connection:
        rows = rows_in(connection, sa.select(_texts.c.key, _texts.c.body), _texts.c.key, keys)
        return {keys[row.key]: row.body for row in rows}


def recently_failed(ledger: Ledger, *, limit: int) -> list[FailedCall]:
    """Calls that returned an error and can be released, newest first."""
    query = sa.select(_operations).join(_cases, _cases.c.id == _operations.c.case_id)
    query = query.where(sa.text(schema.HAS_FAILED), ~_cases.c.erased).order_by(_operations.c.at.desc()).limit(limit)
    with ledger.read() as connection:
        failed = [from_row(Operation, row) for row in connection.execute(query)]
    results = results_of(ledger, failed)
    return [FailedCall(call, text_of_result(results.get(call.key))) for call in failed if call.is_failed_call]


def release(ledger: Ledger, key: str, reply: str, *, by: str = "", note: str = "") -> bool:
    """Record that a call which returned an error did not happen. False if there is no such call, or it was erased.

    Its approval stays used up: deciding the case again gives it a new entry.
    """
    this = _operations.c.system == AGENT_TOOLS, _operations.c.key == key
    query = sa.select(_operations).join(_cases, _cases.c.id == _operations.c.case_id).where(*this, ~_cases.c.erased)
    with ledger.write() as connection:
        row = connection.execute(query).first()
        if row is None or not from_row(Operation, row).is_failed_call:
            return False
        connection.execute(sa.update(_operations).where(*this).values(state="refused", reply=reply))
        mark_stale(connection, [row.case_id])
        detail = {"key": key, "state": "refused", "reply": reply}
        if note:
            detail["note"] = replace(from_row(Operation, row), state="refused").note_key
            insert(connection, _texts, [{"key": detail["note"], "body": note}])
        log(connection, ledger.now(), "outcome", [(row.case_id, detail)], by)
    return True


def text_of_result(result: str | None) -> str:
    blocks = json.loads(result or "{}").get("content", ())
    return " ".join(block["text"] for block in blocks if "text" in block)
