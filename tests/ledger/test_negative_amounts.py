from contextlib import closing

import pytest

from adjudica import Action, Desk, Domain, Engine, Ledger, Part, Proposal, Registry, set_role
from tests.support.disruptions import eur
from tests.support.office import GENEROUS


class Balances(Domain):
    name, record_type = "balances", tuple[str, int, bool]

    def case_id(self, record):
        return record[0]

    def inquiries(self, record):
        return []

    def decide(self, record, facts, plan):
        payee, amount, is_payment = record
        action = Action("repay", eur(amount), {"payee": payee}, payment=is_payment)
        return Proposal(parts=(Part("balance", "repay it", action),))


@pytest.fixture
def desk(db):
    with closing(Ledger(db)) as ledger:
        set_role(ledger, "ann", "reviewer")
        yield Desk(ledger, Registry.embedded(), policy=GENEROUS)


@pytest.mark.parametrize("is_payment", [True, False])
def test_a_negative_amount_goes_to_a_person_and_zero_is_not_done(desk, is_payment):
    records = [("neg", -5, is_payment), ("nil", 0, True), ("pos", 7, True)]
    run = desk.commit(desk.run(Balances(), records))
    for each in (run, Engine(Registry.embedded()).run(Balances(), records)):
        assert [proposal.status for proposal in each] == ["escalated", "decided", "decided"]
        assert each[0].parts[0].action is None
    assert [[action.state for action in case.actions] for case in run.cases] == [[], [], ["done"]]

    [question] = desk.review.questions()
    assert "-5.00 EUR" in question.reason
    desk.review.answer(question.id, "handled", reviewer="ann")
    desk.commit_stored()
    assert desk.review.questions() == []
    assert [sent["payee"] for sent in desk.system.operations()] == ["pos"]
    assert {each.result for each in desk.replay(every=True)} == {"same"}


def test_a_corrected_amount_is_paid(desk):
    desk.run(Balances(), [("ida", -5, True)])
    assert desk.commit(desk.run(Balances(), [("ida", 5, True)])).tally.done == 1
    assert desk.review.questions() == []
