"""The figures, and the filter that selects their cases."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from math import inf
from typing import Any

from adjudica.core import InputError
from adjudica.ledger.figures.cells import Cell

NANO = 10**9
LATENCY_BANDS = (0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 60, inf)
"""Upper bounds in seconds. Their positions are stored, so a change needs a migration."""

_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Cases opened from `since` to `until`, which are UTC days and inclusive. `hour` narrows one day to one hour.

    `against`, for lists only, selects the cases in which it and `model` gave the same fact from the same document.
    """

    domain: str = ""
    system: str = ""
    since: date | None = None
    until: date | None = None
    hour: int | None = None
    specialist: str = ""
    fact: str = ""
    model: str = ""
    against: str = ""
    document: str = ""

    def __post_init__(self) -> None:
        if self.since and self.until and self.until < self.since:
            raise InputError("the period ends before it starts", fix="Swap the dates")
        if self.document and (self.specialist or self.fact or self.model):
            raise InputError("a document cannot be combined with a specialist, fact or model", fix="Drop one of them")
        if self.against and self.model in ("", self.against):
            raise InputError("`against` needs another model to compare with", fix="Give `model` too")
        if self.hour is not None and not (0 <= self.hour < 24 and self.since and self.since == self.until):
            raise InputError("an hour is 0 to 23 of a single day", fix="Give that day as both dates, or drop the hour")
        if self.hour is not None and any(self.cell):
            raise InputError("an hour can be combined only with a domain and a system", fix="Drop the hour")

    @property
    def cell(self) -> Cell:
        model, against = sorted((self.model, self.against)) if self.against else (self.model, "")
        return Cell(self.specialist, self.fact, model, against, self.document)

    @property
    def hours(self) -> tuple[int, int]:
        """The first and the last, counted from 1970."""
        first, last = ((day - _EPOCH).days * 24 for day in (self.since or date.min, self.until or date.max))
        return (first, last + 23) if self.hour is None else (first + self.hour, first + self.hour)


@dataclass(frozen=True, slots=True)
class Measure:
    """A rate's definition. `among` names its denominator's count, and `of` says that in words."""

    title: str
    among: str
    of: str
    meaning: str


# fmt: off
MEASURES = {
    "asked": Measure("Needed an answer", "cases", "cases",
        "The case waits on a question, or a reviewer has answered a question of the case or its evidence."),
    "conflict": Measure("Conflict rate", "cases", "cases",
        "Valid claims on a fact disagreed, between readers or between sources, whether or not that was then settled."),
    "unresolved": Measure("Unresolved conflicts", "cases", "cases",
        "The case waits for a reviewer on a fact in conflict. A conflict that a rule or an answer settled, or that "
        "cannot change the decision, does not count."),
    "automatic": Measure("Decided automatically", "cases", "cases",
        "The case needed no person: no answer, approval or rejection. Its actions may still wait for a commit."),
    "recheck_settled": Measure("Recheck yield", "rechecked", "rechecked cases",
        "A recheck left fewer facts open than the first reading had."),
    "unavailable": Measure("Specialist unavailable", "cases", "cases",
        "A reading failed by timeout, throttling, error, invalid reply or budget, even if another route stood in."),
    "overridden": Measure("Reviewer overrides", "reviewed", "reviewed cases",
        "A reviewer rejected a proposal, or answered with a value that differs from every valid claim. A case is "
        "reviewed once it has an answer, an approval or a rejection."),
    "escalated": Measure("Waiting for an answer", "cases", "cases",
        "The case waits on a question now, whatever the reason."),
    "awaiting": Measure("Waiting for approval", "cases", "cases",
        "An action of the case waits for a reviewer to approve or reject it."),
    "waiting": Measure("Waiting for a person", "cases", "cases",
        "The case waits for an answer, for approval, or for both."),
}
# fmt: on


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    total: int

    @property
    def share(self) -> float | None:
        """None over nothing, which is not zero."""
        return self.count / self.total if self.total else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Spending:
    """Readings that were made and not reused. `cost` is in US dollars, and `bands` counts them by `LATENCY_BANDS`."""

    calls: int = 0
    tokens: int = 0
    cost: Decimal = Decimal(0)
    seconds: float = 0.0
    bands: tuple[int, ...] = (0,) * len(LATENCY_BANDS)

    @property
    def readings(self) -> int:
        return sum(self.bands)

    @property
    def mean_seconds(self) -> float | None:
        return self.seconds / self.readings if self.readings else None

    def within(self, share: float) -> float | None:
        """The lowest bound of `LATENCY_BANDS` within which this share of the readings came."""
        needed = share * self.readings
        reached = (bound for bound, count in zip(LATENCY_BANDS, accumulate(self.bands), strict=True) if count >= needed)
        return next(reached) if self.readings else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    """`counts` has cases by flag, and `mean_wait` is over those that wait for an answer.

    `spending` is None for a fact, since a reading is not divided among the facts that it gives.
    """

    counts: Mapping[str, int] = field(default_factory=dict)
    mean_wait: timedelta | None = None
    spending: Spending | None = None

    @property
    def cases(self) -> int:
        return self.count("cases")

    def count(self, name: str) -> int:
        return self.counts.get(name, 0)

    def rate(self, name: str) -> Rate:
        """One of `MEASURES`."""
        return Rate(self.count(name), self.count(MEASURES[name].among))

    def to_json(self) -> dict[str, Any]:
        rates, spent = {name: self.rate(name) for name in MEASURES}, self.spending
        return {
            "cases": self.cases,
            "rates": {name: {"count": r.count, "total": r.total, "share": r.share} for name, r in rates.items()},
            "mean_wait_seconds": None if self.mean_wait is None else self.mean_wait.total_seconds(),
            "spending": spent
            and {"readings": spent.readings, "calls": spent.calls, "tokens": spent.tokens}
            | {"usd": f"{spent.cost:f}", "mean_seconds": spent.mean_seconds},
        }
