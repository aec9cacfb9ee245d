"""The US exemptions for an oversale, an airport's own staff shortage, and the pinned time zones."""

import json

import pytest

from adjudica.engine import Engine
from adjudica.rebooking import assess_journeys
from tests.support.claims import embedded


def journey(origin, destination, event, **more):
    leg = {"from": origin, "to": destination, "dep": "2025-05-05T10:00Z", "arr": "2025-05-05T13:10Z"}
    actual = {"dep": "2025-05-05T15:00Z", "arr": "2025-05-05T18:10Z"}
    fare = {"amount": "180.00", "currency": "USD"}
    return {"id": 1, "carrier_country": "US", "segments": [leg], "event": event, "actual": actual, "fare": fare} | more


@pytest.fixture
def rule(tmp_path):
    def rule(line):
        (tmp_path / "journeys.jsonl").write_text(json.dumps(line))
        return assess_journeys(tmp_path / "journeys.jsonl", engine=Engine(embedded()))[0]

    return rule


SUBSTITUTED = "Flight oversold after a smaller aircraft was substituted"


@pytest.mark.parametrize(
    "given",
    [
        {"remark": SUBSTITUTED},
        {"remark": "Smaller aircraft substituted."},
        {"remark": "Aircraft swapped for a smaller one due to a technical fault; passenger bumped."},
        {"remark": "DOWNGAUGE FOR OPERATIONAL REASONS", "cause": "overbooking"},
        {"remark": "Denied boarding due to weight and balance restrictions on a 50-seat regional jet"},
        {"exempt_oversale": True},
    ],
)
def test_an_exempt_oversale_owes_nothing(rule, given):
    ruling = rule(journey("SEA", "SFO", "denied_boarding", **given))
    assert (ruling.status, str(ruling.payable)) == ("decided", "0.00 USD")


@pytest.mark.parametrize(
    "remark",
    [
        "Oversold. No smaller aircraft was substituted.",
        "Oversold; a smaller aircraft was substituted for commercial reasons",
        "Already oversold before a smaller aircraft was substituted",
        "Oversold, smaller aircraft substituted?",
        "The smaller aircraft was replaced. Flight oversold",
        "Oversold after an equipment change",
        "Bumped for weight and balance",
        "Bumped for weight and balance on a 76-seat aircraft",
        "Weight and balance, 5 seats oversold",
    ],
)
def test_a_person_rules_on_a_hint(rule, remark):
    ruling = rule(journey("SEA", "SFO", "denied_boarding", remark=remark, cause="overbooking"))
    assert (ruling.payable, [each.fact for each in ruling.open]) == (None, ["exempt_oversale"])


@pytest.mark.parametrize(
    ("origin", "destination", "remark", "owed"),
    [
        ("SEA", "SFO", "Flight oversold", "720.00 USD"),
        ("FRA", "JFK", SUBSTITUTED, "600.00 EUR"),
        ("FRA", "JFK", "Oversold after an equipment change", "600.00 EUR"),
        ("LHR", "JFK", SUBSTITUTED, "520.00 GBP"),
    ],
)
def test_no_other_amount_is_touched(rule, origin, destination, remark, owed):
    ruling = rule(journey(origin, destination, "denied_boarding", remark=remark))
    assert (ruling.status, str(ruling.payable)) == ("decided", owed)


@pytest.mark.parametrize(
    ("given", "owed"),
    [
        ({"remark": "Baggage loading was slow because the airport operator had too few loading staff"}, "None"),
        ({"remark": "DL32 AIRPORT SHORT OF LOADERS"}, "None"),
        ({"cause": "airport_staff"}, "0.00 EUR"),
        ({"remark": "DL32"}, "400.00 EUR"),
        ({"remark": "CNL TECH"}, "400.00 EUR"),
        ({"remark": "CNL CREW"}, "400.00 EUR"),
        ({"remark": "CNL WEAT"}, "0.00 EUR"),
    ],
)
def test_whose_fault_a_delay_is(rule, given, owed):
    assert str(rule(journey("CGN", "KGS", "delay", **given)).payable) == owed


def test_in_canada_the_reason_for_a_smaller_aircraft_decides(rule):
    line = journey("SEA", "YVR", "denied_boarding", remark=SUBSTITUTED)
    assert rule(line).payable is None
    assert str(rule(line | {"cause": "overbooking"}).payable) == "900.00 CAD"


def test_a_table_that_does_not_list_airport_staff_classes_it_as_airport(rule):
    assert str(rule(journey("LHR", "KGS", "delay", cause="airport_staff")).payable) == "0.00 GBP"


def test_vancouver_keeps_its_summer_time_from_2026(rule):
    leg = {"from": "FRA", "to": "YVR", "dep": "2026-12-20T10:00", "arr": "2026-12-20T12:00"}
    actual = {"dep": "2026-12-20T12:30Z", "arr": "2026-12-20T22:30Z"}
    line = journey("FRA", "YVR", "delay", cause="technical", segments=[leg], actual=actual)
    assert str(rule(line).payable) == "300.00 EUR"
