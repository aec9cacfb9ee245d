"""The dashboard and the list of cases, in Chromium."""

import pytest

from adjudica.ledger import Policy
from adjudica.web.dashboard import write_report
from adjudica.workflow import Desk
from tests.support import claims
from tests.support.bedrock import FakeBedrock
from tests.support.browser import DESKTOP, PHONE, barriers, visiting
from tests.support.disruptions import eur
from tests.support.office import Office
from tests.support.storms import REMARKS, scripted_routes, storm

LIMITED = Policy(case_limit=(eur(100),), run_limit=(eur(10_000),))
CUT_OFF = """[...document.querySelectorAll('.figures td')].filter(cell => {
    const box = cell.getBoundingClientRect(), card = cell.closest('.card').getBoundingClientRect();
    return !box.width || box.right > card.right || getComputedStyle(cell, '::before').content == 'none';
}).length"""


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    db = f"sqlite:///{tmp_path_factory.mktemp('ledger') / 'ledger.db'}"
    with FakeBedrock() as bedrock, Office(db, LIMITED, scripted_routes(bedrock)) as office:
        office.commit(storm(dict.fromkeys(REMARKS, 2), refunds=1))
        insurer = Desk(office.desk.ledger, claims.embedded(), policy=LIMITED)
        insurer.commit(
            claims.review(claims.claim("Claim-a", spent=60), claims.claim("مطالبة", spent=300), engine=insurer)
        )
        office.review.reject(office.entries()[:1], reviewer="ann")
        yield office


@pytest.fixture(scope="module")
def page(browser, office):
    with visiting(browser, office.desk, "ann") as page:
        yield page


@pytest.mark.parametrize("address", ["/", "/cases", "/?since=2026-03-11&until=2026-03-10"])
def test_the_pages_have_no_barriers(page, address):
    page.goto(address)
    assert barriers(page) == []


def test_the_report_has_no_barriers(page, office, tmp_path):
    write_report(office.desk.ledger, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert barriers(page) == []


def test_back_shows_the_filter_of_the_figures(page):
    page.goto("/?domain=insurance")
    page.get_by_label("Domain").select_option("rebooking")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**domain=rebooking**")
    page.go_back()
    assert page.get_by_label("Domain").input_value() == "insurance"
    assert "1 of 2 cases" in page.locator("#waiting").inner_text()


def test_an_hour_survives_the_filter(page):
    page.goto("/?since=2026-03-10&until=2026-03-10&hour=5")
    page.get_by_label("Domain").select_option("insurance")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**hour=5&domain=insurance**")
    assert page.get_by_role("link", name="hour: 05:00 UTC").is_visible()


def test_a_search_starts_on_the_dashboard_and_survives_the_filter(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("CLAIM-A")
    page.keyboard.press("Enter")
    page.get_by_label("Show").select_option("automatic")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**show=automatic")
    assert page.locator("[data-row]").all_inner_texts() == ["Claim-a"]


def test_dates_in_the_wrong_order_stay_in_their_fields_beside_the_fault(page):
    page.goto("/")
    page.locator("[name=since]").fill("2026-03-11")
    page.locator("[name=until]").fill("2026-03-10")
    page.get_by_role("button", name="Filter").click()
    assert "The period ends before it starts" in page.locator("#filter").get_by_role("alert").inner_text()
    assert page.locator("[name=since]").input_value() == "2026-03-11"


@pytest.mark.parametrize(("size", "media"), [(PHONE, "screen"), (DESKTOP, "print")])
def test_no_column_is_dropped(page, size, media):
    page.set_viewport_size(size)
    page.emulate_media(media=media)
    page.goto("/")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    cells, cut_off = page.locator(".figures td").count(), page.evaluate(CUT_OFF)
    page.emulate_media(media="screen")
    assert cells > 50 and cut_off == 0
