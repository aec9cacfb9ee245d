"""Why a claim was decided as it was: the incident, the clauses, the invoices and the calculation."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from adjudica.core import Document, Money, to_text
from adjudica.engine import Reasons
from adjudica.insurance.amounts import Working, calculate
from adjudica.insurance.cover import policies_in_force
from adjudica.insurance.currencies import currency_of
from adjudica.insurance.decision import ClaimDecision, settle
from adjudica.insurance.file import ClaimFile
from adjudica.insurance.limits import PriorClaims
from adjudica.insurance.prior_claims import claims_repeated
from adjudica.insurance.specialists import INVOICE, POLICY
from adjudica.insurance.specialists.invoice.categories import OTHER
from adjudica.insurance.vocabulary import CAPS, CAUSES_OF_DELAY, EXPENSES, PERILS
from adjudica.insurance.wording import Terms

_PERILS = PERILS | {"weather": "bad weather", "natural_disaster": "a natural disaster"}
_CHOICES = {
    "amount": "set the amount myself",
    "cap": "pay what is left of the limit",
    "exceed": "pay beyond the limit",
}
_COVER = {"covered": "covers {}", "excluded": "excludes {}", "conditional": "covers {} on a condition"}
_CLAUSES_WITH_A_SUM = {
    ("benefit_amount", ""): "The benefit for the first block of hours is {}.",
    ("further_amount", ""): "The benefit for each further block is {}.",
    ("deductible", ""): "The deductible is {}.",
    ("limit", ""): "The limit is {}.",
    **{("cap", scope): f"The cap {meaning} is {{}}." for scope, meaning in CAPS.items()},
}
_LEFT = re.compile(r"What is left of the limit is (.+? [A-Z]{3})\.")


def label(fact: str, choice: str) -> str | None:
    return (_PERILS if fact == "peril" else _CHOICES).get(choice)


def explain(file: ClaimFile, prior: PriorClaims, decision: ClaimDecision) -> Reasons:
    report = [each for each in file.world.documents(POLICY.name) if each.kind == "incident"]
    return Reasons(
        happened=[*_happened(file), *_used_before(file, prior)],
        rules=list(_clauses(file)),
        arithmetic={"payment": list(map(_before_this_claim, _arithmetic(file, prior, decision)))},
        facts=("peril", "delay_hours", "total"),
        documents=[*file.invoices, *report],
        duplicates=claims_repeated(prior),
    )


def _certain(file: ClaimFile, sentence: Callable[[ClaimFile], str]) -> str:
    """The sentence, if it is the same however the open facts turn out."""
    said = settle(file, sentence).value
    return said if isinstance(said, str) else ""


def _happened(file: ClaimFile) -> Iterator[str]:
    day = _certain(file, lambda file: f" on {file.incident_date}")
    peril = _certain(file, lambda file: _PERILS[file.incident("peril")])
    cause = f"put down to {peril}" if peril else "whose cause is not settled"
    yield f"{file.claim.claimed} is claimed for an incident{day}, {cause}."
    if hours := _certain(file, lambda file: to_text(file.stated_hours) if file.stated_hours else ""):
        yield f"The delay lasted {hours} hours."
    if file.claim.travellers > 1:
        yield f"The claim is for {file.claim.travellers} people."
    yield from (_invoice(file, invoice) for invoice in file.invoices)


def _used_before(file: ClaimFile, prior: PriorClaims) -> Iterator[str]:
    if (earlier := file.claim.paid_to_date) and earlier.amount:
        yield f"Apart from this claim, {earlier} was paid under the policy earlier."
    for held in sorted(set(filter(None, prior.spent.values()))):
        yield f"Other claims here take {Money(held, file.currency)} of the policy's limit."


def _before_this_claim(step: str) -> str:
    """The stored explanation speaks as of the decision, and is read after the claim is paid too."""
    return _LEFT.sub(r"Before this claim, \1 was left of the limit.", step)


def _invoice(file: ClaimFile, invoice: Document) -> str:
    read = partial(file.if_settled, INVOICE.name, invoice.id)
    issuer, day, total = read("issuer"), read("date"), read("total")
    name = f"Invoice {invoice.id}" + (f" from {issuer}" if issuer else "") + (f" of {day}" if day else "")
    if total is None:
        return f"{name} has a total that is not settled."
    currency = _certain(file, lambda file: currency_of(file, invoice))
    spent = {kind: amount for kind in (*EXPENSES, OTHER) if (amount := read("spent_on", kind))}
    if spent and (rest := total - sum(spent.values())) > 0:
        spent["tax" if rest == read("tax") else "the rest"] = rest
    lines = ", ".join(f"{kind} {amount:f}" for kind, amount in spent.items())
    return f"{name} comes to {Money(total, currency) if currency else total}" + (f": {lines}." if lines else ".")


def _clauses(file: ClaimFile) -> Iterator[str]:
    policies = settle(file, policies_in_force).value
    if not isinstance(policies, list):
        yield "It is not settled which version of the policy was in force."
        return
    if not policies:
        yield "No version of the policy is known to have been in force."
    for policy in policies:
        sums = (partial(_sum, term=term) for term in _CLAUSES_WITH_A_SUM)
        clauses: list[Callable[[Terms], str]] = [_cover, _least_delay, _excluded_expenses, *sums]
        said = [_certain(file, partial(_clause, policy=policy, clause=clause)) for clause in clauses]
        yield from filter(None, said) if any(said) else [f"The terms of policy {policy.label} are not settled."]


def _clause(file: ClaimFile, policy: Document, clause: Callable[[Terms], str]) -> str:
    return clause(Terms(file, policy))


def _cover(terms: Terms) -> str:
    peril = terms.file.incident("peril")
    policy, name = f"Policy {terms.policy.label}", peril.replace("_", " ")
    if cover := terms("cover", peril):
        return f"{policy} {_COVER[cover].format(name)}.{terms.words('cover', peril)}"
    if peril in CAUSES_OF_DELAY and terms("any_cause"):
        return f"{policy} covers a delay whatever its cause.{terms.words('any_cause')}"
    return f"{policy} neither covers nor excludes {name}."


def _least_delay(terms: Terms) -> str:
    hours = terms("min_delay_hours")
    return f"Cover starts at {to_text(hours)} hours of delay.{terms.words('min_delay_hours')}" if hours else ""


def _excluded_expenses(terms: Terms) -> str:
    stances = {kind: terms("expense", kind) for kind in (*EXPENSES, "tax")}
    if not terms("any_expense") and (covered := [kind for kind in stances if stances[kind] == "covered"]):
        return f"It repays only {', '.join(covered)}."
    excluded = [kind for kind in stances if stances[kind] == "excluded"]
    return f"It does not repay {', '.join(excluded)}." if excluded else ""


def _sum(terms: Terms, term: tuple[str, str]) -> str:
    value = terms(*term)
    if value is None or (isinstance(value, Money) and not value.amount):
        return ""
    return _CLAUSES_WITH_A_SUM[term].format(to_text(value)) + terms.words(*term)


def _arithmetic(file: ClaimFile, prior: PriorClaims, decision: ClaimDecision) -> Iterator[str]:
    working = settle(file, lambda file: calculate(file, prior).working).value
    if decision.recommendation == "deny":
        yield f"{decision.open[0].reason} So denial is recommended." if decision.open else decision.explanation
    elif isinstance(working, Working) and decision.open:
        yield from working.loss.steps
        yield f"If it goes ahead: {_sum_up(working)}"
    elif isinstance(working, Working) and not decision.by_reviewer:
        yield from working.loss.steps
        yield _sum_up(working)
    elif decision.payable:
        yield decision.explanation


def _sum_up(working: Working) -> str:
    loss, deductible, ceiling, payable = working.loss.amount, working.deductible, working.ceiling, working.payable
    covered = f"{loss} {'of fixed benefit' if working.is_fixed else 'of covered expenses'}"
    if working.base < loss:
        return f"{covered}, capped at {working.base}, less the deductible of {deductible} = {payable}. {ceiling.why}"
    net = f"{covered} less the deductible of {deductible} = {loss - deductible}" if deductible.amount else covered
    if payable < (loss - deductible) * 1:
        return f"{net}, capped at {payable}. {ceiling.why}"
    return f"{net}." if deductible.amount else f"{net}, with no deductible."
