"""What a rule is given, and what it returns."""

import json
import logging
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

from adjudica.aggregator import Assessment, Facts, World
from adjudica.core import Assignment, Document, Inquiry, Outcome, encodable
from adjudica.engine import Engine
from adjudica.gate.agreement import AGREEMENT, with_order_checked
from adjudica.gate.conversation import Dialogue, PastCall, Utterance
from adjudica.graphs import Examination
from adjudica.specialists import Specialist

_DOCUMENT = "conversation"
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Judgement:
    """What `allow`, `refuse` and `ask` return."""

    verdict: Literal["allow", "refuse", "ask"]
    reason: str = ""


def allow() -> Judgement:
    """The rule has nothing against the call."""
    return Judgement("allow")


def refuse(reason: str) -> Judgement:
    """The model gets the reason as the tool's result."""
    return Judgement("refuse", encodable(reason))


def ask(reason: str) -> Judgement:
    """The reviewer sees the reason. The model is told only that the call waits."""
    return Judgement("ask", encodable(reason).strip() or "its rule asks for a person")


@dataclass(frozen=True)
class Call:
    """A call to a guarded tool. `input` is as the tool will get it, and `earlier` has calls to any tool."""

    tool: str
    input: Mapping[str, Any]
    earlier: tuple[PastCall, ...]
    turns: tuple[Utterance, ...]
    _read: Callable[[Specialist, str, str], Any] = field(repr=False, compare=False)

    def read(self, specialist: Specialist, fact: str, *, scope: str = "") -> Any:
        """A fact from the conversation. If it is open, the rule is run with each value that it could have."""
        return self._read(specialist, fact, scope)

    def agreed(self) -> bool:
        """Whether the agent put this exact change to the customer, and she then agreed to it."""
        has_answered = any(a.speaker == "agent" and b.speaker != "agent" for a, b in pairwise(self.turns))
        return bool(has_answered and self.read(AGREEMENT, "agreed") and self.read(AGREEMENT, "proposed"))


Rule = Callable[[Call], Judgement]


@dataclass(frozen=True)
class Guard:
    """A rule with options. `key` and `look_up` take the tool's input.

    Calls with the same `key` are one call, in whichever conversation.
    `look_up` says what became of a call that was cut off or returned an error: `Outcome("done", result)`,
    `Outcome("refused")` if it certainly did not happen, or None. The call may be running for `timeout` seconds, so
    until then only `done` counts.
    """

    rule: Rule
    key: Callable[[Mapping[str, Any]], object] | None = field(default=None, kw_only=True)
    look_up: Callable[[Mapping[str, Any]], Outcome | None] | None = field(default=None, kw_only=True)
    timeout: float = field(default=300, kw_only=True)


class Hearing:
    """One call before its rule. Each specialist that the rule asks for reads once."""

    def __init__(self, engine: Engine, case: str, tool: str, input: Mapping[str, Any], dialogue: Dialogue) -> None:
        self._engine, self._case, self._tool, self._input, self._dialogue = engine, case, tool, input, dialogue
        self._assessments: dict[str, Assessment] = {}
        self.examinations: tuple[Examination, ...] = ()

    def judge(self, rule: Rule) -> Judgement:
        """A person is asked about an open fact only if the verdict hangs on it."""
        possible: list[Judgement] = []

        def verdict_in(world: World) -> str:
            possible.append(self._apply(rule, world))
            return possible[-1].verdict

        settled = Facts(self._case, self._assessments, {}).settle(verdict_in)
        if settled.value in ("allow", "refuse"):
            return possible[-1]
        doubts = [f"`{fact.key.name}` is open: {fact.reason}" for fact in settled.open]
        reasons = [
            each.reason if each.verdict == "ask" else f"it may have to be refused: {each.reason}"
            for each in possible
            if each.reason
        ]
        return ask("; ".join(dict.fromkeys(doubts + reasons)))

    def _apply(self, rule: Rule, world: World) -> Judgement:
        def read(specialist: Specialist, fact: str, scope: str) -> Any:
            if specialist.name not in self._assessments:
                self._examine(specialist)
            return world.get(specialist.name, fact, scope=scope, document=_DOCUMENT if specialist.per_document else "")

        try:
            judgement = rule(Call(self._tool, deepcopy(self._input), self._dialogue.calls, self._dialogue.turns, read))
        except Exception as error:
            _log.exception("The rule for %s failed, so the call is refused.", self._tool)
            return refuse(f"its rule failed with {type(error).__name__}")
        if isinstance(judgement, Judgement) and judgement.verdict in ("allow", "refuse", "ask"):
            return {"allow": allow(), "refuse": refuse(judgement.reason), "ask": ask(judgement.reason)}[
                judgement.verdict
            ]
        return refuse(f"its rule returned {type(judgement).__name__}, and not allow(), refuse() or ask()")

    def _examine(self, specialist: Specialist) -> None:
        change = " ".join(json.dumps({"tool": self._tool, "input": self._input}, ensure_ascii=False).split())
        document = Document(
            id=_DOCUMENT, kind=specialist.kinds[0], text=f"{self._dialogue.transcript}\nchange: {change}"
        )
        personal = specialist if specialist.personal else replace(specialist, personal=True)
        inquiry = Inquiry((Assignment(personal, (document,), subject=self._case),))
        (examination,) = self._engine.examine([inquiry])[inquiry.key]
        self.examinations += (examination,)
        assessment = examination.assessment
        if specialist is AGREEMENT:
            assessment = with_order_checked(assessment, document.content.text)
        self._assessments[specialist.name] = assessment
