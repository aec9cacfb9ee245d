"""Operations whose outcome is not definite. Nothing here writes to a target system."""

from typing import Annotated

from fastapi import HTTPException, Query

from adjudica.ledger import operations
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.api.paging import ListQuery
from adjudica.web.api.requests import Resolution
from adjudica.web.api.responses import Page, RulingOut, UnsettledOut
from adjudica.web.api.routing import new_router

router = new_router("Operations")


@router.get("/operations")
def list_operations(query: Annotated[ListQuery, Query()], desk: CurrentDesk) -> Page[UnsettledOut]:
    """Operations with an unknown outcome or a conflict, oldest first."""
    found, cursor = operations.page(desk.ledger, query.wanted, domain=query.domain, system=query.system)
    return Page(items=[UnsettledOut(**each.to_json(), case_id=each.case_id) for each in found], next=cursor)


@router.post("/operations/resolve")
def resolve_operation(body: Resolution, desk: CurrentDesk, user: Reviewer) -> RulingOut:
    """Record what you found in the system. One that did not happen is sent under a new key by the next commit."""
    try:
        desk.resolve(**dict(body), reviewer=user.name)
    except operations.NotUnsettled as error:
        raise HTTPException(409, f"Nothing was done: {error.problem}.") from error
    return RulingOut(id=body.key, reviewer=user.name, cases=1)
