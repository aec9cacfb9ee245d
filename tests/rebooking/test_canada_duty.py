"""Canada's duty to rebook on any carrier."""

from dataclasses import replace

import pytest

from adjudica.rebooking.decision import decide
from tests.support.disruptions import CREW, TECHNICAL, VAGUE, WEATHER, Desk, booking, flight

RIVAL = flight("WS1", "YYZ-YUL", "12:00", "13:20")


def desk(remark, own_leaves, *others, size="large", route="YYZ-YUL", **settings):
    cancelled = flight("AC10", route, "09:00", "10:20", cancelled=remark, carrier_country="CA", carrier_size=size)
    own = [flight("AC12", route, own_leaves, "23:00" + own_leaves[5:], carrier_size=size)] if own_leaves else []
    return Desk(cancelled, *own, *others, **settings)


def duty(decision):
    return [fact for part in decision.parts if part.name == "other_carrier" for fact in part.open]


@pytest.mark.parametrize(
    ("remark", "own_leaves", "asked"),
    [
        (CREW, "18:00", None),
        (CREW, "18:01", "other_carrier"),
        (TECHNICAL, "18:01", "other_carrier"),
        (WEATHER, "09:00+2", None),
        (WEATHER, "09:01+2", "other_carrier"),
        (WEATHER, None, "other_carrier"),
        (VAGUE, "18:00", None),
        (VAGUE, "18:01", "cause"),
        (VAGUE, "09:01+2", "other_carrier"),
    ],
)
def test_the_limit_is_nine_hours_in_the_carriers_control_and_48_outside_it(remark, own_leaves, asked):
    decision = desk(remark, own_leaves, RIVAL).decide(booking("AC10"))
    assert [fact.fact for fact in duty(decision)] == ([asked] if asked else [])
    assert decision.flights == (("AC12",) if own_leaves else ())


def test_the_question_names_the_duty_and_a_flight_with_room():
    (question,) = duty(desk(CREW, "20:00", RIVAL).decide(booking("AC10")))
    assert "APPR s. 17" in question.reason
    assert "WS1 from YYZ at 2026-03-10 12:00" in question.reason
    (question,) = duty(desk(CREW, "20:00", replace(RIVAL, seats={})).decide(booking("AC10")))
    assert "WS1" not in question.reason


@pytest.mark.parametrize("case", [{"size": "small"}, {"route": "JFK-BOS"}, {"partners": ["WS"]}])
def test_there_is_no_duty_for_a_small_carrier_off_canadas_routes_or_with_a_partners_flight(case):
    decision = desk(CREW, "20:00", RIVAL, **case).decide(booking("AC10"))
    assert (decision.action, duty(decision)) == ("rebook", [])


@pytest.mark.parametrize(
    ("own_leaves", "size", "expected"),
    [("18:00", "large", "AC12"), ("18:01", "large", "WS2"), ("18:01", "small", "AC12")],
)
def test_with_other_carriers_on_the_planner_meets_it_even_for_a_small_saving(own_leaves, size, expected):
    rival = flight("WS2", "YYZ-YUL", "17:30", "22:30")
    decision = desk(CREW, own_leaves, rival, size=size, other_carriers=True).decide(booking("AC10"))
    assert (decision.flights, duty(decision)) == ((expected,), [])


def test_the_wait_at_a_connection_counts_from_that_legs_ticketed_time():
    feeder = flight("AC1", "YOW-YYZ", "06:30", "07:30", carrier_size="large")
    assert not duty(desk(CREW, "18:00", feeder).decide(booking("AC1 AC10")))
    assert duty(desk(CREW, "18:01", feeder).decide(booking("AC1 AC10")))


def test_a_plan_that_was_stored_without_the_wait_is_decided_as_it_was():
    run = desk(CREW, "20:00", RIVAL).run(booking("AC10"))
    (case,) = run.cases
    stored = replace(case.plan, seating=replace(case.plan.seating, long_wait=None))
    assert duty(case.proposal)
    assert decide(run.domain.context(case.record, stored), case.facts).status == "decided"


def delayed(remark, hours, *others, size="large", route="YYZ-YUL", **settings):
    late = flight("AC10", route, "09:00", "10:20", late=60 * hours, remark=remark, carrier_size=size)
    return Desk(late, *others, **settings).decide(booking("AC10"))


@pytest.mark.parametrize("other_carriers", [False, True])
@pytest.mark.parametrize(
    ("remark", "hours", "asked"), [(CREW, 9, False), (CREW, 12, True), (WEATHER, 48, False), (WEATHER, 49, True)]
)
def test_a_flight_that_still_runs_has_the_same_limits_and_is_kept(remark, hours, asked, other_carriers):
    decision = delayed(remark, hours, RIVAL, other_carriers=other_carriers)
    assert (decision.action, decision.flights) == ("keep", ("AC10",))
    assert ["WS1 from YYZ" in question.reason for question in duty(decision)] == ([True] if asked else [])


@pytest.mark.parametrize(
    ("others", "case"),
    [
        ([], {}),
        ([replace(RIVAL, seats={})], {}),
        ([flight("WS1", "YYZ-YUL", "22:00", "23:20")], {}),
        ([RIVAL, flight("AC12", "YYZ-YUL", "15:00", "16:20")], {}),
        ([RIVAL], {"now": "19:00"}),
        ([RIVAL], {"size": "small"}),
    ],
    ids=["no rival", "full", "later", "own seat in time", "gone", "small"],
)
def test_nobody_is_asked_about_a_late_flight_without_a_duty_or_a_sooner_seat(others, case):
    assert not duty(delayed(CREW, 12, *others, **case))
