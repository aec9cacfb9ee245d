import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.ledgers import POSTGRES_VARIABLE, new_postgres_database
from tests.support.no_aws import shut_out_aws

pytest_plugins = ["tests.support.commits", "tests.support.expenses"]

shut_out_aws()

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path_factory, monkeypatch):
    """Commands look for a registry and a ledger in the working folder, so each test gets an empty one."""
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    monkeypatch.delenv("ADJUDICA_DB", raising=False)
    monkeypatch.delenv("ADJUDICA_LOAD", raising=False)


_NO_POSTGRES = f"{POSTGRES_VARIABLE} names no PostgreSQL server"


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The URL of a ledger that does not exist yet, once for each database."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'ledger.db'}"
    elif server := os.environ.get(POSTGRES_VARIABLE):
        with new_postgres_database(server) as url:
            yield url
    else:
        pytest.skip(_NO_POSTGRES)


def pytest_terminal_summary(terminalreporter):
    if skipped := sum(_NO_POSTGRES in str(report.longrepr) for report in terminalreporter.stats.get("skipped", ())):
        message = f"PostgreSQL was NOT tested: {skipped} tests were skipped. .ci/run starts a server and runs them."
        terminalreporter.write_line(message, yellow=True)
