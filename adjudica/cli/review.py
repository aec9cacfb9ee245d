"""Commands for reviewers."""

import shlex
from pathlib import Path
from typing import Any

import click

from adjudica.cli import answers, options

_note = click.option("--note", default="", help="Why, for the record.")


@click.group(cls=options.ListByDefault)
def review() -> None:
    """List, answer, approve and reject what waits for a person, and correct what was ruled."""


@review.command("list")
@options.domain
@click.option("--system", default="", metavar="URL", help="Only this system's cases; the sandbox is `sandbox`.")
@options.db
def list_queue(domain: str, system: str, as_json: bool, **desk: Any) -> None:
    """Show the open questions and the actions that await approval."""
    from adjudica.cli import entries, output, trust_advice
    from adjudica.ledger import batch_id

    opened = options.open_desk(**desk)
    queue = opened.review
    questions, approvals = queue.questions(domain=domain, system=system), queue.approvals(domain=domain, system=system)
    if as_json:
        output.json_lines(entry.to_json() for kind in (questions, approvals) for entry in kind)
    else:
        entries.list_questions(questions)
        entries.list_approvals(approvals)
    output.say(f"{output.count(len(questions), 'question')}, {output.count(len(approvals), 'approval')}.", stderr=True)
    if questions:
        output.say("To answer: adjudica review show ID, then adjudica review answer ID ANSWER", stderr=True)
    if any(question.suggested is not None for question in questions):
        output.say("To see and confirm all that is suggested in a document: adjudica review confirm ID", stderr=True)
    if approvals:
        money = output.in_all(approval.entry.due for approval in approvals if approval.entry.due)
        calls = sum(approval.is_tool_call for approval in approvals)
        total = " and ".join(filter(None, (money, output.count(calls, "tool call") if calls else ""))) or "no money"
        only = [word for pair in (("--domain", domain), ("--system", system)) if pair[1] for word in pair]
        command = shlex.join(["adjudica", "review", "approve", "--batch", batch_id(approvals), *only])
        output.say(f"To approve exactly these ({total}): {command}", stderr=True)
    if texts := sum(opened.spot_checks.count().values()):
        output.say(trust_advice.checks_to_answer(texts), stderr=True)
    for offer in trust_advice.offers(opened.trust.patterns()):
        output.say(offer, stderr=True)


@review.command()
@click.argument("id")
@click.option("--draft", is_flag=True, help="Write the terms as YAML, to edit and give to --file.")
@click.option("--case", default="", help="For terms that were accepted: a case that rests on them.")
@options.db
def show(id: str, draft: bool, case: str, as_json: bool, **desk: Any) -> None:
    """Show an entry's evidence and conflicts, and what an approval or each answer would do.

    It also shows terms that are settled, by their id in `review rulings`.
    """
    from adjudica.cli import entries, sheets
    from adjudica.ledger import Approval, Question

    if draft and as_json:
        raise click.UsageError("Give either --draft or --json, which has a `draft` of its own.")
    opened = options.open_desk(**desk)
    entry, worksheet = sheets.find(opened, id, case)
    if draft and worksheet:
        click.echo(sheets.draft_file(worksheet).encode())
    elif draft:
        raise click.UsageError(f"{id} has no terms, so it has no --draft.")
    elif isinstance(entry, Approval):
        entries.show_approval(entry, opened, as_json)
    elif isinstance(entry, Question) and (as_json or not worksheet):
        entries.show_question(entry, opened, as_json)
    elif worksheet:
        sheets.show_sheet(worksheet, case, as_json)


@review.command()
@click.argument("question")
@click.argument("answer", required=False)
@answers.file
@options.confirm
@_note
@options.reviewer
@options.db
def answer(
    question: str,
    answer: str | None,
    file: Path | None,
    confirmed: bool,
    note: str,
    reviewer: str | None,
    as_json: bool,
    **desk: Any,
) -> None:
    """Give the ANSWER to a QUESTION, which settles every case that waits on it.

    The answer `suggested` confirms its suggestion.
    """
    from adjudica.cli import output

    given = answers.given(answer, file)
    opened = options.open_desk(**desk)
    name = options.acting(opened, reviewer)
    with options.suggesting_confirm():
        ruling = opened.review.answer(question, given, reviewer=name, note=note, confirmed=confirmed)
    output.report_rulings([ruling], "Answered for", "case", as_json)


@review.command()
@click.argument("question")
@click.option("--without", multiple=True, metavar="FACT", help="Leave this suggestion open. May be repeated.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@_note
@options.reviewer
@options.db
def confirm(
    question: str, without: tuple[str, ...], yes: bool, note: str, reviewer: str | None, as_json: bool, **desk: Any
) -> None:
    """Show what is suggested in the document that a QUESTION is about, with the quotes, and confirm it all."""
    from adjudica.cli import entries, output, sheets
    from adjudica.workflow.sheets import open_worksheet
    from adjudica.workflow.suggestions import all_but

    if as_json and not yes:
        raise click.UsageError("--json shows no quotes to confirm. See them with `review show`, then add --yes.")
    opened = options.open_desk(**desk)
    name, id = options.acting(opened, reviewer), opened.review.entry(question).id
    seen, suggestions = opened.review.version_token(id), all_but(without, opened.review.suggestions(id))
    if not as_json and (worksheet := open_worksheet(opened, id)):
        sheets.list_terms(worksheet)
    elif not as_json:
        entries.list_suggestions(suggestions)
    if suggestions and not yes:
        click.confirm(f"Confirm {output.count(len(suggestions), 'suggestion')}?", abort=True, err=True)
    ruling = opened.review.confirm(id, reviewer=name, note=note, seen=seen, without=without)
    output.report_rulings([ruling], "Confirmed for", "case", as_json)


@review.command()
@click.argument("entries", metavar="[ID]...", nargs=-1)
@click.option("--batch", metavar="ID", help="Approve the list that `adjudica review` showed with this id.")
@click.option("--domain", default="", help="With --batch, as it was given to the list.")
@click.option("--system", default="", metavar="URL", help="With --batch, as it was given to the list.")
@_note
@options.reviewer
@options.db
def approve(
    entries: tuple[str, ...],
    batch: str | None,
    domain: str,
    system: str,
    note: str,
    reviewer: str | None,
    as_json: bool,
    **desk: Any,
) -> None:
    """Approve exact proposals. The next commit sends them."""
    from adjudica.cli import output

    if bool(entries) == bool(batch):
        raise click.UsageError("Give either entry ids or --batch.")
    opened = options.open_desk(**desk)
    name = options.acting(opened, reviewer)
    if batch:
        rulings = opened.review.approve_batch(batch, reviewer=name, note=note, domain=domain, system=system)
    else:
        rulings = opened.review.approve(entries, reviewer=name, note=note)
    output.report_rulings(rulings, "Approved", "action", as_json)


@review.command()
@click.argument("entries", metavar="ID...", nargs=-1, required=True)
@_note
@options.reviewer
@options.db
def reject(entries: tuple[str, ...], note: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Reject exact proposals. Nothing is sent for them."""
    from adjudica.cli import output

    opened = options.open_desk(**desk)
    rulings = opened.review.reject(entries, reviewer=options.acting(opened, reviewer), note=note)
    output.report_rulings(rulings, "Rejected", "action", as_json)
