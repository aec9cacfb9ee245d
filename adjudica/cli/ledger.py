"""Commands on stored cases."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from adjudica.cli import options


@click.command()
@options.reviewer
@options.system
@options.db
def commit(reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Send every stored action that is approved or needs no approval."""
    from dataclasses import asdict

    from adjudica.cli import output
    from adjudica.ledger.unsent import unsent

    opened = options.open_desk(**desk)
    with output.progress_bars() as progress:
        tally = opened.commit_stored(by=reviewer or options.login_name(), progress=progress)
    if as_json:
        output.json_lines([asdict(tally)])
    output.summarise_commit(tally, opened.system_name)
    waiting, name = unsent(opened.ledger), opened.system_name
    elsewhere = [each for each in waiting if each.system != name and each.entries]
    for each in elsewhere:
        advice = f"for another system: {output.command_for('commit', each.system)}"
        output.say(f"Not sent: {output.count(len(each.entries), 'action')} {advice}", stderr=True, style="yellow")
    if held := sum(len(each.held) for each in waiting if each.system == name):
        why = "behind a change that is not approved, or an unknown outcome. adjudica explain CASE says which"
        output.say(f"{output.count(held, 'action')} held {why}.", stderr=True)
    elif not (tally.done or tally.refused or tally.unfinished or elsewhere):
        output.say("Nothing was ready to send. To see what waits for a person: adjudica review", stderr=True)
    output.exit_if_unfinished(tally)


@click.command()
@click.option("--happened", metavar="KEY", help="You found this operation in the system: record it as done.")
@click.option("--did-not-happen", metavar="KEY", help="You are sure that it never will: send it under a new key.")
@click.option("--reference", default="", metavar="TEXT", help="With --happened: the system's own reference for it.")
@click.option("--note", default="", metavar="TEXT", help="For the record: what you found, and where.")
@options.reviewer
@options.system
@options.db
def reconcile(
    happened: str | None,
    did_not_happen: str | None,
    reference: str,
    note: str,
    reviewer: str | None,
    as_json: bool,
    **desk: Any,
) -> None:
    """Ask the system about operations with unknown outcomes, and list those that remain."""
    from adjudica.cli import output
    from adjudica.ledger.records import AGENT_TOOLS

    if reference and not happened:
        raise click.UsageError("--reference goes with --happened.")
    if note and not (happened or did_not_happen):
        raise click.UsageError("--note goes with --happened or --did-not-happen.")
    opened = options.open_desk(**desk)
    if happened:
        opened.resolve(
            happened, happened=True, reviewer=options.acting(opened, reviewer), note=note, reference=reference
        )
    if did_not_happen:
        opened.resolve(did_not_happen, happened=False, reviewer=options.acting(opened, reviewer), note=note)
    tally = None if happened or did_not_happen else opened.reconcile()
    if tally:
        output.summarise_commit(tally, opened.system_name)
    remaining = opened.unsettled()
    if as_json:
        output.json_lines(operation.to_json() for operation in remaining)
    elif remaining:
        rows = [(op.key, op.system, op.reference, op.action.kind, op.amount, op.state, op.reply) for op in remaining]
        output.table(("Key", "System", "Reference", "Kind", "Amount", "State", "Last reply"), rows)
    output.say(f"{output.count(len(remaining), 'operation')} unsettled.", stderr=True)
    for system in sorted({op.system for op in remaining if op.state == "unknown"} - {opened.system_name, AGENT_TOOLS}):
        output.say(f"{system} was not asked. Run: {output.command_for('reconcile', system)}", stderr=True)
    if tally:
        output.exit_if_unfinished(tally)


@click.command()
@click.argument("case")
@options.db
def explain(case: str, as_json: bool, **desk: Any) -> None:
    """Tell the story of a CASE, or of a booking's cases."""
    from adjudica.cli import output

    opened = options.open_desk(**desk)
    if as_json:
        output.json_lines(opened.export(case))
    else:
        output.say(opened.explain(case))


@click.command()
@click.argument("case")
@options.db
def export(case: str, as_json: bool, **desk: Any) -> None:
    """Write all that is stored on a CASE, or on a booking's cases, as JSON Lines."""
    from adjudica.cli import output

    output.json_lines(options.open_desk(**desk).export(case))


@click.command()
@click.argument("case")
@click.confirmation_option(prompt="The text cannot be restored, and nothing more will be sent for the case. Erase it?")
@options.reviewer
@options.db
def erase(case: str, reviewer: str | None, as_json: bool, **desk: Any) -> None:
    """Erase the personal text of a CASE, or of a booking's cases. Keys, amounts and verdicts remain."""
    from adjudica.cli import output
    from adjudica.ledger import users

    opened = options.open_desk(**desk)
    name = options.acting(opened, reviewer)
    users.authorise(opened.ledger, name)
    erased = opened.erase(case, by=name)
    if as_json:
        output.json_lines([{"erased": erased}])
    output.say(f"Erased the personal text of {output.count(erased, 'case')}.", stderr=True)


@click.command()
@click.argument("case", required=False)
@click.option("--every", is_flag=True, help="Replay earlier decisions too, not only each case's latest.")
@options.rules
@options.db
def replay(case: str | None, every: bool, rules: Path | None, as_json: bool, **desk: Any) -> None:
    """Derive stored decisions again with no model call, and report any difference. Nothing is changed."""
    from adjudica.cli import output

    results: Counter[str] = Counter()
    rows = []
    for replayed in options.open_desk(**desk).replay(case, rules=rules, every=every):
        results[replayed.result] += 1
        if as_json:
            output.json_lines([replayed.to_json()])
        else:
            shown = {name: pair for name, pair in replayed.differences.items() if not name.endswith(" action")}
            rows += [
                (replayed.case, name, *map(_short, pair)) for name, pair in (shown or replayed.differences).items()
            ]
    if rows:
        output.table(("Case", "Field", "Stored", "Replayed"), rows)
    erased = f", {results['erased']:,} erased" if results["erased"] else ""
    total = output.count(results.total(), "decision")
    output.say(f"{total}: {results['same']:,} the same, {results['different']:,} different{erased}.", stderr=True)


def _short(value: Any) -> str:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return str(value) if items is None else " ".join(map(_short, items))


COMMANDS = (commit, reconcile, explain, export, erase, replay)
