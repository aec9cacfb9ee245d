"""Middleware that holds for every route, so that a new route is private unless it is listed here."""

import base64
import hashlib
import logging
import re
from collections.abc import Sequence

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adjudica.ledger import LedgerError, credentials
from adjudica.web.access import SAFE_METHODS, cookie_name, is_api
from adjudica.web.errors import refusal
from adjudica.web.signin import turn_away
from adjudica.web.templating import STYLESHEET

_log = logging.getLogger("adjudica.web.access")
_PUBLIC = ("/healthz", "/metrics", "/sign-in")
_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLESHEET.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_STYLE_HASH}'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # It tells an error page, or the sign-in page, the way back.
    "X-Content-Type-Options": "nosniff",
}


class AccessLog:
    """Logs the route's pattern, since a real path or query can hold a secret or a booking reference."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                route, user = getattr(scope.get("route"), "path", "-"), scope.get("state", {}).get("user")
                _log.info("%s %s %s %s", scope["method"], route, message["status"], user.name if user else "-")
            await send(message)

        await self._app(scope, receive, send_and_log)


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)


class ForwardedHost:
    """Behind a proxy that rewrites `Host`, addresses use the name that the browser did, if it is one of `hosts`."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str]) -> None:
        names = "|".join(re.escape(host).replace(r"\*", r"[\w.-]+") for host in hosts)
        self._app, self._allowed = app, re.compile(rf"({names})(:\d{{1,5}})?", re.ASCII)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        forwarded = Headers(scope=scope).get("x-forwarded-host", "") if scope["type"] == "http" else ""
        if forwarded and self._allowed.fullmatch(forwarded):
            MutableHeaders(scope=scope)["host"] = forwarded
        await self._app(scope, receive, send)


class RequireCredential:
    """Finds the user, with their present role, before any of the body is read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        objection = await _objection(Request(scope)) if scope["type"] == "http" else None
        await (objection or self._app)(scope, receive, send)


async def _objection(request: Request) -> Response | None:
    elsewhere = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if elsewhere and request.method not in SAFE_METHODS:
        return refusal(request, 403, "Another site sent this request. Nothing was done.")
    if request.scope["path"] in _PUBLIC:
        return None
    try:
        await run_in_threadpool(_identify, request)
    except LedgerError:
        return refusal(request, 503, "The ledger is not available.")
    if request.state.user:
        return None
    challenge = {"WWW-Authenticate": "Bearer"}
    if is_api(request):
        return refusal(request, 401, "Send a bearer token. `adjudica users token NAME` issues one.", challenge)
    page = turn_away(request)
    page.headers.update(challenge)
    return page


def _identify(request: Request) -> None:
    ledger = request.app.state.desk.ledger
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    session = request.cookies.get(cookie_name(request))
    request.state.user = None
    if scheme.lower() == "bearer":
        request.state.user = credentials.holder(ledger, token.strip(), "token")
    elif session and not request.scope["path"].startswith("/api/"):
        request.state.user, request.state.session = credentials.holder(ledger, session, "session"), session
