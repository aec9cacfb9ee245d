"""A fault in a user's `decide` names its case, and holds up no other."""

from contextlib import closing

import pytest

from adjudica import Action, AdjudicaError, Desk, Domain, Ledger, Money, Part, Proposal, set_role
from adjudica.core import one_of
from adjudica.router import Registry

PRICES = {"tea": 3}


class Canteen(Domain):
    name, record_type = "canteen", tuple[str, str]

    def case_id(self, record):
        return record[0]

    def inquiries(self, record):
        return ()

    def decide(self, record, facts, plan):
        dish = facts.settle(lambda world: record[1] or world.ask("dish", one_of("tea", "cake"), "Which dish?"))
        action = dish.value and Action("pay", Money.of(PRICES[dish.value], "EUR"))
        return Proposal(parts=(Part("meal", "pay", action, dish.open),))


@pytest.fixture
def desk(db):
    with closing(Ledger(db)) as ledger:
        set_role(ledger, "ana", "reviewer")
        yield Desk(ledger, Registry.embedded())


def test_a_run_names_the_case_and_the_line_without_quoting_the_record(desk):
    with pytest.raises(AdjudicaError, match=r"case B2: KeyError at .*test_failing_domain.py, line \d+") as raised:
        desk.run(Canteen(), [("B1", "tea"), ("B2", "secret")])
    assert "secret" not in str(raised.value)
    assert isinstance(raised.value.__cause__, KeyError)


def test_an_answer_that_it_fails_on_holds_up_no_other_case(desk, caplog):
    run = desk.run(Canteen(), [("B1", ""), ("B2", "")])
    first, second = (case.proposal.open[0].question for case in run.cases)

    desk.review.answer(first, "cake", reviewer="ana")
    desk.review.answer(second, "tea", reviewer="ana")

    assert [approval.case for approval in desk.review.approvals()] == ["B2"]
    assert caplog.text.count("could not decide the case B1") == 1
