"""Correcting answers and accepted facts, and undoing rejections."""

from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Form, HTTPException, Request, Response

from adjudica.core import InputError
from adjudica.ledger import answers, cases
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.offered import labeller, menu_of
from adjudica.web.pages import count, redirect, render
from adjudica.web.queue import NOT_PREVIEWED, Back
from adjudica.web.routing import page_router
from adjudica.web.sheet_editor import OVERTAKEN, Edit, SentEdit, editor, signed_answer
from adjudica.workflow import Desk, NeedsConfirmation, Ruling
from adjudica.workflow.corrections import Reach
from adjudica.workflow.effects import Effect, effect_on
from adjudica.workflow.sheets import settled_worksheet
from adjudica.workflow.typed_answers import Asked

router = page_router()

_NO_REASON = "Nothing was done: a correction needs a reason, for the record."

Text = Annotated[str, Form(max_length=500)]
Reason = Annotated[str, Form(max_length=2000)]


@router.get("/review/corrections")
def correctable(request: Request, desk: CurrentDesk, case: str) -> Response:
    try:
        found = cases.foremost(desk.ledger, case)
    except InputError as error:
        raise HTTPException(404, "The ledger has no such case.") from error
    stored, entries = found[0], [entry for each in found for entry in desk.corrections.of(each.id)]
    label = labeller(desk, stored.domain)
    return render(
        request, "correctable.html", entries=entries, case=case, reference=stored.reference, choice_label=label
    )


@router.get("/review/corrections/{id}")
def correction_page(request: Request, desk: CurrentDesk, id: str, case: str = "") -> Response:
    return _form(request, desk, id, case)


@router.post("/review/corrections/{id}/sheet")
def correct_sheet(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    id: str,
    edit: SentEdit,
    reason: Reason = "",
    case: Text = "",
    withdraw: Annotated[bool, Form()] = False,
) -> Response:
    """Previews the terms, unless they are signed as they were shown."""
    if (worksheet := settled_worksheet(desk, desk.corrections.reach(id, case=case))) is None:
        raise HTTPException(404, "This fact has no terms to edit.")
    answer = signed_answer(worksheet, edit)
    if not (answer or withdraw):
        return sheet_form(request, desk, id, case, edit, reason)
    if edit.seen != worksheet.seen:
        return sheet_form(request, desk, id, case, edit, reason, OVERTAKEN)
    by: dict[str, Any] = {"case": case, "reviewer": user.name, "reason": reason, "seen": edit.seen}
    try:
        ruling = desk.corrections.withdraw(id, **by) if withdraw else desk.corrections.change(id, answer, **by)
    except InputError as error:
        return sheet_form(request, desk, id, case, edit, reason, str(error))
    if ruling.fault:
        return sheet_form(request, desk, id, case, edit, reason, f"Nothing was done: {ruling.fault}.")
    return _corrected(request, desk, ruling, case, "Opened again" if withdraw else "Corrected")


@router.post("/review/corrections/{id}/{verb}")
def correct(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    id: str,
    verb: Literal["change", "withdraw"],
    seen: Text,
    reason: Reason = "",
    case: Text = "",
    answer: Text = "",
    previewed: Text = "",
    confirmed: Text = "",
) -> Response:
    """A new `answer` is previewed, unless it is the one that the page has `previewed`."""
    answer, corrections = answer.strip(), desk.corrections

    def again(**trouble: str) -> Response:
        return _form(request, desk, id, case, answer=answer, reason=reason, **trouble)

    if verb == "change" and not answer:
        return again(answer_fault="Nothing was done: give the right answer.")
    if not reason.strip():
        return again(reason_fault=_NO_REASON)
    if verb == "change" and answer != previewed:
        return again(fault=NOT_PREVIEWED if previewed else "")
    try:
        if verb == "change":
            ruling = corrections.change(
                id, answer, case=case, reviewer=user.name, reason=reason, seen=seen, confirmed=confirmed == answer
            )
        else:
            ruling = corrections.withdraw(id, case=case, reviewer=user.name, reason=reason, seen=seen)
    except NeedsConfirmation:
        return again(fault="Nothing was done: check the amount, and confirm it.")
    except InputError as error:
        return again(answer_fault=str(error))
    if ruling.fault:
        return again(fault=f"Nothing was done: {ruling.fault}.")
    return _corrected(request, desk, ruling, case, "Corrected" if verb == "change" else "Opened again")


@router.post("/review/rejections/{entry}/undo")
def undo_rejection(
    request: Request,
    desk: CurrentDesk,
    user: Reviewer,
    entry: str,
    reason: Reason = "",
    back: Back = "/review/approvals",
) -> Response:
    if not reason.strip():
        return redirect(request, back, _NO_REASON, "warn")
    ruling = desk.corrections.undo_rejection(entry, reviewer=user.name, reason=reason)
    if ruling.fault:
        return redirect(request, back, f"Nothing was done: {ruling.fault}.", "warn")
    return redirect(request, back, "The rejection is undone. The action needs approval.")


def sheet_form(
    request: Request, desk: Desk, id: str, case: str, edit: Edit, reason: str, refusal: str = ""
) -> Response:
    """The editor of settled terms, with what was typed."""
    return _form(request, desk, id, case, edit, reason=reason, fault=refusal)


def _corrected(request: Request, desk: Desk, ruling: Ruling, case: str, notice: str) -> Response:
    moved = case or answers.answered_cases(desk.ledger, ruling.id)[0]
    return redirect(request, f"/cases/{quote(moved, safe='')}", f"{notice} for {count(ruling.cases, 'case')}.")


def _form(request: Request, desk: Desk, id: str, case: str, edit: Edit | None = None, /, **entered: str) -> Response:
    reach = desk.corrections.reach(id, case=case)
    stored = cases.by_id(desk.ledger, [reach.case_key])[reach.case_key]
    if worksheet := settled_worksheet(desk, reach):
        context = {"question": None, "case": case, "note": entered.get("reason", "")}
        return editor(request, desk, worksheet, edit, entered.get("fault", ""), example=stored, **context)
    faults = ("fault", "answer_fault", "reason_fault")
    fields = dict.fromkeys(("answer", "reason", *faults), "") | entered
    try:
        effect, doubt = _preview(desk, reach, fields["answer"]) if fields["answer"] else (None, "")
    except InputError as error:
        effect, doubt = None, ""
        fields |= {"fault": "", "answer_fault": str(error)}
    return render(
        request,
        "correction.html",
        status_code=422 if any(fields[name] for name in faults) else 200,
        reach=reach,
        case=case,
        reference=stored.reference,
        choice_label=labeller(desk, stored.domain),
        menu=menu_of(reach.fact),
        effect=effect,
        doubt=doubt,
        **fields,
    )


def _preview(desk: Desk, reach: Reach, answer: str) -> tuple[Effect, str]:
    """What the correction would do, and why it would need a second confirmation."""
    [case] = desk.store.preview([reach.case_key])
    asked, resting = Asked(reach.fact, case), desk.store.at_hand(reach.resting)
    corrected = desk.store.preview(resting, {reach.fact.question: asked.entry_for(answer)})
    return effect_on(corrected), asked.doubt_about(answer, desk.store, resting)
