"""Rulings: the model-labelled cases, then both sides of every threshold and date. Times are in minutes."""

import json
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudica.core import Money
from adjudica.rebooking.airports import at_airport
from adjudica.rebooking.causes import CAUSES
from adjudica.rebooking.rights import (
    Journey,
    Rules,
    Segment,
    entitlements,
    payable,
    read_journeys,
    refundable,
    reimbursable,
    segment_fare,
)

RULES = Rules.load()
RULINGS = Path(__file__).parents[1] / "data" / "entitlements.jsonl"
EXPECTED = [json.loads(line)["expect"] for line in RULINGS.read_text().splitlines()]
RECORDS = read_journeys(RULINGS)
DAY = 24 * 60
OPEN, OUT = "unsettled", "out of scope"
CANCELLED, BUMPED = {"event": "cancellation", "notice": 60}, {"event": "denied_boarding", "cause": "overbooking"}


def trip(
    route, late=0, *, event="delay", left=None, notice=None, on="2025-06-10", carrier="DE", fare="200 USD", **more
):
    """A journey from noon. `late=None` is no way to travel; `left` is the departure's shift, by default `late`."""
    stops = route.split()
    start = at_airport(datetime.combine(date.fromisoformat(on), time(12)), stops[0])
    carriers = carrier.split() * len(stops)
    segments = tuple(
        Segment(*ends, start + timedelta(hours=3 * n), start + timedelta(hours=3 * n + 2), carriers[n])
        for n, ends in enumerate(pairwise(stops))
    )
    return Journey(
        segments=segments,
        event=event,
        notified_at=None if notice is None else start - timedelta(minutes=notice),
        departure=None if late is None else start + timedelta(minutes=late if left is None else left),
        arrival=None if late is None else segments[-1].arrival + timedelta(minutes=late),
        fare=Money.of(*fare.split()),
        **{"carrier_size": "large"} | more,
    )


def owed(route, late=0, *, cause="operational", **facts):
    return entitlements(trip(route, late, **facts), cause, RULES)


def amount(found, regime):
    if regime not in found:
        return OUT
    return found[regime].compensation.amount if found[regime].compensation else OPEN


@pytest.mark.parametrize(
    ("record", "expect"), [*zip(RECORDS, EXPECTED, strict=True)], ids=[each.id for each in RECORDS]
)
def test_ruling(record, expect):
    found = entitlements(record.journey, record.cause, RULES)
    assert not any(each.unsettled for each in found.values())
    if expect["regime"] not in found:
        assert (expect["compensation"], expect["refund_right"]) == ("0.00", False)
        return
    entitlement = found[expect["regime"]]
    paid = entitlement.reimbursement if record.journey.event == "downgrade" else entitlement.compensation
    assert paid == Money.of(expect["compensation"], expect["currency"])
    assert entitlement.refund_right == expect.get("refund_right", entitlement.refund_right)


@pytest.mark.parametrize("table", [RULES.eu261, RULES.uk261])
def test_a_band_includes_its_upper_distance(table):
    terms = table.terms_on(date(2025, 6, 10))
    assert [terms.band(km) for km in (1500, 1500.01, 3500, 3500.01)] == [terms.short, *[terms.medium] * 2, terms.long]


@pytest.mark.parametrize(
    ("regime", "route", "facts", "by_lateness"),
    [
        ("EU261", "FRA VIE", {}, {179: 0, 180: 250, None: OPEN}),
        ("EU261", "FRA ATH", {}, {179: 0, 180: OPEN, 181: 400}),
        ("EU261", "FRA DXB", {}, {179: 0, 180: 300, 239: 300, 240: OPEN, 241: 600}),
        ("EU261", "FRA DXB", {"cause": "weather"}, {240: 0, None: 0}),
        ("EU261", "FRA VIE", {"cause": "atc"}, {179: 0, 180: OPEN}),
        ("EU261", "FRA VIE", {"notice": DAY}, {-60: 0, -61: 250}),
        ("EU261", "FRA VIE", {"notice": 14 * DAY}, {-600: 0, 179: 0, 180: OPEN}),
        ("EU261", "FRA VIE", CANCELLED, {119: 0, 120: 125, 121: 250, None: 250}),
        ("EU261", "FRA ATH", CANCELLED, {119: 0, 180: 200, 181: 400}),
        ("EU261", "FRA DXB", CANCELLED, {119: 0, 240: 300, 241: 600}),
        ("EU261", "FRA VIE", CANCELLED | {"left": -61}, {0: 250, 30: 125}),
        ("EU261", "FRA VIE", CANCELLED | {"notice": -30}, {119: 0, 121: 250}),
        ("EU261", "FRA VIE", CANCELLED | {"notice": 7 * DAY}, {-121: 250, -120: 0, 239: 0, 240: 250}),
        ("EU261", "FRA VIE", CANCELLED | {"notice": 14 * DAY - 1}, {None: 250}),
        ("EU261", "FRA VIE", CANCELLED | {"notice": None}, {119: 0, 120: OPEN}),
        ("EU261", "FRA VIE", CANCELLED | {"notice": None, "cause": "weather"}, {None: 0}),
        ("EU261", "FRA VIE", BUMPED, {0: 125, 120: 125, 121: 250, None: 250}),
        ("EU261", "MUC FRA DXB", {"event": "missed_connection", "left": 40}, {179: 0, 300: 600}),
        ("EU261", "CDG RUN", {}, {300: 400}),
        ("EU261", "OSL LPA", {}, {179: 0, 300: OPEN}),
        ("EU261", "ZRH BCN", {"carrier": "CH"}, {179: 0, 300: OPEN}),
        ("EU261", "ZRH BCN", {"carrier": "ES"}, {300: 250}),
        ("EU261", "BCN ZRH", {"carrier": "CH"}, {300: 250}),
        ("EU261", "ZRH DXB", CANCELLED, {119: 0, 300: OPEN}),
        ("EU261", "DXB FRA", CANCELLED | {"carrier": "CH"}, {300: OPEN}),
        ("EU261", "DXB FRA", {"carrier": "AE"}, {300: OUT}),
        ("EU261", "DXB IST FRA", {"carrier": "TR DE"}, {179: 0, 300: OPEN}),
        ("EU261", "FAE CPH", {"carrier": "FO"}, {300: OUT}),
        ("EU261", "LYR TOS", {"carrier": "NO"}, {300: 250}),
        ("EU261", "ECN IST", {"carrier": "TR"}, {179: 0, 300: OPEN}),
        ("UK261", "LHR MAD", {}, {179: 0, 180: 220}),
        ("UK261", "LHR ATH", CANCELLED, {119: 0, 180: 175, 181: 350}),
        ("UK261", "LHR DXB", {}, {239: 260, 240: OPEN, 241: 520}),
        ("UK261", "DXB LHR", {"carrier": "DE"}, {300: 520}),
        ("UK261", "DXB LHR", {"carrier": "NO"}, {300: OPEN}),
        ("UK261", "DXB FRA", {"carrier": "GB"}, {300: 520}),
        ("UK261", "DXB FRA", {"carrier": "DE"}, {300: OUT}),
        ("UK261", "JER LGW", {"carrier": "GB"}, {300: 220}),
        ("UK261", "JER LGW", {"carrier": "GG"}, {300: OPEN}),
        ("US_DOT", "ORD DEN", BUMPED, {60: 0, 61: 400, 119: 400, 120: 800, None: 800}),
        ("US_DOT", "SJU MIA", BUMPED, {120: 800}),
        ("US_DOT", "MIA BOG", BUMPED, {60: 0, 61: 400, 239: 400, 240: 800}),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "200 EUR"}, {60: 0, 61: OPEN}),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "0 USD"}, {61: OPEN}),
        ("US_DOT", "ORD DEN", BUMPED | {"cause": "technical"}, {60: 0, 61: OPEN}),
        ("CA_APPR", "YYZ YVR", {}, {179: 0, 180: 400, 359: 400, 360: 700, 539: 700, 540: 1000, None: 400}),
        ("CA_APPR", "YYZ YVR", {"carrier_size": "small"}, {179: 0, 180: 125, 359: 125, 360: 250, 540: 500, None: 125}),
        ("CA_APPR", "YYZ YVR", {"carrier_size": None}, {179: 0, 180: OPEN}),
        ("CA_APPR", "YYZ YVR", {"carrier_size": None, "cause": "technical"}, {180: 0}),
        ("CA_APPR", "YYZ YVR", CANCELLED | {"notice": None}, {179: 0, 180: OPEN}),
        ("CA_APPR", "YYZ YVR", CANCELLED | {"notice": 14 * DAY}, {180: 400}),
        ("CA_APPR", "YYZ YVR", CANCELLED | {"notice": 14 * DAY + 1}, {180: OPEN}),
        ("CA_APPR", "YYZ YVR", CANCELLED | {"notice": 14 * DAY + 721}, {180: 0}),
        ("CA_APPR", "YYZ YVR", BUMPED, {-10: 900, 359: 900, 360: 1800, 539: 1800, 540: 2400, None: OPEN}),
        ("CA_APPR", "YYZ YVR", BUMPED | {"cause": "technical"}, {360: 0}),
    ],
)
def test_compensation_on_both_sides_of_a_threshold(regime, route, facts, by_lateness):
    assert {late: amount(owed(route, late, **facts), regime) for late in by_lateness} == by_lateness


@pytest.mark.parametrize(
    ("regime", "route", "facts", "first_day", "before", "after"),
    [
        ("EU261", "FRA VIE", {}, "2005-02-17", OUT, 250),
        ("EU261", "ZRH GVA", CANCELLED, "2006-12-01", OUT, 250),
        ("EU261", "OTP IST", {}, "2007-01-01", OUT, 250),
        ("EU261", "ZAG IST", {}, "2013-07-01", OUT, 250),
        ("EU261", "CDG DZA", {}, "2014-01-01", 600, 400),
        ("EU261", "LHR DXB", {}, "2021-01-01", 600, OUT),
        ("EU261", "FRA VIE", {}, "2027-10-23", 250, OPEN),
        ("UK261", "LHR DXB", {}, "2021-01-01", OUT, 520),
        ("UK261", "LHR DXB", {"cause": "atc"}, "2023-12-14", OPEN, 0),
        ("UK261", "LHR DXB", {}, "2027-10-23", 520, OPEN),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "900 USD"}, "2011-08-23", OPEN, 1300),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "900 USD"}, "2015-08-25", 1300, 1350),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "900 USD"}, "2021-04-13", 1350, 1550),
        ("US_DOT", "ORD DEN", BUMPED | {"fare": "900 USD"}, "2025-01-22", 1550, 2150),
        ("US_DOT", "ORD DEN", {}, "2027-10-23", 0, OPEN),
        ("CA_APPR", "YYZ YVR", BUMPED, "2019-07-15", OUT, 900),
        ("CA_APPR", "YYZ YVR", {}, "2019-12-15", 0, 400),
        ("CA_APPR", "YYZ YVR", {}, "2027-10-23", 400, OPEN),
    ],
)
def test_compensation_on_both_sides_of_a_date(regime, route, facts, first_day, before, after):
    eve = str(date.fromisoformat(first_day) - timedelta(days=1))
    assert [amount(owed(route, 300, on=day, **facts), regime) for day in (eve, first_day)] == [before, after]


@pytest.mark.parametrize(
    ("route", "facts", "by_lateness"),
    [
        ("FRA VIE", {"cause": "weather"}, {-61: True, -60: False, 299: False, 300: True, None: True}),
        ("FRA VIE", {"left": 299}, {320: False}),
        ("MUC FRA DXB", {"disrupted": 1, "left": 0}, {299: False, 300: True}),
        ("ORD DEN", {}, {-180: True, -179: False, 179: False, 180: True}),
        ("MIA BOG", {}, {-360: True, -359: False, 359: False, 360: True}),
        ("ORD DEN", {"on": "2024-10-27"}, {179: False, 180: None, None: True}),
        ("ORD DEN", {"on": "2024-10-28"}, {180: True}),
        ("YYZ YVR", {"cause": "technical"}, {179: False, 180: True}),
        ("YYZ YVR", {"cause": "weather"}, {2880: False, 2881: True, None: True}),
        ("YYZ YVR", {"cause": "weather", "on": "2022-09-07"}, {2881: False}),
        ("YYZ YVR", {"cause": "weather", "on": "2022-09-08"}, {2881: True}),
        ("ZRH DXB", CANCELLED, {0: None}),
        ("ZRH JFK", CANCELLED, {0: True}),
    ],
)
def test_refund_right(route, facts, by_lateness):
    assert {late: refundable(owed(route, late, **facts)) for late in by_lateness} == by_lateness


def test_a_later_leg_is_judged_by_its_own_departure_when_that_is_given():
    journey = trip("MUC FRA DXB", 285, left=0, disrupted=1)
    journey = replace(journey, onward_departure=journey.leg.departure + timedelta(hours=5))
    assert refundable(entitlements(journey, "crew", RULES)) is True


@pytest.mark.parametrize(
    ("route", "facts", "items_by_lateness"),
    [
        ("FRA VIE", {"cause": "weather"}, {119: 0, 120: 2, 719: 2, 720: 3}),
        ("FRA ATH", {}, {179: 0, 180: 2}),
        ("LHR DXB", {}, {239: 0, 240: 2}),
        ("FRA VIE", CANCELLED, {0: 2, None: 3}),
        ("MUC FRA VIE", {"left": 40}, {119: 0, 720: 3}),
        ("ORD DEN", CANCELLED, {720: 0}),
        ("YYZ YVR", {"notice": 719, "cause": "technical"}, {119: 0, 120: 2, 720: 3}),
        ("YYZ YVR", {"notice": 720}, {120: 0}),
        ("YYZ YVR", {"cause": "weather"}, {120: 0}),
    ],
)
def test_care(route, facts, items_by_lateness):
    for late, items in items_by_lateness.items():
        (entitlement,) = owed(route, late, **facts).values()
        assert entitlement.care == ("meals", "communications", "hotel")[:items]


@pytest.mark.parametrize(
    ("route", "reimbursed"),
    [
        ("FRA VIE", 60),
        ("HEL LPA", 100),
        ("CDG RUN", 150),
        ("FRA VIE DXB", 60),
        ("LHR LCA", 100),
        ("FRA JFK", 150),
        ("DXB SIN", 0),
        ("ORD DEN", None),
        ("YYZ YVR", None),
    ],
)
def test_a_downgrade_is_reimbursed_once_on_its_own_segment(route, reimbursed):
    found = owed(route, event="downgrade")
    assert reimbursable(found) == (None if reimbursed is None else Money.of(reimbursed, "USD"))
    assert payable(found).amount == 0


def test_a_fare_is_shared_between_segments_by_distance():
    segments = trip("FRA VIE FRA VIE").segments
    assert segment_fare(Money.of(100, "EUR"), segments, 1) == Money.of("33.33", "EUR")


@pytest.mark.parametrize(
    ("route", "facts", "paid"),
    [
        ("LHR FRA", {}, "220.00 GBP"),
        ("FRA LHR", {}, "250.00 EUR"),
        ("JFK FRA", {}, "600.00 EUR"),
        ("JFK FRA", BUMPED, "800.00 USD"),
        ("YYZ FRA", {"cause": "technical"}, "600.00 EUR"),
        ("FRA YYZ", {"carrier_size": None}, "600.00 EUR"),
        ("YYZ FRA", {}, "600.00 EUR"),
        ("YYZ LHR", {"carrier": "GB", "late": 400}, "520.00 GBP"),
        ("YYZ FRA", {"late": 600}, "1000.00 CAD"),
        ("FRA YYZ", {"late": 600}, "600.00 EUR"),
        ("JFK FRA", BUMPED | {"fare": "100 USD"}, "600.00 EUR"),
        ("FRA YYZ", BUMPED | {"late": 600}, "2400.00 CAD"),
        ("YYZ FRA", {"carrier_size": None}, "600.00 EUR"),
        ("YYZ FRA", {"carrier_size": None, "late": 600}, "None"),
        ("FRA LHR", {"event": "cancellation", "late": None, "notice": 60, "carrier": "CH"}, "250.00 EUR"),
        ("FRA YYZ", BUMPED | {"late": None}, "None"),
        ("FRA JFK ORD", BUMPED | {"disrupted": 1, "fare": "900 EUR"}, "None"),
        ("LHR FRA", {"cause": "atc"}, "None"),
        ("DXB SIN", {"fare": "900 AED"}, "0.00 AED"),
    ],
)
def test_the_first_regime_that_owes_is_paid_unless_another_clearly_gives_more(route, facts, paid):
    assert str(payable(owed(route, **{"late": 300} | facts))) == paid


@pytest.mark.parametrize("cause", CAUSES)
def test_old_flights_are_decided_where_the_law_was_clear(cause):
    snowed_in = owed("JFK ORD", None, event="cancellation", on="2013-02-08", cause=cause)
    assert (payable(snowed_in), refundable(snowed_in)) == (Money.of(0, "USD"), True)
    assert list(owed("YUL CDG", 300, on="2008-03-01", cause=cause, carrier="FR", carrier_size=None)) == ["EU261"]


def test_the_reason_names_only_the_doubt_that_matters():
    found = owed("OSL LPA", 200, event="cancellation", notice=None)
    assert "told is missing" in found["EU261"].unsettled
    found = owed("OSL LPA", 60, event="cancellation", notice=None, left=-90)
    assert "intra-Community" in found["EU261"].unsettled
    found = owed("ZRH FRA", 300, cause="atc")
    assert found["EU261"].unsettled == "the cause 'atc' does not by itself say whether the carrier is liable"


def test_a_date_without_a_table_escalates_unless_nothing_went_wrong():
    assert "2027-10-23" in owed("FRA VIE", 10, on="2027-10-23")["EU261"].unsettled
    assert payable(owed("FRA VIE", 0, on="2027-10-23")).amount == 0


def test_the_basis_names_the_cause_only_where_it_matters():
    assert len({owed("FRA VIE", 179, cause=cause)["EU261"].basis for cause in CAUSES}) == 1
    assert any("C-315/15" in reference for reference in owed("FRA VIE", 180, cause="bird_strike")["EU261"].basis)


def test_an_unread_cause_is_refused():
    with pytest.raises(ValueError, match="not a cause"):
        owed("FRA VIE", cause="unknown")


journeys = st.builds(
    trip,
    st.lists(
        st.sampled_from(["FRA", "LPA", "RUN", "OSL", "ZRH", "LHR", "GIB", "LYR", "JFK", "SJU", "YYZ", "DXB"]),
        min_size=2,
        max_size=4,
        unique=True,
    ).map(" ".join),
    st.none() | st.sampled_from([-61, 120, 180, 240]) | st.integers(-400, 3000),
    event=st.sampled_from(["cancellation", "delay", "denied_boarding", "downgrade"]),
    notice=st.none() | st.integers(-60, 16 * DAY),
    on=st.dates(date(2004, 1, 1), date(2029, 1, 1)).map(str),
    carrier=st.sampled_from(["DE", "GB", "CH", "NO", "US", "US DE", "GB CH"]),
    carrier_size=st.sampled_from(["large", "small", None]),
)


@given(journeys, st.sampled_from(list(CAUSES)))
def test_every_answer_has_a_basis_or_a_reason_and_is_paid_at_most_once(journey, cause):
    found = entitlements(journey, cause, RULES)
    for each in found.values():
        assert bool(each.unsettled) == (None in (each.compensation, each.reimbursement, each.refund_right))
        assert each.basis or each.unsettled
    assert payable(found) in [each.compensation for each in found.values()] or not found


@given(journeys, st.sampled_from(list(CAUSES)), st.integers(0, 16 * DAY), st.sampled_from(["large", "small"]))
def test_a_missing_fact_never_changes_a_settled_cancellation(journey, cause, notice, size):
    vague = replace(journey, event="cancellation", notified_at=None, carrier_size=None)
    known = replace(vague, notified_at=journey.leg.departure - timedelta(minutes=notice), carrier_size=size)
    assert payable(entitlements(vague, cause, RULES)) in (None, payable(entitlements(known, cause, RULES)))
