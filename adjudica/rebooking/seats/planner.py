"""From requests to a plan: group them, seat the disrupted, then the voluntary changes, and explain each answer."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from adjudica.rebooking.records import CABINS, Flight, Settings
from adjudica.rebooking.seats.allocation import Allocation, by_priority
from adjudica.rebooking.seats.canada import WAIT_WITHIN_CONTROL, may_owe_any_carrier, wait_for
from adjudica.rebooking.seats.faults import SeatCounts
from adjudica.rebooking.seats.groups import Group, Option, Party, priority
from adjudica.rebooking.seats.network import Network
from adjudica.rebooking.seats.program import Deadline
from adjudica.rebooking.seats.records import LongWait, Offer, Seating, SeatPlan, SeatRequest
from adjudica.rebooking.seats.solver import solve
from adjudica.rebooking.special_requests import needs_of

_ALTERNATIVES = 2


def plan_seats(requests: Sequence[SeatRequest], flights: Mapping[str, Flight], settings: Settings) -> SeatPlan:
    """Seat every request together, from the unsold seats of `flights`. Nothing is booked.

    To plan again after seats are lost, pass flights with lower `seats`. The plan is the same for the same input
    unless it says `timed_out`.
    """
    started, deadline = time.monotonic(), Deadline(settings.solver_seconds)
    network = Network(flights.values(), settings)
    parties = _parties(requests, network)
    holding = [party for party in parties if party.group.request.hold]
    groups = list(dict.fromkeys(party.group for party in parties))
    settled = {group: seating for group in groups if (seating := _without_search(group))}

    searching = [group for group in groups if group.request.hold and group not in settled]
    allocation = solve([group for group in searching if not group.standing.intact], network.seats, deadline)
    timed_out = not deadline.remaining
    allocation.serve(by_priority(party for group in searching if group.standing.intact for party in group.parties))
    solver_seconds = time.monotonic() - started

    answers = _Answers(allocation)
    seatings = tuple(settled.get(party.group) or answers.seating(party) for party in parties)
    for group in groups:
        group.parties.clear()  # They refer to each other, which would keep them all in memory.
    return SeatPlan(
        seatings=seatings,
        seats_left=_seats_left(flights, network, allocation),
        cost=sum(_cost(party, allocation.held.get(party)) for party in holding if not party.group.standing.intact),
        solver_seconds=solver_seconds,
        timed_out=timed_out,
    )


def _parties(requests: Sequence[SeatRequest], network: Network) -> list[Party]:
    groups: dict[object, Group] = {}
    parties = []
    for row, request in enumerate(requests):
        flights = tuple(leg.id for leg in request.legs)
        needs = needs_of(request.ssr, network.settings.ssr, passengers=request.passengers, infants=request.infants)
        key = flights, request.cabin, priority(request, needs, network.settings), needs, request.wish, request.hold
        if key not in groups:
            groups[key] = Group(request, needs, network)
        parties.append(Party(row, request.passengers, groups[key]))
        groups[key].parties.append(parties[-1])
    return parties


def _without_search(group: Group) -> Seating | None:
    """The answer for a group that keeps its flights, or that a person must look after."""
    request, state, wish = group.request, group.standing, group.request.wish
    if state.intact and (not wish or wish.met_by(request.legs[state.flown :])):
        offer = Offer(tuple(leg.id for leg in request.legs), request.cabin)
        return Seating(offer=offer, wish_met=True if wish else None)
    if reason := _diverted_to_its_city(group) or group.needs.referral:
        return Seating(offer=None, shortage="needs_person", reason=reason, wish_met=False if wish else None)
    return None


def _diverted_to_its_city(group: Group) -> str:
    state, destination = group.standing, group.request.legs[-1].destination
    if not state.ends_by_road:
        return ""
    diversion = f"{group.request.legs[state.flown - 1].id} was diverted to {state.place}"
    if state.place == destination:
        return f"{diversion}, where the journey ends. Release any flights that are left."
    return f"{diversion}. Arrange the transfer by road to {destination}, at the carrier's cost."


class _Answers:
    """Words each party's outcome once the seats are final, sharing the work among parties of a kind."""

    def __init__(self, allocation: Allocation) -> None:
        self._allocation = allocation
        self._spare: dict[tuple[Group, int], list[Option]] = {}
        self._seatings: dict[tuple[Group, int, Option | None], Seating] = {}

    def seating(self, party: Party) -> Seating:
        option = self._allocation.held.get(party) if party.group.request.hold else next(iter(self._room(party)), None)
        key = party.group, party.passengers, option
        if key not in self._seatings:
            seating = self._seated(party, option) if option else _unseated(party)
            self._seatings[key] = replace(seating, long_wait=self._long_wait(party, option))
        return self._seatings[key]

    def _room(self, party: Party) -> list[Option]:
        kind = party.group, party.passengers
        if kind not in self._spare:
            self._spare[kind] = party.group.with_room(self._allocation.seats, party.passengers, _ALTERNATIVES + 1)
        return self._spare[kind]

    def _seated(self, party: Party, option: Option) -> Seating:
        group, wish = party.group, party.group.request.wish
        others = [group.offer(other) for other in self._room(party) if other.legs != option.legs]
        return Seating(
            offer=group.offer(option),
            alternatives=tuple(others[:_ALTERNATIVES]),
            wish_met=wish.met_by(group.new_legs(option)) if wish else None,
        )

    def _long_wait(self, party: Party, option: Option | None) -> LongWait | None:
        group, booked, state = party.group, party.group.request.legs, party.group.standing
        if state.intact or not may_owe_any_carrier(booked, state, group.network.settings):
            return None
        if option is None:
            return LongWait(None, self._on_another_carrier(party, None))
        wait = wait_for(group.new_legs(option), booked, state)
        if wait <= WAIT_WITHIN_CONTROL or group.limits.any_carrier:
            return None
        return LongWait(math.ceil(wait / timedelta(minutes=1)), self._on_another_carrier(party, option))

    def _on_another_carrier(self, party: Party, offered: Option | None) -> str:
        group = party.group
        widened = Group(replace(group.request, wish=None), group.needs, group.network, any_carrier=True)
        for option in widened.with_room(self._allocation.seats, party.passengers, _ALTERNATIVES + 1):
            legs = group.new_legs(option)
            is_sooner = offered is None or _arrival(group, option) < _arrival(group, offered)
            if is_sooner and any(leg.carrier not in group.limits.preferred_carriers for leg in legs):
                return ", then ".join(f"{leg.id} from {leg.origin} at {leg.leaves:%Y-%m-%d %H:%M}" for leg in legs)
        return ""


def _unseated(party: Party) -> Seating:
    group, request, settings = party.group, party.group.request, party.group.network.settings
    state, limits = group.standing, group.limits
    wish_met = False if request.wish else None
    if state.intact and state.flown == len(request.legs):
        return Seating(offer=None, shortage="no_route", reason="Every leg has left already.", wish_met=wish_met)
    journey = f"from {state.place} to {request.legs[-1].destination}"
    if group.needs.nonstop:
        journey += f" without a stop, as {', '.join(group.needs.nonstop)} requires,"
    if group.standing.intact:
        journey += " that meets the request"
    within = f"within {settings.horizon_hours} hours of the booked arrival"
    if group.ideal:
        reason = f"No journey {journey} has room for a party of {party.passengers} {within}."
        return Seating(offer=None, shortage="no_room", reason=reason, wish_met=wish_met)
    local = request.legs[state.flown - 1].lands if state.booked_departure is None else state.booked_departure
    earliest = state.earliest_departure.astimezone(local.tzinfo)
    carriers = "any carrier" if limits.any_carrier else " or ".join(sorted(limits.preferred_carriers))
    reason = (
        f"There is no journey {journey} on {carriers}, leaving from {earliest:%Y-%m-%d %H:%M}, "
        f"that arrives {within} (leg limit {limits.max_legs})."
    )
    return Seating(offer=None, shortage="no_route", reason=reason, wish_met=wish_met)


def _arrival(group: Group, option: Option) -> datetime:
    return group.limits.arrival(group.network.flights[option.legs[-1]])


def _cost(party: Party, option: Option | None) -> int:
    network = party.group.network
    if option is None:
        return party.passengers * 60 * network.settings.horizon_hours
    late = _arrival(party.group, option) - party.group.request.legs[-1].arrival
    return party.passengers * max(0, late // timedelta(minutes=1))


def _seats_left(flights: Mapping[str, Flight], network: Network, allocation: Allocation) -> SeatCounts:
    left = {flight.id: {cabin: flight.seats.get(cabin, 0) for cabin in CABINS} for flight in flights.values()}
    for flight, seats in zip(network.flights, allocation.seats.reshape(-1, len(CABINS)).tolist(), strict=True):
        left[flight.id] = dict(zip(CABINS, seats, strict=True))
    return left
