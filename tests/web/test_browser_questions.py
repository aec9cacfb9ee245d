"""In Chromium, a question says why it is asked, and answering it loses neither the way nor what was typed."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, barriers, visiting
from tests.support.claims import STRIKE, claim, receipt, review
from tests.support.disruptions import WEATHER, booking, document, flight
from tests.support.office import LATE, export
from tests.support.rulings import asked, unexplained, unpriced_refund
from tests.support.wordings import READING, desk_with_terms, terms_id

expect.set_options(timeout=30_000)
pytestmark = [pytest.mark.usefixtures("db"), pytest.mark.parametrize("db", ["sqlite"], indirect=True)]

NOTE = "Rang the airport, مرحبا"
TWINS = [claim(id, invoices=[receipt(shop=shop)]) for id, shop in [("D1", "CAFE ROMA"), ("D2", "Cafe Roma")]]


@pytest.fixture
def page(browser, office):
    with visiting(browser, office.desk, "ann", viewport=PHONE) as page:
        yield page


def stranded(count):
    """The even bookings are from Newark to Boston, and the odd ones from Frankfurt to Lisbon."""
    routes = {"ZZ20": "EWR-BOS", "ZZ22": "FRA-LIS"}
    flights = [flight(id, route, "09:00", "11:40", cancelled=WEATHER) for id, route in routes.items()]
    return export(*flights, rows=[booking(list(routes)[n % 2], f"STR{n}") for n in range(count)])


def open_question(page, office, fact):
    page.goto(f"/review/questions/{next(each.id for each in office.review.questions() if each.fact == fact)}")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).press("Enter")
    page.wait_for_load_state()


def test_a_duplicate_shows_both_invoices_and_the_clause_and_leads_to_its_follow_up(office, page):
    office.decide(unexplained("ONE"))
    review(*TWINS, engine=office.desk)
    page.goto("/review")
    assert barriers(page) == []
    page.get_by_role("link", name="Duplicate invoice: D2").click()
    why = page.locator(".why")
    for words in ("CAFE ROMA", "Cafe Roma", "We repay any purchases"):
        expect(why).to_contain_text(words)
    expect(page.get_by_text("0.00 to 80.00 EUR at stake")).to_be_visible()
    assert barriers(page) == []

    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not finished yet")).to_be_visible()
    assert barriers(page) == []
    page.keyboard.press("n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Payable: D2")


def test_the_next_question_is_of_the_domain_that_was_chosen(office, page):
    office.decide(unexplained("ONE"))
    review(claim("A", incident=STRIKE), claim("B", incident=STRIKE), engine=office.desk)
    page.goto("/review?domain=insurance")
    page.get_by_role("link", name="Denial: A").click()
    page.get_by_role("radio", name="deny").check()
    press(page, "Answer for 1 case")
    page.get_by_role("link", name="Next question").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Denial: B")
    page.get_by_role("link", name="Back to the queue").click()
    page.wait_for_url("/review?domain=insurance")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_bad_answer_is_named_beside_its_box_and_the_note_outlives_every_preview(browser, office, scripts):
    office.decide(unpriced_refund())
    with visiting(browser, office.desk, "ann", viewport=PHONE, java_script_enabled=scripts) as page:
        open_question(page, office, "refund")
        box, note = page.get_by_label("Your answer"), page.get_by_label("Note for the record")
        note.fill(NOTE)
        box.fill("120 EUD")
        press(page, "See what it would do")
        expect(box).to_be_focused()
        expect(box).to_have_value("120 EUD")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        assert not scripts or barriers(page) == []

        for typed in ("120 EUR", "130 EUR"):
            box.fill(typed)
            press(page, "See what it would do")
        press(page, "Answer for 1 case")
        expect(page.get_by_text("ann answered 130.00 EUR")).to_contain_text(NOTE)


def test_a_stale_refusal_keeps_the_choice_and_the_note(office, page):
    office.decide(unexplained("ONE"))
    open_question(page, office, "cause")
    page.keyboard.press("1")
    page.get_by_label("Note for the record").fill(NOTE)
    office.decide(unexplained("ONE", "TWO"))
    press(page, "Answer for 1 case")
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.locator(".example")).to_contain_text("These 2 cases wait on this one fact")
    assert barriers(page) == []
    press(page, "Answer for 2 cases")
    expect(page.get_by_text("ann answered")).to_contain_text(NOTE)


def test_a_number_key_means_one_choice_whatever_the_candidates(office, page):
    office.decide(unexplained("ONE"))
    open_question(page, office, "cause")
    expect(page.locator("main")).not_to_contain_text("strike_own")
    key = page.locator("[type=radio][value=weather]").get_attribute("data-key")
    office.answer("cause", "weather")

    other = replace(LATE, id="ZZ8", number="8")
    office.decide(export(other, document("remark", WEATHER, flight="ZZ8"), rows=[booking("ZZ8", "TWO")]))
    open_question(page, office, "cause")
    expect(page.get_by_role("radio")).to_have_count(2)
    page.keyboard.press(key)
    expect(page.get_by_role("radio", checked=True)).to_have_attribute("value", "weather")

    page.get_by_label("Another answer").select_option("strike_own")
    press(page, "See what it would do")
    expect(page.get_by_role("radio", checked=True)).to_have_attribute("value", "strike_own")


def test_a_set_is_previewed_for_what_is_in_the_box_and_keeps_its_filter(office, page):
    office.decide(stranded(6))
    page.goto("/review")
    page.get_by_role("link", name="6 questions on journey").click()
    box = page.get_by_role("searchbox")
    box.fill("FRA-LIS")
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("3 questions on journey match “FRA-LIS”")
    assert barriers(page) == []

    box.fill("ewr \N{EN DASH} bos")
    page.get_by_role("radio", name="refund").check()
    press(page, "Preview for all")
    expect(page.get_by_role("heading", level=1)).to_have_text("Answer “refund” to 3 questions on journey, for EWR-BOS?")
    expect(page.locator("summary")).to_contain_text("on at most 3 flights", timeout=5_000)
    assert barriers(page) == []

    page.get_by_label("Note for the record").fill(NOTE)
    office.decide(stranded(8))
    press(page, "Answer for 3 cases")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")
    expect(page.get_by_label("Note for the record")).to_have_value(NOTE)
    press(page, "Answer for 4 cases")
    expect(box).to_have_value("ewr \N{EN DASH} bos")

    page.get_by_role("link", name="Show the whole set").click()
    expect(box).to_have_value("")
    page.wait_for_load_state()
    for key in ("j", "x", "3", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_contain_text("to 1 question on journey, for FRA-LIS?")
    assert asked(office.desk) == ["journey"] * 4


def test_a_correction_names_its_fault_beside_the_field(office, page):
    office.decide(unpriced_refund())
    office.answer("refund", "120 EUR")
    page.goto("/review/corrections?case=ABC123")
    assert barriers(page) == []
    page.get_by_role("link", name="Correct refund").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Correct refund: ABC123")
    answer, reason = page.get_by_label("The right answer"), page.get_by_label("Reason")
    answer.fill("12 EUR")
    reason.fill(" ")
    press(page, "See what it would do")
    expect(reason).to_be_focused()
    answer.fill("12 EUD")
    reason.fill(NOTE)
    press(page, "Correct it")
    expect(answer).to_be_focused()
    expect(answer).to_have_value("12 EUD")
    expect(reason).to_have_value(NOTE)
    assert barriers(page) == []


def test_a_corrections_preview_takes_the_focus(office, page):
    office.decide(unpriced_refund())
    office.answer("refund", "120 EUR")
    page.goto("/review/corrections?case=ABC123")
    page.get_by_role("link", name="Correct refund").click()
    page.get_by_label("The right answer").fill("130 EUR")
    page.get_by_label("Reason").fill(NOTE)
    press(page, "See what it would do")
    expect(page.get_by_role("heading", name="would do")).to_be_focused(timeout=5_000)


def test_a_spot_check_offers_every_choice_in_words_and_nothing_of_the_case(office, page):
    office.decide(export(LATE))
    office.desk.spot_checks.draw(1, reviewer="ann")
    page.goto("/review/spot-checks?task=entitlement")
    assert page.locator(".why, mark, option[selected]").count() == 0
    assert not any(each in page.locator("main").inner_text() for each in ("ABC123", "strike_own"))
    assert barriers(page) == []
    page.get_by_label("Cause").select_option("technical")
    press(page, "Record")
    expect(page.get_by_role("status")).to_contain_text("Cause: right")
    assert barriers(page) == []

    page.goto("/trust")
    page.get_by_text("Stop it deciding alone").first.click()
    page.get_by_label("Reason").first.fill(" ")
    with page.expect_navigation():
        page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_label("Reason").first).to_be_focused()
    assert barriers(page) == []


def test_a_bad_term_is_named_beside_its_field(browser, tmp_path):
    with (
        desk_with_terms(f"sqlite:///{tmp_path / 'ledger.db'}", READING) as desk,
        visiting(browser, desk, "ana", viewport=PHONE) as page,
    ):
        page.goto(f"/review/questions/{terms_id(desk)}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Terms: policy wording of A")
        limit = page.get_by_label("limit", exact=True)
        limit.fill("lots")
        press(page, "See what these terms would do")
        expect(limit).to_be_focused()
        expect(page.locator("#fault-limit")).to_be_in_viewport()
        assert barriers(page) == []
