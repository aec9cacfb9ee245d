from contextlib import closing

import pytest

from adjudica import Action, Desk, Domain, Ledger, Outcome, Part, Proposal, Registry, set_role
from adjudica.core import one_of
from adjudica.ledger import approvals
from tests.support.commands import adjudica
from tests.support.disruptions import eur
from tests.support.office import GENEROUS


class Gifts(Domain):
    name, record_type = "gifts", str

    def case_id(self, record):
        return record

    def inquiries(self, record):
        return []

    def decide(self, record, facts, plan):
        parts = (Part(kind, kind, Action(kind, eur(5), {"payee": record})) for kind in ("flowers", "wine"))
        return Proposal(parts=tuple(parts))


class Prizes(Gifts):
    name = "prizes"


def test_a_stale_case_of_a_missing_domain_stops_no_other_and_is_not_committed(db, caplog, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(Ledger(db)) as ledger:
        set_role(ledger, "ann", "reviewer")
        both = Desk(ledger, Registry.embedded(), policy=GENEROUS)
        runs = both.run(Gifts(), ["gil"]), both.run(Prizes(), ["pia"])
        # The ledger's own call leaves the cases stale, as does a process that dies just after a rejection.
        flowers = [run.cases[0].actions[0].entry for run in runs]
        approvals.rule_on(ledger, flowers, approve=False, reviewer="ann")

        desk = Desk(ledger, Registry.embedded(), domains=[Prizes])
        [wine] = desk.review.approvals()
        desk.review.approve([wine.id], reviewer="ann")
        desk.commit_stored()

        assert [(sent["payee"], sent["kind"]) for sent in desk.system.operations()] == [("pia", "wine")]
        assert caplog.text.count("'gifts' is not loaded") == 1
        assert [approval.case for approval in both.review.approvals()] == ["gil"]


class Bank:
    name, reply = "bank", "done"

    def __init__(self):
        self.payees = []

    def submit(self, key, body):
        self.payees.append(body["payee"])
        return Outcome(self.reply, "ok")

    def lookup(self, key):
        return None


def desks(ledger, *domains, **options):
    set_role(ledger, "ann", "reviewer")
    return [Desk(ledger, Registry.embedded(), policy=GENEROUS, domains=[each], **options) for each in domains]


def test_a_commit_and_a_reconcile_leave_a_missing_domain_alone(db, caplog):
    with closing(Ledger(db)) as ledger:
        bank = Bank()
        gifts, prizes = desks(ledger, Gifts, Prizes, system=bank)
        bank.reply = "unknown"
        gifts.commit(gifts.run(Gifts(), ["gil"]))
        gifts.run(Gifts(), ["gus"])
        prizes.commit(prizes.run(Prizes(), ["pia"]))
        bank.reply, bank.payees = "done", []

        assert prizes.reconcile().done == prizes.commit_stored().done == 1
        assert bank.payees == ["pia", "pia"]
        assert caplog.text.count("'gifts' is not loaded") == 1
        assert gifts.commit_stored().done == 4


def test_the_command_names_a_missing_domain_once(db, caplog):
    with closing(Ledger(db)) as ledger:
        gifts, prizes = desks(ledger, Gifts, Prizes)
        gifts.run(Gifts(), ["gil"])
        prizes.run(Prizes(), ["pia"])
    said = adjudica("commit", "--db", db, "--load", f"{__name__}:Prizes").stderr
    assert "2 operations done" in said
    assert (said + caplog.text).count("'gifts'") == 1


class AskedGifts(Gifts):
    def decide(self, record, facts, plan):
        ruling = facts.settle(lambda world: world.ask("gift", one_of("wine", "tea"), "Which?"))
        action = Action(ruling.value, eur(5), {"payee": self.name}) if ruling.value else None
        return Proposal(parts=(Part("gift", "a gift", action, ruling.open),))


class AskedPrizes(AskedGifts):
    name = "prizes"


@pytest.mark.parametrize("domains", [(AskedGifts, AskedPrizes), (AskedPrizes, AskedGifts)])
def test_a_question_that_is_shared_with_a_missing_domain_can_be_answered_and_corrected(db, domains):
    with closing(Ledger(db)) as ledger:
        desk, other = desks(ledger, *domains)
        desk.run(domains[0](), ["gil"])
        other.run(domains[1](), ["gil"])
        [question] = desk.review.questions()
        assert len(desk.review.preview(question.id, "wine")) == 1
        assert desk.review.answer(question.id, "wine", reviewer="ann").cases == 2
        assert not desk.corrections.change(question.id, "tea", reviewer="ann", reason="a slip").fault
        desk.commit_stored()
        assert [(sent["payee"], sent["kind"]) for sent in desk.system.operations()] == [(domains[0].name, "tea")]
