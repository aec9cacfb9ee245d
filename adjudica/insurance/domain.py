"""The insurance domain, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from adjudica.aggregator import Facts
from adjudica.core import Debt, Document, Inquiry, System, digest
from adjudica.engine import Domain, History, LiveState, Part, Proposal, Ready, Reasons, Replaced, Stakes, Write
from adjudica.insurance import live, reasons
from adjudica.insurance.decision import ClaimDecision, decide, decide_bad_claim
from adjudica.insurance.evidence import inquiries_of, inquiry_with_wordings
from adjudica.insurance.file import ClaimFile
from adjudica.insurance.limits import PriorClaims
from adjudica.insurance.marks import debt_of
from adjudica.insurance.prior_claims import share_out
from adjudica.insurance.rates import Rates
from adjudica.insurance.records import BadClaim, InsuranceClaim

Line = InsuranceClaim | BadClaim

_RATES = TypeAdapter(Rates)


class Insurance(Domain[Line, PriorClaims, ClaimDecision]):
    """`rates` convert foreign invoices. Without them, such a claim goes to a person."""

    name = "insurance"
    record_type = Line
    plan_type = PriorClaims

    def __init__(self, rates: Rates | None = None) -> None:
        self.rates, self._shares_wordings = rates or Rates(), True

    def setting(self) -> dict[str, Any]:
        return {"rates": _RATES.dump_python(self.rates, mode="json")} if self._shares_wordings else {}

    @classmethod
    def restore(cls, setting: Any, rules: Path | None) -> Self:
        restored = cls(_RATES.validate_python(setting["rates"]) if setting else None)
        restored._shares_wordings = bool(setting)  # Until they were shared, this domain had no setting.
        return restored

    def file(self, claim: InsuranceClaim, facts: Facts) -> ClaimFile:
        return ClaimFile(claim, facts.certain(), self.rates, self._shares_wordings)

    def case_id(self, record: Line) -> str:
        return f"{record.id}-{digest(record.fault)[:12]}" if isinstance(record, BadClaim) else record.id

    def reference(self, record: Line) -> str:
        return record.id

    def inquiries(self, record: Line) -> Sequence[Inquiry]:
        if isinstance(record, BadClaim):
            return ()
        return inquiries_of(record) if self._shares_wordings else (inquiry_with_wordings(record),)

    def plan(self, records: Sequence[Line], facts: Sequence[Facts], history: History) -> list[PriorClaims]:
        lines = zip(records, facts, strict=True)
        plans = iter(
            share_out([self.file(each, known) for each, known in lines if isinstance(each, InsuranceClaim)], history)
        )
        return [next(plans) if isinstance(record, InsuranceClaim) else PriorClaims() for record in records]

    def holds(self, record: Line, plan: PriorClaims) -> Mapping[str, Decimal]:
        return plan.holds

    def decide(self, record: Line, facts: Facts, plan: PriorClaims) -> ClaimDecision:
        return (
            decide_bad_claim(record, facts) if isinstance(record, BadClaim) else decide(self.file(record, facts), plan)
        )

    def replaced(self, records: Sequence[Line], history: History) -> Iterable[Replaced]:
        """A bad line's case has an id of its own. A line overtakes whatever else is stored under its id."""
        return (Replaced(past) for record in records for past in history.of(record.id))

    def without_text(self, record: Line) -> Line:
        if isinstance(record, BadClaim):
            return replace(record, fault="")
        policies, invoices = (tuple(map(_blank, each)) for each in (record.policies, record.invoices))
        particulars = tuple(replace(each, certificate=None) for each in record.particulars)
        return replace(
            record,
            payee="",
            incident="",
            incident_pictures=(),
            policies=policies,
            invoices=invoices,
            particulars=particulars,
        )

    def stakes(self, record: Line) -> Stakes:
        return Stakes() if isinstance(record, BadClaim) else Stakes(money=record.claimed)

    def explain(self, record: Line, facts: Facts, plan: PriorClaims, proposal: Proposal) -> Reasons:
        assert isinstance(proposal, ClaimDecision)
        if isinstance(record, BadClaim):
            return Reasons(happened=[f"The claim's line cannot be decided: {record.fault}"])
        return reasons.explain(self.file(record, facts), plan, proposal)

    @classmethod
    def label(cls, fact: str, choice: str) -> str:
        return reasons.label(fact, choice) or super().label(fact, choice)

    def debt(self, record: Line, facts: Facts, plan: PriorClaims, part: Part, history: History) -> Debt:
        return Debt() if isinstance(record, BadClaim) else debt_of(self.file(record, facts), plan)

    def observe(self, system: System, record: Line) -> LiveState:
        return live.observe(system, record.id)

    def prepare(self, system: System, write: Write[Line, PriorClaims]) -> Ready:
        return live.prepare(write)


def _blank(document: Document) -> Document:
    dates = {"effective_from": document.effective_from, "effective_to": document.effective_to}
    return Document(id=document.id, kind=document.kind, text="", version=document.version, **dates)  # type: ignore[arg-type]
