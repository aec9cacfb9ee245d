import re

import pytest

from adjudica import Policy
from tests.support import claims
from tests.support.booking_system import BookingSystem
from tests.support.browser import CHROMIUM, chromium, visiting
from tests.support.office import Office
from tests.support.web import signed_in

# Chromium logs the status of a page that refuses a form.
REFUSAL = re.compile(r"status of (401|403|409|422)")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def office(db):
    with Office(db) as office:
        yield office


@pytest.fixture
def client(office):
    return signed_in(office.desk)


@pytest.fixture
def page(browser, office):
    """A signed-in page, on which no script may fail and the policy may block nothing."""
    with visiting(browser, office.desk, "ann") as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        yield page
        assert [fault for fault in faults if not REFUSAL.search(fault)] == []


@pytest.fixture
def insurer(db):
    with claims.insurer(db, BookingSystem(), policy=Policy()) as insurer:
        yield insurer
