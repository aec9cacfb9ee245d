"""Resolving operations and committing: each message is true, and the trail says who did what."""

import getpass

import pytest
from playwright.sync_api import expect
from strands import Agent, tool

from adjudica import Desk, InputError, set_role
from adjudica.gate import ToolGate
from adjudica.ledger import PaymentFilter, Policy, list_payments
from tests.support import browser as chromium
from tests.support.commands import adjudica
from tests.support.disruptions import booking
from tests.support.office import CANCELLED, LATE, LATER, Office, export
from tests.support.refunds import refund, up_to_100
from tests.support.scripted import ScriptedModel, play
from tests.support.web import press, signed_in, text_of, with_token

expect.set_options(timeout=30_000)

NOTE = "Mrs Okafor at the bank confirmed it."
WITH_A_MEAL = export(CANCELLED, LATER, vouchers={"meal": "15 EUR"})


def commit_to(office, system):
    office.desk = Desk(office.desk.ledger, office.desk.registry, system=system)
    office.review = office.desk.review


def approved(office, *references):
    office.decide(export(LATE, rows=[booking("ZZ10", reference) for reference in references]))
    office.approve_all()


def in_doubt(office, *references, fault="drop"):
    approved(office, *references)
    office.airline.fail(fault, times=float("inf"))
    office.desk.commit_stored()
    return office.desk.unsettled()[0].key


def events(desk, case, kind):
    return [event for event in desk.export(case)[0]["events"] if event["kind"] == kind]


def system_references(office):
    return [payment.system_reference for payment in list_payments(office.desk.ledger, PaymentFilter())]


def test_a_reviewer_reads_the_last_reply_and_resolves_with_a_reference_and_an_erasable_note(browser, office):
    in_doubt(office, "ONE")
    with chromium.visiting(browser, office.desk, "ann") as page:
        page.get_by_role("link", name="Operations 1 waiting").click()
        expect(page.get_by_role("row", name="ONE")).to_contain_text("did not reply in time")
        page.get_by_text("What was sent").click()
        assert chromium.barriers(page) == []

        page.get_by_label("It never will").check()
        page.get_by_label("The system's reference").fill("PAY-77")
        page.get_by_label("Note for the record").fill(NOTE)
        chromium.press(page, "Resolve")
        expect(page.get_by_role("status")).to_contain_text("Nothing was done")
        page.get_by_label("It happened", exact=True).check()
        chromium.press(page, "Resolve")
        expect(page.get_by_role("link", name="Operations", exact=True)).to_be_visible()
    assert system_references(office) == ["PAY-77"] and NOTE in office.desk.explain("ONE")
    office.desk.erase("ONE")
    assert NOTE not in str(office.desk.export("ONE"))


def test_the_reply_shown_is_the_latest(office):
    with office.airline:
        commit_to(office, office.airline.url)
        in_doubt(office, "ONE", fault=503)
        client = signed_in(office.desk)
        page = client.get("/operations")
        office.airline.heal()
        office.airline.fail(504, times=float("inf"))
        later = text_of(press(client, page, "Ask the system again"))
    assert "answered HTTP 503" in text_of(page) and "answered HTTP 504" in later and "HTTP 503" not in later


def test_the_api_lists_and_resolves_once(office):
    in_doubt(office, "ONE", "TWO")
    api = with_token(office.desk)
    first = api.get("/api/v1/operations", params={"limit": 1}).json()
    second = api.get("/api/v1/operations", params={"after": first["next"]}).json()
    assert {each["reference"] for each in first["items"] + second["items"]} == {"ONE", "TWO"}

    (operation,) = first["items"]
    found = {"key": operation["key"], "happened": True, "reference": "PAY-77", "note": NOTE}
    bodies = (found | {"happened": False}, found | {"reference": "a\nb"}, found, found)
    assert [api.post("/api/v1/operations/resolve", json=body).status_code for body in bodies] == [422, 422, 200, 409]
    assert "PAY-77" in system_references(office) and NOTE in office.desk.explain(operation["reference"])


def test_the_command_names_the_real_fault_of_a_key_and_takes_a_note(office):
    with office.airline:
        commit_to(office, office.airline.url)
        key = in_doubt(office, "ONE")
    reconcile = ("reconcile", "--db", office.db, "--as", "ann", "--happened")
    wrong = adjudica(*reconcile, "mistyped").stderr
    assert "no unsettled operation 'mistyped'" in wrong and "sandbox" not in wrong
    assert office.desk.system_name in adjudica(*reconcile, key).stderr
    adjudica(*reconcile, key, "--system", office.airline.url, "--reference", "PAY-77", "--note", NOTE)
    assert system_references(office) == ["PAY-77"] and NOTE in office.desk.explain("ONE")


def test_a_tool_call_that_returned_an_error_is_listed_until_it_is_released(office, client):
    replies = iter([("error", "the card was declined"), ("success", "paid"), ("success", "paid")])

    @tool(name="refund")
    def pay_back(order: str, amount: float) -> dict:
        """Refund an order."""
        status, text = next(replies)
        return {"status": status, "content": [{"text": text}]}

    gate = ToolGate(office.desk, {"refund": up_to_100}, conversation="ticket-81")
    agent = Agent(ScriptedModel(), tools=[pay_back], interventions=[gate], callback_handler=None)
    play(agent, refund(50), refund(60))
    page = client.get("/operations")
    assert text_of(page).count("Release the call") == 1 and "the card was declined" in text_of(page)
    after = text_of(press(client, page, "Release the call", note=NOTE))
    assert "The agent may make the call again" in after and "Release the call" not in after
    assert play(agent, refund(50)) == ["paid"] and NOTE in office.desk.explain("ticket-81")
    office.desk.erase("ticket-81")
    assert NOTE not in str(office.desk.export("ticket-81"))


def test_a_refusal_to_resolve_stores_nothing(office):
    key = in_doubt(office, "ONE")
    with pytest.raises(InputError, match="has no reference"):
        office.desk.resolve(key, happened=False, reviewer="ann", reference="PAY-77", note=NOTE)
    assert len(office.desk.unsettled()) == 1


def test_the_second_to_commit_is_told_who_was_first(office, client):
    approved(office, "ONE", "TWO")
    page, omar = client.get("/review"), signed_in(office.desk, "omar")
    press(omar, omar.get("/review"), "Commit 2 actions")
    reply = text_of(press(client, page, "Commit 2 actions"))
    assert "nothing is left to commit. Meanwhile, omar committed 2 actions." in reply
    assert [event["actor"] for event in events(office.desk, "ONE", "sending")] == ["omar"]
    assert len(office.airline.applied) == 2


def test_a_commit_names_a_rejection_or_an_expiry_that_came_between(office, client):
    approved(office, "ONE", "TWO")
    page = client.get("/review")
    office.review.reject([office.desk.export("ONE")[0]["actions"][0]["entry"]], reviewer="ann")
    set_role(office.desk.ledger, "ann", "viewer")
    reply = text_of(press(client, page, "Commit 2 actions"))
    assert "Meanwhile, ann rejected 1 action; 1 action went back for approval." in reply and not office.airline.applied


def test_a_commit_that_stops_a_case_does_not_put_it_down_to_someone_else(office, client):
    office.decide(export(CANCELLED, LATER))
    office.airline.change("ABC123", passengers=7)
    reply = text_of(press(client, client.get("/review"), "Commit 1 action"))
    assert "1 case was stopped by a look at the live system. Its page says why." in reply
    assert "Meanwhile" not in reply


def test_the_command_records_who_committed(tmp_path):
    with Office(f"sqlite:///{tmp_path / 'ledger.db'}") as office:
        commit_to(office, None)
        office.now = office.now.replace(year=2100)  # So that the approvals have not expired by the command's clock.
        for reference, named in (("ONE", ()), ("TWO", ("--as", "omar"))):
            approved(office, reference)
            adjudica("commit", "--db", office.db, *named)
        assert "Nothing was ready to send" in adjudica("commit", "--db", office.db).stderr
        actors = [events(office.desk, reference, "sending")[0]["actor"] for reference in ("ONE", "TWO")]
    assert actors == [getpass.getuser(), "omar"]


def test_a_lapse_has_its_reason(office):
    approved(office, "ONE")
    office.wait(25)
    office.approve_all()
    set_role(office.desk.ledger, "omar", "reviewer")
    set_role(office.desk.ledger, "ann", "viewer")
    assert len(office.entries()) == 1
    reasons = [event["detail"]["reason"] for event in events(office.desk, "ONE", "lapsed")]
    assert reasons == ["it expired", "its approver lost the role"]


def test_a_payment_behind_a_rebooking_is_held_with_its_reason_and_not_offered(office, client):
    office.restart(Policy(approve_all=True))
    office.decide(WITH_A_MEAL)
    rebooking, payment = office.entries()
    office.review.approve([payment], reviewer="ann")
    assert "still needs approval" in text_of(client.get("/review"))

    office.review.reject([rebooking], reviewer="ann")
    office.approve_all()
    page = text_of(client.get("/review"))
    assert "1 action cannot be sent" in page and "was rejected" in page and "See ABC123" in page
    assert "Commit" not in page and office.desk.commit_stored().done == 0

    press(client, client.get("/cases/ABC123"), "Undo the rejection", reason="A slip.")
    office.approve_all()
    assert "2 operations done" in text_of(press(client, client.get("/review"), "Commit 2 actions"))


def test_both_kinds_of_waiting_action_make_one_sentence(office, client):
    office.decide(WITH_A_MEAL)
    office.approve_all()
    assert "1 approved action and 1 action that needs no approval wait for a commit" in text_of(client.get("/review"))
