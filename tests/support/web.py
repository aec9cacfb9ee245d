"""Clients of the web application that hold real credentials."""

import re
from html import unescape
from html.parser import HTMLParser

from fastapi.testclient import TestClient

from adjudica.ledger import credentials, set_role
from adjudica.web import create_app
from adjudica.web.access import csrf_token


def anonymous(desk, **options):
    return TestClient(create_app(desk, **options), base_url="http://127.0.0.1")


def signed_in(desk, name="rita", role="reviewer", **options):
    """A client with a session cookie, as for pages. Forms need its `csrf`."""
    set_role(desk.ledger, name, role)
    client = anonymous(desk, **options)
    link = credentials.issue(desk.ledger, name, "link")
    (session,) = client.post("/sign-in", data={"code": link}, follow_redirects=False).cookies.values()
    client.csrf = csrf_token(session)
    return client


def with_token(desk, name="rita", role="reviewer", **options):
    """A client with a bearer token, as for the API."""
    set_role(desk.ledger, name, role)
    client = anonymous(desk, **options)
    client.headers["Authorization"] = f"Bearer {credentials.issue(desk.ledger, name, 'token')}"
    return client


def press(client, page, button, **fields):
    """Submit the form whose button starts with these words, as a browser without scripts would."""
    forms = _Forms()
    forms.feed(page.text)
    form, pressed = next((f, b) for f in forms.found for b in f["buttons"] if b["text"].strip().startswith(button))
    data = form["hidden"] | ({pressed["name"]: pressed["value"]} if "name" in pressed else {}) | fields
    return client.post(pressed.get("formaction") or form["action"], data=data)


def text_of(page):
    """What the page says, with its whitespace collapsed."""
    main = page.text.partition("<main")[2].partition(">")[2].partition("</main>")[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?(mark|strong)>", "", main))).split())


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self._button = [], None

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if tag == "form":
            self.found.append({"action": attributes.get("action"), "hidden": {}, "buttons": []})
        elif tag == "input" and attributes.get("type") == "hidden":
            self.found[-1]["hidden"].setdefault(attributes["name"], []).append(attributes["value"])
        elif tag == "button":
            self._button = attributes | {"text": ""}
            self.found[-1]["buttons"].append(self._button)

    def handle_data(self, data):
        if self._button:
            self._button["text"] += data

    def handle_endtag(self, tag):
        self._button = None
