"""Opening one question, and previewing and giving its answer."""

from typing import Annotated

from fastapi import Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from adjudica.core import InputError
from adjudica.ledger import answers, questions
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.corrections import sheet_form
from adjudica.web.offered import labeller
from adjudica.web.pages import count, redirect
from adjudica.web.places import Here
from adjudica.web.question_page import Entered, question_page, stored
from adjudica.web.queue import CHANGED, Given, Note, Seen
from adjudica.web.routing import page_router
from adjudica.web.sheet_editor import OVERTAKEN, SentEdit, editor, signed_answer
from adjudica.workflow import NeedsConfirmation
from adjudica.workflow.review import SHORTEST_ID
from adjudica.workflow.sheets import open_worksheet

router = page_router()

_ANSWERED_MEANWHILE = "Nothing was done: someone has answered. You can sign your terms as a correction of theirs."


@router.get("/review/questions/{id}")
def open_question(request: Request, desk: CurrentDesk, place: Here, id: str, answer: str = "") -> Response:
    """`id` may be the start of one, as commands print it. `answer` is picked to see what it would do."""
    found = questions.ids_starting(desk.ledger, id, limit=2) if len(id) >= SHORTEST_ID else []
    if len(found) > 1:
        raise HTTPException(404, "More than one question's id starts like this. Give more of it.")
    if found and found != [id]:
        return RedirectResponse(place.question(found[0], answer=answer), 303)
    return question_page(request, desk, id, place, Entered(answer))


@router.post("/review/questions/{id}/preview")
def preview_answer(
    request: Request, desk: CurrentDesk, place: Here, id: str, typed: Given = "", answer: Given = "", note: Note = ""
) -> Response:
    given = typed.strip() or answer
    refusal = "" if given else "There is nothing to preview: give an answer first."
    return question_page(request, desk, id, place, Entered(given, note, refusal))


@router.post("/review/questions/{id}")
def give_answer(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    place: Here,
    id: str,
    seen: Seen,
    answer: Given = "",
    typed: Given = "",
    previewed: Given = "",
    confirmed: Given = "",
    note: Note = "",
) -> Response:
    """`answer` is the choice that is ticked, and `typed` is in the box, which held `previewed` when it was shown."""

    def again(given: str, refusal: str = "") -> Response:
        return question_page(request, desk, id, place, Entered(given, note, refusal))

    typed = typed.strip()
    if typed and typed != previewed and answer not in ("", previewed, typed):
        question = stored(desk, id)
        ticked, other = (labeller(desk, question.domain)(question.fact, each) for each in (answer, typed))
        return again(typed, f"Nothing was done: you gave two answers, “{ticked}” and “{other}”.")
    given = typed if typed and answer in ("", previewed) else answer
    if not given:
        return again("", "Nothing was done: choose or type an answer.")
    try:
        ruling = desk.review.answer(id, given, reviewer=user.name, note=note, seen=seen, confirmed=confirmed == given)
    except NeedsConfirmation:
        return again(given, "Nothing was done: check the amount, and confirm it.")
    except InputError:
        return again(given)  # Its preview names the fault.
    if ruling.fault:
        return again(given, CHANGED)
    return redirect(request, place.question(ruling.id), f"Answered for {count(ruling.cases, 'case')}.")


@router.post("/review/questions/{id}/confirm")
def confirm_suggestions(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    place: Here,
    id: str,
    seen: Seen,
    without: Annotated[list[str], Form(default_factory=list, max_length=200)],
    note: Note = "",
) -> Response:
    ruling = desk.review.confirm(id, reviewer=user.name, note=note, seen=seen, without=without)
    if ruling.fault:
        return redirect(request, place.question(ruling.id), f"Nothing was done: {ruling.fault}.", "warn")
    return redirect(request, place.question(ruling.id), f"Confirmed for {count(ruling.cases, 'case')}.")


@router.post("/review/questions/{id}/sheet")
def answer_sheet(
    request: Request, desk: CurrentDesk, user: Reviewer, place: Here, id: str, edit: SentEdit, note: Note = ""
) -> Response:
    """Previews the terms, unless they are signed as they were shown."""
    if (question := questions.find(desk.ledger, id)) is None:
        if answers.answers_to(desk.ledger, [id]):  # What was typed is kept, as a correction that can still be made.
            return sheet_form(request, desk, id, "", edit, note, _ANSWERED_MEANWHILE)
        return question_page(request, desk, id, place, Entered(note=note, refusal=CHANGED))
    if (worksheet := open_worksheet(desk, id)) is None:
        raise HTTPException(404, "This question has no terms to edit.")
    if not (answer := signed_answer(worksheet, edit)):
        return editor(request, desk, worksheet, edit, question=question, place=place, note=note)
    ruling = desk.review.answer(id, answer, reviewer=user.name, note=note, seen=edit.seen)
    if ruling.fault:
        return editor(request, desk, worksheet, edit, OVERTAKEN, question=question, place=place, note=note)
    return redirect(request, place.question(id), f"Answered for {count(ruling.cases, 'case')}.")
