"""Canada's duty to use other carriers, for a party whose own flight still runs (APPR s. 11(3)(c) and 12(2)(c))."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from adjudica.rebooking.changes import seat_request
from adjudica.rebooking.inventory import Inventory
from adjudica.rebooking.party import BookingToPlan
from adjudica.rebooking.records import Flight, Settings
from adjudica.rebooking.seats import WAIT_WITHIN_CONTROL, LongWait, SeatRequest, may_owe_any_carrier, plan_seats


def long_delays(parties: Mapping[int, BookingToPlan], inventory: Inventory, settings: Settings) -> dict[int, LongWait]:
    """Only where another carrier has room on a sooner journey: without one, a person could do nothing for her."""
    late = {row: leg for row, party in parties.items() if (leg := _long_delayed(party))}
    if not late:
        return {}
    requests = [_as_if_cancelled(parties[row], leg) for row, leg in late.items()]
    plan = plan_seats(requests, inventory.flights(), settings.model_copy(update={"other_carriers": False}))
    return {
        row: replace(wait, minutes=wait.minutes or (leg.leaves - leg.departure) // timedelta(minutes=1))
        for (row, leg), seating in zip(late.items(), plan.seatings, strict=True)
        if (wait := seating.long_wait) and wait.other_carrier
    }


def _long_delayed(party: BookingToPlan) -> Flight | None:
    trip = party.trip
    if not trip.intact or party.request.kind != "travel":
        return None
    late = next((leg for leg in trip.unflown if leg.leaves - leg.departure > WAIT_WITHIN_CONTROL), None)
    return late if late and may_owe_any_carrier(trip.legs, trip.state, trip.settings) else None


def _as_if_cancelled(party: BookingToPlan, late: Flight) -> SeatRequest:
    """So the planner looks for other journeys. The late flight is still in the schedule, as one of them."""
    legs = tuple(replace(leg, status="cancelled") if leg is late else leg for leg in party.trip.legs)
    return seat_request(party.booking, legs, None, hold=False)
