"""The decision on one booking."""

from dataclasses import dataclass, field
from typing import Any

from adjudica.core import Money
from adjudica.engine import Proposal
from adjudica.rebooking.decision.course import TicketAction
from adjudica.rebooking.records import Cabin
from adjudica.rebooking.rights import Care
from adjudica.rebooking.seats import Offer

WAITING = "waits for review"


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision(Proposal):
    """Every amount is per passenger. `compensation` and `refund_right` are None while they are unsettled.

    `provisional` says that the compensation or reimbursement rests on a planned arrival or an assumed notice time.
    """

    booking: str
    journey: str = ""
    passengers: int | None = None
    action: TicketAction = "none"
    flights: tuple[str, ...] = ()
    cabin: Cabin | None = None
    compensation: Money | None = None
    provisional: bool = False
    refund_right: bool | None = None
    refund: Money | None = None
    reimbursement: Money | None = None
    fee: Money | None = None
    fare_difference_waived: bool | None = None
    alternatives: tuple[Offer, ...] = ()
    care: tuple[Care, ...] = ()
    basis: tuple[str, ...] = ()
    note: str = ""
    compensation_at_issue: Money | None = field(default=None, compare=False)
    """While the compensation waits on the cause, what it is if the airline is to blame."""

    def to_json(self) -> dict[str, Any]:
        return {
            "booking": self.booking,
            "journey": self.journey,
            "passengers": self.passengers,
            "status": self.status,
            "action": self.action,
            "flights": list(self.flights),
            "cabin": self.cabin,
            "compensation": self.compensation and self.compensation.to_json(),
            "provisional": self.provisional,
            "refund_right": self.refund_right,
            "refund": self.refund and self.refund.to_json(),
            "reimbursement": self.reimbursement and self.reimbursement.to_json(),
            "fee": self.fee and self.fee.to_json(),
            "fare_difference_waived": self.fare_difference_waived,
            "alternatives": [{"flights": list(offer.flights), "cabin": offer.cabin} for offer in self.alternatives],
            "care": list(self.care),
            "basis": list(self.basis),
            "note": self.note,
            "open": [fact.to_json() for fact in self.open],
        }
