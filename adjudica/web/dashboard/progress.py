"""How far a listed case has come, in words. Only one with nothing left to do is shown as finished."""

from typing import NamedTuple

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
    states = {part.state for part in case.parts}
    found = [Badge("warn", "waits for an answer")] if "escalated" in case.flags else []
    if case.stopped:
        states.difference_update(_STOPPED)
        found.append(Badge("", "stopped before sending"))
    found += dict.fromkeys(badge for state, badge in _BY_ACTION.items() if state in states)
    return found or [Badge("good", "finished automatically" if "automatic" in case.flags else "finished after review")]
