"""Times the pages on a large ledger.

    python -m benchmarks.dashboard storm|claims [--cases 500000] [--db URL]

One real run is decided and committed, and its rows are copied under new keys until the ledger is large enough.
A storm's copies fall within three days and share its examinations; a fifth of the cases have a question each.
Claims spread over a year, and each has its own examinations, policy id and receipt. To save disk, the copied
examinations have no reports, claims or texts, so single cases and questions are timed on the real run's.
With `--db`, an empty ledger is filled and kept, and a full one is only timed.
"""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from typing import Any

import click
import sqlalchemy as sa

from adjudica.ledger import Ledger, Policy, figures, queue, schema
from adjudica.ledger.columns import Instant
from adjudica.ledger.figures.cells import HOURLY, OWNED_BY, hour_of
from adjudica.ledger.figures.counting import tally
from adjudica.ledger.figures.money import MoneyChanges, PaymentSum
from adjudica.rebooking import rebook
from adjudica.router import Registry
from adjudica.workflow import Desk
from tests.support import claims, storms
from tests.support.bedrock import FakeBedrock
from tests.support.disruptions import eur
from tests.support.web import signed_in

TARGET_SECONDS = 0.5

_STORM = {"ZZ2": 20, "ZZ4": 40, "ZZ6": 20, "ZZ8": 100, "ZZ10": 150, "ZZ16": 20, "ZZ18": 100}
_copies = sa.Table(
    "copies",
    sa.MetaData(),
    sa.Column("n", sa.Integer),
    sa.Column("tag", sa.Text),
    sa.Column("at", Instant),
    sa.Column("hour", sa.Integer),
    prefixes=["TEMPORARY"],
)


def decide(ledger: Ledger, kind: str) -> None:
    policy = Policy(case_limit=(eur(220),), run_limit=(eur(10**6),), review_hours=24 * 30)
    if kind == "storm":
        with FakeBedrock() as bedrock:
            desk = Desk(ledger, storms.scripted_routes(bedrock), policy=policy)
            desk.commit(rebook(storms.storm(_STORM, refunds=50), engine=desk))
        return
    desk, lines = Desk(ledger, claims.embedded(), policy=policy), []
    for n in range(20):
        contradiction = ["Deductible: EUR 50 per claim."] if n % 10 == 1 else []
        policies = [claims.policy(*contradiction, id=f"POL-{n}")]
        incident = claims.STRIKE if n % 10 == 0 else claims.FOG
        lines.append(claims.claim(f"C{n}", spent=60 + 11 * n, incident=incident, policies=policies))
    desk.commit(claims.review(*lines, engine=desk))


def multiply(ledger: Ledger, kind: str, cases: int) -> None:
    number, span = cases // figures.headline(ledger).cases - 1, timedelta(days=3 if kind == "storm" else 365)
    now, chance = ledger.now(), random.Random(0)
    times = sorted(now - span * chance.random() for _ in range(number))
    rows = [(n, f"{chance.getrandbits(48):012x}", at, hour_of(at)) for n, at in enumerate(times, start=1)]
    with ledger.write() as connection:
        if ledger.is_sqlite:
            connection.exec_driver_sql("PRAGMA cache_size = -2000000")
        _copies.create(connection)
        connection.execute(sa.insert(_copies), [dict(zip(_copies.c.keys(), row, strict=True)) for row in rows])
        for table, changes in _changes(own_evidence=kind == "claims"):
            kept = [column for column in table.c if column is not schema.events.c.id]
            query = sa.select(*(changes.get(c.name, c) for c in kept)).join_from(_copies, table, sa.true())
            query = query.where(table.c.shape == "document") if table is schema.traits else query
            connection.execute(sa.insert(table).from_select(kept, query.order_by(_copies.c.n)))
        if kind == "claims":
            _multiply_spending(connection)
        _multiply_money(connection, [hour for *_, hour in rows])
        connection.execute(sa.delete(schema.tallies))
        tally(connection, sa.true(), 1)
        queue.recount(connection, connection.scalars(sa.select(schema.questions.c.id)))
        if not ledger.is_sqlite:
            connection.exec_driver_sql("ANALYZE")


def _changes(*, own_evidence: bool) -> Iterator[tuple[sa.Table, dict[str, Any]]]:
    """Each table to copy, and the columns in which a copy differs."""

    def fresh(table: sa.Table, keys: str, names: str = "", times: str = "") -> dict[str, Any]:
        return (
            {name: _copies.c.tag + sa.func.substr(table.c[name], 13) for name in keys.split()}
            | {name: table.c[name] + "-" + _copies.c.tag for name in names.split()}
            | dict.fromkeys(times.split(), _copies.c.at)
        )

    evidence, standings = "evidence" if own_evidence else "", schema.standings
    case = fresh(schema.cases, f"id {evidence}", "name reference", "opened_at decided_at")
    yield schema.cases, case | {"upper_reference": sa.func.upper(case["reference"])}
    yield schema.decisions, fresh(schema.decisions, f"case_id {evidence}", times="at")
    yield schema.events, fresh(schema.events, "case_id", times="at")
    yield schema.holds, fresh(schema.holds, "case_id", "resource")
    yield schema.questions, fresh(schema.questions, "id", times="opened_at")
    yield schema.waits, fresh(schema.waits, "case_id question")
    yield schema.actions, fresh(schema.actions, "case_id entry", times="opened_at")
    yield schema.operations, fresh(schema.operations, "case_id entry key", "reference", "at")
    standing, since = (
        fresh(standings, "case_id") | {"hour": _copies.c.hour},
        _copies.c.hour * sa.cast(3600, sa.BigInteger),
    )
    standing |= {c.name: sa.case((c.is_not(None), since)) for c in standings.c["waiting_since", "awaiting_since"]}
    if own_evidence:
        hollow = dict.fromkeys(("reports", "claims", "facts"), sa.literal_column("'[]'"))
        yield schema.evidence, fresh(schema.evidence, "key examination")
        yield schema.examinations, fresh(schema.examinations, "key", times="at") | hollow
        yield schema.traits, {"profile": schema.traits.c.profile - _copies.c.n, "document": _document(schema.traits)}
        standing["documents"] = standings.c.documents - _copies.c.n
    yield standings, standing


def _document(table: sa.Table) -> Any:
    name = table.c.document
    return sa.case((name.like("POL-%") | name.contains(OWNED_BY), name + "-" + _copies.c.tag), else_=name)


def _multiply_spending(connection: sa.Connection) -> None:
    table, hour = schema.spending, _copies.c.hour
    changes = {"document": _document(table), "start": sa.case((table.c.shape == HOURLY, hour), else_=hour - hour % 24)}
    rows = sa.select(*(changes.get(c.name, c).label(c.name) for c in table.c)).join_from(_copies, table, sa.true())
    every = sa.union_all(rows, sa.select(table)).subquery()
    keys = [every.c[column.name] for column in table.primary_key]
    sums = (sa.func.sum(every.c[column.name]).label(column.name) for column in table.c if not column.primary_key)
    summed = sa.select(*keys, *sums).group_by(*keys).into("summed", temporary=True)
    connection.execute(summed)
    connection.execute(sa.delete(table))
    connection.execute(sa.insert(table).from_select(list(table.c), sa.select(summed.table)))


def _multiply_money(connection: sa.Connection, hours: list[int]) -> None:
    changes = MoneyChanges()
    for row in connection.execute(sa.select(schema.money).filter_by(shape=HOURLY)).all():
        for hour in hours:
            where = {"hour": hour, "domain": row.domain, "system": row.system}
            changes.add(row.state, row.currency, PaymentSum(row.payments, row.amount), **where)
    changes.write(connection)


def pages(ledger: Ledger) -> Iterator[str]:
    seen = figures.overview(ledger)
    domain, day = seen.choices["domain"][0], (seen.at - timedelta(days=1)).date()
    specialist, fact, model = (next(iter(seen.by[name])) for name in ("specialist", "fact", "model"))
    common = "incident" if domain == "insurance" else "fare_rule"
    filters = ["", f"domain={domain}&system=sandbox", f"since={day}&until={day}", f"since={day}&until={day}&hour=9"]
    filters += [f"specialist={specialist}", f"fact={fact}", f"model={model}", f"specialist={specialist}&model={model}"]
    filters += [f"document={common}", f"document={list(seen.escalating)[-1]}"]
    for each in filters:
        yield from (f"/?{each}", f"/cases?{each}", f"/cases?{each}&show=escalated")
    yield from (f"/cases?show={name}" for name in figures.MEASURES)
    yield from (f"/cases?model={one}&against={other}&show=conflict" for one, other in seen.disagreements)
    cases, waits = schema.cases, schema.waits
    with ledger.read() as connection:
        oldest = connection.scalar(sa.select(schema.standings.c.case_id).order_by(schema.standings.c.hour).limit(1))
        real = cases.c.reference.in_(("ZZ4N0", "ZZ18N0", "C0", "C1"))
        asked = sa.select(cases.c.id, cases.c.reference, waits.c.question).join(waits, waits.c.case_id == cases.c.id)
        rows = connection.execute(asked.where(real)).all()
    yield f"/cases?after={oldest}"
    for key, reference, question in rows:
        yield from (f"/cases?q={reference.lower()}", f"/cases/{key}", f"/review/questions/{question}")
        yield from (f"/review/sets/{question}", f"/review/sets/{question}?text=seat")
    yield from ("/review", f"/review?domain={domain}", "/review?page=20", "/operations", "/trust")
    yield from ("/review/approvals", f"/review/approvals?domain={domain}", "/review/approvals?page=20")


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(["storm", "claims"]))
@click.option("--cases", default=500_000, show_default=True)
@click.option("--db", metavar="URL", help="[default: a temporary SQLite file]")
@click.option("--repeats", default=3, show_default=True, help="Each page's time is the median of so many.")
def main(kind: str, cases: int, db: str | None, repeats: int) -> None:
    os.environ.update(AWS_EC2_METADATA_DISABLED="true", AWS_ACCESS_KEY_ID="none", AWS_SECRET_ACCESS_KEY="none")
    with tempfile.TemporaryDirectory() as folder:
        url = db or f"sqlite:///{folder}/ledger.db"
        with closing(Ledger(url)) as ledger:
            if not figures.headline(ledger).cases:
                started = time.perf_counter()
                decide(ledger, kind)
                multiply(ledger, kind, cases)
                click.echo(f"Built in {time.perf_counter() - started:.0f} s.")
        with closing(Ledger(url)) as ledger:  # New connections, without the large cache that building had.
            total = figures.headline(ledger)
            click.echo(f"{total.cases:,} cases, of which {total.rate('escalated').count:,} wait for an answer.")
            client, slow = signed_in(Desk(ledger, Registry.embedded())), 0
            for page in pages(ledger):
                seconds, busy = map(
                    statistics.median, zip(*(_timed(client, page) for _ in range(repeats)), strict=True)
                )
                slow += seconds >= TARGET_SECONDS
                click.echo(f"{seconds * 1000:6.0f} ms {busy * 1000:6.0f} ms of CPU  {page}")
    if slow:
        raise click.ClickException(f"{slow} pages took {TARGET_SECONDS} s or more.")


def _timed(client: Any, page: str) -> tuple[float, float]:
    started, busy = time.perf_counter(), time.process_time()
    client.get(page).raise_for_status()
    return time.perf_counter() - started, time.process_time() - busy


if __name__ == "__main__":
    main()
