"""Assembles the application."""

from collections.abc import Sequence
from importlib.metadata import version

from adjudica.core.extras import require_extra

require_extra("web")
# ruff: noqa: E402

from fastapi import Depends, FastAPI
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.staticfiles import StaticFiles

from adjudica.engine import AnyDomain
from adjudica.engine.loading import by_name
from adjudica.web import (
    answering,
    api,
    approvals,
    case,
    choices,
    commits,
    corrections,
    dashboard,
    errors,
    operations,
    question_sets,
    questions,
    signin,
    spot_checks,
    trust,
)
from adjudica.web.access import check_csrf
from adjudica.web.guards import AccessLog, ForwardedHost, RequireCredential, SecurityHeaders
from adjudica.web.once import new_memory
from adjudica.web.templating import STATIC
from adjudica.web.upkeep import upkeep
from adjudica.workflow import Desk

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
MAX_BODY_BYTES = 10 * 2**20


def create_app(
    desk: Desk,
    *,
    hosts: Sequence[str] = LOOPBACK,
    max_body_bytes: int = MAX_BODY_BYTES,
    domains: Sequence[AnyDomain] = (),
) -> FastAPI:
    """An ASGI application over the desk's ledger. It answers only requests that name one of `hosts`.

    `domains` are instances of your own, whose records may be submitted.
    """
    for domain in domains:
        desk.store.catalogue.add(domain)
    app = FastAPI(
        title="Adjudica",
        version=version("adjudica"),
        docs_url=None,  # Both of FastAPI's viewers load from a CDN.
        redoc_url=None,
        telemetry={"tracing": False, "logs": False},  # Both would export query strings or what was sent.
        dependencies=[Depends(check_csrf)],
        lifespan=upkeep,
        exception_handlers=errors.HANDLERS,
        middleware=[
            Middleware(AccessLog),
            Middleware(SecurityHeaders),
            Middleware(errors.ShapeRefusals),
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
            Middleware(ForwardedHost, hosts=hosts),
            Middleware(RequestBodyLimitMiddleware, max_body_size=max_body_bytes),
            Middleware(RequireCredential),
        ],
    )
    app.state.desk, app.state.replies, app.state.domains = desk, new_memory(), by_name(domains)
    app.mount("/static", StaticFiles(directory=STATIC))
    for pages in (
        signin,
        dashboard,
        questions,
        answering,
        question_sets,
        approvals,
        corrections,
        spot_checks,
        trust,
        operations,
        commits,
        case,
        choices,
    ):
        app.include_router(pages.router)
    app.include_router(api.router)
    return app
