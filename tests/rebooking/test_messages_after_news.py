"""What the passenger is told when a disruption is taken back."""

import pytest

from adjudica.rebooking import apply_messages
from tests.support.disruptions import TECHNICAL, booking, flight
from tests.support.office import CANCELLED, LATER, export, told

RUNNING = flight("ZZ10", "FRA-MAD", "09:00", "11:40")
LEFT = "MVT\nZZ10/10.DABCD.FRA\nAD0800/0810 EA1040 MAD\n\n"
DIVERTED = LEFT + "DIV\nZZ10/10.DABCD.MAD\nEA1020 BCN\nDR41\n\nMVT\nZZ10/10.DABCD.BCN\nAA1020/1025\n\n"
NO_LONGER_DIVERTED = "ZZ10 is no longer diverted: its destination is MAD again."


def after(messages, now):
    onward = flight("ZZ20", "BCN-MAD", "15:00", "16:15"), flight("ZZ22", "BCN-MAD", "19:00", "20:15")
    return apply_messages(export(RUNNING, LATER, *onward, now=now), messages)


@pytest.mark.parametrize("message", ["", "Please refund my ticket."])
@pytest.mark.parametrize("late", [0, 60])
def test_whoever_has_left_a_reinstated_flight_hears_that_she_is_not_on_it(office, message, late):
    rows = [booking("ZZ10", message=message)]
    office.commit(export(CANCELLED, LATER, rows=rows))
    reinstated = flight("ZZ10", "FRA-MAD", "09:00", "11:40", late=late, remark=TECHNICAL)
    [text] = told(office.commit(export(reinstated, LATER, rows=rows, now="07:00")))
    assert "you are no longer booked on ZZ10." in text
    assert "sorry" not in text


def test_whoever_was_not_yet_moved_off_a_reinstated_flight_hears_that_she_is_on_it(office):
    office.decide(export(CANCELLED, LATER))
    [text] = told(office.commit(export(RUNNING, LATER, now="07:00")))
    assert text.startswith("Booking ABC123: You are still booked on ZZ10")


def test_a_flight_that_the_booking_system_shows_running_is_not_called_cancelled(office):
    run = office.decide(export(CANCELLED, LATER))
    office.airline.flights["ZZ10"]["status"] = "scheduled"
    assert told(office.desk.commit(run)) == ["Booking ABC123: A colleague will review your booking and contact you."]


@pytest.mark.parametrize("goes_on", ["AD1200/1210 EA1310 MAD", "AD1300/1310 EA1410 MAD"])
def test_a_diverted_flight_that_goes_on_is_no_change_of_airport_and_no_missed_connection(office, goes_on):
    [before] = told(office.commit(after(DIVERTED, "11:45")))
    assert "ZZ10 was diverted to BCN. Your new journey, in economy, is ZZ20" in before

    [text] = told(office.commit(after(f"{DIVERTED}MVT\nZZ10/10.DABCD.BCN\n{goes_on}\n", "14:30")))
    assert NO_LONGER_DIVERTED in text
    assert "If you have stayed on ZZ10, please contact us" in text
    assert "different airport" not in text
    assert "connection" not in text


def test_a_flight_that_returns_and_leaves_again_has_no_connection_at_its_destination(office):
    returned = LEFT + "MVT\nZZ10/10.DABCD.FRA\nFR0840/0845\n\n"
    office.commit(after(returned, "10:00"))
    [text] = told(office.commit(after(f"{returned}MVT\nZZ10/10.DABCD.FRA\nED101030\n", "10:30")))
    assert NO_LONGER_DIVERTED in text
    assert "connection" not in text
    assert text.endswith("A colleague will review your booking and contact you.")
    assert "ZZ12" not in text
