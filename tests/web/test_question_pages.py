"""The order of the queue, searching a set, and the figures on a question's page."""

import re
from datetime import date

import sqlalchemy as sa

from adjudica.ledger import queue, schema
from tests.support.claims import STRIKE, claim, receipt, review
from tests.support.disruptions import WEATHER, booking, eur, flight
from tests.support.earning import Deployment
from tests.support.office import TOMORROW, export
from tests.support.rulings import ON_TIME, unexplained, unpriced_refund
from tests.support.web import press, signed_in, text_of


def page_of(office, client, fact, kind="questions", **query):
    id = next(each.id for each in office.review.questions() if each.fact == fact)
    return client.get(f"/review/{kind}/{id}", params=query)


def test_an_overdue_question_and_one_with_a_deadline_come_before_a_set_without_one(office):
    office.decide(unpriced_refund())
    office.wait(25)
    office.decide(unexplained("ONE"))
    review(*(claim(f"C{n}", incident=STRIKE) for n in range(5)), engine=office.desk)
    listed = re.findall(r"<a data-row[^>]*>([^<:]*)", signed_in(office.desk).get("/review").text)
    assert listed == ["Refund", "Cause", "5 questions on denial"]


def test_a_set_is_searched_by_route_reference_or_words(office, client):
    routes = {"ZZ20": "EWR-BOS", "ZZ22": "BOS-EWR"}
    flights = [flight(id, route, "09:00", "11:40", cancelled=WEATHER) for id, route in routes.items()]
    office.decide(export(*flights, rows=[booking("ZZ20", "OUT1"), booking("ZZ20", "OUT2"), booking("ZZ22", "BACK")]))

    def found(text):
        return sorted(re.findall(r'"Tick (\w+)"', page_of(office, client, "journey", "sets", text=text).text))

    for text in ("EWR-BOS", " ewr\N{EN DASH}bos ", "EWR \N{EM DASH} BOS", "ewr bos", "EWR→BOS", "EWR  to BOS"):
        assert found(text) == ["OUT1", "OUT2"]
    assert (found("out2"), found("from bos"), found("%"), found("\0")) == (["OUT2"], ["BACK"], [], [])


def test_answering_a_set_leads_to_what_its_cases_ask_next(office, client):
    review(*(claim(id, invoices=[receipt()]) for id in "ABC"), engine=office.desk)
    listing = page_of(office, client, "duplicate_invoice", "sets")
    after = press(client, press(client, listing, "Preview for all", answer="amount", text="b"), "Answer")
    assert after.url.params["text"] == "b" and "still waits on Payable: B" in text_of(after)
    after = press(client, press(client, listing, "Preview for all", answer="amount"), "Answer")
    assert "This question follows. Payable: C" in text_of(after)


def test_a_fee_is_previewed_as_a_charge(office, client):
    change = booking("ZZ10", passengers=2, message=f"Please move my flight to {date(2026, 3, 11):%d %B %Y}.")
    office.decide(export(ON_TIME, TOMORROW, rows=[change]))
    page = page_of(office, client, "fee", answer="70 EUR")
    assert "a charge of 140.00 EUR" in text_of(page) and 'data-label="To pay">140' not in page.text
    assert "rebook for a charge of 140.00 EUR" in text_of(press(client, page, "Answer", answer="70 EUR"))


def test_the_fares_that_an_older_ledger_stored_are_not_called_the_stake(office, client):
    office.decide(unpriced_refund())
    office.decide(unexplained("ONE", "TWO"))
    with office.desk.ledger.write() as connection:
        connection.execute(sa.update(schema.cases).values(money=eur(777)))
        queue.recount(connection, connection.scalars(sa.select(schema.questions.c.id)))
    assert "0.00 to 500.00 EUR at stake" in text_of(page_of(office, client, "cause"))
    assert "777" not in text_of(page_of(office, client, "refund"))


def test_the_short_id_that_a_command_prints_opens_the_question(office, client):
    office.decide(unexplained("ONE"))
    [question] = office.review.questions()
    assert client.get(f"/review/questions/{question.id[:12].upper()}").url.path.endswith(question.id)
    assert {client.get(f"/review/questions/{id}").status_code for id in (question.id[:3], "%25" * 8, "0" * 12)} == {404}


def test_a_note_that_came_too_late_is_shown(office, client):
    office.decide(unexplained("ONE"))
    page = page_of(office, client, "cause")
    office.answer("cause", "weather")
    late = text_of(press(client, page, "Answer", answer="technical", note="per the log"))
    assert "someone answered first. Your note was not recorded: per the log" in late


def test_the_summary_of_trust_follows_a_pattern_from_checks_to_revocation(db):
    with Deployment(db) as shop:
        trust = shop.desk.trust

        def counts():
            summary = trust.summary()
            return summary.open_checks, summary.offered, summary.deciding, summary.lost

        shop.submit(16)
        assert counts() == (16, 0, 0, 0)
        assert [trust.patterns(latest=latest)[0].reviews for latest in (None, 5)] == [16, 5]
        shop.check_all()
        assert counts() == (0, 1, 0, 0)
        assert [trust.readers(latest=latest)[0].blind_labels for latest in (None, 5)] == [16, 5]
        trust.accept(shop.pattern("a").id, reviewer="ann")
        assert counts() == (0, 0, 1, 0)
        trust.revoke(shop.pattern("a").id, reviewer="ann", reason="Another model.")
        assert counts() == (0, 0, 0, 1)
