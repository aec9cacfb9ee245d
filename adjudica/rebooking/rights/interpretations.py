"""Deciding under every interpretation of the law, and keeping what all of them agree on.

A regime is written as if nothing were in doubt: where something is, it asks its `Interpretation`. So a doubt that
cannot change the result never escalates.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeVar

from adjudica.aggregator.worlds import Assumptions, in_every_world
from adjudica.core import Money
from adjudica.rebooking.rights.dated import Control, RuleTable, Status, UncoveredDateError
from adjudica.rebooking.rights.journeys import Journey

T = TypeVar("T")

Care = Literal["meals", "communications", "hotel"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entitlement:
    """What one regime owes one passenger. Zero and false mean that nothing is owed; None means unsettled.

    Two entitlements are equal when they give the same, whatever their reasons.
    """

    compensation: Money | None
    reimbursement: Money | None
    """For a downgrade, in the fare's currency."""
    refund_right: bool | None
    care: tuple[Care, ...] | None
    """What any interpretation gives, since a meal cannot wait. None only on a date that no table covers."""
    basis: tuple[str, ...] = field(compare=False)
    unsettled: str = field(default="", compare=False)
    """Why something is None; empty when nothing is."""
    possible_compensations: tuple[Money | None, ...] = field(default=(None,), compare=False)
    """What each interpretation gives. None is an amount that cannot be worked out."""


class Award(NamedTuple):
    """What one interpretation gives. None needs a reason in `Interpretation.gaps`."""

    compensation: Money | None
    reimbursement: Money | None
    refund_right: bool | None
    care: tuple[Care, ...] | None = ()


class CauseNeededError(Exception):
    """A regime was run without a cause, and asked for it."""


class Interpretation:
    """One answer to each doubt met so far, and the law cited on the way."""

    def __init__(self, journey: Journey, cause: str | None, assumptions: Assumptions) -> None:
        self._journey, self._cause, self.assumptions = journey, cause, assumptions
        self.basis: list[str] = []
        self.gaps: list[str] = []

    def choose(self, doubt: str, options: Sequence[T]) -> T:
        usual, *others = options
        return self.assumptions.choose(doubt, [*others, usual])  # The last is tried first, so its law is cited first.

    def grants(self, doubt: str) -> bool:
        return self.choose(doubt, (True, False))

    def cite(self, reference: str) -> None:
        self.basis.append(reference)

    def standing(self, table: RuleTable[Any], place: str) -> Status | None:
        standing = table.standing(place, self._journey.day, self._journey.added_airports)
        if standing != "disputed":
            return standing
        return "member" if self.grants(f"it is disputed whether {place} is inside the territory") else None

    def control(self, table: RuleTable[Any]) -> Control:
        """How the regime classes the cause. Ask last, so that the basis names the cause only where it matters."""
        if self._cause is None:
            raise CauseNeededError
        entry = table.classify(self._cause, self._journey.day)
        self.cite(entry.reference)
        if entry.control != "disputed":
            return entry.control
        doubt = f"the cause {self._cause!r} does not by itself say whether the carrier is liable"
        return "within" if self.grants(doubt) else "outside"


def care_while_stranded(journey: Journey) -> tuple[Care, ...]:
    return ("meals", "communications", "hotel") if journey.overnight else ("meals", "communications")


def entitlement_under(
    regime: Callable[[Interpretation], Award | None], journey: Journey, cause: str | None
) -> Entitlement | None:
    """None if the regime applies under no interpretation."""
    outcomes = in_every_world(partial(_interpret, regime, journey, cause))
    awards = [award for _, award in outcomes if award]
    if not awards:
        return None
    first = awards[0]
    nothing = Award(_zero(first.compensation), _zero(first.reimbursement), False)
    results = [(law, award or nothing) for law, award in outcomes]
    compensations, reimbursements, refund_rights, cares = zip(*(award for _, award in results), strict=True)
    reasons = [gap for law, _ in results for gap in law.gaps] + list(_deciding_doubts(results))
    return Entitlement(
        compensation=_agreed(compensations),
        reimbursement=_agreed(reimbursements),
        refund_right=_agreed(refund_rights),
        care=None if None in cares else max(cares, key=len),
        basis=tuple(dict.fromkeys(reference for law, _ in results for reference in law.basis)),
        unsettled="; ".join(dict.fromkeys(reasons)),
        possible_compensations=compensations,
    )


def _interpret(
    regime: Callable[[Interpretation], Award | None], journey: Journey, cause: str | None, assumptions: Assumptions
) -> tuple[Interpretation, Award | None]:
    law = Interpretation(journey, cause, assumptions)
    try:
        return law, regime(law)
    except UncoveredDateError as error:
        if journey.on_time:
            return law, None
        law.gaps.append(str(error))
        return law, Award(None, None, None, None)


def _deciding_doubts(results: Sequence[tuple[Interpretation, Award]]) -> Iterator[str]:
    """The doubts that alone separate two interpretations with different money or refund rights."""
    for (one, its_award), (other, other_award) in combinations(results, 2):
        ours, theirs = one.assumptions.chosen, other.assumptions.chosen
        differences = [doubt for doubt, answer in ours.items() if theirs.get(doubt, answer) != answer]
        if len(differences) == 1 and its_award._replace(care=()) != other_award._replace(care=()):
            yield differences[0]


def _agreed(values: Sequence[T]) -> T | None:
    return values[0] if values.count(values[0]) == len(values) else None


def _zero(money: Money | None) -> Money | None:
    return money and Money.of(0, money.currency)
