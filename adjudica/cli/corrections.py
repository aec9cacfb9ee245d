"""Commands that put a ruling right. They belong to `adjudica review`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adjudica.cli import answers, options

if TYPE_CHECKING:
    from adjudica.workflow import Ruling

_case = click.option("--case", default="", help="A case that rests on it. An accepted fact needs one.")


def _correcting(command: options.Command) -> options.Command:
    reason = click.option("--reason", required=True, help="Why, for the record.")
    return reason(options.reviewer(options.db(command)))


@click.command()
@click.argument("case")
@options.db
def rulings(case: str, as_json: bool, **desk: Any) -> None:
    """List the answers, rejections and accepted facts that a CASE rests on, with the ids to correct them by."""
    from adjudica.cli import output
    from adjudica.workflow.sheet_text import readable

    found = options.open_desk(**desk).corrections.of(case)
    if as_json:
        output.json_lines(each.to_json() for each in found)
    else:
        rows = [
            (each.id[:16], each.case, each.kind, each.name, readable(each.value), each.by, each.about) for each in found
        ]
        # An answer holds for a case in every system, and is listed once.
        output.table(("Id", "Case", "Kind", "Name", "Value", "By", "About"), list(dict.fromkeys(rows)), limit=None)


@click.command()
@click.argument("id")
@click.argument("answer", required=False)
@answers.file
@_case
@options.confirm
@_correcting
def correct(id: str, answer: str | None, file: Path | None, case: str, confirmed: bool, **common: Any) -> None:
    """Put ANSWER in place of an earlier answer or an accepted fact."""
    given = answers.given(answer, file)
    _apply(
        lambda corrections, **by: corrections.change(id, given, case=case, confirmed=confirmed, **by),
        "Corrected for",
        **common,
    )


@click.command()
@click.argument("id")
@_case
@_correcting
def withdraw(id: str, case: str, **common: Any) -> None:
    """Take an answer back, so that its question is open again."""
    _apply(lambda corrections, **by: corrections.withdraw(id, case=case, **by), "Withdrawn for", **common)


@click.command()
@click.argument("case")
@click.argument("fact")
@click.argument("answer", required=False)
@options.confirm
@_correcting
def dispute(case: str, fact: str, answer: str | None, confirmed: bool, **common: Any) -> None:
    """Dispute an accepted FACT of a CASE. Without the right ANSWER, it becomes a question."""
    _apply(
        lambda corrections, **by: corrections.dispute(case, fact, answer, confirmed=confirmed, **by),
        "Disputed for",
        **common,
    )


@click.command()
@click.argument("case")
@_correcting
def reopen(case: str, **common: Any) -> None:
    """Reopen a CASE that a reviewer has denied."""
    _apply(lambda corrections, **by: corrections.reopen(case, **by), "Reopened", **common)


@click.command("undo-rejection")
@click.argument("id")
@_correcting
def undo_rejection(id: str, **common: Any) -> None:
    """Put a rejected action back among the approvals."""
    _apply(lambda corrections, **by: corrections.undo_rejection(id, **by), "Undone for", **common)


def _apply(
    correction: Callable[..., "Ruling"], verb: str, reason: str, reviewer: str | None, as_json: bool, **desk: Any
) -> None:
    from adjudica.cli import output

    opened = options.open_desk(**desk)
    with options.suggesting_confirm():
        ruling = correction(opened.corrections, reviewer=options.acting(opened, reviewer), reason=reason)
    output.report_rulings([ruling], verb, "case", as_json, look="See what stands with: adjudica review rulings CASE")


COMMANDS = (rulings, correct, withdraw, dispute, reopen, undo_rejection)
