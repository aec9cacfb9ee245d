"""A write that a decision asks for, the system that takes it, and how it ends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol, Self

from adjudica.core.money import Money


@dataclass(frozen=True, slots=True)
class Action:
    """`amount` is the case's total and `details` is JSON. A provisional action is shown and never sent.

    For a `payment`, the amount is what is owed in all, and only what has not been paid yet is sent.
    A negative amount goes to a person.
    """

    kind: str
    amount: Money | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    provisional: bool = False
    payment: bool = True

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "amount": self.amount and self.amount.to_json(),
            "details": dict(self.details),
            "provisional": self.provisional,
            "payment": self.payment,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "amount": stored["amount"] and Money.of(**stored["amount"])})


OperationState = Literal["unknown", "done", "refused", "conflict"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """A system's reply to an operation: its reference when `done`, else the reason.

    `conflict` means that the key has been used with another body.
    """

    state: OperationState
    reply: str = ""


class System(Protocol):
    """An adapter for the system that actions are committed to. docs/commit.md has the contract.

    `name` must stay the same from run to run: operations and approvals belong to it. Any method may raise, which means
    "unknown". With a `concurrency` attribute above 1, that many threads call the adapter at once.
    """

    name: str

    def submit(self, key: str, body: Mapping[str, Any]) -> Outcome:
        """Apply the operation once, however often the key is sent. Say `refused` only if it certainly was not."""

    def lookup(self, key: str) -> str | None:
        """The reference of the operation with this key. None proves nothing: the request may yet arrive."""


ActionState = Literal["provisional", "awaiting", "ready", "approved", "rejected", "sending", "done"]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredAction:
    """An action on its way to being sent. `due` is the amount still to send, and `policy` why it needs approval."""

    case_id: str
    part: str
    entry: str
    """Names the exact proposal, and this turn of it in the queue. An approval is for one entry."""
    action: Action
    position: int
    due: Money | None
    state: ActionState
    policy: str = ""
    reviewer: str | None = None
    opened_at: datetime
    expires_at: datetime
    review_seconds: float
    overdue: bool = False
    refusals: int = 0
    stopped_under: Money | None = None
    """The run limit that it did not fit under. Only a higher one lets it go without approval."""

    def to_json(self) -> dict[str, Any]:
        due = self.due and self.due.to_json()
        return {"part": self.part, "kind": self.action.kind, "state": self.state, "due": due, "entry": self.entry}
