"""The desk records only what it has previewed, leads to the case that counts, and says each thing once and truly."""

import re

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from adjudica.ledger import Policy, cases
from adjudica.ledger.figures import Filter, overview
from adjudica.rebooking import rebook
from adjudica.workflow import Desk
from tests.support.browser import DESKTOP, barriers, visiting
from tests.support.claims import review
from tests.support.disruptions import WEATHER, booking, document, shipped_rules
from tests.support.office import CANCELLED, LATE, LATER, export
from tests.support.rulings import UNEXPLAINED, due, unexplained, unpriced_refund
from tests.support.web import press, text_of
from tests.support.wordings import READING, claims_under_it, desk_with_terms, terms_id

NOT_SEEN = "Nothing was recorded: you had not seen what this answer would do"


def first_question(office, client, **query):
    return client.get(f"/review/questions/{office.review.questions()[0].id}", params=query)


def test_a_correction_is_recorded_only_as_it_was_previewed(office, client):
    office.decide(unpriced_refund())
    page = client.get(f"/review/corrections/{office.answer('refund', '50 EUR').id}")
    page = press(client, page, "See what it would do", answer="70 EUR", reason="A slip.")
    assert page.status_code == 200 and "140.00 EUR" in text_of(page)
    page = press(client, page, "Correct it", answer="90 EUR", reason="A slip.")
    assert NOT_SEEN in text_of(page) and "180.00 EUR" in text_of(page) and due(office.desk) == ["100.00 EUR"]
    press(client, page, "Correct it", answer="90 EUR", reason="A slip.")
    assert due(office.desk) == ["180.00 EUR"]


@pytest.mark.parametrize("sandbox_first", [True, False])
def test_a_reference_leads_to_the_real_case_and_not_to_its_sandbox_copy(office, client, sandbox_first):
    def try_out():
        rebook(export(LATE), engine=Desk(office.desk.ledger, office.desk.registry), rules=shipped_rules())

    if sandbox_first:
        try_out()
    [real] = office.decide(export(LATE)).cases
    if not sandbox_first:
        try_out()
    found, copy = cases.find(office.desk.ledger, "ABC123")
    assert found.id == real.key
    assert text_of(client.get("/cases/ABC123")) == text_of(client.get(f"/cases/{real.key}"))
    assert client.get(f"/cases/{copy.id}").status_code == 200
    assert set(re.findall(r"\?case=(\w+)", client.get("/review/corrections?case=ABC123").text)) == {real.key}


def test_a_payment_behind_a_rejected_change_counts_as_held_until_that_is_undone(office, client):
    def meal():
        [money] = overview(office.desk.ledger, Filter()).money
        return [state for state, total in money.totals.items() if total.amount == 15]

    office.restart(Policy(approve_all=True))
    office.decide(export(CANCELLED, LATER, vouchers={"meal": "15 EUR"}))
    rebooking, _ = office.entries()
    office.review.reject([rebooking], reviewer="ann")
    office.approve_all()
    page = text_of(client.get("/"))
    assert meal() == ["held"] and "Held: 15.00 EUR in 1 payment" in page and "Send what is ready" not in page

    office.desk.corrections.undo_rejection(rebooking, reviewer="ann", reason="A slip.")
    office.approve_all()
    assert meal() == ["unsent"] and "Send what is ready" in text_of(client.get("/"))


def test_the_queue_gives_the_stake_as_a_bound_or_says_that_it_is_not_known(office, client):
    office.decide(unpriced_refund())
    office.decide(unexplained("ONE"))
    stakes = re.findall(r'data-label="At stake, at most">([^<]*)', client.get("/review").text)
    assert sorted(stakes) == ["250.00 EUR", "not known"]


def test_a_stake_says_how_many_cases_it_covers_if_some_have_no_figure(office, client):
    unsure = booking("ZZ10", "TWO", message="If nothing works out, perhaps a refund would do.")
    office.decide(export(UNEXPLAINED, rows=[booking("ZZ10", "ONE"), unsure]))
    [cause] = (each for each in office.review.questions() if each.fact == "cause")
    assert (cause.cases, cause.cases_with_money) == (2, 1)
    assert "250.00 EUR (in 1 of its 2 cases)" in text_of(client.get("/review"))


def test_a_question_shows_each_source_once_and_loads_its_case_sparingly(office, client):
    office.decide(export(LATE, document("remark", WEATHER, "storm-log", flight="ZZ10")))
    url, statements = first_question(office, client).url, []

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        page = client.get(url)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    assert "Source: storm-log" in page.text and "<figcaption" not in page.text
    assert sum("FROM cases JOIN decisions" in each for each in statements) <= 3


def test_the_terms_have_one_name_and_all_of_them_are_shown_before_the_button_that_signs(browser, tmp_path):
    with (
        desk_with_terms(f"sqlite:///{tmp_path / 'ledger.db'}", READING) as desk,
        visiting(browser, desk, "ana", viewport=DESKTOP) as page,
    ):
        review(*claims_under_it("0/77"), engine=desk)
        page.goto("/review")
        name = page.locator("[data-row]").inner_text()
        page.goto(f"/review/questions/{terms_id(desk)}")
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        offer = page.get_by_role("region", name="Suggested")
        expect(offer).to_contain_text(re.compile(r"deductible 20\.00 EUR.*limit 300\.00 EUR.*Confirm", re.DOTALL))
        assert page.locator(".worksheet form").evaluate("form => form.scrollHeight == form.clientHeight")
        assert barriers(page) == []
