"""A case's money and its sentences stay true as the case moves on."""

from dataclasses import replace

import pytest

from adjudica import Desk, Policy
from adjudica.core import Outcome
from adjudica.ledger import cases
from adjudica.ledger.figures import search_cases
from adjudica.ledger.figures.cells import Flag
from adjudica.ledger.figures.reasons import reason_of
from adjudica.workflow.plain_words import in_plain_words
from tests.support import claims
from tests.support.booking_system import Adapter
from tests.support.browser import barriers, visiting
from tests.support.disruptions import TECHNICAL, VAGUE, booking, eur, flight
from tests.support.office import CANCELLED, GENEROUS, LATE, LATER, TOMORROW, export
from tests.support.registries import trusted_grammars
from tests.support.web import signed_in, text_of

SOON = flight("ZZ12", "FRA-MAD", "09:30", "12:10")
ON_TIME = flight("ZZ10", "FRA-MAD", "09:00", "11:40")


def response(desk, name="ABC123"):
    return signed_in(desk).get(f"/cases/{name}").raise_for_status()


def page_of(desk, name="ABC123"):
    return text_of(response(desk, name))


def compensation(office):
    [row] = [row for row in cases.find(office.desk.ledger, "ABC123")[-1].actions if row.part == "compensation"] or [
        None
    ]
    return row.action.amount if row else eur(0)


@pytest.mark.parametrize(("replacement", "owed"), [(SOON, 0), (LATER, 250)])
def test_what_was_on_offer_still_counts_after_a_refund(office, replacement, owed):
    office.restart(GENEROUS)
    office.commit(export(CANCELLED, replacement))
    office.decide(export(CANCELLED, replacement, rows=[booking("ZZ10", message="I want a refund.")]))
    office.answer("refund", "100 EUR")
    for _ in ("proposed", "sent"):
        text = page_of(office.desk)
        assert compensation(office) == eur(owed)
        assert "refund 100.00 EUR" in text and "Lateness is measured on ZZ12 on 10 Mar" in text
        office.desk.commit_stored()


def test_a_change_names_the_day_of_its_new_flight_while_its_fee_is_open(office):
    office.decide(export(ON_TIME, TOMORROW, rows=[booking("ZZ10", message="Please move me to 11 March.")]))
    assert "The journey found for it is ZZ14 on 11 Mar at 09:00." in page_of(office.desk)
    office.answer("fee", "70 EUR")
    assert "The move to ZZ14 on 11 Mar at 09:00 in economy" in page_of(office.desk)


@pytest.mark.parametrize(
    ("policy", "sentence", "kind"),
    [
        (Policy(), "no limit in EUR is set for one case", Flag.no_limit),
        (Policy(case_limit=(eur(900),)), "no limit in EUR is set for one run", Flag.no_limit),
        (
            Policy(case_limit=(eur(500),)),
            "the case's total of 760.00 EUR is over the limit of 500.00 EUR for one case",
            Flag.over_case_limit,
        ),
    ],
)
def test_an_objection_names_its_figure_and_is_counted_as_its_kind(policy, sentence, kind):
    assert policy.objection(eur(260), eur(760)) == sentence
    assert reason_of(sentence, "sandbox") == kind


def test_an_older_ledgers_sentence_is_still_counted():
    assert reason_of("250.00 EUR is over the limit of 0.00 EUR for one case", "sandbox") == Flag.no_limit


def test_a_claim_tells_its_tax_and_what_was_paid_before(insurer):
    invoice = claims.receipt(Dinner=200, tax="20.00")
    insurer.decide(claims.claim(invoices=[invoice], paid_to_date=claims.money(240)))
    text = page_of(insurer.desk, "A")
    assert "240.00 EUR was paid under the policy earlier" in text and ", tax 20" in text
    assert "Before this claim, 60.00 EUR was left of the limit." in text


@pytest.mark.parametrize(("others", "at_stake"), [([LATER], eur(250)), ([], None)])
def test_money_is_at_stake_only_if_every_question_bears_on_it(office, others, at_stake):
    office.decide(export(flight("ZZ10", "FRA-MAD", "09:00", "11:40", cancelled=VAGUE), *others))
    assert [case.money for case in search_cases(office.desk.ledger, "ABC123").cases] == [at_stake]


def test_an_unfinished_case_does_not_look_finished_and_is_not_its_own_earlier_debt(office):
    office.decide(export(LATE))
    assert "ABC123 waits for approval" in page_of(office.desk)
    office.review.reject(office.entries(), reviewer="ann")
    text = page_of(office.desk)
    assert "ABC123 rejected" in text and "Earlier debt" not in text


def test_an_unknown_outcome_shows_the_systems_reply(office):
    class Unavailable(Adapter):
        def submit(self, key, body):
            return Outcome("unknown", "HTTP 503")

    office.desk = Desk(office.desk.ledger, trusted_grammars(), system=Unavailable(office.airline), policy=GENEROUS)
    office.commit(export(LATE))
    text = page_of(office.desk)
    assert "ABC123 outcome unknown" in text and "503" in text.partition("Timeline")[0]


def test_what_was_read_is_folded_away_unless_it_is_in_doubt(office):
    office.decide(export(LATE))
    assert '<details class="read">' in response(office.desk).text
    why = page_of(office.desk).partition("All that was read")[0]
    assert why.count("5 h late") == 1 and "The amount for a journey of up to 1,500 km is 250.00 EUR." in why
    office.decide(export(replace(LATE, remark=VAGUE)))
    assert '<details class="read" open>' in response(office.desk).text


def test_the_halving_is_told_in_words(office):
    office.decide(export(flight("ZZ10", "FRA-JFK", "08:00", "10:30", late=210, remark=TECHNICAL)))
    text = page_of(office.desk)
    assert "The amount for a journey of over 3,500 km is 600.00 EUR." in text
    assert "It is halved to 300.00 EUR, because the journey arrives no more than 4 h late." in text


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("only minilm and patterns read it", "only the built-in classifier and the built-in rules read it"),
        ("within 72 hours (leg limit 3).", "within 72 hours on at most 3 flights."),
        ("the weather patterns changed", "the weather patterns changed"),
    ],
)
def test_a_stored_reason_is_shown_in_plain_words(stored, shown):
    assert in_plain_words(stored) == shown


def test_the_link_to_a_case_with_the_same_reference_is_no_barrier(office, browser):
    back = flight("ZZ11", "MAD-FRA", "09:00+1", "11:40+1")
    office.decide(export(LATE, back, rows=[booking("ZZ10", journey="out"), booking("ZZ11", journey="back")]))
    with visiting(browser, office.desk, "ann") as page:
        page.goto("/cases/ABC123")
        page.get_by_text("Same reference").wait_for()
        assert barriers(page) == []
