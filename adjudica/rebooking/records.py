"""What an airline knows for certain: the schedule, the bookings and the desk's settings.

Every time is aware, with the fixed offset of its airport (see `at_airport`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from adjudica.core import Document, InputError, Money
from adjudica.files import Strict
from adjudica.rebooking.airports import Airport, AirportCode
from adjudica.rebooking.special_requests import SsrRule
from adjudica.rebooking.vouchers import Vouchers

Cabin = Literal["economy", "premium_economy", "business", "first"]
CABINS: tuple[Cabin, ...] = ("economy", "premium_economy", "business", "first")
Status = Literal["scheduled", "delayed", "cancelled", "diverted"]

_LONGEST_FLIGHT_HOURS = 48
_MINUTE = timedelta(minutes=1)


class Settings(Strict):
    """The contents of `disruption.yaml`."""

    now: AwareDatetime
    horizon_hours: int = Field(default=72, gt=0, le=24 * 30)
    min_connection_minutes: int = Field(default=45, ge=0, le=24 * 60)
    max_legs: int = Field(default=3, ge=1, le=6)
    min_lead_minutes: int = Field(default=30, ge=0, le=24 * 60)
    """How long a passenger needs to reach a new flight."""
    other_carriers: bool = False
    partners: tuple[str, ...] = ()
    """The carriers that may be used besides the booked ones, and before any other."""
    co_terminals: tuple[tuple[str, ...], ...] = ()
    """Groups of airports that serve one city, and may stand in for each other."""
    co_terminal_minutes: int = Field(default=120, ge=0, le=24 * 60)
    """The time by road between two of them."""
    ssr: dict[str, SsrRule] = Field(default_factory=dict)
    """By IATA code, in place of the shipped rule for that code."""
    vouchers: Vouchers = Vouchers()
    airports: dict[AirportCode, Airport] = Field(default_factory=dict)
    """By IATA code, for those that the shipped table lacks."""
    cabin_changes: bool = True
    solver_seconds: float = Field(default=25, ge=0, le=3600)
    """How long the seat solver may improve on first-come. Zero serves bookings by priority, then by row."""
    assistance_priority: float = Field(default=3, ge=1, le=100)
    """How many times a minute counts for a party that needs assistance."""
    tier_priority: dict[str, Annotated[float, Field(ge=1, le=100)]] = Field(default_factory=dict)
    """The same for each loyalty tier, whatever its case. A tier that is not listed counts once."""
    upgrade_penalty_minutes: int = Field(default=240, ge=0, le=60 * 24 * 30)
    """The time that a move must save, for each cabin up."""
    downgrade_penalty_minutes: int = Field(default=480, ge=0, le=60 * 24 * 30)
    """The time that a move must save, for each cabin down."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Flight:
    """`departure` and `arrival` are the schedule; `leaves` and `lands` are what is now expected or known."""

    id: str
    carrier: str
    carrier_country: str
    number: str
    origin: str
    destination: str
    departure: datetime
    arrival: datetime
    seats: Mapping[Cabin, int] = field(default_factory=dict)
    """Unsold seats."""
    status: Status = "scheduled"
    diverted_to: str = ""
    """Where a diverted flight landed. `destination` stays as it was booked, and `lands` is the time here."""
    delay_minutes: int = 0
    estimated_arrival: datetime | None = None
    """From a schedule message. Without one, the flight is expected to take as long as scheduled."""
    actual_departure: datetime | None = None
    actual_arrival: datetime | None = None
    notified_at: datetime | None = None
    remark: str = ""
    carrier_size: Literal["large", "small"] | None = None
    """As Canada's rules class the carrier."""

    def __hash__(self) -> int:
        return hash(self.id)  # Flights key caches for every booking, and hashing their times is slow.

    @property
    def cancelled(self) -> bool:
        return self.status == "cancelled"

    @property
    def awaits_estimate(self) -> bool:
        """Delayed, and nobody has said until when. `leaves` and `lands` are then only the earliest possible."""
        known = self.delay_minutes > 0 or self.estimated_arrival or self.actual_departure or self.actual_arrival
        return self.status == "delayed" and not known

    @property
    def leaves(self) -> datetime:
        return self.actual_departure or (
            self.departure + self.delay_minutes * _MINUTE if self.delay_minutes else self.departure
        )

    @property
    def lands(self) -> datetime:
        return self.actual_arrival or self.estimated_arrival or self.arrival + (self.leaves - self.departure)

    def require_consistent(self) -> None:
        """Raises `InputError`, whose `place` is the field at fault."""
        fix = "Check both dates; times are local at each airport unless they carry an offset"
        spans = [("arrival", self.departure, self.arrival)]
        if self.actual_arrival or self.estimated_arrival:
            # Without an actual departure, a delay is only an estimate of it.
            spans.append(("actual_arrival", self.actual_departure or min(self.departure, self.leaves), self.lands))
        for place, start, end in spans:
            if end <= start:
                problem = f"{self.id} arrives at {end.isoformat()}, not after its departure at {start.isoformat()}"
                raise InputError(problem, place=place, fix=fix)
        if self.arrival - self.departure > timedelta(hours=_LONGEST_FLIGHT_HOURS):
            raise InputError(f"{self.id} takes over {_LONGEST_FLIGHT_HOURS} hours", place="arrival", fix=fix)
        if self.cancelled and self.actual_arrival:
            problem = f"{self.id} is cancelled, yet has an actual_arrival"
            raise InputError(problem, place="status", fix="Correct one of them")
        if self.status == "diverted" and self.diverted_to in ("", self.destination):
            fix = "Give that airport as diverted_to, and leave destination as it was booked"
            raise InputError(f"{self.id} is diverted, but not to another airport", place="diverted_to", fix=fix)
        if self.diverted_to and self.status != "diverted":
            problem = f"{self.id} is {self.status}, yet has a diverted_to"
            raise InputError(problem, place="status", fix="Correct one of them")

    def require_no_actual_after(self, now: datetime) -> None:
        """Actual times make compensation payable, so an estimate must not pass for one."""
        for column, moment in (("actual_departure", self.actual_departure), ("actual_arrival", self.actual_arrival)):
            if moment and moment > now:
                problem = f"{self.id} has an {column} of {moment.isoformat()}, which is after now ({now.isoformat()})"
                raise InputError(problem, fix="Give an estimate as delay_minutes, or correct now")


@dataclass(frozen=True, slots=True, kw_only=True)
class Booking:
    """One party's journey in one direction. `fare` is per passenger."""

    booking: str
    passengers: int
    cabin: Cabin
    flights: tuple[str, ...]
    fare: Money
    journey: str = ""
    fare_basis: str = ""
    ticketed_on: date | None = None
    tier: str = ""
    assistance: bool = False
    ssr: tuple[str, ...] = ()
    """IATA special service request codes, in capitals."""
    infants: int = 0
    """On a lap, so they need no seat and are not among the `passengers`."""
    message: str = ""
    message_sent_on: date | None = None
    """What "tomorrow" counts from. By default, the day on which the message is first decided."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BadRow:
    """A booking row that cannot be decided. `fault` names the file, the row and the fix."""

    booking: str
    journey: str = ""
    fault: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Attachment:
    """A remark, waiver or fare rule, and what it is about. Without `flight` or `fare_basis` it is about all."""

    document: Document
    flight: str = ""
    fare_basis: str = ""


@dataclass(frozen=True, kw_only=True)
class Disruption:
    """One export: the schedule, the bookings and their documents. `load_disruption` reads one from a folder."""

    settings: Settings
    flights: Mapping[str, Flight]
    bookings: Sequence[Booking | BadRow]
    attachments: Sequence[Attachment] = ()
    recalled: tuple[str, ...] = ()
    """The flights that the export does not list, and that the ledger has brought back for its stored cases."""
    notices: tuple[str, ...] = ()
    """What the operator should know of the files, such as columns that were ignored."""
