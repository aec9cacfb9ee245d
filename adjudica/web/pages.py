"""Pages as responses."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from adjudica.core.documents import encodable
from adjudica.ledger.workload import workload
from adjudica.web.access import csrf_token, get_cookie, set_cookie
from adjudica.web.templating import count, templates

__all__ = ["Paging", "count", "redirect", "render"]

_NOTICE = "_notice"
_COUNTED_IN_NAVIGATION = 999


@dataclass(frozen=True, slots=True)
class Paging:
    """One page of a list. A page past the end, as when its last entries were dealt with, is the last page."""

    total: int
    wanted: int
    size: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return max(1, min(self.wanted, self.last))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def render(request: Request, template: str, /, *, status_code: int = 200, **context: Any) -> HTMLResponse:
    """The template, which also sees `request`, `user` and the tokens `csrf` and `once` for its forms."""
    session = getattr(request.state, "session", None)
    tone, _, notice = get_cookie(request, _NOTICE).partition(" ")
    shared = {
        "flash": notice and {"tone": "good" if tone == "good" else "warn", "text": notice},
        "refused": status_code >= 400,
        "request": request,
        "user": getattr(request.state, "user", None),
        "once": secrets.token_urlsafe(12),
        "csrf": csrf_token(session) if session else "",
    }
    if shared["user"] and "workload" not in context:
        shared["workload"] = workload(request.app.state.desk.ledger, at_most=_COUNTED_IN_NAVIGATION + 1)
        shared["most_counted"] = _COUNTED_IN_NAVIGATION
    page = templates.get_template(template).render(shared | context)
    response = HTMLResponse(encodable(page), status_code)
    if notice:
        set_cookie(request, response, _NOTICE, "", seconds=0)
    return response


def redirect(request: Request, path: str, notice: str, tone: Literal["good", "warn"] = "good") -> RedirectResponse:
    """Go to a page, which says once what was just done."""
    response = RedirectResponse(path, 303)
    set_cookie(request, response, _NOTICE, f"{tone} {notice[:400]}", seconds=60)
    return response
