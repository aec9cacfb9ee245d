"""The airline domain, as the engine sees it."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from adjudica.aggregator import Facts
from adjudica.core import Debt, Inquiry, Money, System, digest
from adjudica.engine import (
    Domain,
    History,
    LiveState,
    Part,
    Past,
    Proposal,
    Ready,
    Reasons,
    Replaced,
    Replan,
    Stakes,
    Write,
)
from adjudica.rebooking import case_identity, live, reasons, redirected
from adjudica.rebooking.alike import AlikeBookings
from adjudica.rebooking.care_planning import with_care
from adjudica.rebooking.changes import latest_choice
from adjudica.rebooking.debts import debt_of
from adjudica.rebooking.decision import (
    Context,
    Decision,
    Owed,
    Request,
    Seats,
    decide,
    decide_bad_row,
    price_of_change,
    request_in,
)
from adjudica.rebooking.decision.expenses import unless_about_expenses
from adjudica.rebooking.evidence import InquiryBuilder
from adjudica.rebooking.older_exports import LaterExports
from adjudica.rebooking.party import BookingToPlan
from adjudica.rebooking.planning import Planner
from adjudica.rebooking.records import Attachment, BadRow, Booking, Disruption, Flight, Settings
from adjudica.rebooking.rights import Rules
from adjudica.rebooking.sandbox import SandboxBookingSystem
from adjudica.rebooking.schedule import Schedule
from adjudica.rebooking.specialists import REQUEST
from adjudica.rebooking.trips import OtherJourney, Trip
from adjudica.systems import Sandbox

Row = Booking | BadRow


def rows_named(rows: Sequence[Row], booking: str, journey: str = "") -> list[Row]:
    """The rows of a booking, or of one of its journeys. A bad row that only repeats a good one is left out."""
    named = [row for row in rows if row.booking == booking and journey in ("", row.journey)]
    good = {row.journey for row in named if isinstance(row, Booking)}
    return [row for row in named if isinstance(row, Booking) or row.journey not in good]


@dataclass(frozen=True)
class _Setting:
    settings: Settings
    flights: list[Flight]
    attachments: list[Attachment]
    rules: Rules
    export: str
    recalled: tuple[str, ...] = ()


class Rebooking(Domain[Row, Seats, Decision]):
    """Decides bookings against one disruption's schedule, documents and settings."""

    name = "rebooking"
    record_type = Row
    plan_type = Seats

    def __init__(self, disruption: Disruption, rules: Rules) -> None:
        self.disruption, self.rules, self.schedule = disruption, rules, Schedule(disruption)
        self.solver_seconds = 0.0
        if disruption.bookings:  # A restored domain has none, and its flights were accepted when they were stored.
            for flight in disruption.flights.values():
                flight.require_no_actual_after(disruption.settings.now)
        self._moves: case_identity.NewMoves = {}
        self._alike = AlikeBookings()
        self._evidence = InquiryBuilder(disruption.attachments)
        self._rows: defaultdict[str, list[Row]] = defaultdict(list)
        for row in disruption.bookings:
            self._rows[self.reference(row)].append(row)

    def case_id(self, record: Row) -> str:
        if isinstance(record, BadRow):
            return f"{self.reference(record)}-{digest(record.journey, record.fault)[:12]}"
        return self.schedule.case_id(record)

    def reference(self, record: Row) -> str:
        return record.booking.upper()

    def inquiries(self, record: Row) -> Sequence[Inquiry]:
        return () if isinstance(record, BadRow) else self._evidence.inquiries(record, self.trip(record))

    def plan(self, records: Sequence[Row], facts: Sequence[Facts], history: History) -> list[Seats]:
        parties = [
            self._party(record, known, history)
            for record, known in zip(records, facts, strict=True)
            if isinstance(record, Booking)
        ]
        planner = Planner(self.schedule, self._export, history, self._moves, whole=bool(self._rows))
        planned = with_care([party.booking for party in parties], planner.plan(parties), self.schedule, history)
        self._alike, plans = AlikeBookings(planned), iter(planned)
        self.solver_seconds += planner.solver_seconds
        return [next(plans) if isinstance(record, Booking) else Seats() for record in records]

    def holds(self, record: Row, plan: Seats) -> Mapping[str, Decimal]:
        holds = (*plan.holds, *(plan.change.holds if plan.change else ()))
        return dict.fromkeys(holds, Decimal(record.passengers)) if isinstance(record, Booking) else {}

    def decide(self, record: Row, facts: Facts, plan: Seats) -> Decision:
        if isinstance(record, BadRow):
            return decide_bad_row(record, facts)
        return self._alike.decide(record, facts, plan, self._decide)

    def context(self, booking: Booking, seats: Seats) -> Context:
        flights = self.disruption.flights
        if seats.sequel and seats.offer:
            # What befell the new journey is the sequel's to compensate. This case is measured on it as it was offered.
            last, landed = flights[seats.offer.flights[-1]], seats.lands if seats.sequel == "over" else None
            as_offered = replace(
                last, delay_minutes=0, estimated_arrival=None, actual_departure=None, actual_arrival=landed
            )
            flights = ChainMap({last.id: as_offered}, flights)  # type: ignore[arg-type]
        if seats.has_left:  # Nothing is owed for what befalls a flight that the passenger had left by choice.
            undisturbed = seats.found == "as scheduled"
            trip = self.schedule.trip(booking.flights, seats.others, seats.made_at, undisturbed, seats.missed)
        else:
            trip = self.schedule.trip(booking.flights, seats.others, None)
        if seats.carried:
            trip = replace(trip, carried=seats.carried)
        return Context(booking, trip, seats, flights, self.rules, self.disruption.settings)

    def trip(self, booking: Booking) -> Trip:
        return self.schedule.trip(booking.flights)

    @property
    def rules_version(self) -> str:
        return self.rules.version

    def setting(self) -> dict[str, Any]:
        return self._setting

    @classmethod
    def restore(cls, setting: Any, rules: Path | None) -> Self:
        then = TypeAdapter(_Setting).validate_python(setting)
        flights = {flight.id: flight for flight in then.flights}
        disruption = Disruption(
            settings=then.settings, flights=flights, bookings=(), attachments=then.attachments, recalled=then.recalled
        )
        restored = cls(disruption, Rules.load(rules) if rules else then.rules)
        restored._export = then.export
        return restored

    @property
    def as_of(self) -> datetime:
        return self.disruption.settings.now

    def superseded(self, records: Sequence[Row], history: History) -> dict[int, Past]:
        later = LaterExports(self.disruption, self.schedule, history)
        return {position: past for position, row in enumerate(records) if (past := later.case_for(row))}

    def resume(self, records: Sequence[Row], history: History) -> tuple[Self, list[Sequence[Row]]]:
        records = list(map(LaterExports(self.disruption, self.schedule, history).as_fault, records))
        disruption, records = self._with_diversions(records, history)
        schedule = self.schedule if disruption is self.disruption else Schedule(disruption)
        rows = {position: row for position, row in enumerate(records) if isinstance(row, Booking)}
        known = {at: row for at, row in rows.items() if history.of(self.reference(row))}
        left = {at: case_identity.case_left(row, self._beside(row), schedule, history) for at, row in known.items()}
        firsts = {at: case_identity.first_case(row, schedule, history, left[at]) for at, row in known.items()}
        continued = [past for first in firsts.values() if first for past in history.of(self.reference(first.record))]
        journeys = [past for past in continued if isinstance(past.record, Booking)]
        disruption = case_identity.with_earlier_flights(disruption, schedule, journeys, [*filter(None, left.values())])

        whole = records == list(self.disruption.bookings)
        domain = copy(self) if whole and disruption is self.disruption else type(self)(disruption, self.rules)
        # Seats that were shared among some of the rows are no plan for all of them.
        domain._export = self._export if whole else digest(self._export, "some rows")
        chains = {at: case_identity.chain(row, firsts.get(at), domain.schedule, history) for at, row in rows.items()}
        domain._moves = {case: move for chain in chains.values() for case, move in chain.moves.items()}
        return domain, [chains[at].cases if at in chains else (row,) for at, row in enumerate(records)]

    def replaced(self, records: Sequence[Row], history: History) -> Iterator[Replaced]:
        later = LaterExports(self.disruption, self.schedule, history)
        for reference in {self.reference(record) for record in records}:
            rows, stored = self._rows.get(reference), history.of(reference)
            if not rows or not stored:
                continue
            listed, current = {self.case_id(row) for row in rows}, [row for row in rows if not later.time_of(row)]
            for past in stored:
                if current and past.id not in listed and not later.is_later(past):
                    yield from filter(None, [case_identity.replacement(past, current, self.schedule, history)])

    def without_text(self, record: Row) -> Row:
        if isinstance(record, BadRow):
            return replace(record, fault="")
        is_personal = record.message or record.assistance or record.ssr  # The last two can tell of health.
        return replace(record, message="", assistance=False, ssr=()) if is_personal else record

    def stakes(self, record: Row) -> Stakes:
        if isinstance(record, BadRow):
            return Stakes()
        return Stakes(record.passengers, record.fare * record.passengers, self.trip(record).leg.departure)

    def money_in_question(self, record: Row, proposal: Proposal) -> Money | None:
        assert isinstance(proposal, Decision)
        each = proposal.compensation_at_issue
        on_it = {fact.question for part in proposal.parts if part.name == "compensation" for fact in part.open}
        if any(fact.question not in on_it for fact in proposal.open):
            return None  # The figure would also stand under a question that does not decide it.
        return each * proposal.passengers if each and each.amount and proposal.passengers else None

    def explain(self, record: Row, facts: Facts, plan: Seats, proposal: Proposal) -> Reasons:
        assert isinstance(proposal, Decision)
        if isinstance(record, BadRow):
            return Reasons(happened=[f"The booking's row cannot be decided: {record.fault}"])
        return reasons.explain(self.context(record, plan), facts, proposal)

    @classmethod
    def label(cls, fact: str, choice: str) -> str:
        return reasons.label(fact, choice) or super().label(fact, choice)

    def title(self, record: Row) -> str:
        return f"{self.reference(record)} {record.journey}".strip()

    def debt(self, record: Row, facts: Facts, plan: Seats, part: Part, history: History) -> Debt:
        return (
            Debt() if isinstance(record, BadRow) else debt_of(part.name, facts.case, record, self.trip(record), history)
        )

    @classmethod
    def connect(cls, system: System) -> System:
        return SandboxBookingSystem(system) if isinstance(system, Sandbox) else system

    def outdated(self, records: Sequence[Row], history: History) -> dict[int, str]:
        changes = map(LaterExports(self.disruption, self.schedule, history).change_to, records)
        opening = "A later export has changed this booking's flight, and does not list the booking"
        return {position: f"{opening}: {change}." for position, change in enumerate(changes) if change}

    def observe(self, system: System, record: Row) -> LiveState:
        assert isinstance(record, Booking)
        return live.observe(system, record)

    def prepare(self, system: System, write: Write[Row, Seats]) -> Ready | Replan[Seats]:
        assert isinstance(write.record, Booking)
        return live.prepare(system, write, self.schedule)

    def stock(self, sandbox: System, cases: Sequence[tuple[Row, Seats]]) -> None:
        assert isinstance(sandbox, SandboxBookingSystem)
        offers = [offer for _, seats in cases for offer in (seats.offer, seats.change and seats.change.offer) if offer]
        offered = {self.disruption.flights[flight] for offer in offers for flight in offer.flights}
        bookings = {self.case_id(row): (row, seats.moves) for row, seats in cases if isinstance(row, Booking)}
        culprits = (leg for row, _ in bookings.values() for leg in self.trip(row).culprits)
        sandbox.stock({*offered, *culprits}, bookings)

    @cached_property
    def _setting(self) -> dict[str, Any]:
        disruption = self.disruption
        setting = _Setting(
            disruption.settings,
            list(disruption.flights.values()),
            # A setting is never erased, and a picture may show anything.
            [replace(each, document=each.document.without_images()) for each in disruption.attachments],
            self.rules,
            self._export,
            disruption.recalled,
        )
        stored: dict[str, Any] = TypeAdapter(_Setting).dump_python(setting, mode="json")
        return stored

    @cached_property
    def _export(self) -> str:
        """Names all that the seat plan depends on."""
        given = self.disruption
        rows = repr(list(given.bookings))
        documents = [(each.document.key, each.flight, each.fare_basis) for each in given.attachments]
        return digest(given.settings, list(given.flights.values()), rows, documents, self.rules.version)

    def _decide(self, booking: Booking, facts: Facts, seats: Seats) -> Decision:
        return decide(self.context(booking, seats), facts)

    def _with_diversions(self, records: Sequence[Row], history: History) -> tuple[Disruption, list[Row]]:
        pasts = (past for reference in dict.fromkeys(map(self.reference, records)) for past in history.of(reference))
        found = redirected.redirected_flights(self.schedule, pasts)
        rows = [redirected.as_fault(row, found, self.schedule.flights) for row in records]
        return redirected.as_diversions(self.disruption, found), rows

    def _beside(self, booking: Booking) -> list[Booking]:
        rows = self._rows.get(self.reference(booking), ())
        return [row for row in rows if isinstance(row, Booking) and row != booking]

    def _party(self, booking: Booking, facts: Facts, history: History) -> BookingToPlan:
        past = history.find(self.reference(booking), facts.case)
        trip = self.schedule.trip(booking.flights, self._others(booking, past), None)
        # Until a message is understood, the passenger is taken to want to travel.
        request = (booking.message and facts.settle(lambda world: request_in(world, trip)).value) or Request()
        request = unless_about_expenses(request, booking, facts)
        may_move = not trip.intact or bool(request.wish and not self._fare_forbids_changes(booking, trip, facts))
        message = facts.assessments.get(REQUEST.name)
        answered = bool(message and any(fact.question in facts.answers for fact in message.open))
        choice, moved = latest_choice(facts, history.system), self._moves.get(facts.case)
        return BookingToPlan(booking, trip, request, may_move, past, answered, choice, moved)

    def _fare_forbids_changes(self, booking: Booking, trip: Trip, facts: Facts) -> bool:
        """True only if that is so however the open facts turn out."""
        context = self.context(booking, Seats(others=trip.others))
        owed = Owed(context, trip.legs)
        return bool(facts.settle(lambda world: price_of_change(world, context, owed, None) is None).value)

    def _others(self, booking: Booking, past: Past | None) -> tuple[OtherJourney, ...]:
        """The booking's other journeys, which a restored domain knows only from the stored plan."""
        rows = self._rows.get(self.reference(booking))
        if rows is None:
            return past.plan.others if past else ()
        return tuple({self._other(row): None for row in rows if row.journey.casefold() != booking.journey.casefold()})

    def _other(self, row: Row) -> OtherJourney:
        if isinstance(row, BadRow):  # Nothing is known of it, so no fare rule may be taken to apply.
            return OtherJourney(used=True, disrupted=True, has_message=False)
        trip = self.trip(row)
        return OtherJourney(trip.ticket_used, not trip.as_scheduled, bool(row.message.strip()))
