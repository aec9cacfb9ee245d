"""Trying each route on a sample of each of its tasks. No sample holds case data, and none is answered from a cache."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from adjudica.aggregator import assess
from adjudica.core import FLAG, Assignment, Content, Doubt, Fact, Finding, Report, loop
from adjudica.engine.engine import Engine
from adjudica.engine.reading import Text, inquiry_about
from adjudica.engine.rewording import WORDING, reword
from adjudica.router import Budget, Need, Selection, missing_requirement
from adjudica.specialists import Specialist, answer_shape, system_prompt, user_prompt

_NOTE = "The shop is open today."
_NOTICE = "Your flight ZZ100 was cancelled. We will refund 120.00 EUR."
_PROBE = Specialist(
    name="route-check",
    version="1",
    kinds=("note",),
    facts=(Fact("open", FLAG, "whether the shop is open"),),
    instructions="Read the note.",
)


@dataclass(frozen=True, slots=True)
class Sample:
    """How a route did on a task's sample. `fault` is empty if it answered; `task` is empty if it has none."""

    route: str
    task: str
    outcome: str = ""
    fault: str = ""


def select_shadows(need: Need, engine: Engine) -> Selection:
    """Only a reading can be scored, so no shadow rewords or works with tools."""
    if need.task is WORDING or need.tools:
        return Selection({}, {})
    return engine.routes.select(replace(need, shadow=True))


def sample_routes(needs: Sequence[Need], engine: Engine) -> list[Sample]:
    """An enabled hosted route that no task may use is called too, so that none passes untried."""
    trials = [
        (name, need)
        for need in needs
        for name in (*engine.routes.select(need).ranked, *select_shadows(need, engine).ranked)
    ]
    samples, tried = [], {name for name, _ in trials}
    for name, route in engine.registry.routes.items():
        if route.enabled and not route.embedded and name not in tried:
            lack = missing_requirement(route)
            samples.append(Sample(name, "", fault=lack) if lack else loop.wait(_probe(engine, name, "")))

    # A route takes its samples one at a time, so that a slow server does not seem to be down.
    async def try_route(name: str) -> list[Sample]:
        done: list[Sample] = []
        for need in (need for each, need in trials if each == name):
            done.append(await _sample(engine, name, need))
        return done

    async def try_all() -> list[list[Sample]]:
        return await asyncio.gather(*(try_route(name) for name in engine.registry.routes if name in tried))

    return [sample for done in loop.wait(try_all()) for sample in done] + samples


def faults_of(samples: Sequence[Sample]) -> dict[str, str]:
    """Each route's first fault, or nothing."""
    faults: dict[str, str] = {}
    for sample in samples:
        faults[sample.route] = faults.get(sample.route) or sample.fault
    return faults


async def _sample(engine: Engine, name: str, need: Need) -> Sample:
    if isinstance(need.task, Specialist):
        return await _read_example(engine, name, need.task)
    if need.task is WORDING:
        return await asyncio.to_thread(_reword_notice, engine, name)
    return await _probe(engine, name, need.task.name, tools=need.tools)


async def _read_example(engine: Engine, name: str, specialist: Specialist) -> Sample:
    text, expected = max(specialist.examples, key=lambda example: len(_values(example[1])), default=(_NOTE, ()))
    (assignment,) = inquiry_about(specialist, Text(id="sample", text=text), {}).assignments
    route, budget = engine.registry.routes[name], Budget(engine.registry.budget)
    (document,) = assignment.documents
    if route.embedded:
        reading, _ = await engine.routes.read(name, specialist, document.content, budget)
    else:
        reading = await engine.routes.ask(name, specialist, document.content, budget)
    if reading.failure:
        return Sample(name, specialist.name, fault=reading.reason)
    report = Report(document=document.key, route=name, family=route.family, reading=reading)
    return Sample(name, specialist.name, _compare(assignment, report, expected))


def _compare(assignment: Assignment, report: Report, expected: Sequence[Finding | Doubt]) -> str:
    claims = assess(assignment, [report]).claims
    if rejected := next((claim for claim in claims if claim.status == "rejected"), None):
        return f"answered, but its {rejected.fact} was rejected: {rejected.reason}"
    if not (wanted := _values(expected)):
        return "answered; the task has no example to compare with"
    found = {(claim.fact, claim.scope, claim.value) for claim in claims}
    if wrong := sorted({fact for fact, _, _ in found - wanted} & {fact for fact, _, _ in wanted - found}):
        return f"answered, but misread {', '.join(wrong)}"
    left = "; it left the rest unread, which is no fault" if wanted - found else ""
    return f"read {len(found & wanted)} of {len(wanted)} values as expected{left}"


def _values(results: Sequence[Finding | Doubt]) -> set[tuple[str, str, object]]:
    return {(each.fact, each.scope, each.value) for each in results if isinstance(each, Finding)}


def _reword_notice(engine: Engine, name: str) -> Sample:
    alone = engine.registry.model_copy(update={"routes": {name: engine.registry.routes[name]}})
    (explanation,) = reword([_NOTICE], engine=Engine(alone))
    if explanation.note.startswith(unavailable := f"{name} was unavailable ("):
        return Sample(name, WORDING.name, fault=explanation.note.removeprefix(unavailable).removesuffix(")"))
    return Sample(name, WORDING.name, explanation.note or "reworded a notice")


async def _probe(engine: Engine, name: str, task: str, *, tools: bool = False) -> Sample:
    from strands import tool

    @tool
    def opening_hours() -> str:
        """The shop's opening hours."""
        return "From 9 to 5."

    prompts = system_prompt(_PROBE), user_prompt(Content(_NOTE))
    budget, offered = Budget(engine.registry.budget), [opening_hours] if tools else []
    reply = await engine.routes.hosted(name).ask(*prompts, answer_shape(_PROBE), budget, offered)
    return Sample(name, task, fault=reply.reason) if reply.failure else Sample(name, task, "answered a generic probe")
