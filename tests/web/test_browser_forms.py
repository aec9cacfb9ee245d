"""In Chromium, every form acts on exactly what its page showed, once, and reports what really happened."""

import httpx
import pytest
from playwright.sync_api import expect

from adjudica.ledger import credentials
from tests.support.booking_system import BookingSystem
from tests.support.browser import serving, visiting
from tests.support.claims import STRIKE, claim, insurer
from tests.support.disruptions import booking, eur
from tests.support.office import LATE, export
from tests.support.rulings import asked, due, on_record, replays, unexplained, unpriced_refund

expect.set_options(timeout=30_000)

REASON = "Rang operations."
THREE = export(LATE, rows=[booking("ZZ10", reference) for reference in ("ONE", "TWO", "THREE")])


@pytest.fixture
def page(browser, office):
    with visiting(browser, office.desk, "ann") as page:
        yield page


def button(page, name):
    return page.get_by_role("button", name=name)


def open_question(page, office):
    page.goto(f"/review/questions/{office.review.questions()[0].id}")


def preview(page, typed):
    page.get_by_label("Your answer").fill(typed)
    with page.expect_navigation():
        button(page, "See what it would do").click()


def press_twice(page, target):
    """The browser gives up the first request, which the server has had, and shows the reply to the second."""
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}

    def deliver_twice(route):
        request = route.request
        first = httpx.post(request.url, content=request.post_data, headers=request.headers, cookies=cookies, timeout=30)
        route.continue_()
        assert first.is_redirect

    page.route("**/*", deliver_twice, times=1)
    target.click()


def test_what_is_in_the_box_is_what_is_answered(office, page):
    office.decide(unpriced_refund())
    open_question(page, office)
    preview(page, "12050 EUR")
    page.get_by_label("Your answer").fill("120.50 EUR")
    expect(page.get_by_text("24,100.00 EUR")).to_be_hidden()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    button(page, "Answer for 1 case").click()
    expect(page.get_by_text("ann answered 120.50 EUR")).to_be_visible()
    assert due(office.desk) == ["241.00 EUR"]


def test_a_confirmation_is_for_the_figure_that_it_names(office, page):
    office.decide(unpriced_refund())
    open_question(page, office)
    preview(page, "1205 EUR")
    page.get_by_label("I have checked it").check()
    page.get_by_label("Your answer").fill("12050 EUR")
    button(page, "Answer for 1 case").click()
    expect(page.get_by_text("12050.00 EUR is far above the 200.00 EUR at stake")).to_be_visible()
    assert asked(office.desk) == ["refund"]

    page.get_by_label("I have checked it").check()
    button(page, "Answer for 1 case").click()
    expect(page.get_by_role("status")).to_have_text("Answered for 1 case.")
    assert due(office.desk) == ["24100.00 EUR"]


def test_a_slip_in_the_box_is_named_and_nothing_is_stored(office, page):
    office.decide(unpriced_refund())
    open_question(page, office)
    for slip, words in {"121 EUD": "not a known currency", "999999999999999 EUR": "too large"}.items():
        preview(page, "120,50 EUR")
        page.get_by_label("Your answer").fill(slip)
        button(page, "Answer for 1 case").click()
        expect(page.get_by_role("alert")).to_contain_text(words)
    assert asked(office.desk) == ["refund"]


@pytest.mark.parametrize(("verb", "notice"), [("Approve", "Approved 1 action."), ("Reject", "Rejected 1 action.")])
def test_a_second_click_does_not_rule_on_the_row_that_has_moved_up(office, page, verb, notice):
    office.decide(THREE)
    page.goto("/review/approvals")
    page.get_by_role("button", name=verb, exact=True).first.click()
    expect(page.get_by_role("status")).to_have_text(notice)
    page.wait_for_load_state()
    next_row = page.get_by_role("button", name=verb, exact=True).first.bounding_box()
    # The page's pause after a ruling is replayed and held at 400 ms, whatever the machine's speed.
    page.evaluate(
        """() => {
            const pause = document.querySelector(".settling");
            pause.replaceWith(pause.cloneNode());
            document.getAnimations().forEach((each) => { each.pause(); each.currentTime = 400; });
        }"""
    )
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.mouse.click(next_row["x"] + 5, next_row["y"] + 5)
    page.goto("/review/approvals")
    assert (posts, len(office.entries())) == ([], 2)


def test_a_double_click_on_answer_reports_the_answer(office, page):
    office.decide(unexplained("ONE", "TWO"))
    open_question(page, office)
    page.get_by_role("radio", name="a fault in the aircraft").check()
    press_twice(page, button(page, "Answer for 2 cases"))
    expect(page.get_by_role("status")).to_have_text("Answered for 2 cases.")


def test_a_double_click_on_commit_reports_the_payments(office, page):
    office.decide(THREE)
    office.approve_all()
    page.goto("/operations")
    press_twice(page, button(page, "Commit 3 actions"))
    expect(page.get_by_role("status")).to_contain_text("3 operations done.")
    assert office.airline.paid() == [eur(250)] * 3


def test_a_double_click_on_sign_in_signs_in(browser, office):
    with serving(office.desk) as url, browser.new_page() as page:
        page.goto(credentials.link(office.desk.ledger, "ann", url))
        press_twice(page, button(page, "Sign in as ann"))
        expect(button(page, "Sign out")).to_be_visible()


def test_commit_sends_nothing_that_took_the_place_of_what_was_shown(office, page):
    office.decide(THREE)
    shown, other, _ = office.entries()
    office.review.approve([shown], reviewer="ann")
    page.goto("/operations")
    office.review.reject([shown], reviewer="ann")
    office.review.approve([other], reviewer="ann")
    button(page, "Commit 1 action").click()
    expect(page.get_by_role("status")).to_contain_text("Nothing was sent")
    assert office.airline.posts == []


def test_a_paid_claim_with_a_new_payee_shows_who_was_paid_and_a_question(browser, db):
    with insurer(db, BookingSystem()) as desk, visiting(browser, desk.desk, "ana") as page:
        desk.commit(claim())
        desk.commit(claim(payee="ACC-NEW"))
        page.goto("/cases/A")
        proposal = page.locator("section", has=page.get_by_role("heading", name="Proposal"))
        expect(proposal).to_contain_text("Paid 80.00 EUR to ACC-A")
        expect(proposal.get_by_role("link", name="Question on")).to_be_visible()
        expect(proposal).not_to_contain_text("To ACC-NEW")


def open_correction(page, case, name):
    page.goto(f"/cases/{case}")
    page.get_by_role("link", name="Correct an answer or a fact").click()
    page.get_by_role("link", name=f"Correct {name}").click()
    page.get_by_label("Reason").fill(REASON)


def test_an_answer_is_corrected_from_its_page(office, page):
    office.decide(unpriced_refund())
    answer = office.answer("refund", "12050 EUR", confirmed=True).id
    page.goto(f"/review/questions/{answer}")
    page.get_by_role("link", name="Correct it").click()
    page.get_by_label("Reason").fill(REASON)
    page.get_by_label("The right answer").fill("1205 EUR")
    button(page, "See what it would do").click()
    expect(page.get_by_role("alert")).to_contain_text("far above")

    page.get_by_label("The right answer").fill("120,50 EUR")
    button(page, "Correct it for 1 case").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was recorded")
    page.wait_for_load_state()
    press_twice(page, button(page, "Correct it for 1 case"))

    expect(page.get_by_role("status")).to_contain_text("for 1 case.")
    expect(page.locator(".timeline")).to_contain_text(REASON)
    assert due(office.desk) == ["241.00 EUR"]
    assert on_record(office.desk, "ABC123", "ann", REASON) and replays(office.desk)


def test_a_correction_is_refused_when_more_cases_rest_on_the_answer_than_were_shown(office, page):
    office.decide(unexplained("ONE"))
    office.answer("cause", "technical")
    open_correction(page, "ONE", "cause")
    office.decide(unexplained("TWO"))
    button(page, "Open it again").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")
    assert asked(office.desk) == []

    button(page, "Open it again").click()
    expect(page.get_by_role("status")).to_have_text("Opened again for 2 cases.")
    assert (asked(office.desk), due(office.desk)) == (["cause"], [])


def test_a_fact_that_is_disputed_after_the_payment_shows_the_overpayment(office, page):
    office.decide(export(LATE))
    office.approve_all()
    office.desk.commit_stored()
    open_correction(page, "ABC123", "cause")
    page.get_by_label("The right answer").select_option("weather")
    button(page, "See what it would do").click()
    expect(page.locator("main")).to_contain_text("250.00 EUR was paid for compensation, and nothing is now owed")
    button(page, "Correct it for 1 case").click()
    expect(page.get_by_role("link", name="Question on overpayment")).to_be_visible()
    expect(page.locator(".timeline")).to_contain_text("after a correction.")
    assert on_record(office.desk, "ABC123", "ann", REASON) and replays(office.desk)


def test_a_rejection_is_undone_on_its_case(office, page):
    office.decide(export(LATE))
    office.review.reject(office.entries(), reviewer="ann")
    page.goto("/cases/ABC123")
    page.locator("form", has=button(page, "Undo the rejection")).get_by_label("Reason").fill(REASON)
    button(page, "Undo the rejection").click()
    expect(page.get_by_role("status")).to_contain_text("The rejection is undone")
    assert due(office.desk) == ["250.00 EUR"]
    assert on_record(office.desk, "ABC123", "ann", REASON)


def test_a_denial_is_reopened_on_a_phone(browser, db):
    phone = {"viewport": {"width": 375, "height": 700}}
    with insurer(db, BookingSystem()) as desk, visiting(browser, desk.desk, "ana", **phone) as page:
        desk.commit(claim(incident=STRIKE))
        desk.answer("denial", "deny")
        open_correction(page, "A", "denial")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        button(page, "Open it again").click()
        expect(page.get_by_role("link", name="Question on denial")).to_be_visible()
        assert on_record(desk.desk, "A", "ana", REASON)
