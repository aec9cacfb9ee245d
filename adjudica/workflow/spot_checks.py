"""Readings drawn at random and put to a reviewer with their values hidden. They hold up nothing."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from more_itertools import map_reduce

from adjudica.core import NOT_STATED, AnswerEntry, Document, Fact, InputError, Money, Value, to_text
from adjudica.ledger import checks, decisions, trials
from adjudica.ledger.checks import Drawn
from adjudica.ledger.samples import SampledFact, token_of
from adjudica.workflow.examinations import REPORTS
from adjudica.workflow.review import SHORTEST_ID
from adjudica.workflow.sampled_texts import SampledText, texts_of
from adjudica.workflow.store import Store
from adjudica.workflow.typed_answers import FAR_ABOVE, parse_answer

UNCLEAR = "unclear"
"""The answer for a text that does not settle the fact. Any value that was read from it is then a miss."""

MOST_AT_ONCE = 2_000
_TOO_LATE = "it has been answered, or its text has been erased"


@dataclass(frozen=True, slots=True, kw_only=True)
class SpotCheck:
    """One fact to read from a text. Besides `spelling`, `not stated` and `unclear` are answers."""

    id: str
    fact: str
    meaning: str
    spelling: str
    choices: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {"choices": list(self.choices)}


@dataclass(frozen=True, slots=True)
class TextToCheck:
    """It shows nothing of what was read, nor of the case."""

    task: str
    document: Document
    drawn_at: datetime
    checks: tuple[SpotCheck, ...]

    def to_json(self) -> dict[str, Any]:
        text = {"kind": self.document.kind, "text": self.document.text, "context": dict(self.document.context)}
        checks = [each.to_json() for each in self.checks]
        return {"task": self.task, **text, "drawn_at": self.drawn_at.isoformat(), "checks": checks}


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    """`fault` says why nothing was recorded. After a miss, `read` is what the readers had, and `cases` were corrected.

    The rest name the patterns that this has changed. One that never decided is `suspended`, and has `lost` nothing.
    """

    id: str
    fault: str = ""
    missed: bool = False
    read: str = ""
    cases: int = 0
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    offered: tuple[str, ...] = ()
    suspended: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {"applied": not self.fault}


class SpotChecks:
    """A check's id may be given by its start."""

    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def waiting(self, *, task: str = "", limit: int | None = None, offset: int = 0) -> list[TextToCheck]:
        """Oldest first. Take them in this order: one that is passed over counts against its readers."""
        drawn = checks.waiting(self._ledger, task=task, limit=limit, offset=offset)
        texts = texts_of(self._store, (each.sample for each in drawn))
        groups = map_reduce(drawn, lambda each: (each.sample.task, each.sample.content))
        return [_to_check(texts[about], group) for about, group in groups.items() if about in texts]

    def count(self) -> dict[str, int]:
        """How many texts wait, by task."""
        return checks.count_waiting(self._ledger)

    def draw(self, texts: int, *, reviewer: str, task: str = "") -> int:
        """Draw so many more of the task's latest texts, or of each task's. Returns how many there were."""
        if not 0 < texts <= MOST_AT_ONCE:
            raise InputError(f"cannot draw {texts} texts", fix=f"Ask for 1 to {MOST_AT_ONCE:,}")
        return checks.draw_more(self._ledger, texts, task=task, reviewer=reviewer)

    def validate(self, id: str, answer: str) -> None:
        """Raises `InputError` unless the answer fits. Nothing is stored, and nothing is given away."""
        sample = self._find(id).sample
        if found := self._text_and_fact(sample):
            _parsed(answer, *found)

    def answer(self, id: str, answer: str, *, reviewer: str) -> Checked:
        """Say what the text itself says. A miss corrects every case that rests on the reading."""
        sample = self._find(id).sample
        if (found := self._text_and_fact(sample)) is None:
            return Checked(id=sample.key, fault=_TOO_LATE)
        token = sample.value or trials.elected(self._ledger, sample)
        right, read = _parsed(answer, *found), self._as_read(sample, token)
        is_absent = found[1].optional and answer.strip().lower() == NOT_STATED
        # Nobody has seen what this answer would move, so a doubtful one only opens the question.
        is_doubtful = not is_absent and (right is None or _is_far_from(read, right))
        is_doubtful |= not token  # No reading shows that it is not mistyped.
        # An answer is kept for good, and erasure must be able to reach personal words.
        is_doubtful |= found[0].task.personal and isinstance(right, str) and not found[1].type.choices
        correction = AnswerEntry(0, withdrawn=True) if is_doubtful else AnswerEntry(0, right)
        recorded = checks.record(self._ledger, sample, right, read=token, correction=correction, reviewer=reviewer)
        if recorded is None:
            return Checked(id=sample.key, fault=_TOO_LATE)
        self._store.redecide_stale()
        news: dict[str, Any] = {kind: tuple(ids) for kind, ids in recorded.news.items()}
        return Checked(
            id=sample.key,
            missed=recorded.missed,
            read=to_text(read) if recorded.missed and read is not None else "",
            cases=recorded.cases,
            **news,
        )

    def _find(self, start: str) -> Drawn:
        found = checks.starting(self._ledger, start, limit=2)
        if len(found) != 1 or len(start) < SHORTEST_ID:
            raise InputError(f"{start!r} does not name one spot check", fix="Copy its id from the list")
        return found[0]

    def _text_and_fact(self, sample: SampledFact) -> tuple[SampledText, Fact] | None:
        text = texts_of(self._store, [sample]).get((sample.task, sample.content))
        fact = text and text.fact(sample.fact)
        return (text, fact) if text and fact else None

    def _as_read(self, sample: SampledFact, token: str) -> Value | None:
        [decision] = decisions.numbered(self._ledger, [(sample.case_id, sample.decision)])
        stored = decisions.reports_of(self._ledger, [decision.evidence])[decision.evidence].get(sample.role)
        reports = REPORTS.validate_python(stored.words["reports"]) if stored else ()
        values = (finding.value for report in reports for finding in report.reading.findings)
        return next((value for value in values if token_of(self._ledger, value) == token), None)


def _to_check(text: SampledText, drawn: list[Drawn]) -> TextToCheck:
    asked = tuple(
        SpotCheck(
            id=each.sample.key,
            fact=each.sample.fact,
            meaning=fact.meaning,
            spelling=fact.type.spelling,
            choices=tuple(map(to_text, fact.type.choices)),
        )
        for each in drawn
        if (fact := text.fact(each.sample.fact))
    )
    return TextToCheck(text.task.name, text.document, drawn[0].at, asked)


def _parsed(answer: str, text: SampledText, fact: Fact) -> Value | None:
    typed = answer.strip().lower()
    if typed in (NOT_STATED, UNCLEAR, "unknown") and typed not in fact.type.choices:
        return None
    return parse_answer(answer, fact.type, [text.money.currency] if text.money else [])


def _is_far_from(read: Value | None, right: Value) -> bool:
    if isinstance(read, Money) and isinstance(right, Money):
        return read.currency != right.currency or _is_far_from(read.amount, right.amount)
    return isinstance(read, Decimal) and isinstance(right, Decimal) and max(read, right) > min(read, right) * FAR_ABOVE
