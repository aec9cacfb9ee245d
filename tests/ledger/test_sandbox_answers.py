"""Which answers that were given in the sandbox count for a real system in the same ledger."""

from contextlib import closing

from adjudica.ledger import Ledger, Policy
from adjudica.workflow import Desk
from tests.support.claims import Insurer, claim, embedded, receipt, review
from tests.support.commits import export
from tests.support.disruptions import TECHNICAL, booking, eur, flight

LANDED = {"late": 300, "actual_departure": "14:00", "actual_arrival": "16:40"}


def delayed(reference="ABC123", remark=TECHNICAL):
    late = flight("ZZ20", "FRA-MAD", "09:00", "11:40", remark=remark, **LANDED)
    return export(booking("ZZ20", reference), spare=0, more=[late])


def asked(office):
    return [question.fact for question in office.desk.review.questions()]


def test_a_reading_of_a_text_counts_and_its_payment_needs_its_own_approval(office, airline):
    office.system, office.policy = None, Policy()
    office.commit(delayed(remark="See the log."))
    office.answer("technical")
    office.approve()
    office.system = airline.url
    office.commit(delayed(remark="See the log."))
    assert (asked(office), office.awaiting(), airline.paid()) == ([], ["compensate 250.00 EUR"], [])


def test_a_ruling_on_an_earlier_debt_is_asked_again(office, airline):
    for office.system in (None, airline.url):
        office.commit(delayed("ABC123"))
        office.commit(delayed("A8C123"))
        assert asked(office) == ["same_debt"]
        assert airline.paid() == ([eur(250)] if office.system else [])
        office.answer("proceed")


def test_a_rejection_stops_nothing_real(office, airline):
    office.system, office.policy = None, Policy()
    office.commit(delayed())
    queue = office.desk.review
    assert not queue.reject([queue.approvals()[0].id], reviewer="ana")[0].fault
    office.system = airline.url
    office.commit(delayed())
    assert office.awaiting() == ["compensate 250.00 EUR"]


def test_a_ruling_on_the_case_counts_and_its_payment_needs_its_own_approval(db, airline):
    claims = [claim(id, invoices=[receipt()]) for id in "AB"]
    with closing(Ledger(db)) as ledger:
        real, sandbox = Insurer(ledger, airline, Policy(), embedded()), Desk(ledger, embedded())
        review(*claims, engine=sandbox)
        [question] = sandbox.review.questions()
        assert question.fact == "duplicate_invoice"
        sandbox.review.answer(question.id, "proceed", reviewer="ana")
        assert not any(each.fault for each in sandbox.review.approve(real.entries(), reviewer="ana"))
        real.commit(*claims)
        assert (real.asked(), len(real.entries()), real.paid()) == ([], 2, [])
