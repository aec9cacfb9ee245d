"""The part of a case's account that says what was read: each fact, with the claims for and against it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from adjudica.core import NOT_STATED, Corners, Document, Picture
from adjudica.ledger import ERASED
from adjudica.ledger.answers import GivenAnswer
from adjudica.workflow.sheet_text import terms_in

Json = dict[str, Any]


class MarkedPicture(NamedTuple):
    """A page's picture, with an outline around each run of quoted words."""

    picture: Picture
    outlines: list[Corners]


@dataclass(frozen=True, slots=True)
class Side:
    """The claims that one version of a document gives one value. `text` is the document's, if it is still there."""

    value: str
    document: str
    verdict: str
    claims: list[Json]
    text: str | None
    pictures: list[MarkedPicture]


@dataclass(frozen=True, slots=True)
class FactAccount:
    name: str
    value: str | None
    rule: str
    question: str
    reason: str
    answer: GivenAnswer | None
    conflicts: list[Json]
    sides: list[Side]

    @property
    def contested(self) -> bool:
        return bool(self.question or self.conflicts) or [side.verdict for side in self.sides] != ["accepted"]


@dataclass(frozen=True, slots=True)
class Source:
    """`spans` are the places that were quoted. `text` is None once it is gone."""

    label: str
    text: str | None
    spans: list[tuple[int, int]]
    pictures: list[MarkedPicture]


@dataclass(frozen=True, slots=True)
class ExaminationAccount:
    """`row` is its entry in the audit trail, and `sources` has its documents by key."""

    row: Json
    facts: list[FactAccount]
    sources: dict[str, Source]


def examination_account(
    row: Json,
    words: Json,
    documents: Mapping[str, Document],
    answers: Mapping[str, GivenAnswer],
    ruled_on: Collection[str],
) -> ExaminationAccount:
    claims: list[Json] = words["claims"] if words else row["claims"]
    sources = {each["key"]: _source(each, documents.get(each["key"]), claims) for each in row["documents"]}
    by_label = {source.label: documents.get(key) for key, source in sources.items()}
    verdicts = {_key(fact): fact for fact in row["facts"]}
    reasons = {_key(fact): fact["reason"] for fact in words.get("open", ())}
    by_fact: dict[tuple[str, str, str], list[Json]] = {key: [] for key in verdicts}
    for claim in claims:
        shared_by_all_documents = (claim["fact"], claim["scope"], "")
        by_fact.setdefault(_key(claim) if _key(claim) in verdicts else shared_by_all_documents, []).append(claim)

    def fact(key: tuple[str, str, str]) -> FactAccount:
        verdict = verdicts.get(key, {})
        disputed = verdict.get("id") in ruled_on
        question = verdict["id"] if disputed else verdict.get("question", "")
        answer, value = answers.get(question), None if disputed else _accepted(verdict, by_fact[key])
        taken = answer.text if answer else value
        return FactAccount(
            name=" · ".join(filter(None, key)),
            value=value,
            rule="" if disputed else verdict.get("rule", ""),
            question=question,
            reason=reasons.get(key, ""),
            answer=answer,
            conflicts=[conflict for conflict in row["conflicts"] if _key(conflict) == key],
            sides=_sides(by_fact[key], taken, by_label),
        )

    facts = {key: fact(key) for key in by_fact}
    # A reviewer's terms stand in place of every part that was read from their document.
    overruled = {key[2]: key for key, each in facts.items() if each.answer and terms_in(each.answer.text)}
    return ExaminationAccount(row, [each for key, each in facts.items() if overruled.get(key[2], key) == key], sources)


def spelt(value: Any) -> str:
    """A stored value as a reviewer would write it."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case {"percent": percent}:
            return f"{percent}%"
        case dict():
            return " ".join(map(spelt, value.values()))
        case list():
            return ", ".join(map(spelt, value))
    return str(value)


def is_choice(text: str) -> bool:
    """Only a name such as `strike_own` is the domain's to word. Other text is a document's or a reviewer's own."""
    return text.isidentifier() and text.islower()


def answer_text(value: Any) -> str:
    return NOT_STATED if value is None else spelt(value) or "none"


def _source(entry: Json, document: Document | None, claims: list[Json]) -> Source:
    label = _label(entry["id"], entry["version"])
    spans = _spans([claim for claim in claims if _label(claim["document"], claim["version"]) == label])
    return Source(label, document.text if document else None, spans, _marked(document, spans))


def _spans(claims: list[Json]) -> list[tuple[int, int]]:
    return [tuple(claim["span"]) for claim in claims if claim["span"]]


def _marked(document: Document | None, spans: list[tuple[int, int]]) -> list[MarkedPicture]:
    if document is None:
        return []
    outlines: defaultdict[int, set[Corners]] = defaultdict(set)
    for span in spans:
        for picture, found in document.outlines(span):
            outlines[picture.page].update(found)
    return [MarkedPicture(picture, sorted(outlines[picture.page])) for picture in document.pictures if picture.jpeg]


def _accepted(verdict: Json, claims: list[Json]) -> str | None:
    if "rule" not in verdict:
        return None
    if verdict["value"] != ERASED:
        return answer_text(verdict["value"])
    # The audit trail never holds personal free text, but the claims do until they are erased.
    values = {spelt(claim["value"]) for claim in claims if claim["status"] != "rejected"}
    return values.pop() if len(values) == 1 else ERASED


def _sides(claims: list[Json], taken: str | None, documents: Mapping[str, Document | None]) -> list[Side]:
    groups: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
    for claim in claims:
        groups[answer_text(claim["value"]), _label(claim["document"], claim["version"])].append(claim)

    def verdict(value: str, own: list[Json]) -> str:
        if all(claim["status"] == "rejected" for claim in own):
            return "rejected"
        if taken is None:
            return "in question"
        return "accepted" if value == taken else "overruled"

    def side(value: str, label: str, own: list[Json]) -> Side:
        document = documents.get(label)
        quoted = [each for each in _marked(document, _spans(own)) if each.outlines]
        return Side(value, label, verdict(value, own), own, document.text if document else None, quoted)

    # In the order of a question's choices, so that each answer stands under its own evidence.
    sides = [side(value, label, own) for (value, label), own in sorted(groups.items())]
    return sorted(sides, key=lambda side: side.verdict == "rejected")


def _key(entry: Json) -> tuple[str, str, str]:
    return entry["fact"], entry["scope"], entry["document"]


def _label(document: str, version: str) -> str:
    return document if version in ("1", "") else f"{document} version {version}"
