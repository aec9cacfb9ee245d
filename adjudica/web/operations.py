"""The queue of operations whose outcome is not definite, and of tool calls that returned an error."""

import re
from typing import Annotated

from fastapi import Form, Request, Response

from adjudica.ledger import Operation, approvals, operations, tool_calls
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.commits import outcome_of
from adjudica.web.pages import Paging, redirect, render
from adjudica.web.queue import Back, Note, commit_banner
from adjudica.web.routing import page_router

router = page_router()

_PAGE = 50


@router.get("/operations")
def queue(request: Request, desk: CurrentDesk, page: int = 1, count_all: bool = False) -> Response:
    approvals.requeue_lapsed(desk.ledger)
    paging = Paging(operations.count_unsettled(desk.ledger), page, _PAGE)
    return render(
        request,
        "operations.html",
        operations=operations.unsettled(desk.ledger, limit=_PAGE, offset=paging.offset),
        failed_calls=tool_calls.recently_failed(desk.ledger, limit=_PAGE),
        paging=paging,
        last_reply=last_reply,
        agent_tools=AGENT_TOOLS,
        **commit_banner(desk, count_all=count_all),
    )


@router.post("/operations/reconcile")
def reconcile(request: Request, desk: CurrentDesk, user: Reviewer) -> Response:
    tally = desk.reconcile()
    if not (tally.done or tally.refused or tally.unknown):
        notice = "Nothing was asked: this server's system has no unknown outcome that asking could settle."
        return redirect(request, "/operations", notice, "warn")
    notice = f"Asked {desk.system_name} again: {outcome_of(tally)}"
    return redirect(request, "/operations", notice, "warn" if tally.refused or tally.unknown else "good")


@router.post("/operations/resolve")
def resolve(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    system: Annotated[str, Form()],
    key: Annotated[str, Form()],
    happened: Annotated[bool, Form()],
    reference: Annotated[str, Form(max_length=operations.LONGEST_REFERENCE)] = "",
    note: Note = "",
    back: Back = "/operations",
) -> Response:
    if reference.strip() and not happened:
        notice = "Nothing was done: you gave the system's reference, yet chose that it never happened. Change one."
        return redirect(request, back, notice, "warn")
    try:
        desk.resolve(key, happened=happened, reviewer=user.name, system=system, note=note, reference=reference)
    except operations.NotUnsettled:
        return redirect(request, back, "Nothing was done: that operation is settled already.", "warn")
    if happened:
        return redirect(request, back, "Recorded as done.")
    sequel = "The agent may make the call again." if system == AGENT_TOOLS else "A commit will send it under a new key."
    return redirect(request, back, f"Recorded as not done. {sequel}")


def last_reply(operation: Operation) -> str:
    """Why its outcome is not definite. A reply is an HTTP status, the name of an exception, or an adapter's words."""
    reply = operation.reply
    if operation.state == "conflict":
        return f"The system has a different operation under this key ({reply or 'no reason given'})."
    if not reply:
        return "No reason was recorded. The call may still be under way, or have been cut off."
    if reply.startswith("HTTP "):
        return f"The system answered {reply}, which does not say whether it happened."
    if reply == "MalformedReply":
        return "The system's reply had no reference, or an error beside it."
    if re.fullmatch(r"\w*Timeout\w*", reply):
        return f"The system did not reply in time ({reply})."
    if re.fullmatch(r"\w+(Error|Exception)", reply):
        return f"The call failed with no usable reply ({reply})."
    return reply
