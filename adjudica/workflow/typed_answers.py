"""Reading a reviewer's answer, and noticing one that looks like a slip of the hand."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from adjudica.aggregator import Facts, OpenFact
from adjudica.core import NOT_STATED, AnswerEntry, InputError, Money, Value, ValueType
from adjudica.engine import Case
from adjudica.engine.proposals import proposal_of
from adjudica.files.amounts import read_amount
from adjudica.files.tables import Numbers
from adjudica.workflow.store import Store

SUGGESTED = "suggested"
"""The answer that confirms a question's suggestion."""

FAR_ABOVE = 3
"""An amount over this many times the sum at stake needs a second confirmation."""


class NeedsConfirmation(InputError):
    """The answer is possible, but unlikely. Nothing was stored; give it again with `confirmed=True` if it is right."""


@dataclass(frozen=True, slots=True)
class Asked:
    """A question with one of its cases, whose currency says which dollars or crowns a symbol means."""

    fact: OpenFact
    case: Case[Any]

    def entry_for(self, answer: str) -> AnswerEntry:
        """The answer as it would be recorded. Raises `InputError` if it does not fit."""
        fact = self.fact
        if fact.type is None:
            raise InputError(f"no answer settles this: {fact.reason}", fix="Correct the input and run it again")
        if fact.optional and answer.strip().lower() == NOT_STATED:
            return AnswerEntry(0)
        if answer.strip().lower() == SUGGESTED:
            if fact.suggested is None:
                raise InputError("this question has no suggestion", fix=f"Answer with {fact.type.spelling}")
            return AnswerEntry(0, fact.suggested)
        stakes = [*fact.type.at_stake, self.case.domain.stakes(self.case.record).money]
        return AnswerEntry(0, parse_answer(answer, fact.type, [each.currency for each in stakes if each]))

    def doubt_about(self, answer: str, store: Store, cases: Sequence[str]) -> str:
        """Why a figure that these cases would rest on should be confirmed, if it should."""
        type, entry = self.fact.type, self.entry_for(answer)
        if type is None or not type.figure:
            return ""
        if type.at_stake and isinstance(entry.value, Money):
            return _against(entry.value, type.at_stake)
        return _doubt_about_effect(self.fact, store.preview(cases, {self.fact.question: entry}))

    def require_plausible(self, answer: str, store: Store, cases: Sequence[str]) -> None:
        if doubt := self.doubt_about(answer, store, cases):
            raise NeedsConfirmation(doubt, fix="Nothing was stored. If it is right, give it again and confirm it")


def parse_answer(answer: str, type: ValueType, currencies: Collection[str]) -> Value:
    """Figures are typed as in input files. `currencies` are the likely ones."""
    try:
        return type.parse(_respelt(answer.strip(), type, currencies))
    except InputError as error:
        raise InputError(f"{error.problem}. The answer must be {type.spelling}", fix=error.fix) from error
    except ValueError as error:
        raise InputError(str(error), fix="Answer again") from error


def _doubt_about_effect(fact: OpenFact, answered: Iterable[Case[Any]]) -> str:
    """A figure that is read, such as a policy's limit, may be large for good reason. What counts is what it moves."""
    read = [claim.value for claim in fact.claims if isinstance(claim.value, Money)]
    for case in answered:
        if known := [each for each in (*read, case.domain.stakes(case.record).money) if each]:
            moved = (part.action.amount for part in case.proposal.parts if part.action and part.action.amount)
            unaffected = _moved_without(fact, case)
            if doubt := next(filter(None, (_against(each, known) for each in moved if each not in unaffected)), ""):
                return doubt
    return ""


def _moved_without(fact: OpenFact, case: Case[Any]) -> list[Money | None]:
    others = {question: value for question, value in case.facts.answers.items() if question != fact.question}
    parts = proposal_of(case.domain, case.record, Facts(case.id, case.facts.assessments, others), case.plan).parts
    return [part.action.amount for part in parts if part.action]


def _against(amount: Money, at_stake: Collection[Money]) -> str:
    comparable = [each for each in at_stake if each.currency == amount.currency]
    if not amount.amount:
        return ""
    if not comparable:
        return f"{amount} is in another currency than the {max(at_stake, key=lambda each: each.amount)} at stake"
    return f"{amount} is far above the {max(comparable)} at stake" if max(comparable) * FAR_ABOVE < amount else ""


def _respelt(answer: str, type: ValueType, currencies: Collection[str]) -> str:
    """In the one spelling that the type parses."""
    if type.figure == "number":
        return f"{_number(answer):f}"
    if type.figure != "money" or answer == "0":
        return answer
    if answer.endswith("%"):
        return f"{_number(answer.removesuffix('%').strip()):f}%"
    return str(read_amount(answer, likely=currencies))


def _number(text: str) -> Decimal:
    return Numbers(()).number(text)
