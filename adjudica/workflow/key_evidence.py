"""The facts and documents that a domain picks out to show why it decided as it did."""

from collections.abc import Iterator
from typing import NamedTuple

from adjudica.aggregator import Accepted, Assessment, OpenFact
from adjudica.aggregator.records import question_of
from adjudica.core import NOT_STATED, Value, to_text
from adjudica.workflow.evidence_account import is_choice
from adjudica.workflow.rederived import Rederived
from adjudica.workflow.sheet_text import briefly

_SHORT = 2000


class Quoted(NamedTuple):
    """A fact with the words that it was read from, or the `reviewer` who settled it. `value` is None while open."""

    fact: str
    value: str | None
    quote: str = ""
    document: str = ""
    reviewer: str = ""

    @property
    def statement(self) -> str:
        return f"{self.fact}: {'not settled' if self.value is None else self.value}"


class Shown(NamedTuple):
    """A whole document. `spans` are the places that were quoted."""

    label: str
    text: str
    spans: list[tuple[int, int]]
    is_scanned: bool

    @property
    def is_short(self) -> bool:
        return len(self.text) <= _SHORT


def key_facts(decided: Rederived) -> list[Quoted]:
    found = (each for assessment in decided.facts.assessments.values() for each in _facts(assessment, decided))
    return list(dict.fromkeys(found))


def key_documents(decided: Rederived) -> list[Shown]:
    claims = [claim for each in decided.facts.assessments.values() for claim in each.claims if not claim.step]

    def spans(key: str) -> list[tuple[int, int]]:
        return [claim.evidence.span for claim in claims if claim.evidence.key == key and claim.evidence.span]

    return [Shown(each.label, each.text, spans(each.key), bool(each.pictures)) for each in decided.reasons.documents]


def worded(decided: Rederived, fact: str, value: Value | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and is_choice(value):
        return decided.domain.label(fact, value)
    return NOT_STATED if value is None else briefly(to_text(value))


def _facts(assessment: Assessment, decided: Rederived) -> Iterator[Quoted]:
    wanted, awaited = decided.reasons.facts, {fact.question for fact in decided.proposal.open}
    # A sheet stands in place of its parts, and a reviewer may have changed any of them.
    on_a_sheet = {key.document for key, verdict in assessment.facts.items() if question_of(verdict).sheet}
    for key, verdict in assessment.facts.items():
        is_a_part = key.document in on_a_sheet and not question_of(verdict).sheet
        if is_a_part or (wanted is not None and key.fact not in wanted):
            continue
        name = " ".join(filter(None, (key.fact, key.scope))).replace("_", " ")
        if isinstance(verdict, Accepted):
            if verdict.value is not None and verdict.claims:
                yield Quoted(name, worded(decided, key.fact, verdict.value), *_quote(verdict, verdict.value))
        elif reviewer := decided.reviewers.get(verdict.question):
            value = decided.facts.answers[verdict.question]
            yield Quoted(name, worded(decided, key.fact, value), *_quote(verdict, value), reviewer)
        elif verdict.question in awaited:
            yield Quoted(name, None)


def _quote(verdict: Accepted | OpenFact, value: Value | None) -> tuple[str, str]:
    backing = (claim.evidence for claim in verdict.claims if claim.value == value and not claim.step)
    return next(((each.quote, each.document) for each in backing), ("", ""))
