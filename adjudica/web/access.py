"""What a route can ask for: `CurrentDesk`, and who is asking, as a `Viewer` or a `Reviewer`."""

import hmac
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, HTTPException, Request, Response

from adjudica.ledger.credentials import User
from adjudica.workflow import Desk

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


async def current_desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def viewer(request: Request) -> User:
    user: User | None = getattr(request.state, "user", None)
    if user is None:
        raise HTTPException(401, "This needs a credential.", {"WWW-Authenticate": "Bearer"})
    return user


async def reviewer(user: Annotated[User, Depends(viewer)]) -> User:
    if not user.is_reviewer:
        raise HTTPException(403, f"{user.name} is a viewer. Only a reviewer can do this.")
    return user


CurrentDesk = Annotated[Desk, Depends(current_desk)]
Viewer = Annotated[User, Depends(viewer)]
Reviewer = Annotated[User, Depends(reviewer)]


def is_api(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.startswith("/api/") or path in ("/api", "/openapi.json", "/healthz", "/metrics")


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, and two servers must not sign each other out."""
    return f"adjudica_{request.url.port or 'session'}"


def set_cookie(request: Request, response: Response, suffix: str, value: str, *, seconds: int) -> None:
    """One that scripts cannot read, and that stays on TLS if the request came by it. Zero seconds deletes it."""
    secure = request.url.scheme == "https"
    name = cookie_name(request) + suffix
    response.set_cookie(
        name, quote(value, safe="", errors="replace"), seconds, secure=secure, httponly=True, samesite="lax"
    )


def get_cookie(request: Request, suffix: str) -> str:
    return unquote(request.cookies.get(cookie_name(request) + suffix, ""))


def csrf_token(session: str) -> str:
    return hmac.new(session.encode(), b"csrf", "sha256").hexdigest()


async def check_csrf(request: Request) -> None:
    """A change that rides on a cookie must come from a form that this session was shown."""
    session = getattr(request.state, "session", None)
    if session and request.method not in SAFE_METHODS:
        given = str((await request.form()).get("csrf", ""))
        if not hmac.compare_digest(given.encode(errors="replace"), csrf_token(session).encode()):
            raise HTTPException(403, "Nothing was done: this form is from another session. Load its page again.")
