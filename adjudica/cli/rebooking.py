"""Commands for the airline domain."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adjudica.cli import options

if TYPE_CHECKING:
    from adjudica.engine import Run
    from adjudica.rebooking import Decision


def _table_name(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and (path.suffix.lower() not in (".csv", ".xlsx") or not path.parent.is_dir()):
        raise click.BadParameter("name a .csv or .xlsx file in a folder that exists")
    return path


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--out", type=options.PATH, callback=_table_name, help="Also write the plan as .csv or .xlsx.")
@click.option("--reword", is_flag=True, help="Have a model word each passenger's message; code checks it.")
@click.option("--rewind", is_flag=True, help="Take this export even if one with a later `now` has been run.")
@options.rules
@options.deciding
def rebook(
    folder: Path, out: Path | None, reword: bool, rules: Path | None, commit: bool, as_json: bool, **desk: Any
) -> None:
    """Decide and store every booking of the disruption in DIR. Without --commit, nothing is booked or paid."""
    from adjudica import rebooking
    from adjudica.cli import output
    from adjudica.rebooking.messages import messages_for

    if out and out.stem.lower() in ("flights", "bookings") and out.resolve().parent == folder.resolve():
        raise click.BadParameter("that would replace an input file", param_hint="--out")
    disruption, tables = rebooking.load_disruption(folder), rebooking.Rules.load(rules)
    for notice in disruption.notices:
        output.say(notice, stderr=True)
    engine = options.open_desk(create=True, **desk)
    with output.progress_bars() as progress:
        run = rebooking.rebook(disruption, engine=engine, rules=tables, progress=progress)
        if commit:
            run = engine.commit(run, by=options.login_name(), progress=progress)
    balances = rebooking.balances(run)
    messages = messages_for(balances, worded_by=engine if reword else None)
    if out:
        rebooking.write_plan(run, out, messages)
    if as_json:
        output.json_lines(
            case.to_json() | balance.to_json() | {"message": message.text, "message_by": message.by}
            for case, balance, message in zip(run.cases, balances, messages, strict=True)
        )
    else:
        show_decisions(run)
    output.summarise(list(run), "booking")
    output.summarise_reading(run.examinations)
    for note in sorted({message.note for message in messages} - {""}):
        output.say(f"Some messages use the template: {note}.", stderr=True)
    output.summarise_storage(run, engine, committed=commit)


@click.command()
@click.argument("file", type=options.PATH)
@options.rules
@options.common
def entitlements(file: Path, rules: Path | None, registry: Path | None, as_json: bool) -> None:
    """Say what each journey in FILE is owed under EU, UK, US and Canadian rules."""
    from adjudica import rebooking
    from adjudica.cli import output
    from adjudica.engine import Engine

    with output.progress_bars() as progress:
        tables = rebooking.Rules.load(rules)
        run = rebooking.assess_journeys(file, engine=Engine(registry), rules=tables, progress=progress)
    if as_json:
        output.json_lines(ruling.to_json() for ruling in run)
    else:
        rows = [
            (
                ruling.id,
                ruling.payable or "open",
                ", ".join(f"{name} {right.compensation or 'open'}" for name, right in ruling.regimes.items()),
                output.why_open(ruling.open),
            )
            for ruling in run
        ]
        output.table(("Journey", "Payable", "Regimes", "Open"), rows)
    output.summarise(list(run), "journey")
    output.summarise_reading(run.examinations)


def show_decisions(run: "Run[Decision]") -> None:
    from adjudica.cli import output

    def money(decision: "Decision") -> str:
        amounts = {name: getattr(decision, name) for name in ("compensation", "refund", "reimbursement", "fee")}
        provisional = {part.name for part in decision.parts if part.action and part.action.provisional}
        return "\n".join(
            f"{name} {amount}" + (" (provisional)" if name in provisional else "")
            for name, amount in amounts.items()
            if amount and amount.amount
        )

    decisions = list(run)
    if len(decisions) > output.MAX_ROWS:  # The table is cut short, so it starts with what needs a person.
        decisions.sort(key=lambda decision: (decision.status != "escalated", decision.action == "keep"))
    rows = [
        (
            f"{decision.booking} {decision.journey}".strip(),
            decision.status,
            decision.action,
            " ".join(decision.flights),
            money(decision),
            output.why_open(decision.open) or decision.note,
        )
        for decision in decisions
    ]
    output.table(("Booking", "Status", "Action", "Flights", "Per passenger", "Notes"), rows)
