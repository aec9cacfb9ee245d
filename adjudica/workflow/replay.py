"""Deriving stored decisions again, from their stored inputs, readings, plans and answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from more_itertools import chunked

from adjudica.core import Answers, digest
from adjudica.engine import AnyDomain, Proposal
from adjudica.engine.engine import facts_of
from adjudica.engine.proposals import proposal_of
from adjudica.ledger import Ledger, cases
from adjudica.ledger.answers import all_answers
from adjudica.ledger.decisions import StoredDecision, decisions_of
from adjudica.workflow import audit_trail, commit_questions
from adjudica.workflow.catalogue import Catalogue, load_plan, load_record
from adjudica.workflow.examinations import restore_evidence

_AT_ONCE = 5_000


@dataclass(frozen=True, slots=True)
class Replayed:
    """One stored decision. `differences` maps a field to its stored and its new value."""

    case: str
    system: str
    decision: int
    result: Literal["same", "different", "erased"]
    differences: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        differences = {name: {"stored": old, "replayed": new} for name, (old, new) in self.differences.items()}
        identity = {"case": self.case, "system": self.system, "decision": self.decision}
        return identity | {"result": self.result, "differences": differences}


def replay(
    ledger: Ledger, catalogue: Catalogue, keys: Sequence[str] | None, *, rules: Path | None, every: bool
) -> Iterator[Replayed]:
    answers = all_answers(ledger)
    for batch in chunked(cases.in_order_of_decision(ledger) if keys is None else keys, _AT_ONCE):
        stored = decisions_of(ledger, batch, every=every)
        if max((decision.answers_through for decision in stored), default=0) > answers.last:
            answers = all_answers(ledger)
        yield from (Replayed(each.name, each.system, each.number, "erased") for each in stored if each.erased)
        for setting, group in groupby((each for each in stored if not each.erased), key=lambda each: each.setting):
            yield from _replay(ledger, catalogue.domain(setting, rules), list(group), answers)


def _replay(
    ledger: Ledger, domain: AnyDomain, stored: Sequence[StoredDecision], answers: Answers
) -> Iterator[Replayed]:
    records = [load_record(domain, decision.record) for decision in stored]
    asked = [domain.inquiries(record) for record in records]
    evidence = restore_evidence(ledger, asked, [decision.evidence for decision in stored])
    for decision, record, examinations in zip(stored, records, evidence, strict=True):
        facts = facts_of(domain.case_id(record), examinations, answers.as_of(decision.answers_through))
        proposal = proposal_of(domain, record, facts, load_plan(domain, decision.plan))
        changed = differences(decision, proposal)
        yield Replayed(decision.name, decision.system, decision.number, "different" if changed else "same", changed)


def differences(decision: StoredDecision, proposal: Proposal) -> dict[str, tuple[Any, Any]]:
    old = _fields(decision.outcome, decision.parts)
    new = _fields(audit_trail.outcome_of(proposal), [audit_trail.part_row(part) for part in proposal.parts])
    return {} if digest(old) == digest(new) else _differences(old, new)


def _fields(outcome: dict[str, Any], parts: list[dict[str, Any]]) -> dict[str, Any]:
    return outcome | {
        f"{part['name']} action": part["action"] for part in parts if part["name"] not in commit_questions.PARTS
    }


def _differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    pairs = {name: (old.get(name), new.get(name)) for name in old | new}
    return {name: pair for name, pair in pairs.items() if digest(pair[0]) != digest(pair[1])}
