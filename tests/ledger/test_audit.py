import json
from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
import sqlalchemy as sa

from adjudica.core import InputError
from adjudica.ledger import Ledger, LedgerError
from adjudica.rebooking import BadRow, Rebooking
from adjudica.workflow import Desk
from tests.support.bedrock import FakeBedrock, answer, claim
from tests.support.disruptions import VAGUE, booking, eur
from tests.support.office import CANCELLED, LANDED, LATE, LATER, Office, export
from tests.support.registries import PATTERNS, hosted, registry


@pytest.fixture
def office(db):
    with Office(db) as office:
        yield office


@pytest.fixture
def paid(office):
    """A case that was asked about, answered, approved and paid."""
    unexplained = replace(CANCELLED, remark=VAGUE)
    office.commit(export(unexplained, LATER))
    office.commit(export(unexplained, LANDED))
    office.answer("cause", "crew", note="Rang operations.")
    office.approve_all()
    office.desk.commit_stored()
    return office


def stored_bytes(ledger):
    if ledger.is_sqlite:
        path = Path(ledger.url.database)
        return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    with ledger.read() as connection:
        tables = sa.inspect(connection).get_table_names()
        rows = (connection.scalars(sa.text(f"SELECT t::text FROM {table} t")).all() for table in tables)
        return repr(list(rows)).encode()


def test_explain_tells_the_story_in_order(paid):
    story = paid.desk.explain("abc123")
    steps = ["decision 1", "cause is open", "confirmed the rebooking", "ann answered cause: crew", "Rang operations."]
    steps += ["pay 250.00 EUR", "ann approved the compensation of 250.00 EUR", "-compensate-1", "is done"]
    assert all(step in story for step in steps), story
    assert story.index("decision 1") < story.index("ann answered") < story.index("decision 3")
    with pytest.raises(InputError, match="has no case or booking"):
        paid.desk.explain("NOBODY")


def test_an_export_is_json_and_holds_what_was_sent(paid):
    [case] = json.loads(json.dumps(paid.desk.export("ABC123")))
    assert {operation["key"]: operation["body"] for operation in case["operations"]} == paid.airline.applied
    assert case["decisions"][0]["record"]["booking"] == "ABC123"
    assert case["examinations"][0]["reports"]


def test_each_decision_replays_with_only_the_answers_that_it_had(paid):
    assert sorted((each.decision, each.result) for each in paid.desk.replay(every=True)) == [
        (n, "same") for n in (1, 2, 3)
    ]


def test_replay_shows_what_another_table_would_alter_and_changes_nothing(paid, tmp_path):
    shipped = (files("adjudica.rebooking.rights") / "tables" / "eu261.yaml").read_text()
    (rules := tmp_path / "rules").mkdir()
    (rules / "eu261.yaml").write_text(shipped.replace("250", "275"))
    before = paid.desk.export("ABC123")

    [replayed] = paid.desk.replay(rules=rules)

    assert replayed.differences["compensation"] == (eur(250).to_json(), eur(275).to_json())
    assert paid.desk.export("ABC123") == before


def test_replay_reports_code_that_now_decides_otherwise(paid, monkeypatch):
    decide = Rebooking.decide
    monkeypatch.setattr(Rebooking, "decide", lambda *given: replace(decide(*given), refund_right=False))
    [replayed] = paid.desk.replay("ABC123")
    assert (replayed.result, replayed.differences) == ("different", {"refund_right": (True, False)})


def test_erasure_leaves_no_word_of_the_message_and_nothing_can_be_paid_twice(db):
    message = "My aunt Zenobia is ill. Please refund my ticket."
    rows = [booking("ZZ10", message=message), booking("ZZ10", "KEPT", message="Ask Barnaby. Please refund my ticket.")]
    with FakeBedrock() as bedrock:
        bedrock.script("a", lambda r: answer(claim("wish", "refund", r.document, uncertainty=r.document)))
        routes = registry(a=hosted(bedrock, "a", trusted=True, tasks=["request"]), patterns=PATTERNS)
        with Office(db, registry=routes) as office:
            office.decide(export(CANCELLED, LATER, rows=[booking("ZZ10", message="Zenobia wrote first.")]))
            office.decide(export(CANCELLED, LATER, rows=rows))
            office.review.approve(office.entries()[:1], reviewer="ann", note="Spoke to Zenobia.")
            office.desk.commit_stored()
            [before] = office.desk.export("ABC123")
            assert b"Zenobia" in stored_bytes(office.desk.ledger)

            assert office.desk.erase("ABC123", by="ann") == 1

            left, [after] = stored_bytes(office.desk.ledger), office.desk.export("ABC123")
            assert b"Zenobia" not in left and b"Barnaby" in left
            assert all(after[name] == before[name] for name in ("operations", "decisions", "examinations"))
            assert "erased by ann" in office.desk.explain("ABC123")
            assert sorted(each.result for each in office.desk.replay()) == ["erased", "same"]

            office.restart()
            office.decide(export(CANCELLED, LATER, rows=rows))
            office.approve_all()
            office.desk.commit_stored()
            assert office.airline.paid("ABC123", "refund") == [eur(200)]


def test_erasure_reaches_a_bad_rows_fault(office):
    office.decide(export(CANCELLED, rows=[BadRow(booking="BAD", fault="'Zenobia' is not a cabin")]))
    office.desk.erase("BAD")
    assert b"Zenobia" not in stored_bytes(office.desk.ledger)
    assert office.review.questions() == []


def test_erasure_does_not_claim_success_while_a_reader_keeps_the_text_on_disk(tmp_path):
    with Office(f"sqlite:///{tmp_path}/ledger.db") as office, closing(Ledger(office.db, wait_seconds=0.05)) as ledger:
        office.decide(export(CANCELLED, LATER, rows=[booking("ZZ10", message="Thank you, Zenobia.")]))
        with office.desk.ledger.read() as reader:
            reader.execute(sa.text("SELECT count(*) FROM texts")).all()
            with pytest.raises(LedgerError, match="Erase again"):
                Desk(ledger).erase("ABC123")
        Desk(ledger).erase("ABC123")
        assert b"Zenobia" not in stored_bytes(ledger)


def test_an_erased_case_cannot_be_approved(office):
    office.commit(export(LATE))
    entries = office.entries()
    office.desk.erase("ABC123")
    assert "left the queue" in office.review.approve(entries, reviewer="ann")[0].fault
    office.desk.commit_stored()
    assert office.airline.paid() == []
