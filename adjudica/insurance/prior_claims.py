"""What claims take from each other: an invoice can be claimed once, and a limit spent once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from adjudica.engine import History, Past
from adjudica.insurance.cover import policies_in_force
from adjudica.insurance.decision import decide, settle
from adjudica.insurance.file import ClaimFile
from adjudica.insurance.limits import PriorClaims
from adjudica.insurance.marks import (
    Fingerprint,
    duplicate_of,
    fingerprint,
    incident_of,
    is_an_invoices,
    limit_marks,
    lookalike_limit_marks,
)
from adjudica.insurance.records import InsuranceClaim

_ONCE = Decimal(1)
_IN_CLAIM = " one in claim "


class _Holds:
    """How much of each resource each claim holds."""

    def __init__(self, stored: Mapping[str, Mapping[str, Decimal]]) -> None:
        self._held = defaultdict(dict, {resource: dict(claims) for resource, claims in stored.items()})

    def add(self, claim: str, holds: Mapping[str, Decimal]) -> None:
        for resource, amount in holds.items():
            self._held[resource][claim] = amount

    def of_others(self, claim: str, resources: Iterable[str]) -> dict[str, Decimal]:
        """Each other claim that holds any of the resources, once."""
        return {other: amount for r in sorted(resources) for other, amount in self._held[r].items() if other != claim}


@dataclass(frozen=True, slots=True)
class _Entrant:
    """`invoices` has each invoice's fingerprint, and `limits` each policy version's marks, by document id."""

    file: ClaimFile
    past: Past | None
    invoices: Mapping[str, Fingerprint]
    limits: Mapping[str, Collection[str]]
    lookalike_limits: Mapping[str, Collection[str]]
    incident: Fingerprint

    @property
    def claim(self) -> InsuranceClaim:
        return self.file.claim

    @property
    def firm_holds(self) -> Mapping[str, Decimal]:
        """What a claim holds once it has been approved or paid."""
        return self.past.plan.holds if self.past and (self.past.sent or self.past.approved) else {}

    @property
    def limit_marks(self) -> set[str]:
        return {mark for marks in self.limits.values() for mark in marks}

    @property
    def spent_under(self) -> set[str]:
        """The marks under which its payment counts against a limit."""
        return self.in_own_currency(self.limit_marks.union(*self.lookalike_limits.values()))

    @property
    def resources(self) -> set[str]:
        sought = {mark for invoice in self.invoices.values() for mark in invoice.matches}
        return sought | self.limit_marks | self.spent_under | self.in_own_currency(self.incident.matches)

    def in_own_currency(self, marks: Iterable[str]) -> set[str]:
        return {f"{mark} in {self.file.currency}" for mark in marks}


def share_out(files: Sequence[ClaimFile], history: History) -> list[PriorClaims]:
    """Claims are served in order: those paid or approved, then those stored before, then the new ones."""
    entrants = [_entrant(file, history) for file in files]
    held = _Holds(history.held({resource for each in entrants for resource in each.resources}))
    for each in entrants:
        held.add(each.claim.id, each.firm_holds)
    plans: dict[int, PriorClaims] = {}
    for row, each in sorted(enumerate(entrants), key=lambda entry: (not entry[1].firm_holds, entry[1].past is None)):
        prior = _prior_claims(each, held)
        plans[row] = replace(prior, holds=dict(sorted(_holds(each, prior, held).items())))
        held.add(each.claim.id, plans[row].holds)
    return [plans[row] for row in range(len(entrants))]


def claims_repeated(prior: PriorClaims) -> list[str]:
    """The other claims that the doubts about duplicates name."""
    return [doubt.partition(_IN_CLAIM)[2].removesuffix(".") for doubt in prior.duplicates if _IN_CLAIM in doubt]


def _entrant(file: ClaimFile, history: History) -> _Entrant:
    claim, in_force = file.claim, settle(file, policies_in_force).value
    policies = in_force if isinstance(in_force, list) else file.policies  # While it is open which, any may be spent.
    invoices = {invoice.id: fingerprint(file, invoice) for invoice in file.invoices}
    limits = {policy.id: limit_marks(file, policy) for policy in policies}
    lookalikes = {policy.id: lookalike_limit_marks(file, policy) for policy in policies}
    return _Entrant(file, history.find(claim.id, claim.id), invoices, limits, lookalikes, incident_of(file))


def _prior_claims(entrant: _Entrant, held: _Holds) -> PriorClaims:
    claim, past = entrant.claim.id, entrant.past
    spent: dict[str, Decimal | None] = {}
    perhaps: dict[str, dict[str, Decimal]] = {}
    for policy, marks in entrant.limits.items():
        amounts = held.of_others(claim, entrant.in_own_currency(marks))
        comparable = held.of_others(claim, marks).keys() <= amounts.keys()
        spent[policy] = sum(amounts.values(), Decimal(0)) if comparable else None
        alike = held.of_others(claim, entrant.in_own_currency(entrant.lookalike_limits[policy]))
        if others := {other: amount for other, amount in sorted(alike.items()) if other not in amounts}:
            perhaps[policy] = others
    same_incident = held.of_others(claim, entrant.in_own_currency(entrant.incident.matches))
    if past and entrant.firm_holds:  # A later claim does not cast doubt on one that was approved or paid.
        perhaps, same_incident = past.plan.perhaps_spent, past.plan.same_incident
    paid = sum((payment.amount for payment in past.paid), Decimal(0)) if past else Decimal(0)
    prior = PriorClaims(_duplicates(entrant, held), spent, paid, perhaps_spent=perhaps, same_incident=same_incident)
    return replace(prior, used_before=_used_before(entrant, spent))


def _used_before(entrant: _Entrant, spent: Mapping[str, Decimal | None]) -> dict[str, Decimal]:
    """The least that it has been since the claim was approved or paid."""

    def used(claim: InsuranceClaim, by_ours: Mapping[str, Decimal | None]) -> dict[str, Decimal]:
        outside = claim.paid_to_date.amount if claim.paid_to_date else Decimal(0)
        return {policy: outside + (ours or 0) for policy, ours in by_ours.items()}

    if not (entrant.past and entrant.firm_holds):
        return {}
    then = entrant.past.plan.used_before or used(entrant.past.record, entrant.past.plan.spent)
    return {policy: min(now, then[policy]) for policy, now in used(entrant.claim, spent).items() if policy in then}


def _duplicates(entrant: _Entrant, held: _Holds) -> tuple[str, ...]:
    """A later copy does not turn an invoice that was approved or paid into a duplicate."""
    earlier: tuple[str, ...] = entrant.past.plan.duplicates if entrant.past else ()
    found = []
    before: dict[str, Fingerprint] = {}
    for name, invoice in entrant.invoices.items():
        opening = duplicate_of(name)
        if twin := next((other for other in before if before[other].marks & invoice.matches), None):
            found.append(f"{opening} invoice {twin} of this claim.")
        elif invoice.exact and invoice.exact <= entrant.firm_holds.keys():
            found += (doubt for doubt in earlier if doubt.startswith(opening))
        elif others := held.of_others(entrant.claim.id, invoice.matches):
            found.append(f"{opening}{_IN_CLAIM}{min(others)}.")
        before[name] = invoice
    return tuple(found)


def _holds(entrant: _Entrant, prior: PriorClaims, held: _Holds) -> dict[str, Decimal]:
    claim, past = entrant.claim, entrant.past
    action = decide(entrant.file, prior).parts[0].action
    owed = action.amount.amount if action and action.amount and not (past and action in past.rejected) else Decimal(0)
    # Other invoices under a paid claim's id wait for a person, and must not use up a limit meanwhile.
    is_reused = prior.paid and all(each.marks.isdisjoint(entrant.firm_holds) for each in entrant.invoices.values())
    if is_reused and entrant.invoices and past and action not in past.sent:
        return dict(entrant.firm_holds)
    spends = max(owed, prior.paid)
    # What has been paid stays spent, and its invoices stay used, whatever the claim now says.
    holds = dict(entrant.firm_holds) if prior.paid else {}
    # So do the invoices as it first gave them, or a copy of one would pass once the claim is corrected.
    holds |= {mark: _ONCE for mark in (past.plan.holds if past else ()) if is_an_invoices(mark)}
    for invoice in entrant.invoices.values():
        # An unpaid copy holds nothing, or the first to claim the invoice would become a duplicate of it.
        if spends or not held.of_others(claim.id, invoice.matches):
            holds |= dict.fromkeys(invoice.marks, _ONCE)
    if spends:
        holds |= dict.fromkeys(entrant.limit_marks, _ONCE)
        holds |= dict.fromkeys(entrant.spent_under | entrant.in_own_currency(entrant.incident.marks), spends)
    return holds
