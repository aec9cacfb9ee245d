"""In Chromium, what is typed or ticked stays until its action succeeds, and reaches nobody and nothing else."""

import pytest
from playwright.sync_api import expect

from adjudica.ledger import set_role
from tests.support.browser import press, sign_in, visiting
from tests.support.disruptions import booking, flight
from tests.support.earning import Deployment
from tests.support.office import CANCELLED, LATE, export
from tests.support.rulings import unexplained, unpriced_refund

expect.set_options(timeout=30_000)
pytestmark = [pytest.mark.usefixtures("db"), pytest.mark.parametrize("db", ["sqlite"], indirect=True)]

NOTE = "Rang operations: مؤكد"
APPROVALS = "/review/approvals"


def late(*references, **more):
    return export(LATE, rows=[booking("ZZ10", reference, **more) for reference in references])


def note(page):
    return page.get_by_label("Note for the record")


def ticks(page):
    return page.locator("[name=ticked]")


def ticked(page):
    return [tick.is_checked() for tick in ticks(page).all()]


def stored(page):
    return page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def start_approving(page, office):
    office.decide(late("ONE"))
    page.goto(APPROVALS)
    note(page).fill(NOTE)
    ticks(page).check()


def test_a_stale_page_keeps_the_note_but_no_tick_for_a_changed_proposal_and_success_clears_it(office, page):
    start_approving(page, office)
    office.decide(late("ONE", passengers=3))
    press(page, "Approve ticked")
    expect(page.get_by_text("Nothing was done")).to_be_focused()
    assert (note(page).input_value(), ticked(page)) == (NOTE, [False])

    ticks(page).check()
    press(page, "Approve ticked")
    assert NOTE in office.desk.explain("ONE")
    assert NOTE not in stored(page) and "ticked" not in stored(page)


def test_ticks_survive_paging_and_only_those_shown_are_acted_on(office, page):
    office.decide(late(*"ABCD"))
    page.goto(f"{APPROVALS}?size=2")
    ticks(page).nth(1).check()
    page.goto(f"{APPROVALS}?size=2&page=2")
    expect(page.get_by_text("1 row that you ticked")).to_be_visible()
    assert ticked(page) == [False, False]
    ticks(page).nth(0).check()
    before = office.entries()
    press(page, "Approve ticked")
    assert office.entries() == [before[0], before[1], before[3]]

    page.goto(f"{APPROVALS}?size=2")
    assert ticked(page) == [False, True]
    page.get_by_role("button", name="Start afresh").click()
    page.reload()
    assert ticked(page) == [False, False]


def test_back_puts_a_tick_on_its_own_row_though_the_rows_have_moved(office, page):
    office.decide(late(*"ABC"))
    page.goto(APPROVALS)
    ticks(page).nth(1).check()
    page.goto("/operations")
    office.review.approve(office.entries()[:1], reviewer="ann")
    page.go_back()
    assert ticked(page) == [True, False]


def test_a_rows_own_button_leaves_the_ticks_of_other_rows(office, page):
    office.decide(late(*"AB"))
    page.goto(APPROVALS)
    ticks(page).nth(1).check()
    press(page, "Approve", page.locator("tr", has=page.locator("[name=ticked]")).first)
    assert ticked(page) == [True]


def test_a_set_keeps_its_ticks_and_note_through_cancel_and_a_second_preview(office, page):
    full = flight("ZZ12", "FRA-MAD", "14:00", "16:40", seats=0)
    office.decide(export(CANCELLED, full, rows=[booking("ZZ10", f"B{n}") for n in range(6)]))
    page.goto(f"/review/sets/{office.review.questions()[0].id}")
    ticks(page).nth(2).check()
    page.locator("[type=radio][value=refund]").check()
    press(page, "Preview for those ticked")
    note(page).fill(NOTE)
    page.get_by_role("link", name="Cancel").click()
    expect(ticks(page).nth(2)).to_be_checked()
    press(page, "Preview for those ticked")
    expect(note(page)).to_have_value(NOTE)

    press(page, "Answer for 1 case")
    assert len(office.review.questions()) == 5
    assert NOTE not in stored(page) and "ticked" not in stored(page) and "refund" not in stored(page)


def test_a_bad_answer_is_announced_and_kept_even_after_leaving_and_coming_back(office, page):
    office.decide(unpriced_refund())
    page.goto(f"/review/questions/{office.review.questions()[0].id}")
    box = page.locator("[name=typed]")
    box.fill("120.50 EUR")
    press(page, "See what it would do")
    note(page).fill(NOTE)
    box.fill("lots")
    press(page, "See what it would do")
    expect(page.locator("[role=alert]:focus, [aria-invalid=true]:focus")).to_be_in_viewport()

    page.goto("/operations")
    page.go_back()
    expect(box).to_have_value("lots")
    box.fill("120.50 EUR")
    press(page, "See what it would do")
    expect(note(page)).to_have_value(NOTE)


def test_a_note_can_still_be_copied_when_a_colleague_has_answered(office, page):
    office.decide(unexplained("ONE"))
    page.goto(f"/review/questions/{office.review.questions()[0].id}")
    page.locator("[type=radio][value=technical]").check()
    note(page).fill(NOTE)
    office.answer("cause", "weather")
    press(page, "Answer for 1 case")
    expect(page.get_by_text(NOTE)).to_have_count(1)


def test_an_ended_session_does_nothing_says_so_and_keeps_the_draft_for_the_same_user(office, page):
    start_approving(page, office)
    office.wait(13)
    press(page, "Approve ticked")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")
    assert len(office.entries()) == 1

    sign_in(page, office.desk, "ann")
    assert (note(page).input_value(), ticked(page)) == (NOTE, [True])


def test_the_next_user_of_the_browser_gets_no_draft(office, page):
    start_approving(page, office)
    office.wait(13)
    set_role(office.desk.ledger, "omar", "reviewer")
    sign_in(page, office.desk, "omar")
    assert NOTE not in stored(page)
    page.go_back()
    page.go_back()
    assert (note(page).input_value(), ticked(page)) == ("", [False])


def test_signing_out_in_one_tab_drops_the_drafts_of_all(office, page):
    start_approving(page, office)
    other = page.context.new_page()
    other.goto(APPROVALS)
    note(other).fill(NOTE)
    press(other, "Sign out")
    expect(note(page)).to_have_value("")
    assert NOTE not in stored(page) + stored(other)


def test_an_answer_to_one_spot_check_never_fills_the_field_of_another(browser, tmp_path):
    with Deployment(f"sqlite:///{tmp_path / 'ledger.db'}", {"a": {}}) as shop:
        shop.submit(3)
        with visiting(browser, shop.desk, "ann") as page:
            page.goto("/review/spot-checks")
            answer = page.locator("[name=answer]")
            answer.fill("12 EUR")
            page.reload()
            expect(answer).to_have_value("12 EUR")

            colleague = page.context.new_page()
            colleague.goto("/review/spot-checks")
            colleague.locator("[name=answer]").fill("not stated")
            press(colleague, "Record")
            assert "not stated" not in stored(colleague)
            page.reload()
            expect(answer).to_have_value("")
