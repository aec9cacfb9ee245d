"""The queue of questions, with like ones gathered into sets."""

import heapq
from datetime import UTC, datetime

from fastapi import Request, Response

from adjudica.ledger import Question, questions, queue
from adjudica.ledger.queue import LikeSet, QueueFilter
from adjudica.web.access import CurrentDesk
from adjudica.web.offered import labeller
from adjudica.web.pages import Paging, render
from adjudica.web.places import Place
from adjudica.web.queue import overview
from adjudica.web.routing import page_router

router = page_router()

_PAGE = 50
_SMALLEST_SET = 5
_NEVER = datetime.max.replace(tzinfo=UTC)


@router.get("/review")
def queue_page(request: Request, desk: CurrentDesk, domain: str = "", page: int = 1) -> Response:
    """Sets are few and large, so all of them are on the first page, each in its turn among the questions."""
    shared = overview(desk, domain)
    sets = queue.like_sets(desk.ledger, domain=domain, at_least=_SMALLEST_SET)
    paging = Paging(max(0, shared["open_questions"] - sum(each.questions for each in sets)), page, _PAGE)
    single = QueueFilter(domain=domain, apart_from=sets)
    listed = questions.queued(desk.ledger, single, limit=_PAGE, offset=paging.offset)
    entries: list[Question | LikeSet] = list(heapq.merge(listed, sets if paging.number == 1 else [], key=_urgency))
    labels = {each.domain: labeller(desk, each.domain) for each in listed}
    return render(
        request, "questions.html", entries=entries, labels=labels, paging=paging, place=Place(domain), **shared
    )


def _urgency(entry: Question | LikeSet) -> tuple[bool, datetime, int]:
    return not entry.overdue, entry.deadline or _NEVER, -entry.people
