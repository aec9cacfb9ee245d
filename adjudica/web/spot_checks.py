"""Spot checks, a text at a time. Until it is answered, the page shows nothing of what was read, nor of the case."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Form, HTTPException, Request, Response

from adjudica.core import NOT_STATED, InputError
from adjudica.ledger import cases, checks
from adjudica.web.access import CurrentDesk, Reviewer
from adjudica.web.offered import OWN_WORDS, labeller, options
from adjudica.web.pages import count, redirect, render
from adjudica.web.queue import overview
from adjudica.web.routing import page_router
from adjudica.web.trust import LATEST_TEXTS
from adjudica.workflow import Checked, Desk, TextToCheck
from adjudica.workflow.spot_checks import MOST_AT_ONCE, UNCLEAR

router = page_router()

_PATH = "/review/spot-checks"
_LOOK_AHEAD = 20
"""The oldest texts may be of a domain that this server lacks."""

Fields = Annotated[list[str], Form(default_factory=list, max_length=500)]


@router.get(_PATH)
def oldest(request: Request, desk: CurrentDesk, task: str = "") -> Response:
    return _page(request, desk, task)


@router.post(_PATH)
def answer(
    request: Request, desk: CurrentDesk, user: Reviewer, check: Fields, answer: Fields, task: str = ""
) -> Response:
    """Record an answer to each `check` that the page showed, or to none."""
    if not check or len(set(check)) != len(check) or len(check) != len(answer):
        raise HTTPException(422, "Nothing was recorded: each fact needs one answer. Load the page again.")
    typed = dict(zip(check, map(str.strip, answer), strict=True))
    text = next((each for each in _waiting(desk, task) if _ids(each) & typed.keys()), None)
    if text is None:
        refusal = "Nothing was recorded: that text has been checked already, or erased."
        return _page(request, desk, task, status_code=409, refusal=refusal)
    if not typed.keys() <= _ids(text):
        refusal = "Nothing was recorded: some of these facts have been checked meanwhile. The others are below."
        return _page(request, desk, task, status_code=409, refusal=refusal, text=text, typed=typed)
    if faults := {
        id: f"Nothing was recorded. {fault}" for id, given in typed.items() if (fault := _fault(desk, id, given))
    }:
        return _page(request, desk, task, status_code=422, text=text, typed=typed, faults=faults)
    results = [desk.spot_checks.answer(id, given, reviewer=user.name) for id, given in typed.items()]
    # No redirect: the report may quote the text, and is too long for a cookie.
    return _page(
        request,
        desk,
        task,
        report=_report(desk, text, typed, results),
        succeeded=not any(each.fault for each in results),
    )


@router.post(f"{_PATH}/draw")
def draw(
    request: Request, desk: CurrentDesk, user: Reviewer, texts: Annotated[int, Form()], task: str = ""
) -> Response:
    try:
        drawn = desk.spot_checks.draw(texts, reviewer=user.name, task=task)
    except InputError as error:
        return _page(request, desk, task, status_code=422, refusal=f"Nothing was drawn: {error}", to_draw=texts)
    if not drawn:
        return redirect(request, _PATH + _query(task), "Nothing was drawn: no recent text is left to draw.", "warn")
    return redirect(request, _PATH + _query(task), f"Drew {count(drawn, 'more text')}.")


def _waiting(desk: Desk, task: str) -> list[TextToCheck]:
    return [each for each in desk.spot_checks.waiting(task=task, limit=_LOOK_AHEAD) if each.checks]


def _ids(text: TextToCheck) -> set[str]:
    return {each.id for each in text.checks}


def _query(task: str) -> str:
    return f"?{urlencode({'task': task})}" if task else ""


def _fault(desk: Desk, id: str, answer: str) -> str:
    if not answer:
        return f"Give an answer, or “{NOT_STATED}” or “{UNCLEAR}”."
    try:
        desk.spot_checks.validate(id, answer)
    except InputError as error:
        return str(error)
    return ""


def _report(desk: Desk, text: TextToCheck, typed: Mapping[str, str], results: Sequence[Checked]) -> dict[str, Any]:
    """What each answer came to, and how the patterns that were tested now stand."""
    facts = {each.id: each.fact for each in text.checks}
    samples = {id: each.sample for id in typed for each in checks.starting(desk.ledger, id, limit=1)}
    tested = {id for sample in samples.values() for id in (sample.pattern, sample.panel)}
    return {
        "label": _labeller(desk, text),
        "rows": [(facts[each.id], typed[each.id], each, samples.get(each.id)) for each in results],
        "patterns": [each for each in desk.trust.patterns(task=text.task, latest=LATEST_TEXTS) if each.id in tested],
        "gained": {id for each in results for id in each.gained},
        "lost": {id for each in results for id in each.lost},
    }


def _labeller(desk: Desk, text: TextToCheck) -> Callable[[str, str], str]:
    [drawn] = checks.starting(desk.ledger, text.checks[0].id, limit=1)
    [domain] = cases.domains_of(desk.ledger, [drawn.sample.case_id]).values()
    return labeller(desk, domain)


def _menus(desk: Desk, text: TextToCheck) -> dict[str, list[tuple[str, str]]]:
    """For each check whose answer is picked from a list: all its choices, whatever was read."""
    label = _labeller(desk, text)
    return {
        each.id: options(label, each.fact, list(dict.fromkeys((*each.choices, NOT_STATED, UNCLEAR))))
        for each in text.checks
        if each.choices and _fault(desk, each.id, OWN_WORDS)
    }


def _page(request: Request, desk: Desk, task: str, *, text: TextToCheck | None = None, **entered: Any) -> Response:
    heading = overview(desk, "")
    heading["domains"] = ()  # Checks are narrowed by task.
    blank: dict[str, Any] = {"typed": {}, "faults": {}, "refusal": "", "report": None, "to_draw": 20}
    text = text or next(iter(_waiting(desk, task)), None)
    return render(
        request,
        "spot_checks.html",
        text=text,
        menus=_menus(desk, text) if text else {},
        task=task,
        query=_query(task),
        most=MOST_AT_ONCE,
        **heading,
        **blank | entered,
    )
