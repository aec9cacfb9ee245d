"""A wording's terms at the desk and over HTTP."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, chromium, visiting
from tests.support.claims import review
from tests.support.web import press, signed_in, text_of, with_token
from tests.support.wordings import DISSENT, DRAFT, READING, claims_under_it, desk_with_terms, due, terms_id

PREVIEW, SIGN = "See what these terms would do", "Sign these terms"


@pytest.fixture
def db(tmp_path):
    return f"sqlite:///{tmp_path}/ledger.db"


@pytest.fixture
def desk(db):
    with desk_with_terms(db, READING) as desk:
        yield desk


def fields(**changed):
    return {f"term.{name}": text for name, text in (DRAFT | changed).items()}


def opened(desk, *user):
    client = signed_in(desk, *user)
    return client, client.get(f"/review/questions/{terms_id(desk)}")


def test_one_press_confirms_and_no_page_shows_json(desk):
    client, page = opened(desk)
    queue = client.get("/review")
    assert "The pot holds EUR 300 page 3 read by a" in text_of(page) and "160.00 EUR" in text_of(page)

    answered = press(client, page, "Confirm as suggested", **fields())

    assert due(desk) == ["80.00 EUR"] * 2 and "limit 300.00 EUR" in text_of(answered)
    others = [client.get(url) for url in ("/cases/A", "/review/corrections?case=A")]
    assert all("limit = 300.00 EUR" in text_of(each) for each in others)
    assert not any('{"' in text_of(each) for each in (queue, page, answered, *others))


def test_only_the_terms_that_were_shown_are_signed(desk):
    client, page = opened(desk)
    page = press(client, page, "Confirm as suggested", **fields(deductible="€12,50"))
    assert "not the terms that were shown" in text_of(page) and "12.50 EUR was 20.00 EUR" in text_of(page)
    page = press(client, page, SIGN, **fields(deductible="5 EUR"))
    assert due(desk) == [] and "190.00 EUR" in text_of(page)

    press(client, page, SIGN, **fields(deductible="5 EUR"))
    assert due(desk) == ["95.00 EUR"] * 2


def test_each_fault_stands_beside_its_field_and_nothing_typed_is_lost(desk):
    client, page = opened(desk)
    page = press(client, page, PREVIEW, note="Half done", **fields(limit="lots", **{"cap:day": "<b>"}))
    assert page.status_code == 422
    for kept in ('id="fault-limit"', 'id="fault-cap:day"', 'value="lots"', 'value="&lt;b&gt;"', 'value="Half done"'):
        assert kept in page.text
    assert 'id="fault-benefit_hours"' in press(client, page, PREVIEW, **fields(benefit_amount="5 EUR")).text


def test_a_term_that_readers_dispute_is_not_settled_by_a_blank(db):
    with desk_with_terms(db, READING, DISSENT) as desk:
        client, page = opened(desk)
        assert "20.00 EUR You chip in EUR 20 page 3 read by a 300.00 EUR EUR 300 page 3 read by b" in text_of(page)
        assert "Confirm" not in text_of(page)
        assert 'id="fault-deductible"' in press(client, page, PREVIEW, **fields(deductible="")).text

        none = fields(deductible="not stated")
        press(client, press(client, page, PREVIEW, **none), SIGN, **none)
        assert due(desk) == ["100.00 EUR"] * 2


def test_an_overtaken_page_signs_nothing_and_keeps_the_edit(desk):
    (client, page), edited = opened(desk), fields(limit="70 EUR")
    page = press(client, page, PREVIEW, **edited)
    review(*claims_under_it("C"), engine=desk)
    page = press(client, page, SIGN, **edited)
    assert due(desk) == [] and "have changed" in text_of(page) and "for 3 cases" in text_of(page)

    desk.review.answer(terms_id(desk), "suggested", reviewer="ana")
    page = press(client, page, SIGN, **edited)
    assert due(desk) == ["80.00 EUR"] * 3 and "someone has answered" in text_of(page)
    press(client, page, SIGN, reason="Page 3.", **edited)
    assert due(desk) == ["70.00 EUR"] * 3


def test_accepted_terms_are_corrected_and_withdrawn_in_the_same_editor(db):
    with desk_with_terms(db, READING, READING) as desk:
        client, url = signed_in(desk), f"/review/corrections/{terms_id(desk)}?case=A"
        assert '{"' not in text_of(client.get("/cases/A"))
        long = fields(limit="70 EUR", **{f"other_term:{peril}": "x" * 290 for peril in ("fire", "theft")})
        page = press(client, client.get(url), PREVIEW, **long)
        assert "140.00 EUR" in text_of(page) and "needs a reason" in text_of(press(client, page, SIGN, **long))

        press(client, page, SIGN, reason="Page 3.", **long)
        assert due(desk) == ["70.00 EUR"] * 2 and 'value="70.00 EUR"' in client.get(url).text

        press(client, client.get(url), "Open it again", reason="Unsure.")
        assert [each.fact for each in desk.review.questions()] == ["terms"]


def test_a_viewer_reads_the_terms_and_cannot_sign(desk):
    viewer, page = opened(desk, "vic", "viewer")
    assert "Only a reviewer" in text_of(page) and "The pot holds" in text_of(page)
    assert viewer.post(f"{page.url}/sheet", data={"csrf": viewer.csrf, "sign": "yes"}).status_code == 403


def test_the_api_shows_the_draft_and_takes_an_object(desk):
    api, id = with_token(desk), terms_id(desk)
    url = f"/api/v1/questions/{id}"
    assert api.get(url).json()["draft"] == DRAFT
    refused = api.post(f"{url}/answer", json={"answer": DRAFT | {"limit": "lots"}})
    assert refused.status_code == 422 and refused.json()["detail"].startswith("limit:")

    in_words = dict.fromkeys(("fire", "theft", "water", "baggage", "illness", "collision", "epidemic"), "x" * 290)
    body = {"answer": DRAFT | {"any_expense": True, "min_delay_hours": 2.5, "other_term": in_words}}
    seen = api.post(f"{url}/preview", json=body).json()["seen"]
    assert api.post(f"{url}/answer", json=body | {"seen": seen}).json()["cases"] == 2

    standing = api.get(f"/api/v1/rulings/{id}").json()["draft"]
    api.post(f"/api/v1/rulings/{id}/change", json={"answer": standing | {"limit": "70 EUR"}, "reason": "Page 3."})
    assert standing["min_delay_hours"] == "2.5" and due(desk) == ["70.00 EUR"] * 2


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH; .ci/run installs it")
@pytest.mark.parametrize("width", [1280, 375])
def test_in_chromium_without_scripts_keys_reach_a_quote_edit_its_term_and_sign(db, width):
    options = {"java_script_enabled": False, "viewport": {"width": width, "height": 800}}
    with (
        desk_with_terms(db, READING, pages=60) as desk,
        chromium() as browser,
        visiting(browser, desk, "ana", **options) as page,
    ):
        page.goto(f"/review/questions/{terms_id(desk)}")
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.get_by_role("link", name="page 60, for deductible").press("Enter")
        expect(page.locator("mark", has_text="You chip in")).to_be_in_viewport()
        if width > 900:
            expect(page.get_by_label("deductible", exact=True)).to_be_in_viewport()
        page.keyboard.press("Enter")
        expect(page.get_by_label("deductible", exact=True)).to_be_focused()

        page.keyboard.press("Control+a")
        page.keyboard.type("5 EUR")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="What these terms would do")).to_be_focused(timeout=30_000)
        assert due(desk) == []
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text("Answered for 2 cases.", timeout=30_000)
        assert due(desk) == ["95.00 EUR"] * 2


def test_the_suggested_terms_say_yes_and_no_as_the_fields_do(desk):
    page = text_of(signed_in(desk, "ana").get(f"/review/questions/{terms_id(desk)}"))
    assert "any expense yes" in page and "any expense true" not in page
