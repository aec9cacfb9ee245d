import re

import pytest

from tests.support.booking_system import BookingSystem
from tests.support.commands import adjudica, json_lines
from tests.support.disruptions import Desk, booking, document, eur
from tests.support.office import LATE

ROWS = booking("ZZ10", "ONE", message="Thank you, Zenobia."), booking("ZZ10", "TWO", passengers=2)


@pytest.fixture
def airline(tmp_path):
    """Two bookings arrived late, and two remarks disagree on the cause."""
    weather = document("remark", "DL72 WEATHER AT DESTINATION, HEAVY SNOW", "tower log", flight="ZZ10")
    desk = Desk(LATE, weather)
    with BookingSystem(desk.disruption(*ROWS)) as airline:
        json_lines("rebook", desk.save(tmp_path / "export", *ROWS), "--commit", "--system", airline.url)
        yield airline


def listed(**match):
    return [entry for entry in json_lines("review") if match.items() <= entry.items()]


def settle():
    [question] = listed(fact="cause")
    return json_lines("review", "answer", question["id"], "technical", "--as", "ann")


def test_a_question_shows_its_evidence_conflict_effects_and_expiry(airline):
    [question] = listed(fact="cause")
    [shown] = json_lines("review", "show", question["id"][:12])
    text = adjudica("review", "show", question["id"][:12]).stdout

    assert {claim["value"] for claim in shown["claims"]} == {"technical", "weather"}
    assert (shown["cases"], shown["overdue"], shown["expires_at"]) == (2, False, question["expires_at"])
    case = shown["if_answered"]["technical"][0]
    assert case["compensation"] == eur(250).to_json()
    assert "no limit in EUR is set" in case["actions"][-1]["policy"]
    assert all(words in text for words in ("HEAVY SNOW", "tower log", "pay 250.00 EUR (needs approval)", "Due (UTC)"))


def test_an_approval_shows_its_evidence_conflict_change_policy_and_expiry(airline):
    settle()
    entry = listed(type="approval")[0]
    [shown] = json_lines("review", "show", entry["id"])
    text = adjudica("review", "show", entry["id"]).stdout

    assert entry.items() <= shown.items() and shown["conflicts"] and shown["claims"]
    assert shown["proposal"]["compensation"] == shown["due"] == eur(250).to_json()
    assert all(words in text for words in ("HEAVY SNOW", "Conflict", "no limit", "250.00 EUR", "Due (UTC)"))


def test_the_listed_batch_is_approved_and_paid_once(airline):
    assert settle()[0]["cases"] == 2
    batch = re.search(r"\(750.00 EUR\): adjudica (.+)", adjudica("review").stderr)[1].split()

    assert [adjudica(*batch, "--as", "ann").exit_code for _ in range(2)] == [0, 2]
    assert [json_lines("commit", "--system", airline.url)[0]["done"] for _ in range(2)] == [2, 0]
    assert sorted(airline.paid()) == [eur(250), eur(500)]


def test_single_entries_are_approved_and_rejected_by_reviewers_only(airline):
    settle()
    one, two = (entry["id"] for entry in listed(type="approval"))
    for command in (("review", "approve", two), ("erase", "ONE", "--yes")):
        refused = adjudica(*command, "--as", "bob")
        assert (refused.exit_code, "not a reviewer" in refused.stderr) == (2, True)

    json_lines("users", "set", "bob", "reviewer")
    json_lines("review", "approve", one, "--as", "bob")
    json_lines("review", "reject", two, "--as", "bob", "--note", "Paid at the gate.")
    json_lines("commit", "--system", airline.url)

    assert airline.paid() == [eur(250)]
    assert "Paid at the gate." in adjudica("explain", "TWO").stdout


def test_a_bad_answer_says_what_would_do(airline):
    [question] = listed(fact="cause")
    result = adjudica("review", "answer", question["id"], "gremlins")
    assert (result.exit_code, "technical" in result.stderr, listed(fact="cause")) == (2, True, [question])


def test_export_erase_and_replay(airline):
    assert "Zenobia" in adjudica("export", "ONE").stdout
    assert adjudica("erase", "ONE").exit_code == 1  # It was not confirmed.
    assert json_lines("erase", "ONE", "--yes") == [{"erased": 1}]

    assert "Zenobia" not in adjudica("export", "ONE").stdout + adjudica("explain", "ONE").stdout
    assert [line["result"] for line in json_lines("replay")] == ["erased", "same"]


@pytest.mark.parametrize("command", [("review",), ("replay",), ("explain", "ONE")])
def test_a_mistyped_ledger_is_not_read_as_an_empty_one(command):
    result = adjudica(*command, "--db", "sqlite:///typo.db")
    assert (result.exit_code, "does not exist" in result.stderr) == (2, True)
