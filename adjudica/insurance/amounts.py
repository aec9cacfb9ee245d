"""What is payable: the covered expenses or the fixed benefit, less the deductible, within the caps and the limit."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from adjudica.core import NUMBER, Money, Percent, one_of
from adjudica.insurance.benefit import fixed_benefit
from adjudica.insurance.checks import require_one_currency
from adjudica.insurance.cover import ground_for_denial, policies_in_force, require_policies
from adjudica.insurance.duties import require_duties_met
from adjudica.insurance.evidence import INCIDENT
from adjudica.insurance.expenses import InsuredLoss, covered_expenses
from adjudica.insurance.file import ClaimFile, ReviewersAmount
from adjudica.insurance.limits import Ceiling, PriorClaims, caps, left_of_limit, require_one_claim_for_the_incident
from adjudica.insurance.specialists import POLICY
from adjudica.insurance.wording import Terms

_CAP_OR_EXCEED = one_of("cap", "exceed")


@dataclass(frozen=True, slots=True, kw_only=True)
class Working:
    """The figures behind an amount. `base` is what the deductible was taken from."""

    loss: InsuredLoss
    is_fixed: bool
    base: Money
    deductible: Money
    ceiling: Ceiling
    payable: Money


@dataclass(frozen=True, slots=True)
class Calculation:
    """Two calculations are the same outcome if they pay the same."""

    amount: Money
    why: str = field(compare=False)
    working: Working = field(compare=False)


def calculate(file: ClaimFile, prior: PriorClaims) -> Calculation:
    outcome = _outcome(file, prior)
    recorded, reported = file.claim.delay_hours, file.as_read(POLICY.name, INCIDENT, "delay_hours")
    if None not in (recorded, reported) and reported != recorded:
        by_the_report = _outcome(_with_hours(file, reported), prior)
        if by_the_report != outcome and Calculation in map(type, (by_the_report, outcome)):
            doubt = f"The claim gives a delay of {recorded} hours, and its report {reported}. How long was it?"
            outcome = _outcome(_with_hours(file, file.world.ask("delay_hours", NUMBER, doubt)), prior)
    if isinstance(outcome, str):
        file.recommend_denial(outcome)
    return outcome


def _with_hours(file: ClaimFile, hours: Decimal) -> ClaimFile:
    return replace(file, claim=replace(file.claim, delay_hours=hours))


def _outcome(file: ClaimFile, prior: PriorClaims) -> Calculation | str:
    """The calculation, or the ground for denial."""
    versions = (Terms(file, policy) for policy in require_policies(file))
    first, *others = (ground_for_denial(terms) or _under(terms, prior) for terms in versions)
    if any(other != first for other in others):
        file.refer("policy_version", "Two versions of the policy were in force, and they give different results.")
    return first


def within_limit(file: ClaimFile, ruling: ReviewersAmount, prior: PriorClaims) -> ReviewersAmount:
    """A reviewer may go beyond the limit, but not unawares."""
    if ruling.is_denial:
        return ruling
    known = (left_of_limit(Terms(file, policy), prior, ruling.amount) for policy in policies_in_force(file))
    left = max(filter(None, known), default=ruling.amount)
    doubt = f"A reviewer's {ruling.amount} is more than is left of the limit."
    if ruling.amount <= left or file.world.ask("over_limit", _CAP_OR_EXCEED, doubt) == "exceed":
        return ruling
    return ReviewersAmount(left, f"What is left of the limit is {left}.")


def _under(terms: Terms, prior: PriorClaims) -> Calculation | str:
    """The calculation under one version, or the ground for denial."""
    file, is_fixed = terms.file, terms.pay_a_benefit
    require_one_currency(file)
    require_duties_met(terms, prior)
    loss = fixed_benefit(terms) if is_fixed else covered_expenses(terms)
    if (left := left_of_limit(terms, prior, loss.amount)) is None:
        file.refer("currency_mismatch", f"Not all that was paid under the policy is in {file.currency}.")
    ceiling = min([Ceiling(left, f"What is left of the limit is {left}."), *caps(terms, loss, loss.amount)])
    base = min(loss.amount, ceiling.amount) if terms("deductible_after_limit") else loss.amount
    deductible = _deductible(terms, base, loss)
    payable = min(base - deductible, ceiling.amount) * 1  # Multiplying rounds to a coin.
    if payable.amount <= 0:
        if not loss.amount.amount and loss.recovered and loss.recovered.amount:
            return "Others have already paid all that is covered."
        if not loss.amount.amount:
            return "The delay is too short for a benefit." if is_fixed else "None of the expenses is covered."
        return "The limit is used up." if not left.amount else "The covered amount is within the deductible."
    require_one_claim_for_the_incident(terms, prior, loss, payable)
    what = "the benefit comes" if is_fixed else "the covered expenses come"
    why = [*loss.steps, f"The incident is covered, and {what} to {loss.amount}."]
    if deductible.amount:
        why.append(f"The deductible is {deductible}.")
    if payable < loss.amount - deductible:
        why.append(ceiling.why)
    working = Working(loss=loss, is_fixed=is_fixed, base=base, deductible=deductible, ceiling=ceiling, payable=payable)
    return Calculation(payable, " ".join(why), working)


def _deductible(terms: Terms, base: Money, loss: InsuredLoss) -> Money:
    excess: Money | Percent | None = terms("deductible")
    if not isinstance(excess, Money):
        return excess.of(base) if excess else base * 0
    per, each = terms("deductible_per"), Money(excess.amount, base.currency)
    if per == "invoice" and loss.lines:
        return sum((min(line, each) for line in loss.lines), base * 0)
    return min(base, each * terms.file.claim.travellers if per == "person" else each)
