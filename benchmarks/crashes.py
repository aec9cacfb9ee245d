"""Kills real processes while they store and commit, then audits the booking system's records.

    python -m benchmarks.crashes --kills 200 [--postgres postgresql://user@host/postgres]

Each round has a new ledger and a loopback booking system that has sold some of the listed seats and loses some
replies. Two processes at a time work on a cancellation, then on its export with actual times. Each is sent SIGKILL up
to 2 ms after a seeded one of its SQL statements, SQL commits or writes to the system. A last pair is left to finish.
"""

import json
import multiprocessing
import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import count
from typing import Any

import click
import sqlalchemy as sa

from adjudica.core import Outcome
from adjudica.ledger import Ledger, Policy, schema, set_role
from adjudica.rebooking import Disruption, rebook
from adjudica.router import Registry
from adjudica.systems import HttpSystem
from adjudica.workflow import Desk
from tests.support import disruptions
from tests.support.booking_system import BookingSystem
from tests.support.disruptions import TECHNICAL, booking, eur, flight, shipped_rules
from tests.support.ledgers import new_postgres_database

FORK = multiprocessing.get_context("fork")
STAGES = ("opening", "storing", "committing", "approving")
POLICY = Policy(case_limit=(eur(500),), run_limit=(eur(100_000),))  # A party of three needs approval.
BOOKINGS = [booking("ZZ10", f"B{n:02}", passengers=1 + n % 3) for n in range(12)]
SPARE = {"ZZ12": ("15:00", "17:40"), "ZZ14": ("16:00", "18:40"), "ZZ16": ("17:00", "19:40")}
EARLY_COMMIT_STEPS = 40  # Most steps create the ledger or store the run, so one of each pair is aimed at the commit.
SEATS, OWED_EACH, PAIRS_KILLED = 12, eur(250), 3


def export(*, flown: bool) -> Disruption:
    flights = [flight("ZZ10", "FRA-MAD", "09:00", "11:40", cancelled=TECHNICAL)]
    for id, (leaves, lands) in SPARE.items():
        actual = {"actual_departure": leaves, "actual_arrival": lands} if flown else {}
        flights.append(flight(id, "FRA-MAD", leaves, lands, seats=SEATS, **actual))
    return disruptions.Desk(*flights, now="23:00" if flown else "06:00").disruption(*BOOKINGS)


class Worker:
    """A process that decides, commits, approves and commits again. It dies just after step `fatal`.

    Its steps are counted from its start or, if it is `aimed`, from its first commit.
    """

    def __init__(
        self, db: str, url: str, disruption: Disruption, fatal: int = 0, delay: float = 0, aimed: bool = False
    ) -> None:
        self._aimed = aimed
        self._fatal, self._delay, self._counter = fatal, delay, count(1)
        self.stage, self.steps = FORK.RawValue("i"), FORK.RawValue("i")
        self._process = FORK.Process(target=self._work, args=(db, url, disruption))
        self._process.start()

    def was_killed(self) -> bool:
        self._process.join(120)
        if (code := self._process.exitcode) not in (0, -signal.SIGKILL):
            self._process.kill()
            raise click.ClickException("a worker hung" if code is None else f"a worker failed with status {code}")
        return code != 0

    def _work(self, db: str, url: str, disruption: Disruption) -> None:
        step = self._step

        class Watched(HttpSystem):
            def submit(self, key: str, body: Mapping[str, Any]) -> Outcome:
                step()
                return super().submit(key, body)

        for event in ("before_cursor_execute", "commit"):
            sa.event.listen(sa.Engine, event, step)
        desk = Desk(db, Registry.embedded(), system=Watched(url), policy=POLICY)
        set_role(desk.ledger, "reviewer", "reviewer")
        self._enter("storing")
        run = rebook(disruption, engine=desk, rules=shipped_rules())
        self._enter("committing")
        desk.commit(run)
        self._enter("approving")
        desk.review.approve([each.id for each in desk.review.approvals()], reviewer="reviewer")
        self._enter("committing")
        desk.commit_stored()

    def _enter(self, stage: str) -> None:
        self.stage.value = STAGES.index(stage)

    def _step(self, *_: object) -> None:
        if self._aimed and self.stage.value < STAGES.index("committing"):
            return
        self.steps.value = number = next(self._counter)
        if number == self._fatal:
            threading.Timer(self._delay, os.kill, (os.getpid(), signal.SIGKILL)).start()


def audit(airline: BookingSystem, db: str, unsold: Mapping[str, int]) -> Iterator[str]:
    """Each way in which the records differ from one booking and one payment for everyone."""
    for party in BOOKINGS:
        kinds, paid = airline.kinds(party.booking), airline.paid(party.booking)
        if kinds != ["rebook", "compensate"] or paid != [OWED_EACH * party.passengers]:
            yield f"{party.booking} had {kinds} and was paid {[str(amount) for amount in paid]}"
    for id, seats in unsold.items():
        if (booked := sum(body["passengers"] for body in airline.done(kind="rebook") if id in body["flights"])) > seats:
            yield f"{id} had {seats} seats, and {booked} were booked"
    with closing(Ledger(db)) as ledger, ledger.read() as connection:
        operations = connection.execute(sa.select(schema.operations)).all()
        if {row.key: row.body for row in operations if row.state != "refused"} != airline.applied:
            yield "the ledger and the system list different operations"
        states = {*connection.scalars(sa.select(schema.actions.c.state)), *(row.state for row in operations)}
        if unfinished := states - {"done", "refused"}:
            yield f"the ledger has work that is {sorted(unfinished)}"
        if (statuses := connection.scalars(sa.select(schema.cases.c.status)).all()) != ["decided"] * len(BOOKINGS):
            yield f"the cases are {dict(Counter(statuses))}"


def play(db: str, chance: random.Random, kills: int, steps: int, figures: Counter[str]) -> list[str]:
    """One round with at most `kills` kills, among a worker's first `steps` steps. Returns the audit's findings."""
    guarded = chance.random() < 0.5  # Otherwise nothing but its key stops a second payment.
    with BookingSystem(export(flown=False), payments_move_version=guarded, lists_payments=guarded) as airline:
        airline.flights["ZZ12"]["seats"]["economy"] -= chance.randrange(5)
        unsold = {id: airline.flights[id]["seats"]["economy"] for id in SPARE}
        for how in ("lose", "twice", "drop", "hold", 503):
            airline.fail(how, booking=chance.choice(BOOKINGS).booking, kind=chance.choice(("rebook", "compensate")))
        for disruption in (export(flown=False), export(flown=True)):
            for _ in range(PAIRS_KILLED):
                doomed = [
                    Worker(db, airline.url, disruption, chance.randint(1, last), chance.uniform(0, 0.002), aimed)
                    for last, aimed in [(EARLY_COMMIT_STEPS, True), (steps, False)][:kills]
                ]
                for worker in filter(Worker.was_killed, doomed):
                    kills -= 1
                    figures.update(("kills", f"kills while {STAGES[worker.stage.value]}"))
            for worker in [Worker(db, airline.url, disruption) for _ in range(2)]:
                worker.was_killed()
            airline.release()
        figures.update(rounds=1, cases=len(BOOKINGS), operations=len(airline.applied), deliveries=len(airline.posts))
        return list(audit(airline, db, unsold))


@contextmanager
def new_database(postgres: str | None) -> Iterator[str]:
    if postgres:
        with new_postgres_database(postgres) as url:
            yield url
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/ledger.db"


def warm_up(postgres: str | None) -> int:
    """Load all that a worker needs, so that forks start at once, and count an undisturbed worker's steps."""
    with new_database(postgres) as db, BookingSystem(export(flown=False)) as airline:
        with closing(Ledger(db)) as ledger:
            desk = Desk(ledger, Registry.embedded(), system=airline.url)
            rebook(export(flown=False), engine=desk, rules=shipped_rules())
        worker = Worker(db, airline.url, export(flown=False))
        worker.was_killed()
        return int(worker.steps.value)


@click.command()
@click.option("--kills", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--postgres", metavar="URL", help="A server on which to create databases.  [default: SQLite]")
def main(kills: int, seed: int, postgres: str | None) -> None:
    started, chance, steps = time.monotonic(), random.Random(seed), warm_up(postgres)
    figures: Counter[str] = Counter()
    faults: list[str] = []
    while figures["kills"] < kills:
        with new_database(postgres) as db:
            faults += play(db, chance, kills - figures["kills"], steps, figures)
    click.echo(
        json.dumps(dict(sorted(figures.items())) | {"seconds": round(time.monotonic() - started), "faults": faults})
    )
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
