"""Why a booking was decided as it was: the law that applies, and how each amount comes about."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from adjudica.aggregator import Facts
from adjudica.core import Document, Money
from adjudica.engine import Part, Reasons
from adjudica.rebooking.causes import CAUSES
from adjudica.rebooking.decision import Context, Decision, owed_after
from adjudica.rebooking.evidence import cause_role
from adjudica.rebooking.rights import Entitlement, Entitlements, distance_km, payable
from adjudica.rebooking.specialists import FARE, POLICY, REQUEST
from adjudica.rebooking.story import CAUSE_LABELS, cause_of, dated_names, span, what_happened

_REGIMES = {"EU261": "EU261", "UK261": "UK261", "CA_APPR": "Canada's APPR", "US_DOT": "US DOT"}
_WISHES = {
    "refund": "a refund",
    "rebook": "another flight",
    "keep": "to keep the booking",
    "none": "no change to the booking",
}
_FARE_TERMS = {"free": "free of charge", "fee": "for a fee"}
_OF_A_MESSAGE = ("wish", "travel_date", "flight")
_OF_A_CHANGE = ("change_before_departure", "change_fee", "change_fee_waived", "fare_difference_waived", "rebook_by")
_OF_A_REFUND = ("refund_before_departure", "refund_fee")


def label(fact: str, choice: str) -> str | None:
    if fact.endswith("_before_departure"):
        return _FARE_TERMS.get(choice)
    return {"cause": CAUSE_LABELS, "wish": _WISHES}.get(fact, {}).get(choice)


def explain(context: Context, facts: Facts, decision: Decision) -> Reasons:
    owed = owed_after(context, decision.action)
    causes = [cause_of(flight, facts) for flight in context.trip.culprits]
    possible = owed.under(CAUSES if None in causes else filter(None, causes))
    return Reasons(
        happened=list(what_happened(context, facts, owed.offered)),
        rules=[*_law(context, possible), *_terms_of_the_ticket(context, facts, decision)],
        arithmetic={part.name: list(_steps(part, context, decision, possible)) for part in decision.parts},
        facts=("cause", *_OF_A_MESSAGE, *{"change": _OF_A_CHANGE, "refund": _OF_A_REFUND}.get(_asks(context), ())),
        documents=_documents(context, facts),
    )


def _asks(context: Context) -> str:
    return "change" if context.seats.change and context.trip.intact else context.seats.request.kind


def _documents(context: Context, facts: Facts) -> list[Document]:
    world = facts.certain()
    roles = [*map(cause_role, context.trip.culprits), REQUEST.name]
    return [document for role in roles for document in world.documents(role)]


def _law(context: Context, possible: Sequence[Entitlements]) -> Iterator[str]:
    regimes = dict.fromkeys(name for rights in possible for name in rights)
    if not regimes:
        yield "None of the laws on passengers' rights that are known here applies to this journey."
    for name in regimes:
        each = [rights[name] for rights in possible if name in rights]
        cited = [reference for reference in each[0].basis if all(reference in other.basis for other in each)]
        yield f"{_REGIMES[name]} {_gives(each)}" + (f": {'; '.join(cited)}." if cited else ".")
        if name in ("EU261", "UK261") and len({right.compensation for right in each}) == 1:
            yield from _band(context, name, each[0])
    if len(regimes) > 1:
        yield _why_that_regime(possible)


def _why_that_regime(possible: Sequence[Entitlements]) -> str:
    if not possible[0].euro_rates:
        return "Only the first of these that gives compensation is paid."
    paid, *others = {payable(rights) for rights in possible}
    owing = [name for name, right in possible[0].items() if right.compensation is None or right.compensation.amount]
    if others or paid is None or len(owing) < 2:
        return "Only one is paid: the first of these that gives compensation, unless another clearly gives more."
    regime = next(name for name in owing if possible[0][name].compensation == paid)
    if regime == owing[0]:
        return f"Only {_REGIMES[regime]} is paid: it comes first, and no other clearly gives more."
    return f"Only {_REGIMES[regime]} is paid: {_REGIMES[owing[0]]} comes first, but clearly gives less."


def _band(context: Context, regime: str, right: Entitlement) -> Iterator[str]:
    """The European scale in words: the amount for the distance, and its halving."""
    if not (right.compensation and right.compensation.amount):
        return
    journey = context.trip.journey((), right.compensation.currency)
    terms = (context.rules.eu261 if regime == "EU261" else context.rules.uk261).terms_on(journey.day)
    is_halved = terms.references.halving in right.basis
    whole = right.compensation * (2 if is_halved else 1)
    band = terms.band(distance_km(journey.origin, journey.destination, journey.added_airports))
    if band is terms.short:
        reach = f"up to {terms.short_up_to_km:,} km"
    elif band is terms.medium:
        reach = f"over {terms.short_up_to_km:,} km and up to {terms.medium_up_to_km:,} km"
    elif band.amount == whole.amount:
        reach = f"over {terms.medium_up_to_km:,} km"
    else:
        band, reach = terms.medium, f"over {terms.short_up_to_km:,} km that stays within the law's territory"
    yield f"The amount for a journey of {reach} is {whole}."
    if is_halved:
        most = span(timedelta(minutes=band.halved_up_to_minutes))
        yield f"It is halved to {right.compensation}, because the journey arrives no more than {most} late."


def _gives(possible: Collection[Entitlement]) -> str:
    amounts = {each.compensation for each in possible}
    sums = " or ".join(map(str, sorted(amount for amount in amounts if amount and amount.amount)))
    if not sums:
        return "leaves the compensation unsettled" if None in amounts else "gives no compensation"
    return f"gives {sums} a passenger" if len(amounts) == 1 else f"may give {sums} a passenger"


def _terms_of_the_ticket(context: Context, facts: Facts, decision: Decision) -> Iterator[str]:
    if decision.refund_right:
        yield "The disruption gives the right to a refund."
    elif _asks(context) != "travel" and context.trip.intact:
        world = facts.certain()
        if terms := [each.label for role in (FARE.name, POLICY.name) for each in world.documents(role)]:
            yield f"The passenger's own request falls under {' and '.join(terms)}."


def _steps(part: Part, context: Context, decision: Decision, possible: Sequence[Entitlements]) -> Iterator[str]:
    """The last one sums the part up."""
    people, action = context.booking.passengers, part.action
    if part.name == "compensation":
        yield from _compensation(context, decision, possible)
    elif action is None:
        return
    elif part.name == "journey":
        yield from _ticket(context, decision)
    elif part.name == "reimbursement" and decision.reimbursement:
        cabins = f"{_cabin(context.booking.cabin)} to {_cabin(decision.cabin)}"
        yield f"The downgrade from {cabins} earns part of the fare of {context.booking.fare} back."
        yield f"{_times(people, decision.reimbursement)} for the downgrade."
    elif action.amount and "airport" in action.details:
        each = Money(action.amount.amount / action.details["passengers"], action.amount.currency)
        yield f"The law requires care during the wait at {action.details['airport']}, and the desk sets its value."
        yield f"{_times(action.details['passengers'], each)} as a voucher."
    elif action.amount:
        yield f"A reviewer set {action.amount} for the whole booking's expenses."


def _compensation(context: Context, decision: Decision, possible: Sequence[Entitlements]) -> Iterator[str]:
    people, each = context.booking.passengers, decision.compensation
    if each is None:
        if at_issue := decision.compensation_at_issue:
            yield f"It depends on the cause. If the airline is to blame, it is {_times(people, at_issue)}."
        return
    if context.seats.carried_on:
        yield "The next case of this journey has taken over its lateness, so nothing is owed in this one."
        return
    is_the_laws = {payable(rights) for rights in possible} == {each}
    if not is_the_laws and (context.seats.moves or context.seats.landed):
        yield "The passengers did not travel as first offered, so the law's amount above does not stand by itself."
    if not each.amount:
        yield _why_nothing(context, decision) if is_the_laws and possible[0] else "Nothing is owed."
        return
    regime = next((name for name, right in possible[0].items() if right.compensation == each), None)
    under = f" under {_REGIMES[regime]}" if regime and is_the_laws else ""
    yield f"{_times(people, each)}{under}."


def _why_nothing(context: Context, decision: Decision) -> str:
    if context.trip.as_scheduled:
        return "Nothing is owed, as the journey is not disrupted."
    otherwise = owed_after(context, decision.action).if_to_blame()
    if otherwise and not otherwise.amount:
        return "Nothing is owed for this disruption, whatever its cause."
    return "Nothing is owed for this cause."


def _ticket(context: Context, decision: Decision) -> Iterator[str]:
    people, fare, fee, refund = context.booking.passengers, context.booking.fare, decision.fee, decision.refund
    if refund:
        if fee and fee.amount:
            yield f"The fare of {fare} less the fee of {fee} = {refund} a passenger."
        yield f"{_times(people, refund)}, {'the whole fare' if refund == fare else f'of a fare of {fare} each'}."
        return
    journey = f"{dated_names([context.flights[id] for id in decision.flights])} in {_cabin(decision.cabin)}"
    if fee and fee.amount:
        yield f"The move to {journey} has a change fee, charged to the passenger: {_times(people, fee)}."
    else:
        yield f"The move to {journey} is free of charge."


def _times(people: int, each: Money) -> str:
    return f"{people} × {each} = {each * people}"


def _cabin(cabin: str | None) -> str:
    return (cabin or "").replace("_", " ")
