"""The page on which a sheet's terms are edited beside their document, to answer a question or to correct them."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Request, Response

from adjudica.core import NOT_STATED, PAGE_BREAK, digest, to_text
from adjudica.ledger import StoredCase, cases
from adjudica.web import excerpts
from adjudica.web.offered import OWN_WORDS, labeller
from adjudica.web.pages import render
from adjudica.web.templating import templates
from adjudica.workflow import Desk
from adjudica.workflow.sheet_text import briefly, readable, terms_in
from adjudica.workflow.sheets import TermGroup, Worksheet
from adjudica.workflow.why import why_of

templates.filters.update(terms=terms_in, readable=readable, briefly=briefly)

_FIELD = "term."
_PREVIEWED_UNASKED = 50  # With more cases than this, the page opens without deciding them all.
_UNDECIDED = f"A reader saw something here. Give its value, or “{NOT_STATED}” if the document has no such term"
_NOT_PREVIEWED = "Nothing was done: these are not the terms that were shown. Check what they would do, then sign."
OVERTAKEN = "Nothing was done: the cases or their terms have changed since the page was shown. Check them again."


@dataclass(frozen=True, slots=True)
class Edit:
    """What the form sent. `shown` is a digest of the answer that its page offered to sign, and `seen` of the cases."""

    typed: dict[str, str]
    shown: str
    seen: str
    signs: bool


@dataclass(frozen=True, slots=True)
class CheckedTerms:
    """The answer that the terms make, or else their faults: by term, and of the whole."""

    answer: str = ""
    faults: dict[str, str] = field(default_factory=dict)
    fault: str = ""


class MarkedText(NamedTuple):
    """A stretch of the document, and the quotes that start in it, each as its place and its term."""

    text: str
    quoted: bool
    starts: list[tuple[int, str]]


async def _edit(request: Request) -> Edit:
    form = {name: text.strip() for name, text in (await request.form()).items() if isinstance(text, str)}
    typed = {name.removeprefix(_FIELD): text for name, text in form.items() if name.startswith(_FIELD)}
    return Edit(typed, form.get("shown", ""), form.get("seen", ""), "sign" in form)


SentEdit = Annotated[Edit, Depends(_edit)]


def signed_answer(worksheet: Worksheet, edit: Edit) -> str:
    """Empty unless the reviewer has signed the very terms that the page showed."""
    answer = _check(worksheet, edit.typed).answer
    return answer if edit.signs and edit.shown == digest(answer) else ""


def editor(
    request: Request,
    desk: Desk,
    worksheet: Worksheet,
    edit: Edit | None = None,
    refusal: str = "",
    *,
    example: StoredCase | None = None,
    **context: Any,
) -> Response:
    """With an `edit`, it keeps what was typed, and shows either its faults or what it would do.

    `example` is the case that the page leads to. By default it is the worksheet's first.
    """
    example = example or cases.by_id(desk.ledger, worksheet.cases[:1])[worksheet.cases[0]]
    suggested = worksheet.fact.suggested
    if edit:
        typed, checked = edit.typed, _check(worksheet, edit.typed)
        refusal = refusal or (_NOT_PREVIEWED if edit.signs and checked.answer else "")
    else:
        is_suggested = suggested is not None and not worksheet.standing
        typed = worksheet.values
        checked = _check(worksheet, typed) if is_suggested else CheckedTerms()
    is_previewed = checked.answer and (edit or len(worksheet.cases) <= _PREVIEWED_UNASKED)
    return render(
        request,
        "sheet.html",
        status_code=422 if refusal or checked.faults or checked.fault else 200,
        worksheet=worksheet,
        example=example,
        reasons=why_of(desk.store, example),
        choice_label=labeller(desk, example.domain),
        typed=typed,
        is_edited=edit is not None,
        checked=checked,
        shown=digest(checked.answer),
        is_as_suggested=checked.answer == suggested and not worksheet.standing,
        before=terms_in(worksheet.standing or to_text(suggested or "")) or worksheet.values,
        effect=worksheet.effect(desk, checked.answer) if is_previewed else None,
        refusal=refusal,
        menus={part.fact.name: _menu(worksheet, part) for part in worksheet.parts},
        pages=_pages(worksheet),
        **context,
    )


def _check(worksheet: Worksheet, typed: dict[str, str]) -> CheckedTerms:
    faults = {}
    for term in worksheet.terms:
        if text := typed.get(term.name):
            faults[term.name] = worksheet.fault_in(term.name, text)
        elif term.undecided:
            faults[term.name] = _UNDECIDED
    if any(faults.values()):
        return CheckedTerms(faults={name: fault for name, fault in faults.items() if fault})
    try:
        return CheckedTerms(worksheet.spell(typed))
    except ValueError as error:
        fault = str(error)
    # The terms do not fit together. That is said beside each one that the message names.
    words = re.findall(r"\w+(?::\w+)?", fault)
    named = (term.name for term in worksheet.terms if term.name in words)
    return CheckedTerms(faults=dict.fromkeys(named, fault), fault=fault)


def _menu(worksheet: Worksheet, part: TermGroup) -> list[str]:
    """The values to pick from. It is empty if the term is typed, as one is that also takes a person's own words."""
    takes_words = not worksheet.fault_in(part.terms[0].name, OWN_WORDS)
    return [] if takes_words else [to_text(choice) for choice in part.fact.type.choices]


def _pages(worksheet: Worksheet) -> list[list[MarkedText]]:
    quotes = ((quote, term) for term in worksheet.terms for rival in term.rivals for quote in rival.quotes)
    ahead = deque(sorted({(quote.start, term.name) for quote, term in quotes if quote.start is not None}))
    spans = [claim.evidence.span for claim in worksheet.fact.claims if claim.evidence.span]
    pages: list[list[MarkedText]] = []
    end = 0
    for stretches in excerpts.pages(worksheet.document.text, spans):
        pages.append([])
        for stretch in stretches:
            end += len(stretch.text)
            passage = MarkedText(stretch.text, stretch.quoted, [])
            while ahead and ahead[0][0] < end:
                passage.starts.append(ahead.popleft())
            pages[-1].append(passage)
        end += len(PAGE_BREAK)
    return pages
