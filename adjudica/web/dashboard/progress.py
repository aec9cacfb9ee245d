"""How far a case has come, in words. Only one with nothing left to do is shown as finished."""

from collections.abc import Set
from typing import NamedTuple

from adjudica.ledger import StoredCase
from adjudica.ledger.figures import ListedCase


class Badge(NamedTuple):
    tone: str
    text: str


_BY_ACTION = {
    "awaiting": Badge("warn", "waits for approval"),
    "sending": Badge("warn", "outcome unknown"),
    "rejected": Badge("bad", "rejected"),
    "approved": Badge("info", "not sent yet"),
    "ready": Badge("info", "not sent yet"),
    "provisional": Badge("", "provisional"),
}
_STOPPED = ("awaiting", "approved", "ready")


def badges(case: ListedCase) -> list[Badge]:
    left = _left_to_do({part.state for part in case.parts}, waits="escalated" in case.flags, stopped=case.stopped)
    return left or [Badge("good", "finished automatically" if "automatic" in case.flags else "finished after review")]


def own_badges(case: StoredCase) -> list[Badge]:
    """For a case's own page, which does not wait for the figures to be counted."""
    if case.erased or not case.listed:
        return [Badge("", "erased" if case.erased else "left the queue")]
    states, waits = {row.state for row in case.actions}, case.status == "escalated"
    return _left_to_do(states, waits=waits, stopped=case.obstacle is not None) or [Badge("good", "finished")]


def _left_to_do(states: Set[str], *, waits: bool, stopped: bool) -> list[Badge]:
    found = [Badge("warn", "waits for an answer")] if waits else []
    if stopped:
        states = states - set(_STOPPED)
        found.append(Badge("", "stopped before sending"))
    return [*found, *dict.fromkeys(badge for state, badge in _BY_ACTION.items() if state in states)]
