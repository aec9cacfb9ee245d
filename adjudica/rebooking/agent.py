"""The proposal check as Strands tools, and an agent that looks for itineraries through them."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pydantic import BaseModel, Field

from adjudica.core import InputError, Task, loop
from adjudica.engine import Case, Decider
from adjudica.rebooking.decision import Decision
from adjudica.rebooking.proposals import ProposalChecker, ProposedItinerary, ProposedPayment, Verdict
from adjudica.rebooking.records import Flight
from adjudica.router import Budget, Need, estimate_tokens

ITINERARIES = Task(name="itineraries", version="1", kinds=(), facts=())

_REFERENCE = "BOOKING"  # The model never learns the real one.
_FLIGHTS_SHOWN = 80
_INSTRUCTIONS = """\
Find three different itineraries that get this party to its destination soonest. Use only the flights listed. \
Try each with the check_itinerary tool, replace those that it rejects, and report up to three."""


class Itineraries(BaseModel):
    """The itineraries found, best first."""

    itineraries: list[ProposedItinerary] = Field(max_length=3)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An itinerary that a model proposed, with the verdict of code on it."""

    itinerary: ProposedItinerary
    verdict: Verdict
    by: str


def proposal_tools(checker: ProposalChecker, *, on_behalf_of: str, alias: str = "") -> list[Any]:
    """Strands tools that act for one booking, whatever the model says. `alias` may stand in for its reference."""
    from strands import tool

    def check(proposal: ProposedItinerary | ProposedPayment) -> dict[str, Any]:
        return checker.check(_unaliased(proposal, alias, on_behalf_of), on_behalf_of=on_behalf_of).to_json()

    @tool
    def check_itinerary(itinerary: ProposedItinerary) -> dict[str, Any]:
        """Check whether the passenger may travel on these flights. Returns accepted, or rejected with reasons."""
        return check(ProposedItinerary.model_validate(itinerary))

    @tool
    def check_payment(payment: ProposedPayment) -> dict[str, Any]:
        """Check whether this payment is due. Returns accepted, or rejected with reasons."""
        return check(ProposedPayment.model_validate(payment))

    return [check_itinerary, check_payment]


def suggest_itineraries(
    checker: ProposalChecker, booking: str, *, journey: str = "", engine: Decider
) -> list[Suggestion]:
    """Ask the best route of the `itineraries` task for three. Code checks each again, whatever the model reports."""
    case = checker.find(booking, journey)
    if case is None:
        raise InputError(f"no one valid row has the booking {booking!r}", fix="Check it, and name the journey")
    prompt, tools = _briefing(checker, case), proposal_tools(checker, on_behalf_of=booking, alias=_REFERENCE)[:1]
    selection = engine.routes.select(Need(ITINERARIES, estimate_tokens(_INSTRUCTIONS + prompt), tools=True))
    budget, faults = Budget(engine.routes.registry.budget), dict(selection.excluded)
    for route in selection.ranked:
        reply = loop.wait(engine.routes.hosted(route).ask(_INSTRUCTIONS, prompt, Itineraries, budget, tools))
        if reply.answer is None:
            faults[route] = reply.reason
            continue
        proposed = [_unaliased(itinerary, _REFERENCE, booking) for itinerary in reply.answer.itineraries]
        return [Suggestion(each, checker.check(each, on_behalf_of=booking), reply.responder) for each in proposed]
    reasons = "; ".join(f"{route}: {reason}" for route, reason in faults.items())
    raise InputError(f"no route could propose itineraries ({reasons})", fix="Turn on a hosted route with tool use")


def _unaliased(proposal: Any, alias: str, booking: str) -> Any:
    return proposal.model_copy(update={"booking": booking}) if alias and proposal.booking == alias else proposal


def _briefing(checker: ProposalChecker, case: Case[Decision]) -> str:
    context, settings = checker.domain.context(case.record, case.plan), checker.domain.disruption.settings
    legs, state = context.trip.legs, context.trip.state
    start, end = legs[min(state.flown, len(legs) - 1)].origin, legs[-1].destination
    latest = legs[-1].arrival + timedelta(hours=settings.horizon_hours)
    carriers = {leg.carrier for leg in legs}
    usable = [
        flight
        for flight in context.flights.values()
        if not flight.cancelled and state.earliest_departure <= flight.leaves and flight.lands <= latest
        if settings.other_carriers or flight.carrier in carriers
    ]
    reached = {flight.destination for flight in usable if flight.origin == start} | {start}
    feeding = {flight.origin for flight in usable if flight.destination == end} | {end}
    useful = [
        f
        for f in usable
        if (f.origin == start and f.destination in feeding) or (f.destination == end and f.origin in reached)
    ]
    useful.sort(key=lambda flight: ((flight.origin, flight.destination) != (start, end), flight.leaves))

    def line(flight: Flight) -> str:
        times = f"{flight.leaves:%Y-%m-%dT%H:%M%z} to {flight.lands:%Y-%m-%dT%H:%M%z}"
        return f"{flight.id!r} {flight.origin}-{flight.destination} {times} seats {checker.seats_for(case, flight.id)}"

    journey = f", journey {context.booking.journey!r}" if context.booking.journey else ""
    return "\n".join(
        [
            f"Booking {_REFERENCE}{journey}, from {start} to {end}.",
            f"Passengers: {context.booking.passengers}, in {context.booking.cabin}.",
            f"Already flown, to be listed first: {[leg.id for leg in legs[: state.flown]]}.",
            f"Connections need {settings.min_connection_minutes} minutes. Flights:",
            *map(line, useful[:_FLIGHTS_SHOWN]),
        ]
    )
