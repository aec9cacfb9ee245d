"""The Trust page: what decides alone and why, with offers to accept and standing to revoke."""

from typing import Annotated, Any

from fastapi import Form, Request, Response
from more_itertools import map_reduce

from adjudica.core import InputError
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.error_chart import chart_of
from adjudica.web.pages import redirect, render
from adjudica.web.routing import page_router
from adjudica.workflow import Desk, PatternTrust

router = page_router()

LATEST_TEXTS = 100
"""Pages count a pattern's questions among so many of its texts, and so stay quick on any ledger."""
_LATEST_LABELS = 300


@router.get("/trust")
def trust(request: Request, desk: CurrentDesk) -> Response:
    return _page(request, desk)


@router.post("/trust/{id}/accept")
def accept(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    id: str,
    seen: Annotated[str, Form(max_length=100)],
) -> Response:
    if fault := desk.trust.accept(id, reviewer=user.name, seen=seen).fault:
        return redirect(request, "/trust", f"Nothing was done: {fault}.", "warn")
    return redirect(request, "/trust", "Accepted. It now decides alone. Nothing is sent until the next commit.")


@router.post("/trust/{id}/revoke")
def revoke(
    request: Request, desk: CurrentDesk, user: Reviewer, id: str, reason: Annotated[str, Form(max_length=2000)] = ""
) -> Response:
    try:
        fault = desk.trust.revoke(id, reviewer=user.name, reason=reason).fault
    except InputError as error:
        return _page(request, desk, status_code=422, refusal=f"Nothing was done: {error}", revoking=id, reason=reason)
    if fault:
        return redirect(request, "/trust", f"Nothing was done: {fault}.", "warn")
    return redirect(request, "/trust", "Revoked. Its readings go to a reviewer, and unsent actions on them are held.")


def _group(pattern: PatternTrust) -> str:
    if pattern.retired:
        return "active" if pattern.earned else "quiet"
    if pattern.revoked or pattern.state == "suspended":
        return "suspended"
    if pattern.state == "offered":
        return "offered"
    if pattern.labels or pattern.reviews or pattern.earned:
        return "active"
    return "unchecked" if pattern.state == "decides" else "quiet"


def _page(request: Request, desk: Desk, **entered: Any) -> Response:
    blank: dict[str, Any] = {"refusal": "", "revoking": "", "reason": ""}
    patterns = desk.trust.patterns(latest=LATEST_TEXTS)
    return render(
        request,
        "trust.html",
        patterns=patterns,
        groups=map_reduce(patterns, _group),
        readers=desk.trust.readers(latest=_LATEST_LABELS),
        latest_texts=LATEST_TEXTS,
        latest_labels=_LATEST_LABELS,
        chart_of=chart_of,
        **blank | entered,
    )
