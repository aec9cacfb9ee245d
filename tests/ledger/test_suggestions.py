"""Confirming what the default routes suggest, from Python and on the command line."""

import re

import pytest
from click.testing import CliRunner

from adjudica.cli import main
from adjudica.core import AdjudicaError, InputError, to_text
from adjudica.ledger import answers, set_role
from adjudica.router import Registry
from tests.support.booking_system import BookingSystem
from tests.support.claims import claim, insurer, terms
from tests.support.commands import adjudica, json_lines
from tests.support.disruptions import booking, eur, fare_rule, flight, waiver
from tests.support.office import Office, export


@pytest.fixture
def office(db):
    with BookingSystem() as system, insurer(db, system, registry=Registry.embedded()) as office:
        office.commit(claim("A"))
        office.review = office.desk.review
        yield office


def about(office, document):
    return next(question.id for question in office.review.questions() if document in question.subject)


def given(office):
    return {(each.name, each.value) for each in office.desk.corrections.of("A") if each.kind == "answer"}


def confirm_the_rest(office):
    while questions := office.review.questions():
        assert not office.review.confirm(questions[0].id, reviewer="ana").fault


def test_one_step_confirms_what_was_shown_of_one_document_and_nothing_else(office):
    question = about(office, "receipt")
    shown = office.review.suggestions(question)
    assert len(shown) == len({each.name for each in shown})
    assert {each.name: each.quotes for each in shown}["date"] == ("10 March 2026",)
    assert office.review.confirm(question, reviewer="ana").cases == 1
    assert given(office) == {(each.name, to_text(each.value)) for each in shown}
    assert not any("receipt" in each.subject for each in office.review.questions())

    before = answers.all_answers(office.desk.ledger)
    assert "answered" in office.review.confirm(question, reviewer="ana").fault
    assert (answers.all_answers(office.desk.ledger), office.paid()) == (before, [])
    confirm_the_rest(office)
    office.desk.commit_stored()
    assert office.paid() == ["80.00 EUR"]


def test_a_wrong_suggestion_is_left_out_and_then_asked(office):
    question = about(office, "receipt")
    with pytest.raises(InputError, match="dat"):
        office.review.confirm(question, reviewer="ana", without=["dat"])
    everything = [each.name for each in office.review.suggestions(question)]
    assert "left out" in office.review.confirm(question, reviewer="ana", without=everything).fault
    assert given(office) == set()
    office.review.confirm(question, reviewer="ana", without=["date"])
    while others := [each for each in office.review.questions() if "receipt" not in each.subject]:
        assert not office.review.confirm(others[0].id, reviewer="ana").fault
    assert office.asked() == ["date"]
    office.answer("date", "2026-03-11")
    assert office.paid() == ["80.00 EUR"]


def test_a_confirmed_answer_can_be_corrected(office):
    confirm_the_rest(office)
    [confirmed] = [each.id for each in office.desk.corrections.of("A") if each.name == "terms"]
    assert (
        office.desk.corrections.change(
            confirmed, terms(deductible="35 EUR"), reviewer="ana", reason="endorsement"
        ).cases
        == 1
    )
    office.desk.commit_stored()
    assert office.paid() == ["65.00 EUR"]


def test_a_suggestion_that_appears_after_the_showing_is_not_confirmed(office):
    office.review.confirm(about(office, "receipt"), reviewer="ana", without=["date"])
    question = about(office, "receipt")
    seen = office.review.version_token(question)
    [currency] = [each.id for each in office.desk.corrections.of("A") if each.name == "currency"]
    office.desk.corrections.withdraw(currency, reviewer="ana", reason="misread")
    assert office.review.confirm(question, reviewer="ana", seen=seen).fault
    assert "currency" not in dict(given(office))


def test_a_viewer_cannot_confirm(office):
    set_role(office.desk.ledger, "vic", "viewer")
    with pytest.raises(AdjudicaError, match="reviewer"):
        office.review.confirm(about(office, "receipt"), reviewer="vic")
    assert given(office) == set()


def test_a_waiver_is_confirmed_once_for_all_its_bookings(db):
    flights = flight("ZZ10", "FRA-MAD", "09:00", "11:40"), flight("ZZ10-12", "FRA-MAD", "09:00+2", "11:40+2")
    rows = [booking("ZZ10", name, message="Please move me to 12 March.") for name in ("ONE", "TWO")]
    disruption = export(*flights, fare_rule(), waiver(), rows=rows)
    with Office(db, registry=Registry.embedded()) as office:
        office.decide(disruption)
        [question] = office.review.questions()
        quotes = {each.name: each.quotes for each in office.review.suggestions(question.id)}
        assert "No change fee" in quotes["change_fee_waived"][0]
        assert office.review.effect_of_confirming(question.id).settled == 2
        assert office.review.confirm(question.id, reviewer="ann").cases == 2
        assert [(each.flights, each.fee) for each in office.decide(disruption)] == [(("ZZ10-12",), eur(0))] * 2


def test_the_command_shows_the_quotes_and_asks_first(office, db):
    command = "review", "confirm", about(office, "receipt")[:12], "--db", db, "--as", "ana"
    declined = CliRunner().invoke(main, command, input="n\n", env={"COLUMNS": "200"})
    assert (declined.exit_code, "10 March 2026" in declined.stdout) == (1, True)
    for each in office.review.suggestions(about(office, "receipt")):
        assert re.search(rf"\b{each.name}(, \S+)*: {re.escape(each.reason[:40])}", declined.stdout)
    assert adjudica(*command, "--json").exit_code == adjudica(*command, "--yes", "--without", "limt").exit_code == 2
    assert given(office) == set()

    assert [line["cases"] for line in json_lines(*command, "--yes", "--without", "currency")] == [1]
    assert {"date", "currency"} & dict(given(office)).keys() == {"date"}
    assert adjudica(*command, "--yes").exit_code != 0
