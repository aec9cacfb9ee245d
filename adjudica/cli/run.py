"""The command that decides the records of a user's own domain."""

from pathlib import Path
from typing import Any

import click

from adjudica.cli import options


@click.command()
@click.argument("name", metavar="DOMAIN")
@click.argument("file", type=options.PATH)
@click.option("--rewind", is_flag=True, help="Take this input even if one with a later `as_of` has been run.")
@options.deciding
def run(name: str, file: Path, commit: bool, as_json: bool, **desk: Any) -> None:
    """Decide and store each record in FILE, which is JSON Lines. Without --commit, nothing is sent.

    DOMAIN is your own, as module:Class or by its entry point. If a line is bad, nothing is stored.
    """
    from adjudica.cli import output
    from adjudica.engine import load_records
    from adjudica.engine.loading import installed_domains, load

    domain = load(name).domain()
    records = load_records(domain, file)
    is_named = domain.name in installed_domains() or name in options.names_to_load()
    options.names_to_load().append(name)
    opened = options.open_desk(create=True, **desk)
    with output.progress_bars() as progress:
        decided = opened.run(domain, records, progress=progress)
        if commit:
            decided = opened.commit(decided, by=options.login_name(), progress=progress)
    if as_json:
        output.json_lines(case.to_json() for case in decided.cases)
    else:
        rows = [
            (
                case.id,
                case.proposal.status,
                "\n".join(f"{part.name}: {part.summary}" for part in case.proposal.parts),
                output.why_open(case.proposal.open),
            )
            for case in decided.cases
        ]
        output.table(("Case", "Status", "Proposal", "Open"), rows)
    output.summarise(list(decided), "case")
    output.summarise_reading(decided.examinations)
    if not is_named:
        output.say(f"For these cases, other commands need --load {name}, or ADJUDICA_LOAD={name}", stderr=True)
    output.summarise_storage(decided, opened, committed=commit)
