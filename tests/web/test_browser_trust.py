"""The Spot checks and Trust pages in Chromium, from suggestions to suspension."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import visiting
from tests.support.earning import Bill, Bills, Deployment, text_of, truth

expect.set_options(timeout=30_000)

PHONE = {"width": 375, "height": 700}
MARKUP = '"></pre><img src=x><script>document.title=1</script>'


@pytest.fixture
def shop(tmp_path):
    with Deployment(f"sqlite:///{tmp_path / 'ledger.db'}", {"a": {}, "next": {"shadow": True}}) as shop:
        yield shop


def statuses(run):
    return {proposal.status for proposal in run}


def check_by_keyboard(page):
    answer = truth(page.get_by_label("The text").inner_text())
    page.keyboard.press("/")
    page.keyboard.insert_text(answer)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.get_by_role("status").inner_text()


def test_from_suggestions_through_an_offer_and_a_changed_model_to_suspension(browser, shop):
    assert statuses(shop.submit(16)) == {"escalated"}
    with visiting(browser, shop.desk, "ann") as page:
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        card = page.get_by_role("region", name="Total, read by a alone")
        page.get_by_role("link", name="How often are automatic decisions wrong?").click()
        expect(card).to_contain_text("About 16 more checks would prove it")
        expect(card).to_contain_text("16 questions so far")

        with page.expect_navigation():
            card.get_by_role("link", name="16 wait").click()
        reports = [check_by_keyboard(page) for _ in range(16)]
        assert all("Total: right" in each for each in reports)
        assert ["Ready to decide alone" in each for each in reports] == [False] * 15 + [True]

        page.get_by_role("link", name="Total, read by a alone").click()
        expect(card.get_by_role("img", name="0 wrong of 16")).to_be_visible()
        expect(page.get_by_role("row", name="next")).to_contain_text("shadow")
        card.get_by_role("button", name="Let it decide alone").dblclick()
        expect(page.get_by_role("status")).to_contain_text("Accepted")
        expect(card).to_contain_text("It earned this")
        assert statuses(shop.submit(2)) == {"decided"} and len(shop.paid()) == 18
        shop.check_all()

        shop.misread["a"] = lambda number: True  # The provider serves another model under the same name.
        assert statuses(shop.submit(12)) == {"decided"}
        page.goto("/review/spot-checks")
        while "Suspended" not in (report := check_by_keyboard(page)):
            assert "a miss" in report and "1 case was corrected" in report

        page.get_by_role("link", name="Trust", exact=True).click()
        expect(page.get_by_role("heading", level=2).first).to_have_text("Suspended")
        expect(card).to_contain_text("Too many spot checks were missed")
        assert statuses(shop.submit(1)) == {"escalated"} and faults == []
        assert all(float(amount) == 10 + int(case[1:]) for case, amount in shop.paid().items())


def test_both_pages_fit_a_phone_need_no_script_and_keep_what_was_typed(browser, shop):
    shop.submit(16)
    shop.check_all()
    shop.desk.run(Bills(), [Bill("M", (f"{text_of(20)} {MARKUP}",))])
    with visiting(browser, shop.desk, "ann", java_script_enabled=False, viewport=PHONE) as page:

        def press(button):
            with page.expect_navigation():
                page.get_by_role("button", name=button).press("Enter")
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

        page.goto("/review/spot-checks")
        page.get_by_label("Total").fill(MARKUP)
        press("Record")
        expect(page.get_by_role("alert")).to_contain_text("Nothing was recorded")
        expect(page.get_by_label("Total")).to_have_value(MARKUP)
        expect(page.get_by_label("The text")).to_contain_text(MARKUP)
        assert page.locator("main img, main script").count() == 0
        page.get_by_label("Total").fill("30 EUR")
        press("Record")

        page.goto("/trust")
        press("Let it decide alone")
        page.get_by_text("Stop it deciding alone").press("Enter")
        page.get_by_label("Reason").fill("The provider has changed the model.")
        press("Revoke")
        expect(page.get_by_role("status")).to_contain_text("Revoked")
        assert shop.pattern("a").revoked and shop.paid() == {}
