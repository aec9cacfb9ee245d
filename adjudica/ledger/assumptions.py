"""Whether what a batch was decided on is still true."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from adjudica.ledger import answers, schema, trials
from adjudica.ledger.batch import Batch
from adjudica.ledger.holds import Held, load_holds
from adjudica.ledger.records import StoredCase
from adjudica.ledger.statements import rows_in

_cases, _decisions = schema.cases, schema.decisions


class Overtaken(Exception):
    """Someone else changed a case or a shared resource first. Load them again and decide again."""


def require_unchanged(connection: sa.Connection, batch: Batch) -> None:
    """Answers do not overtake a large run, or a busy desk would never let one in. It is put on top of them."""
    if not batch.changed:
        return
    if answers.corrected_since(connection, batch.answers_through):
        raise Overtaken
    if batch.standing not in (None, trials.revision(connection)):
        raise Overtaken
    if moved := {row.id: row for row in _moved(connection, batch)}:
        if not (batch.is_large and batch.relist and _were_only_answered(connection, batch, moved)):
            raise Overtaken
        _put_on_top(connection, batch, moved)
    if batch.consulted:
        of_others = (rows.lack(schema.holds.c.case_id) for rows in (batch.new, batch.rest))
        now = load_holds(connection, batch.system, batch.consulted, batch.before, *of_others)
        if _amounts(now) != _amounts(batch.held):
            raise Overtaken


def _moved(connection: sa.Connection, batch: Batch) -> Iterator[Any]:
    stored = {key: before for key, before in batch.before.items() if before}
    query = sa.select(*_cases.c["id", "number", "revision", "answered"])
    for row in rows_in(connection, query, _cases.c.id, stored):
        before = stored[row.id]
        decided_again = row.number != before.number
        ruled_on_or_sent = row.revision != before.revision
        if decided_again or (ruled_on_or_sent and row.id in batch.changed):
            yield row


def _were_only_answered(connection: sa.Connection, batch: Batch, moved: Mapping[str, Any]) -> bool:
    """Whether each has had nothing since but answers, and the decisions of its old run that follow from them."""
    runs = sa.select(*_decisions.c["case_id", "number", "run"])
    for case_id, number, run in rows_in(connection, runs, _decisions.c.case_id, moved):
        before = batch.before[case_id]
        if before is None or case_id not in batch.changed or _other_changes(moved[case_id]) != _other_changes(before):
            return False
        if number > before.number and run != before.run:
            return False
    return True


def _other_changes(case: StoredCase) -> int:
    return case.revision - case.number - case.answered


def _put_on_top(connection: sa.Connection, batch: Batch, moved: Mapping[str, Any]) -> None:
    """As if the answers had not been taken up yet: their cases get the batch's decisions, and are left stale."""
    numbers = {id: {"number": row.number + 1} for id, row in moved.items()}
    states = {id: numbers[id] | {"revision": row.revision + 1, "stale": True} for id, row in moved.items()}
    batch.rest.amend(connection, _decisions.c.case_id, numbers)
    batch.rest.amend(connection, _cases.c.id, states)
    samples = batch.harvest.samples if batch.harvest else {}
    for key, sample in samples.items():
        if sample.case_id in moved:
            samples[key] = replace(sample, decision=moved[sample.case_id].number + 1)


def _amounts(held: Held) -> dict[tuple[str, str], Decimal]:
    return {(resource, case): hold.amount for resource, holds in held.items() for case, hold in holds.items()}
