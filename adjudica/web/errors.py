"""Failures, as a page for people and as `{"detail": ...}` for the API."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adjudica.core import AdjudicaError, InputError
from adjudica.ledger import LedgerError, NotAllowed
from adjudica.web.access import SAFE_METHODS, is_api
from adjudica.web.addresses import came_from
from adjudica.web.pages import render
from adjudica.workflow.corrections import UnknownRuling

_STATUSES = {NotAllowed: 403, UnknownRuling: 404, LedgerError: 503, InputError: 422}
_HEADINGS = {
    403: "That is not allowed",
    404: "There is nothing here",
    405: "There is nothing here",
    413: "That is too large",
    422: "Something needs correcting",
    500: "Something went wrong",
    503: "The ledger is not available",
}
_FRAMEWORK_MESSAGES = {
    "Not Found": "There is no page at this address.",
    "Method Not Allowed": "This address cannot be opened in this way. Nothing was done.",
    "Content Too Large": "More was sent than this server takes at once. Nothing was done.",
    "Invalid host header": "This server does not answer to that name. Whoever runs it can add one with --allow-host.",
}
_FIELDS = {
    "since": "The first day",
    "until": "The last day",
    "page": "The page number",
    "size": "The number of rows",
    "texts": "The number of texts",
    "typed": "The answer",
    "ticked": "The list of ticked rows",
    "happened": "The choice of whether it happened",
    "q": "The search",
}
_FILLED_BY_THE_PAGE = ("back", "seen", "shown", "last_event", "key", "check", "entries", "verb")
_FAULTS = {
    "missing": "is missing",
    "string_too_short": "is missing",
    "string_too_long": "is too long: it may have {max_length:,} characters",
    "too_long": "is too long: it may have {max_length:,} entries",
    "int_parsing": "must be a whole number",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "date_parsing": "must be a date, written as 2026-03-31",
    "date_from_datetime_parsing": "must be a date, written as 2026-03-31",
}


def refusal(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if is_api(request):
        return JSONResponse({"detail": message}, status, headers)
    page = render(
        request,
        "error.html",
        status_code=status,
        heading=_HEADINGS.get(status, "That could not be done"),
        message=_FRAMEWORK_MESSAGES.get(message, message),
        back=came_from(request),
        workload=None,  # The ledger may be what failed.
    )
    page.headers.update(headers or {})
    return page


class ShapeRefusals:
    """Starlette's middleware refuses a large body or a strange host in plain text. This gives that our shape."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = 0

        async def reshape(message: Message) -> None:
            nonlocal refused
            if message.get("status", 0) >= 400 and "text/plain" in Headers(scope=message).get("content-type", ""):
                refused = message["status"]
            elif refused:
                await refusal(Request(scope), refused, message["body"].decode())(scope, receive, send)
            else:
                await send(message)

        await self._app(scope, receive, reshape if scope["type"] == "http" else send)


async def _http(request: Request, error: HTTPException) -> Response:
    return refusal(request, error.status_code, error.detail, error.headers)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """Names each field and its fault, and never echoes what was sent."""
    faults = error.errors()[:10]
    if is_api(request):
        return refusal(request, 422, "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in faults))
    opening = [] if request.method in SAFE_METHODS else ["Nothing was done."]
    return refusal(request, 422, " ".join(dict.fromkeys([*opening, *map(_in_plain_words, faults)])))


def _in_plain_words(fault: Mapping[str, Any]) -> str:
    name = next(part for part in reversed(fault["loc"]) if isinstance(part, str))
    if name in _FILLED_BY_THE_PAGE:
        return "The form did not arrive as its page made it. Load that page again."
    field = _FIELDS.get(name, f"The {name.replace('_', ' ')}")
    return f"{field} {_FAULTS.get(fault['type'], 'is not one that this page takes').format(**fault.get('ctx', {}))}."


async def _ours(request: Request, error: AdjudicaError) -> Response:
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 409)
    return refusal(request, status, str(error))


HANDLERS: dict[Any, Any] = {HTTPException: _http, RequestValidationError: _invalid, AdjudicaError: _ours}
