"""What a domain supplies, and the proposal that it returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from adjudica.aggregator import Facts, OpenFact
from adjudica.core import Action, Debt, Inquiry, Money, System, digest
from adjudica.core.identifiers import as_scanned, spellings
from adjudica.engine.history import History, Past, Replaced
from adjudica.engine.reasons import Reasons
from adjudica.engine.settings import attributes_of, with_attributes
from adjudica.engine.writes import LiveState, Ready, Replan, Write

_open_facts = attrgetter("open")


@dataclass(frozen=True, slots=True)
class Part:
    """One piece of a proposal, which stands or waits by itself. `summary` is kept for good: no personal text."""

    name: str
    summary: str
    action: Action | None = None
    open: tuple[OpenFact, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """A case's outcome. Domains subclass it to give their users typed fields."""

    parts: tuple[Part, ...]

    @property
    def open(self) -> tuple[OpenFact, ...]:
        if self.status == "decided":
            return ()
        return tuple({fact.question: fact for part in self.parts for fact in part.open}.values())

    @property
    def status(self) -> Literal["decided", "escalated"]:
        return "escalated" if any(map(_open_facts, self.parts)) else "decided"

    def to_json(self) -> dict[str, Any]:
        """All but `open` goes into the audit trail, which cannot be erased."""
        summaries = {part.name: part.summary for part in self.parts}
        return {"status": self.status, **summaries, "open": [fact.to_json() for fact in self.open]}


@dataclass(frozen=True, slots=True)
class Stakes:
    """What hangs on a case, for ordering the review queue. A typed answer far above `money` must be confirmed."""

    people: int = 1
    money: Money | None = None
    deadline: datetime | None = None


Record = TypeVar("Record")
Plan = TypeVar("Plan")
Result = TypeVar("Result", bound=Proposal, covariant=True)


class Domain(ABC, Generic[Record, Plan, Result]):
    """A kind of decision. A record is what the application knows for certain about one case.

    Three methods are enough to decide, store, review, replay and pay. Records and plans are stored through pydantic.
    """

    name: ClassVar[str]
    record_type: ClassVar[Any]
    plan_type: ClassVar[Any] = None

    @abstractmethod
    def case_id(self, record: Record) -> str:
        """The same for every export of the same case. Operation keys come from it."""

    @abstractmethod
    def inquiries(self, record: Record) -> Sequence[Inquiry]:
        """What must be read. Cases that return equal inquiries share the work."""

    @abstractmethod
    def decide(self, record: Record, facts: Facts, plan: Plan) -> Result:
        """Must be pure: no model, clock, network or state beyond the domain's `setting`."""

    # Things that cases compete for

    def plan(self, records: Sequence[Record], facts: Sequence[Facts], history: History) -> Sequence[Plan | None]:
        """Share out seats, limits and the like: one plan for each record."""
        return [None] * len(records)

    def holds(self, record: Record, plan: Plan) -> Mapping[str, Decimal]:
        """How much of each resource the case holds. Later plans see it through `History.held`."""
        return {}

    # Storage

    @property
    def rules_version(self) -> str:
        return ""

    def setting(self) -> Any:
        """As JSON, all that the methods need besides their arguments. It is kept for good: no personal text.

        By default, the instance's attributes.
        """
        return attributes_of(self)

    @classmethod
    def restore(cls, setting: Any, rules: Path | None) -> Self:
        """The domain that had this setting. `rules` is a folder of other rule tables that a replay wants to try."""
        return with_attributes(cls, setting)

    def reference(self, record: Record) -> str:
        """What the target system calls the case. Cases that share a reference are written one at a time."""
        return self.case_id(record)

    @property
    def as_of(self) -> datetime | None:
        """When the input was true, if it says."""
        return None

    def superseded(self, records: Sequence[Record], history: History) -> Mapping[int, Past]:
        """For each record that later input has overtaken, by position, the stored case to show in its place."""
        return {}

    def resume(self, records: Sequence[Record], history: History) -> tuple[Self, Sequence[Sequence[Record]]]:
        """Match input to stored cases: for each record, the cases that it continues, the one to show last."""
        return self, [(record,) for record in records]

    def replaced(self, records: Sequence[Record], history: History) -> Iterable[Replaced]:
        """Stored cases that this input corrects under another id. Nothing more is sent for them."""
        return ()

    def without_text(self, record: Record) -> Record | None:
        """What may be kept of the record when its personal text is erased. By default, nothing."""
        return None

    def stakes(self, record: Record) -> Stakes:
        return Stakes()

    def money_in_question(self, record: Record, proposal: Proposal) -> Money | None:
        """What the open questions decide, if that is known. A decided case has its payments at stake instead."""
        return self.stakes(record).money

    # Explaining

    def explain(self, record: Record, facts: Facts, plan: Plan, proposal: Proposal) -> Reasons:
        """Why `decide` gave this proposal. It is called when a person looks, and must be as pure as `decide`.

        By default a reviewer sees the parts' summaries, the record, and each fact with its quote.
        """
        return Reasons()

    @classmethod
    def label(cls, fact: str, choice: str) -> str:
        """One of a fact's choices, in a reviewer's words."""
        return choice.replace("_", " ")

    def title(self, record: Record) -> str:
        """What heads the case's page."""
        return self.reference(record)

    # Commit

    def debt(self, record: Record, facts: Facts, plan: Plan, part: Part, history: History) -> Debt:
        """What the part is for. If that could be a debt that was paid, rejected or denied before, a person decides.

        By default: the same id however it is spelt, or the same payee and amount for the same documents.
        """
        marks = {f"{part.name} of {spelling}" for spelling in spellings(self.case_id(record))}
        documents = (document for each in facts.assessments.values() for document in each.in_force)
        texts = sorted(as_scanned(document.text) for document in documents)
        if part.action and (payee := part.action.details.get("payee")) and any(texts):
            marks |= {digest(part.name, spelling, part.action.amount, texts) for spelling in spellings(str(payee))}
        return Debt(marks=frozenset(marks))

    @classmethod
    def connect(cls, system: System) -> System:
        """The system as this domain uses it. What this returns is what the three methods below are given."""
        return system

    def outdated(self, records: Sequence[Record], history: History) -> Mapping[int, str]:
        """For each record, by position, that later input bears on without giving it again: why it must not be paid."""
        return {}

    def observe(self, system: System, record: Record) -> LiveState:
        """Fetch the case's live state. May raise `Obstacle`."""
        return LiveState()

    def prepare(self, system: System, write: Write[Record, Plan]) -> Ready | Replan[Plan]:
        """Check the live system and word the operation. May raise `Obstacle`."""
        body = {"kind": write.action.kind, "booking": self.reference(write.record), **write.action.details}
        return Ready(body | {"amount": write.due and write.due.to_json()})

    def stock(self, sandbox: System, cases: Sequence[tuple[Record, Plan]]) -> None:
        """Put into the sandbox whatever `observe` and `prepare` will look for."""


AnyDomain = Domain[Any, Any, Any]
