"""What every page has around it: signing in, errors, the navigation and the keyboard, also behind a TLS proxy."""

import pytest
from playwright.sync_api import expect

from adjudica.ledger import credentials
from tests.support.browser import barriers, press, serving, sign_in, visiting
from tests.support.disruptions import booking
from tests.support.office import LATE, Office, export
from tests.support.rulings import unexplained
from tests.support.tls_proxy import tls_proxy
from tests.support.web import anonymous, signed_in, text_of

expect.set_options(timeout=30_000)


def lands_on(client, office):
    code = credentials.issue(office.desk.ledger, "ann", "link")
    return client.post("/sign-in", data={"code": code}, follow_redirects=False).headers["location"]


@pytest.mark.parametrize("keeps_host", [True, False])
def test_behind_a_tls_proxy_a_shared_address_leads_through_approval_to_a_commit(browser, db, tmp_path, keeps_host):
    with (
        Office(db) as office,
        serving(office.desk) as inner,
        tls_proxy(inner, tmp_path, keeps_host=keeps_host) as url,
        browser.new_context(base_url=url, ignore_https_errors=True) as context,
    ):
        office.decide(export(LATE))
        page, requested, cookies = context.new_page(), [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("response", lambda response: cookies.extend(response.header_values("set-cookie")))
        page.goto("/review/approvals?domain=rebooking")
        expect(page.get_by_text(f"--url {url}")).to_be_visible()
        sign_in(page, office.desk, "ann")
        assert page.url == f"{url}/review/approvals?domain=rebooking"

        press(page, "Approve the 1 listed")
        press(page, "Commit 1 action")
        expect(page.get_by_role("status")).to_contain_text("1 operation done")
        for path in ("/", "/review/", "/review/spot-checks", "/trust", "/cases", "/cases/ABC123", "/operations"):
            assert page.goto(path).ok
        press(page, "Sign out")
        assert context.cookies() == [] and page.goto("/review").status == 401
        assert all(address.startswith((url, "data:")) for address in requested)
        assert cookies and all("Secure" in cookie and "HttpOnly" in cookie for cookie in cookies)


@pytest.mark.parametrize("name", ["elsewhere.test", "localhost/x", "localhost:99999", "localhost, localhost"])
def test_a_forwarded_name_that_is_not_the_servers_is_not_used(office, name):
    page = anonymous(office.desk).get("/review", headers={"X-Forwarded-Host": name})
    assert "--url http://127.0.0.1" in text_of(page)


@pytest.mark.parametrize(
    ("shared", "expected"),
    [
        ("/cases?q=a%26b+%C3%A9", "/cases?q=a%26b+%C3%A9"),
        ("/cases/A%20B", "/cases/A%20B"),
        ("//elsewhere.test/review", "/"),
        ("/%2Felsewhere.test", "/"),
        ("/static/keys.js", "/"),
    ],
)
def test_signing_in_leads_once_to_the_shared_address_and_never_to_another_site(office, shared, expected):
    client = anonymous(office.desk)
    client.get(f"http://127.0.0.1{shared}")
    assert [lands_on(client, office), lands_on(client, office)] == [expected, "/"]


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("/review/approvals?size=0", "The number of rows must be at least 1."),
        ("/operations?page=two", "The page number must be a whole number."),
        ("/cases?since=yesterday", "must be a date"),
        ("/nowhere", "There is no page at this address."),
        ("/operations/commit", "This address cannot be opened in this way."),
    ],
)
def test_an_error_page_says_what_was_wrong_and_leads_back(office, path, says):
    page = signed_in(office.desk).get(path, headers={"Referer": "http://127.0.0.1/review?domain=x"})
    assert says in text_of(page) and 'href="/review?domain=x">Go back' in page.text
    assert not any(jargon in page.text for jargon in ("Unprocessable", "query.", "Not Found", "Not Allowed"))


def test_a_refused_form_says_in_a_page_that_nothing_was_done(office):
    client = signed_in(office.desk, max_body_bytes=3000)
    for length, says in ((2001, "The note is too long: it may have 2,000 characters."), (3001, "More was sent")):
        page = text_of(client.post("/review/approvals/approve", data={"csrf": client.csrf, "note": "a" * length}))
        assert says in page and "Nothing was done" in page


def test_the_navigation_counts_questions_and_approvals(office):
    office.decide(unexplained("ONE"))
    office.decide(export(LATE, rows=[booking("ZZ10", "TWO"), booking("ZZ10", "THREE")]))
    waiting = len(office.review.questions()) + len(office.entries())
    assert waiting > 1 and f'Review <span class="badge warn">{waiting}<' in signed_in(office.desk).get("/trust").text


def test_the_keyboard_skips_to_the_content_and_single_keys_can_be_turned_off(browser, office):
    with visiting(browser, office.desk, "ann") as page:
        page.goto("/review")
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_role("main")).to_be_focused()

        switch = page.get_by_role("switch", name="Single-key shortcuts")
        switch.uncheck()
        page.goto("/review")
        page.evaluate("addEventListener('click', () => window.clicked = true)")
        page.keyboard.press("p")
        assert not page.evaluate("window.clicked") and not page.locator(".keys").is_visible()
        switch.check()
        page.keyboard.press("p")
        page.wait_for_url("/review/approvals")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_shell_has_no_barriers(browser, office, scheme):
    office.decide(export(LATE, rows=[booking("ZZ10", "ONE"), booking("ZZ10", "TWO")]))
    with visiting(browser, office.desk, "ann", color_scheme=scheme) as page:
        page.goto("/review/approvals")
        page.locator("[name=ticked]").first.check()
        press(page, "Approve ticked")
        assert barriers(page) == []
        page.goto("/operations?page=two")
        expect(page.get_by_role("alert")).to_be_focused()
        assert barriers(page) == []
        press(page, "Sign out")
        assert barriers(page) == []
