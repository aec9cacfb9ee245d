"""A command that is run without --system says what waits for the real one."""

from tests.support.commands import adjudica
from tests.support.commits import export


def test_commit_names_the_system_that_has_actions_to_send(office, db):
    office.decide(export())

    said = adjudica("commit", "--db", db).stderr

    assert f"for another system: adjudica commit --system {office.airline.url}" in said
    assert "Nothing was ready" not in said
