"""An open question with its cases, loaded once however much is asked about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from adjudica.core import AnswerEntry, InputError
from adjudica.engine.runs import Case
from adjudica.ledger import questions
from adjudica.ledger.answers import SuggestedAnswer
from adjudica.workflow.effects import Effect, effect_on, effects_of
from adjudica.workflow.store import Reopened, Store, Supposed
from adjudica.workflow.suggestions import each_once, suggestions_beside
from adjudica.workflow.typed_answers import Asked


@dataclass(frozen=True)
class OpenQuestion:
    """It does not follow the ledger, so it serves one page or one command. Nothing here is stored."""

    store: Store
    asked: Asked
    _loaded: dict[frozenset[str], list[Reopened]]

    @cached_property
    def waiting(self) -> list[str]:
        return waiting_on(self.store, self.asked.fact.question)

    def preview(self, answer: str | None = None) -> list[Case[Any]]:
        supposing = {} if answer is None else {self.asked.fact.question: self.asked.entry_for(answer)}
        return self._decided(self.waiting, supposing)

    def doubt(self, answer: str) -> str:
        return self.asked.doubt_about(answer, self.store, self.waiting)

    def effects(self, choices: Sequence[str]) -> dict[str, Effect]:
        return effects_of(choices, self.asked, [self.asked.fact.question], self._reopened(self.waiting))

    def suggestions(self) -> list[SuggestedAnswer]:
        return each_once(suggestions_beside(self.asked.fact, self.asked.case))

    def effect_of_confirming(self) -> Effect:
        suggested = suggestions_beside(self.asked.fact, self.asked.case)
        confirmed = {each.question: AnswerEntry(0, each.value) for each in suggested}
        return effect_on(self._decided(waiting_on(self.store, self.asked.fact.question, *confirmed), confirmed))

    def _decided(self, keys: Sequence[str], supposing: Supposed) -> list[Case[Any]]:
        return [case for group in self._reopened(keys) for case in group.draft(supposing).cases]

    def _reopened(self, keys: Sequence[str]) -> list[Reopened]:
        if (these := frozenset(keys)) not in self._loaded:
            self._loaded[these] = list(self.store.reopen(keys))
        return self._loaded[these]


def waiting_on(store: Store, *asked: str) -> list[str]:
    return store.at_hand(questions.waiting_cases(store.ledger, *asked))


def find_open(store: Store, question: str) -> OpenQuestion | None:
    """By its whole id."""
    example = _one_waiting_on(store, question)
    first = list(store.reopen(example))
    found = (Asked(fact, case) for group in first for case in group.draft({}).cases for fact in case.proposal.open)
    if asked := next((each for each in found if each.fact.question == question), None):
        return OpenQuestion(store, asked, {frozenset(example): first})
    if example:  # An upgrade has changed what these cases ask, so the queue must catch up.
        store.redecide(waiting_on(store, question))
    return None


def _one_waiting_on(store: Store, question: str) -> list[str]:
    """Thousands may wait, and any that is at hand can say what is asked."""
    first = questions.first_waiting(store.ledger, question)
    return [first.id] if first and store.catalogue.is_loaded(first.domain) else waiting_on(store, question)[:1]


def require_open(store: Store, question: str) -> OpenQuestion:
    if found := find_open(store, question):
        return found
    raise InputError(f"no case waits on the question {question}", fix="List the queue again")
