"""Confirming what the default routes suggest, over HTTP and at the desk."""

import pytest
from playwright.sync_api import expect

from adjudica.router import Registry
from tests.support.booking_system import BookingSystem
from tests.support.browser import barriers, visiting
from tests.support.claims import claim, insurer, receipt
from tests.support.web import press, signed_in, text_of, with_token

HOSTILE = "Dinner <img src=x onerror=alert(document.title)>"


@pytest.fixture
def desk(tmp_path):
    db = f"sqlite:///{tmp_path / 'ledger.db'}"
    with BookingSystem() as system, insurer(db, system, registry=Registry.embedded()) as office:
        office.commit(claim("A", invoices=[receipt(**{HOSTILE: 100})]))
        yield office.desk


def about(desk, document):
    return next(question.id for question in desk.review.questions() if document in question.subject)


def given(desk):
    return {(each.name, each.value) for each in desk.corrections.of("A") if each.kind == "answer"}


def test_the_api_confirms_what_it_showed_once_and_only_for_a_reviewer(desk):
    api, url = with_token(desk), f"/api/v1/questions/{about(desk, 'receipt')}"
    question = api.get(url).json()
    shown = {each["fact"]: each for each in question["suggestions"]}
    assert "10 March 2026" in shown["date"]["quotes"][0]
    body = {"seen": question["seen"], "without": ["date"]}
    assert with_token(desk, "vic", "viewer").post(f"{url}/confirm", json=body).status_code == 403
    assert api.post(f"{url}/confirm", json=body | {"seen": "0" * 16}).status_code == 409
    assert api.post(f"{url}/confirm", json=body | {"without": ["dat"]}).status_code == 422
    assert given(desk) == set()
    assert [api.post(f"{url}/confirm", json=body).status_code for _ in range(2)] == [200, 409]
    assert given(desk) == {(name, each["value"]) for name, each in shown.items() if name != "date"}


def test_a_viewer_sees_the_suggestions_and_cannot_confirm_them(desk):
    viewer, question = signed_in(desk, "vic", "viewer"), about(desk, "receipt")
    page = viewer.get(f"/review/questions/{question}")
    assert "date 2026-03-10 10 March 2026" in text_of(page)
    assert "Confirm the" not in text_of(page)
    form = {"csrf": viewer.csrf, "seen": desk.review.version_token(question)}
    assert viewer.post(f"/review/questions/{question}/confirm", data=form).status_code == 403
    assert given(desk) == set()


def test_a_page_that_another_answer_has_overtaken_confirms_nothing(desk):
    client, question = signed_in(desk), about(desk, "receipt")
    page = client.get(f"/review/questions/{question}")
    other = next(each for each in desk.review.questions() if "receipt" in each.subject and each.id != question)
    desk.review.answer(other.id, "suggested", reviewer="ana")
    assert "Nothing was done" in press(client, page, "Confirm", without=other.fact).text
    assert len(given(desk)) == 1


def test_in_chromium_a_quote_is_text_and_two_keys_confirm_all_that_is_not_left_out(browser, desk):
    with visiting(browser, desk, "ana") as page:
        page.goto(f"/review/questions/{about(desk, 'receipt')}")
        expect(page.locator("form q", has_text=HOSTILE)).to_be_in_viewport()
        assert page.locator("main img").count() == 0
        page.get_by_label("Leave out date").check()
        page.keyboard.press("s")
        assert given(desk) == set()
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Confirmed for 1 case.", timeout=30_000)
    assert {"date", "currency"} & dict(given(desk)).keys() == {"currency"}


def test_a_scoped_fact_is_named_in_words(desk):
    assert "spent on: meals" in text_of(signed_in(desk).get(f"/review/questions/{about(desk, 'receipt')}"))


def test_the_note_goes_on_record_with_a_confirmation(browser, desk):
    with visiting(browser, desk, "ana") as page:
        page.goto(f"/review/questions/{about(desk, 'receipt')}")
        note = page.get_by_label("Note for the record")
        note.fill("Checked against the paper.")
        note.press("Enter")
        page.get_by_role("button", name="Confirm the suggestions").click()
        expect(page.get_by_text("ana answered")).to_contain_text("Checked against the paper.", timeout=30_000)


def test_a_case_that_waits_on_its_terms_says_nothing_to_the_contrary_and_has_no_barriers(browser, desk):
    with visiting(browser, desk, "ana") as page:
        page.goto("/cases/A")
        read = page.locator(".read")
        expect(read.locator(".fact", has_text="deductible ·").first).to_contain_text("not asked on its own")
        expect(read.locator(".fact[open]", has_text="terms ·")).not_to_contain_text("No reader made a claim")
        assert barriers(page) == []
        read.locator(".fact", has_text="terms ·").get_by_role("link", name="Go to the question").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Terms")
