"""Commands for spot checks. None of them shows what was read before the answer is stored."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from adjudica.cli import options

if TYPE_CHECKING:
    from adjudica.workflow import Checked, TextToCheck

_NEWS = {
    "lost": "Standing lost: {}. Unsent actions that rested on it now wait in: adjudica review",
    "suspended": "Suspended: {}. Its proof starts again.",
    "gained": "Standing gained: {} now decides alone.",
}


@click.group(cls=options.ListByDefault)
def checks() -> None:
    """List, answer and draw spot checks: texts that you read yourself, to test the readers."""


@checks.command("list")
@options.task
@options.db
def list_checks(task: str, as_json: bool, **desk: Any) -> None:
    """Show the open spot checks, oldest first."""
    from adjudica.cli import output

    spot_checks = options.open_desk(**desk).spot_checks
    waiting = sum(texts for name, texts in spot_checks.count().items() if task in ("", name))
    texts = spot_checks.waiting(task=task, limit=None if as_json else output.MAX_ROWS)
    if as_json:
        output.json_lines(line for text in texts for line in _lines(text))
    elif texts:
        rows = [
            (check.id[:12], text.task, check.fact, textwrap.shorten(text.document.text, 80, placeholder="..."))
            for text in texts
            for check in text.checks
        ]
        output.table(("Check", "Task", "Fact", "Text"), rows, limit=None)
    if not waiting:
        output.say("No spot check waits. To draw some: adjudica checks draw N", stderr=True)
        return
    shown = f"; {len(texts):,} are listed" if len(texts) < waiting else ""
    output.say(f"Spot checks wait on {output.count(waiting, 'text')}{shown}.", stderr=True)
    output.say("Take them in order: one that is passed over counts as a miss.", stderr=True)
    output.say("To answer: adjudica checks show ID, then adjudica checks answer ID VALUE", stderr=True)


@checks.command()
@click.argument("id", default="")
@options.db
def show(id: str, as_json: bool, **desk: Any) -> None:
    """Show a check's whole text, and all that is asked of it. Without an ID, show the oldest."""
    from adjudica.cli import output
    from adjudica.core import InputError

    waiting = options.open_desk(**desk).spot_checks.waiting(limit=None if id else 1)
    found = [text for text in waiting if any(check.id.startswith(id) for check in text.checks)]
    if len(found) != 1:
        problem = f"{id!r} does not name one open spot check" if id else "no spot check waits"
        raise InputError(problem, fix="List them with: adjudica checks")
    [text] = found
    if as_json:
        output.json_lines(_lines(text))
        return
    hints = [f"{name}: {hint}" for name, hint in text.document.context if name != "kind"]
    output.say(", ".join([f"{text.task}: {text.document.kind}", *hints]), style="bold")
    output.say(f"\n{text.document.text}\n")
    rows = [(check.id[:12], check.fact, check.meaning, check.spelling) for check in text.checks]
    output.table(("Check", "Fact", "Meaning", "Answer with"), rows, limit=None)
    output.say("\nGo by this text alone. If it is silent, answer `not stated`; if it leaves you unsure, `unclear`.")


@checks.command()
@click.argument("id")
@click.argument("value")
@options.reviewer
@options.db
def answer(id: str, value: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Give the VALUE that the text states, or `not stated`, or `unclear`. A miss corrects its cases."""
    from adjudica.cli import output, trust_advice
    from adjudica.core import AdjudicaError

    opened = options.open_desk(**desk)
    checked = opened.spot_checks.answer(id, value, reviewer=options.acting(opened, reviewer))
    if as_json:
        output.json_lines([checked.to_json()])
    if checked.fault:
        raise AdjudicaError(f"Nothing was done for {checked.id}: {checked.fault}. List the checks again.")
    output.say(_outcome(checked), stderr=True)
    has_news = checked.offered or any(getattr(checked, kind) for kind in _NEWS)
    patterns = {each.id: each for each in opened.trust.patterns()} if has_news else {}
    for kind, news in _NEWS.items():
        for pattern in getattr(checked, kind):
            output.say(news.format(trust_advice.name_of(patterns[pattern])), stderr=True)
    for offer in trust_advice.offers([patterns[each] for each in checked.offered]):
        output.say(offer, stderr=True)


@checks.command()
@click.argument("texts", metavar="N", type=int)
@options.task
@options.reviewer
@options.db
def draw(texts: int, task: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Draw N more of each task's latest texts at random, to earn standing sooner."""
    from adjudica.cli import output

    opened = options.open_desk(**desk)
    drawn = opened.spot_checks.draw(texts, reviewer=options.acting(opened, reviewer), task=task)
    if as_json:
        output.json_lines([{"drawn": drawn}])
    shortage = f" No other recent text{f' of the task {task!r}' if task else ''} can be drawn." if drawn < texts else ""
    output.say(f"Drew {output.count(drawn, 'text')}.{shortage}", stderr=True)
    if drawn:
        output.say("To see them: adjudica checks", stderr=True)


def _lines(text: "TextToCheck") -> Iterator[dict[str, Any]]:
    """One for each check, with all that it takes to answer it."""
    about = text.to_json()
    return (check | about for check in about.pop("checks"))


def _outcome(checked: "Checked") -> str:
    from adjudica.cli import output

    if not checked.missed:
        return "Recorded. The readers had not misread it."
    miss = f"A miss: the readers had {checked.read}." if checked.read else "A miss."
    if not checked.cases:
        return f"{miss} No case was changed."
    cases = output.count(checked.cases, "case")
    return f"{miss} Decided {cases} again without that reading. To see what waits for a person: adjudica review"
