"""Chromium, and a real server on 127.0.0.1 for it to visit."""

import shutil
import socket
import threading
from contextlib import contextmanager

import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from adjudica.ledger import credentials
from adjudica.web import create_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@contextmanager
def chromium():
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in _QUIET)]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
        yield browser


@contextmanager
def serving(desk):
    """The server's URL. Its socket listens already, so there is no start to wait for."""
    server = uvicorn.Server(uvicorn.Config(create_app(desk), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def visiting(browser, desk, name, **options):
    """A page that has signed in through a link."""
    with serving(desk) as url, browser.new_context(base_url=url, **options) as context:
        page = context.new_page()
        sign_in(page, desk, name)
        yield page


def sign_in(page, desk, name):
    page.goto(credentials.link(desk.ledger, name, ""))
    press(page, f"Sign in as {name}")


def press(page, name, within=None):
    """Press a button, and wait for the page that follows."""
    page.locator(".settling").wait_for(state="hidden")
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name).click()


def barriers(page):
    """What axe-core finds on the page, and whatever makes it scroll sideways, at both widths."""
    found = []
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        for violation in Axe().run(page).response["violations"]:
            found += (f"{size['width']}px {violation['id']}: {node['html'][:120]}" for node in violation["nodes"])
        if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
            found.append(f"{size['width']}px: the page scrolls sideways")
    return found
