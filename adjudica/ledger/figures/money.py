"""The sums of money: what was paid or charged, and what waits for approval or a commit, is held or was rejected.

What was sent counts for good, under the time of its operation. The rest counts while its case is listed, under the
time at which the case was opened. A case's standing keeps its part in that as its `dues`, to take it out again.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.figures.cells import HOURLY
from adjudica.ledger.figures.records import Filter
from adjudica.ledger.figures.selection import in_rollup
from adjudica.ledger.records import SANDBOX
from adjudica.ledger.statements import insert, is_payment, rows_in, unindexed

MONEY_STATES = ("paid", "unsent", "held", "awaiting", "rejected", "charged")

_DUE_AS = {"ready": "unsent", "approved": "unsent", "awaiting": "awaiting", "rejected": "rejected"}
_actions, _cases, _sums = schema.actions, schema.cases, schema.money
_STORED = sa.select(_sums).where(_sums.c.shape.in_(("", HOURLY)))  # Naming both shapes lets the key's index be used.

_STATE = unindexed(_actions.c.state)
_STOPPED = sa.exists().where(_cases.c.id == _actions.c.case_id, _cases.c.obstacle.is_not(None))
_IS_PAYMENT = is_payment(_actions).label("is_payment")
_PAYOUT = sa.case((_IS_PAYMENT, sa.cast(_actions.c.due, sa.Text))).label("payout")
_OPEN_ACTIONS = sa.select(
    *_actions.c["case_id", "state", "policy", "opened_at", "position"], _IS_PAYMENT, _PAYOUT
).where(
    _STATE.in_(_DUE_AS),
    _actions.c.due.is_not(None) | _STATE.in_(("awaiting", "rejected")),
    (_STATE == "rejected") | ~_STOPPED,
)


class PaymentSum(NamedTuple):
    payments: int = 0
    amount: Decimal = Decimal("0.00")


@dataclass(frozen=True, slots=True)
class MoneyTotals:
    """One system's money in one currency, by those of `MONEY_STATES` that it has."""

    system: str
    currency: str
    totals: dict[str, PaymentSum] = field(default_factory=dict)

    @property
    def sandbox(self) -> bool:
        return self.system == SANDBOX

    def of(self, state: str) -> PaymentSum:
        return self.totals.get(state, PaymentSum())

    def to_json(self) -> dict[str, Any]:
        totals = {state: self.of(state) for state in MONEY_STATES}
        sums = {state: {"amount": f"{each.amount:f}", "currency": self.currency} for state, each in totals.items()}
        counts = {state: each.payments for state, each in totals.items()}
        return {"system": self.system, "sandbox": self.sandbox, **sums, "counts": counts}


def open_actions(connection: sa.Connection, case_ids: Iterable[str]) -> dict[str, list[Any]]:
    """Each case's actions that await approval, have money to send or were rejected. In a stopped case, none waits."""
    found: dict[str, list[Any]] = {}
    for row in rows_in(connection, _OPEN_ACTIONS, _actions.c.case_id, case_ids):
        found.setdefault(row.case_id, []).append(row)
    return found


def dues_of(actions: Sequence[Any]) -> str | None:
    """Such as `awaiting 250.00 EUR,unsent 80.00 EUR`. No commit sends what is `held` behind a rejected change."""
    rejected_changes = [row.position for row in actions if row.state == "rejected" and not row.is_payment]

    def state_of(row: Any) -> str:
        is_held = _DUE_AS[row.state] == "unsent" and any(position < row.position for position in rejected_changes)
        return "held" if is_held else _DUE_AS[row.state]

    return ",".join(sorted(f"{state_of(row)} {row.payout}" for row in actions if row.payout)) or None


class MoneyChanges:
    """Additions to the sums, which are gathered so that each row is written once."""

    def __init__(self) -> None:
        self._hourly: dict[tuple[Any, ...], PaymentSum] = {}

    def add(self, state: str, currency: str, change: PaymentSum, *, hour: int, domain: str, system: str) -> None:
        _add_to(self._hourly, (hour, domain, system, state, currency), change)

    def add_dues(self, standing: Mapping[str, Any], sign: int) -> None:
        """With a `sign` of -1, take them out."""
        for due in standing["dues"].split(",") if standing["dues"] else ():
            state, amount, currency = due.split()
            key = standing["hour"], standing["domain"], standing["system"], state, currency
            _add_to(self._hourly, key, PaymentSum(sign, sign * Decimal(amount)))

    def write(self, connection: sa.Connection) -> None:
        """SQLite cannot add decimals exactly, so they are added here. Writers take turns."""
        sums: dict[tuple[Any, ...], PaymentSum] = {}
        for (hour, *rest), change in self._hourly.items():
            _add_to(sums, (HOURLY, hour, *rest), change)
            _add_to(sums, ("", hour - hour % 24, *rest), change)
        for *key, payments, amount in rows_in(connection, _STORED, _sums.c.start, [key[1] for key in sums]):
            if tuple(key) in sums:
                _add_to(sums, tuple(key), PaymentSum(payments, amount))
        rows = [dict(zip(_sums.c.keys(), (*key, *total), strict=True)) for key, total in sums.items()]
        insert(connection, _sums, rows, overwrite=True)


def _add_to(sums: dict[Any, PaymentSum], key: Any, more: PaymentSum) -> None:
    payments, amount = sums.get(key, (0, 0))
    sums[key] = PaymentSum(payments + more.payments, amount + more.amount)


def money_totals(connection: sa.Connection, filter: Filter) -> Sequence[MoneyTotals]:
    """Real systems first. Nothing is converted, and no two systems are added together."""
    shape = "" if filter.hour is None else HOURLY
    query = sa.select(*_sums.c["system", "currency", "state", "payments", "amount"])
    query = query.where(_sums.c.shape == shape, _sums.c.payments > 0, *in_rollup(_sums, filter))
    found: dict[tuple[str, str], MoneyTotals] = {}
    for system, currency, state, payments, amount in connection.execute(query):
        totals = found.setdefault((system, currency), MoneyTotals(system, currency)).totals
        _add_to(totals, state, PaymentSum(payments, amount))
    return sorted(found.values(), key=lambda each: (each.sandbox, each.system, each.currency))
