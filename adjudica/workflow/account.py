"""The one account of a stored case, which `explain` prints and the case page shows.

It knows no domain: all of it comes from the audit trail and the documents.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from adjudica.core import Document
from adjudica.ledger import StoredCase, audit
from adjudica.ledger.answers import answers_to, ids_starting
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.workflow.catalogue import load_record
from adjudica.workflow.evidence_account import ExaminationAccount, answer_text, examination_account, spelt
from adjudica.workflow.sheet_text import readable
from adjudica.workflow.store import Store

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class DecisionAccount:
    """`questions` has the reason for each question that the decision waits on."""

    number: int
    rules: str
    record: Any
    parts: list[Json]
    questions: dict[str, str]
    examinations: list[ExaminationAccount]


@dataclass(frozen=True, slots=True)
class Moment:
    """A decision, or an event with the reviewer's note on it."""

    at: str
    text: str
    note: str = ""
    decision: DecisionAccount | None = None


@dataclass(frozen=True, slots=True)
class CaseAccount:
    case: StoredCase
    latest: DecisionAccount
    timeline: list[Moment]

    @property
    def given(self) -> dict[str, str]:
        """The record's simple fields. Its documents are shown with their claims."""
        record = self.case.record if isinstance(self.case.record, dict) else {}
        if record and self.case.system == AGENT_TOOLS:  # A reviewer must see all of the input, however long.
            given = {"tool": record["tool"], "input": json.dumps(record["input"], ensure_ascii=False)}
            return given | ({"reason": record["reason"]} if record["reason"] else {})
        return {name: text for name, value in record.items() if _is_simple(value) and (text := spelt(value))}


def account_of(store: Store, case: StoredCase, *, with_documents: bool = True) -> CaseAccount:
    """Without documents, it needs nothing of the case's domain."""
    export = audit.export_case(store.ledger, case.id)
    examinations = _examinations(store, case, export, _documents(store, case) if with_documents else {})
    decisions = {row["number"]: _decision(row, export, examinations) for row in export["decisions"]}
    timeline = [
        Moment(row["at"], f"decision {row['number']}", decision=decisions[row["number"]]) for row in export["decisions"]
    ]
    for event in export["events"]:
        note = "" if case.erased else export["texts"].get(audit.note_key(event), "")
        timeline.append(Moment(event["at"], _event_text(event), note))
    return CaseAccount(case, decisions[case.number], sorted(timeline, key=lambda moment: moment.at))


def _examinations(
    store: Store, case: StoredCase, export: Json, documents: Mapping[str, Document]
) -> dict[str, ExaminationAccount]:
    rows = export["examinations"]
    asked = (fact.get("question") or fact.get("id", "") for row in rows for fact in row["facts"])
    answers = answers_to(store.ledger, asked)
    ruled_on = answers.keys() | {
        each["id"] for each in export["questions"] if ids_starting(store.ledger, each["id"], limit=1)
    }  # A question may also have been settled since by standing, with no reviewer.
    accounts = {}
    for row in sorted(rows, key=lambda row: row["role"]):
        # Another case may keep the same personal text, and it must not show here.
        gone = case.erased and row["personal"]
        words = {} if gone else export["texts"].get(row["key"], {})
        accounts[row["key"]] = examination_account(row, words, {} if gone else documents, answers, ruled_on)
    return accounts


def _decision(row: Json, export: Json, examinations: Mapping[str, ExaminationAccount]) -> DecisionAccount:
    waits = {fact["question"] for part in row["parts"] for fact in part["open"]}
    keys = {link["examination"] for link in export["evidence"] if link["key"] == row["evidence"]}

    def is_undisputed(examination: ExaminationAccount) -> bool:
        return not any(fact.conflicts or fact.question in waits for fact in examination.facts)

    record = export["texts"].get(row["record_text"], row["record"])
    return DecisionAccount(
        number=row["number"],
        rules=export["rules"][row["setting"]],
        record=record,
        parts=_with_reason(row["parts"], record) if export["case"]["system"] == AGENT_TOOLS else row["parts"],
        questions={each["id"]: each["reason"] for each in export["questions"] if each["id"] in waits},
        examinations=sorted((each for key, each in examinations.items() if key in keys), key=is_undisputed),
    )


def _with_reason(parts: list[Json], call: Json | None) -> list[Json]:
    """A rule's reason can be erased, so it is stored with the call and not in the summary."""
    if not call or call["verdict"] not in ("refuse", "ask") or not call["reason"]:
        return parts
    because = f", because {json.dumps(call['reason'], ensure_ascii=False)}"
    return [part | {"summary": part["summary"] + because} if part["name"] == "call" else part for part in parts]


def _documents(store: Store, case: StoredCase) -> dict[str, Document]:
    """Without the domain at hand there are none. Quotes still show, without the text around them."""
    if case.record is None or not store.catalogue.class_named(case.domain):
        return {}
    domain = store.catalogue.domain(case.setting)
    inquiries = domain.inquiries(load_record(domain, case.record))
    return {key: each for inquiry in inquiries for task in inquiry.assignments for key, each in task.view.items()}


def _event_text(event: dict[str, Any]) -> str:
    detail, actor = event["detail"], event["actor"]
    match event["kind"]:
        case "answered" if detail.get("corrects"):
            return f"{actor} corrected {detail['fact']} to {readable(answer_text(detail['value']))}"
        case "chose":
            return f"{actor} chose {detail['summary']}"
        case "withdrawn":
            return f"{actor} withdrew the answer on {detail['fact']}"
        case "disputed":
            return f"{actor} disputed {detail['fact']}"
        case "restored":
            return f"{actor} undid the rejection of {detail['part']} {spelt(detail['due'])}".rstrip()
        case "answered":
            return f"{actor} answered {detail['fact']}: {readable(answer_text(detail['value']))}"
        case "approved" | "rejected":
            return f"{actor} {event['kind']} {detail['part']} {spelt(detail['due'])}".rstrip()
        case "lapsed":
            return f"the entry for {detail['part']} lapsed and went back to the queue"
        case "sending":
            return f"sending {detail['key']}: {json.dumps(detail['body'])}"
        case "outcome":
            return f"{detail['key']}: {detail['state']} ({detail['reply']})" + (f", says {actor}" if actor else "")
        case "stopped":
            return f"stopped: {detail['reason']}"
    return f"{event['kind']} by {actor}" if actor else str(event["kind"])


def _is_simple(value: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() == {"amount", "currency"}
    return all(map(_is_simple, value)) if isinstance(value, list) else len(str(value)) <= 200
