"""How the review queue and its entries are shown."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from more_itertools import map_reduce

from adjudica.cli import output
from adjudica.core import Claim, StoredAction, to_text
from adjudica.engine import Case, Part
from adjudica.ledger import Approval, Question
from adjudica.ledger.answers import SuggestedAnswer
from adjudica.ledger.cases import by_id
from adjudica.workflow import Desk
from adjudica.workflow.explanation import why_lines
from adjudica.workflow.progress import why_held
from adjudica.workflow.sheet_text import briefly
from adjudica.workflow.sheets import draft_of
from adjudica.workflow.why import why_of

_CASES_SHOWN = 3


def list_questions(questions: Sequence[Question]) -> None:
    rows = [
        (q.id[:12], q.fact, q.subject or q.first_case, briefly(q.suggested or ""), q.cases, q.people, q.reason, _due(q))
        for q in questions
    ]
    if rows:
        output.table(("Question", "Fact", "About", "Suggested", "Cases", "People", "Why it is open", "Due (UTC)"), rows)
        output.say()


def list_approvals(approvals: Sequence[Approval]) -> None:
    rows = [(a.id, a.case, a.system, a.summary, a.entry.policy, _due(a.entry)) for a in approvals]
    if rows:  # Never cut short: a batch approves what was listed.
        output.table(("Approval", "Case", "System", "Action", "Why it needs one", "Due (UTC)"), rows, limit=None)
        output.say()


def list_suggestions(suggestions: Sequence[SuggestedAnswer]) -> None:
    rows = [(s.name, to_text(s.value), "\n".join(s.quotes), ", ".join(s.readers)) for s in suggestions]
    if rows:
        output.table(("Fact", "Suggested", "Quote", "Reader"), rows, limit=None)
        for reason, names in map_reduce(suggestions, attrgetter("reason"), attrgetter("name")).items():
            output.say(f"{', '.join(dict.fromkeys(names))}: {reason}", style="dim")
        output.say()


def show_question(question: Question, desk: Desk, as_json: bool) -> None:
    queue = desk.review
    fact, now = queue.evidence(question.id), queue.preview(question.id)
    suggestions = queue.suggestions(question.id)
    effects = {answer: queue.preview(question.id, answer) for answer in question.choices}
    if as_json:
        if_answered = {answer: [_with_policy(case) for case in cases] for answer, cases in effects.items()}
        proposals = {"now": [_with_policy(case) for case in now], "if_answered": if_answered}
        beside: dict[str, Any] = {"suggestions": [each.to_json() for each in suggestions]}
        if fact.sheet:
            beside["draft"] = draft_of(fact)
        output.json_lines([fact.to_json() | question.to_json() | beside | proposals])
        return
    output.say(f"{question.fact} {question.subject}".strip(), style="bold")
    spelling = f"Answer with {question.spelling}. " if question.spelling else ""
    output.say(f"{fact.reason}\n{spelling}Due (UTC): {_due(question)}.\n")
    for case in now[:1]:
        output.say(f"Case {case.id}" + (f", the first of {len(now):,}" if len(now) > 1 else ""), style="bold")
        _why(desk, case)
    _claims(fact.claims)
    if suggestions:
        output.say(f"To confirm all that is suggested in this document: adjudica review confirm {question.id[:12]}")
        list_suggestions(suggestions)
    rows = [
        (answer, case.id, _proposal(case))
        for answer, cases in {"(none yet)": now, **effects}.items()
        for case in cases[:_CASES_SHOWN]
    ]
    output.table(("Answer", f"Case (of {len(now):,})", "Proposal"), rows, limit=None)


def show_approval(approval: Approval, desk: Desk, as_json: bool) -> None:
    case = desk.review.case(approval)
    claims = [claim for examination in case.examinations for claim in examination.assessment.claims]
    if as_json:
        evidence = {"claims": [c.to_json() for c in claims], "conflicts": [c.to_json() for c in case.conflicts]}
        output.json_lines([approval.to_json() | evidence | {"proposal": case.proposal.to_json()}])
        return
    output.say(f"{approval.summary} for {approval.case} in {approval.system}", style="bold")
    output.say(f"It needs approval because {approval.entry.policy}. Due (UTC): {_due(approval.entry)}.")
    output.say(f"{_proposal(case)}\n")
    _why(desk, case, approval.entry.part)
    _claims(claims)
    for conflict in case.conflicts:
        output.say(f"Conflict between {conflict.between} on {conflict.key.fact}: {conflict.resolved_by or 'kept'}")


def _why(desk: Desk, case: Case[Any], part: str = "") -> None:
    stored = by_id(desk.ledger, [case.key])[case.key]
    output.say("\n".join(filter(None, [why_held(stored, part), *why_lines(why_of(desk.store, stored))])) + "\n")


def _claims(claims: Sequence[Claim]) -> None:
    rows = [
        (c.fact, to_text(c.value), c.evidence.document, c.evidence.quote, c.route, c.status, c.reason) for c in claims
    ]
    if rows:
        output.table(("Fact", "Value", "Document", "Quote", "Reader", "Status", "Why"), rows, limit=None)
        output.say()


def _proposal(case: Case[Any]) -> str:
    states = {action.part: action.state for action in case.actions}

    def told(part: Part) -> str:
        state = states.get(part.name)
        return (
            "rejected" if state == "rejected" else part.summary + (" (needs approval)" if state == "awaiting" else "")
        )

    return "; ".join(f"{part.name}: {told(part)}" for part in case.proposal.parts)


def _with_policy(case: Case[Any]) -> dict[str, Any]:
    actions = [{"part": action.part, "state": action.state, "policy": action.policy} for action in case.actions]
    proposal: dict[str, Any] = case.proposal.to_json()
    return proposal | {"case": case.id, "actions": actions}


def _due(entry: Question | StoredAction) -> str:
    return "overdue" if entry.overdue else f"{entry.expires_at:%d %b %H:%M}"
