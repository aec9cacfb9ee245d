"""Which regime pays, when more than one owes compensation or may."""

from collections.abc import Mapping
from itertools import product

from adjudica.core import Money
from adjudica.rebooking.rights.dated import EuroRates
from adjudica.rebooking.rights.interpretations import Entitlement

Amounts = Mapping[str, Money | None]
"""By regime, in their order. None is an amount that cannot be worked out."""


def best_paying(regimes: Mapping[str, Entitlement], rates: Mapping[str, EuroRates]) -> str | None:
    """The first that no other clearly exceeds. None if that depends on how an unsettled regime turns out."""
    outcomes = product(*map(_possible, regimes.values()))
    first, *others = {_best(dict(zip(regimes, amounts, strict=True)), rates) for amounts in outcomes}
    return None if others else first


def _possible(right: Entitlement) -> set[Money | None]:
    return set(right.possible_compensations) if right.compensation is None else {right.compensation}


def _best(amounts: Amounts, rates: Mapping[str, EuroRates]) -> str | None:
    owed = {name: amount for name, amount in amounts.items() if amount is None or amount.amount}
    return next((name for name in owed if not _is_exceeded(name, owed, rates)), None)


def _is_exceeded(regime: str, owed: Amounts, rates: Mapping[str, EuroRates]) -> bool:
    """At every exchange rate, or perhaps by an unknown amount. A regime without rates is compared with none."""
    amount = owed[regime]
    if amount is None or regime not in rates:
        return False
    at_most = amount.amount * rates[regime].highest
    rivals = ((other, rates[name]) for name, other in owed.items() if name in rates)
    return any(other is None or other.amount * its_rates.lowest > at_most for other, its_rates in rivals)
