"""Times the pages on a large ledger.

    python -m benchmarks.dashboard storm|claims [--cases 500000] [--db URL]

One real run is decided and committed, and its rows are copied under new keys until the ledger is large enough.
A storm's copies fall within three days and share its examinations; a fifth of the cases have a question each.
Claims spread over a year, and each has its own examinations, samples, policy id and receipt. A tenth of the claims
have an answer. A tenth of the receipts are drawn for spot checks, and the older half of those are answered.
In both, 5,000 cases wait on one question, and the other domain has a few cases.
To save disk, the copied examinations have no reports, claims or texts, so single cases and questions are timed
on the real run's. With `--db`, an empty ledger is filled and kept, and a full one is only timed.
"""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from itertools import product
from typing import Any

import click
import sqlalchemy as sa

from adjudica import insurance, rebooking
from adjudica.insurance import review_claims
from adjudica.ledger import Ledger, Policy, figures, queue, sample_counts, schema, set_role
from adjudica.ledger.columns import Instant
from adjudica.ledger.figures.cells import HOURLY, OWNED_BY, hour_of
from adjudica.ledger.figures.counting import tally
from adjudica.ledger.figures.money import MoneyChanges, PaymentSum
from adjudica.ledger.samples import NO_VALUE
from adjudica.ledger.trials import keep_missing_scores
from adjudica.rebooking import rebook
from adjudica.router import Registry
from adjudica.workflow import Desk
from tests.support import claims, storms
from tests.support.bedrock import FakeBedrock
from tests.support.disruptions import eur
from tests.support.web import signed_in

TARGET_SECONDS = 0.5

_REVIEW_HOURS = 24 * 30
_ON_ONE_QUESTION = 5_000
_MISS_ONE_IN = 199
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
    policy = Policy(case_limit=(eur(220),), run_limit=(eur(10**6),), review_hours=_REVIEW_HOURS)
    set_role(ledger, "rita", "reviewer")
    if kind == "storm":
        with FakeBedrock() as bedrock:
            desk = Desk(ledger, storms.scripted_routes(bedrock), policy=policy)
            desk.commit(rebook(storms.storm(_STORM, refunds=50), engine=desk))
        [*_, last] = (each for each in desk.review.questions() if each.cases == 1 and each.choices)
        desk.review.answer(last.id, last.choices[0], reviewer="rita")
        return
    registry = claims.embedded().model_dump(mode="json", exclude_unset=True)
    for task in registry["tasks"].values():
        task["spot_checks"] = 0  # The lottery would draw another share each time.
    desk, lines = Desk(ledger, Registry.model_validate(registry), policy=policy), []
    for n in range(20):
        contradiction = ["Deductible: EUR 50 per claim."] if n % 10 == 1 else []
        policies = [claims.policy(*contradiction, id=f"POL-{n}")]
        incident = claims.STRIKE if n % 5 == 0 else claims.FOG
        lines.append(claims.claim(f"C{n}", spent=60 + 11 * n, incident=incident, policies=policies))
    desk.commit(claims.review(*lines, engine=desk))
    desk.spot_checks.draw(len(lines) // 10, reviewer="rita", task="invoice")
    for question in desk.review.questions():
        if question.reference in ("C5", "C15"):
            desk.review.answer(question.id, "deny", reviewer="rita")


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
            kept = [column for column in table.c if column is not table.autoincrement_column]
            query = sa.select(*(changes.get(c.name, c) for c in kept)).join_from(_copies, table, sa.true())
            query = query.where(table.c.shape == "document") if table is schema.traits else query
            connection.execute(sa.insert(table).from_select(kept, query.order_by(_copies.c.n)))
        if kind == "claims":
            _multiply_spending(connection)
            _multiply_checks(connection, number)
        _widen_a_question(connection)
        _multiply_money(connection, [hour for *_, hour in rows])
        connection.execute(sa.delete(schema.tallies))
        tally(connection, sa.true(), 1)
        queue.recount(connection, connection.scalars(sa.select(schema.questions.c.id)))
        if not ledger.is_sqlite:
            connection.exec_driver_sql("ANALYZE")
    keep_missing_scores(ledger)


def add_another_domain(ledger: Ledger, kind: str) -> None:
    """A filter must find its few cases among all the others."""
    desk = Desk(ledger, claims.embedded(), policy=Policy(review_hours=_REVIEW_HOURS))
    if kind == "storm":
        review_claims(insurance.DEMO, engine=desk)
    else:
        rebook(rebooking.DEMO, engine=desk)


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
    yield schema.answers, fresh(schema.answers, "question", times="at")
    yield schema.reached, fresh(schema.reached, "case_id question")
    yield schema.debts, fresh(schema.debts, "id case_id", "case_name", "at")
    yield schema.marks, fresh(schema.marks, "debt", "mark")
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
        yield schema.examinations, fresh(schema.examinations, "key", "subject", "at") | hollow
        yield schema.samples, fresh(schema.samples, "key content case_id", times="at")
        yield schema.citations, fresh(schema.citations, "sample question")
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


def _multiply_checks(connection: sa.Connection, copies: int) -> None:
    """The real run's own checks stay open, as if passed over."""
    checks, samples, counts = schema.checks, schema.samples, schema.sample_counts
    of_samples = sa.update(counts).where(counts.c.measure.in_(("read", "texts")))
    connection.execute(of_samples.values(number=counts.c.number * (copies + 1)))
    real = connection.execute(sa.select(samples).join(checks, checks.c.sample == samples.c.key)).all()
    rows, contents = [], set()
    for copy, sample in product(connection.execute(sa.select(_copies).order_by(_copies.c.n)).all(), real):
        label = sample.value if len(rows) % _MISS_ONE_IN else NO_VALUE
        answer = {"label": label, "reviewer": "rita", "at": copy.at}
        drawn = {"sample": copy.tag + sample.key[12:], "task": sample.task, "drawn_at": copy.at}
        rows.append(drawn | (answer if copy.n <= copies // 2 else dict.fromkeys(answer)))
        contents.add(copy.tag + sample.content[12:])
    with sample_counts.changing_checks(connection, contents):
        connection.execute(sa.insert(checks), rows)


def _widen_a_question(connection: sa.Connection) -> None:
    """The real run's most shared question takes over the cases of some of its copies."""
    rows, waits = schema.queue, schema.waits
    shared = sa.select(waits.c.question, sa.func.count()).where(waits.c.question.in_(sa.select(rows.c.question)))
    question, cases = connection.execute(shared.group_by(waits.c.question).order_by(sa.func.count().desc())).all()[0]
    copied = sa.select(_copies.c.tag + question[12:]).where(_copies.c.n < _ON_ONE_QUESTION // cases)
    connection.execute(sa.update(waits).where(waits.c.question.in_(copied)).values(question=question))


def _multiply_money(connection: sa.Connection, hours: list[int]) -> None:
    changes = MoneyChanges()
    for row in connection.execute(sa.select(schema.money).filter_by(shape=HOURLY)).all():
        for hour in hours:
            where = {"hour": hour, "domain": row.domain, "system": row.system}
            changes.add(row.state, row.currency, PaymentSum(row.payments, row.amount), **where)
    changes.write(connection)


def pages(desk: Desk) -> list[str]:
    return list(dict.fromkeys([*_figures(desk.ledger), *_review(desk)]))


def _figures(ledger: Ledger) -> Iterator[str]:
    seen = figures.overview(ledger)
    domain, day = (
        max(seen.by["domain"], key=lambda name: seen.by["domain"][name].cases),
        (seen.at - timedelta(days=1)).date(),
    )
    specialist, fact, model = (next(iter(seen.by[name])) for name in ("specialist", "fact", "model"))
    common = "incident" if domain == "insurance" else "fare_rule"
    filters = ["", f"domain={domain}&system=sandbox", f"since={day}&until={day}", f"since={day}&until={day}&hour=9"]
    filters += [f"domain={each}" for each in seen.by["domain"]]
    filters += [f"specialist={specialist}", f"fact={fact}", f"model={model}", f"specialist={specialist}&model={model}"]
    filters += [f"document={common}", f"document={list(seen.escalating)[-1]}"]
    for each in filters:
        yield from (f"/?{each}", f"/cases?{each}", f"/cases?{each}&show=escalated")
    yield from (f"/cases?show={name}" for name in figures.MEASURES)
    yield from (f"/cases?model={one}&against={other}&show=conflict" for one, other in seen.disagreements)
    with ledger.read() as connection:
        oldest = connection.scalar(sa.select(schema.standings.c.case_id).order_by(schema.standings.c.hour).limit(1))
    yield from (f"/cases?after={oldest}", "/cases?q=nobody")


def _review(desk: Desk) -> Iterator[str]:
    cases, waits, reached = schema.cases, schema.waits, schema.reached
    real = cases.c.reference.in_(["C0", "C1", "C2", *(f"{flight}N0" for flight in _STORM)])
    with desk.ledger.read() as connection:
        asked = sa.select(*cases.c["id", "reference"], waits.c.question).where(real)
        rows = connection.execute(asked.outerjoin(waits, waits.c.case_id == cases.c.id)).all()
        answered = connection.scalar(sa.select(reached.c.question).order_by(reached.c.number).limit(1))
    corrections: dict[str, str] = {}
    for key, reference, question in rows:
        yield from (f"/cases?q={reference.lower()}", f"/cases/{key}", f"/review/corrections?case={key}")
        corrections |= {each.id: key for each in desk.corrections.of(key)[:2]}
        if question:
            yield f"/review/questions/{question}"
            yield from (f"/review/sets/{question}", f"/review/sets/{question}?text=seat")
    yield from (f"/review/corrections/{id}?case={key}" for id, key in corrections.items())
    yield from (f"/review/questions/{answered}", f"/review/corrections/{answered}")
    for domain in figures.counted_domains(desk.ledger):
        yield from (f"/review?domain={domain}", f"/review/approvals?domain={domain}")
    yield from ("/review", "/review?page=20", "/review/approvals", "/review/approvals?page=20", "/operations")
    yield from (f"/review/approvals/{each.id}/why" for each in desk.review.approvals(limit=1))
    yield from ("/trust", "/review/spot-checks", "/review/spot-checks?task=invoice")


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
                add_another_domain(ledger, kind)
                click.echo(f"Built in {time.perf_counter() - started:.0f} s.")
        with closing(Ledger(url)) as ledger:  # New connections, without the large cache that building had.
            total = figures.headline(ledger)
            click.echo(f"{total.cases:,} cases, of which {total.rate('escalated').count:,} wait for an answer.")
            desk = Desk(ledger, Registry.embedded())
            client, slow = signed_in(desk), 0
            for page in pages(desk):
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
