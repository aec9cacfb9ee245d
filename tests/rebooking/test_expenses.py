"""An expense request reaches a person, and changes nothing else."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from adjudica import rebooking
from adjudica.ledger import Policy
from adjudica.rebooking import balances, passenger_messages
from adjudica.rebooking.expenses import expenses_in
from adjudica.workflow import Desk
from tests.support.commits import export, flown
from tests.support.disruptions import booking, eur, flight
from tests.support.read_messages import read_as, readers_finding
from tests.support.web import signed_in, text_of

HOTEL_AND_TAXI = "I want a refund for my hotel and taxi"
DATA = Path(__file__).parents[1] / "data"
EXAMPLES = Path(rebooking.__file__).parent / "specialists/request/examples.jsonl"
LABELLED = {  # The lines that ask for an outlay to be repaid. They are model-labelled.
    DATA / "replies" / "request.jsonl": {7},
    DATA / "requests.jsonl": {36, 61, 62, 66, 121, 155, 156, 166},
    EXAMPLES: {80, 151, 152, 153, 154, 155, 156, 157, 158, 159, 177, 180, 252},
}


def writes(message, **more):
    return booking("ZZ10", passengers=2, message=message, **more)


def asked(office, fact="expenses"):
    return [question for question in office.desk.review.questions() if question.fact == fact]


def answer(office, text, fact="expenses"):
    [question] = asked(office, fact)
    assert not office.desk.review.answer(question.id, text, reviewer="ana").fault


def test_the_screens_figures_in_the_manual():
    outcomes = [
        (number in wanted, bool(expenses_in(json.loads(line)["text"])))
        for file, wanted in LABELLED.items()
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
    ]
    found, missed, false_alarms = map(outcomes.count, [(True, True), (True, False), (False, True)])
    assert (len(outcomes), found, missed, false_alarms) == (446, 22, 0, 4)


def test_mail_that_she_quotes_is_not_her_request():
    assert expenses_in("Thanks.\n> Keep your receipts, and we will refund your hotel.") == ()


def test_it_holds_up_nothing_and_is_paid_as_a_person_says(office):
    evening = flown(writes(HOTEL_AND_TAXI))
    run = office.rebook_and_commit(evening)
    assert office.airline.kinds() == ["rebook", "compensate"]
    assert "A colleague will review what is due for your expenses." in passenger_messages(run)[0].text
    assert "hotel, transport" in asked(office)[0].reason
    assert HOTEL_AND_TAXI in text_of(signed_in(office.desk).get(f"/cases/{run.cases[0].key}"))
    answer(office, "184,50 EUR")
    run = office.commit(evening)
    assert office.airline.paid() == [eur(500), eur("184.50")]
    assert "We have paid 184.50 EUR in all for your expenses." in passenger_messages(run)[0].text
    assert balances(run)[0].paid == (eur("684.50"),)
    assert {each.result for each in office.desk.replay(every=True)} == {"same"}


@pytest.mark.parametrize(
    ("message", "kinds"),
    [("Please refund my hotel in Munich.", ["rebook"]), ("Refund my taxi to Munich, and rebook me from there.", [])],
)
def test_the_place_of_an_outlay_is_no_wish_to_fly_from_it(office, message, kinds):
    office.commit(export(writes(message)))
    assert (office.airline.kinds(), len(asked(office))) == (kinds, 1)


def test_a_decision_that_was_stored_before_the_screen_replays_the_same(office, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("adjudica.rebooking.decision.expenses.expenses_in", lambda message: ())
        office.commit(export(writes(HOTEL_AND_TAXI)))
    assert (asked(office), {each.result for each in office.desk.replay(every=True)}) == ([], {"same"})
    office.commit(export(writes(HOTEL_AND_TAXI)))
    assert (len(asked(office)), office.airline.kinds()) == (1, ["rebook"])


def test_zero_pays_nothing_and_an_amount_is_under_the_limits(office):
    office.policy = Policy()
    office.commit(export(writes(HOTEL_AND_TAXI)))
    answer(office, "0")
    assert (office.awaiting(), asked(office)) == ([], [])
    office.commit(export(writes("Here is the receipt for our dinner, 40 euros.")))
    answer(office, "40 EUR")
    assert office.awaiting() == ["reimburse 40.00 EUR"]


def test_it_outlasts_the_message_before_and_after_it_is_paid(office):
    office.commit(export(writes(HOTEL_AND_TAXI)))
    office.commit(export(writes("")))
    answer(office, "90 EUR")
    for message in ("", "", HOTEL_AND_TAXI, ""):
        office.commit(export(writes(message)))
    assert (office.airline.paid(), office.desk.review.questions()) == ([eur(90)], [])


def test_one_message_on_both_journeys_is_one_question(office):
    home = flight("ZZ11", "MAD-FRA", "09:00+3", "11:40+3")
    out = writes(HOTEL_AND_TAXI, journey="out")
    for _ in range(2):
        office.commit(export(out, replace(out, journey="home", flights=("ZZ11",)), more=[home]))
        assert len(asked(office)) == 1


@pytest.mark.parametrize("wish", ["none", "refund"])
def test_a_fee_for_an_extra_reaches_a_person_however_it_is_read(wish):
    decision = read_as(wish, export(writes("Please refund my seat fee.")))
    assert (decision.action, "expenses" in [each.fact for each in decision.open]) == ("rebook", True)


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("I paid 60 EUR for checked luggage and want it back.", True),
        ("Refund my extra legroom, please.", True),
        ("I want a refund for the bag I paid for.", True),
        ("Refund my seat and rebook the others.", False),
        ("I want a refund. Where do I collect my checked bag?", False),
        ("Can we use the lounge?", False),
    ],
)
def test_a_seat_or_a_bag_is_an_outlay_only_as_something_bought(message, found):
    assert bool(expenses_in(message)) == found


@pytest.mark.parametrize(("wish", "kinds"), [("none", ["rebook"]), ("refund", ["rebook", "refund"])])
def test_a_reader_that_takes_it_for_a_ticket_refund_cancels_nothing(office, wish, kinds):
    with readers_finding("refund", "I want a refund") as readers:
        desk = Desk(office.ledger, readers, system=office.system, policy=office.policy)
        morning = export(writes(HOTEL_AND_TAXI))
        office.airline.stock(morning)
        desk.commit(rebooking.rebook(morning, engine=desk))
    assert office.airline.kinds() == ["rebook"]
    answer(office, wish, "wish")
    if wish == "refund":
        answer(office, "200 EUR", "refund")
    desk.commit_stored()
    assert office.airline.kinds() == kinds
    assert len(asked(office)) == 1
