"""A ruling can be put right. The correction is added to the record, and its cases are decided again."""

from dataclasses import replace

import pytest

from adjudica.core import InputError
from adjudica.ledger import NotAllowed, set_role
from tests.support.booking_system import BookingSystem
from tests.support.claims import STRIKE, claim, insurer, money
from tests.support.disruptions import WEATHER, booking, eur
from tests.support.office import GENEROUS, LATE, TOMORROW, Office, export
from tests.support.rulings import (
    ON_TIME,
    WANTS_A_REFUND,
    asked,
    due,
    on_record,
    replays,
    ruling,
    unexplained,
    unpriced_refund,
)

BY_BOB = {"reviewer": "bob", "reason": "Rang operations."}


@pytest.fixture
def office(db):
    with Office(db) as office:
        set_role(office.desk.ledger, "bob", "reviewer")
        yield office
        assert replays(office.desk)


@pytest.fixture
def desk(db):
    with insurer(db, BookingSystem()) as desk:
        set_role(desk.desk.ledger, "bob", "reviewer")
        yield desk
        assert replays(desk.desk)


def pay_all(office):
    office.approve_all()
    office.desk.commit_stored()
    return office.airline.paid()


def test_a_mistyped_refund_is_changed_and_its_approval_lapses(office):
    office.decide(unpriced_refund())
    answer = office.answer("refund", "12050 EUR", confirmed=True).id
    office.approve_all()

    assert office.desk.corrections.change(answer, "120,50 EUR", **BY_BOB).cases == 1

    office.desk.commit_stored()
    assert (office.airline.paid(), due(office.desk)) == ([], ["241.00 EUR"])
    assert pay_all(office) == [eur(241)]
    assert "120.50 EUR" in on_record(office.desk, "ABC123", "bob", "Rang operations.")
    assert "ann answered refund: 12050.00 EUR" in office.desk.explain("ABC123")


def test_a_cause_is_changed_for_every_case_that_rests_on_it(office):
    office.decide(unexplained(*(f"B{number}" for number in range(125))))
    answer = office.answer("cause", "weather").id
    office.decide(unexplained("LATECOMER"))

    assert office.desk.corrections.reach(answer).cases == 126
    assert office.desk.corrections.change(answer, "technical", **BY_BOB).cases == 126

    assert due(office.desk) == ["250.00 EUR"] * 126
    assert all(on_record(office.desk, case, "bob", "Rang operations.") for case in ("B7", "LATECOMER"))


def test_a_withdrawn_answer_is_asked_again(office):
    office.decide(unexplained("ONE", "TWO"))
    answer = office.answer("cause", "technical").id
    office.approve_all()

    assert office.desk.corrections.withdraw(answer, **BY_BOB).cases == 2

    office.commit(unexplained("ONE", "TWO"))
    assert (office.airline.paid(), due(office.desk), asked(office.desk)) == ([], [], ["cause"])
    assert "withdrew" in on_record(office.desk, "TWO", "bob", "Rang operations.")
    assert office.answer("cause", "crew").cases == 2
    assert pay_all(office) == [eur(250), eur(250)]


def test_an_answer_can_be_changed_back(office):
    office.restart(GENEROUS)
    office.decide(unexplained("ONE"))
    answer = office.answer("cause", "technical").id
    for cause in ("weather", "technical", "weather", "crew"):
        assert office.desk.corrections.change(answer, cause, **BY_BOB).cases == 1
        office.desk.commit_stored()
    assert (office.airline.paid(), asked(office.desk)) == ([eur(250)], [])


def test_after_a_payment_a_higher_answer_pays_the_difference(desk):
    desk.commit(claim(incident=STRIKE))
    desk.answer("denial", "pay")
    desk.answer("payable", "60 EUR")
    desk.desk.corrections.change(ruling(desk.desk, "A", "answer", "payable"), "75 EUR", **BY_BOB)
    desk.desk.commit_stored()
    assert (desk.paid(), desk.asked()) == (["60.00 EUR", "15.00 EUR"], [])


def test_after_a_payment_a_lower_answer_goes_to_a_person(office):
    office.decide(unexplained("ONE"))
    answer = office.answer("cause", "technical").id
    pay_all(office)
    office.desk.corrections.change(answer, "weather", **BY_BOB)
    [question] = office.review.questions()
    assert question.reason == "250.00 EUR was paid for compensation, and nothing is now owed."
    assert pay_all(office) == [eur(250)]


def test_a_paid_answer_that_is_withdrawn_and_given_again_pays_nothing_more(office):
    office.decide(unexplained("ONE"))
    answer = office.answer("cause", "technical").id
    pay_all(office)
    office.desk.corrections.withdraw(answer, **BY_BOB)
    office.answer("cause", "technical")
    assert (pay_all(office), asked(office.desk)) == ([eur(250)], [])


def test_an_undone_rejection_needs_approval_even_under_the_limits(office):
    office.decide(export(LATE))
    [entry] = office.entries()
    office.review.reject([entry], reviewer="ann")

    assert not office.desk.corrections.undo_rejection(entry, **BY_BOB).fault

    assert office.desk.corrections.undo_rejection(entry, **BY_BOB).fault
    assert office.review.approve([entry], reviewer="ann")[0].fault
    office.restart(GENEROUS)
    office.commit(export(LATE))
    assert (office.airline.paid(), due(office.desk)) == ([], ["250.00 EUR"])
    assert pay_all(office) == [eur(250)]
    assert "rejection" in on_record(office.desk, "ABC123", "bob", "Rang operations.")


def test_a_mistaken_rejection_is_overruled_after_its_flight_is_renumbered(office):
    office.decide(export(LATE))
    office.review.reject(office.entries(), reviewer="ann")
    office.decide(export(replace(LATE, number="1010")))
    office.answer("same_debt", "proceed")
    assert pay_all(office) == [eur(250)]


def test_a_payment_that_was_denied_as_a_duplicate_is_reopened(office):
    office.restart(GENEROUS)
    for reference in ("ABC123", "A8C123"):
        office.commit(export(LATE, rows=[booking("ZZ10", reference)]))
    office.answer("same_debt", "deny")
    assert office.desk.corrections.reopen("A8C123", **BY_BOB).cases == 1
    office.answer("same_debt", "proceed")
    assert pay_all(office) == [eur(250), eur(250)]


def test_a_disputed_fact_becomes_a_question_for_all_its_cases(office):
    delay = export(LATE, rows=[booking("ZZ10", "ONE"), booking("ZZ10", "TWO")])
    office.decide(delay)
    office.approve_all()

    assert office.desk.corrections.dispute("ONE", "cause", **BY_BOB).cases == 2

    office.commit(delay)
    assert (office.airline.paid(), asked(office.desk)) == ([], ["cause"])
    assert "disputed cause" in on_record(office.desk, "TWO", "bob", "Rang operations.")
    office.answer("cause", "weather")
    assert (due(office.desk), asked(office.desk)) == ([], [])


def test_a_disputed_fact_takes_the_value_that_is_given(office):
    storm = export(replace(LATE, remark=WEATHER))
    office.decide(storm)
    office.desk.corrections.dispute("ABC123", "cause", "technical", **BY_BOB)
    office.decide(storm)
    assert pay_all(office) == [eur(250)]
    assert "a fault in the aircraft" in on_record(office.desk, "ABC123", "bob", "Rang operations.")


@pytest.mark.parametrize(
    ("deductible", "paid", "questions"),
    [("5 EUR", ["80.00 EUR", "15.00 EUR"], []), ("50 EUR", ["80.00 EUR"], ["overpayment"])],
)
def test_a_fact_that_is_disputed_after_the_payment(desk, deductible, paid, questions):
    desk.commit(claim())
    desk.desk.corrections.dispute("A", "deductible", deductible, **BY_BOB)
    desk.desk.commit_stored()
    assert (desk.paid(), desk.asked()) == (paid, questions)


@pytest.mark.parametrize(
    ("fields", "mistake", "answers", "paid"),
    [
        ({"incident": STRIKE}, {"denial": "deny"}, {"denial": "pay", "payable": "60 EUR"}, "60.00 EUR"),
        ({"incident": STRIKE}, {"denial": "pay", "payable": "0"}, {"payable": "60 EUR"}, "60.00 EUR"),
        ({"claimed": money(150)}, {"claimed_amount": "deny"}, {"claimed_amount": "proceed"}, "80.00 EUR"),
    ],
)
def test_a_reopened_denial_is_decided_afresh(desk, fields, mistake, answers, paid):
    desk.commit(claim(**fields))
    for fact, answer in mistake.items():
        desk.answer(fact, answer)

    assert desk.desk.corrections.reopen("A", **BY_BOB).cases == 1

    for fact, answer in answers.items():
        desk.answer(fact, answer)
    assert (desk.paid(), desk.asked()) == ([paid], [])
    assert on_record(desk.desk, "A", "bob", "Rang operations.")


def test_a_reopened_claim_takes_only_what_is_left_of_the_limit(desk):
    desk.commit(claim("A", spent=250, claimed=money(260)))
    desk.answer("claimed_amount", "deny")
    desk.commit(claim("B", spent=250))
    desk.desk.corrections.reopen("A", **BY_BOB)
    desk.answer("claimed_amount", "proceed")
    assert desk.paid() == ["230.00 EUR", "70.00 EUR"]


def test_a_case_that_nobody_denied_is_not_reopened(desk):
    desk.commit(claim())
    assert desk.desk.corrections.reopen("A", **BY_BOB).fault == "no reviewer has denied it"


@pytest.mark.parametrize(
    ("by", "error"), [(BY_BOB | {"reason": " "}, InputError), (BY_BOB | {"reviewer": "eve"}, NotAllowed)]
)
def test_a_correction_needs_a_reviewer_and_a_reason(office, by, error):
    office.decide(unexplained("ONE"))
    answer, corrections = office.answer("cause", "technical").id, office.desk.corrections
    [rejection] = office.review.reject(office.entries(), reviewer="ann")
    before = office.desk.export("ONE")
    for correct in (
        lambda: corrections.change(answer, "weather", **by),
        lambda: corrections.withdraw(answer, **by),
        lambda: corrections.undo_rejection(rejection.id, **by),
    ):
        with pytest.raises(error):
            correct()
    assert office.desk.export("ONE") == before


def test_a_correction_acts_only_on_the_cases_that_were_seen(office):
    office.decide(unexplained("ONE"))
    answer = office.answer("cause", "weather").id
    seen = office.desk.corrections.reach(answer).seen
    office.decide(unexplained("TWO"))
    assert office.desk.corrections.change(answer, "technical", seen=seen, **BY_BOB).fault
    assert due(office.desk) == []


def test_a_rejection_is_undone_after_a_later_claim_has_used_part_of_its_limit(db):
    with insurer(db, BookingSystem()) as desk:
        set_role(desk.desk.ledger, "bob", "reviewer")
        desk.decide(claim("A", spent=300))
        entry = desk.desk.export("A")[0]["actions"][0]["entry"]
        desk.desk.review.reject([entry], reviewer="bob")
        desk.commit(claim("B", spent=320))

        assert ruling(desk.desk, "A", "rejection") == entry
        assert not desk.desk.corrections.undo_rejection(entry, **BY_BOB).fault


@pytest.fixture
def refund_answer(office):
    """Two passengers have each been refunded 50 EUR on this answer."""
    office.decide(unpriced_refund())
    answer = office.answer("refund", "50 EUR").id
    assert pay_all(office) == [eur(100)]
    return answer


def test_a_rise_in_a_sent_refund_sends_the_difference_once(office, refund_answer):
    office.desk.corrections.change(refund_answer, "120 EUR", **BY_BOB)
    assert due(office.desk) == ["140.00 EUR"]
    assert pay_all(office) == [eur(100), eur(140)]

    office.decide(unpriced_refund())
    assert (pay_all(office), asked(office.desk)) == ([eur(100), eur(140)], [])


@pytest.mark.parametrize("amount", ["20 EUR", "0 EUR"])
def test_a_fall_in_a_sent_refund_goes_to_a_person(office, refund_answer, amount):
    office.desk.corrections.change(refund_answer, amount, **BY_BOB)
    assert (pay_all(office), asked(office.desk)) == ([eur(100)], ["overpayment"])


def test_a_sent_refunds_withdrawn_answer_is_asked_again(office, refund_answer):
    office.desk.corrections.withdraw(refund_answer, **BY_BOB)
    assert (pay_all(office), asked(office.desk)) == ([eur(100)], ["refund"])


def test_a_later_export_does_not_price_a_sent_refund_again(office, refund_answer):
    office.decide(export(replace(ON_TIME, status="cancelled"), rows=[WANTS_A_REFUND]))
    assert pay_all(office) == [eur(100)]


@pytest.mark.parametrize(("corrected", "questions"), [("20 EUR", ["fee_charged"]), ("50.00 EUR", [])])
def test_a_correction_of_a_fee_that_was_charged_goes_to_a_person(office, corrected, questions):
    office.decide(export(ON_TIME, TOMORROW, rows=[booking("ZZ10", message="Please move me to flight ZZ14.")]))
    answer = office.answer("fee", "50 EUR").id
    pay_all(office)
    sent = list(office.airline.posts)

    office.desk.corrections.change(answer, "70 EUR", **BY_BOB)
    office.desk.corrections.change(answer, corrected, **BY_BOB)
    pay_all(office)

    assert (len(sent), office.airline.posts, asked(office.desk)) == (1, sent, questions)
