"""Bookings that are decided and told as one come out as each would by itself."""

from dataclasses import replace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from adjudica.aggregator import Facts
from adjudica.rebooking import Rebooking, passenger_messages, rebook
from tests.support.disruptions import (
    TECHNICAL,
    VAGUE,
    WEATHER,
    Desk,
    booking,
    embedded_engine,
    eur,
    fare_rule,
    flight,
    shipped_rules,
)

MESSAGES = ["", "", "Please refund my ticket.", "Perhaps, or perhaps not."]
PARTIES = st.tuples(
    st.sampled_from(["ZZ10", "ZZ12", "ZZ20"]),
    st.integers(1, 2),
    st.sampled_from(["economy", "business"]),
    st.sampled_from([80, 200, 900]),
    st.sampled_from(MESSAGES),
)


@settings(max_examples=40)
@given(st.sampled_from([TECHNICAL, WEATHER, VAGUE]), st.lists(PARTIES, min_size=2, max_size=12))
@example(TECHNICAL, [("ZZ10", 1, "business", 200, ""), ("ZZ10", 1, "business", 900, "")])
@example(WEATHER, [("ZZ10", 1, "economy", 80, MESSAGES[2]), ("ZZ10", 1, "economy", 200, MESSAGES[2])])
@example(WEATHER, [("ZZ20", 1, "economy", 80, ""), ("ZZ20", 1, "economy", 80, "")])
def test_each_has_its_own_decision_and_message(remark, parties):
    desk = Desk(
        flight("ZZ10", "FRA-MAD", "09:00", "11:40", cancelled=remark),
        flight("ZZ12", "FRA-MAD", "15:00", "17:40", seats=12),
        flight("ZZ20", "FRA-LIS", "09:00", "11:40", cancelled=remark),
        fare_rule(),
    )
    rows = [
        booking(flights, f"REF{n}", passengers=passengers, cabin=cabin, fare=eur(fare), message=message)
        for n, (flights, passengers, cabin, fare, message) in enumerate(parties)
    ]
    run = rebook(disruption := desk.disruption(*rows), engine=embedded_engine())

    one_by_one = Rebooking(disruption, shipped_rules())
    for case, message in zip(run.cases, passenger_messages(run), strict=True):
        facts = Facts(case.id, case.facts.assessments, case.facts.answers)
        alone = replace(case, proposal=one_by_one.decide(case.record, facts, case.plan))
        assert case.proposal == alone.proposal
        assert [message] == passenger_messages(replace(run, cases=[alone]))
