"""A sheet laid out for a reviewer: each term with its value and its evidence, beside the document."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from adjudica.aggregator import FactKey, OpenFact
from adjudica.core import NOT_STATED, AnswerEntry, Claim, Document, Doubt, Fact, Report, Sheet, to_text
from adjudica.core.reports import EMBEDDED
from adjudica.ledger import answers, questions
from adjudica.workflow.corrections import Reach
from adjudica.workflow.desk import Desk
from adjudica.workflow.effects import Effect, effect_on
from adjudica.workflow.sheet_text import terms_in

_MOST_EMBEDDED_DOUBTS = 2  # A grammar may doubt every sentence of a long document.


class Quote(NamedTuple):
    """`start` and `page` are None if it is not in the document. Each of its `readers` comes with any caveat."""

    text: str
    start: int | None
    page: int | None
    readers: list[str]


class Rival(NamedTuple):
    """One value that was read for a term."""

    value: str
    quotes: list[Quote]


@dataclass(frozen=True, slots=True)
class Term:
    """`value` is empty if it has none. A blank must not settle an `undecided` one, since a reader saw something."""

    name: str
    scope: str
    value: str
    rivals: list[Rival]
    doubts: list[str]
    undecided: bool
    is_prominent: bool


@dataclass(frozen=True, slots=True)
class TermGroup:
    """A fact with a term for each scope. `doubts` are those that name none of its scopes."""

    fact: Fact
    terms: list[Term]
    doubts: list[str]


@dataclass(frozen=True, slots=True)
class Worksheet:
    """`standing` is the answered or accepted value, and empty while the sheet is open. `cases` rest or wait on it."""

    fact: OpenFact
    sheet: Sheet
    document: Document
    parts: list[TermGroup]
    standing: str
    cases: list[str]
    seen: str

    @property
    def terms(self) -> list[Term]:
        return [term for part in self.parts for term in part.terms]

    @property
    def values(self) -> dict[str, str]:
        return {term.name: term.value for term in self.terms if term.value}

    def spell(self, typed: Mapping[str, str]) -> str:
        """The answer that these terms make. Raises `ValueError` if they make none."""
        stated = {name: text for name, text in typed.items() if text and text.lower() != NOT_STATED}
        return to_text(self.sheet.fact.type.parse(json.dumps(stated)))

    def fault_in(self, name: str, text: str) -> str:
        """What is wrong with one term by itself. A sheet's type reports that as `name: problem`."""
        try:
            self.spell({name: text})
        except ValueError as error:
            about, _, problem = str(error).partition(": ")
            return problem if about == name else ""
        return ""

    def effect(self, desk: Desk, answer: str) -> Effect:
        """What an answer from `spell` would do. Nothing is stored."""
        return effect_on(desk.store.preview(self.cases, {self.fact.question: AnswerEntry(0, answer)}))


def open_worksheet(desk: Desk, question: str) -> Worksheet | None:
    """For an open question, by its whole id. None unless it asks for a sheet."""
    seen = desk.review.version_token(question)
    return worksheet_for(desk, desk.review.evidence(question), seen)


def worksheet_for(desk: Desk, fact: OpenFact, seen: str) -> Worksheet | None:
    """`seen` is the question's version token, from before its fact was read."""
    if fact.sheet is None:
        return None
    waiting = desk.store.at_hand(questions.waiting_cases(desk.ledger, fact.question))
    document, reports = _reading(desk, fact, waiting[0])
    return Worksheet(fact, fact.sheet, document, _parts(fact, fact.sheet, reports, ""), "", waiting, seen)


def settled_worksheet(desk: Desk, reach: Reach) -> Worksheet | None:
    """For a correction. None unless it is of a sheet."""
    fact = reach.fact
    if fact.sheet is None:
        return None
    document, reports = _reading(desk, fact, reach.case_key)
    sources = answers.Sources(fact.specialist, fact.subject, frozenset({document.key}))
    resting, _ = answers.reach(desk.ledger, fact.question, reach.case, sources)
    parts = _parts(fact, fact.sheet, reports, reach.value)
    return Worksheet(fact, fact.sheet, document, parts, reach.value, desk.store.at_hand(resting), reach.seen)


def draft_of(fact: OpenFact, standing: str = "") -> dict[str, str]:
    """The terms that a reviewer starts from."""
    return terms_in(standing) if standing else {name: to_text(value) for name, value in fact.draft}


def _reading(desk: Desk, fact: OpenFact, case_key: str) -> tuple[Document, list[Report]]:
    [case] = desk.store.preview([case_key])
    return next(
        (document, [report for report in examination.reports if report.document == key])
        for examination in case.examinations
        if (examination.assignment.specialist.name, examination.assignment.subject) == (fact.specialist, fact.subject)
        for key, document in examination.assignment.view.items()
        if document.id == fact.key.document and document in examination.assessment.in_force
    )


def _parts(asked: OpenFact, sheet: Sheet, reports: Sequence[Report], standing: str) -> list[TermGroup]:
    values = draft_of(asked, standing)
    claims: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in asked.claims:
        claims[FactKey(claim.fact, claim.scope).name].append(claim)
    doubts: defaultdict[str, list[tuple[Report, Doubt]]] = defaultdict(list)
    for report in reports:
        for doubt in report.reading.doubts:
            doubts[FactKey(doubt.fact, doubt.scope).name].append((report, doubt))

    def doubts_on(name: str) -> list[str]:
        by_a_model = {f"{report.route}: {doubt.reason}": report.by_model for report, doubt in doubts[name]}
        # That an embedded reader could not read a term is no news beside a model's quote.
        is_read_by_a_model = any(claim.family not in EMBEDDED for claim in claims[name])
        embedded = [] if is_read_by_a_model else [doubt for doubt in by_a_model if not by_a_model[doubt]]
        return [doubt for doubt in by_a_model if by_a_model[doubt]] + embedded[:_MOST_EMBEDDED_DOUBTS]

    def term(fact: Fact, scope: str) -> Term:
        name = FactKey(fact.name, scope).name
        value, rivals = values.get(name, ""), _rivals(claims[name])
        is_claimed = len(rivals) > 1 or any(not claim.tentative for claim in claims[name])
        is_doubted = any(report.by_model for report, _ in doubts[name])
        undecided = not (standing or value) and (is_claimed or is_doubted)
        is_prominent = bool(value or rivals or doubts[name]) or not fact.optional
        return Term(name, scope, value, rivals, doubts_on(name), undecided, is_prominent)

    return [
        TermGroup(fact, [term(fact, scope) for scope in fact.scopes], [] if "" in fact.scopes else doubts_on(fact.name))
        for fact in sheet.parts
    ]


def _rivals(claims: Sequence[Claim]) -> list[Rival]:
    by_value: defaultdict[str, dict[str, Quote]] = defaultdict(dict)
    for claim in sorted(claims, key=lambda claim: claim.status == "rejected"):
        evidence, reader = claim.evidence, _reader(claim)
        new = Quote(evidence.quote, evidence.span[0] if evidence.span else None, evidence.page, [])
        quote = by_value[to_text(claim.value)].setdefault(evidence.quote, new)
        if reader not in quote.readers:
            quote.readers.append(reader)
    return [Rival(value, list(quotes.values())) for value, quotes in by_value.items()]


def _reader(claim: Claim) -> str:
    if claim.status == "rejected":
        return f"{claim.route} (rejected: {claim.reason})"
    if claim.record == "differs":
        return f"{claim.route} (disputed: {claim.reason})"
    if claim.uncertainty:
        return f"{claim.route} (unsure: {claim.uncertainty})"
    return f"{claim.route} (only a hint)" if claim.tentative else claim.route
