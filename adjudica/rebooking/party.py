"""A booking as the planner meets it, and which of its passenger's wishes are new."""

from dataclasses import dataclass

from adjudica.core import digest
from adjudica.engine import Past
from adjudica.rebooking.changes import Choice
from adjudica.rebooking.decision import Move, PendingMove, Request, Seats
from adjudica.rebooking.moves import moves_of, ticket_action
from adjudica.rebooking.records import Booking
from adjudica.rebooking.seats import Offer
from adjudica.rebooking.trips import Trip

_NO_PLAN = Seats()


@dataclass(frozen=True, slots=True)
class BookingToPlan:
    """`may_move` is false for an intact journey that nothing lets change. `moved` is a move that this export shows."""

    booking: Booking
    trip: Trip
    request: Request
    may_move: bool
    past: Past | None
    answered: bool
    choice: Choice | None
    moved: Move | None

    @property
    def before(self) -> Seats:
        return self.past.plan if self.past else _NO_PLAN

    @property
    def moves(self) -> list[Move]:
        return [*moves_of(self.past), *filter(None, [self.moved])]

    @property
    def has_left(self) -> bool:
        """Whether the ticket is no longer for the booked flights."""
        return bool(self.moves or ticket_action(self.past))

    @property
    def held(self) -> Offer:
        return self.moves[-1].offer if self.moves else Offer(self.booking.flights, self.booking.cabin)

    @property
    def next_turn(self) -> int:
        return self.moves[-1].turn + 1 if self.moves else 1

    @property
    def message(self) -> str:
        """Names the message with what it asks for. Empty without one."""
        text = self.booking.message.split()
        return f"message {digest(text, repr(self.request.wish))[:12]}" if text else ""

    @property
    def has_new_wish(self) -> bool:
        """Whether a message names a flight or a date that no plan has dealt with."""
        before = self.before
        if not self.request.wish or self.message in before.heard:
            return False
        return bool(before.heard) or self.request != before.request  # An older ledger's plans note nothing as heard.

    @property
    def has_new_choice(self) -> bool:
        return self.choice is not None and self.choice.name not in self.before.heard

    @property
    def pending(self) -> PendingMove | None:
        """The change that was planned, unless it has been sent, rejected, overtaken or taken back."""
        change = self.before.change
        if not (change and self.past) or change.turn != self.next_turn or self.has_new_choice or self.has_new_wish:
            return None
        if any(action.details.get("asked") == change.asked for action in self.past.rejected):
            return None
        return change if change.asked in (self.message, self._choice_name) else None

    @property
    def chosen(self) -> Choice | None:
        """The choice that is still to be carried out."""
        if self.choice is None or self.request.kind == "refund" or self.moved:
            return None
        is_pending = self.pending is not None and self.pending.asked == self.choice.name
        return self.choice if self.has_new_choice or is_pending else None

    @property
    def heard(self) -> tuple[str, ...]:
        """Oldest first. A message that was replaced before anything came of it leaves no mark."""
        earlier = self.before.heard
        if not (self.has_left or self.choice):
            earlier = ()
        return tuple(dict.fromkeys(filter(None, (*earlier, self.message, self._choice_name))))

    @property
    def _choice_name(self) -> str:
        return self.choice.name if self.choice else ""
