"""Why a stored case stands as it does: what happened, the rule, the arithmetic and the evidence.

It is worked out when somebody looks, from what the decision had. Where that cannot be done, or gives another
decision, only what was stored is told.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from adjudica.aggregator.records import question_of
from adjudica.core import Action
from adjudica.ledger import StoredCase, cases, decisions, grounds
from adjudica.ledger.decisions import StoredDecision
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.workflow import progress
from adjudica.workflow.evidence_account import spelt
from adjudica.workflow.key_evidence import Quoted, Shown, key_documents, key_facts, worded
from adjudica.workflow.plain_words import in_plain_words
from adjudica.workflow.rederived import Rederived, rederive
from adjudica.workflow.store import Store
from adjudica.workflow.tool_calls import title_of_call

_FACTS_IN_A_LINE = 4
_TWINS_SHOWN = 3
_LONGEST_FIELD = 200


@dataclass(frozen=True, slots=True)
class Twin:
    """Another case that this one may repeat, with its documents as they now stand."""

    case_id: str
    title: str
    documents: Sequence[Shown]


@dataclass(frozen=True, slots=True, kw_only=True)
class Why:
    """`caveat` says what limits this account. `given` has the record's fields, if the domain tells nothing of them."""

    title: str
    caveat: str = ""
    happened: Sequence[str] = ()
    given: Mapping[str, str] = field(default_factory=dict)
    rules: Sequence[str] = ()
    arithmetic: Mapping[str, Sequence[str]] = field(default_factory=dict)
    facts: Sequence[Quoted] = ()
    documents: Sequence[Shown] = ()
    twins: Sequence[Twin] = ()
    lines: Mapping[str, str] = field(default_factory=dict)
    """For each part, the whole account in brief."""

    @property
    def unquoted_documents(self) -> list[Shown]:
        """Without those that a fact already quotes whole."""
        quoted = {each.quote.strip() for each in self.facts}
        return [each for each in self.documents if each.is_scanned or each.text.strip() not in quoted]


def why_of(store: Store, case: StoredCase) -> Why:
    [(why, decided)] = _explained(store, [case])
    return replace(why, twins=_twins(store, case, decided)) if decided else why


def why_of_each(store: Store, stored: Sequence[StoredCase]) -> dict[str, Why]:
    """By case id, and without twins."""
    return {case.id: why for case, (why, _) in zip(stored, _explained(store, stored), strict=True)}


def label_of(store: Store, domain_name: str, fact: str, choice: str) -> str:
    """A fact's choice in its domain's words."""
    domain = store.catalogue.class_named(domain_name) if store.catalogue.is_loaded(domain_name) else None
    return domain.label(fact, choice) if domain else choice.replace("_", " ")


def plain_title(name: str, reference: str, system: str) -> str:
    """What to call a case without asking its domain."""
    return title_of_call(name) if system == AGENT_TOOLS else reference or name


def stored_line(outcome: Mapping[str, Any], action: Action) -> str:
    """What the audit trail alone says for an action. It needs neither the domain nor any deciding."""
    return " ".join([*_stored_arithmetic(outcome, action), *_stored_rules(outcome)])


def given_in(case: StoredCase) -> dict[str, str]:
    """The record's simple fields. Its documents are shown with their claims."""
    record = case.record if isinstance(case.record, dict) else {}
    if record and case.system == AGENT_TOOLS:  # A reviewer must see all of the input, however long.
        given = {"tool": record["tool"], "input": json.dumps(record["input"], ensure_ascii=False)}
        return given | ({"reason": record["reason"]} if record["reason"] else {})
    return simple_fields(record)


def simple_fields(record: Any) -> dict[str, str]:
    fields = record.items() if isinstance(record, dict) else ()
    return {name: text for name, value in fields if is_simple(value) and (text := spelt(value))}


def is_simple(value: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() == {"amount", "currency"}
    return all(map(is_simple, value)) if isinstance(value, list) else len(str(value)) <= _LONGEST_FIELD


def can_be_rederived(store: Store, case: StoredCase) -> bool:
    """Another case may keep an erased one's documents, and they must not show here."""
    return not case.erased and store.catalogue.is_loaded(case.domain)


def _explained(store: Store, stored: Sequence[StoredCase]) -> Iterator[tuple[Why, Rederived | None]]:
    made = _decisions_of(store, stored)
    found = rederive(store, [made[case.id] for case in stored if can_be_rederived(store, case)])
    rederived = {each.stored.case_id: each for each in found}
    asked = grounds.asked(store.ledger, (question for each in found for question in each.reviewers))
    for case in stored:
        if decided := rederived.get(case.id):
            yield _in_the_domains_words(case, decided, asked), decided
        else:
            yield _as_stored(store, case, made[case.id]), None


def _decisions_of(store: Store, stored: Sequence[StoredCase]) -> dict[str, StoredDecision]:
    """The ones that these cases had when they were loaded, even if they have been decided again since."""
    latest = decisions.decisions_of(store.ledger, (case.id for case in stored), every=False)
    made = {each.case_id: each for each in latest}
    overtaken = [(case.id, case.number) for case in stored if made[case.id].number != case.number]
    return made | {each.case_id: each for each in (decisions.numbered(store.ledger, overtaken) if overtaken else ())}


def _in_the_domains_words(case: StoredCase, decided: Rederived, asked: Mapping[str, grounds.QuestionPut]) -> Why:
    reasons, outcome, facts = decided.reasons, decided.stored.outcome, key_facts(decided)
    opening = reasons.happened[:1] or _in_brief(facts)
    arithmetic, lines = {}, {}
    for part in decided.proposal.parts:
        steps = reasons.arithmetic.get(part.name) or list(_stored_arithmetic(outcome, part.action))
        due = list(progress.still_due(case, part.name))
        arithmetic[part.name] = [*steps, *due]
        lines[part.name] = " ".join([*opening, *steps[-1:], *due])
    return Why(
        title=decided.title,
        caveat=_since(case),
        happened=reasons.happened,
        given={} if reasons.happened else given_in(case),
        rules=[*(reasons.rules or _stored_rules(outcome)), *_rulings(decided, asked)],
        arithmetic={part: steps for part, steps in arithmetic.items() if steps},
        facts=facts,
        documents=key_documents(decided),
        lines=lines,
    )


def _in_brief(facts: Sequence[Quoted]) -> list[str]:
    stated = "; ".join(each.statement for each in facts[:_FACTS_IN_A_LINE])
    return [f"{progress.capitalised(stated)}."] if stated else []


def _rulings(decided: Rederived, asked: Mapping[str, grounds.QuestionPut]) -> Iterator[str]:
    """Answers on this case alone. Those on what a document says stand with the facts."""
    verdicts = (verdict for each in decided.facts.assessments.values() for verdict in each.facts.values())
    of_documents = {question_of(verdict).question for verdict in verdicts}
    for question, reviewer in decided.reviewers.items():
        if question in asked and question not in of_documents:
            fact, reason = asked[question]
            answer = worded(decided, fact, decided.facts.answers[question])
            yield f"{reviewer} ruled on {fact.replace('_', ' ')}: {answer}. The question was: {in_plain_words(reason)}"


def _as_stored(store: Store, case: StoredCase, decision: StoredDecision) -> Why:
    if case.erased:
        obstacle = "Its personal text has been erased"
    elif not store.catalogue.is_loaded(case.domain):
        obstacle = "Its domain is not loaded here"
    else:
        obstacle = "The code that is installed now cannot explain this decision"
    actions = {part["name"]: Action.from_json(part["action"]) for part in decision.parts if part["action"]}
    arithmetic = {
        name: [*_stored_arithmetic(decision.outcome, action), *progress.still_due(case, name)]
        for name, action in actions.items()
    }
    return Why(
        title=plain_title(case.name, case.reference, case.system),
        caveat=f"{obstacle}, so this is only what was stored with the decision. {_since(case)}".strip(),
        given=given_in(case),
        rules=_stored_rules(decision.outcome),
        arithmetic={part: steps for part, steps in arithmetic.items() if steps},
        lines={name: stored_line(decision.outcome, action) for name, action in actions.items()},
    )


def _stored_rules(outcome: Mapping[str, Any]) -> list[str]:
    basis = outcome.get("basis")
    return [f"Under {'; '.join(map(str, basis)) if isinstance(basis, list) else basis}."] if basis else []


def _stored_arithmetic(outcome: Mapping[str, Any], action: Action | None) -> Iterator[str]:
    if action is None:
        return
    if explanation := outcome.get("explanation"):
        yield str(explanation)
    people = action.details.get("passengers")
    if action.amount and isinstance(people, int) and people > 0:
        each = replace(action.amount, amount=action.amount.amount / people) * 1
        if each * people == action.amount:
            yield f"{people} × {each} = {action.amount}."


def _since(case: StoredCase) -> str:
    if case.erased:
        return ""
    if not case.listed:
        return "This is the last decision before the case left the queue."
    return "Something has changed since this decision, and the case is still to be decided again." if case.stale else ""


def _twins(store: Store, case: StoredCase, decided: Rederived) -> list[Twin]:
    named = grounds.with_references(store.ledger, decided.reasons.duplicates, system=case.system, domain=case.domain)
    alike = cases.by_id(store.ledger, (each.case_id for each in case.lookalikes if each.relation == "same"))
    others = [other for other in (named | alike).values() if other.id != case.id][:_TWINS_SHOWN]
    if not others or not decided.reasons.documents:
        return []
    return [Twin(id, why.title, why.documents) for id, why in why_of_each(store, others).items()]
