"""The dashboard and the list of cases. Both take the same filter from the URL."""

from datetime import date, timedelta
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from pydantic import BeforeValidator

from adjudica.core import InputError
from adjudica.ledger.figures import Filter, known_names, list_cases, search_cases
from adjudica.web.access import CurrentDesk, viewer
from adjudica.web.dashboard.first_steps import first_steps
from adjudica.web.dashboard.links import Links
from adjudica.web.dashboard.view import context
from adjudica.web.pages import render
from adjudica.web.routing import page_router
from adjudica.workflow import Desk
from adjudica.workflow.progress import capitalised

router = page_router(dependencies=[Depends(viewer)])

_BLANK_IS_NONE = BeforeValidator(lambda value: value or None)  # A form sends its empty fields too.
_PERIODS = {"Today": 1, "7 days": 7, "30 days": 30}


async def _asked(
    domain: str = "",
    system: str = "",
    since: Annotated[date | None, _BLANK_IS_NONE] = None,
    until: Annotated[date | None, _BLANK_IS_NONE] = None,
    hour: Annotated[int | None, _BLANK_IS_NONE] = None,
    specialist: str = "",
    fact: str = "",
    model: str = "",
    against: str = "",
    document: str = "",
) -> dict[str, Any]:
    period = {"since": since, "until": until, "hour": hour}
    names = {"specialist": specialist, "fact": fact, "model": model, "against": against, "document": document}
    return {"domain": domain, "system": system} | period | names


Asked = Annotated[dict[str, Any], Depends(_asked)]
"""The values of a filter, which may not go together."""


@router.get("/")
def dashboard(request: Request, desk: CurrentDesk, asked: Asked) -> HTMLResponse:
    try:
        filter = Filter(**asked)
    except InputError as error:
        return _bad_filter(request, desk, asked, error)
    seen, today = context(desk.ledger, desk.trust, filter, live=True), desk.ledger.now().date()
    periods = {name: today - timedelta(days=days - 1) for name, days in _PERIODS.items()} | {"All time": None}
    return render(request, "dashboard.html", periods=periods, first_steps=first_steps(desk.ledger), **seen)


@router.get("/cases")
def cases(
    request: Request, desk: CurrentDesk, asked: Asked, show: str = "cases", after: str = "", q: str = ""
) -> HTMLResponse:
    try:
        filter = Filter() if (q := q.strip()) else Filter(**asked)
    except InputError as error:
        return _bad_filter(request, desk, asked, error, show)
    listing = search_cases(desk.ledger, q, show) if q else list_cases(desk.ledger, filter, show, after=after)
    return render(request, "case_list.html", listing=listing, links=Links.of(filter), show=show, after=after, q=q)


def _bad_filter(
    request: Request, desk: Desk, asked: dict[str, Any], error: InputError, show: str = "cases"
) -> HTMLResponse:
    """The form as it was filled in, with the fault beside it."""
    fault = capitalised(str(error))
    form = {"links": Links(asked), "choices": known_names(desk.ledger), "fault": fault, "show": show}
    return render(request, "bad_filter.html", status_code=422, **form)
