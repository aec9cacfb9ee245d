"""Seats for a whole disruption: which journeys are broken, which replacements are valid, and who gets which."""

from adjudica.rebooking.seats.canada import WAIT_OUTSIDE_CONTROL, WAIT_WITHIN_CONTROL, may_owe_any_carrier
from adjudica.rebooking.seats.co_terminals import by_road, road_time
from adjudica.rebooking.seats.faults import Fault, FaultCode, SeatCounts, itinerary_faults
from adjudica.rebooking.seats.journeys import Breakage, JourneyState, joins, lands_at, standing
from adjudica.rebooking.seats.planner import plan_seats
from adjudica.rebooking.seats.records import LongWait, Offer, Seating, SeatPlan, SeatRequest, Shortage, Wish

__all__ = [
    "WAIT_OUTSIDE_CONTROL",
    "WAIT_WITHIN_CONTROL",
    "Breakage",
    "Fault",
    "FaultCode",
    "JourneyState",
    "LongWait",
    "Offer",
    "SeatCounts",
    "SeatPlan",
    "SeatRequest",
    "Seating",
    "Shortage",
    "Wish",
    "by_road",
    "itinerary_faults",
    "joins",
    "lands_at",
    "may_owe_any_carrier",
    "plan_seats",
    "road_time",
    "standing",
]
