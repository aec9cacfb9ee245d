"""A text that a spot check shows to be misread reaches every case that rests on it, finished or not."""

import pytest

from adjudica import Part, Proposal
from tests.support.earning import Bill, Bills, Deployment, text_of

TWO, OTHERS = {"a": {}, "b": {}}, {"c": {}, "d": {}}


class SmallBills(Bills):
    """Nothing is owed for a bill over 10 EUR."""

    def decide(self, record, facts, plan):
        total = facts.settle(lambda world: world.get("bill", "total")).value
        if total and total.amount > 10:
            return Proposal(parts=(Part("repayment", "nothing is owed"),))
        return super().decide(record, facts, plan)


def misread_by(shop, *routes):
    shop.misread = dict.fromkeys(routes, lambda number: True)


def run(shop, id, domain=Bills):
    [proposal] = shop.desk.run(domain(), [Bill(id, (text_of(0),))])
    return proposal


def check(shop, answer):
    [text] = shop.desk.spot_checks.waiting()
    return shop.check(text, answer)


def asked(shop):
    return [question.fact for question in shop.desk.review.questions()]


def test_a_case_that_was_owed_nothing_is_paid(db):
    with Deployment(db, TWO) as shop:
        misread_by(shop, *TWO)
        assert run(shop, "X", SmallBills).status == "decided" and shop.paid() == {}
        check(shop, "10 EUR")
        assert shop.paid() == {"X": "10.00"}


@pytest.mark.parametrize(("answer", "questions", "sums"), [("9 EUR", ["overpayment"], [10]), ("12 EUR", [], [2, 10])])
def test_a_case_that_was_paid_is_topped_up_or_put_to_a_person(db, answer, questions, sums):
    with Deployment(db, TWO) as shop:
        run(shop, "X")
        shop.paid()
        check(shop, answer)
        shop.paid()
        assert asked(shop) == questions
        assert sorted(float(each["amount"]["amount"]) for each in shop.desk.system.operations()) == sums


@pytest.mark.parametrize("right", ["10.00", "12.00"], ids=["the checked reading is right", "both are wrong"])
def test_a_case_for_which_other_readers_misread_the_same_text_is_corrected(db, right):
    with Deployment(db, TWO) as shop:
        run(shop, "X")
        shop.restart(OTHERS)
        misread_by(shop, *OTHERS)
        run(shop, "Y")
        check(shop, f"{right} EUR")
        assert shop.paid() == {"X": right, "Y": right}
        assert {each.result for each in shop.desk.replay(every=True)} == {"same"}


def test_a_misread_text_that_is_later_misread_in_another_way_goes_to_a_person(db):
    with Deployment(db, TWO) as shop:
        run(shop, "X")
        check(shop, "12 EUR")
        shop.restart(OTHERS)
        misread_by(shop, *OTHERS)
        assert run(shop, "Y").status == "escalated"


def test_lost_standing_reopens_a_finished_case_only_when_its_input_is_run_again(db):
    with Deployment(db, TWO) as shop:
        misread_by(shop, *TWO)
        run(shop, "X", SmallBills)
        shop.desk.trust.revoke(shop.pattern("a", "b").id, reviewer="ann", reason="The model has changed.")
        assert asked(shop) == []
        run(shop, "X", SmallBills)
        assert asked(shop) == ["total"]
