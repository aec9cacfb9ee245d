"""A case's account as plain text."""

import json
from collections.abc import Iterator, Sequence

from adjudica.ledger import ERASED, StoredCase
from adjudica.workflow.account import CaseAccount, DecisionAccount, account_of, with_news
from adjudica.workflow.evidence_account import ExaminationAccount, FactAccount, Json
from adjudica.workflow.key_evidence import Quoted, Shown
from adjudica.workflow.progress import capitalised, present_summary, why_held
from adjudica.workflow.store import Store
from adjudica.workflow.why import Why, simple_fields, why_of

_EARNED = {
    "gained": "spot checks had earned the {rule} {trial} the standing to decide {fact}",
    "lost": "the {rule} {trial} had no standing to decide {fact}, after spot checks or a reviewer's ruling",
    "missed": "a spot check had found that {fact} was misread",
}


def explain(store: Store, case: StoredCase) -> str:
    account = with_news(store, account_of(store, case, with_documents=False))
    heading = f"Case {case.name} ({case.domain}, system {case.system}): {case.status}"
    return "\n".join([heading, *why_lines(why_of(store, case)), "Timeline", *_timeline(account), *_now(case)])


def why_lines(why: Why) -> Iterator[str]:
    sections = {
        "What happened": [*why.happened, *(f"{name}: {value}" for name, value in why.given.items())],
        "The rule": why.rules,
        "The arithmetic": [f"{capitalised(part)}: {' '.join(steps)}" for part, steps in why.arithmetic.items()],
        "The evidence": list(map(_key_fact, why.facts)),
        "This case's documents": _documents([each for each in why.documents if each.is_short or why.twins]),
    }
    sections |= {f"Those of {twin.title}, which it may repeat": _documents(twin.documents) for twin in why.twins}
    if why.caveat:
        yield why.caveat
    for heading, lines in sections.items():
        if lines:
            yield heading
            yield from (f"  {line}" for line in lines)


def _key_fact(fact: Quoted) -> str:
    quote = f", quoting {_quoted(fact.quote)} in {fact.document}" if fact.quote else ""
    return fact.statement + (f", answered by {fact.reviewer}" if fact.reviewer else "") + quote


def _documents(documents: Sequence[Shown]) -> list[str]:
    return [line for each in documents for line in (each.label, *(f"  | {line}" for line in each.text.splitlines()))]


def _timeline(account: CaseAccount) -> Iterator[str]:
    told: set[str] = set()
    for moment in account.timeline:
        note = f" {moment.note_label}: {_quoted(moment.note)}" if moment.note else ""
        key = f" [key {moment.key}]" if moment.key and moment.key not in moment.text else ""
        yield f"{moment.at[:19].replace('T', ' ')} UTC  {moment.text}{note}{key}"
        yield from (f"  {change}" for change in moment.changes)
        if moment.decision:
            yield from (f"  {line}" for line in _decision(moment.decision, told))


def _now(case: StoredCase) -> Iterator[str]:
    for action in case.actions:
        policy = f" ({action.policy})" if action.state == "awaiting" else ""
        state = present_summary(case, action.part, f"{action.part} is {action.state}{policy}.")
        yield f"Now: {state} {why_held(case, action.part)}".rstrip()


def _decision(decision: DecisionAccount, told: set[str]) -> Iterator[str]:
    """The rules, an input or an examination is told once, with the first decision that rests on it."""
    if decision.rules and decision.rules not in told:
        told.add(decision.rules)
        yield f"under rules {decision.rules[:12]}"
    if decision.number == 1 and (given := simple_fields(decision.record)):
        yield f"input: {'; '.join(f'{name} {text}' for name, text in given.items())}"
    for examination in decision.examinations:
        if examination.row["key"] not in told:
            told.add(examination.row["key"])
            yield from _examination(examination)
    for part in decision.parts:
        for fact in part["open"]:
            yield f"question {fact['question'][:12]} on {fact['fact']}: {decision.questions[fact['question']]}"


def _examination(examination: ExaminationAccount) -> Iterator[str]:
    row = examination.row
    yield f"{row['specialist']} specialist, version {row['task_version']}: {row['subject']}"
    if excluded := "; ".join(f"{route} ({why})" for route, why in row["excluded"].items()):
        yield f"  excluded: {excluded}"
    for report in row["reports"]:
        who = report["route"] + (f" ({report['responder']})" if report["responder"] else "")
        spent = f", {report['calls']} calls, {report['tokens']} tokens, {report['cost']} USD" if report["calls"] else ""
        verb, document = "rechecked" if report["recheck"] else "read", examination.sources[report["document"]].label
        yield f"  {who} {verb} {document}: {report['failure'] or report['status']}{spent}"
    rulings = (each for report in row["reports"] for each in report.get("earned", ()))
    yield from dict.fromkeys(f"  {_earned(each)}" for each in rulings)
    for fact in examination.facts:
        yield from (f"  {line}" for line in _fact(fact))


def _earned(ruling: Json) -> str:
    fact = " · ".join(filter(None, (ruling["fact"], ruling["scope"])))
    rule = "vote" if ruling["vote"] else "pattern"
    return _EARNED[ruling["verdict"]].format(rule=rule, trial=ruling["trial"], fact=fact)


def _fact(fact: FactAccount) -> Iterator[str]:
    for side in fact.sides:
        for claim in side.claims:
            verdict = ": ".join(filter(None, (claim["status"], claim["step"], claim.get("reason"))))
            quote = _quoted(claim.get("quote", ERASED))
            yield f"{claim['route']} claims {fact.name} = {side.value}, quoting {quote} [{verdict}]"
    for conflict in fact.conflicts:
        yield f"conflict between {conflict['between']} on {fact.name}: {conflict['resolved_by'] or 'kept'}"
    if fact.rule:
        yield f"{fact.name} = {fact.value} ({fact.rule})"
    elif fact.question:
        yield f"{fact.name} is open"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
