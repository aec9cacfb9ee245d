"""Reading cases and working the queue over HTTP."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from adjudica.ledger import Policy
from tests.support.disruptions import booking, eur
from tests.support.office import CANCELLED, LATE, LATER, export
from tests.support.web import anonymous, with_token

UNEXPLAINED = replace(LATE, remark="SEE OPS LOG")
V1 = "/api/v1"


@pytest.fixture
def api(office):
    return with_token(office.desk)


def rows(*names):
    return [booking("ZZ10", name) for name in names]


def listed(api, what, **parameters):
    return api.get(f"{V1}/{what}", params=parameters).json()["items"]


def pages(api, what, **parameters):
    after = ""
    while after is not None:
        page = api.get(f"{V1}/{what}", params=parameters | {"after": after}).json()
        yield page["items"]
        after = page["next"]


def test_a_question_is_previewed_answered_once_and_its_payment_approved_once(office, api):
    office.decide(export(UNEXPLAINED, rows=rows("A", "B")))
    (question,) = listed(api, "questions")
    url = f"{V1}/questions/{question['id']}"
    assert (question["fact"], question["cases"]) == ("cause", 2)
    assert api.get(url).json().items() > question.items()

    preview = api.post(f"{url}/preview?limit=1", json={"answer": "technical"}).json()
    assert (preview["total"], [c["outcome"]["compensation"] for c in preview["cases"]]) == (2, [eur(250).to_json()])
    assert api.post(f"{url}/answer", json={"answer": "gremlins"}).status_code == 422
    assert api.post(f"{url}/answer", json={"answer": "technical", "reviewer": "ann"}).status_code == 422
    assert listed(api, "questions") == [question]

    assert api.post(f"{url}/answer", json={"answer": "technical"}).json()["cases"] == 2
    assert api.post(f"{url}/answer", json={"answer": "weather"}).status_code == 409
    assert listed(api, "questions") == listed(api, "cases", status="escalated") == []

    first, second = listed(api, "approvals")
    assert api.get(f"{V1}/approvals/{first['id']}").json()["outcome"]["compensation"] == first["due"]
    assert api.post(f"{V1}/approvals/{first['id']}/approve").status_code == 200
    assert api.post(f"{V1}/approvals/{first['id']}/approve").status_code == 409
    assert api.post(f"{V1}/approvals/{second['id']}/reject", json={"note": "Paid at the gate"}).status_code == 200
    assert api.post(f"{V1}/approvals/{second['id']}/approve").status_code == 409
    assert office.airline.paid() == []

    office.desk.commit_stored()
    assert office.airline.paid() == [eur(250)]
    assert api.get(f"{V1}/cases/{first['case_id']}").json()["operations"][-1]["approved_by"] == "rita"
    events = api.get(f"{V1}/cases/{second['case_id']}/export").json()["events"]
    assert {("answered", "rita"), ("rejected", "rita")} <= {(event["kind"], event["actor"]) for event in events}


def test_a_changed_or_expired_proposal_cannot_be_approved(office, api):
    office.decide(export(LATE))
    (seen,) = listed(api, "approvals")
    office.decide(export(LATE, rows=[booking("ZZ10", passengers=2)]))
    assert api.post(f"{V1}/approvals/{seen['id']}/approve").status_code == 409
    (seen,) = listed(api, "approvals")
    office.wait(25)
    assert api.post(f"{V1}/approvals/{seen['id']}/approve").status_code == 409
    assert [(entry["overdue"], entry["id"] == seen["id"]) for entry in listed(api, "approvals")] == [(True, False)]


def test_of_concurrent_answers_one_stands(office, api):
    office.decide(export(UNEXPLAINED))
    url = f"{V1}/questions/{listed(api, 'questions')[0]['id']}/answer"
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda cause: api.post(url, json={"answer": cause}), ["technical", "weather"] * 3)
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409, 409, 409]


def test_a_viewer_only_reads_and_a_stranger_does_nothing(office, api):
    office.decide(export(UNEXPLAINED))
    viewer, stranger = with_token(office.desk, "vic", "viewer"), anonymous(office.desk)
    question = listed(viewer, "questions")[0]["id"]
    paths = api.get("/openapi.json").json()["paths"]
    calls = [
        (method, path.format(id=question, name="any"))
        for path in paths
        for method in paths[path]
        if path.startswith(V1)
    ]
    assert {stranger.request(*call).status_code for call in calls} == {401}
    writes = [path for method, path in calls if method != "get" and not path.endswith("preview")]
    assert [viewer.post(path, json={"answer": "weather"}).status_code for path in writes] == [403] * 17
    assert viewer.post(f"{V1}/questions/{question}/preview", json={"answer": "weather"}).status_code == 200


def test_pages_neither_skip_nor_repeat_while_the_lists_change(office, api):
    office.decide(export(LATE, rows=rows(*"ABCDE")))
    approved = []
    for page in pages(api, "approvals", limit=2):
        approved += [api.post(f"{V1}/approvals/{entry['id']}/approve").json()["id"] for entry in page]
    assert (len(set(approved)), listed(api, "approvals")) == (5, [])

    seen = []
    for page in pages(api, "cases", limit=2):
        if not seen:
            office.decide(export(LATE, rows=rows("0", "C")))
        seen += [case["reference"] for case in page]
    assert (sorted(seen), seen[-1]) == (list("0ABCDE"), "0")


@pytest.mark.parametrize("few", [0, 100])
def test_filters_narrow_each_list_whether_few_cases_match_or_many(office, api, monkeypatch, few):
    monkeypatch.setattr("adjudica.ledger.paging._FEW", few)
    stranded = [booking("ZZ10", name, passengers=900) for name in "XYZ"]
    office.restart(Policy(approve_all=True))
    office.decide(export(CANCELLED, LATER, rows=[*rows("A"), *stranded]))
    questions = [question["id"] for page in pages(api, "questions", limit=2) for question in page]
    assert sorted(questions) == sorted(question.id for question in office.review.questions())
    assert len(questions) > 2
    assert [case["reference"] for case in listed(api, "cases", status="decided", listed=True)] == ["A"]
    assert [case["status"] for case in listed(api, "cases", reference="Y")] == ["escalated"]
    for what in ("cases", "questions", "approvals"):
        assert listed(api, what, domain="rebooking", system=office.desk.system_name) == listed(api, what) != []
        assert listed(api, what, domain="insurance") == listed(api, what, system="other\0") == []
        for bad in ({"after": "nonsense"}, {"after": "é"}, {"limit": 0}, {"domian": "insurance"}):
            assert api.get(f"{V1}/{what}", params=bad).status_code == 422
        assert api.get(f"{V1}/{what}/nothing").status_code == 404


def test_openapi_types_every_call_and_no_page_loads_it_from_elsewhere(api):
    document = api.get("/openapi.json").json()
    for path in filter(re.compile(V1).match, document["paths"]):
        for call in document["paths"][path].values():
            shapes = {
                code: next(iter(reply["content"].values()))["schema"] for code, reply in call["responses"].items()
            }
            assert shapes.pop("200")
            assert {shape["$ref"] for shape in shapes.values()} == {"#/components/schemas/Error"}
            assert call["security"]
    assert "fare_basis" in document["components"]["schemas"]["BookingRow"]["properties"]
    assert [api.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_an_answer_with_a_version_token_is_refused_once_its_cases_have_changed(office, api):
    office.decide(export(UNEXPLAINED, rows=rows("A")))
    url, body = f"{V1}/questions/{listed(api, 'questions')[0]['id']}", {"answer": "technical"}
    seen = api.post(f"{url}/preview", json=body).json()["seen"]
    office.decide(export(UNEXPLAINED, rows=rows("A", "B")))
    assert api.post(f"{url}/answer", json=body | {"seen": seen}).status_code == 409

    seen = api.post(f"{url}/preview", json=body).json()["seen"]
    assert api.post(f"{url}/answer", json=body | {"seen": seen}).json()["cases"] == 2
