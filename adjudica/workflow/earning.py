"""Where decisions meet a deployment's own standing: it is applied to readings, and they are sampled for more of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from adjudica.aggregator import Heard, assess, elect, heard_in
from adjudica.aggregator.readers import distinct_values
from adjudica.core import Claim, Earned, Report, Usage
from adjudica.engine import Case
from adjudica.graphs import Examination
from adjudica.ledger import Ledger, trials
from adjudica.ledger.samples import Citation, Harvest, Reader, SampledFact, token_of
from adjudica.ledger.trials import KnownStanding
from adjudica.router import Registry

_TICKETS = 16**8


def under_standing(
    ledger: Ledger, examinations: Iterable[Examination], *, are_stored: bool = False
) -> tuple[Mapping[Examination, Examination], int]:
    """Those that today's standing changes, each with what it becomes, and the revision of that standing."""
    current = {each for each in examinations if not each.stored_as}
    known = trials.known(ledger, (d.content.digest for each in current for d in each.assessment.in_force))
    changed = {each: _under(ledger, known, each, are_stored) for each in (current if known.revision else ())}
    return {before: after for before, after in changed.items() if after is not before}, known.revision


def harvest(ledger: Ledger, registry: Registry, cases: Sequence[Case[Any]]) -> Harvest:
    """Sample each distinct examination, in the order of the input."""
    found = Harvest(registry.tasks)
    first_case: dict[Examination, Case[Any]] = {}
    for case in cases:
        for examination in case.examinations:
            first_case.setdefault(examination, case)
    for examination, case in first_case.items():
        assignment = examination.assignment
        rate = registry.policy(assignment.specialist).spot_checks
        for heard, sample in _samples(ledger, registry, examination, case):
            found.samples.setdefault(key := sample.key, sample)
            found.citations.add(Citation(key, heard.question, assignment.subject, heard.document.key, heard.sole))
            found.subjects |= {
                each: heard.accepted and each.kind != "vote" for each in (heard.pattern, heard.panel) if each
            }
            # The ticket is the text's, so that a reviewer who reads one is asked for all its facts.
            ticket = int(ledger.keyed(f"{sample.task} {sample.content}")[:8], 16) / _TICKETS
            if ticket < rate and (sample.value or sample.panel):
                found.drawn.add(key)
    return found


def _under(ledger: Ledger, known: KnownStanding, examination: Examination, is_stored: bool) -> Examination:
    assignment, reports = examination.assignment, examination.reports
    earned: dict[str, list[Earned]] = {}
    assessment, seen = examination.assessment, set()
    # A date that gains standing may bring another version into force, and a fact that loses it may revive others.
    while fresh := [h for h in heard_in(assignment, reports, assessment) if (h.document.key, h.key) not in seen]:
        for heard in fresh:
            seen.add((heard.document.key, heard.key))
            if ruling := _earned(ledger, known, assignment.specialist.name, heard):
                earned.setdefault(heard.document.key, []).append(ruling)
        ruled = tuple(replace(each, earned=tuple(sorted(earned.get(each.document, ()), key=repr))) for each in reports)
        if ruled != reports:
            reports, assessment = ruled, assess(assignment, ruled)
    if reports == examination.reports:
        return examination
    return replace(examination, reports=tuple(map(_paid_for, reports)) if is_stored else reports, assessment=assessment)


def _earned(ledger: Ledger, known: KnownStanding, task: str, heard: Heard) -> Earned | None:
    value = "" if heard.value is None else token_of(ledger, heard.value)
    about = task, heard.document.content.digest, heard.key.name
    number = known.numbers.get((*about, value), float("inf"))
    earned = known.standing.earned_by(heard, number=number, is_missed=known.is_missed(about, value))
    if earned and earned.vote and known.is_missed(about, token_of(ledger, elect(earned.vote, heard.ballots))):
        return Earned(earned.fact, earned.scope, "missed")
    return earned


def _paid_for(report: Report) -> Report:
    """It is stored again, and its cost is on the record already."""
    return replace(report, cached=True, reading=replace(report.reading, usage=Usage(), seconds=0.0))


def _samples(
    ledger: Ledger, registry: Registry, examination: Examination, case: Case[Any]
) -> Iterator[tuple[Heard, SampledFact]]:
    assignment, shadows = examination.assignment, examination.shadows
    reports = [report for report in (*examination.reports, *shadows) if not report.reading.failure]
    claims = [*examination.assessment.claims, *(assess(assignment, shadows).claims if shadows else ())]

    def reader(report: Report, heard: Heard) -> Reader:
        own = (claim for claim in claims if claim.route == report.route and _is_about(claim, heard))
        values = distinct_values([claim for claim in own if claim.status != "rejected" and not claim.tentative])
        route = registry.routes.get(report.route)
        said = token_of(ledger, values[0]) if len(values) == 1 else ""
        return Reader(report.route, report.identity, route.model if route else "", report in shadows, said)

    for heard in heard_in(assignment, examination.reports, examination.assessment):
        sample = SampledFact(
            task=assignment.specialist.name,
            content=heard.document.content.digest,
            fact=heard.key.name,
            value="" if heard.value is None else token_of(ledger, heard.value),
            pattern=heard.pattern.id if heard.pattern else "",
            panel=heard.panel.id if heard.panel else "",
            ballots={route: token_of(ledger, value) for route, value in heard.ballots.items()} if heard.panel else {},
            readers=tuple(sorted({reader(each, heard) for each in reports if each.document == heard.document.key})),
            case_id=case.key,
            decision=case.number,
            role=assignment.name,
            document=heard.document.key,
        )
        yield heard, sample


def _is_about(claim: Claim, heard: Heard) -> bool:
    return (claim.evidence.key, claim.fact, claim.scope) == (heard.document.key, heard.key.fact, heard.key.scope)
