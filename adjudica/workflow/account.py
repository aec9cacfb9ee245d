"""The one account of a stored case, which `explain` prints and the case page shows.

It knows no domain: all of it comes from the audit trail and the documents.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from adjudica.core import Document
from adjudica.ledger import StoredCase, audit
from adjudica.ledger.answers import answers_to, ids_starting
from adjudica.ledger.decisions import numbered
from adjudica.ledger.grounds import settings_under
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.workflow.catalogue import load_record
from adjudica.workflow.evidence_account import ExaminationAccount, examination_account
from adjudica.workflow.rederived import rederive
from adjudica.workflow.revisions import changed_fields, changed_parts, occasion
from adjudica.workflow.store import Store
from adjudica.workflow.timeline import Narrator
from adjudica.workflow.why import can_be_rederived, given_in, label_of

Json = dict[str, Any]

_DECISIONS_RETOLD = 5
_QUICK_TO_RESTORE = 100_000  # Characters. A storm's schedule would take a third of a second for each earlier export.


@dataclass(frozen=True, slots=True)
class DecisionAccount:
    """`questions` has the reason for each question that the decision waits on."""

    number: int
    rules: str
    record: Any
    parts: list[Json]
    questions: dict[str, str]
    examinations: list[ExaminationAccount]

    @property
    def is_disputed(self) -> bool:
        """Whether anything that was read is in conflict, was answered by a person, is waited on, or failed."""
        facts = (fact for each in self.examinations for fact in each.facts)
        reports = (report for each in self.examinations for report in each.row["reports"])
        in_doubt = any(fact.conflicts or fact.answer or fact.question in self.questions for fact in facts)
        return in_doubt or any(report["failure"] for report in reports)


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    """A decision with what it changed, or an event with its note. `key` is that of the operation that it is about."""

    at: str
    text: str
    changes: Sequence[str] = ()
    note: str = ""
    note_label: str = ""
    key: str = ""
    decision: DecisionAccount | None = None


@dataclass(frozen=True, slots=True)
class CaseAccount:
    case: StoredCase
    latest: DecisionAccount
    timeline: list[Moment]

    @property
    def given(self) -> dict[str, str]:
        return given_in(self.case)


def account_of(store: Store, case: StoredCase, *, with_documents: bool = True) -> CaseAccount:
    """It needs nothing of the case's domain, and says more if that is loaded."""
    export = audit.export_case(store.ledger, case.id)
    examinations = _examinations(store, case, export, _documents(store, case) if with_documents else {})
    decisions = {row["number"]: _decision(row, export, examinations) for row in export["decisions"]}
    timeline = [*_decided(export, decisions), *_events(store, case, export)]
    return CaseAccount(case, decisions[case.number], sorted(timeline, key=lambda moment: moment.at))


def with_news(store: Store, account: CaseAccount) -> CaseAccount:
    """The latest decisions also say, in the domain's words, what had happened since the one before."""
    case = account.case
    if case.number == 1 or not can_be_rederived(store, case):
        return account
    latest = numbered(store.ledger, [(case.id, n) for n in range(1, case.number + 1)[-_DECISIONS_RETOLD:]])
    others = {each.setting for each in latest} - {case.setting}
    quick = {case.setting} | settings_under(store.ledger, others, _QUICK_TO_RESTORE)
    rederived = rederive(store, [each for each in latest if each.setting in quick])
    happened = {each.stored.number: each.reasons.happened for each in rederived}

    def retold(moment: Moment) -> Moment:
        number = moment.decision.number if moment.decision else 0
        if number not in happened or number - 1 not in happened:
            return moment
        news = [f"New: {sentence}" for sentence in happened[number] if sentence not in happened[number - 1]]
        return replace(moment, changes=[*news, *moment.changes])

    return replace(account, timeline=list(map(retold, account.timeline)))


def _decided(export: Json, decisions: Mapping[int, DecisionAccount]) -> Iterator[Moment]:
    def is_whole(row: Json) -> bool:
        return not row["record_text"] or row["record_text"] in export["texts"]

    first = export["decisions"][0]
    opening, decision = "The case was decided (decision 1), with this proposal.", decisions[first["number"]]
    yield Moment(at=first["at"], text=opening, changes=changed_parts((), decision.parts), decision=decision)
    for before, after in pairwise(export["decisions"]):
        old, new = decisions[before["number"]], decisions[after["number"]]
        fields = changed_fields(old.record, new.record) if is_whole(before) and is_whole(after) else ()
        changes = [*fields, *changed_parts(old.parts, new.parts)]
        yield Moment(at=after["at"], text=occasion(before, after, export["events"]), changes=changes, decision=new)


def _events(store: Store, case: StoredCase, export: Json) -> Iterator[Moment]:
    narrator = Narrator(export, partial(label_of, store, case.domain))
    for event in export["events"]:
        kept = "" if case.erased else export["texts"].get(audit.note_key(event), "")
        label, note = narrator.note(event, kept)
        key = event["detail"].get("key", "")
        yield Moment(at=event["at"], text=narrator.tell(event), note=note, note_label=label, key=key)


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
