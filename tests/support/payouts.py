"""A domain that reads nothing, for tests that need thousands of cases."""

from dataclasses import dataclass

from adjudica import Action, Domain, Money, Part, Proposal
from adjudica.core import one_of


@dataclass(frozen=True)
class Payout:
    id: str
    euros: int = 10
    doubtful: bool = False
    note: str = ""


class Payouts(Domain):
    name, record_type = "payouts", Payout

    def case_id(self, record):
        return record.id

    def inquiries(self, record):
        return ()

    def decide(self, record, facts, plan):
        if record.doubtful:
            ruling = facts.settle(lambda world: world.ask("owed", one_of("yes", "no"), "Is it owed?"))
            if ruling.value != "yes":
                return Proposal(parts=(Part("payout", ruling.value or "waits", open=ruling.open),))
        amount = Money.of(record.euros, "EUR")
        return Proposal(parts=(Part("payout", f"pay {amount}", Action("pay", amount)),))
