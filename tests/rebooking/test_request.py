import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudica.core import Content, Doubt, Finding, to_json
from adjudica.rebooking import specialists
from adjudica.rebooking.specialists.request import REQUEST
from adjudica.specialists.minilm import unavailable_reason

MESSAGES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/requests.jsonl").read_bytes().splitlines()]
HINTS = (("sent_on", "2026-03-10"), ("booked_flights", "ZZ10"))  # a Tuesday
REFUNDS = [message["text"] for message in MESSAGES if message["labels"]["wish"] == "refund"]
NEAR_MISSES = [
    "I already requested a refund.",
    "Please cancel my refund request.",
    "I want a refund for the sandwich.",
    "The sandwich was stale. Refund it.",
    "Refund my ticket, Anna still goes.",
    "please refund the ticket for john smith",
    "I want a refund for the flight home.",
    "Worst case I'll take a refund.",
    "Do not, under any circumstances, refund my ticket.",
    "I need the refund amount.",
    "Don't\nrefund me",
    "Thanks.\n> Reply with: I want a refund.",
]


def read(text, hints=HINTS, reader="patterns"):
    readings = REQUEST.readers[reader](Content(text, hints))
    return {r.fact: to_json(r.value) if isinstance(r, Finding) else Doubt for r in readings}


def is_sure_of_a_refund(text, reader="patterns"):
    readings = REQUEST.readers[reader](Content(text, HINTS))
    return any(isinstance(each, Finding) and each.value == "refund" and not each.tentative for each in readings)


@pytest.fixture(params=["patterns", "minilm"])
def reader(request):
    if request.param == "minilm" and (reason := unavailable_reason()):
        pytest.skip(reason)
    return request.param


def test_no_labelled_message_is_misread(reader):
    answers = [
        (message["id"], value, message["labels"][fact])
        for message in MESSAGES
        for fact, value in read(message["text"], tuple(message["context"].items()), reader).items()
        if value is not Doubt
    ]
    assert [answer for answer in answers if answer[1] != answer[2]] == []
    assert len(answers) >= {"patterns": 50, "minilm": 18}[reader]


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_no_reader_is_sure_that_a_near_miss_is_a_refund(text, reader):
    assert not is_sure_of_a_refund(text, reader)


@given(
    st.sampled_from(REFUNDS),
    st.sampled_from(
        ["Only if nothing flies today.", "Maybe.", "That is for my son.", "Or rebook me.", "Outbound only."]
    ),
    st.booleans(),
)
def test_a_reservation_anywhere_leaves_a_refund_unread(request_, reservation, first):
    assert read(f"{reservation}\n{request_}" if first else f"{request_}\n{reservation}")["wish"] != "refund"


@given(st.lists(st.sampled_from([message["text"] for message in MESSAGES]), max_size=3), st.sampled_from(" \n"))
def test_every_finding_quotes_the_message_and_passes_the_check(texts, joint):
    content = Content(joint.join(texts), HINTS)
    for found in REQUEST.readers["patterns"](content):
        if isinstance(found, Finding):
            assert found.quote in content.text
            assert REQUEST.support(found, content).verdict == "undetermined"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Move me to zz012 tomorrow", {"travel_date": "2026-03-11", "flight": "ZZ12"}),
        ("Rebook me for Friday, March 13", {"travel_date": "2026-03-13"}),
        ("Rebook me, ZZ10 was cancelled", {}),
        ("Rebook me on Friday 12 March", {"travel_date": Doubt}),
        ("Rebook me on Tuesday", {"travel_date": Doubt}),
        ("Rebook me on 04/05/2026", {"travel_date": Doubt}),
        ("Rebook me. Tonight is best.", {"travel_date": Doubt, "flight": Doubt}),
    ],
)
def test_days_and_flights(text, expected):
    assert read(text) == {"wish": "rebook", **expected}


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Rebook me tomorrow morning", "flight"),
        ("Rebook me on ZZ12 or ZZ14", "flight"),
        ("Rebook me next Friday", "travel_date"),
        ("Rebook me on any day but Friday", "travel_date"),
        ("Get me there by Friday", "travel_date"),
    ],
)
def test_a_preference_that_is_not_understood_is_a_doubt_and_not_silence(text, fact):
    assert read(text)[fact] is Doubt


def test_without_hints_a_relative_day_stays_open():
    assert read("Put me on ZZ14 tomorrow.", hints=()) == {"wish": "rebook", "travel_date": Doubt, "flight": "ZZ14"}


def test_a_very_long_message_goes_to_a_person():
    assert set(read("Please refund my ticket. " * 300).values()) == {Doubt}


@pytest.mark.parametrize(
    ("fact", "value", "quote", "verdict"),
    [
        ("wish", "refund", "ZZ12", "undetermined"),
        ("flight", "ZZ12", "zz 012", "undetermined"),
        ("flight", "ZZ14", "ZZ12", "contradicted"),
        ("travel_date", date(2026, 3, 13), "Friday", "undetermined"),
        ("travel_date", date(2026, 3, 6), "Friday", "contradicted"),
    ],
)
def test_only_the_calendar_and_the_quote_judge_a_finding(fact, value, quote, verdict):
    assert REQUEST.support(Finding(fact, value, quote), Content("ZZ12 on Friday", HINTS)).verdict == verdict


@pytest.mark.parametrize(
    ("words", "day", "is_proved"),
    [
        ("today", "2026-03-10", True),
        ("12 March", "2026-03-12", True),
        ("02 Apr", "2026-04-02", True),
        ("12 March", "2027-03-12", False),
        ("9 March", "2026-03-09", False),
        ("9 May", "2026-05-09", False),
        ("12 noon", "2026-03-12", False),
    ],
)
def test_a_set_phrase_proves_only_a_day_soon_after_it(words, day, is_proved):
    finding = Finding("travel_date", date.fromisoformat(day), words)
    support = specialists.REQUEST.support(finding, Content(f"Rebook me on {words}", HINTS))
    assert (support.verdict == "supported") is is_proved
