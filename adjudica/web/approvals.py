"""The queue of approvals. A form names exact entries, so a stale page cannot approve a changed proposal."""

from typing import Annotated, Literal

from fastapi import Form, HTTPException, Query, Request, Response

from adjudica.core import totals
from adjudica.ledger import approvals
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.pages import Paging, count, redirect, render
from adjudica.web.queue import COUNTED_APPROVALS, Back, Note, overview
from adjudica.web.routing import page_router
from adjudica.workflow.approval_rows import rows_of

router = page_router()

_LONGEST_PAGE = 500
_LAST_PAGE = 10**6


@router.get("/review/approvals")
def queue(
    request: Request,
    desk: CurrentDesk,
    domain: str = "",
    page: int = 1,
    size: Annotated[int, Query(ge=1, le=_LONGEST_PAGE)] = 50,
) -> Response:
    # The count runs ahead of the page, so that every entry can be reached.
    heading = overview(desk, domain, counted=max(COUNTED_APPROVALS, (min(page, _LAST_PAGE) + 1) * size))
    paging = Paging(heading["awaiting"], page, size)
    limit = min(size, paging.total - paging.offset)  # So that the search ends at the last entry.
    listed = approvals.awaiting(desk.ledger, domain=domain, limit=limit, offset=paging.offset)
    total = totals(approval.entry.due for approval in listed)
    rows = rows_of(desk.store, listed)
    return render(request, "approvals.html", approvals=listed, rows=rows, total=total, paging=paging, **heading)


@router.get("/review/approvals/{entry}/why")
def why(request: Request, desk: CurrentDesk, entry: str) -> Response:
    """What unfolds in a row that came without it."""
    approval = approvals.find(desk.ledger, entry)
    if approval is None or (row := rows_of(desk.store, [approval])[0]).why is None:
        raise HTTPException(404, "This action no longer waits for approval.")
    return render(request, "approval_why.html", row=row)


@router.post("/review/approvals/{verb}")
def rule(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    verb: Literal["approve", "reject"],
    ticked: Annotated[list[str], Form(default_factory=list, max_length=_LONGEST_PAGE)],
    entries: Annotated[str, Form()] = "",
    note: Note = "",
    back: Back = "/review/approvals",
) -> Response:
    """Rules on the `entries` that the pressed button names, or else on those that are ticked."""
    chosen = entries.split() or ticked
    if not chosen:
        return redirect(request, back, "Tick at least one entry.", "warn")
    act, done = (desk.review.approve, "Approved") if verb == "approve" else (desk.review.reject, "Rejected")
    rulings = act(chosen, reviewer=user.name, note=note)
    faults = [ruling.fault for ruling in rulings if ruling.fault]
    applied = len(rulings) - len(faults)
    notice = f"{done} {count(applied, 'action')}. " if applied else ""
    if faults:
        notice += f"Nothing was done for {count(len(faults), 'entry', 'entries')}: {'; '.join(dict.fromkeys(faults))}."
    return redirect(request, back, notice.strip(), "warn" if faults else "good")
