"""Finding and loading stored cases."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import InputError, StoredAction
from adjudica.ledger import long_texts, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.paging import PageWanted, oldest_first
from adjudica.ledger.records import LOOKALIKES, SANDBOX, Operation, StoredCase, from_row
from adjudica.ledger.statements import change_in, matching, rows_in

_cases = schema.cases


@dataclass(frozen=True, slots=True)
class CaseSummary:
    id: str
    name: str
    reference: str
    domain: str
    system: str
    status: str
    listed: bool
    opened_at: datetime
    decided_at: datetime


class PresentState(NamedTuple):
    """`number` is that of the case's latest decision."""

    number: int
    actions: tuple[StoredAction, ...]


_SUMMARIES = sa.select(*(_cases.c[field.name] for field in fields(CaseSummary)))


def by_id(ledger: Ledger, ids: Iterable[str]) -> dict[str, StoredCase]:
    with ledger.read() as connection:
        return load_cases(connection, _cases.c.id, ids)


def find(ledger: Ledger, name: str) -> list[StoredCase]:
    """The cases with this name, id or reference, in every target system, or else this conversation's tool calls.

    Listed cases come first, and real ones before those in the sandbox. Then the oldest comes first.
    """
    with ledger.read() as connection:
        found: dict[str, StoredCase] = {}
        for column in (_cases.c.reference, _cases.c.name, _cases.c.id):
            found |= load_cases(connection, column, (name, name.upper()))
        found = found or load_cases(connection, _cases.c.upper_reference, [name.upper()])
        found = found or of_conversation(connection, name)
    if found:
        return sorted(found.values(), key=_rank)
    raise InputError(f"has no case or booking {name!r}", file=ledger.name, fix="Check the name and --db")


def foremost(ledger: Ledger, name: str) -> list[StoredCase]:
    """As `find`, without the sandbox copies and unlisted cases that others come before."""
    found = find(ledger, name)
    return [case for case in found if _rank(case) == _rank(found[0])]


def _rank(case: StoredCase) -> tuple[bool, bool]:
    return not case.listed, case.system == SANDBOX


def of_conversation(connection: sa.Connection, conversation: str) -> dict[str, StoredCase]:
    """A tool call is named `conversation/tool/digest`."""
    # Byte by byte, "0" comes next after "/". LIKE would read every name.
    at_least, below = (">=", "<") if connection.dialect.name == "sqlite" else ("~>=~", "~<~")
    starts_so = _cases.c.name.bool_op(at_least)(f"{conversation}/"), _cases.c.name.bool_op(below)(f"{conversation}0")
    names = connection.scalars(sa.select(_cases.c.name).where(*starts_so, sa.text(schema.IS_TOOL_CALL))).all()
    return load_cases(connection, _cases.c.name, (name for name in names if name.rsplit("/", 2)[0] == conversation))


def sharing_references(ledger: Ledger, ids: Iterable[str], *, system: str | None = None) -> dict[str, StoredCase]:
    """These cases, and all others that have one of their references."""
    in_system = sa.true() if system is None else _cases.c.system == system
    with ledger.read() as connection:
        return load_cases(connection, _cases.c.reference, references_of(connection, ids), in_system)


def stale(ledger: Ledger) -> list[str]:
    """The cases that must be decided again before anything is approved or sent for them."""
    with ledger.read() as connection:
        return list(connection.scalars(sa.select(_cases.c.id).where(_cases.c.stale, ~_cases.c.erased)))


def in_order_of_decision(ledger: Ledger) -> list[str]:
    with ledger.read() as connection:
        return list(connection.scalars(sa.select(_cases.c.id).order_by(_cases.c.decided_at, _cases.c.name)))


def without_debts(ledger: Ledger) -> list[str]:
    """The cases of format 0001 whose debts have not been worked out yet."""
    with ledger.read() as connection:
        return list(connection.scalars(sa.select(_cases.c.id).where(_cases.c.debts.is_(None))))


def present_state(ledger: Ledger, ids: list[str]) -> dict[str, PresentState]:
    with ledger.read() as connection:
        actions = _actions_of(connection, ids)
        numbers = rows_in(connection, sa.select(_cases.c.id, _cases.c.number), _cases.c.id, ids)
        return {id: PresentState(number, actions.get(id, ())) for id, number in numbers}


def summary(ledger: Ledger, id: str) -> CaseSummary | None:
    with ledger.read() as connection:
        row = connection.execute(_SUMMARIES.where(_cases.c.id == id)).first()
    return CaseSummary(*row) if row else None


def page(ledger: Ledger, wanted: PageWanted, **columns: Any) -> tuple[list[CaseSummary], str | None]:
    """Summaries of the cases that have these values, oldest first, and the next page's cursor."""
    query = _SUMMARIES.where(*matching(_cases, **columns))
    with ledger.read() as connection:
        rows, cursor = oldest_first(connection, query, _cases.c.opened_at, _cases.c.id, wanted)
    return [CaseSummary(*row) for row in rows], cursor


def mark_stale(connection: sa.Connection, ids: Iterable[str], **values: Any) -> None:
    again = sa.update(_cases).values(stale=True, revision=_cases.c.revision + 1, **values)
    change_in(connection, again, _cases.c.id, ids)


def domains_of(ledger: Ledger, ids: Iterable[str]) -> dict[str, str]:
    with ledger.read() as connection:
        rows = rows_in(connection, sa.select(_cases.c.id, _cases.c.domain), _cases.c.id, ids)
        return {row.id: row.domain for row in rows}


def references_of(connection: sa.Connection, ids: Iterable[str]) -> list[str]:
    return [row.reference for row in rows_in(connection, sa.select(_cases.c.reference), _cases.c.id, ids)]


_FROM_DECISION = ("run", "setting", "record")
_FROM_CASE = [field.name for field in fields(StoredCase) if field.name in _cases.c and field.name != "lookalikes"]


def load_cases(connection: sa.Connection, column: Any, values: Iterable[str], *where: Any) -> dict[str, StoredCase]:
    """The cases whose `column` is among the values, by id, oldest first."""
    cases, decisions, texts = schema.cases, schema.decisions, schema.texts
    query = (
        sa.select(
            *(cases.c[name] for name in _FROM_CASE),
            *(decisions.c[name] for name in _FROM_DECISION),
            decisions.c.record_text,
            texts.c.body,
            cases.c.lookalikes,
            sa.func.coalesce(cases.c.new_plan, decisions.c.plan).label("plan"),
        )
        .join(decisions, (decisions.c.case_id == cases.c.id) & (decisions.c.number == cases.c.number))
        .outerjoin(texts, texts.c.key == decisions.c.record_text)
        .where(*where)
    )
    rows = sorted(rows_in(connection, query, column, values), key=lambda row: (row.opened_at, row.name))
    records = long_texts.restored(connection, ((row.record_text, row.body) for row in rows))
    ids = [row.id for row in rows]
    actions = _actions_of(connection, ids)
    operations: defaultdict[str, list[Operation]] = defaultdict(list)
    for row in rows_in(connection, sa.select(schema.operations), schema.operations.c.case_id, ids):
        operations[row.case_id].append(from_row(Operation, row))
    return {
        row.id: StoredCase(
            **dict(zip(_FROM_CASE, row, strict=False)),
            lookalikes=LOOKALIKES.validate_python(row.lookalikes) if row.lookalikes else (),
            plan=row.plan,
            run=row.run,
            setting=row.setting,
            record=row.record if record is None else record,
            actions=actions.get(row.id, ()),
            operations=tuple(sorted(operations.get(row.id, ()), key=lambda operation: (operation.at, operation.key))),
        )
        for row, record in zip(rows, records, strict=True)
    }


def _actions_of(connection: sa.Connection, ids: Iterable[str]) -> dict[str, tuple[StoredAction, ...]]:
    actions: defaultdict[str, list[StoredAction]] = defaultdict(list)
    for row in rows_in(connection, sa.select(schema.actions), schema.actions.c.case_id, ids):
        actions[row.case_id].append(from_row(StoredAction, row))
    return {id: tuple(sorted(rows, key=lambda row: row.position)) for id, rows in actions.items()}
