import logging
import re
from contextlib import closing

import pytest
import sqlalchemy as sa

from adjudica.ledger import NotAllowed, credentials, schema, set_role
from tests.support.office import Office
from tests.support.web import anonymous, press, signed_in, text_of, with_token

RULING = "/review/approvals/approve"


@pytest.mark.parametrize(
    "path", ["/", "/review", "/cases/x", "/operations", "/openapi.json", "/static/keys.js", "/api/cases", "/unknown"]
)
def test_nothing_is_served_without_a_credential(office, path):
    client = anonymous(office.desk)
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "adjudica_session=wrong"}):
        assert {client.request(method, path, headers=headers).status_code for method in ("GET", "POST")} == {401}


def test_a_link_works_once_and_opening_it_does_not_spend_it(db):
    with Office(db) as office:
        link = credentials.link(office.desk.ledger, "ann", "http://127.0.0.1")
        first, second = anonymous(office.desk), anonymous(office.desk)
        offers = first.get(link), second.get(link)
        assert not credentials.ever_signed_in(office.desk.ledger)

        cookie = press(first, offers[0], "Sign in as ann").history[0].headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie
        assert "used or has expired" in text_of(press(second, offers[1], "Sign in as ann"))
        assert [client.get("/review").status_code for client in (first, second)] == [200, 401]
        assert credentials.ever_signed_in(office.desk.ledger)


def test_links_sessions_and_tokens_expire(office):
    link = credentials.link(office.desk.ledger, "ann", "")
    session, token = signed_in(office.desk), with_token(office.desk)

    def statuses():
        return [c.get(path).status_code for c, path in ((session, link), (session, "/review"), (token, "/review"))]

    assert statuses() == [200, 200, 200]
    for hours, expected in ((1, [401, 200, 200]), (11, [401, 401, 200]), (90 * 24, [401, 401, 401])):
        office.wait(hours)
        assert statuses() == expected


def test_only_hashes_are_stored_and_a_secret_serves_one_purpose(office):
    ledger, kinds = office.desk.ledger, ("link", "session", "token")
    secrets = {kind: credentials.issue(ledger, "ann", kind) for kind in kinds}
    with ledger.read() as connection:
        stored = str([connection.execute(sa.select(table)).all() for table in schema.metadata.tables.values()])
    for kind, secret in secrets.items():
        assert secret not in stored
        assert [other for other in kinds if credentials.holder(ledger, secret, other)] == [kind]


def test_the_role_is_checked_on_every_request_and_revoking_is_for_good(office):
    client, ledger = signed_in(office.desk), office.desk.ledger
    set_role(ledger, "rita", "viewer")
    assert client.get("/review").status_code == 200
    for path in (RULING, "/review/questions/x", "/review/sets/x", "/operations/commit", "/operations/resolve"):
        assert client.post(path, data={"csrf": client.csrf}).status_code == 403
    set_role(ledger, "rita", "revoked")
    with pytest.raises(NotAllowed):
        credentials.issue(ledger, "rita", "token")
    set_role(ledger, "rita", "reviewer")
    assert client.get("/review").status_code == 401


def test_signing_out_ends_the_session_on_the_server(office):
    client = signed_in(office.desk)
    kept = dict(client.cookies)
    press(client, client.get("/review"), "Sign out")
    client.cookies.update(kept)
    assert client.get("/review").status_code == 401


def test_a_form_needs_its_own_sessions_token_and_origin(office):
    client, other = signed_in(office.desk), signed_in(office.desk, "omar")
    for data in ({}, {"csrf": other.csrf}, {"csrf": "é"}):
        assert client.post(RULING, data=data).status_code == 403
    own = {"csrf": client.csrf}
    assert client.post(RULING, data=own, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert client.post(RULING, data=own | {"back": "//example.test/"}, follow_redirects=False).status_code == 422
    assert client.post(RULING, data=own).status_code == 200
    assert client.get("/api/cases").status_code == 401


def test_the_host_must_be_a_known_one(office):
    headers = {"Host": "review.example.test"}
    assert signed_in(office.desk).get("/review", headers=headers).status_code == 400
    named = with_token(office.desk, hosts=["review.example.test"])
    assert named.get("/review", headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/sign-in", RULING])
def test_a_large_body_is_refused_with_or_without_a_length(office, path):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    with closing(signed_in(office.desk, max_body_bytes=1000)) as client:
        for body in (b"a" * 1001, iter([b"a" * 600] * 2)):
            assert client.post(path, content=body, headers=headers).status_code == 413


def test_pages_forbid_inline_scripts_and_load_nothing_from_elsewhere(office):
    for page in (signed_in(office.desk).get("/review"), anonymous(office.desk).get("/review")):
        policy = page.headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy and "unsafe" not in policy
        assert not re.search(r'(src|href)="(https?:)?//|<script(?! src)', page.text)


def test_the_log_has_no_secret_query_or_reference(office, caplog):
    client, link = signed_in(office.desk), credentials.link(office.desk.ledger, "ann", "")
    with caplog.at_level(logging.INFO, "adjudica.web.access"):
        for path in (link, "/cases/ABC123?text=private"):
            client.get(path)
    assert caplog.messages == ["GET /sign-in 200 -", "GET /cases/{key:path} 404 rita"]
