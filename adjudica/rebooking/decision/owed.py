"""What the law owes a booking, whatever is known of the cause."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from adjudica.aggregator import Facts, World
from adjudica.core import Money, amount_in
from adjudica.rebooking.causes import CAUSES
from adjudica.rebooking.decision.context import Context
from adjudica.rebooking.decision.fares import ask_amount
from adjudica.rebooking.evidence import cause_role
from adjudica.rebooking.records import CABINS, Flight
from adjudica.rebooking.rights import (
    Care,
    Entitlements,
    Journey,
    Rules,
    entitlements,
    payable,
    refundable,
    reimbursable,
    segment_fare,
)
from adjudica.rebooking.seats import Offer, lands_at
from adjudica.rebooking.trips import Trip, segments

T = TypeVar("T")

_ANY_CAUSE = "operational"  # For questions that no cause can change.
_USUAL_COMPENSATION = 600  # Roughly the top of the scale in euros, pounds or dollars. It only catches slips.
_DIVERSION_DOUBTS = {
    "elsewhere": "The amount depends on whether this diversion counts as a cancellation or as a delay.",
    "rerouted": "The booking lists onward travel after a diversion, so the arrival that was first booked is unknown.",
}


class Owed:
    """A booking's rights, given the whole journey on offer, and whether the passenger took a refund instead."""

    def __init__(self, context: Context, offered: tuple[Flight, ...], *, refunded: bool = False) -> None:
        self._context, self.offered, self._refunded = context, offered, refunded

    def compensation(self, world: World) -> Money:
        trip, amounts = self._context.trip, self._under_each_cause(world, payable)
        if len(amounts) > 1:
            mixed = "The flights were disrupted for causes that the law treats apart."
            return self.ask(world, _DIVERSION_DOUBTS.get(trip.diversion or "", mixed))
        amount = amounts.pop()
        if not trip.intact and not trip.culprits and (amount is None or amount.amount):
            reason = "The connection was sold below the minimum time. No flight is to blame, so no rule clearly pays."
            return self.ask(world, reason)
        if amount is not None:
            return amount
        reasons = {
            f"{name}: {r.unsettled}" for rights in self._rights(world) for name, r in rights.items() if r.unsettled
        }
        return self.ask(world, "; ".join(sorted(reasons)))

    def ask(self, world: World, reason: str) -> Money:
        """A reviewer's compensation, in the currency of a regime that may apply, or else of the fare."""
        rules, fare = self._context.rules, self._context.booking.fare
        currencies = [rules.currency_of(name) for name in self._given(_ANY_CAUSE)[0]]
        at_stake = {currency: Money.of(_USUAL_COMPENSATION, currency) for currency in (*currencies, fare.currency)}
        at_stake[fare.currency] = max(fare, at_stake[fare.currency])
        amount: Money = world.ask("compensation", amount_in(*at_stake.values(), each="passenger"), reason)
        return amount

    def refund_right(self, world: World) -> bool | None:
        rights = self._under_each_cause(world, refundable)
        return rights.pop() if len(rights) == 1 else None

    def care_and_basis(self, facts: Facts) -> tuple[tuple[Care, ...], tuple[str, ...]]:
        """The care due under any cause still possible, since a meal cannot wait, and the law cited under all."""
        seen: list[Entitlements] = []
        facts.settle(lambda world: seen.extend(self._rights(world)))
        return _care_and_basis(tuple(seen))

    def under(self, causes: Iterable[str]) -> list[Entitlements]:
        """The rights under each of these causes. There may be none, when no flight is to blame."""
        possible: list[Entitlements] = []
        for cause in list(causes) or [_ANY_CAUSE]:
            possible += self._given(cause)
        return possible

    def if_to_blame(self) -> Money | None:
        """The compensation for a cause within the airline's control, if the law settles it."""
        possible = self._given(_ANY_CAUSE)
        return payable(possible[0]) if len(possible) == 1 else None

    def _under_each_cause(self, world: World, part: Callable[[Entitlements], T]) -> set[T]:
        # Several unread causes make too many combinations to try, even where no cause could matter.
        if len(self._context.trip.culprits) > 1:
            always = {part(rights) for cause in CAUSES for rights in self._given(cause)}
            if len(always) == 1:
                return always
        return set(map(part, self._rights(world)))

    def _rights(self, world: World) -> list[Entitlements]:
        return self.under([world.get(cause_role(flight), "cause") for flight in self._context.trip.culprits])

    def _given(self, cause: str) -> Sequence[Entitlements]:
        """Under each interpretation of the trip."""
        trip, currency, rules = self._context.trip, self._context.booking.fare.currency, self._context.rules
        possible = _entitlements(trip, self.offered, currency, cause, rules)
        if self._refunded and "CA_APPR" in possible[0]:  # Canada has a flat amount for a refund, whatever was on offer.
            flat = _entitlements(trip, (), currency, cause, rules)[0]["CA_APPR"]
            return [replace(rights, regimes={**rights, "CA_APPR": flat}) for rights in possible]
        return possible


def reimbursement(world: World, context: Context, offer: Offer) -> Money | None:
    """For each new leg flown in a lower cabin, its share of the fare under the law. None without a downgrade."""
    booking, legs = context.booking, context.legs(offer)
    if CABINS.index(offer.cabin) >= CABINS.index(booking.cabin):
        return None
    as_flown = [replace(leg, destination=lands_at(leg)) for leg in legs]  # Or a diverted leg would count twice.
    whole = Journey(
        segments=segments(as_flown, context.settings),
        event="downgrade",
        departure=legs[0].departure,
        arrival=legs[-1].arrival,
        fare=booking.fare,
    )
    total = context.nothing
    for index in range(context.trip.state.flown, len(legs)):
        journey = replace(whole, disrupted=index, fare=segment_fare(booking.fare, whole.segments, index))
        share = reimbursable(entitlements(journey, _ANY_CAUSE, context.rules))
        if share is None or (booking.fare.amount and not share.amount):
            reason = f"No table gives the amount for this move from {booking.cabin} to {offer.cabin}."
            return ask_amount(world, context, "reimbursement", reason)
        total += share
    return total


@lru_cache(maxsize=2**16)
def _entitlements(
    trip: Trip, offered: Sequence[Flight], currency: str, cause: str, rules: Rules
) -> tuple[Entitlements, ...]:
    journeys = trip.interpretations(offered, currency)
    if trip.event == "missed_connection" and len(offered) > len(trip.legs):  # A cancellation gives a refund anyway.
        journeys = tuple(replace(journey, added_connection=True) for journey in journeys)
    return tuple(entitlements(journey, cause, rules) for journey in journeys)


def _care_and_basis(possible: tuple[Entitlements, ...]) -> tuple[tuple[Care, ...], tuple[str, ...]]:
    care = dict.fromkeys(item for rights in possible for right in rights.values() for item in right.care or ())
    cited = [[reference for right in rights.values() for reference in right.basis] for rights in possible]
    basis = [reference for reference in (cited[0] if cited else ()) if all(reference in other for other in cited)]
    return tuple(care), tuple(dict.fromkeys(basis))
