"""All that a journey is owed and was paid, through every disruption of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from adjudica.core import Money, totals
from adjudica.engine import Case, Part, Run
from adjudica.ledger import Payment
from adjudica.rebooking.decision import Decision
from adjudica.rebooking.domain import Rebooking
from adjudica.rebooking.records import Booking
from adjudica.rebooking.trips import Trip
from adjudica.workflow import StoredRun
from adjudica.workflow.related import Related

SumState = Literal["paid", "unconfirmed", "due", "provisional", "in review", "rejected"]

_PURPOSES = {
    "journey": "refund",
    "compensation": "compensation",
    "reimbursement": "reimbursement",
    "expenses": "expenses",
    "meal": "meal voucher",
    "hotel": "hotel voucher",
}
"""By the first word of a part's name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sum:
    """One part's money, for the whole party. `owed` includes what was `paid`, and is None until it is known.

    It is `earlier` if it comes from a disruption before the one that the row's decision is about.
    """

    case: str
    flight: str
    earlier: bool
    part: str
    purpose: str
    state: SumState
    owed: Money | None
    paid: tuple[Money, ...]
    night: str = ""

    def to_json(self) -> dict[str, Any]:
        names = {"case": self.case, "flight": self.flight, "part": self.part, "for": self.purpose, "state": self.state}
        return names | {"owed": self.owed and self.owed.to_json(), "paid": [each.to_json() for each in self.paid]}


@dataclass(frozen=True, slots=True)
class Balance:
    """`cases` are the journey's, oldest first. Each total has one amount for each currency."""

    cases: tuple[Case[Decision], ...]
    sums: tuple[Sum, ...]
    charged: tuple[Money, ...]

    @property
    def owed(self) -> tuple[Money, ...]:
        """Paid or not, and provisional or not."""
        return totals(each.owed for each in self.sums)

    @property
    def paid(self) -> tuple[Money, ...]:
        return totals(amount for each in self.sums for amount in each.paid)

    def to_json(self) -> dict[str, Any]:
        in_all = {"total_owed": self.owed, "total_paid": self.paid, "total_charged": self.charged}
        amounts = {name: [amount.to_json() for amount in total] for name, total in in_all.items()}
        return {"money": [each.to_json() for each in self.sums], **amounts}


def balances(run: Run[Decision]) -> list[Balance]:
    """One for each decision. For a stored run, payments are as the ledger had them when they were first asked for."""
    related = run.related if isinstance(run, StoredRun) else Related({}, {})
    return [_balance(case, related) for case in run.cases]


def trip_of(case: Case[Decision]) -> Trip:
    assert isinstance(case.domain, Rebooking)
    return case.domain.context(case.record, case.plan).trip


def withheld_parts(case: Case[Decision]) -> set[str]:
    """Those that a reviewer rejected, or that a commit or the guard on money stopped. They must not be promised."""
    parts, states = case.proposal.parts, {action.part: action.state for action in case.actions}
    stopped = any(part.name in ("commit", "operation") for part in parts)
    withheld = {part for part, state in states.items() if state == "rejected" or (stopped and state != "done")}
    if case.key:  # The guard leaves an action that it withholds without a state.
        withheld |= {part.name for part in parts if part.action} - states.keys()
    return withheld


def _balance(shown: Case[Decision], related: Related) -> Balance:
    has_others = shown.key in related.others or shown.key in related.payments
    if not isinstance(shown.record, Booking) or not (has_others or any(map(_may_be_money, shown.proposal.parts))):
        return Balance((shown,), (), ())
    others = [case for case in related.others.get(shown.key, ()) if isinstance(case.record, Booking)]
    earlier = [case for case in others if case.record.journey == shown.record.journey]
    cases = (*sorted(earlier, key=lambda case: trip_of(case).legs[0].departure), shown)
    sums, fees = list[Sum](), list[Money]()
    for case in cases:
        sent = related.payments.get(case.key, ())
        sums += _sums(case, [each for each in sent if each.direction == "paid"], earlier=case is not shown)
        fees += (each.amount for each in sent if (each.direction, each.outcome) == ("charged", "done"))
    return Balance(cases, tuple(sums), totals(fees))


def _sums(case: Case[Decision], sent: Sequence[Payment], *, earlier: bool) -> Iterator[Sum]:
    parts = {each.part: Part(each.part, "") for each in sent} | {part.name: part for part in case.proposal.parts}
    for name, part in parts.items():
        purpose, own = _PURPOSES.get(name.split()[0]), [each for each in sent if each.part == name]
        action = part.action if part.action and part.action.payment else None
        if not purpose or not (own or _may_be_money(part)):
            continue
        state, leg = _state(case, part, own), trip_of(case).leg
        yield Sum(
            case=case.id,
            flight=leg.carrier + leg.number,
            earlier=earlier,
            part=name,
            purpose=purpose,
            state=state,
            owed=action.amount if action and state not in ("in review", "rejected") else None,
            paid=totals(each.amount for each in own if each.outcome == "done"),
            night=action.details.get("night", "") if action else "",
        )


def _may_be_money(part: Part) -> bool:
    amount_is_open = bool(part.open) and part.name != "journey"
    return amount_is_open or bool(part.action and part.action.payment)


def _state(case: Case[Decision], part: Part, sent: Sequence[Payment]) -> SumState:
    stored = next((action.state for action in case.actions if action.part == part.name), None)
    if any(each.outcome == "unknown" for each in sent):
        return "unconfirmed"
    if stored == "rejected":
        return "rejected"
    if part.open or part.name in withheld_parts(case):
        return "in review"
    if part.action and part.action.provisional:
        return "provisional"
    return "paid" if part.action is None or stored == "done" else "due"
