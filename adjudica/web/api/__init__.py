"""The HTTP API, `/healthz` and `/metrics`."""

from typing import Any

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from adjudica.web.access import viewer
from adjudica.web.api import cases, choices, corrections, monitoring, operations, payments, queue, submissions, trust
from adjudica.web.api.responses import Error

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read",
        401: "No valid token",
        403: "The user's role does not allow this",
        404: "There is no such thing",
        409: "It is stale, or has been done already; nothing changed",
        413: "The body is too large",
        422: "Bad input",
        503: "The ledger is busy or out of reach; send it again",
    }.items()
}
_BEARER = HTTPBearer(auto_error=False)  # Only describes the token in OpenAPI. The application has checked it by now.

router = APIRouter()
router.include_router(monitoring.router)
for part in (submissions, cases, queue, corrections, choices, trust, operations, payments):
    router.include_router(
        part.router, prefix="/api/v1", dependencies=[Depends(_BEARER), Depends(viewer)], responses=_REFUSALS
    )

__all__ = ["router"]
