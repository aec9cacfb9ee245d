"""Signing in with a one-time link, and out."""

from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

from adjudica.ledger import credentials
from adjudica.web.access import SAFE_METHODS, CurrentDesk, get_cookie, set_cookie
from adjudica.web.addresses import asked_for, came_from, own_page
from adjudica.web.pages import render
from adjudica.web.routing import page_router

router = page_router()

_WANTED, _WANTED_SECONDS = "_wanted", 3600


def turn_away(request: Request) -> Response:
    """The reply to a visitor with no session. A cookie keeps their page, since the link arrives by another way."""
    if request.scope["path"] == "/sign-out":
        return _forget(request, render(request, "sign_in.html", status_code=401))
    is_action = request.method not in SAFE_METHODS
    wanted = came_from(request) if is_action else asked_for(request)
    page = render(request, "sign_in.html", status_code=401, undone=is_action, wanted=wanted)
    if wanted and request.headers.get("sec-fetch-dest", "document") == "document":
        set_cookie(request, page, _WANTED, wanted, seconds=_WANTED_SECONDS)
    return page


@router.get("/sign-in")
def offer(request: Request, desk: CurrentDesk, code: str = "") -> Response:
    """Opening a link does not spend it, since mail and chat programs open links by themselves."""
    if invited := credentials.holder(desk.ledger, code, "link"):
        return render(request, "sign_in.html", invited=invited, code=code)
    return render(request, "sign_in.html", status_code=401, spent=bool(code))


@router.post("/sign-in")
def sign_in(request: Request, desk: CurrentDesk, code: Annotated[str, Form()] = "") -> Response:
    session = credentials.sign_in(desk.ledger, code)
    if session is None:
        return render(request, "sign_in.html", status_code=401, spent=True)
    response = RedirectResponse(own_page(get_cookie(request, _WANTED)) or "/", 303)
    set_cookie(request, response, "", session, seconds=int(credentials.LIFETIMES["session"].total_seconds()))
    set_cookie(request, response, _WANTED, "", seconds=0)
    return response


@router.post("/sign-out")
def sign_out(request: Request, desk: CurrentDesk) -> Response:
    credentials.sign_out(desk.ledger, getattr(request.state, "session", ""))
    return _forget(request, RedirectResponse("/sign-in", 303))


def _forget(request: Request, response: Response) -> Response:
    for suffix in ("", _WANTED):
        set_cookie(request, response, suffix, "", seconds=0)
    return response
