"""Figures in words. A figure over nothing is a dash."""

from datetime import datetime, timedelta
from decimal import Decimal
from math import inf

from adjudica.ledger.figures import LATENCY_BANDS
from adjudica.ledger.figures.cells import OWNED_BY
from adjudica.web.templating import words

NOTHING = "–"


def percent(share: float | None) -> str:
    """Rounding never turns a few cases into none, or most into all."""
    if share is None:
        return NOTHING
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def dollars(cost: Decimal | float | None) -> str:
    if cost is None:
        return NOTHING
    return f"${cost:,.2f}" if cost == 0 or cost >= 1 else "<$0.0001" if cost < 0.0001 else f"${cost:.4f}"


def seconds(time: float | None) -> str:
    if time is None:
        return NOTHING
    return "<1 ms" if time < 0.001 else f"{time * 1000:.0f} ms" if time < 1 else f"{round(time, 1):g} s"


def within(bound: float) -> str:
    return f"not within {LATENCY_BANDS[-2]} s" if bound == inf else f"within {seconds(bound)}"


def age(time: timedelta | float | None) -> str:
    if time is None:
        return NOTHING
    minutes = (time.total_seconds() if isinstance(time, timedelta) else time) / 60
    if minutes < 90:
        return "<1 min" if minutes < 1 else f"{minutes:.0f} min"
    return f"{minutes / 60:.0f} h" if minutes < 48 * 60 else f"{minutes / 60 / 24:.0f} days"


def period(start: datetime, step: timedelta) -> str:
    return f"{start.day} {start:%b %H:00}" if step < timedelta(days=1) else f"{start.day} {start:%b %Y}"


def step_name(step: timedelta) -> str:
    return {0: "hour", 1: "day", 7: "week"}.get(step.days, f"{step.days // 7} weeks")


def row_name(value: str, kind: str, *, naming_cases: bool = True) -> str:
    """A value of the filter, of the `kind` fact, document and so on."""
    if kind in ("fact", "specialist"):
        return words(value)
    if kind == "document" and OWNED_BY in value and not naming_cases:
        return f"{value.partition(OWNED_BY)[0]}{OWNED_BY}of one case"
    return value
