"""How long a reviewer's answer takes while another process decides and stores a storm in the same ledger."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from datetime import timedelta

import yaml

from adjudica import Desk, Ledger, load_disruption, set_role
from adjudica.router import Registry
from benchmarks.speed import Figure
from tests.support.ledgers import POSTGRES_VARIABLE, new_postgres_database
from tests.support.payouts import Payout, Payouts

TARGET_SECONDS = 2
_PAUSE = 0.2
_QUESTIONS = 1_900


def while_storing(scenario, scratch):
    later = _a_minute_later(scenario, scratch / "later")
    yield from _on("SQLite", f"sqlite:///{scratch}/answers.db", scenario, later)
    if server := os.environ.get(POSTGRES_VARIABLE):
        with new_postgres_database(server) as url:
            yield from _on("PostgreSQL", url, scenario, later)


def _on(database, url, scenario, later):
    with closing(Ledger(url)) as ledger:
        set_role(ledger, "reviewer", "reviewer")
        desk = Desk(ledger, Registry.embedded())
        desk.run(Payouts(), [Payout(f"P{n}X", doubtful=True) for n in range(_QUESTIONS)])
        questions = iter(desk.review.questions())
        for name, export in (("first", scenario), ("next", later)):
            seconds = _slowest_answer(desk, questions, url, export)
            label = f"Slowest answer during the {name} export, on {database}"
            yield Figure(label, f"{seconds:.2f} s", f"within {TARGET_SECONDS} s", seconds <= TARGET_SECONDS)


def _slowest_answer(desk, questions, url, export):
    command = [sys.executable, "-m", "adjudica", "rebook", export, "--json", "--db", url]
    slowest = 0
    with subprocess.Popen(command, cwd=export, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as storm:
        while storm.poll() is None:
            started = time.perf_counter()
            assert desk.review.answer(next(questions).id, "yes", reviewer="reviewer").cases == 1
            slowest = max(slowest, time.perf_counter() - started)
            time.sleep(_PAUSE)
    if storm.returncode:
        raise RuntimeError(f"{command} failed")
    return slowest


def _a_minute_later(scenario, folder):
    """The same files with a later `now`, so that every stored case is decided again."""
    shutil.copytree(scenario, folder, copy_function=shutil.copyfile)
    settings = yaml.safe_load((folder / "disruption.yaml").read_text())
    settings["now"] = (load_disruption(scenario).settings.now + timedelta(minutes=1)).isoformat()
    (folder / "disruption.yaml").write_text(yaml.safe_dump(settings))
    return folder
