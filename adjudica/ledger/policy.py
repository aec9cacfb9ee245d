"""What may be done without a person."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from adjudica.core import InputError, Money


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Each limit has one amount for each currency. Without both, every payment in that currency needs approval.

    `case_limit` bounds all that one case is paid, and `run_limit` all that one run pays unapproved.
    With `approve_all`, changes that move no money need approval too, and those cases keep needing it.
    Queue entries and approvals expire after `review_hours`.
    """

    case_limit: tuple[Money, ...] = ()
    run_limit: tuple[Money, ...] = ()
    approve_all: bool = False
    review_hours: float = 24

    def __post_init__(self) -> None:
        for limits in (self.case_limit, self.run_limit):
            if len({limit.currency for limit in limits}) < len(limits):
                raise InputError("a limit is given twice in one currency", fix="Give one amount for each currency")
        if not 0 < self.review_hours <= 24 * 365:
            raise InputError(f"{self.review_hours} is no time for review", fix="Give hours, up to a year's")

    @cached_property
    def review_time(self) -> timedelta:
        return timedelta(hours=self.review_hours)

    def limit_for_run(self, currency: str) -> Money:
        return _in(self.run_limit, currency)

    def over_run_limit(self, currency: str) -> str:
        if _is_unset(self.run_limit, currency):
            return _no_limit(currency, "run")
        return f"it would take the run over its limit of {self.limit_for_run(currency)}"

    def objection(self, due: Money | None, case_total: Money | None) -> str:
        """Why an action needs approval, or nothing."""
        if self.approve_all:
            return "every change needs approval"
        if due is None or case_total is None:
            return ""
        if (limit := _in(self.case_limit, due.currency)) < case_total:
            if _is_unset(self.case_limit, due.currency):
                return _no_limit(due.currency, "case")
            amount = due if due == case_total else f"the case's total of {case_total}"
            return f"{amount} is over the limit of {limit} for one case"
        if (limit := self.limit_for_run(due.currency)) < due:
            if _is_unset(self.run_limit, due.currency):
                return _no_limit(due.currency, "run")
            return f"{due} is over the limit of {limit} for one run"
        return ""


def _is_unset(limits: tuple[Money, ...], currency: str) -> bool:
    return all(limit.currency != currency for limit in limits)


def _no_limit(currency: str, scope: str) -> str:
    return f"no limit in {currency} is set for one {scope}"


def _in(limits: tuple[Money, ...], currency: str) -> Money:
    return next((limit for limit in limits if limit.currency == currency), Money.of(0, currency))
