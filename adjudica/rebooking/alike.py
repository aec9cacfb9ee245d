"""Deciding once for all the bookings that differ only in their reference and the amount of their fare.

One booking stands in for them, with those two and the case's id hidden. If deciding looks at any of the three, as a
refund or a question does, each booking is decided by itself.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from adjudica.aggregator import Facts
from adjudica.core import Money
from adjudica.rebooking.decision import Decision, Seats
from adjudica.rebooking.records import Booking

Decide = Callable[[Booking, Facts, Seats], Decision]

_KIND = attrgetter(*(each.name for each in fields(Booking) if each.name not in ("booking", "fare")), "fare.currency")


class _LookedAt(BaseException):
    """Not an `Exception`, so that no error handling can swallow it."""


def _refuse(*_: object) -> NoReturn:
    raise _LookedAt


class _HiddenName:
    __getattr__ = __str__ = __repr__ = __eq__ = __hash__ = __bool__ = _refuse


class _HiddenFare(Money):
    amount = property(_refuse)
    __eq__ = __hash__ = _refuse

    def __init__(self, currency: str) -> None:
        object.__setattr__(self, "currency", currency)


class _StandIn(NamedTuple):
    """Its `decision` is None if it was looked at."""

    facts: Facts
    decision: Decision | None


class AlikeBookings:
    """Only those that have the very same plan are taken to be alike."""

    def __init__(self, plans: Iterable[Seats] = ()) -> None:
        # Keys hold the ids of plans, assessments and answers. They are all kept, so that no id is used again.
        self._plans = list(plans)
        self._shared = {plan for plan, bookings in Counter(map(id, self._plans)).items() if bookings > 1}
        self._stand_ins: dict[object, _StandIn] = {}

    def decide(self, booking: Booking, facts: Facts, plan: Seats, decide: Decide) -> Decision:
        if id(plan) not in self._shared:
            return decide(booking, facts, plan)
        kind = id(plan), id(facts.assessments), id(facts.answers), _KIND(booking)
        if (stand_in := self._stand_ins.get(kind)) is None:
            stand_in = self._stand_ins[kind] = _stand_in(booking, facts, plan, decide)
        if stand_in.decision is None:
            return decide(booking, facts, plan)
        facts.relied_on.update(stand_in.facts.relied_on)
        return replace(stand_in.decision, booking=booking.booking)


def _stand_in(booking: Booking, facts: Facts, plan: Seats, decide: Decide) -> _StandIn:
    hidden: Any = _HiddenName()
    anyone = replace(booking, booking=hidden, fare=_HiddenFare(booking.fare.currency))
    known = Facts(hidden, facts.assessments, facts.answers)
    try:
        return _StandIn(known, decide(anyone, known, plan))
    except _LookedAt:
        return _StandIn(known, None)
