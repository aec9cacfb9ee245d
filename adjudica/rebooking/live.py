"""The booking system's side of a commit: what is checked just before a write, and what is sent."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from adjudica.core import Action, System, digest
from adjudica.engine import LiveState, NotFound, Obstacle, Ready, Replan, Write
from adjudica.rebooking.changes import seats_needed
from adjudica.rebooking.decision import Loss, Move, Seats
from adjudica.rebooking.moves import in_order, journey_among
from adjudica.rebooking.records import Booking
from adjudica.rebooking.schedule import Schedule
from adjudica.rebooking.seats import Offer
from adjudica.rebooking.trips import Trip
from adjudica.rebooking.vouchers import HOTEL, MEAL
from adjudica.systems.records import fetch

_CANCELLED = {"cancelled", "canceled", "cancel", "cnl", "cncl", "cnx", "cxl", "cxld"}
_ON_TIME = {"scheduled", "on time"}
_GOES_NOWHERE = _CANCELLED | {"diverted"}
_CLOSED = {"boarding", "final call", "closed", "gate closed"}
_HAS_LEFT = {"departed", "airborne", "in flight", "en route", "landed", "arrived"}
_CANNOT_BE_BOARDED = _GOES_NOWHERE | _CLOSED | _HAS_LEFT

_ABOARD = {"boarded", "flown"}
_IN_FORCE = _ABOARD | {"active", "confirmed", "ticketed", "checked in", "checkedin", "partially flown"}
_SPELLINGS = {
    "compensate": ("compensate", "compensated", "compensation"),
    "refund": ("refund", "refunded"),
    "reimburse": ("reimburse", "reimbursed", "reimbursement"),
    MEAL: ("meal", "voucher"),
    HOTEL: ("hotel", "accommodation", "voucher"),
}


class LiveBooking(BaseModel, hide_input_in_errors=True):
    flights: list[str]
    version: int | str
    status: str
    passengers: int | list[Any]
    account: Any = None
    payments: list[Any] | None = None


class LiveFlight(BaseModel):
    status: str
    seats: dict[str, int]


def observe(system: System, booking: Booking) -> LiveState:
    if (found := fetch(system, "booking", booking.booking)) is None:
        raise NotFound("The booking system has no such booking.")
    live = LiveBooking.model_validate(found)
    return LiveState(str(live.version), str(live.account), live, gist=_who_travels(live))


def _who_travels(live: LiveBooking) -> str:
    """For a system that lists the party. Check-in may add a seat or a status to each, and that does not count."""

    def identity(passenger: Any) -> Any:
        if not isinstance(passenger, Mapping):
            return passenger
        return {key: value for key, value in passenger.items() if key == "id" or "name" in str(key).lower()}

    return "" if isinstance(live.passengers, int) else digest(sorted(digest(identity(p)) for p in live.passengers))[:12]


def prepare(system: System, write: Write[Any, Seats], schedule: Schedule) -> Ready | Replan[Seats]:
    booking, action, live = write.record, write.action, write.live.state
    moves = in_order(write.done, write.plan.moves)
    held = moves[-1].offer if moves else Offer(booking.flights, booking.cabin)
    refunded = any(done.kind == "refund" for done in write.done)
    if not refunded and (move := _own_move(write, held, moves, schedule)):
        return Replan(replace(write.plan, moves=(*write.plan.moves, move)))
    if "replaces" in action.details:
        _check_ticket(write, held, schedule, refunded=refunded)
    elif not refunded:
        held = _check_payee(write, held, schedule)
    _query_reinstated(system, write, schedule.trip(booking.flights))
    if action.payment:
        _query_repeats(write, live)

    flights, cabin, takes = list(held.flights), held.cabin, {}
    if action.kind == "rebook":
        offer = Move.sent_as(action).offer
        seats = _live_seats(system, write, held, offer, schedule.trip(held.flights).state.flown)
        if any(n < booking.passengers for n in seats.values()):
            return Replan(replace(write.plan, losses=(*write.plan.losses, Loss(offer, seats))))
        start = _position(held, live.flights)
        assert start is not None
        flights, cabin = [*live.flights[:start], *offer.flights, *live.flights[start + len(flights) :]], offer.cabin
        takes = {f"{flight} {cabin}": (booking.passengers, n) for flight, n in seats.items()}
    body = {
        "kind": action.kind,
        "booking": booking.booking,
        "expected_version": live.version,
        "flights": flights,
        "cabin": cabin,
        "passengers": booking.passengers,
        "amount": write.due and write.due.to_json(),
    }
    return Ready(body, takes)


def _own_move(write: Write[Any, Seats], held: Offer, moves: Sequence[Move], schedule: Schedule) -> Move | None:
    """The journey that the passenger has taken in place of the one she held, if that is all that has changed."""
    live, legs = write.live.state, schedule.legs(held.flights)
    is_in_place = _position(held, live.flights) is not None and legs[-1].status != "diverted"
    if is_in_place or write.plan.sequel or write.action.kind == "refund" or _party_changed(live, write.record):
        return None
    flights = journey_among(live.flights, legs, schedule)
    by_another_case = (done for done in write.done_for_reference if done.kind == "rebook" and done not in write.done)
    explained = {write.record.flights, *(Move.sent_as(done).offer.flights for done in by_another_case)}
    if not flights or flights in explained or _position(Offer(flights, held.cabin), live.flights) is None:
        return None
    if not schedule.trip(flights).intact:  # She cannot fly it, so a person must see that she has moved.
        return None
    return Move(Offer(flights, held.cabin), held.flights, moves[-1].turn + 1 if moves else 1, "live")


def _check_ticket(write: Write[Any, Seats], held: Offer, schedule: Schedule, *, refunded: bool) -> None:
    live = write.live.state
    if refunded:  # The rest of a corrected refund finds the journey gone, as we left it.
        if _plain(live.status) in _IN_FORCE and _position(held, live.flights) is not None:
            raise Obstacle("The journey that we refunded is booked again.")
        return
    if change := _party_changed(live, write.record) or _flights_changed(live, held):
        raise Obstacle(change)
    trip, status = schedule.trip(held.flights), _plain(live.status)
    is_about_an_earlier_leg = trip.state.flown or _position(held, live.flights)
    was_taken_off_again = status == "boarded" and trip.legs[0].cancelled
    if status in _ABOARD and not (is_about_an_earlier_leg or was_taken_off_again):
        raise Obstacle(f"The booking is {live.status}, so the passenger may be travelling on it.")


def _check_payee(write: Write[Any, Seats], held: Offer, schedule: Schedule) -> Offer:
    """Returns the journey as it now stands: a later disruption may have moved it on."""
    live = write.live.state
    if _position(held, live.flights) is None:
        for done in (done for done in write.done_for_reference if done not in write.done):
            if done.details.get("replaces") == list(held.flights):
                if done.kind == "refund":
                    return held
                held = Move.sent_as(done).offer
    if write.plan.sequel and _position(held, live.flights) is None and set(held.flights) <= schedule.flights.keys():
        held = replace(held, flights=journey_among(live.flights, schedule.legs(held.flights), schedule) or held.flights)
    if change := _party_changed(live, write.record) or _flights_changed(live, held):
        write.query(change)
    return held


def _party_changed(live: LiveBooking, booking: Booking) -> str:
    passengers = live.passengers if isinstance(live.passengers, int) else len(live.passengers)
    if _plain(live.status) not in _IN_FORCE:
        return f"The booking is {live.status}, not active."
    if passengers != booking.passengers:
        return f"The booking has {passengers} passengers, not {booking.passengers}."
    return ""


def _flights_changed(live: LiveBooking, held: Offer) -> str:
    if _position(held, live.flights) is not None:
        return ""
    return f"The booking is on {' '.join(live.flights) or 'no flight'}, not {' '.join(held.flights)}."


def _query_reinstated(system: System, write: Write[Any, Seats], trip: Trip) -> None:
    """Stop an action that rests on a disruption which the system no longer shows. It may have dropped the flight."""
    changes_the_ticket = "replaces" in write.action.details
    has_left = write.plan.moves or any("replaces" in done.details for done in write.done)
    if changes_the_ticket and has_left:  # The passenger has left that flight, whatever has become of it.
        return
    for flight in trip.culprits:
        # After the event, a system need not remember that a flight was late.
        if flight.cancelled or (changes_the_ticket and flight.status == "delayed"):
            status = _plain(str((fetch(system, "flight", flight.id) or {}).get("status") or ""))
            if status and (status not in _CANCELLED if flight.cancelled else status in _ON_TIME):
                write.query(f"{flight.id} is {status} in the booking system, and {flight.status} in the export.")


def _query_repeats(write: Write[Any, Seats], live: LiveBooking) -> None:
    """Stop a payment that someone else, or another case of this booking, may have made already."""
    kind, disrupted = write.action.kind, write.action.details.get("disrupted")

    def for_this_flight(actions: Sequence[Action]) -> int:
        return sum(action.kind == kind and action.details.get("disrupted") == disrupted for action in actions)

    if disrupted and for_this_flight(write.done_for_reference) > for_this_flight(write.done):
        write.query(f"Another case of this booking has been paid for {disrupted}.")
    listed = [payment.get("kind") if isinstance(payment, Mapping) else None for payment in live.payments or ()]
    ours = [action.kind for action in write.done_for_reference if action.amount]
    spellings = _SPELLINGS.get(kind, (_first_word(kind),))
    of_this_kind = sum(_first_word(each).removesuffix("s") in spellings for each in listed)
    if of_this_kind > ours.count(kind) or listed.count(None) > len(ours):
        write.query(f"The booking shows {len(listed)} payments, and one that we did not make may be this one.")


def _first_word(kind: object) -> str:
    """`compensation_eu261` is a compensation."""
    return "".join(takewhile(str.isalpha, str(kind).lower()))


def _live_seats(system: System, write: Write[Any, Seats], held: Offer, offer: Offer, flown: int) -> dict[str, int]:
    """Unsold seats on each flight where the offer needs some. One that cannot be boarded has none."""
    needed, seats = seats_needed(held.flights, held.cabin, offer, flown), {}
    for position, flight in enumerate(offer.flights[flown:], flown):
        if (found := fetch(system, "flight", flight)) is None:
            raise NotFound(f"The booking system has no flight {flight}.")
        status = _plain(str(found.get("status")))
        if flight in needed:
            unsold = {} if status in _CANNOT_BE_BOARDED else LiveFlight.model_validate(found).seats
            seats[flight] = max(0, unsold.get(offer.cabin, 0))
            continue
        may_be_aboard = offer.flights[: position + 1] == held.flights[: position + 1]
        if status in (_GOES_NOWHERE if may_be_aboard else _CANNOT_BE_BOARDED):
            raise Obstacle(f"The booking was to keep {flight}, which can no longer be boarded.")
    # The booking is unchanged, so a refusal was about the seats, whatever the system shows.
    has_room = min(seats.values(), default=0) >= write.record.passengers
    return dict.fromkeys(seats, 0) if write.refused and has_room else seats


def _position(journey: Offer, flights: Sequence[str]) -> int | None:
    runs = (tuple(flights[start : start + len(journey.flights)]) for start in range(len(flights)))
    return next((start for start, run in enumerate(runs) if run == journey.flights), None)


def _plain(status: str) -> str:
    """`CHECKED_IN` and `Checked-in` are one status."""
    return " ".join(status.lower().replace("_", " ").replace("-", " ").split())
