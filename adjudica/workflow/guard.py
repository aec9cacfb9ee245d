"""The second guard on money, as a decision meets it: describing each part's debt, and asking about its lookalikes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from adjudica.aggregator import Facts, Settled
from adjudica.core import Action, Answers, Debt, Money, digest, one_of, totals
from adjudica.core.identifiers import plain
from adjudica.core.identity import once_each
from adjudica.engine import Case, History, Part
from adjudica.engine.engine import facts_of
from adjudica.engine.proposals import proposal_of
from adjudica.ledger import StoredCase
from adjudica.ledger.lookalikes import PartDebt
from adjudica.ledger.records import Lookalike
from adjudica.workflow.outstanding import left_to_send

PART = "earlier debt"

_PROCEED_OR_DENY = one_of("proceed", "deny")
_OR_THE_DIFFERENCE = one_of("proceed", "difference", "deny")

Keyed = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class GuardResult:
    """What the guard makes of a part with lookalikes. `note` is added to the proposal.

    The part is `withheld`, or goes ahead less what was `paid_elsewhere`.
    """

    note: Part
    withheld: bool
    paid_elsewhere: tuple[Money, ...] = ()
    denied_by: frozenset[str] = frozenset()
    denied_as_split: bool = False


class DebtWriter:
    """Describes the debts of one batch of cases."""

    def __init__(self, history: History, keyed: Keyed) -> None:
        self._history = history
        self._keyed = keyed
        self._keyed_group = cache(partial(_keyed_marks, keyed))  # A flight's parties share it.
        self._keyed_action: Callable[[Action], str] = once_each(lambda action: keyed(digest(action.to_json())))

    def describe(self, case: Case[Any], *, also: Collection[str] = ()) -> dict[str, PartDebt]:
        """The debts of the parts that ask for something or that a reviewer has ruled on, and `also` of these."""
        parts = {name: Part(name, "") for name in also} | {part.name: part for part in case.proposal.parts}
        answers = frozenset(case.facts.relied_on)
        ruled = set(_ruled_on(case)) if answers else set()
        described = {}
        for name, part in parts.items():
            action = part.action if part.action and not part.action.provisional else None
            if action or name in ruled or name in also:
                debt = case.domain.debt(case.record, case.facts, case.plan, part, self._history)
                payee = action and action.details.get("payee")
                described[name] = PartDebt(
                    debt=self._keyed_debt(debt),
                    action=self._keyed_action(action) if action else "",
                    amount=_payment(part),
                    payee=self._keyed(plain(str(payee))) if payee else "",
                    answers=answers,
                    ruled=name in ruled,
                )
        return described

    def _keyed_debt(self, debt: Debt) -> Debt:
        return replace(
            debt,
            marks=_keyed_marks(self._keyed, debt.marks),
            seeks=None if debt.seeks is None else _keyed_marks(self._keyed, debt.seeks),
            group=self._keyed_group(frozenset(debt.group)),
            kin=debt.kin and self._keyed(debt.kin),
        )


def _keyed_marks(keyed: Keyed, marks: Collection[str]) -> frozenset[str]:
    return frozenset(map(keyed, marks))


def examine(part: Part, asks: PartDebt, before: StoredCase, facts: Facts) -> GuardResult | None:
    """None if nothing stands against the part. `outstanding` deals with a rejection in its own case."""
    found = [each for each in before.lookalikes if each.part == part.name]
    doubts = [each for each in found if each.how != "rejected" or each.relation in ("same", "split")]
    if not part.action or not doubts or any(each.relation == "repeated" for each in found):
        return None
    changed = any(each.relation == "changed" for each in doubts)
    is_unsent = left_to_send(part.action, before.operations, part.name)
    if not changed and not is_unsent:
        return None

    paid = _paid_for_the_same(doubts, asks.amount)
    reason = _reason(part, doubts)
    if changed:  # An answer holds for one reason, and must not cover the next thing that is claimed under this id.
        reason += f" This is version {digest(sorted(asks.debt.marks))[:6]} of the case."
    ruling = _ask(facts, asks.debt.question, reason, with_difference=bool(paid))
    if ruling.open:
        return GuardResult(Part(PART, f"{part.name} waits for review", open=ruling.open), withheld=True)
    if ruling.value == "deny":
        note = Part(PART, f"{part.name} is not sent: it is not a debt of its own")
        relations = {each.relation for each in doubts}
        as_split = "split" in relations and "same" not in relations
        return GuardResult(note, withheld=True, denied_by=frozenset(facts.relied_on), denied_as_split=as_split)
    if ruling.value == "difference":
        return GuardResult(Part(PART, f"{part.name} is reduced by the {paid[0]} paid before"), False, paid)
    outcome = "goes ahead" if is_unsent else "has nothing left to send under this id"
    return GuardResult(Part(PART, f"{part.name} {outcome}: a reviewer has seen the earlier debt"), withheld=False)


def as_ruled(asks: PartDebt, held: GuardResult) -> PartDebt:
    """A part that a reviewer has denied as a duplicate is on the record as such."""
    if not held.denied_by:
        return replace(asks, cleared=not held.withheld)
    answers = asks.answers | held.denied_by
    return replace(asks, answers=answers, ruled=True, denied_as_duplicate=True, denied_as_split=held.denied_as_split)


def _ruled_on(case: Case[Any]) -> Iterator[str]:
    """The settled parts that would be open, or pay another amount, had no reviewer answered."""
    unaided = proposal_of(case.domain, case.record, facts_of(case.id, case.examinations, Answers()), case.plan)
    without = {part.name: part for part in unaided.parts}
    for part in case.proposal.parts:
        is_final = not part.open and not (part.action and part.action.provisional)
        if is_final and (other := without.get(part.name)) and (other.open or _payment(other) != _payment(part)):
            yield part.name


def _payment(part: Part) -> Money | None:
    return part.action.amount if part.action and part.action.payment else None


def _paid_for_the_same(doubts: Sequence[Lookalike], amount: Money | None) -> tuple[Money, ...]:
    """Their sum, if all are payments of what could be this very debt, and it is less than is now owed."""
    paid = totals(each.amount for each in doubts)
    all_paid = all((each.relation, each.how) == ("same", "paid") for each in doubts)
    in_one_currency = amount is not None and [each.currency for each in paid] == [amount.currency]
    return paid if all_paid and amount and in_one_currency and paid[0] < amount else ()


def _ask(facts: Facts, name: str, reason: str, *, with_difference: bool) -> Settled[str]:
    choices = _OR_THE_DIFFERENCE if with_difference else _PROCEED_OR_DENY
    return facts.settle(lambda world: world.ask(name, choices, reason))


def _reason(part: Part, doubts: Sequence[Lookalike]) -> str:
    what = f"This {part.name} of {amount}" if (amount := _payment(part)) else f"This change to the {part.name}"
    return f"{what} may not be owed. " + " ".join(map(_sentence, doubts))


def _sentence(earlier: Lookalike) -> str:
    amount, about = earlier.amount, f" ({earlier.about})" if earlier.about else ""
    done = {
        "paid": f"{amount} was paid",
        "rejected": f"{earlier.reviewer} rejected {amount or 'the change'}",
        "ruled": f"a reviewer's answer allowed {amount or 'nothing'}",
    }[earlier.how]
    why = {
        "same": f"for {earlier.case_name}{about}, which could be the same debt",
        "split": f"for {earlier.case_name}{about}, whose party has since lost people who could be these",
        "changed": "for this case, to another payee or for other things. A new debt needs an id of its own",
    }.get(earlier.relation, "for this case, whose input has since changed")
    return f"On {earlier.day}, {done} {why}."
