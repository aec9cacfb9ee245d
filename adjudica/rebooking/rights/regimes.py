"""Every regime's answer for a journey, and the one answer to act on where they overlap."""

from collections.abc import Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass, field
from functools import lru_cache, partial

from adjudica.core import Money
from adjudica.rebooking.causes import GIVEN_CAUSES
from adjudica.rebooking.rights.canada import ca_appr
from adjudica.rebooking.rights.dated import EuroRates
from adjudica.rebooking.rights.europe import eu261, uk261
from adjudica.rebooking.rights.interpretations import CauseNeededError, Entitlement, entitlement_under
from adjudica.rebooking.rights.journeys import Journey
from adjudica.rebooking.rights.overlap import best_paying
from adjudica.rebooking.rights.rules import Rules
from adjudica.rebooking.rights.united_states import us_dot

_REGIMES = {"EU261": eu261, "UK261": uk261, "CA_APPR": ca_appr, "US_DOT": us_dot}
REGIMES = tuple(_REGIMES)


@dataclass(frozen=True, slots=True, eq=False)
class Entitlements(Mapping[str, Entitlement]):
    """The regimes that apply, by name: that of the journey's first airport, then in the order of `REGIMES`."""

    regimes: Mapping[str, Entitlement]
    fare_currency: str
    euro_rates: Mapping[str, EuroRates] = field(default_factory=dict)

    def __getitem__(self, regime: str) -> Entitlement:
        return self.regimes[regime]

    def __iter__(self) -> Iterator[str]:
        return iter(self.regimes)

    def __len__(self) -> int:
        return len(self.regimes)

    def values(self) -> ValuesView[Entitlement]:
        return self.regimes.values()  # A Mapping's own would look up each name.


def entitlements(journey: Journey, cause: str, rules: Rules) -> Entitlements:
    """What each regime that applies, or may apply, owes one passenger. `cause` is in `GIVEN_CAUSES`."""
    if cause not in GIVEN_CAUSES:
        raise ValueError(f"{cause!r} is not a cause. Use one of: {', '.join(GIVEN_CAUSES)}")
    found = {
        name: known or entitlement_under(partial(_REGIMES[name], journey, rules), journey, cause)
        for name, known in _whatever_the_cause(journey, rules).items()
    }
    return Entitlements({name: each for name, each in found.items() if each}, journey.fare.currency, rules.euro_rates)


@lru_cache(maxsize=4096)
def _whatever_the_cause(journey: Journey, rules: Rules) -> Mapping[str, Entitlement | None]:
    """The regimes that apply, in order, with None for each that needs the cause.

    An unread cause is tried under every value, and this is the work that those calls share.
    """
    found: dict[str, Entitlement | None] = {}
    for name, regime in _REGIMES.items():
        try:
            if entitlement := entitlement_under(partial(regime, journey, rules), journey, None):
                found[name] = entitlement
        except CauseNeededError:
            found[name] = None
    start = journey.origin, journey.day, journey.added_airports
    order = sorted(found, key=lambda name: not getattr(rules, name.lower()).standing(*start))
    return {name: found[name] for name in order}


def payable(entitlements: Entitlements) -> Money | None:
    """The one compensation to pay a passenger: the first that a regime owes, unless another is clearly more.

    Nothing is added or converted. None when an unsettled regime could be the one to pay.
    """
    amounts = [each.compensation for each in entitlements.values()]
    if len(amounts) < 2 or sum(amount is None or amount.amount > 0 for amount in amounts) < 2:
        return _first_owed(amounts, entitlements.fare_currency)
    regime = best_paying(entitlements.regimes, entitlements.euro_rates)
    return entitlements[regime].compensation if regime else None


def reimbursable(entitlements: Entitlements) -> Money | None:
    """The one reimbursement for a downgrade: that of the first regime that owes any."""
    return _first_owed((each.reimbursement for each in entitlements.values()), entitlements.fare_currency)


def refundable(entitlements: Entitlements) -> bool | None:
    """Whether any regime gives the right to a refund. None when none does for certain and one may."""
    rights = {each.refund_right for each in entitlements.values()}
    if True in rights:
        return True
    return None if None in rights else False


def _first_owed(amounts: Iterable[Money | None], fare_currency: str) -> Money | None:
    nothing = None
    for amount in amounts:
        if amount is None or amount.amount:
            return amount
        nothing = nothing or amount
    return nothing or Money.of(0, fare_currency)
