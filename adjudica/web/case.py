"""The case page."""

from functools import partial

from fastapi import HTTPException, Request, Response

from adjudica.core import InputError
from adjudica.ledger import approvals, cases
from adjudica.ledger.unsent import unsent
from adjudica.rebooking.records import CABINS
from adjudica.web import excerpts
from adjudica.web.access import CurrentDesk
from adjudica.web.choices import options_for
from adjudica.web.dashboard.progress import own_badges
from adjudica.web.pages import render
from adjudica.web.routing import page_router
from adjudica.web.templating import templates
from adjudica.workflow import progress
from adjudica.workflow.account import account_of, with_news
from adjudica.workflow.evidence_account import is_choice
from adjudica.workflow.why import label_of, why_of

router = page_router()
templates.tests.update(choice=is_choice)
templates.filters.update(earlier_debts=progress.earlier_debts)
templates.filters.update(
    quotes=excerpts.quotes, pages=excerpts.pages, strip=excerpts.strip, capitalised=progress.capitalised
)


@router.get("/cases/{key:path}")
def case_page(request: Request, desk: CurrentDesk, key: str) -> Response:
    """`key` is the ledger's id. A case's name or a booking reference leads to the latest of its foremost cases."""
    approvals.requeue_lapsed(desk.ledger)
    desk.store.redecide_stale()
    try:
        case = cases.foremost(desk.ledger, key)[-1]
    except InputError as error:
        raise HTTPException(404, "The ledger has no such case.") from error
    return render(
        request,
        "case.html",
        account=with_news(desk.store, account_of(desk.store, case)),
        reasons=why_of(desk.store, case),
        progress=progress,
        badges=own_badges(case),
        choice_label=partial(label_of, desk.store, case.domain),
        others=[other for other in cases.sharing_references(desk.ledger, [case.id]).values() if other.id != case.id],
        unsent=unsent(desk.ledger, case=case.id),
        choices=options_for(desk, case),
        cabins=CABINS,
        system=desk.system_name,
    )
