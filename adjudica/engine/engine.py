"""The stages that take records to proposals: read, plan, decide."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from adjudica.aggregator import Assessment, Facts
from adjudica.core import Answers, Inquiry, loop
from adjudica.engine.domain import Domain, Proposal
from adjudica.engine.history import History
from adjudica.engine.proposals import proposal_of
from adjudica.engine.runs import Case, Run
from adjudica.graphs import Examination, run_inquiry, with_shadows
from adjudica.router import Registry, RunBudget
from adjudica.specialists import ReadingStore, Routes

Record = TypeVar("Record")
Result = TypeVar("Result", bound=Proposal)

Progress = Callable[[str, int, int], None]
"""Receives a stage's name, the work done and the total. It may be called from another thread."""
Examined = Mapping[str, tuple[Examination, ...]]
"""Examinations by inquiry key."""

_PROGRESS_STEP = 500


def no_progress(stage: str, done: int, total: int) -> None:
    pass


class Decider(Protocol):
    """What a function's `engine` may be: an `Engine`, or a `Desk`, which also stores what it decides."""

    @property
    def routes(self) -> Routes: ...

    def examine(self, inquiries: Iterable[Inquiry], *, progress: Progress = no_progress) -> Examined: ...

    def run(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> Run[Result]: ...

    async def run_async(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> Run[Result]: ...


class Engine:
    """Decides cases of any domain. Keep one: it holds the cached readings and each route's rate limit.

    `registry` is a `Registry` or its path; by default `./registry.yaml`, or else the embedded routes alone.
    """

    def __init__(self, registry: Registry | str | Path | None = None, *, readings: ReadingStore | None = None) -> None:
        self.registry = registry if isinstance(registry, Registry) else Registry.load(registry)
        self.routes = Routes(self.registry, readings)
        self._capacity = self.registry.inquiries_at_once()
        self._admission = asyncio.Semaphore(self._capacity)

    def run(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> Run[Result]:
        asked = [domain.inquiries(record) for record in records]
        examined = self.examine((inquiry for inquiries in asked for inquiry in inquiries), progress=progress)
        return _unstored(domain, records, asked, examined, progress)

    async def run_async(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> Run[Result]:
        asked = await asyncio.to_thread(lambda: [domain.inquiries(record) for record in records])
        examined = await loop.wait_async(self._examine((i for inquiries in asked for i in inquiries), progress))
        return await asyncio.to_thread(_unstored, domain, records, asked, examined, progress)

    def examine(
        self, inquiries: Iterable[Inquiry], *, progress: Progress = no_progress, shadows: bool = False
    ) -> Examined:
        """Run each distinct inquiry once. Each call has a `run_budget` of its own. `shadows` get what is left of it."""
        return loop.wait(self._examine(inquiries, progress, shadows))

    async def examine_async(self, inquiries: Iterable[Inquiry], *, progress: Progress = no_progress) -> Examined:
        return await loop.wait_async(self._examine(inquiries, progress))

    async def _examine(self, inquiries: Iterable[Inquiry], progress: Progress, shadows: bool = False) -> Examined:
        distinct = {inquiry.key: inquiry for inquiry in inquiries}
        examined: dict[str, tuple[Examination, ...]] = {}
        budget = RunBudget(self.registry.run_budget)

        async def read(key: str) -> None:
            async with self._admission:  # The deadline starts here, not in the queue.
                examined[key] = await run_inquiry(distinct[key], self.routes, budget)
            progress("Reading", len(examined), len(distinct))

        async def read_in_the_shadow(key: str) -> None:
            examined[key] = await with_shadows(examined[key], self.routes, budget)

        await _each(read, distinct, self._capacity)
        if shadows and (room := [r.max_concurrency for r in self.registry.routes.values() if r.enabled and r.shadow]):
            await _each(read_in_the_shadow, distinct, min(self._capacity, *room))
        return examined


async def _each(work: Callable[[str], Awaitable[None]], keys: Collection[str], at_once: int) -> None:
    waiting = iter(keys)

    async def worker() -> None:
        for key in waiting:
            await work(key)

    workers = [asyncio.create_task(worker()) for _ in range(min(at_once, len(keys)))]
    try:
        await asyncio.gather(*workers)
    finally:
        for each in workers:
            each.cancel()


def evidence_of(asked: Sequence[Sequence[Inquiry]], examined: Examined) -> list[tuple[Examination, ...]]:
    return [sum([examined[inquiry.key] for inquiry in inquiries], ()) for inquiries in asked]


def facts_of(case_id: str, examinations: Sequence[Examination], answers: Answers) -> Facts:
    return Facts(case_id, _assessments(examinations, answers), answers)


def _assessments(examinations: Sequence[Examination], answers: Answers) -> Mapping[str, Assessment]:
    assessments = {each.assignment.name: each.assessment for each in examinations}
    return {name: each.under(answers) for name, each in assessments.items()} if answers.entries else assessments


def conclude(
    domain: Domain[Record, Any, Result],
    records: Sequence[Record],
    evidence: Sequence[tuple[Examination, ...]],
    answers: Answers,
    history: History,
    progress: Progress = no_progress,
) -> list[Case[Result]]:
    """Plan and decide from each record's finished examinations. No model is called."""
    assessed = {examinations: _assessments(examinations, answers) for examinations in set(evidence)}
    facts = [Facts(domain.case_id(r), assessed[each], answers) for r, each in zip(records, evidence, strict=True)]
    progress("Planning", 0, 1)
    plans = domain.plan(records, facts, history)
    progress("Planning", 1, 1)
    cases = []
    for record, examinations, known, plan in zip(records, evidence, facts, plans, strict=True):
        cases.append(Case(domain, record, examinations, known, plan, proposal_of(domain, record, known, plan)))
        if len(cases) % _PROGRESS_STEP == 0 or len(cases) == len(records):
            progress("Deciding", len(cases), len(records))
    return cases


def _unstored(
    domain: Domain[Record, Any, Result],
    records: Sequence[Record],
    asked: Sequence[Sequence[Inquiry]],
    examined: Examined,
    progress: Progress,
) -> Run[Result]:
    cases = conclude(domain, records, evidence_of(asked, examined), Answers(), History(), progress)
    return Run(domain, cases, [each for examinations in examined.values() for each in examinations])
