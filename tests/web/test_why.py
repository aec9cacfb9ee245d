"""Every case, question and approval says why, and the timeline reads as sentences."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from strands import Agent, tool

from adjudica import Desk, Policy, Reasons, set_role
from adjudica.gate import ToolGate
from adjudica.ledger import cases
from adjudica.rebooking import Rebooking
from adjudica.rebooking.vouchers import Vouchers
from adjudica.workflow.approval_rows import EXPLAINED
from adjudica.workflow.why import why_of
from tests.support import claims
from tests.support.browser import barriers, visiting
from tests.support.commands import adjudica
from tests.support.disruptions import VAGUE, WEATHER, booking, eur, fare_rule, flight
from tests.support.office import CANCELLED, LANDED, LATE, LATER, TOMORROW, export
from tests.support.refunds import refund, up_to_100
from tests.support.scripted import ScriptedModel, play
from tests.support.web import signed_in, text_of

FAMILY = [booking("ZZ10", passengers=3)]
SUM = "3 × 250.00 EUR = 750.00 EUR under EU261."
ON_TIME = flight("ZZ10", "FRA-MAD", "09:00", "11:40")
UNEXPLAINED = replace(LATE, remark=VAGUE)


def page_of(desk, path="/cases/ABC123"):
    return text_of(signed_in(desk).get(path).raise_for_status())


def stored(desk, name="ABC123"):
    return cases.find(desk.ledger, name)[-1]


def missing(text, *expected):
    return [each for each in expected if each not in text]


def test_a_case_its_approval_and_the_commands_give_one_account(office, db):
    office.now = datetime.now(UTC)  # The commands go by the real clock.
    office.decide(export(LATE, rows=FAMILY))
    commands = ("explain", "ABC123"), ("review", "show", *office.entries())
    printed = [" ".join(adjudica(*command, "--db", db).stdout.split()) for command in commands]
    for text in (page_of(office.desk), page_of(office.desk, "/review/approvals"), *printed):
        assert not missing(
            text, "ZZ10 from FRA to MAD on 10 Mar 2026 landed", "late because of a fault in the aircraft"
        )
        assert not missing(text, "1,418 km", "Regulation (EC) 261/2004", "Art 7(1)", SUM, "HYDRAULIC LEAK")


@pytest.mark.parametrize(
    ("given", "message", "expected"),
    [
        ([replace(LATE, remark=WEATHER)], "", "Nothing is owed for this cause."),
        ([CANCELLED, flight("ZZ12", "FRA-MAD", "09:30", "12:10")], "", "this disruption, whatever its cause."),
        ([UNEXPLAINED], "", "If the airline is to blame, it is 3 × 250.00 EUR = 750.00 EUR."),
        ([CANCELLED, LATER], "I want a refund.", "3 × 200.00 EUR = 600.00 EUR, the whole fare."),
        (
            [ON_TIME, fare_rule(refund="CHARGE EUR 50.00 FOR CANCEL/REFUND.")],
            "I want a refund.",
            "The fare of 200.00 EUR less the fee of 50.00 EUR = 150.00 EUR a passenger. 3 × 150.00 EUR = 450.00 EUR",
        ),
        ([ON_TIME, LATER, fare_rule()], "Please rebook me on ZZ12.", "to the passenger: 3 × 70.00 EUR = 210.00 EUR."),
    ],
)
def test_each_kind_of_amount_has_its_arithmetic(office, given, message, expected):
    office.decide(export(*given, rows=[booking("ZZ10", passengers=3, message=message)]))
    assert expected in page_of(office.desk)


def stranded(**booked):
    waiting = export(CANCELLED, TOMORROW, rows=[booking("ZZ10", **booked)], vouchers=Vouchers(meal=eur(15)))
    return replace(waiting, settings=waiting.settings.model_copy(update={"now": CANCELLED.arrival}))


def test_a_downgrade_and_a_voucher_have_theirs(office):
    office.decide(stranded(passengers=2, cabin="business"))
    sums = "2 × 60.00 EUR = 120.00 EUR for the downgrade.", "2 × 15.00 EUR = 30.00 EUR as a voucher."
    assert not missing(page_of(office.desk), *sums)


def test_what_was_paid_before_is_taken_off(office):
    office.decide(export(LATE, rows=[booking("ZZ10", passengers=2)]))
    office.approve_all()
    office.desk.commit_stored()
    office.decide(export(LATE, rows=FAMILY))
    assert not missing(page_of(office.desk), SUM, "750.00 EUR less 500.00 EUR paid before = 250.00 EUR.")


def test_a_case_that_has_moved_on_is_told_as_it_was_loaded(office):
    office.decide(export(UNEXPLAINED, rows=FAMILY))
    before = stored(office.desk)
    office.answer("cause", "strike_own")
    assert "the cause is not settled" in why_of(office.desk.store, before).happened[0]
    now = page_of(office.desk)
    assert "because of a strike by the airline's own employees" in now and "strike_own" not in now


def test_code_that_would_decide_otherwise_tells_only_what_was_stored(office):
    class Stingy(Rebooking):
        def decide(self, record, facts, plan):
            return super().decide(replace(record, passengers=1), facts, plan)

    office.decide(export(LATE, rows=FAMILY))
    text = page_of(Desk(office.desk.ledger, domains=[Stingy]))
    assert not missing(text, "only what was stored", "3 × 250.00 EUR = 750.00 EUR", "Regulation (EC) 261/2004")
    assert "1 × 250" not in text


def test_a_domain_that_fails_to_explain_still_has_pages(office, caplog):
    class Mute(Rebooking):
        def explain(self, record, facts, plan, proposal) -> Reasons:
            raise ValueError("Zelda")

    office.decide(export(LATE, rows=FAMILY))
    assert "3 × 250.00 EUR" in page_of(Desk(office.desk.ledger, domains=[Mute]), "/review/approvals")
    assert "ValueError" in caplog.text and "Zelda" not in caplog.text


def test_a_claim_shows_its_clause_invoice_deductible_and_limit(insurer):
    insurer.decide(claims.claim(spent=400))
    for path in ("/cases/A", "/review/approvals"):
        assert not missing(
            page_of(insurer.desk, path),
            "put down to bad weather",
            "comes to 400.00 EUR",
            "delayed by severe weather",
            "400.00 EUR of covered expenses less the deductible of 20.00 EUR = 380.00 EUR, capped at 300.00 EUR.",
        )


def test_a_fixed_benefit_is_worked_out(insurer):
    blocks = {"benefit_amount": "50 EUR", "benefit_hours": 6, "further_amount": "10 EUR", "further_hours": 3}
    terms = {"cover:weather": "covered", "any_expense": False, "deductible": "0 EUR", "limit": "300 EUR"}
    insurer.decide(claims.claim(policies=[claims.policy() | {"terms": terms | blocks | {"unread_terms": False}}]))
    assert not missing(
        page_of(insurer.desk, "/cases/A"), "earns 50.00 EUR for the first 6", "60.00 EUR of fixed benefit"
    )


def twins(insurer):
    shops = {"A": "FIRST COPY", "B": "SECOND COPY"}
    lines = [claims.claim(id, invoices=[claims.receipt()], incident=f"{claims.FOG} {shops[id]}") for id in shops]
    insurer.decide(*lines)
    return f"/review/questions/{insurer.desk.review.questions()[0].id}"


def test_a_duplicate_shows_both_invoices_until_the_other_is_erased(insurer):
    question = twins(insurer)
    assert not missing(page_of(insurer.desk, question), "It may repeat A", "FIRST COPY", "SECOND COPY")
    insurer.desk.erase("A")
    assert "FIRST COPY" not in page_of(insurer.desk, "/cases/B") + insurer.desk.explain("B")


def test_a_reviewers_amount_is_not_passed_off_as_the_calculation(insurer):
    twins(insurer)
    insurer.answer("duplicate_invoice", "amount")
    insurer.answer("payable", "30 EUR")
    why = why_of(insurer.desk.store, stored(insurer.desk, "B"))
    assert why.arithmetic == {"payment": ["A reviewer has set the amount. The amount payable is 30.00 EUR."]}
    assert any(rule.startswith("ana ruled on payable: 30.00 EUR") for rule in why.rules)


def test_erasure_takes_the_text_out_of_every_part_of_the_account(insurer):
    twins(insurer)
    insurer.desk.erase("A")
    text = page_of(insurer.desk, "/cases/A") + insurer.desk.explain("A")
    assert "The deductible is 20.00 EUR" in text
    assert missing(text, "FIRST COPY", "BISTRO", "ACC-A", "nine hours") == [
        "FIRST COPY",
        "BISTRO",
        "ACC-A",
        "nine hours",
    ]


def test_a_reference_with_a_slash_has_a_page_under_its_own_name(insurer):
    insurer.decide(claims.claim("2026/17"))
    for path in ("/cases/2026/17", "/cases/2026%2F17"):
        assert "<title>2026/17 ·" in signed_in(insurer.desk).get(path).text


def test_the_timeline_says_what_changed_why_and_who(office):
    unexplained = replace(CANCELLED, remark=VAGUE)
    office.commit(export(unexplained, LATER))
    office.commit(export(unexplained, LANDED))
    office.answer("cause", "technical", note="Rang operations.")
    office.approve_all()
    office.wait(25)
    office.approve_all()
    office.desk.commit_stored(by="ann")
    timeline = page_of(office.desk).partition("Timeline")[2]
    assert not missing(
        timeline,
        "(decision 2), after a run with new input. "
        "New: Lateness is measured on ZZ12 on 10 Mar at 14:00, which reached MAD 5 h late.",
        "ann answered cause: a fault in the aircraft. Note: Rang operations.",
        "(decision 3), after an answer.",
        "Compensation went from “waits for review (on cause)” to “pay 250.00 EUR”.",
        "The approval of the compensation of 250.00 EUR lapsed, because it expired.",
        "ann committed the compensation of 250.00 EUR to",
        "confirmed the compensation of 250.00 EUR, under the reference",
    )
    assert "{" not in timeline


def test_a_rejected_payment_does_not_read_pay(office):
    office.decide(export(LATE))
    office.review.reject(office.entries(), reviewer="ann")
    present = page_of(office.desk).partition("Timeline")[0]
    assert "ann rejected the compensation of 250.00 EUR, so it is not sent." in present and "pay 250" not in present


def test_a_payment_behind_a_rejected_rebooking_says_why_it_is_held(office):
    office.restart(Policy(approve_all=True))
    office.decide(stranded())
    office.review.reject(office.entries()[:1], reviewer="ann")
    held = "This is held: it rests on the rebooking, which ann rejected."
    assert held in page_of(office.desk, "/review/approvals")
    office.approve_all()
    assert held in page_of(office.desk) and held in office.desk.explain("ABC123")


def test_a_tool_call_says_its_rule_and_how_to_release_it_after_an_error(office):
    @tool(name="refund")
    def declined(order: str, amount: float) -> dict:
        """Refund an order."""
        return {"status": "error", "content": [{"text": "declined"}]}

    desk = Desk(office.desk.ledger)
    gate = ToolGate(desk, {"refund": up_to_100}, conversation="ticket-81")
    agent = Agent(ScriptedModel(), tools=[declined], interventions=[gate], callback_handler=None)
    play(agent, refund(400))
    assert not missing(page_of(desk, "/review/approvals"), "refund in ticket-81", "approval: it is over 100.")
    desk.review.approve(office.entries(), reviewer="ann")
    play(agent, refund(400))
    text, [operation] = page_of(desk, "/cases/ticket-81"), stored(desk, "ticket-81").operations
    assert not missing(text, "The call to refund returned an error.", f"--did-not-happen {operation.key}", "declined")
    assert " done " not in text


def test_what_is_at_stake_is_the_money_being_decided(office):
    office.decide(export(UNEXPLAINED, rows=[booking("ZZ10", passengers=5, fare=eur(150))]))
    assert [question.money for question in office.review.questions()] == [(eur(1250),)]


def test_nothing_is_said_to_be_at_stake_where_it_is_not_known(office):
    office.decide(export(ON_TIME, rows=[booking("ZZ10", message="I want a refund.")]))
    assert [question.money for question in office.review.questions()] == [()]


def test_a_long_list_has_a_line_for_every_row_and_unfolds_any_in_place(office, browser):
    office.decide(export(LATE, rows=[booking("ZZ10", f"B{n:02}", passengers=3) for n in range(EXPLAINED + 1)]))
    set_role(office.desk.ledger, "rita", "reviewer")
    with visiting(browser, office.desk, "rita") as page:
        page.goto("/review/approvals?size=500")
        assert all("3 × 250.00 EUR = 750.00 EUR" in line for line in page.locator("summary").all_inner_texts())
        for row in (page.locator("tbody tr").first, page.locator("tbody tr").last):
            row.locator("summary").press("Enter")
            row.locator("pre", has_text="HYDRAULIC LEAK").wait_for()


def test_ticks_survive_paging_and_only_those_shown_are_approved(office, browser):
    office.decide(export(LATE, rows=[booking("ZZ10", name) for name in ("ONE", "TWO")]))
    with visiting(browser, office.desk, "ann") as page:
        page.goto("/review/approvals?size=1")
        page.get_by_label("Tick ONE").check()
        page.get_by_role("link", name="Next").click()
        page.get_by_label("Tick TWO").check()
        page.get_by_role("link", name="Previous").click()
        page.locator("[name=ticked]:checked").wait_for()
        page.get_by_role("button", name="Approve ticked").click()
        page.get_by_text("Approved 1 action").wait_for()
    assert [each.case.split("-")[0] for each in office.review.approvals()] == ["TWO"]


def test_the_pages_have_no_barriers_and_a_long_payee_leaves_the_buttons_in_view(insurer, browser):
    twins(insurer)
    insurer.decide(claims.claim("C", payee="W" * 190, incident=f"{claims.FOG} تأخرت الرحلة"))
    with visiting(browser, insurer.desk, "ana") as page:
        for path in ("/cases/B", "/cases/C", "/review/approvals"):
            page.goto(path)
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert barriers(page) == []
        button = page.get_by_role("button", name="Reject", exact=True).last.bounding_box()
        assert button["x"] + button["width"] <= page.viewport_size["width"]
