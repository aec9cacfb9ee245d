"""The dashboard as a file."""

from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from adjudica.cli import options

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("file", type=options.PATH, default="adjudica-report.html")
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Only cases opened on or after this day, in UTC.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Only cases opened on or before this day.")
@options.domain
@click.option("--system", default="", metavar="NAME", help="Only this target system, such as sandbox.")
@click.option("--specialist", default="", metavar="NAME", help="Only what concerned this specialist.")
@click.option("--fact", default="", metavar="NAME", help="Only what concerned this fact.")
@click.option("--model", default="", metavar="NAME", help="Only what concerned this responding model.")
@click.option("--document", default="", metavar="ID", help="Only what concerned this document.")
@options.db
def report(
    file: Path,
    since: datetime | None,
    until: datetime | None,
    db: str,
    registry: Path | None,
    as_json: bool,
    **names: Any,
) -> None:
    """Write the dashboard to FILE, as HTML that stands alone and holds no document's text."""
    from adjudica.cli import output
    from adjudica.ledger import Ledger, systems
    from adjudica.ledger.figures import Filter, as_known
    from adjudica.web.dashboard import write_report

    with closing(Ledger(db, create=False)) as ledger:
        names["system"] = systems.name_of(ledger, systems.system_name(names["system"]))
        filter = Filter(since=since and since.date(), until=until and until.date(), **names)
        figures = write_report(ledger, file, as_known(ledger, filter))
    if as_json:
        output.json_lines([{"file": str(file), **figures.to_json()}])
    output.say(f"Wrote {file}, on {output.count(figures.total.cases, 'case')}.", stderr=True)
