"""What clients send. Rows, documents and claims are described here, and checked by the loaders that read files."""

import json
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Base64Bytes, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from typing_extensions import TypedDict

from adjudica.rebooking.inputs.settings import FileSettings
from adjudica.web.api.responses import MoneyOut
from adjudica.workflow.spot_checks import MOST_AT_ONCE


class FlightRow(TypedDict):
    """A row of `flights.csv`."""

    id: str
    carrier: str
    carrier_country: str
    number: str
    origin: str
    destination: str
    departure: str
    arrival: str
    seats_economy: int
    seats_premium_economy: NotRequired[int]
    seats_business: NotRequired[int]
    seats_first: NotRequired[int]
    status: NotRequired[Annotated[str, Field(description="scheduled, delayed, cancelled, diverted, or a live status")]]
    diverted_to: NotRequired[str]
    delay_minutes: NotRequired[int]
    actual_departure: NotRequired[str]
    actual_arrival: NotRequired[str]
    notified_at: NotRequired[str]
    remark: NotRequired[str]
    carrier_size: NotRequired[Literal["large", "small"]]


class BookingRow(TypedDict):
    """A row of `bookings.csv`."""

    booking: str
    passengers: int
    cabin: str
    flights: list[str] | str
    fare: str
    currency: str
    journey: NotRequired[str]
    fare_basis: NotRequired[str]
    ticketed_on: NotRequired[str]
    tier: NotRequired[str]
    assistance: NotRequired[bool]
    ssr: NotRequired[list[str] | str]
    infants: NotRequired[int]
    message: NotRequired[str]
    message_sent_at: NotRequired[str]


class _Source(TypedDict, total=False):
    text: str
    file: Annotated[str, Field(description="Instead of `text`: a name among this request's `files`")]


class _Versioned(_Source, total=False):
    version: str
    effective_from: str
    effective_to: str


class DocumentIn(_Versioned):
    """An entry of `documents.yaml`."""

    id: str
    kind: Literal["remark", "waiver", "fare_rule"]
    flight: NotRequired[str]
    fare_basis: NotRequired[str]


class Incident(_Source):
    date: NotRequired[str]


class InsurancePolicy(_Versioned):
    id: str


class Invoice(_Source):
    id: NotRequired[str]


class InsuranceClaimIn(TypedDict):
    """A line of a claims file."""

    id: str
    payee: str
    claimed: MoneyOut
    incident: Incident
    policies: list[InsurancePolicy]
    invoices: list[Invoice]
    paid_to_date: NotRequired[MoneyOut]
    date_order: NotRequired[Literal["dmy", "mdy"]]


def _described_as(shape: Any) -> BeforeValidator:
    return BeforeValidator(lambda given: given, json_schema_input_type=shape)


Row = dict[str, str | bool | int | float | list[str] | None]
_SUFFIXES = "heic|jpe?g|pdf|png|txt|xml"  # HEIC gets as far as the loader, which says what to do about it.
_FileName = Annotated[
    str, StringConstraints(pattern=rf"^[A-Za-z0-9][A-Za-z0-9._ -]{{0,99}}\.({_SUFFIXES}|{_SUFFIXES.upper()})$")
]
_Text = Annotated[str, Field(max_length=2000)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Upload(_Body):
    files: dict[_FileName, Base64Bytes] = Field(
        default={}, max_length=1000, description="Documents by name, in Base64, for a `file` to name"
    )


class DisruptionUpload(Upload):
    """The files of a disruption's folder."""

    disruption: Annotated[dict[str, Any], _described_as(FileSettings)]
    flights: Annotated[list[Row], _described_as(list[FlightRow]), Field(min_length=1)]
    bookings: Annotated[list[Row], _described_as(list[BookingRow]), Field(min_length=1)]
    documents: Annotated[list[dict[str, str | int | None]], _described_as(list[DocumentIn])] = []
    messages: str | list[str] = Field(default="", description="MVT, DIV and ASM messages, oldest first")


class ClaimsUpload(Upload):
    claims: Annotated[list[dict[str, Any]], _described_as(list[InsuranceClaimIn]), Field(min_length=1)]


class RecordsUpload(_Body):
    records: list[Any] = Field(min_length=1, description="Each as the domain's `record_type` has it")


class Note(_Body):
    note: _Text = ""


def _as_text(answer: Any) -> Any:
    return json.dumps(answer, ensure_ascii=False) if isinstance(answer, dict) else answer


class Supposition(_Body):
    answer: Annotated[
        str, Field(max_length=50_000), BeforeValidator(_as_text, json_schema_input_type=str | dict[str, Any])
    ] = Field(description="Spelt as the question's `spelling` says. Terms may be an object, like their `draft`.")


class Confirmable(Supposition):
    confirmed: bool = Field(default=False, description="Needed for an amount far above the sum at stake")


class AnswerIn(Confirmable, Note):
    seen: _Text | None = Field(default=None, description="From a preview: refuses the answer if its cases have changed")


class Reason(_Body):
    reason: Annotated[str, Field(min_length=1, max_length=2000)]


class Withdrawal(Reason):
    case: _Text = Field(default="", description="A case that rests on it. An accepted fact needs one")
    seen: _Text | None = Field(
        default=None, description="From `GET /rulings/{id}`: refuses it if its cases have changed"
    )


class ChangeIn(Withdrawal, Confirmable):
    pass


class Confirmation(Note):
    seen: _Text | None = Field(default=None, description="From the question: refuses it if its cases have changed")
    without: list[_Text] = Field(default=[], max_length=200, description="The `fact` of each suggestion to leave open")


class Resolution(Note):
    key: _Text
    happened: bool = Field(strict=True, description="False only if the request can no longer arrive")
    system: _Text | None = Field(default=None, description="By default the server's own, or else agents' tools")
    reference: _Text = Field(default="", description="The system's own, for one that happened")


class CheckAnswer(_Body):
    answer: _Text = Field(pattern=r"\S", description="As the check's `spelling` says, or `not stated` or `unclear`")


class Draw(_Body):
    texts: int = Field(ge=1, le=MOST_AT_ONCE, description="For the task, or for each task")
    task: _Text = ""


class Acceptance(_Body):
    seen: _Text = Field(description="The pattern's `offer`: refuses any other")


class TaskQuery(_Body):
    task: _Text = ""


class OldestQuery(TaskQuery):
    limit: int = Field(default=100, ge=1, le=1000)


class LabelQuery(TaskQuery):
    blind: bool = Field(default=False, description="Only the labels from spot checks")
