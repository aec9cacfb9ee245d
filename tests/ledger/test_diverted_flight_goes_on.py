"""A diverted aircraft goes on after onward travel was sent. Nobody knows which flight the passenger is on."""

from dataclasses import replace

import pytest

from adjudica.rebooking import apply_messages
from tests.support.disruptions import TECHNICAL, flight
from tests.support.office import GENEROUS, LATER, Office, export, told

RUNNING = flight("ZZ10", "FRA-MAD", "09:00", "11:40")
ONWARD, EVENING = flight("ZZ20", "BCN-MAD", "15:00", "16:15"), flight("ZZ22", "BCN-MAD", "19:00", "20:15")
NO_ONWARD = flight("ZZ20", "BCN-MAD", "15:00", "16:15", cancelled=TECHNICAL)
LEFT = "MVT\nZZ10/10.DABCD.FRA\nAD0800/0810 EA1040 MAD\n\n"
DIVERTED = LEFT + "DIV\nZZ10/10.DABCD.MAD\nEA1020 BCN\nDR41\n\nMVT\nZZ10/10.DABCD.BCN\nAA1020/1025\n\n"
RETURNED = LEFT + "MVT\nZZ10/10.DABCD.FRA\nFR0840/0845\n\n"
GOES_ON = DIVERTED + "MVT\nZZ10/10.DABCD.BCN\nAD1200/1210 EA1310 MAD\n"
GOES_ON_LATE = DIVERTED + "MVT\nZZ10/10.DABCD.BCN\nAD1300/1310 EA1410 MAD\n"
LEAVES_AGAIN = RETURNED + "MVT\nZZ10/10.DABCD.FRA\nED101030\n"


@pytest.fixture
def office(db):
    with Office(db, GENEROUS) as office:
        yield office


def after(messages, now, onward=ONWARD):
    return apply_messages(export(RUNNING, LATER, onward, EVENING, now=now), messages)


def asked(office):
    return sorted(question.fact for question in office.review.questions())


@pytest.mark.parametrize(
    ("before", "then", "held"),
    [
        (after(DIVERTED, "11:45"), after(GOES_ON, "14:30"), "ZZ20"),
        (after(DIVERTED, "11:45"), after(GOES_ON_LATE, "14:30"), "ZZ20"),
        (after(RETURNED, "10:00"), after(LEAVES_AGAIN, "10:30"), "ZZ12"),
    ],
    ids=["goes on", "goes on late", "leaves again"],
)
def test_she_is_neither_moved_nor_promised_money_and_a_person_is_asked(office, before, then, held):
    first = office.commit(before)
    run = office.commit(then)
    assert run.keys == first.keys
    assert (run[0].flights, run[0].compensation) == (("ZZ10", held), None)
    assert list(office.airline.bookings["ABC123"]["flights"]) == ["ZZ10", held]
    assert asked(office) == ["compensation", "journey"]

    office.answer("journey", "handled")
    office.commit(then)
    assert asked(office) == ["compensation"]
    assert {each.result for each in office.desk.replay(every=True)} == {"same"}


def test_the_question_lapses_once_the_onward_flight_has_left(office):
    office.commit(after(DIVERTED, "11:45"))
    office.commit(after(GOES_ON_LATE, "15:30"))
    assert asked(office) == ["compensation"]


def test_it_is_asked_again_if_the_onward_flight_is_cancelled(office):
    office.commit(after(DIVERTED, "11:45"))
    office.commit(after(GOES_ON, "14:00"))
    office.answer("journey", "handled")
    [text] = told(office.commit(after(GOES_ON, "14:30", NO_ONWARD)))
    assert "journey" in asked(office)
    assert "ZZ20" not in text and "A colleague will review your booking" in text


def test_a_second_rebooking_that_was_only_proposed_is_never_sent(office):
    office.commit(after(DIVERTED, "11:45"))
    assert office.decide(after(DIVERTED, "12:30", NO_ONWARD))[0].flights == ("ZZ10", "ZZ22")
    office.decide(after(GOES_ON, "14:00", NO_ONWARD))
    office.desk.commit_stored()
    assert list(office.airline.bookings["ABC123"]["flights"]) == ["ZZ10", "ZZ20"]
    assert "journey" in asked(office)


def test_a_flight_that_returned_and_is_then_cancelled_is_one_disruption(office):
    first = office.commit(after(RETURNED, "10:00"))
    run = office.commit(export(replace(RUNNING, status="cancelled"), LATER, now="10:30"))
    assert (run.keys, run[0].flights) == (first.keys, ("ZZ10", "ZZ12"))
    assert "journey" not in asked(office)
