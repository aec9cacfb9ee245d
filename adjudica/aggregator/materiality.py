"""Escalate only what matters: decide under every value left open, and go ahead if it always comes out the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar

from adjudica.aggregator.records import Accepted, Assessment, FactKey, OpenFact
from adjudica.aggregator.worlds import Assumptions, TooManyWorlds, in_every_world
from adjudica.core import Answers, Document, Value, ValueType, digest

T = TypeVar("T")

MAX_COMBINATIONS = 64


@dataclass(frozen=True, slots=True)
class Settled(Generic[T]):
    """A decision's one possible value, or None with the open facts that it hangs on."""

    value: T | None
    open: tuple[OpenFact, ...] = ()


@dataclass(frozen=True, slots=True)
class Facts:
    """A case's assessments by assignment name, and reviewers' answers by question."""

    case: str
    assessments: Mapping[str, Assessment]
    answers: Mapping[str, Value | None]
    relied_on: set[str] = field(default_factory=set, compare=False)
    """The questions whose answers have been used so far."""

    def answer(self, question: str) -> Value | None:
        self.relied_on.add(question)
        return self.answers[question]

    def certain(self) -> "World":
        """A world for reading only what `is_settled`."""
        return World(self, Assumptions({}, room=-1), {})

    def settle(self, decide: Callable[["World"], T]) -> Settled[T]:
        """Run `decide` in every world that the open facts it looks at allow. It must be pure."""
        consulted: dict[str, OpenFact] = {}
        try:
            first, *others = in_every_world(partial(self._outcome, decide, consulted), limit=MAX_COMBINATIONS)
        except TooManyWorlds:
            return Settled(None, tuple(consulted.values()))
        if others and any(outcome != first for outcome in others):
            return Settled(None, tuple(consulted.values()))
        return Settled(None, (first,)) if isinstance(first, OpenFact) else Settled(first)

    def reconsider(self, decide: Callable[["World"], T]) -> Settled[T] | None:
        """For what has been sent: `settle`, if a reviewer has corrected something that it rests on, or else None."""
        apart = replace(self, relied_on=set())
        settled = apart.settle(decide)
        self.relied_on.update(apart.relied_on)
        questions = apart.relied_on | {fact.question for fact in settled.open}
        is_corrected = isinstance(self.answers, Answers) and any(map(self.answers.is_corrected, questions))
        return settled if is_corrected else None

    def _outcome(
        self, decide: Callable[["World"], T], consulted: dict[str, OpenFact], assumptions: Assumptions
    ) -> T | OpenFact:
        try:
            return decide(World(self, assumptions, consulted))
        except _Escalation as escalation:
            return escalation.fact


@dataclass(slots=True)
class World:
    """One way that the facts could be. A decision function reads them here and never sees that one is open."""

    facts: Facts
    _assumptions: Assumptions
    _consulted: dict[str, OpenFact]

    def get(self, assignment: str, fact: str, *, scope: str = "", document: str = "") -> Any:
        """The fact's value, or None if it is optional and not stated. An unknown name or scope is a `LookupError`."""
        assessment, key = self.facts.assessments[assignment], FactKey(fact, scope, document)
        verdict = assessment.facts.get(key)
        if verdict is None:
            assessment.require_declared(key)
            return None
        if isinstance(verdict, Accepted):
            return verdict.value
        if verdict.question in self.facts.answers:
            return self.facts.answer(verdict.question)
        self._consulted[verdict.question] = verdict
        return self._assumptions.choose(verdict.question, verdict.candidates)

    def is_settled(self, assignment: str, fact: str, *, scope: str = "", document: str = "") -> bool:
        """Whether `get` needs no assumption. Testing settled conditions first can make an open one irrelevant."""
        assessment, key = self.facts.assessments[assignment], FactKey(fact, scope, document)
        verdict = assessment.facts.get(key)
        if verdict is None:
            assessment.require_declared(key)
        return not isinstance(verdict, OpenFact) or verdict.question in self.facts.answers

    def documents(self, assignment: str) -> tuple[Document, ...]:
        """The versions in force. There are none for an assignment that this case does not have."""
        assessment = self.facts.assessments.get(assignment)
        return assessment.in_force if assessment else ()

    def ask(self, fact: str, type: ValueType, reason: str) -> Any:
        """A reviewer's ruling on this case alone. Until there is one for this very reason, the decision escalates."""
        question = digest(self.facts.case, fact, reason)
        if question in self.facts.answers:
            return self.facts.answer(question)
        raise _Escalation(OpenFact(key=FactKey(fact), reason=reason, question=question, type=type))

    def escalate(self, fact: str, reason: str) -> NoReturn:
        """Stop for a reason that no answer can mend, only new input."""
        raise _Escalation(OpenFact(key=FactKey(fact), reason=reason, question=digest(self.facts.case, fact, reason)))


class _Escalation(BaseException):
    """Not an `Exception`, so that a decision function's own error handling cannot swallow it."""

    def __init__(self, fact: OpenFact) -> None:
        self.fact = fact
