"""Seats for a set of bookings. The same input is never planned twice, and new input respects what was approved."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Literal

from adjudica.core import digest
from adjudica.engine import History
from adjudica.rebooking.case_identity import NewMoves, sequel_of
from adjudica.rebooking.changes import options_in, seat_request, seats_needed, soonest_offer
from adjudica.rebooking.decision import Loss, Request, Seats
from adjudica.rebooking.inventory import Inventory
from adjudica.rebooking.long_delays import long_delays
from adjudica.rebooking.moves import doubt_about_onward_travel, expected_arrival, is_refunded, ticket_action
from adjudica.rebooking.party import BookingToPlan
from adjudica.rebooking.records import Booking
from adjudica.rebooking.rolling_delays import is_carried_on, lateness_carried
from adjudica.rebooking.schedule import Schedule
from adjudica.rebooking.seats import Offer, Seating, SeatRequest, itinerary_faults, plan_seats
from adjudica.rebooking.trips import Trip
from adjudica.rebooking.wishes import MAX_REPLANS, Wishes


class Planner:
    """`export` names the input. Planning a `whole` export disregards what earlier ones merely proposed."""

    def __init__(self, schedule: Schedule, export: str, history: History, moves: NewMoves, *, whole: bool) -> None:
        self._schedule, self._flights, self._history, self._moves = schedule, schedule.flights, history, moves
        self._made_for = cache(lambda *party: digest(export, party)[:12])
        self._whole = whole
        self._inventory = Inventory(schedule.flights, history, firm=whole)
        self._shared: dict[object, Seats] = {}
        self.solver_seconds = 0.0

    def plan(self, parties: Sequence[BookingToPlan]) -> list[Seats]:
        plans: dict[int, Seats] = {}
        # Plans that cannot change take their seats first, then approved ones that are still valid.
        resumed = not self._whole or all(map(self._was_planned_with_the_rest, parties))
        for keep in (self._left, self._unchanged, self._still_valid) if resumed else (self._left, self._still_valid):
            for row, party in enumerate(parties):
                may_stand = party.has_left or (party.past and not party.chosen and not party.before.change)
                if row not in plans and may_stand and (kept := keep(party, party.before)):
                    plans[row] = replace(kept, others=party.trip.others, answered=party.answered)
                    self._inventory.take(kept.holds, party.booking.passengers)
        # What a person has picked comes next, and a wish to move again comes after those who have no seat yet.
        wishes = Wishes(parties, plans, self._schedule, self._inventory)
        for row, change in wishes.hold_chosen().items():
            if row not in plans:
                plans[row] = self._as_chosen(parties[row], change.offer, imposed=change.imposed)
        plans |= self._afresh({row: party for row, party in enumerate(parties) if row not in plans})
        self.solver_seconds += wishes.hold_asked_for()
        return [wishes.added_to(plans[row], row) for row in range(len(parties))]

    def _was_planned_with_the_rest(self, party: BookingToPlan) -> bool:
        return bool(party.past and (party.has_left or party.before.made_for == self._basis(party)))

    def _left(self, party: BookingToPlan, before: Seats) -> Seats | None:
        """For a ticket that is no longer for the booked flights. Its trip is judged as it stood when she left it."""
        if not party.has_left:
            return None
        sent = ticket_action(party.past)
        if party.moved and len(party.moves) == 1 and self._is_worse_now(party):
            before = replace(self._seats(party, before.seating, before.earliest), may_have_left_first=True)
        sequel = sequel_of(party.booking, self._schedule, self._history, self._moves)
        plan = replace(
            before,
            request=party.request,
            seating=before.seating and replace(before.seating, alternatives=()),
            holds=before.holds if sent and sent.kind == "rebook" else (),
            done=sent,
            sequel=sequel.state,
            landed=sequel.landed,
            onward_doubt="" if sequel.state or is_refunded(party.past) else self._onward_doubt(party),
            carried_on=bool(sequel.state) and self._is_carried_on(party),
            moves=tuple(move for move in party.moves if move.source != "sent"),
            offered=options_in(before),
        )
        was_asked_for = party.past is not None and any("asked" in action.details for action in party.past.sent)
        return self._on_the_held_journey(party, plan) if plan.moves or was_asked_for else plan

    def _onward_doubt(self, party: BookingToPlan) -> str:
        held = party.held.flights
        return doubt_about_onward_travel(self._schedule.trip(held)) if set(held) <= self._flights.keys() else ""

    def _is_carried_on(self, party: BookingToPlan) -> bool:
        held = self._schedule.trip(party.held.flights)
        return party.past is not None and is_carried_on(party.past, held, self._history)

    def _is_worse_now(self, party: BookingToPlan) -> bool:
        """Than when an export last showed her on the booked flights."""
        order = ("as scheduled", "retimed", "broken")
        return party.past is None or order.index(_found(party.trip)) > order.index(party.before.found)

    def _on_the_held_journey(self, party: BookingToPlan, plan: Seats) -> Seats:
        """Follow the ticket through its moves. The soonest journey that she has passed over becomes `earliest`."""
        passed_over, holds = [*plan.passed_over, plan.earliest, plan.offer], plan.holds
        if (change := plan.change) and plan.done and plan.done.details.get("asked") == change.asked:
            passed_over = [change.offer] if change.imposed else [*passed_over, change.offer]
            holds = (*holds, *change.holds)
        others = tuple(dict.fromkeys(offer for offer in passed_over if offer and offer != party.held))
        return replace(
            plan,
            seating=plan.seating if plan.offer == party.held else Seating(offer=party.held),
            earliest=soonest_offer(others, party.trip, self._schedule),
            passed_over=others,
            lands=expected_arrival(party.past, party.moves[-1], self._schedule) if party.moves else plan.lands,
            holds=tuple(dict.fromkeys(holds)),
        )

    def _as_chosen(self, party: BookingToPlan, offer: Offer, *, imposed: bool) -> Seats:
        """For a first rebooking that a person has picked. The change holds its seats."""
        before = party.before
        passed_over = () if imposed or party.trip.intact else (before.earliest, before.offer)
        earliest = soonest_offer((other for other in passed_over if other != offer), party.trip, self._schedule)
        return replace(self._seats(party, Seating(offer=offer), earliest), holds=(), offered=options_in(before))

    def _unchanged(self, party: BookingToPlan, before: Seats) -> Seats | None:
        same = (before.made_for, before.request) == (self._basis(party), party.request)
        settled = not party.trip.intact or (party.may_move and before.offer)
        return (
            replace(before, done=None, sequel=None, landed=None)
            if same and settled and not _just_lost(before)
            else None
        )

    def _still_valid(self, party: BookingToPlan, before: Seats) -> Seats | None:
        offer, booking = before.offer, party.booking
        if not offer or not party.may_move or before.request != party.request or _just_lost(before):
            return None
        if not (party.past and party.past.approved) or any(flight not in self._flights for flight in offer.flights):
            return None
        legs = [self._flights[flight] for flight in offer.flights]
        faults = itinerary_faults(
            party.trip.legs,
            legs,
            booked_cabin=booking.cabin,
            cabin=offer.cabin,
            passengers=booking.passengers,
            settings=self._schedule.settings,
            seats_left={leg.id: self._inventory.unsold(leg) for leg in legs},
            ssr=booking.ssr,
            infants=booking.infants,
        )
        earliest = before.earliest and all(flight in self._flights for flight in before.earliest.flights)
        seating = before.seating and replace(before.seating, alternatives=())
        return None if faults else self._seats(party, seating, before.earliest if earliest else None)

    def _afresh(self, parties: Mapping[int, BookingToPlan]) -> dict[int, Seats]:
        losses = {row: self._losses(party) for row, party in parties.items()}
        self._inventory.note([loss for each in losses.values() for loss in each])
        seatings = {
            (row, True): Seating(offer=None, shortage="no_room", reason="Each seat that was planned has been sold.")
            for row in parties
            if len(losses[row]) > MAX_REPLANS
        }
        wanted = {
            (row, seat.hold): seat
            for row, party in parties.items()
            for seat in _seats_wanted(party)
            if (row, seat.hold) not in seatings
        }
        if wanted:
            plan = plan_seats(list(wanted.values()), self._inventory.flights(), self._schedule.settings)
            self.solver_seconds += plan.solver_seconds
            seatings |= zip(wanted, plan.seatings, strict=True)
        earliest = {row: seating.offer for (row, hold), seating in seatings.items() if not hold}
        plans: dict[int, Seats] = {}
        for row, party in parties.items():
            plans[row] = self._shared_seats(party, seatings.get((row, True)), earliest.get(row), losses[row])
            self._inventory.take(plans[row].holds, party.booking.passengers)
        for row, wait in long_delays(parties, self._inventory, self._schedule.settings).items():
            plans[row] = replace(plans[row], seating=Seating(offer=None, long_wait=wait))
        return plans

    def _shared_seats(
        self, party: BookingToPlan, seating: Seating | None, earliest: Offer | None, losses: tuple[Loss, ...]
    ) -> Seats:
        """Parties that are alike and have no past get the very same plan, which is then made and encoded once."""
        booking = party.booking
        if self._history.of(booking.booking.upper()):
            return self._seats(party, seating, earliest, losses)
        kind = party.trip, party.request, party.answered, booking.passengers, booking.cabin, seating, earliest
        if (seats := self._shared.get(kind)) is None:
            seats = self._shared[kind] = self._seats(party, seating, earliest)
        return seats

    def _seats(
        self, party: BookingToPlan, seating: Seating | None, earliest: Offer | None, losses: tuple[Loss, ...] = ()
    ) -> Seats:
        offer = seating.offer if seating else None
        return Seats(
            party.request,
            seating,
            earliest,
            others=party.trip.others,
            made_for=self._basis(party),
            made_at=self._schedule.settings.now,
            found=_found(party.trip),
            missed=_missed(party.trip),
            carried=lateness_carried(party.booking, party.trip, self._history),
            answered=party.answered,
            lands=self._flights[offer.flights[-1]].lands if offer else None,
            holds=self._inventory.holds_on(new_seats(party.booking, party.trip, offer), offer.cabin) if offer else (),
            losses=losses,
        )

    def _basis(self, party: BookingToPlan) -> str:
        return self._made_for(party.booking.passengers, party.booking.cabin)

    def _losses(self, party: BookingToPlan) -> tuple[Loss, ...]:
        """What the live system showed holds until a new export says otherwise."""
        before: Seats | None = party.past.plan if party.past else None
        return before.losses if before and before.made_for == self._basis(party) else ()


def new_seats(booking: Booking, trip: Trip, offer: Offer) -> list[str]:
    """The flights on which the offer needs seats that the booking does not have."""
    return seats_needed(booking.flights, booking.cabin, offer, trip.state.flown)


def _found(trip: Trip) -> Literal["as scheduled", "retimed", "broken"]:
    return "as scheduled" if trip.as_scheduled else "retimed" if trip.intact else "broken"


def _missed(trip: Trip) -> tuple[tuple[str, int], ...]:
    onward = trip.legs[trip.disrupted + 1 :] if trip.state.broken_by == "missed_connection" else ()
    return tuple((leg.id, (leg.leaves - leg.departure) // timedelta(minutes=1)) for leg in onward if not leg.cancelled)


def _just_lost(seats: Seats) -> bool:
    return bool(seats.losses) and seats.losses[-1].offer == seats.offer


def _seats_wanted(party: BookingToPlan) -> list[SeatRequest]:
    booking, legs, request = party.booking, party.trip.legs, party.request
    held = [seat_request(booking, legs, request.wish)] if party.may_move and request.kind != "refund" else []
    return held if party.trip.intact or request == Request() else [*held, seat_request(booking, legs, None, hold=False)]
