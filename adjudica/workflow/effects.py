"""What a set of decided cases comes to, summed up."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from adjudica.core import Money, totals
from adjudica.engine.runs import Case
from adjudica.workflow.commit_questions import OVERPAYMENT
from adjudica.workflow.store import Reopened
from adjudica.workflow.typed_answers import Asked


@dataclass(frozen=True, slots=True)
class Consequence:
    """One kind of part, over all the cases. `state` is its action's, or `open`, or empty if it asks for nothing.

    The `money` of a `charge` is taken, as a change fee is, and not paid out.
    """

    part: str
    what: str
    state: str
    cases: int
    money: tuple[Money, ...]
    charge: bool = False


@dataclass(frozen=True, slots=True)
class Effect:
    cases: int
    settled: int
    consequences: tuple[Consequence, ...]


class _Kind(NamedTuple):
    part: str
    what: str
    state: str
    charge: bool = False


def effect_on(cases: Sequence[Case[Any]]) -> Effect:
    amounts: defaultdict[_Kind, list[Money | None]] = defaultdict(list)
    summaries: defaultdict[_Kind, set[str]] = defaultdict(set)
    for case in cases:
        actions = {row.part: row for row in case.actions}
        for part in case.proposal.parts:
            row = actions.get(part.name)
            if part.open and part.name == OVERPAYMENT:  # Its summary has the amounts.
                kind = _Kind(part.name, part.summary, "open")
            elif part.open:
                kind = _Kind(part.name, f"waits on {', '.join(sorted({fact.fact for fact in part.open}))}", "open")
            elif row:
                kind = _Kind(part.name, row.action.kind, row.state, charge=bool(row.due and not row.action.payment))
            else:
                kind = _Kind(part.name, part.summary, "")
            amounts[kind].append(row.due if row else None)
            summaries[kind].add(part.summary if row else kind.what)

    def consequence(kind: _Kind) -> Consequence:
        what, money = kind.what, totals(amounts[kind])
        if len(summaries[kind]) == 1 and not money:  # Such as the one flight that all of them take.
            (what,) = summaries[kind]
        return Consequence(kind.part, what, kind.state, len(amounts[kind]), money, kind.charge)

    settled = sum(case.proposal.status == "decided" for case in cases)
    return Effect(len(cases), settled, tuple(map(consequence, amounts)))


def effects_of(
    choices: Sequence[str], asked: Asked, questions: Sequence[str], groups: Sequence[Reopened]
) -> dict[str, Effect]:
    """What each choice would do as the answer to all the `questions`, which are like the one `asked`."""
    suppositions = {answer: dict.fromkeys(questions, asked.entry_for(answer)) for answer in choices}
    effects: dict[str, Effect] = {}
    proposed: dict[str, object] = {}
    for answer, supposing in suppositions.items():
        if asked.fact.specialist:  # Of the many values of a fact that is read, most lead to the same proposals.
            proposed[answer] = [group.parts(supposing) for group in groups]
            if twin := next((other for other in effects if proposed[other] == proposed[answer]), None):
                effects[answer] = effects[twin]
                continue
        effects[answer] = effect_on([case for group in groups for case in group.draft(supposing).cases])
    return effects


def range_paid(effects: Collection[Effect]) -> list[tuple[Money, Money]]:
    """The least and the most that these rival answers pay, in each currency. What all of them pay is not at stake."""
    payouts = [{each for each in effect.consequences if not each.charge} for effect in effects]
    certain = set.intersection(*payouts) if payouts else set()
    sums = [totals(money for each in payout - certain for money in each.money) for payout in payouts]
    ranges = []
    for currency in sorted({money.currency for each in sums for money in each if money.amount}):
        nothing = Money.of(0, currency)
        paid = [next((money for money in each if money.currency == currency), nothing) for each in sums]
        ranges.append((min(paid), max(paid)))
    return ranges
