"""What clients get back."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from adjudica.core import ActionState, OperationState

Item = TypeVar("Item")
Status = Literal["decided", "escalated"]


class Error(BaseModel):
    detail: str


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass it as `after` for the next page. Null on the last.")


class MoneyOut(BaseModel):
    amount: str = Field(examples=["250.00"])
    currency: str = Field(examples=["EUR"])


class OpenFactOut(BaseModel):
    fact: str
    question: str
    reason: str


class DecisionOut(BaseModel):
    """A case as one decision left it."""

    id: str = Field(description="The case's id")
    name: str
    status: Status
    outcome: dict[str, Any] = Field(description="The domain's `--json` line, with only the names of open facts")
    open: list[OpenFactOut]


class SubmissionOut(BaseModel):
    run: str
    domain: str
    system: str
    cases: list[DecisionOut] = Field(description="One for each booking row or claim, in order")


class CaseSummaryOut(BaseModel):
    id: str
    name: str
    reference: str
    domain: str
    system: str
    status: Status
    listed: bool = Field(description="False once it is erased, or replaced by later input")
    opened_at: datetime
    decided_at: datetime


class ActionOut(BaseModel):
    part: str
    kind: str
    state: ActionState
    due: MoneyOut | None
    entry: str = Field(description="The id to approve or reject")


class OperationOut(BaseModel):
    key: str
    state: OperationState
    reply: str
    body: dict[str, Any]
    approved_by: str | None
    at: datetime


class UnsettledOut(OperationOut):
    system: str
    reference: str = Field(description="Of the booking")
    case_id: str


class CaseOut(CaseSummaryOut, DecisionOut):
    actions: list[ActionOut]
    operations: list[OperationOut]


class PaymentOut(BaseModel):
    at: datetime = Field(description="When it was first sent")
    domain: str
    system: str
    sandbox: bool = Field(description="If so, no real money moved")
    case: str
    case_id: str
    reference: str
    part: str
    kind: str
    direction: Literal["paid", "charged"]
    outcome: Literal["done", "unknown"]
    amount: MoneyOut
    payee: str | None
    system_reference: str | None
    approved_by: str | None = Field(description="Null if it was within the limits")
    key: str


class PaymentTotalOut(BaseModel):
    system: str
    sandbox: bool
    paid: MoneyOut
    charged: MoneyOut
    done: int
    unknown: int = Field(description="How many operations have an unknown outcome. They are in neither sum.")


class ClaimOut(BaseModel):
    fact: str
    scope: str
    value: Any
    document: str
    version: str
    quote: str
    span: tuple[int, int] | None
    page: int | None
    specialist: str
    route: str
    responder: str
    recheck: bool
    status: str
    reason: str


class QuestionOut(BaseModel):
    id: str
    domain: str
    specialist: str
    fact: str
    subject: str
    reason: str
    spelling: str = Field(description="How to write an answer")
    choices: list[str]
    suggested: str | None = Field(default=None, description="The answer `suggested` confirms it")
    cases: int
    people: int
    first_case: str
    deadline: datetime | None
    opened_at: datetime
    expires_at: datetime
    overdue: bool


class SuggestionOut(BaseModel):
    question: str
    fact: str
    value: str
    quotes: list[str]
    readers: list[str]
    reason: str


class QuestionWithClaims(QuestionOut):
    claims: list[ClaimOut]
    suggestions: list[SuggestionOut] = Field(description="For each open fact of the same document")
    seen: str = Field(description="Names the waiting cases as they are now. Send it to confirm the suggestions.")
    draft: dict[str, str] | None = Field(description="For terms: the likeliest value of each, to edit and answer with")


class ProposalOut(BaseModel):
    """A case as an answer would leave it."""

    id: str
    name: str
    status: Status
    outcome: dict[str, Any]
    actions: list[ActionOut]


class Preview(BaseModel):
    total: int = Field(description="How many cases wait on the question")
    cases: list[ProposalOut]
    doubt: str = Field(description="Why the answer must be `confirmed`, if it must")
    seen: str = Field(description="Names those cases as they were previewed. Send it with the answer.")


class ApprovalOut(BaseModel):
    id: str = Field(description="Names this exact action and amount, and this turn in the queue")
    case_id: str
    case: str
    domain: str
    system: str
    part: str
    action: dict[str, Any]
    due: MoneyOut | None
    policy: str = Field(description="Why it needs approval")
    expires_at: datetime
    overdue: bool


class ApprovalWithClaims(ApprovalOut):
    outcome: dict[str, Any]
    claims: list[ClaimOut]


class RulingOut(BaseModel):
    id: str
    reviewer: str
    cases: int = Field(description="How many cases it moved")


class CorrectableOut(BaseModel):
    id: str
    kind: Literal["answer", "fact", "rejection"]
    name: str
    about: str
    value: str
    by: str = Field(description="The reviewer, or the rule that accepted the fact")


class ReachOut(BaseModel):
    id: str
    fact: str
    value: str = Field(description="Empty while the fact is open")
    draft: dict[str, str] | None = Field(description="For terms: those that stand, to edit and send as the `answer`")
    spelling: str
    cases: int = Field(description="How many cases a correction would decide again")
    seen: str = Field(description="Names those cases and the standing answer. Send it with the correction.")


class SpotCheckOut(BaseModel):
    id: str
    fact: str
    meaning: str
    spelling: str = Field(description="How to write an answer. `not stated` and `unclear` are answers too.")
    choices: list[str]


class TextToCheckOut(BaseModel):
    """It has nothing of what was read, nor of the case."""

    task: str
    kind: str
    text: str
    context: dict[str, str]
    drawn_at: datetime
    checks: list[SpotCheckOut]


class SpotChecksOut(BaseModel):
    items: list[TextToCheckOut]
    waiting: dict[str, int] = Field(description="How many texts wait, by task")


class DrawnOut(BaseModel):
    drawn: int = Field(description="Fewer than were asked for, if no more are left")


class CheckedOut(BaseModel):
    id: str
    missed: bool
    read: str = Field(description="After a miss, what the readers had")
    cases: int = Field(description="How many cases a miss corrected")
    gained: list[str] = Field(description="The patterns that now decide alone")
    lost: list[str] = Field(description="The patterns that are now suspended")
    offered: list[str]
    suspended: list[str]


class PointOut(BaseModel):
    at: datetime
    labels: int
    wrong: int
    limit: float


class PatternOut(BaseModel):
    id: str
    task: str
    fact: str
    kind: str
    routes: list[str]
    bound: float = Field(description="The error that is allowed")
    state: Literal["decides", "offered", "suggests", "suspended"]
    earned: bool = Field(description="Whether it decides on earned standing, and not by the ordinary rules")
    revoked: bool
    retired: bool
    offer: str = Field(description="Empty without an offer. Send it as `seen` to accept it.")
    texts: int
    last_read: datetime | None
    labels: int = Field(description="Spot checks since the last alarm")
    wrong: int = Field(description="Those that were missed or passed over")
    waiting: int
    error: float | None
    limit: float = Field(description="The error's upper limit")
    labels_needed: int | None = Field(description="Null if its error is too high for any number to do")
    reviews: int = Field(description="The questions that its standing saves, or would")
    history: list[PointOut]


class ReaderOut(BaseModel):
    """The `blind` counts are of spot checks alone."""

    task: str
    route: str
    model: str
    shadow: bool
    labels: int
    answered: int
    wrong: int
    blind_labels: int
    blind_answered: int
    blind_wrong: int


class TrustOut(BaseModel):
    patterns: list[PatternOut]
    readers: list[ReaderOut]


class LabelledOut(BaseModel):
    id: str
    task: str
    kind: str
    text: str
    context: dict[str, str]
    labels: dict[str, Any] = Field(description="The right value of each fact. Null if the text gives none.")
    blind: list[str] = Field(description="The facts that a spot check labelled")


class Health(BaseModel):
    status: Literal["ok", "unavailable"]
