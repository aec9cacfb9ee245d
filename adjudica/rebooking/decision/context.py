"""The certain things that every part of a booking's decision draws on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, Self

from adjudica.aggregator import World
from adjudica.core import Action, Money, one_of
from adjudica.rebooking.decision.care_history import CareHistory
from adjudica.rebooking.decision.sparse import Sparse
from adjudica.rebooking.records import Booking, Flight, Settings
from adjudica.rebooking.rights import Rules
from adjudica.rebooking.seats import Offer, Seating, Wish
from adjudica.rebooking.specialists import REQUEST
from adjudica.rebooking.trips import OtherJourney, Trip


@dataclass(frozen=True, slots=True)
class Request:
    """What the passenger wants, as far as it matters. `travel` is also what silence means."""

    kind: Literal["travel", "refund", "change"] = "travel"
    wish: Wish | None = None


def request_in(world: World, trip: Trip) -> Request:
    wish = world.get(REQUEST.name, "wish") if world.documents(REQUEST.name) else "none"
    if wish == "refund" and any(m.content.text != m.text for m in world.documents(REQUEST.name)):
        # What was blanked as an instruction to a model might have taken the request back.
        reason = "The message seems to ask for a refund, but part of it reads as an instruction and was not read."
        wish = world.ask("wish", one_of("refund", "none"), reason)
    if wish != "rebook":
        return Request("refund" if wish == "refund" else "travel")
    day, flight = world.get(REQUEST.name, "travel_date"), world.get(REQUEST.name, "flight")
    return Request("change" if trip.intact else "travel", Wish(departure_date=day, flight=flight or "") or None)


@dataclass(frozen=True, slots=True)
class Loss:
    """An offer that the live system could no longer give, and the seats that it showed by flight."""

    offer: Offer
    unsold: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Move:
    """A journey that the booking came to hold: we sent it, or the passenger took it and an export or a look showed so.

    `turn` counts a case's moves from one.
    """

    offer: Offer
    replaces: tuple[str, ...]
    turn: int
    source: Literal["sent", "export", "live"]

    @classmethod
    def sent_as(cls, rebooking: Action) -> Self:
        details = rebooking.details
        offer = Offer(tuple(details["flights"]), details["cabin"])
        return cls(offer, tuple(details["replaces"]), details.get("turn", 1), "sent")


@dataclass(frozen=True, slots=True)
class PendingMove:
    """A rebooking that is still to be sent. `asked` names the choice, or the later message, that it is for."""

    offer: Offer
    turn: int
    asked: str
    holds: tuple[str, ...]
    imposed: bool = False
    """The passenger did not ask for it, so it is free and her lateness is measured on it."""


@dataclass(frozen=True, slots=True)
class Seats(Sparse):
    """A booking's share of the seat plan.

    `earliest` is the first journey that could have been offered, and is not held. Compensation is measured against it
    when the passenger chooses a later flight or a refund.
    """

    request: Request = Request()
    seating: Seating | None = None
    earliest: Offer | None = None
    others: tuple[OtherJourney, ...] = ()
    made_for: str = ""
    """Names the export and the party. While it is the same, the plan is never made again."""
    made_at: datetime | None = None
    found: Literal["as scheduled", "retimed", "broken"] = "broken"
    """How the booked journey stood at `made_at`."""
    missed: tuple[tuple[str, int], ...] = ()
    """The flights after a connection that was missed at `made_at`, each with its delay in minutes at that time."""
    carried: timedelta | None = None
    """The lateness taken over from earlier cases, whose connections the same late flight broke."""
    carried_on: bool = False
    """Whether the sequel has taken over this case's lateness, and so its compensation."""
    answered: bool = False
    """Whether a reviewer has said what the message means."""
    lands: datetime | None = None
    """When the offer was expected to arrive."""
    holds: tuple[str, ...] = ()
    losses: tuple[Loss, ...] = ()
    done: Action | None = None
    """The rebooking or refund that has been sent. From then on, the journey is judged as of `made_at`."""
    sequel: Literal["travelling", "over"] | None = None
    """Set when the new journey was disrupted in its turn, which is a case of its own."""
    landed: datetime | None = None
    """When the passenger arrived in the end, after a sequel."""
    onward_doubt: str = ""
    """Why the onward travel that was booked after a diversion may no longer be hers."""
    moves: tuple[Move, ...] = ()
    """Those that the passenger made by herself."""
    may_have_left_first: bool = False
    """Whether her move and the disruption were first seen together."""
    change: PendingMove | None = None
    heard: tuple[str, ...] = ()
    """The messages and choices that have been dealt with. None of them moves the booking again."""
    unmet: str = ""
    """Why the last of them cannot be carried out."""
    offered: tuple[Offer, ...] = ()
    """The journeys that were on offer before the booking moved."""
    passed_over: tuple[Offer, ...] = ()
    """Those from which `earliest` is picked. One that cannot be flown for a while may count again later."""
    other_places: tuple[str, ...] = ()
    """Airports that the message points to, and the trip does not touch."""
    care: CareHistory = field(default_factory=CareHistory)

    @property
    def offer(self) -> Offer | None:
        return self.seating.offer if self.seating else None

    @property
    def has_left(self) -> bool:
        """Whether the ticket is no longer for the booked flights."""
        return bool(self.done or self.moves)

    @property
    def own_move(self) -> Move | None:
        """The passenger's last move, unless we have changed the ticket since."""
        if not self.moves or (self.done and self.done.kind == "refund"):
            return None
        return None if self.done and Move.sent_as(self.done).turn > self.moves[-1].turn else self.moves[-1]


@dataclass(frozen=True, slots=True)
class Context:
    booking: Booking
    trip: Trip
    seats: Seats
    flights: Mapping[str, Flight]
    rules: Rules
    settings: Settings

    def legs(self, offer: Offer | None) -> tuple[Flight, ...]:
        return tuple(self.flights[flight] for flight in offer.flights) if offer else ()

    def new_legs(self, offer: Offer | None) -> tuple[Flight, ...]:
        return self.legs(offer)[self.trip.state.flown :]

    @property
    def nothing(self) -> Money:
        return Money.of(0, self.booking.fare.currency)

    @property
    def booked(self) -> Offer:
        return Offer(self.booking.flights, self.booking.cabin)
