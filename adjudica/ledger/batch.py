"""Decisions that are made and not yet saved, with all that they assume."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa
from more_itertools import chunked

from adjudica.core import Action, Money, StoredAction, digest
from adjudica.core.identity import once_each
from adjudica.ledger import debts, schema
from adjudica.ledger.bulk import Rows
from adjudica.ledger.columns import Encoded, encoded
from adjudica.ledger.debts import Settlement
from adjudica.ledger.holds import Held
from adjudica.ledger.inputs import DatedInput
from adjudica.ledger.long_texts import Abridged, LongTexts
from adjudica.ledger.lookalikes import PartDebt
from adjudica.ledger.records import StoredCase, to_row
from adjudica.ledger.runs import RunRecord, Setting
from adjudica.ledger.samples import Harvest

LARGE_RUN = _CASES_IN_A_PACK = 2_000

Json = dict[str, Any]


class NewDecision(NamedTuple):
    """What goes into the audit trail. `record` is the input without its personal text."""

    case_id: str
    number: int
    at: datetime
    run: str
    setting: str
    evidence: str
    answers_through: int
    record: Encoded
    plan: Encoded
    parts: Encoded
    outcome: Encoded


class CaseState(NamedTuple):
    """What a decision changes about its case. `StoredCase` explains the fields."""

    name: str
    domain: str
    reference: str
    digest: str
    status: str
    people: int
    money: Money | None
    deadline: datetime | None
    always_approve: bool
    obstacle: str | None = None
    overruled: str | None = None
    seen_version: str | None = None
    seen_owner: str | None = None
    look_again: bool = False
    as_of: datetime | None = None


class Changed(NamedTuple):
    """`sought` has the marks by which the case would find an earlier debt, parted by spaces to save memory."""

    name: str
    evidence: str
    sought: str


@dataclass
class Batch:
    """`before` has every case that was planned, as it was loaded, or None if new.

    `held` is what other cases held of the `consulted` resources.
    """

    system: str
    domain: str
    run: str
    before: Mapping[str, StoredCase | None]
    consulted: Collection[str]
    held: Held
    answers_through: int
    relist: bool = True
    """False leaves each case in or out of the queue as it was."""
    new: Rows = field(default_factory=lambda: Rows("new"))
    """The cases that are not stored yet, with their decisions, actions and holds. No other writer can know of them."""
    rest: Rows = field(default_factory=lambda: Rows("staged", by_case=True))
    sought: Rows = field(default_factory=lambda: Rows("sought"))
    changed: dict[str, Changed] = field(default_factory=dict)
    """The cases that have a new decision, by key."""
    questions: list[str] = field(default_factory=list)
    waits: list[tuple[str, str]] = field(default_factory=list)
    """Each changed case's key with each question that it waits on."""
    examinations: list[str] = field(default_factory=list)
    long_texts: LongTexts = field(default_factory=LongTexts)
    rulings: list[Settlement] = field(default_factory=list)
    standing: int | None = None
    """The revision of the standing that it was decided under, if that was looked up."""
    harvest: Harvest | None = None
    given: DatedInput | None = None
    replaced: dict[str, bool] = field(default_factory=dict)
    """The stored cases that this input gives in another form, each with whether that is certain."""
    _encode_action: Callable[[Action], Encoded] = field(default_factory=lambda: once_each(_encoded_action))

    @property
    def is_large(self) -> bool:
        return len(self.changed) >= LARGE_RUN

    @property
    def names(self) -> list[str]:
        return [case.name for case in self.changed.values()]

    def add_run(self, run: RunRecord, setting: Setting) -> None:
        self.rest.add(schema.runs, run.to_row())
        self.rest.add(schema.settings, setting._asdict())

    def add_evidence(self, key: str, examinations: Iterable[str]) -> None:
        self.rest.add(schema.evidence, *({"key": key, "examination": each} for each in examinations))

    def add_examination(self, key: str, audit: Json, words: Json) -> None:
        """`audit` is kept for good. `words` has the quotes and reasons, which can be erased."""
        self.rest.add(schema.examinations, {"key": key, **audit})
        self.rest.add(schema.texts, {"key": key, "body": words})
        self.examinations.append(key)

    def add_question(self, question: Json) -> None:
        self.rest.add(schema.questions, question)
        self.questions.append(question["id"])

    def add_decision(
        self,
        decision: NewDecision,
        state: CaseState,
        *,
        personal_record: Abridged | None,
        actions: Iterable[StoredAction],
        holds: Mapping[str, Decimal],
        waits_on: Iterable[str],
        owes: Mapping[str, PartDebt],
    ) -> None:
        """`personal_record` is the whole input as `long_texts` abridged it, or None if it has no personal text."""
        key = decision.case_id
        own = self.rest if self.before[key] else self.new
        text_key = personal_record and self._add_record(key, personal_record)
        own.add(schema.decisions, decision._asdict() | {"record_text": text_key})
        own.add(schema.cases, self._case_row(decision, state) | {"debts": debts.dump(owes)})
        own.add(schema.actions, *(to_row(each, self._encode_action) for each in actions))
        for resource, amount in holds.items():
            own.add(schema.holds, {"case_id": key, "resource": resource, "system": self.system, "amount": amount})
        for question in waits_on:
            self.rest.add(schema.waits, {"case_id": key, "question": question})
            self.waits.append((key, question))
        self.rulings += debts.rulings_in(key, owes)
        self.changed[key] = Changed(state.name, decision.evidence, " ".join(debts.sought_by(owes)))
        if len(self.changed) % _CASES_IN_A_PACK == 0:
            self.new.pack()
            self.rest.pack()

    def stage_sought(self, connection: sa.Connection) -> sa.Table:
        """The temporary table of the marks that its cases seek. It is filled when it is first asked for."""
        if not self.sought.is_staged:
            for some in chunked(self.changed.items(), _CASES_IN_A_PACK):
                rows = ({"case_id": key, "mark": mark} for key, case in some for mark in case.sought.split())
                self.sought.add(debts.SOUGHT, *rows)
                self.sought.stage(connection)
        return self.sought.staged(connection, debts.SOUGHT, ("case_id", "mark"))

    def _add_record(self, case_id: str, record: Abridged) -> str:
        key = f"record-{digest(case_id, record.record)}"
        self.rest.add(schema.texts, {"key": key, "body": record.record}, *self.long_texts.rows_for(record))
        self.rest.add(schema.holders, *record.held_by(key))
        return key

    def _case_row(self, decision: NewDecision, state: CaseState) -> Json:
        before, upper = self.before[decision.case_id], state.reference.upper()
        return state._asdict() | {
            "id": decision.case_id,
            "system": self.system,
            "upper_reference": None if upper == state.reference else upper,
            "revision": before.revision + 1 if before else 1,
            "number": decision.number,
            "evidence": decision.evidence,
            "new_plan": None,
            "opened_at": before.opened_at if before else decision.at,
            "decided_at": decision.at,
            "obstacles": before.obstacles if before else 0,
            "grown_at": before and (decision.at if state.people > before.people else before.grown_at),
            "stale": False,
            "listed": before.listed if before and not self.relist else True,
            "erased": False,
        }


def _encoded_action(action: Action) -> Encoded:
    return encoded(action.to_json())
