"""Exporting everything that the ledger holds on a case."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from adjudica.core import Money
from adjudica.ledger import long_texts, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.statements import rows_in

_cases, _decisions, _evidence, _examinations = schema.cases, schema.decisions, schema.evidence, schema.examinations


def export_case(ledger: Ledger, case_id: str) -> dict[str, Any]:
    """The case and all that it refers to, as JSON."""
    with ledger.read() as connection:
        return export_in(connection, case_id)


def export_in(connection: sa.Connection, case_id: str) -> dict[str, Any]:
    def rows(table: sa.Table, column: str, values: Iterable[str]) -> list[dict[str, Any]]:
        query = sa.select(table).order_by(*table.primary_key)
        return [_plain(row) for row in rows_in(connection, query, table.c[column], values)]

    owned = (_decisions, schema.actions, schema.operations, schema.events, schema.debts)
    export = {table.name: rows(table, "case_id", [case_id]) for table in owned}
    decisions = export["decisions"]
    export["evidence"] = rows(_evidence, "key", (decision["evidence"] for decision in decisions))
    export["examinations"] = rows(_examinations, "key", (row["examination"] for row in export["evidence"]))
    export["questions"] = rows(schema.questions, "id", questions_of(decisions))
    export["runs"] = rows(schema.runs, "id", (decision["run"] for decision in decisions))
    keys = own_texts(decisions, export["events"]) + [row["key"] for row in export["examinations"]]
    texts = {row["key"]: row["body"] for row in rows(schema.texts, "key", keys)}
    versions = sa.select(schema.settings.c.key, schema.settings.c.rules_version)
    [case] = rows(_cases, "id", [case_id])
    new_plan = case.pop("new_plan")
    return {
        "case": case | {"plan": decisions[-1]["plan"] if new_plan is None else new_plan},
        **export,
        "rules": dict(rows_in(connection, versions, schema.settings.c.key, (d["setting"] for d in decisions))),
        "texts": dict(zip(texts, long_texts.restored(connection, texts.items()), strict=True)),
    }


def note_key(event: dict[str, Any]) -> str | None:
    """Where the reviewer's note on this event would be among the texts."""
    if key := event["detail"].get("note"):
        return str(key)
    if event["kind"] not in ("answered", "approved", "rejected"):
        return None
    return f"note-{event['detail'].get('question') or event['kind'] + '-' + event['detail']['entry']}"


def own_texts(decisions: list[dict[str, Any]], events: list[dict[str, Any]]) -> list[str]:
    return list(filter(None, [*(decision["record_text"] for decision in decisions), *map(note_key, events)]))


def questions_of(decisions: list[dict[str, Any]]) -> list[str]:
    return [fact["question"] for decision in decisions for part in decision["parts"] for fact in part["open"]]


def _plain(row: Any) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.isoformat()
        return value.to_json() if isinstance(value, Money) else str(value) if isinstance(value, Decimal) else value

    return {name: plain(value) for name, value in row._mapping.items()}
