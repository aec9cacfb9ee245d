"""Commands for the standing that a deployment earns, and for its labels."""

from typing import TYPE_CHECKING, Any

import click

from adjudica.cli import options

if TYPE_CHECKING:
    from adjudica.workflow import Ruling


@click.group(cls=options.ListByDefault)
def trust() -> None:
    """See what may decide alone on your own texts, and grant or revoke that."""


@trust.command("list")
@options.task
@click.option("--all", "everything", is_flag=True, help="Also show patterns with no labels and no reviews to save.")
@options.db
def list_trust(task: str, everything: bool, as_json: bool, **desk: Any) -> None:
    """Show what to do next, each pattern's error and standing, and each reader's score."""
    from adjudica.cli import output, trust_advice

    opened = options.open_desk(**desk)
    patterns, readers = opened.trust.patterns(task=task), opened.trust.readers(task=task)
    waiting = sum(texts for name, texts in opened.spot_checks.count().items() if task in ("", name))
    for step in trust_advice.next_steps(patterns, waiting, task):
        output.say(step, stderr=as_json)
    if as_json:
        output.json_lines({"type": "pattern"} | each.to_json() for each in patterns)
        output.json_lines({"type": "reader"} | each.to_json() for each in readers)
    else:
        trust_advice.list_patterns(patterns, everything=everything)
        trust_advice.list_readers(readers)


@trust.command()
@click.argument("id")
@options.reviewer
@options.db
def accept(id: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Accept a pattern's offer. It then decides alone, in the cases that wait too."""
    opened = options.open_desk(**desk)
    ruling = opened.trust.accept(id, reviewer=options.acting(opened, reviewer))
    _report(ruling, "now decides alone. The next commit sends what is then due.", as_json)


@trust.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why, for the record.")
@options.reviewer
@options.db
def revoke(id: str, reason: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Suspend a pattern until a reviewer accepts it again."""
    opened = options.open_desk(**desk)
    ruling = opened.trust.revoke(id, reviewer=options.acting(opened, reviewer), reason=reason)
    _report(ruling, "is suspended. Unsent actions that rested on it now wait in: adjudica review", as_json)


@click.command()
@click.argument("task", default="")
@click.option("--blind", is_flag=True, help="Only spot checks, and no answers given with the reading in view.")
@options.db
def labels(task: str, blind: bool, as_json: bool, **desk: Any) -> None:
    """Write each text that reviewers have labelled as a JSON line, for `adjudica eval TASK FILE`."""
    from adjudica.cli import output

    lines = list(options.open_desk(**desk).trust.labels(task=task, blind=blind))
    output.json_lines(lines)
    facts = output.count(sum(len(line["labels"]) for line in lines), "label")
    unseen = sum(len(line["blind"]) for line in lines)
    output.say(f"{output.count(len(lines), 'text')} with {facts}, {unseen:,} of them blind.", stderr=True)


def _report(ruling: "Ruling", effect: str, as_json: bool) -> None:
    from adjudica.cli import output

    output.report_rulings([ruling], "", "case", as_json, look="See how it stands with: adjudica trust")
    output.say(f"The pattern {ruling.id} {effect}", stderr=True)
