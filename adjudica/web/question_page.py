"""The page of one question: why it is asked and what each answer would do or, once answered, what follows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fastapi import HTTPException, Request, Response
from more_itertools import flatten

from adjudica.core import InputError, totals
from adjudica.ledger import Question, answers, cases, questions, queue
from adjudica.ledger.questions import AskedQuestion
from adjudica.ledger.queue import QueueFilter
from adjudica.web.offered import labeller, menu_of, number_keys
from adjudica.web.pages import render
from adjudica.web.places import Place
from adjudica.web.queue import commit_banner
from adjudica.web.sheet_editor import editor
from adjudica.web.templating import stake
from adjudica.workflow import Desk
from adjudica.workflow.account import account_of
from adjudica.workflow.effects import Effect, range_paid
from adjudica.workflow.evidence_account import ExaminationAccount
from adjudica.workflow.open_question import OpenQuestion, require_open
from adjudica.workflow.sheets import worksheet_for
from adjudica.workflow.why import Why, why_of

_CASES_LINKED = 50
_CASES_LISTED = 200
_FOLLOW_UPS = 10
_DECISIONS_AT_ONCE = 500  # Cases times choices. Above it, each choice is previewed when it is picked.


@dataclass(frozen=True, slots=True)
class Entered:
    """What the reviewer gave, to be shown again. A `refusal` says why nothing was done with it."""

    answer: str = ""
    note: str = ""
    refusal: str = ""


def question_page(request: Request, desk: Desk, id: str, place: Place, entered: Entered) -> Response:
    seen = desk.review.version_token(id)
    if (question := questions.find(desk.ledger, id)) is None:
        return _answered(request, desk, stored(desk, id), place, entered)
    opened = require_open(desk.store, id)
    if worksheet := worksheet_for(desk, opened.asked.fact, seen):
        context: dict[str, Any] = {"question": question, "place": place, "note": entered.note}
        return editor(request, desk, worksheet, refusal=entered.refusal, **context)
    fact, answer = opened.asked.fact, entered.answer.strip()
    one_by_one = question.cases * len(question.choices) > _DECISIONS_AT_ONCE
    outcomes, fault = _outcomes(opened, [] if one_by_one else question.choices, answer)
    shown = list(cases.by_id(desk.ledger, questions.some_waiting(desk.ledger, id, limit=_CASES_LINKED)).values())
    suggestions = opened.suggestions() if question.specialist else []
    account = account_of(desk.store, shown[0]) if shown else None
    examinations = account.latest.examinations if account else []
    readings = [each for each in examinations if any(read.question == id for read in each.facts)]
    return render(
        request,
        "question.html",
        status_code=422 if fault or entered.refusal else 200,
        question=question,
        place=place,
        seen=seen,
        choice_label=labeller(desk, question.domain),
        keys=number_keys(fact),
        menu=menu_of(fact),
        at_stake=_at_stake(opened, question, outcomes),
        suggestions=[each.to_json() for each in suggestions],
        if_confirmed=opened.effect_of_confirming() if suggestions and not one_by_one else None,
        outcomes=outcomes,
        one_by_one=one_by_one,
        typed=answer,
        note=entered.note,
        fault=fault,
        refusal=entered.refusal,
        doubt=opened.doubt(answer) if answer and not fault else "",
        cases=shown,
        account=account,
        readings=readings,
        reasons=_without_sources(why_of(desk.store, shown[0]), readings) if shown else None,
        alike=queue.count(desk.ledger, QueueFilter(like=id)),
    )


def stored(desk: Desk, id: str) -> AskedQuestion:
    if question := questions.as_asked(desk.ledger, id):
        return question
    raise HTTPException(404, "The ledger has no such question.")


def _without_sources(why: Why, readings: Sequence[ExaminationAccount]) -> Why:
    """The page shows those with what was read in them. A duplicate's stay, to be compared side by side."""
    above = {source.text for each in readings for source in each.sources.values()}
    return why if why.twins else replace(why, documents=[each for each in why.documents if each.text not in above])


def _outcomes(opened: OpenQuestion, choices: list[str], typed: str) -> tuple[dict[Effect, list[str]], str]:
    """The answers, with those that do the same together, and what is wrong with the typed one."""
    if not (choices or typed):
        return {}, ""
    try:
        effects, fault = opened.effects([*choices, *filter(None, [typed])]), ""
    except InputError as error:
        effects, fault = opened.effects(choices), str(error)
    outcomes: defaultdict[Effect, list[str]] = defaultdict(list)
    for answer, effect in effects.items():
        outcomes[effect].append(answer)
    return outcomes, fault


def _at_stake(opened: OpenQuestion, question: Question, outcomes: Mapping[Effect, list[str]]) -> str:
    """The range that its choices would pay or, if they do not tell, the most that its domain says is in question."""
    effects = [effect for effect, given in outcomes.items() if set(given) & set(question.choices)]
    if effects and set(question.choices) <= set(flatten(outcomes.values())):
        ranges = [f"{low.amount:,f} to {high.amount:,f} {high.currency}" for low, high in range_paid(effects)]
        if ranges or all(each.settled == each.cases for each in effects):
            return " and ".join(ranges)
    if question.cases <= _CASES_LISTED:  # An older ledger has stored the fares instead.
        figures = [case.domain.money_in_question(case.record, case.proposal) for case in opened.preview()]
        question = replace(question, money=totals(figures), cases_with_money=len(figures) - figures.count(None))
    return f"at most {stake(question)}" if question.money else ""


def _answered(request: Request, desk: Desk, question: AskedQuestion, place: Place, entered: Entered) -> Response:
    keys = answers.answered_cases(desk.ledger, question.id)
    following = questions.queued(desk.ledger, place.chosen, limit=1)
    return render(
        request,
        "answered.html",
        status_code=409 if entered.refusal or entered.note else 200,
        question=question,
        place=place,
        choice_label=labeller(desk, question.domain),
        answer=answers.answers_to(desk.ledger, [question.id]).get(question.id),
        entered=entered,
        cases=list(cases.by_id(desk.ledger, keys[:_CASES_LISTED]).values()),
        total=len(keys),
        follow_ups=questions.waited_on_by(desk.ledger, keys, limit=_FOLLOW_UPS),
        following=following[0] if following else None,
        **commit_banner(desk),
    )
