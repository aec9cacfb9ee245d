"""The desk's stages as separate processes would call them."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from adjudica.aws.desks import OutOfReach
from adjudica.ledger import Ledger, Policy, schema
from adjudica.ledger.run_progress import due_in_any_run, progress_of, ruled_since
from adjudica.ledger.staged_runs import forget_abandoned
from adjudica.rebooking import Rebooking
from adjudica.workflow import Desk
from adjudica.workflow.staged_runs import Unread
from tests.support.bedrock import THROTTLED, FakeBedrock, answer, claim
from tests.support.commits import GENEROUS, export, flown, parties
from tests.support.disruptions import booking, eur, shipped_rules
from tests.support.registries import hosted, registry


def work(disruption):
    return Rebooking(disruption, shipped_rules()), disruption.bookings


def isolated(office, routes=None, policy=GENEROUS):
    return Desk(office.ledger, routes or office.desk.registry, system=OutOfReach(office.airline.url), policy=policy)


def decide(office, disruption, run="run", **settings):
    office.airline.stock(disruption)
    inquiries = isolated(office, **settings).enrol(run, *work(disruption))
    isolated(office, **settings).read(run, inquiries)
    isolated(office, **settings).decide(run, *work(disruption))
    return stand(office, run)


def stand(office, run="run"):
    return progress_of(office.ledger, office.airline.url, run)


def handovers(ledger):
    with ledger.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(schema.handovers))


def test_deciding_needs_no_model_even_where_a_reading_failed(office):
    disruption = flown(*parties(5))
    with FakeBedrock() as bedrock:
        bedrock.script("a", answer(claim("cause", "technical", "TECHNICAL DEFECT")))
        bedrock.script("b", THROTTLED)
        routes = registry(a=hosted(bedrock, "a"), b=hosted(bedrock, "b", quota_wait_seconds=0), budget={"calls": 2})
        inquiries = isolated(office, routes).enrol("run", *work(disruption))
        assert [isolated(office, routes).read("run", inquiries) for _ in range(2)] == [1, 0]
        calls = len(bedrock.requests)
        isolated(office, routes).decide("run", *work(disruption))
        assert len(bedrock.requests) == calls and len(bedrock.calls("a")) == 1
    reports = office.desk.export("B000")[0]["examinations"][0]["reports"]
    assert {report["route"]: report["status"] for report in reports} == {"a": "answered", "b": "unavailable"}
    assert office.airline.gets == [] and handovers(office.ledger) == 0


def test_nothing_is_decided_while_evidence_is_unread(office):
    disruption = flown(booking("ZZ10", message="Please refund my ticket."))
    desk = isolated(office)
    first, second = desk.enrol("run", *work(disruption))
    desk.read("run", [first])
    with pytest.raises(Unread, match="1 of"):
        desk.decide("run", *work(disruption))
    assert stand(office).cases == 0
    assert desk.enrol("run", *work(disruption)) == [second]


def test_a_late_repeat_of_an_old_run_does_not_undo_a_newer_one(office):
    office.desk.commit_stored(decide(office, export(), "old").due[0])
    decide(office, flown(), "new")
    office.desk.commit_stored(decide(office, export(), "old").due[0])
    assert office.airline.paid() == [eur(250)]


def test_a_rejected_rebooking_leaves_nothing_due(office):
    [cases] = decide(office, export(), policy=Policy(approve_all=True)).due
    office.desk.commit_stored(cases)
    before = stand(office)
    assert (before.due, before.waiting) == ([], 1) and not ruled_since(office.ledger, "run", before.seen)
    office.desk.review.reject([office.desk.review.approvals()[0].id], reviewer="ana")
    assert ruled_since(office.ledger, "run", before.seen)
    assert (stand(office).due, stand(office).waiting) == ([], 0)


def test_a_sandbox_run_stored_by_the_command_line_is_never_due(office):
    office.decide(export())
    assert due_in_any_run(office.ledger, office.airline.url) == []


@pytest.mark.parametrize(("days", "left"), [(13, 1), (15, 0)])
def test_the_text_of_an_abandoned_run_is_forgotten(office, db, days, left):
    isolated(office).enrol("run", *work(flown()))
    with closing(Ledger(db, clock=lambda: datetime.now(UTC) + timedelta(days=days))) as later:
        forget_abandoned(later)
        assert handovers(later) == left
