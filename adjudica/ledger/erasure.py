"""Erasing a case's personal text, its payee and the names of its files. Keys, amounts and verdicts remain."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from adjudica.core import InputError
from adjudica.ledger import long_texts, samples, schema
from adjudica.ledger.audit import export_in, own_texts, questions_of
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.figures.marks import document_name, edition_name
from adjudica.ledger.records import AGENT_TOOLS, ERASED, TOOL_CALL
from adjudica.ledger.statements import change_in, insert, rows_in
from adjudica.ledger.withdrawal import unlist

_FILE_NAME = re.compile(r".+\.[A-Za-z][A-Za-z0-9]{1,4}(?: #\d+)?")
_cases, _decisions, _evidence = schema.cases, schema.decisions, schema.evidence


def erase_case(ledger: Ledger, case_id: str, *, by: str = "") -> None:
    """Nothing more is sent for the case unless its input is submitted again."""
    with ledger.write() as connection:
        export = export_in(connection, case_id)
        _require_settled(export)
        personal = [row for row in export["examinations"] if row["personal"]]
        unlist(connection, [case_id], erased=True)
        samples.erase(connection, case_id)
        own = _unshared(connection, personal)
        texts = own_texts(export["decisions"], export["events"]) + own
        change_in(connection, sa.delete(schema.texts), schema.texts.c.key, texts)
        long_texts.release(connection, texts)
        documents = [document for row in personal for document in row["documents"]]
        change_in(connection, sa.delete(schema.readings), schema.readings.c.content, (d["content"] for d in documents))
        _blank_questions(connection, questions_of(export["decisions"]))
        files = [(d, row) for row in personal for d in row["documents"] if _FILE_NAME.fullmatch(d["id"])]
        _redact(connection, export, own, {document["id"] for document, _ in files})
        # Costs from before format 0004 are under the name without its subject.
        for name in {n for d, row in files for n in (document_name(d, row), edition_name(d["id"], d["version"]))}:
            _forget_figures(connection, name)
        log(connection, ledger.now(), "erased", [(case_id, {})], by)
    ledger.forget_deleted()


def _require_settled(export: Mapping[str, Any]) -> None:
    """An unknown payment must be sent again with its body unchanged, payee and all."""
    for operation in export["operations"]:
        if operation["state"] == "unknown" and "payee" in operation["body"]:
            problem = f"the payment {operation['key']} of {export['case']['name']} has no definite outcome yet"
            raise InputError(problem, fix="Run adjudica reconcile, then erase it")
        if operation["state"] == "unknown" and TOOL_CALL in operation["body"]:
            problem = f"the call {operation['key']} of {export['case']['name']} has no definite outcome yet"
            raise InputError(problem, fix="Settle it with adjudica reconcile --happened or --did-not-happen")


def _blank_questions(connection: sa.Connection, asked: Iterable[str]) -> None:
    questions = schema.questions
    unasked = sa.update(questions).where(questions.c.id.not_in(sa.select(schema.waits.c.question)))
    change_in(connection, unasked.values(reason=ERASED, choices=[], suggested=None), questions.c.id, asked)


def _unshared(connection: sa.Connection, examinations: list[dict[str, Any]]) -> list[str]:
    """Those that no other case has rested on. A case with the same document keeps its own right to it."""
    keys = [row["key"] for row in examinations]
    users = (
        sa.select(_evidence.c.examination)
        .join(_decisions, _decisions.c.evidence == _evidence.c.key)
        .join(_cases, _cases.c.id == _decisions.c.case_id)
        .where(~_cases.c.erased)
    )
    in_use = {row.examination for row in rows_in(connection, users, _evidence.c.examination, keys)}
    return [key for key in keys if key not in in_use]


def _redact(connection: sa.Connection, export: Mapping[str, Any], examinations: list[str], files: set[str]) -> None:
    """Overwrite the payee and the files' names where they stand in rows that are otherwise kept."""
    case_id = export["case"]["id"]
    names = {name: f"[erased file {number}]" for number, name in enumerate(sorted(files, key=len, reverse=True), 1)}
    insert(connection, schema.erasures, [{"case_id": case_id}])
    _overwrite(connection, _cases.c.id, [case_id], names, "new_plan")
    _overwrite(connection, _decisions.c.case_id, [case_id], names, "record", "plan", "parts", "outcome")
    _overwrite(connection, schema.actions.c.case_id, [case_id], names, "action")
    if export["case"]["system"] == AGENT_TOOLS:  # Why it needs approval is in its rule's words.
        connection.execute(sa.update(schema.actions).filter_by(case_id=case_id).values(policy=ERASED))
    _overwrite(connection, schema.operations.c.case_id, [case_id], names, "action", "body")
    _overwrite(connection, schema.events.c.case_id, [case_id], names, "detail")
    _overwrite(connection, schema.questions.c.id, questions_of(export["decisions"]), names, "subject")
    _overwrite(connection, schema.examinations.c.key, examinations, names, "documents", "claims", "facts", "conflicts")
    connection.execute(sa.delete(schema.erasures))


def _overwrite(
    connection: sa.Connection, column: sa.Column[Any], values: Iterable[str], names: Mapping[str, str], *fields: str
) -> None:
    table = column.table
    for row in list(rows_in(connection, sa.select(table), column, values)):
        redacted = {field: _redacted(row._mapping[field], names) for field in fields}
        if changed := {field: value for field, value in redacted.items() if value != row._mapping[field]}:
            this_row = (key == row._mapping[key.name] for key in table.primary_key)
            connection.execute(sa.update(table).where(*this_row).values(changed))


def _redacted(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {
            _redacted(k, names): ERASED if k in ("payee", TOOL_CALL) and v else _redacted(v, names)
            for k, v in value.items()
        }
    if isinstance(value, list):
        return [_redacted(item, names) for item in value]
    if isinstance(value, str):
        for name, placeholder in names.items():
            value = value.replace(name, placeholder)
    return value


def _forget_figures(connection: sa.Connection, document: str) -> None:
    """The dashboard counts by document. A name that a listed case also uses stays."""
    traits, standings = schema.traits, schema.standings

    def names_it(table: sa.Table) -> Any:
        return (table.c.shape == "document") & (table.c.document == document)

    profiles = connection.scalars(sa.select(traits.c.profile).where(names_it(traits))).all()
    if any(rows_in(connection, sa.select(standings.c.case_id).limit(1), standings.c.documents, profiles)):
        return
    change_in(connection, sa.delete(traits), traits.c.profile, profiles)
    for table in (schema.tallies, schema.spending):
        connection.execute(sa.delete(table).where(names_it(table)))
