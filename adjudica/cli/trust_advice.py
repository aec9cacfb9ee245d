"""Earned standing, and what to do about it, in plain words."""

import shlex
from collections.abc import Iterator, Sequence

from adjudica.cli import output
from adjudica.workflow import PatternTrust, ReaderScore
from adjudica.workflow.spot_checks import MOST_AT_ONCE

_STATES = {"decides": "yes", "offered": "offered", "suggests": "no", "suspended": "suspended"}


def next_steps(patterns: Sequence[PatternTrust], waiting: int, task: str) -> list[str]:
    """The most pressing first. `waiting` counts the texts with open spot checks."""
    if not patterns:
        return [f"Nothing is measured{f' for the task {task!r}' if task else ''} yet. That starts with the next run."]
    patterns = [each for each in patterns if not each.retired]
    steps = [_suspension(each) for each in patterns if each.state == "suspended"]
    steps += offers(patterns)
    if waiting:
        steps.append(checks_to_answer(waiting, task))
    hopeful = [each for each in patterns if each.state != "decides" and each.reviews and _shortfall(each)]
    if hopeful:
        steps.append(_way_to_standing(max(hopeful, key=lambda each: each.reviews)))
    return steps or ["Nothing needs you now. Spot checks are drawn as new texts are read."]


def offers(patterns: Sequence[PatternTrust]) -> Iterator[str]:
    for each in patterns:
        if each.offer:
            yield f"Offer: {name_of(each)} {_grounds(each)}. To accept: adjudica trust accept {each.id}"


def checks_to_answer(texts: int, task: str = "") -> str:
    command = shlex.join(["adjudica", "checks", *(["--task", task] if task else [])])
    return f"Spot checks wait on {output.count(texts, 'text')}. To see them: {command}"


def name_of(pattern: PatternTrust) -> str:
    return f"{pattern.fact} in {pattern.task} ({_backers(pattern)})"


def list_patterns(patterns: Sequence[PatternTrust], *, everything: bool) -> None:
    shown = [each for each in patterns if everything or _has_news(each)]
    rows = [
        (
            each.id,
            each.task,
            each.fact,
            _backers(each),
            f"{each.labels:,}",
            "" if each.error is None else f"{each.error:.1%}",
            f"{each.limit:.1%}" if each.labels else "",
            f"{each.bound:.1%}",
            _standing(each),
            _labels_needed(each),
            f"{each.reviews:,}",
        )
        for each in shown
    ]
    if rows:
        output.say()
        about, figures = ("Pattern", "Task", "Fact", "Read by"), ("Labels", "Error", "Limit", "Bound")
        output.table((*about, *figures, "Decides alone", "Labels to go", "Reviews saved"), rows, limit=None)
        output.say("Reviews saved counts the questions so far that its standing spares, or would.", style="dim")
    if folded := len(patterns) - len(shown):
        output.say(f"\nNot shown: {output.count(folded, 'pattern')} with no labels and no reviews to save. Add --all.")


def list_readers(readers: Sequence[ReaderScore]) -> None:
    rows = [
        (
            each.task,
            f"{each.route} (shadow)" if each.shadow else each.route,
            each.model,
            *(f"{count:,}" for count in (each.labels, each.answered, each.wrong)),
            f"{each.blind_wrong:,} of {each.blind_answered:,}",
        )
        for each in readers
    ]
    if rows:
        output.say()
        output.table(("Task", "Reader", "Model", "Labels", "Answered", "Wrong", "Wrong, blind only"), rows, limit=None)


def _has_news(pattern: PatternTrust) -> bool:
    return bool(pattern.labels or pattern.reviews or pattern.offer or pattern.earned or pattern.state == "suspended")


def _backers(pattern: PatternTrust) -> str:
    routes = " and ".join(pattern.routes)
    match pattern.kind:
        case "verified":
            return "a check"
        case "record and reading":
            return f"{routes}, with a record"
        case "vote" | "calibrated vote":
            return f"{pattern.kind} of {routes}"
    return routes


def _standing(pattern: PatternTrust) -> str:
    if pattern.retired:
        return "retired: its model has changed"
    if pattern.earned:
        return "yes, earned"
    return "revoked" if pattern.revoked else _STATES[pattern.state]


def _labels_needed(pattern: PatternTrust) -> str:
    if pattern.state in ("decides", "offered"):
        return ""
    return "too many errors" if pattern.labels_needed is None else f"about {pattern.labels_needed:,}"


def _record(pattern: PatternTrust) -> str:
    counts = f"{pattern.wrong:,} wrong in {output.count(pattern.labels, 'spot check')}"
    return f"{counts}, against a bound of {pattern.bound:.1%}"


def _grounds(pattern: PatternTrust) -> str:
    if pattern.revoked:
        return f"was revoked, and may decide alone again: {_record(pattern)}"
    if pattern.state == "decides":
        return f"may decide more than it does: {_record(pattern)}"
    return f"may decide alone: {_record(pattern)}. That would have saved {output.count(pattern.reviews, 'review')}"


def _suspension(pattern: PatternTrust) -> str:
    if pattern.revoked:
        return f"Suspended: {name_of(pattern)}, by a reviewer."
    why = "for too many spot checks that were wrong or passed over"
    return f"Suspended: {name_of(pattern)}, {why}. Look at its readers, and at what has changed in your texts."


def _shortfall(pattern: PatternTrust) -> int:
    """The labels that it needs beyond the checks that are open."""
    return max(0, (pattern.labels_needed or 0) - pattern.waiting)


def _way_to_standing(pattern: PatternTrust) -> str:
    labels, reviews = output.count(pattern.labels_needed or 0, "more label"), output.count(pattern.reviews, "review")
    aim = f"With about {labels}, {name_of(pattern)} could decide alone. That would have saved {reviews}."
    undrawn = pattern.texts - pattern.labels - pattern.waiting
    if undrawn < _shortfall(pattern):
        return f"{aim} It must read more texts first."
    texts = min(_shortfall(pattern), MOST_AT_ONCE)
    return f"{aim} To draw some: {shlex.join(['adjudica', 'checks', 'draw', str(texts), '--task', pattern.task])}"
