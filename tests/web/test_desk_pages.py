"""The review desk, worked through its forms with no script."""

import re
from dataclasses import replace

import pytest

from adjudica.ledger import approvals
from tests.support.disruptions import VAGUE, booking, eur, flight
from tests.support.office import CANCELLED, LATE, LATER, export
from tests.support.web import press, text_of

UNEXPLAINED = replace(LATE, remark=VAGUE)
PAIR = [booking("ZZ10", "ONE"), booking("ZZ10", "TWO", passengers=2)]
FULL = flight("ZZ12", "FRA-MAD", "14:00", "16:40", seats=0)
STRANDED = [booking("ZZ10", f"B{n}", passengers=1 + n % 2) for n in range(6)]


def follow(client, page, prefix):
    return client.get(re.search(f'href="({prefix}[^"]*)"', page.text)[1])


def first_question(client):
    return follow(client, client.get("/review"), "/review/questions/")


def test_a_reviewer_sees_what_each_answer_does_then_answers_approves_and_commits(office, client):
    office.commit(export(UNEXPLAINED, rows=PAIR))
    page = first_question(client)
    assert "compensate needs approval 2 750.00 EUR" in text_of(page) and "nothing is owed 2" in text_of(page)

    answered = text_of(press(client, page, "Answer for 2 cases", answer="technical", note="per the log"))
    assert "rita answered a fault in the aircraft" in answered
    assert "per the log" in answered and answered.count("decided") == 2

    approved = press(client, client.get("/review/approvals"), "Approve the 2 listed (750.00 EUR)")
    assert "Not sent yet. 2 approved actions wait for a commit" in text_of(approved) and not office.airline.paid()
    committed = text_of(press(client, approved, "Commit"))
    assert "2 operations done" in committed and "Not sent yet" not in committed
    assert [office.airline.paid(name) for name in ("ONE", "TWO")] == [[eur(250)], [eur(500)]]


def test_questions_are_ordered_by_deadline_then_people_then_money(office):
    early = flight("ZZ8", "FRA-MAD", "08:00", "10:40", cancelled=VAGUE)
    others = [replace(CANCELLED, remark=VAGUE, id=f"ZZ{n}", number=str(n)) for n in (20, 40)]
    others += [
        flight("ZZ30", "FRA-LIS", "09:00", "11:10", cancelled=VAGUE),
        flight("ZZ32", "FRA-LIS", "14:00", "16:10"),
    ]
    rows = [booking("ZZ20", "CHEAP", fare=eur(1000)), booking("ZZ30", "DEAR", fare=eur(90)), booking("ZZ8", "EARLY")]
    office.decide(export(early, *others, LATER, rows=[*rows, booking("ZZ40", "MANY", passengers=2, fare=eur(1))]))
    listed = office.review.questions()
    assert [q.first_case.split("-")[0] for q in listed] == ["EARLY", "MANY", "DEAR", "CHEAP"]
    assert listed[2].money == (eur(400),)


@pytest.mark.parametrize("change", ["another case", "another answer"])
def test_a_stale_page_does_not_answer(office, client, change):
    office.decide(export(UNEXPLAINED, rows=PAIR[:1]))
    page = first_question(client)
    if change == "another case":
        office.decide(export(UNEXPLAINED, rows=PAIR))
    else:
        office.answer("cause", "weather")
    assert "Nothing was done" in text_of(press(client, page, "Answer", answer="technical"))
    assert office.entries() == []


def test_a_stale_page_neither_approves_a_changed_amount_nor_commits_more_than_it_showed(office, client):
    office.decide(export(LATE, rows=[booking("ZZ10", "SHOWN")]))
    office.approve_all()
    office.decide(export(LATE))
    page = client.get("/review/approvals")
    office.decide(export(LATE, rows=[booking("ZZ10", passengers=3), booking("ZZ10", "NEW")]))
    assert "the proposal has changed" in text_of(press(client, page, "Approve the 1 listed"))
    office.review.approve(office.entries()[:1], reviewer="ann")
    assert "Nothing was sent" in text_of(press(client, page, "Commit"))
    assert len(office.entries()) == 1 and not office.airline.applied


def test_ticked_entries_are_rejected_and_the_rest_are_paged(office, client):
    office.decide(export(LATE, rows=STRANDED))
    first, *rest = office.entries()
    page = client.get("/review/approvals?size=2&page=2")
    assert "3–4 of 6" in text_of(page)
    assert "Tick at least one" in text_of(press(client, page, "Reject ticked"))
    assert "Rejected 1 action" in text_of(press(client, page, "Reject ticked", ticked=first))
    assert set(rest) <= set(office.entries()) and first not in office.entries()
    assert "of 5" in text_of(client.get("/review/approvals?size=2&page=99999999999999999999"))


def test_a_typed_answer_is_previewed_before_it_can_be_given(office, client):
    office.decide(export(UNEXPLAINED))
    url = first_question(client).url
    wrong = client.get(url, params={"answer": "gremlins"})
    assert wrong.status_code == 422 and "'gremlins' is not one of" in text_of(wrong)
    assert re.search(r'value="Technical"[^>]* checked', client.get(url, params={"answer": "Technical"}).text)


def test_one_answer_goes_to_a_previewed_set_of_like_questions(office, client):
    office.decide(export(CANCELLED, FULL, rows=STRANDED))
    queue = client.get("/review")
    assert "6 questions on journey" in text_of(queue) and "/review/questions/" not in queue.text
    listing = follow(client, queue, "/review/sets/")

    pairs = press(client, listing, "Preview for all", answer="refund", text="party of 2")
    assert "refund needs approval 3 1,200.00 EUR" in text_of(pairs) and len(office.review.questions()) == 6
    assert "Answered “refund” for 3 cases" in text_of(press(client, pairs, "Answer"))

    *ticked, left = [question.id for question in office.review.questions()]
    press(client, press(client, listing, "Preview for those", answer="handled", ticked=ticked), "Answer for 2")
    assert [question.id for question in office.review.questions()] == [left]


def test_a_set_that_has_grown_is_not_answered(office, client):
    office.decide(export(CANCELLED, FULL, rows=STRANDED[:5]))
    preview = press(client, follow(client, client.get("/review"), "/review/sets/"), "Preview for all", answer="refund")
    office.decide(export(CANCELLED, FULL, rows=STRANDED))
    assert "Nothing was done" in text_of(press(client, preview, "Answer"))
    assert len(office.review.questions()) == 6


def test_facts_with_evidence_of_their_own_are_never_answered_in_bulk(office):
    other = replace(UNEXPLAINED, id="ZZ8", number="8")
    office.decide(export(UNEXPLAINED, other, rows=[*PAIR, booking("ZZ8", "OTHER")]))
    asked = [question.id for question in office.review.questions()]
    assert office.review.answer_all(asked, "technical", reviewer="ann").fault
    assert len(office.review.questions()) == 2


def test_an_unknown_outcome_is_listed_and_resolved_once(office, client):
    office.airline.fail("drop", times=float("inf"))
    office.commit(export(CANCELLED, LATER))
    page = client.get("/operations")
    assert "ABC123" in text_of(page) and "1 unknown" in text_of(press(client, page, "Ask the system again"))
    assert "Recorded as done" in text_of(press(client, page, "Resolve", happened="true"))
    assert "settled already" in text_of(press(client, page, "Resolve", happened="false"))
    assert office.desk.unsettled() == []


def test_a_question_with_many_cases_previews_the_choice_that_is_picked(office, client):
    office.decide(export(UNEXPLAINED, rows=[booking("ZZ10", f"B{n}") for n in range(80)]))
    page = first_question(client)
    assert "Answer for" not in page.text and '?answer=technical"' in page.text

    picked = client.get(page.url.copy_with(params={"answer": "technical"}))
    assert text_of(picked).count("Settles") == 1 and "Settles 80 of 80 cases" in text_of(picked)
    assert "Answered for 80 cases" in text_of(press(client, picked, "Answer for 80 cases", answer="technical"))


def test_long_lists_of_actions_are_counted_only_as_far_as_is_asked(office, client, monkeypatch):
    for limit in ("queue.COUNTED_UNSENT", "queue.COUNTED_APPROVALS", "approvals.COUNTED_APPROVALS"):
        monkeypatch.setattr(f"adjudica.web.{limit}", 2)
    office.decide(export(LATE, rows=STRANDED))
    assert "Approvals (2+)" in text_of(client.get("/review/approvals?size=1"))
    assert "6\N{EN DASH}6 of 6 " in text_of(client.get("/review/approvals?size=1&page=6"))

    office.review.approve(office.entries(), reviewer="ann")
    page = client.get("/review")
    assert "More than 2 actions wait for a commit" in text_of(page) and "/operations/commit" not in page.text
    press(client, follow(client, page, r"/operations\?"), "Commit")
    assert len(office.airline.paid()) == 6


def test_a_crash_logs_where_it_happened_and_no_text(office, client, monkeypatch, caplog):
    secret = "what a passenger wrote"
    monkeypatch.setattr(approvals, "requeue_lapsed", lambda ledger: {}[secret])
    page = client.get("/review")
    assert page.status_code == 500 and "The server failed" in text_of(page)
    assert "queue_page failed with KeyError" in caplog.text and secret not in caplog.text + page.text


def test_a_cases_badges_are_separate_words(office, client):
    office.decide(export(CANCELLED, LATER))
    assert re.search(r"not sent yet</span>\s+<span[^>]*>provisional", client.get("/cases").text)
