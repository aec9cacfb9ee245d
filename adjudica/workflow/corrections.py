"""Putting a ruling right. A correction is added to the record, and its cases are decided again."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from adjudica.aggregator import Accepted, OpenFact, question_of
from adjudica.core import AnswerEntry, InputError, Money, to_text
from adjudica.engine import Case
from adjudica.ledger import answers, approvals, cases, checks, questions, trials
from adjudica.ledger.answers import Correction, Sources
from adjudica.workflow.review import SHORTEST_ID, Ruling
from adjudica.workflow.sheet_text import terms_in
from adjudica.workflow.store import Store
from adjudica.workflow.typed_answers import Asked

_WITHDRAWN = AnswerEntry(0, withdrawn=True)
_MORE_CHECKS = 5
_CHANGED = "someone has corrected it, or its cases have changed"


class UnknownRuling(InputError):
    """The id names no answer or accepted fact."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Correctable:
    """A reviewer's answer, an accepted fact or a rejection that a case rests on. `by` is the reviewer or the rule."""

    id: str
    kind: Literal["answer", "fact", "rejection"]
    case: str
    case_key: str
    name: str
    about: str
    value: str
    by: str

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Reach:
    """What correcting an answer or a fact would move. Give `seen` with the correction to act on just these cases."""

    fact: OpenFact
    value: str
    """The standing answer or the accepted value. It is empty while the fact is open."""
    cases: int
    seen: str
    case: str
    case_key: str
    """The case that was given, or else the first that the answer moved."""
    resting: Sequence[str] = ()


class Corrections:
    """Each needs a reviewer and a reason. Nothing is sent, and money that was sent is never taken back.

    `case` is a case's id or its reference. An answer is found without it; an accepted fact needs it.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def of(self, case: str) -> list[Correctable]:
        """All that can be corrected in the case."""
        return [each for decided in self._decided(case) for each in self._correctable(decided)]

    def reach(self, id: str, *, case: str = "") -> Reach:
        asked = self._find(id, case)
        resting, seen = answers.reach(self._ledger, asked.fact.question, asked.case.id, _sources(asked))
        value = next((each.value for each in self.of(asked.case.key) if each.id == asked.fact.question), "")
        return Reach(asked.fact, value, len(resting), seen, asked.case.id, asked.case.key, resting)

    def change(
        self,
        id: str,
        answer: str,
        *,
        reviewer: str,
        reason: str,
        case: str = "",
        seen: str | None = None,
        confirmed: bool = False,
    ) -> Ruling:
        """Put another value in place of an answer or an accepted fact."""
        asked = self._find(id, case)
        if not confirmed:
            resting, _ = answers.reach(self._ledger, asked.fact.question, asked.case.id, _sources(asked))
            asked.require_plausible(answer, self._store, self._store.at_hand(resting))
        return self._correct(asked, asked.entry_for(answer), reviewer, reason, seen)

    def withdraw(self, id: str, *, reviewer: str, reason: str, case: str = "", seen: str | None = None) -> Ruling:
        """Take an answer back, or put an accepted fact in doubt. It becomes a question wherever it matters."""
        return self._correct(self._find(id, case), _WITHDRAWN, reviewer, reason, seen)

    def dispute(
        self, case: str, fact: str, answer: str | None = None, *, reviewer: str, reason: str, confirmed: bool = False
    ) -> Ruling:
        """`withdraw` the case's accepted fact of this name or, given an `answer`, `change` it.

        One term of a sheet may be named. Then the whole sheet is withdrawn, or changed in that term.
        """
        correctable = self.of(case)
        found = {each.id: answer for each in correctable if each.kind == "fact" and each.name == fact} or {
            each.id: answer and json.dumps(terms | {fact: answer})
            for each in correctable
            if fact in (terms := terms_in(each.value))
        }
        if len(found) != 1:
            problem = f"{case} has {len(found) or 'no'} accepted facts called {fact!r}"
            raise InputError(problem, fix=f"Find its id with: adjudica review rulings {case}")
        [(id, answer)] = found.items()
        if answer is None:
            return self.withdraw(id, case=case, reviewer=reviewer, reason=reason)
        return self.change(id, answer, case=case, reviewer=reviewer, reason=reason, confirmed=confirmed)

    def reopen(self, case: str, *, reviewer: str, reason: str) -> Ruling:
        """Withdraw the answer that denied the case."""
        _required(reason)
        for decided in self._decided(case):
            given = answers.answers_to(self._ledger, decided.facts.relied_on)
            own = given.keys() - {fact.question for fact in _read_facts(decided)}
            if denials := [question for question in own if _is_denial(given[question].value)]:
                latest = max(denials, key=lambda question: given[question].at)
                return self.withdraw(latest, case=decided.key, reviewer=reviewer, reason=reason)
        return Ruling(case, "no reviewer has denied it")

    def undo_rejection(self, entry: str, *, reviewer: str, reason: str) -> Ruling:
        """The action goes back among the approvals, under a new id."""
        fault = approvals.undo_rejection(self._ledger, entry, reviewer=reviewer, reason=_required(reason))
        self._store.redecide_stale()
        return Ruling(entry, fault, int(not fault))

    def _correct(self, asked: Asked, entry: AnswerEntry, reviewer: str, reason: str, seen: str | None) -> Ruling:
        question = asked.fact.question
        latest = answers.all_answers(self._ledger).latest(question)
        if latest and (latest.withdrawn, latest.value) == (entry.withdrawn, entry.value):
            return Ruling(question, "it is open already" if entry.withdrawn else "that is its answer already")
        correction = Correction(
            question=question,
            fact=asked.fact.fact,
            case_name=asked.case.id,
            sources=_sources(asked),
            entry=entry,
            disputes=latest is None,
            reviewer=reviewer,
            reason=_required(reason),
        )
        moved = answers.correct(self._ledger, correction, seen=seen)
        trials.judge_after_answers(self._ledger, [question])
        if moved is not None and correction.disputes:  # One wrong reading is a reason to look for more.
            checks.draw_more(self._ledger, _MORE_CHECKS, task=asked.fact.specialist, reviewer=reviewer)
        self._store.redecide_stale()
        return Ruling(question, _CHANGED) if moved is None else Ruling(question, cases=moved)

    def _find(self, id: str, case: str) -> Asked:
        """The question as it would be put if it had no answer."""
        if case:
            keys = [stored.id for stored in cases.find(self._ledger, case)]
            id = _one_of(id, {each.id for each in self.of(case) if each.id.startswith(id)})
        else:
            id = _one_of(id, answers.ids_starting(self._ledger, id, limit=2))
            keys = answers.answered_cases(self._ledger, id)
        for key in self._store.at_hand(keys):
            for reopened in self._store.preview([key], {id: _WITHDRAWN}):
                if fact := next(
                    (f for f in (*reopened.proposal.open, *_read_facts(reopened)) if f.question == id), None
                ):
                    return Asked(fact, reopened)
        problem = f"no case rests on {id} any more: later input or a commit has overtaken it"
        raise InputError(problem, fix="See what a case rests on with: adjudica review rulings CASE")

    def _decided(self, case: str) -> list[Case[Any]]:
        keys = [stored.id for stored in cases.find(self._ledger, case) if stored.digest]
        return self._store.preview(self._store.at_hand(keys))

    def _correctable(self, case: Case[Any]) -> Iterator[Correctable]:
        where: dict[str, Any] = {"case": case.id, "case_key": case.key}
        read = {fact.question: fact for fact in _read_facts(case)}
        for id, given in sorted(
            answers.answers_to(self._ledger, {*case.facts.relied_on, *read}).items(), key=lambda each: each[1].at
        ):
            if id in read:
                name, about = read[id].key.name, _about(read[id])
            elif asked := questions.as_asked(self._ledger, id):
                name, about = asked.fact, asked.reason
            yield Correctable(
                id=id, kind="answer", name=name, about=about, value=given.text, by=given.reviewer, **where
            )
        # A preview gives an entry a new id when its amount would change now. The rejection is under the stored one.
        for row in cases.by_id(self._ledger, [case.key])[case.key].actions:
            if row.state == "rejected":
                value = f"{row.action.kind} {row.due or ''}".strip()
                yield Correctable(
                    id=row.entry, kind="rejection", name=row.part, about="", value=value, by=row.reviewer or "", **where
                )
        for assessment in case.facts.assessments.values():
            sheets = {key.document for key, verdict in assessment.facts.items() if question_of(verdict).sheet}
            for key, verdict in assessment.facts.items():
                is_part = key.document in sheets and not question_of(verdict).sheet  # Only the whole is relied on.
                if isinstance(verdict, Accepted) and not is_part:
                    fact, value = verdict.if_disputed, to_text(verdict.value)
                    yield Correctable(
                        id=fact.question,
                        kind="fact",
                        name=fact.key.name,
                        about=_about(fact),
                        value=value,
                        by=verdict.rule,
                        **where,
                    )


def _one_of(start: str, ids: Collection[str]) -> str:
    if len(ids) != 1 or len(start) < SHORTEST_ID:
        problem = f"{start!r} does not name one answer, or one accepted fact of the case that was given"
        raise UnknownRuling(problem, fix="Find its id with: adjudica review rulings CASE")
    return next(iter(ids))


def _read_facts(case: Case[Any]) -> Sequence[OpenFact]:
    """Those that the readers left open, or that a reviewer has ruled on."""
    return [fact for assessment in case.facts.assessments.values() for fact in assessment.open]


def _sources(asked: Asked) -> Sources | None:
    fact = asked.fact
    for examination in asked.case.examinations:
        assignment = examination.assignment
        if fact in asked.case.facts.assessments[assignment.name].open:
            own = (key for key, document in assignment.view.items() if fact.key.document in ("", document.id))
            return Sources(fact.specialist, assignment.subject, frozenset(own))
    return None


def _about(fact: OpenFact) -> str:
    """Two specialists may read a fact of one name from the same document."""
    source = " ".join(filter(None, (fact.subject, fact.key.document)))
    return f"{source} ({fact.specialist})".strip()


def _is_denial(value: object) -> bool:
    return value == "deny" or (isinstance(value, Money) and not value.amount)


def _required(reason: str) -> str:
    if not reason.strip():
        raise InputError("a correction needs a reason", fix="Say why, for the record")
    return reason
