"""Rights that stored tables lack: the regime that clearly gives more, and a refund for an added connection."""

import pytest

from adjudica.core import Money
from adjudica.ledger import Policy
from adjudica.rebooking import Rules, passenger_messages, rebook
from tests.support.disruptions import TECHNICAL, Desk, booking, eur, flight, shipped_rules
from tests.support.web import signed_in, text_of

CAD_400 = Money.of(400, "CAD")
LIMITS = tuple(Money.of(1000, currency) for currency in ("CAD", "EUR", "GBP"))


def earlier_tables():
    tables = shipped_rules().model_dump(mode="json")
    for table in tables.values():
        del table["euro_rates"]
    del tables["us_dot"]["terms"][-1]["added_connection_significant"]
    return tables


def late(route):
    """Five hours, by the airline's own fault."""
    times = {"actual_departure": "08:00", "actual_arrival": "22:00"}
    leg = flight("ZZ1", route, "03:00", "17:00", remark="DL32", carrier_size="large", **times)
    return Desk(leg).disruption(booking("ZZ1"))


def under_earlier_tables(office, disruption):
    office.airline.stock(disruption)
    return rebook(disruption, engine=office.desk, rules=Rules.model_validate(earlier_tables()))


def test_stored_tables_keep_their_contents_and_so_their_version():
    assert Rules.model_validate(earlier_tables()).model_dump(mode="json") == earlier_tables()


@pytest.mark.parametrize(
    ("route", "paid", "why"),
    [
        ("YYZ-FRA", eur(600), "Only EU261 is paid: Canada's APPR comes first, but clearly gives less."),
        ("LHR-FRA", Money.of(220, "GBP"), "Only UK261 is paid: it comes first, and no other clearly gives more."),
    ],
)
def test_one_regime_is_paid_and_the_page_says_why(office, route, paid, why):
    office.policy = Policy(case_limit=LIMITS, run_limit=LIMITS)
    run = office.commit(late(route))
    assert office.airline.paid() == [paid]
    assert why in text_of(signed_in(office.desk).get(f"/cases/{run.cases[0].key}"))


def test_what_was_paid_under_earlier_tables_replays_the_same_and_is_not_paid_again(office):
    office.policy = Policy(case_limit=LIMITS, run_limit=LIMITS)
    office.desk.commit(under_earlier_tables(office, late("YYZ-FRA")))
    assert {each.result for each in office.desk.replay(every=True)} == {"same"}
    run = office.commit(late("YYZ-FRA"))
    assert "We have paid 400.00 CAD in all" in passenger_messages(run)[0].text
    assert office.answer("handled") == "400.00 CAD was paid for compensation, and 600.00 EUR is now owed."
    office.commit(late("YYZ-FRA"))
    assert (office.airline.paid(), office.awaiting()) == ([CAD_400], [])


def missed_in_new_york(*onward, message=""):
    """The way on arrives two hours late, which by itself gives no refund."""
    booked = (
        flight("ZZ1", "BOS-JFK", "07:00", "08:00", late=60, remark=TECHNICAL),
        flight("ZZ2", "JFK-LAX", "09:00", "12:30"),
    )
    return Desk(*booked, *onward), booking("ZZ1 ZZ2", message=message)


VIA_CHICAGO = flight("ZZ3", "JFK-ORD", "10:00", "11:30"), flight("ZZ4", "ORD-LAX", "12:30", "14:30")
NONSTOP = (flight("ZZ5", "JFK-LAX", "11:00", "14:30"),)


@pytest.mark.parametrize(("onward", "right", "refund"), [(VIA_CHICAGO, True, eur(200)), (NONSTOP, False, None)])
def test_an_added_connection_gives_a_refund_in_the_us(onward, right, refund):
    desk, party = missed_in_new_york(*onward, message="I want a refund.")
    decision = desk.decide(party)
    assert (decision.refund_right, decision.refund) == (right, refund)


def test_it_gives_none_under_earlier_tables(office):
    desk, party = missed_in_new_york(*VIA_CHICAGO)
    assert under_earlier_tables(office, desk.disruption(party))[0].refund_right is False
    assert {each.result for each in office.desk.replay(every=True)} == {"same"}
