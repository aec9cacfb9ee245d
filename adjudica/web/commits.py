"""Committing from the banner, and saying what came of it."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import Form, Request, Response

from adjudica.ledger import approvals
from adjudica.ledger.unsent import Happening, happened_since, unsent
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.pages import count, redirect
from adjudica.web.queue import Back
from adjudica.web.routing import page_router
from adjudica.workflow import Tally

router = page_router()


@router.post("/operations/commit")
def commit(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    shown: Annotated[str, Form()],
    last_event: Annotated[int | None, Form(ge=0, lt=2**31)] = None,
    case: Annotated[str, Form()] = "",
    back: Back = "/operations",
) -> Response:
    """Send the actions that the page had `shown`, in this server's system or for one `case`: those or none."""
    name = desk.system_name

    def since(event: int | None) -> list[Happening]:
        return [] if event is None else happened_since(desk.ledger, event, system=name, case=case)

    approvals.requeue_lapsed(desk.ledger)
    waiting = next((each for each in unsent(desk.ledger, case=case) if each.system == name and each.entries), None)
    if waiting is None or waiting.token != shown:
        why = "what waits is no longer what the page showed" if waiting else "nothing is left to commit"
        notice = f"Nothing was sent by this press: {why}.{_meanwhile(since(last_event))}"
        return redirect(request, back, notice, "warn")
    tally = desk.commit_entries(waiting.entries, by=user.name)
    notice = f"Committed to {name}: {outcome_of(tally)}"
    left = len(waiting.entries) - tally.done - tally.refused - tally.unknown - tally.unreachable
    if left > 0:
        notice += f" {count(left, 'action was', 'actions were')} not sent by this press."
        notice += _why_left(since(waiting.last_event), user.name)
    went_well = left <= 0 and not (tally.refused or tally.unfinished)
    return redirect(request, back, notice, "good" if went_well else "warn")


def outcome_of(tally: Tally) -> str:
    others = {"refused": tally.refused, "unknown": tally.unknown, "not reached": tally.unreachable}
    rest = "".join(f", {number:,} {words}" for words, number in others.items() if number)
    fault = f" Last fault: {tally.fault.rstrip('.')}." if tally.fault else ""
    return f"{count(tally.done, 'operation')} done{rest}.{fault}"


def _why_left(happenings: Iterable[Happening], committer: str) -> str:
    """A stop may be this commit's own doing, so it is told apart from what others did meanwhile."""
    reasons = [each for each in happenings if (each.kind, each.actor) != ("sending", committer)]
    meanwhile = _meanwhile(each for each in reasons if each.kind != "stopped")
    if stopped := sum(times for kind, _, times in reasons if kind == "stopped"):
        pages = "Its page says" if stopped == 1 else "Their pages say"
        return f" {_stops(stopped)}. {pages} why.{meanwhile}"
    return meanwhile or " Each case's page says why."


def _stops(times: int) -> str:
    return f"{count(times, 'case was', 'cases were')} stopped by a look at the live system"


def _meanwhile(happenings: Iterable[Happening]) -> str:
    clauses = "; ".join(map(_clause, happenings))
    return clauses and f" Meanwhile, {clauses}."


def _clause(happening: Happening) -> str:
    kind, actor, times = happening
    match kind:
        case "sending":
            return f"{actor or 'another process'} committed {count(times, 'action')}"
        case "lapsed":
            return f"{count(times, 'action')} went back for approval"
        case "stopped":
            return _stops(times)
    return f"{actor} {kind} {count(times, 'action')}"
