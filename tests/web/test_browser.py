"""The pages in Chromium, under their real Content-Security-Policy."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.browser import visiting
from tests.support.disruptions import WEATHER, booking, document, eur, flight
from tests.support.office import CANCELLED, LATE, export

expect.set_options(timeout=30_000)
pytestmark = [pytest.mark.usefixtures("db"), pytest.mark.parametrize("db", ["sqlite"], indirect=True)]

PAIR = [booking("ZZ10", "ONE"), booking("ZZ10", "TWO", passengers=2)]
STORM_LOG = document("remark", WEATHER, "storm-log", flight="ZZ10")
MARKUP = '"></pre><img src=x onerror="document.title=1"><script>document.title=1</script>{{7*7}}'


def keys(page, *pressed):
    page.wait_for_load_state()
    for key in pressed:
        page.keyboard.press(key)


def test_from_the_dashboard_to_a_conflict_its_answer_and_the_changed_rates(office, page):
    clear = replace(LATE, id="ZZ8", number="8")
    office.commit(export(LATE, clear, STORM_LOG, rows=[*PAIR, booking("ZZ8", "A"), booking("ZZ8", "B")]))
    page.reload()
    page.get_by_label("Domain").select_option("rebooking")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**domain=rebooking**")
    filtered, unresolved = page.url, page.locator("#unresolved .value")
    before = unresolved.inner_text()

    page.locator("#unresolved small a").first.click()
    page.get_by_role("link", name="TWO").click()
    expect(page.locator(".sides h3")).to_have_text(["a fault in the aircraft", "the weather"])
    expect(page.locator(".sides mark").last).to_contain_text("HEAVY SNOW")
    page.get_by_role("link", name="Question on cause").click()
    expect(page.locator("section", has=page.get_by_role("radio", name="a fault in"))).to_contain_text("750.00 EUR")
    keys(page, "1", "Enter")

    expect(page.get_by_role("status")).to_have_text("Answered for 2 cases.")
    expect(page.get_by_text("decided", exact=True)).to_have_count(2)
    page.goto(filtered)
    assert float(unresolved.inner_text().rstrip("%")) == 0 < float(before.rstrip("%"))


def test_approving_and_committing_by_keyboard_takes_enter(office, page):
    office.commit(export(LATE, rows=PAIR))
    page.goto("/review")
    keys(page, "p")
    page.wait_for_url("/review/approvals")
    keys(page, "j", "x", "Enter", "x", "j", "a")
    assert len(office.entries()) == 2
    keys(page, "Enter")
    expect(page.get_by_text("1 approved action waits for a commit")).to_be_visible()
    keys(page, "c", "Enter")
    expect(page.get_by_role("status")).to_contain_text("1 operation done")
    assert office.airline.paid() == [eur(500)]


def test_a_stale_page_cannot_approve_a_changed_proposal_and_needs_no_script(browser, office):
    office.decide(export(LATE))
    with visiting(browser, office.desk, "ann", java_script_enabled=False) as page:
        page.goto("/cases/ABC123")
        expect(page.get_by_text("pay 250.00 EUR").first).to_be_visible()
        office.decide(export(LATE, rows=[booking("ZZ10", passengers=3)]))
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("status")).to_contain_text("the proposal has changed")
        assert [approval.entry.due for approval in office.review.approvals()] == [eur(750)]

        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("status")).to_have_text("Approved 1 action.")


def test_markup_in_documents_names_and_notes_stays_text_and_fits_a_phone(office, page):
    log = document("remark", f"{WEATHER} {MARKUP}", MARKUP, flight="ZZ10")
    full = flight("ZZ12", "FRA-MAD", "14:00", "16:40", seats=1)
    office.decide(export(CANCELLED, full, log, rows=[booking("ZZ10", "ONE", message=MARKUP), PAIR[1]]))
    question = next(each for each in office.review.questions() if each.fact == "cause")
    page.set_viewport_size({"width": 375, "height": 700})

    def check(path):
        page.goto(path)
        assert MARKUP in page.locator("main").text_content()
        assert page.locator("main img, main script").count() == 0 and page.title() != "1"
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    for path in ("/review", f"/review/questions/{question.id}", "/cases/ONE"):
        check(path)
    office.answer("cause", "weather", note=MARKUP)
    for path in (f"/review/questions/{question.id}", "/cases/ONE"):
        check(path)
