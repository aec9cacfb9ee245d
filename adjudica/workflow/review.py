"""The review queue: questions to answer, and exact proposals to approve or reject."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from adjudica.aggregator import OpenFact
from adjudica.core import InputError
from adjudica.engine.runs import Case
from adjudica.ledger import Approval, Question, answers, approvals, batch_id, questions, queue, systems, trials
from adjudica.ledger.answers import SuggestedAnswer
from adjudica.workflow.effects import Effect, effects_of
from adjudica.workflow.open_question import OpenQuestion, find_open, require_open, waiting_on
from adjudica.workflow.store import Store
from adjudica.workflow.suggestions import all_but, suggestions_beside
from adjudica.workflow.typed_answers import Asked

SHORTEST_ID = 6
_TOO_LATE = "it has been answered, or its cases have changed"


@dataclass(frozen=True, slots=True)
class Ruling:
    """What a reviewer's action did. `fault` says why it did nothing; `cases` counts those that it moved."""

    id: str
    fault: str = ""
    cases: int = 0

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "applied": not self.fault, "fault": self.fault, "cases": self.cases}


class Review:
    """Nothing here writes to a target system; the next commit does. A question's id may be given by its start."""

    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def questions(
        self, *, domain: str = "", system: str = "", limit: int | None = None, offset: int = 0
    ) -> list[Question]:
        self._store.redecide_stale()
        return questions.open_questions(
            self._ledger, domain=domain, system=self._named(system), limit=limit, offset=offset
        )

    def approvals(
        self, *, domain: str = "", system: str = "", limit: int | None = None, offset: int = 0
    ) -> list[Approval]:
        self._store.redecide_stale()
        return approvals.awaiting(self._ledger, domain=domain, system=self._named(system), limit=limit, offset=offset)

    def entry(self, id: str) -> Question | Approval:
        """The question or approval with this id, as it is listed."""
        self._store.redecide_stale()
        if found := approvals.find(self._ledger, id) or questions.find(self._ledger, self._full_id(id)):
            return found
        raise InputError(f"no case waits on the question {id}", fix="List the queue again")

    def case(self, approval: Approval) -> Case[Any]:
        """The case that asks for the approval, with its proposal, claims and conflicts."""
        if found := self._store.preview([approval.entry.case_id]):
            return found[0]
        raise InputError(f"the case {approval.case} has been erased", fix="List the queue again")

    def evidence(self, question: str) -> OpenFact:
        """The open fact with its competing claims."""
        return self._require_open(question).asked.fact

    def preview(self, question: str, answer: str | None = None) -> list[Case[Any]]:
        """The cases that wait on the question, as they are or as the answer would leave them. Nothing is stored."""
        return self._require_open(question).preview(answer)

    def doubt(self, question: str, answer: str) -> str:
        """Why the answer would need a second confirmation, if it would."""
        return self._require_open(question).doubt(answer)

    def version_token(self, *asked: str) -> str:
        """Names the waiting cases as they are now. Take it before a preview, and give it as `seen` with the answer."""
        return questions.version_token(self._ledger, *asked)

    def effects(self, asked: Sequence[str], choices: Sequence[str]) -> dict[str, Effect]:
        """What each answer to a question, or to several like questions, would do to all their cases."""
        asked, shared = self._shared(asked)
        if shared is None:
            raise InputError(_TOO_LATE, fix="List the queue again")
        return effects_of(choices, shared, asked, list(self._store.reopen(waiting_on(self._store, *asked))))

    def answer(
        self,
        question: str,
        answer: str,
        *,
        reviewer: str,
        note: str = "",
        seen: str | None = None,
        confirmed: bool = False,
    ) -> Ruling:
        """Settle every case that waits on the question. The answer stands until it is corrected.

        The answer `suggested` confirms the question's suggestion. An amount far above the sum at stake raises
        `NeedsConfirmation`, unless it is `confirmed`.
        """
        return self.answer_all([question], answer, reviewer=reviewer, note=note, seen=seen, confirmed=confirmed)

    def answer_all(
        self,
        asked: Sequence[str],
        answer: str,
        *,
        reviewer: str,
        note: str = "",
        seen: str | None = None,
        confirmed: bool = False,
    ) -> Ruling:
        """Give one answer to like questions, named by their whole ids: to all of them, or to none."""
        asked, shared = self._shared(asked)
        if shared is None:
            return Ruling(asked[0], _TOO_LATE)
        values = dict.fromkeys(asked, shared.entry_for(answer).value)
        if not confirmed:
            shared.require_plausible(answer, self._store, waiting_on(self._store, *asked))
        cases = answers.record(self._ledger, values, reviewer=reviewer, note=note, seen=seen)
        trials.judge_after_answers(self._ledger, values)
        self._store.redecide_stale()  # The answer takes effect here: recording it has marked its cases stale.
        return Ruling(asked[0], "" if cases else _TOO_LATE, cases)

    def suggestions(self, question: str) -> list[SuggestedAnswer]:
        """What readers suggest for each open fact of the document that the question is about."""
        return self._require_open(question).suggestions()

    def effect_of_confirming(self, question: str) -> Effect:
        return self._require_open(question).effect_of_confirming()

    def confirm(
        self, question: str, *, reviewer: str, note: str = "", seen: str | None = None, without: Collection[str] = ()
    ) -> Ruling:
        """Give each of the question's `suggestions` as its answer: all of them, or none.

        Those named in `without` stay open, and are asked if they matter.
        """
        question = self._full_id(question)
        seen = seen or self.version_token(question)
        if (asked := self._open(question)) is None or seen != self.version_token(question):
            return Ruling(question, _TOO_LATE)
        if not (suggestions := suggestions_beside(asked.fact, asked.case)):
            return Ruling(question, "nothing is suggested in its document")
        if not (suggestions := all_but(without, suggestions)):
            return Ruling(question, "every suggestion was left out")
        cases = answers.confirm(self._ledger, question, suggestions, reviewer=reviewer, note=note, seen=seen)
        trials.judge_after_answers(self._ledger, (each.question for each in suggestions))
        self._store.redecide_stale()
        return Ruling(question, "" if cases else _TOO_LATE, cases)

    def approve(self, entries: Sequence[str], *, reviewer: str, note: str = "") -> list[Ruling]:
        return self._rule(entries, True, reviewer, note)

    def reject(self, entries: Sequence[str], *, reviewer: str, note: str = "") -> list[Ruling]:
        """Nothing is sent for a rejected entry. One that is ready or approved can be rejected until it is sent."""
        return self._rule(entries, False, reviewer, note)

    def approve_batch(
        self, batch: str, *, reviewer: str, note: str = "", domain: str = "", system: str = ""
    ) -> list[Ruling]:
        """Approve the list that `batch_id` named, if it is still exactly the list of waiting approvals."""
        listed = self.approvals(domain=domain, system=system)
        if batch_id(listed) != batch:
            return [Ruling(batch, "the list has changed since it was shown")]
        return self.approve([approval.id for approval in listed], reviewer=reviewer, note=note)

    def _rule(self, entries: Sequence[str], approve: bool, reviewer: str, note: str) -> list[Ruling]:
        self._store.redecide_stale()
        faults = approvals.rule_on(self._ledger, entries, approve=approve, reviewer=reviewer, note=note)
        self._store.redecide_stale()  # The rest of a rejected case now needs approval.
        return [Ruling(entry, fault, int(not fault)) for entry, fault in faults.items()]

    def _shared(self, asked: Sequence[str]) -> tuple[list[str], Asked | None]:
        """The questions' whole ids, and the fact that they ask for if all of them are open and alike."""
        ids = [self._full_id(asked[0]), *asked[1:]]
        alike = len(ids) == 1 or set(ids) <= queue.members(self._ledger, queue.QueueFilter(like=ids[0]))
        return ids, self._open(ids[0]) if alike else None

    def _named(self, system: str) -> str:
        return system and systems.name_of(self._ledger, system)

    def _require_open(self, question: str) -> OpenQuestion:
        return require_open(self._store, self._full_id(question))

    def _open(self, question: str) -> Asked | None:
        found = find_open(self._store, question)
        return found.asked if found else None

    def _full_id(self, start: str) -> str:
        found = questions.ids_starting(self._ledger, start, limit=2)
        if len(found) != 1 or len(start) < SHORTEST_ID:
            raise InputError(f"{start!r} does not name one entry of the queue", fix="Copy its id from the queue")
        return found[0]
