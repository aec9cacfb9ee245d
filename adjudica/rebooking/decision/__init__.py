"""The pure decision on a booking."""

from adjudica.rebooking.decision.context import Context, Loss, Move, PendingMove, Request, Seats, request_in
from adjudica.rebooking.decision.course import price_of_change
from adjudica.rebooking.decision.decide import decide, decide_bad_row, owed_after
from adjudica.rebooking.decision.owed import Owed
from adjudica.rebooking.decision.records import Decision

__all__ = [
    "Context",
    "Decision",
    "Loss",
    "Move",
    "Owed",
    "PendingMove",
    "Request",
    "Seats",
    "decide",
    "decide_bad_row",
    "owed_after",
    "price_of_change",
    "request_in",
]
