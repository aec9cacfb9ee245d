"""A stored case and its operations."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter

from adjudica.core import Action, Money, OperationState, StoredAction, digest

SANDBOX = "sandbox"
ERASED = "[erased]"

AGENT_TOOLS = "agent"
"""The system of an agent's tool calls. Only their gate runs them, and no commit does."""
TOOL_CALL = "tool_call"
"""Among such an action's details: its `input`, and why to `ask` a person, if at all. Both can be erased."""
TOOL_FAILED = "the tool reported error"
"""The reply of a call that returned an error. It is `done`, since it may have taken effect first."""

KEY_TAKEN = "the key belongs to another operation"
"""The reply of a conflict that a reviewer found not to be our write."""


def case_key(system: str, domain: str, name: str) -> str:
    return digest(system, domain, name)


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation:
    """A write to a target system. Its body is frozen, and it is `unknown` from before the first call."""

    system: str
    key: str
    case_id: str
    part: str
    entry: str
    action: Action
    reference: str
    amount: Money | None
    body: dict[str, Any]
    state: OperationState = "unknown"
    reply: str = ""
    approved_by: str | None = None
    at: datetime

    @property
    def settled(self) -> bool:
        return self.state in ("done", "refused")

    @property
    def is_failed_call(self) -> bool:
        return (self.system, self.state, self.reply) == (AGENT_TOOLS, "done", TOOL_FAILED)

    @property
    def result_key(self) -> str:
        """Where a tool's result is among the texts."""
        return f"result-{self.case_id}-{self.key}"

    @property
    def note_key(self) -> str:
        """Where the note of the reviewer who resolved it is among the texts."""
        return f"note-{self.state}-{self.case_id}-{self.key}"

    @property
    def may_yet_land(self) -> bool:
        """An earlier delivery of a refused operation may still arrive, and find what was lacking."""
        return self.state == "refused" and self.reply != KEY_TAKEN

    def to_json(self) -> dict[str, Any]:
        names = ("key", "system", "reference", "state", "reply", "body", "approved_by")
        return {name: getattr(self, name) for name in names} | {"at": self.at.isoformat()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookalike:
    """An earlier debt that a `part` of a case could be again.

    Its `relation` is `same` for a debt with the same marks, and `split` for a party that has since lost people. Among a
    case's own earlier debts, it is `changed` for a payment to another payee or for other things, `repeated` for a
    rejection of this very action, and `own` for the rest.
    """

    part: str
    relation: Literal["same", "split", "changed", "repeated", "own"]
    how: Literal["paid", "rejected", "ruled"]
    case_id: str
    case_name: str
    about: str
    amount: Money | None
    reviewer: str
    day: date


LOOKALIKES = TypeAdapter(tuple[Lookalike, ...])


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredCase:
    """One case in one target system, at its latest decision.

    `revision` rises with every change, for compare-and-swap. A `stale` case must be decided again before it commits.
    `digest` names the decision with all its inputs. Only a `listed` case is in the queue.
    `obstacle` is why a commit stopped it, and `obstacles` counts how often one has. `overruled` has those that a
    reviewer said to go on from, one a line. `setting` is the key of its domain's stored settings.
    `seen_version` and `seen_owner` are what the target system last showed.
    """

    id: str
    name: str
    domain: str
    system: str
    reference: str
    revision: int
    answered: int
    """How many of its revisions were answers."""
    number: int
    digest: str
    status: str
    opened_at: datetime
    plan: Any
    stale: bool
    listed: bool
    erased: bool
    always_approve: bool
    obstacle: str | None
    obstacles: int
    overruled: str | None
    seen_version: str | None
    seen_owner: str | None
    look_again: bool | None
    """Whether the obstacle may pass by itself."""
    people: int
    grown_at: datetime | None
    """When it last came to be for more people, if it ever did."""
    lookalikes: tuple[Lookalike, ...]
    run: str
    setting: str
    evidence: str
    record: Any
    """As it was given or, once erased, without its personal text."""
    actions: tuple[StoredAction, ...]
    operations: tuple[Operation, ...]

    def next_key(self, kind: str, *, ahead: int = 0) -> str:
        """The key of its next operation of this kind, or of one further `ahead`. Every ledger derives the same."""
        sequence = 1 + ahead + sum(earlier.action.kind == kind for earlier in self.operations)
        return f"{digest(self.domain, self.name)[:24]}-{quote(kind, safe='')}-{sequence}"

    def next_action(self, skip: Callable[[StoredAction], bool] = lambda row: False) -> StoredAction | None:
        """Parts go in order. A payment may wait while others go, but nothing passes a change that is not yet made."""
        for row in self.actions:
            if row.state in ("ready", "approved") and not skip(row):
                return row
            if row.state != "done" and not row.action.payment:
                break
        return None


_WithAction = TypeVar("_WithAction", StoredAction, Operation)


def from_row(kind: type[_WithAction], row: Any) -> _WithAction:
    values: dict[str, Any] = {name: getattr(row, name) for name in kind.__slots__}
    values["action"] = Action.from_json(row.action)
    return kind(**values)


def to_row(record: StoredAction | Operation, dump: Callable[[Action], object] = Action.to_json) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__} | {"action": dump(record.action)}
