"""Spot checks and trust, on the pages without a browser, over the API and in the metrics."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from adjudica.ledger import checks
from tests.support.claims import claim, embedded, review
from tests.support.earning import Bill, Bills, Deployment, text_of, truth
from tests.support.formats import restore
from tests.support.office import LATE, Office, export
from tests.support.web import anonymous, press, signed_in, with_token
from tests.support.web import text_of as words_of

CHECKS = "/review/spot-checks"
TWO = {"a": {}, "b": {}}


@pytest.fixture
def lite(tmp_path):
    return f"sqlite:///{tmp_path / 'ledger.db'}"


def offered(shop):
    shop.submit(16)
    shop.check_all()
    return shop.pattern("a")


def test_a_check_gives_nothing_away_until_it_is_answered(db):
    with Deployment(db, TWO) as shop:
        shop.misread = dict.fromkeys(TWO, lambda number: True)
        shop.desk.run(Bills(), [Bill(id, (text_of(0),)) for id in ("CASE-X", "CASE-Y")])
        client = signed_in(shop.desk)
        page = client.get(CHECKS)
        assert text_of(0) in page.text and "Spot checks (1)" in client.get("/review").text
        assert not any(secret in page.text for secret in ("11.00", "CASE-", "/cases/"))

        report = words_of(press(client, page, "Record", answer="10,00 €"))

        assert "the readers had “11.00 EUR”. 2 cases were corrected" in report and "No text waits" in report
        assert shop.paid() == {"CASE-X": "10.00", "CASE-Y": "10.00"}
        assert words_of(press(client, page, "Record", answer="10,00 €")) == report
        assert "errors on record. None is suspended" in words_of(client.get("/"))


def test_a_stale_form_never_answers_the_next_text(lite):
    with Deployment(lite) as shop:
        shop.submit(2)
        client = signed_in(shop.desk)
        page = client.get(CHECKS)
        shop.check_all(skipping=lambda text: text == text_of(1))

        reply = press(client, page, "Record", answer="10 EUR")

        assert reply.status_code == 409 and "Nothing was recorded" in reply.text and "10 EUR" not in reply.text
        assert shop.desk.spot_checks.count() == {"bill": 1}


def test_readers_that_differed_are_not_called_right(lite):
    with Deployment(lite, TWO) as shop:
        shop.misread["b"] = lambda number: True
        shop.submit(1)
        client = signed_in(shop.desk)
        assert "had settled on no value" in words_of(press(client, client.get(CHECKS), "Record", answer="10 EUR"))


def test_all_of_a_text_is_validated_before_any_is_stored(lite):
    with Office(lite, registry=embedded()) as office:
        review(claim("C"), engine=office.desk)
        client, spot_checks = signed_in(office.desk), office.desk.spot_checks
        spot_checks.draw(9, reviewer="rita")
        text, before = spot_checks.waiting(task="invoice")[0], checks.waiting(office.desk.ledger)
        answers = ["unclear"] * (len(text.checks) - 1)
        page = client.get(CHECKS, params={"task": "invoice"})

        refused = press(client, page, "Record", answer=[*answers, ""])

        assert answers and refused.status_code == 422 and checks.waiting(office.desk.ledger) == before
        assert len(re.findall(r'value="unclear" (?:dir|selected)', refused.text)) == len(answers)
        assert press(client, refused, "Record", answer=[*answers, "not stated"]).status_code == 200
        assert len(checks.waiting(office.desk.ledger)) == len(before) - len(text.checks)


def test_drawing_acts_once_and_says_how_many_there_were(lite):
    with Deployment(lite, spot_checks=0) as shop:
        shop.submit(3)
        client = signed_in(shop.desk)
        page = client.get(CHECKS)
        assert press(client, page, "Draw", texts="0").status_code == 422
        for _ in range(2):
            page_after = press(client, page, "Draw", texts="2")
            assert "Drew 2 more texts." in page_after.text and "Spot checks (2)" in page_after.text
        assert "Drew 1 more text." in press(client, page_after, "Draw", texts="2").text
        assert "Nothing was drawn" in press(client, client.get(CHECKS), "Draw", texts="2").text


def test_a_stale_offer_does_not_undo_a_revocation(lite):
    with Deployment(lite) as shop:
        pattern, client = offered(shop), signed_in(shop.desk)
        page = client.get("/trust")
        assert "another one than was shown" in press(client, page, "Let it decide", seen="other").text
        shop.desk.trust.revoke(pattern.id, reviewer="ann", reason="The model has changed.")

        now = press(client, page, "Let it decide")

        assert "Nothing was done" in now.text and shop.pattern("a").revoked
        accepted = press(client, now, "Give its standing back")
        assert shop.pattern("a").state == "decides"
        assert press(client, accepted, "Revoke", reason=" ").status_code == 422 and not shop.pattern("a").revoked
        assert "Revoked." in press(client, accepted, "Revoke", reason="Audit.").text and shop.paid() == {}


def test_a_viewer_sees_everything_and_rules_on_nothing(lite):
    with Deployment(lite) as shop:
        pattern = offered(shop)
        shop.submit(1)
        check = shop.desk.spot_checks.waiting()[0].checks[0].id
        pages, api = signed_in(shop.desk, "vic", "viewer"), with_token(shop.desk, "vic", "viewer")
        rulings = {
            f"/trust/{pattern.id}/accept": {"seen": pattern.offer},
            f"/trust/{pattern.id}/revoke": {"reason": "x"},
        }
        forms = rulings | {CHECKS: {"check": check, "answer": "1 EUR"}, f"{CHECKS}/draw": {"texts": 1}}
        calls = rulings | {f"/spot-checks/{check}/answer": {"answer": "1 EUR"}, "/spot-checks/draw": {"texts": 1}}

        for page in map(pages.get, ("/trust", CHECKS)):
            assert "Only a reviewer" in page.text and "<button" not in page.text.partition("<main>")[2]
        assert {pages.post(path, data=data | {"csrf": pages.csrf}).status_code for path, data in forms.items()} == {403}
        assert {api.post(f"/api/v1{path}", json=body).status_code for path, body in calls.items()} == {403}
        assert {api.get(f"/api/v1/{path}").status_code for path in ("trust", "spot-checks", "labels")} == {200}


def test_standing_is_earned_and_revoked_over_the_api(db):
    with Deployment(db, spot_checks=0) as shop:
        shop.submit(16)
        api = with_token(shop.desk)

        def post(path, **body):
            return api.post(f"/api/v1/{path}", json=body)

        assert post("spot-checks/draw", texts=20).json() == {"drawn": 16}
        listed = api.get("/api/v1/spot-checks").json()
        first = f"spot-checks/{listed['items'][0]['checks'][0]['id']}/answer"
        assert listed["waiting"] == {"bill": 16} and post(first, answer="ten").status_code == 422
        for text in listed["items"]:
            assert not post(f"spot-checks/{text['checks'][0]['id']}/answer", answer=truth(text["text"])).json()[
                "missed"
            ]
        assert post(first, answer="1 EUR").status_code == 409

        [pattern] = api.get("/api/v1/trust").json()["patterns"]
        assert (pattern["state"], pattern["labels"], len(pattern["history"])) == ("offered", 16, 16)
        assert post(f"trust/{pattern['id']}/accept", seen="other").status_code == 409
        assert post(f"trust/{pattern['id']}/accept", seen=pattern["offer"]).status_code == 200
        assert shop.desk.review.questions() == []
        assert [post(f"trust/{pattern['id']}/revoke", reason="Audit.").status_code for _ in range(2)] == [200, 409]

        labels = api.get("/api/v1/labels", params={"blind": True}).json()
        assert labels == list(shop.desk.trust.labels()) and len(labels) == 16
        assert post("trust/nothing/revoke", reason="x").status_code == 404
        assert post("spot-checks/nothing/answer", answer="x").status_code == 404
        assert api.get("/api/v1/trust", params={"tsak": "bill"}).status_code == 422


def test_metrics_have_standing_and_scores_and_name_no_model(lite):
    with Deployment(lite, {"a": {"model": "account-4711"}, "next": {"shadow": True}}) as shop:
        shop.misread["next"] = lambda number: number % 2
        shop.submit(5)
        shop.check_all(skipping=lambda text: text == text_of(4))
        reply, limit = anonymous(shop.desk).get("/metrics"), shop.pattern("a").limit
    samples = [sample for family in text_string_to_metric_families(reply.text) for sample in family.samples]

    def value(name, **labels):
        [found] = (s.value for s in samples if s.name == f"adjudica_{name}" and labels.items() <= s.labels.items())
        return found

    expected = {"labels": 4, "wrong": 0, "error_limit": limit, "error_bound": 0.2, "decides": 0, "labels_needed": 12}
    assert {name: value(f"pattern_{name}", routes="a") for name in expected} == expected
    assert value("spot_checks_waiting", task="bill") == 1
    assert value("reader_wrong", route="next", shadow="true", source="spot_check") == 2
    assert "account-4711" not in reply.text


def test_what_decides_alone_unchecked_is_listed_apart(office, client):
    office.decide(export(LATE))
    unchecked, _, others = words_of(client.get("/trust")).partition("with no checks counted and no reviews to save")
    assert "1 pattern decides alone, with no checks counted" in unchecked and "decides alone" not in others


def test_an_upgraded_ledger_does_not_say_that_nothing_was_read(db):
    restore("0001", db)
    with Office(db) as office:
        page = words_of(signed_in(office.desk).get("/trust"))
    assert "Nothing has been read" not in page and "once they are read again" in page
