"""Pages as responses."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from adjudica.core.documents import encodable
from adjudica.web.access import cookie_name, csrf_token
from adjudica.web.templating import count, templates

__all__ = ["Paging", "count", "redirect", "render"]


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
    tone, _, notice = unquote(request.cookies.get(_notice_cookie(request), "")).partition(" ")
    shared = {
        "flash": notice and {"tone": "good" if tone == "good" else "warn", "text": notice},
        "refused": status_code >= 400,
        "request": request,
        "user": getattr(request.state, "user", None),
        "once": secrets.token_urlsafe(12),
        "csrf": csrf_token(session) if session else "",
    }
    page = templates.get_template(template).render(shared | context)
    response = HTMLResponse(encodable(page), status_code)
    if notice:
        response.delete_cookie(_notice_cookie(request))
    return response


def redirect(request: Request, path: str, notice: str, tone: Literal["good", "warn"] = "good") -> RedirectResponse:
    """Go to a page, which says once what was just done."""
    response = RedirectResponse(path, 303)
    value = quote(f"{tone} {notice[:400]}", safe="", errors="replace")
    response.set_cookie(_notice_cookie(request), value, max_age=60, httponly=True, samesite="strict")
    return response


def _notice_cookie(request: Request) -> str:
    return f"{cookie_name(request)}_notice"
