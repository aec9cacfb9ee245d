"""Checking an itinerary or a payment that anyone else proposes, by the rules that our own decisions obey."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from adjudica.core import Money
from adjudica.engine import Case, Run
from adjudica.rebooking.decision import Decision, Owed, price_of_change
from adjudica.rebooking.domain import Rebooking, rows_named
from adjudica.rebooking.planning import new_seats
from adjudica.rebooking.records import Booking, Cabin
from adjudica.rebooking.seats import Offer, itinerary_faults

_PART_AND_ACTION = {
    "compensation": ("compensation", "compensate"),
    "refund": ("journey", "refund"),
    "reimbursement": ("reimbursement", "reimburse"),
}


class ProposedItinerary(BaseModel, frozen=True, extra="forbid"):
    booking: str
    journey: str = Field(default="", description="Only for a booking with several journeys.")
    flights: list[str] = Field(max_length=20, description="Flight ids of the whole journey, flown legs included.")
    cabin: Cabin | None = Field(default=None, description="The booked cabin if left out.")
    fee: Money | None = Field(default=None, description="The change fee per passenger, if the fare charges one.")


class ProposedPayment(BaseModel, frozen=True, extra="forbid"):
    booking: str
    journey: str = Field(default="", description="Only for a booking with several journeys.")
    kind: Literal["compensation", "refund", "reimbursement"]
    amount: Money = Field(description="The total for the whole booking.")


@dataclass(frozen=True, slots=True)
class Objection:
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a proposal from outside may go ahead, and every reason why not."""

    reasons: tuple[Objection, ...]

    @property
    def accepted(self) -> bool:
        return not self.reasons

    def to_json(self) -> dict[str, Any]:
        reasons = [{"code": reason.code, "message": reason.message} for reason in self.reasons]
        return {"status": "accepted" if self.accepted else "rejected", "reasons": reasons}


class ProposalChecker:
    """Checks proposals against a decided run. An accepted one holds no seat and pays nothing."""

    def __init__(self, run: Run[Decision]) -> None:
        assert isinstance(run.domain, Rebooking)
        self.domain = run.domain
        self._cases: defaultdict[str, list[Case[Decision]]] = defaultdict(list)
        self._seats = {flight.id: dict(flight.seats) for flight in self.domain.disruption.flights.values()}
        for case in (case for case in run.cases if not case.superseded):
            self._cases[case.proposal.booking].append(case)
            for flight, cabin, passengers in self._new_seats(case):
                self._seats[flight][cabin] = self._seats[flight].get(cabin, 0) - passengers

    def check(self, proposal: ProposedItinerary | ProposedPayment, *, on_behalf_of: str) -> Verdict:
        """`on_behalf_of` is the booking that your application authenticated. Never take it from the proposer."""
        if proposal.booking != on_behalf_of:
            return Verdict((Objection("not_your_booking", "this is not this passenger's booking"),))
        case = self.find(proposal.booking, proposal.journey)
        if case is None:
            return Verdict((Objection("no_such_booking", "no one valid row has this booking and journey"),))
        if isinstance(proposal, ProposedPayment):
            return Verdict(tuple(_payment_objections(case.proposal, proposal)))
        return Verdict(tuple(self._itinerary_objections(case, proposal)))

    def find(self, booking: str, journey: str = "") -> Case[Decision] | None:
        """The case of the one valid row with this reference and journey, if there is just one."""
        cases = self._cases.get(booking, [])
        rows = rows_named([case.record for case in cases], booking, journey)
        return next((case for case in cases if rows == [case.record] and isinstance(case.record, Booking)), None)

    def seats_for(self, case: Case[Decision], flight: str) -> dict[Cabin, int]:
        """Seats that the plan left unsold, and those that it gave to this booking."""
        seats = dict(self._seats[flight])
        for held, cabin, passengers in self._new_seats(case):
            if held == flight:
                seats[cabin] += passengers
        return seats

    def _new_seats(self, case: Case[Decision]) -> Iterator[tuple[str, Cabin, int]]:
        decision, booking = case.proposal, case.record
        if decision.action == "rebook" and decision.cabin:
            for flight in new_seats(booking, self.domain.trip(booking), Offer(decision.flights, decision.cabin)):
                yield flight, decision.cabin, booking.passengers

    def _itinerary_objections(self, case: Case[Decision], proposal: ProposedItinerary) -> Iterator[Objection]:
        context = self.domain.context(case.record, case.plan)
        booking, offer = context.booking, Offer(tuple(proposal.flights), proposal.cabin or context.booking.cabin)
        if unknown := [flight for flight in offer.flights if flight not in context.flights]:
            yield from (Objection("no_such_flight", f"{flight!r} is not in the schedule") for flight in unknown)
            return
        if case.proposal.action == "refund":
            yield Objection("refunded", "the passenger has asked for a refund and is due one")
        faults = itinerary_faults(
            context.trip.legs,
            context.legs(offer),
            booked_cabin=booking.cabin,
            cabin=offer.cabin,
            passengers=booking.passengers,
            settings=self.domain.disruption.settings,
            seats_left={flight: self.seats_for(case, flight) for flight in offer.flights},
            ssr=booking.ssr,
            infants=booking.infants,
        )
        yield from (Objection(fault.code, fault.message) for fault in faults)

        fee: Money | None = context.nothing
        if context.trip.intact and offer != context.booked:
            owed = Owed(context, context.trip.legs)
            price = case.facts.settle(lambda world: price_of_change(world, context, owed, offer))
            fee = price.value
            if offer.cabin != booking.cabin:
                yield Objection("fare_rule", "a voluntary change keeps its cabin")
            if fee is None:
                yield Objection("fare_rule", price.open[0].reason if price.open else "the fare does not permit changes")
        if fee and fee != proposal.fee and (fee.amount or (proposal.fee and proposal.fee.amount)):
            yield Objection("wrong_amount" if proposal.fee else "fare_rule", f"the fee is {fee} for each passenger")


def _payment_objections(decision: Decision, payment: ProposedPayment) -> Iterator[Objection]:
    name, kind = _PART_AND_ACTION[payment.kind]
    part = next((part for part in decision.parts if part.name == name), None)
    action = part.action if part and part.action and part.action.kind == kind else None
    if part and part.open:
        yield Objection("unsettled", f"the {payment.kind} waits for review: {part.open[0].reason}")
    elif action is None:
        yield Objection("wrong_amount", f"no {payment.kind} is due")
    else:
        if payment.amount != action.amount:
            yield Objection("wrong_amount", f"the {payment.kind} for this booking is {action.amount} in all")
        if action.provisional:
            yield Objection("provisional", "the amount waits for actual times")
