"""Sets of like questions: narrowing one, and giving one answer to many."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from fastapi.responses import RedirectResponse
from more_itertools import map_reduce

from adjudica.core import InputError
from adjudica.ledger import Question, questions, queue
from adjudica.ledger.queue import QueueFilter
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.offered import keys_by_word, labeller
from adjudica.web.pages import Paging, count, redirect, render
from adjudica.web.places import Place
from adjudica.web.question_page import stored
from adjudica.web.queue import CHANGED, Given, Note, Seen
from adjudica.web.routing import page_router
from adjudica.workflow import Desk

router = page_router()

_PAGE = 200
_ROUTE_IN_REASON = re.compile(r"\bfrom ([A-Z]{3}) to ([A-Z]{3})\b")
_ROUTES_NAMED = 3


@dataclass(frozen=True, slots=True)
class SetAnswer:
    """An answer for the `ticked` questions of a set or, with none ticked, for all that match its search."""

    place: Place
    answer: str
    ticked: list[str]

    @property
    def chosen(self) -> QueueFilter:
        return QueueFilter(like=self.place.like, among=self.ticked) if self.ticked else self.place.chosen


def _selection(
    id: str,
    ticked: Annotated[list[str], Form(default_factory=list, max_length=_PAGE)],
    answer: Given = "",
    text: Given = "",
    domain: str = "",
) -> SetAnswer:
    return SetAnswer(Place(domain, id, text), answer, ticked)


Selected = Annotated[SetAnswer, Depends(_selection)]


@router.get("/review/sets/{id}")
def set_page(
    request: Request, desk: CurrentDesk, id: str, text: str = "", domain: str = "", page: int = 1, then: str = ""
) -> Response:
    """The open questions like this one. `then` is a question that the last answer has led to."""
    example, place = stored(desk, id), Place(domain, id, text)
    listed, paging = _one_page(desk, place.chosen, page)
    return render(
        request,
        "set.html",
        example=example,
        place=place,
        questions=listed,
        paging=paging,
        choice_label=labeller(desk, example.domain),
        keys=keys_by_word(example.choices),
        follow_up=questions.find(desk.ledger, then) if then else None,
    )


@router.post("/review/sets/{id}/narrow")
def narrow_set(selection: Selected) -> Response:
    """The search box belongs to the answer's form, so that a preview is of what the box holds."""
    return RedirectResponse(selection.place.url(), 303)


@router.post("/review/sets/{id}/preview")
def preview_set(
    request: Request, desk: CurrentDesk, selection: Selected, every: Annotated[bool, Form()] = False
) -> Response:
    """What the answer would do to the ticked questions, or to `every` one that matches. Nothing is stored."""
    if not selection.answer:
        return redirect(request, selection.place.url(), "Choose an answer first.", "warn")
    if not (every or selection.ticked):
        return redirect(request, selection.place.url(), "Tick at least one question, or preview for all.", "warn")
    return _preview(request, desk, replace(selection, ticked=[]) if every else selection)


@router.post("/review/sets/{id}")
def answer_set(
    request: Request, desk: CurrentDesk, user: Reviewer, selection: Selected, seen: Seen, note: Note = ""
) -> Response:
    """`seen` ensures that the questions and their cases are the ones that were previewed."""
    place, example = selection.place, stored(desk, selection.place.like)
    asked = selection.ticked or sorted(queue.members(desk.ledger, selection.chosen))
    waiting = questions.waiting_cases(desk.ledger, *asked)
    moved = (
        len(asked) and desk.review.answer_all(asked, selection.answer, reviewer=user.name, note=note, seen=seen).cases
    )
    if not moved:
        return _preview(request, desk, selection, note, CHANGED)
    notice = f"Answered “{labeller(desk, example.domain)(example.fact, selection.answer)}” for {count(moved, 'case')}."
    follow_up = next((each.id for each in questions.waited_on_by(desk.ledger, waiting, limit=1)), "")
    if queue.count(desk.ledger, QueueFilter(like=place.like)):
        return redirect(request, place.url(then=follow_up), notice)
    if follow_up:
        return redirect(request, Place(place.domain).question(follow_up), f"{notice} This question follows.")
    return redirect(request, Place(place.domain).url(), notice)


def _one_page(desk: Desk, chosen: QueueFilter, page: int) -> tuple[list[Question], Paging]:
    """A search reads every reason in the set, so it is run once and not again for the count."""
    if not chosen.mentioning:
        paging = Paging(queue.count(desk.ledger, chosen), page, _PAGE)
        return questions.queued(desk.ledger, chosen, limit=_PAGE, offset=paging.offset), paging
    found = queue.page(desk.ledger, chosen, limit=None)
    paging = Paging(len(found), page, _PAGE)
    return questions.queued(desk.ledger, QueueFilter(among=found[paging.offset :][:_PAGE])), paging


def _preview(request: Request, desk: Desk, selection: SetAnswer, note: str = "", refusal: str = "") -> Response:
    place, example = selection.place, stored(desk, selection.place.like)
    if not (listed := questions.queued(desk.ledger, selection.chosen)):
        nothing = "None of the ticked questions is still open." if selection.ticked else "No open question matches."
        return redirect(request, place.url(), refusal or nothing, "warn")
    asked = sorted(each.id for each in listed)
    seen = desk.review.version_token(*asked)
    try:
        effect = desk.review.effects(asked, [selection.answer])[selection.answer]
    except InputError as error:
        return redirect(request, place.url(), f"Nothing was done: {error.problem}.", "warn")
    reasons = map_reduce(listed, lambda each: each.reason, lambda each: each.reference)
    return render(
        request,
        "set_preview.html",
        status_code=409 if refusal else 200,
        example=example,
        place=place,
        answer=selection.answer,
        choice_label=labeller(desk, example.domain),
        effect=effect,
        seen=seen,
        size=len(asked),
        ticked=asked if selection.ticked else [],
        reasons=reasons,
        routes=_routes(reasons),
        note=note,
        refusal=refusal,
    )


def _routes(reasons: Collection[str]) -> str:
    """The routes that these reasons are about, if each of them names one."""
    matches = [_ROUTE_IN_REASON.search(reason) for reason in reasons]
    routes = sorted({f"{match[1]}-{match[2]}" for match in matches if match})
    if not all(matches):
        return ""
    return ", ".join(routes) if len(routes) <= _ROUTES_NAMED else count(len(routes), "route")
