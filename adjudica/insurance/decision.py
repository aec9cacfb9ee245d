"""The pure decision on a claim. No claim is denied without a person."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeVar

from adjudica.aggregator import Facts, OpenFact, Settled, World
from adjudica.core import Action, Money, one_of
from adjudica.engine import Part, Proposal
from adjudica.insurance.amounts import calculate, within_limit
from adjudica.insurance.checks import checks
from adjudica.insurance.cover import policies_in_force
from adjudica.insurance.duties import checklist
from adjudica.insurance.file import DENIAL, ClaimFile, ReviewersAmount, Ruled
from adjudica.insurance.limits import PriorClaims
from adjudica.insurance.records import BadClaim

T = TypeVar("T")

_WAITING = "waits for review"
_WILL_BE_REVIEWED = "A colleague will review this claim."


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimDecision(Proposal):
    """`payable` is set only when it may be paid. `explanation` uses accepted facts alone."""

    id: str
    recommendation: Literal["pay", "deny"] | None = None
    payable: Money | None = None
    policy_version: str | None = None
    explanation: str = _WILL_BE_REVIEWED
    checklist: tuple[str, ...] = ()
    """The duties under the policy, which are taken to be met unless the claim says otherwise."""
    by_reviewer: bool = False
    """Whether a reviewer, and not the calculation, gave what is `payable`."""

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "recommendation": self.recommendation,
            "payable": self.payable and self.payable.to_json(),
            "policy_version": self.policy_version,
            "explanation": self.explanation,
            **({"checklist": list(self.checklist)} if self.checklist else {}),
            "open": [fact.to_json() for fact in self.open],
        }


def decide(file: ClaimFile, prior: PriorClaims) -> ClaimDecision:
    """A reviewer's denial ends the claim. Otherwise it is paid once no step has a question left."""
    claim = file.claim
    in_force = settle(file, policies_in_force).value
    version = in_force[-1].version if isinstance(in_force, list) and in_force else None
    decision = partial(ClaimDecision, id=claim.id, policy_version=version, checklist=checklist(file, version))

    calculation = settle(file, partial(calculate, prior=prior))
    steps: list[Settled[Any]] = [*(settle(file, check) for check in checks(file, prior.duplicates)), calculation]
    ruling = min(
        (step.value for step in steps if isinstance(step.value, ReviewersAmount)), key=lambda r: r.amount, default=None
    )
    questions = tuple(fact for step in steps for fact in step.open)
    if ruling and not questions:
        limited = settle(file, partial(within_limit, ruling=ruling, prior=prior))
        ruling, questions = limited.value, limited.open

    if ruling and ruling.is_denial:
        return decision(parts=(Part("payment", "denied by a reviewer"),), recommendation="deny", explanation=ruling.why)
    if ground := _ground_for_denial(questions):
        part = Part("payment", "denial recommended", open=(ground, *questions))
        return decision(parts=(part,), recommendation="deny", explanation=f"{ground.reason} {_WILL_BE_REVIEWED}")
    if questions or (result := ruling or calculation.value) is None:
        return decision(parts=(Part("payment", _WAITING, open=questions),))
    # The payee comes from the record. No fact names one, so no document can.
    action = Action("pay", result.amount, {"claim": claim.id, "payee": claim.payee})
    return decision(
        parts=(Part("payment", f"pay {result.amount}", action),),
        recommendation="pay",
        payable=result.amount,
        by_reviewer=ruling is not None,
        explanation=f"{result.why} The amount payable is {result.amount}.",
    )


def decide_bad_claim(claim: BadClaim, facts: Facts) -> ClaimDecision:
    fault = facts.settle(lambda world: world.ask("claim", one_of("handled"), claim.fault))
    return ClaimDecision(
        parts=(Part("payment", _WAITING if fault.open else "left to the desk", open=fault.open),), id=claim.id
    )


def settle(file: ClaimFile, step: Callable[[ClaimFile], T]) -> Settled[T | ReviewersAmount]:
    """The step's result, or the reviewer's ruling that cut it short, if that is the same in every possible world."""

    def attempt(world: World) -> T | ReviewersAmount:
        try:
            return step(replace(file, world=world))
        except Ruled as ruled:
            return ruled.ruling

    return file.world.facts.settle(attempt)


def _ground_for_denial(questions: tuple[OpenFact, ...]) -> OpenFact | None:
    return next((question for question in questions if question.fact == DENIAL), None)
