"""Adding decided cases to a batch, with their actions, questions and evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from adjudica.aggregator import Facts
from adjudica.core import Action, Answers, Money, StoredAction, digest
from adjudica.core.digests import digest_of_text
from adjudica.core.identity import once_each
from adjudica.engine import AnyDomain, Case, History, Part, Proposal
from adjudica.graphs import Examination
from adjudica.ledger import Policy, StoredCase
from adjudica.ledger.batch import Batch, CaseState, NewDecision
from adjudica.ledger.columns import Encoded, encoded
from adjudica.ledger.long_texts import Abridged
from adjudica.ledger.lookalikes import PartDebt
from adjudica.ledger.withdrawal import REPLACED
from adjudica.workflow import audit_trail, guard
from adjudica.workflow.catalogue import dump_plan, dump_record
from adjudica.workflow.commit_questions import commit_questions, obstacle_ruling
from adjudica.workflow.guard import GuardResult
from adjudica.workflow.outstanding import outstanding


@dataclass(frozen=True, kw_only=True)
class BatchContext:
    """What all the decisions of one batch have in common."""

    domain: AnyDomain
    setting: str
    run: str
    policy: Policy
    history: History
    keyed: guard.Keyed
    answers: Answers
    answers_through: int
    now: datetime


class BatchWriter:
    """`examinations` are all that the cases rest on."""

    def __init__(self, batch: Batch, context: BatchContext, examinations: Iterable[Examination]) -> None:
        self._batch, self._context, self._domain = batch, context, context.domain
        self._common = digest(context.setting, context.policy)
        self._keys = {examination: audit_trail.examination_key(examination) for examination in set(examinations)}
        # Of equal examinations, the one that made the calls is kept, so that its cost is on the record.
        self._kept = {self._keys[each]: each for each in sorted(self._keys, key=lambda each: each.usage.calls)}
        self._evidence_keys: dict[tuple[Examination, ...], str] = {}
        self._written: set[str] = set()
        self._encode_plan = once_each(partial(_encoded_plan, self._domain))
        self._encode_parts = once_each(_encoded_parts)
        self._debts = guard.DebtWriter(context.history, context.keyed)

    def add(self, key: str, case: Case[Any]) -> Case[Any]:
        """Add the case unless it is stored just so. Returns it with what the ledger knows of it."""
        context = self._context
        before = self._batch.before[key]
        record = dump_record(self._domain, case.record)
        # Questions about the commit belong to the case in one system, so they go by its key and not by its id.
        asking = Facts(key, {}, context.answers)
        blocked = before is not None and self._stays_blocked(before, record, asking)
        owes = self._debts.describe(case, also=_parts_acted_on(before))
        guarded = self._guarded(case, owes, before, asking) if before and before.lookalikes else {}
        proposal, at_stake = case.proposal, _at_stake(case)
        if before:
            extra = (*(each.note for each in guarded.values()), *commit_questions(proposal, before, blocked, asking))
            if proposal.open and any(part.open for part in extra):
                at_stake = None  # These questions are not about the money that the domain's own decide.
            proposal = replace(proposal, parts=proposal.parts + extra) if extra else proposal
            case.facts.relied_on.update(asking.relied_on)
        abridged = self._batch.long_texts.abridge(record)
        decision = NewDecision(
            case_id=key,
            number=before.number + 1 if before else 1,
            at=context.now,
            run=context.run,
            setting=context.setting,
            evidence=self._evidence_key(case.examinations),
            answers_through=context.answers_through,
            record=encoded(abridged.record),
            plan=self._encode_plan(case.plan),
            parts=self._encode_parts(proposal.parts),
            outcome=encoded(audit_trail.outcome_of(case.proposal)),
        )
        decision_digest = self._digest(decision)
        if before and before.digest == decision_digest and before.listed and not before.stale:
            return _as_stored(case, proposal, key, before.number, before.actions)

        paid_elsewhere = {name: each.paid_elsewhere for name, each in guarded.items()}
        actions = outstanding(key, _wanted(proposal, guarded), before, context.policy, context.now, paid_elsewhere)
        if before and before.obstacle and not blocked:
            actions = [replace(action, refusals=0) for action in actions]
        case = _as_stored(case, proposal, key, decision.number, tuple(actions))
        self._add_evidence(decision.evidence, case.examinations)
        self._add_questions(case)
        owes |= {name: guard.as_ruled(owes[name], each) for name, each in guarded.items()}
        state = self._state(case, at_stake, decision_digest, before, blocked, asking)
        self._add_decision(case, decision, abridged, record, state, owes)
        return case

    def _digest(self, decision: NewDecision) -> str:
        texts = decision.record.text, decision.plan.text, decision.parts.text, decision.outcome.text
        return digest_of_text("\n".join((self._common, decision.evidence, *texts)))

    @staticmethod
    def _guarded(
        case: Case[Any], owes: Mapping[str, PartDebt], before: StoredCase, asking: Facts
    ) -> dict[str, GuardResult]:
        results = {
            part.name: guard.examine(part, owes[part.name], before, asking)
            for part in case.proposal.parts
            if part.name in owes
        }
        return {name: result for name, result in results.items() if result}

    def _stays_blocked(self, before: StoredCase, record: Any, asking: Facts) -> bool:
        """New input lifts an obstacle that nobody has ruled on, since the commit checks everything again."""
        if before.obstacle is None:
            return False
        ruling = obstacle_ruling(before, asking).value
        may_have_passed = before.look_again or before.obstacle == REPLACED
        is_new = before.record != record or (may_have_passed and before.setting != self._context.setting)
        return ruling == "handled" or (ruling is None and not is_new)

    def _evidence_key(self, examinations: tuple[Examination, ...]) -> str:
        if examinations not in self._evidence_keys:
            self._evidence_keys[examinations] = digest(sorted(self._keys[each] for each in examinations))
        return self._evidence_keys[examinations]

    def _is_first(self, key: str) -> bool:
        first = key not in self._written
        self._written.add(key)
        return first

    def _add_evidence(self, evidence: str, examinations: tuple[Examination, ...]) -> None:
        if not self._is_first(evidence):
            return
        keys = [self._keys[examination] for examination in examinations]
        self._batch.add_evidence(evidence, keys)
        for key in filter(self._is_first, keys):
            self._batch.add_examination(key, *audit_trail.examination_rows(self._kept[key], self._context.now))

    def _add_questions(self, case: Case[Any]) -> None:
        now = self._context.now
        for fact in case.proposal.open:
            if self._is_first(fact.question):
                times = {"opened_at": now, "expires_at": now + self._context.policy.review_time}
                self._batch.add_question(audit_trail.question_row(fact, self._domain.name) | times)

    def _add_decision(
        self,
        case: Case[Any],
        decision: NewDecision,
        abridged: Abridged,
        record: Any,
        state: CaseState,
        owes: Mapping[str, PartDebt],
    ) -> None:
        """The decision comes with its record abridged. The audit trail gets it whole, but for any personal text."""
        impersonal = self._domain.without_text(case.record)
        if is_personal := impersonal is not case.record and impersonal != case.record:
            record = None if impersonal is None else dump_record(self._domain, impersonal)
        if is_personal or abridged.keys:
            decision = decision._replace(record=encoded(record))
        self._batch.add_decision(
            decision,
            state,
            personal_record=abridged if is_personal else None,
            actions=case.actions,
            holds=self._domain.holds(case.record, case.plan),
            waits_on=(fact.question for fact in case.proposal.open),
            owes=owes,
        )

    def _state(
        self,
        case: Case[Any],
        at_stake: Money | None,
        decision_digest: str,
        before: StoredCase | None,
        blocked: bool,
        asking: Facts,
    ) -> CaseState:
        stakes = self._domain.stakes(case.record)
        state = CaseState(
            name=case.id,
            domain=self._domain.name,
            reference=self._domain.reference(case.record),
            digest=decision_digest,
            status=case.proposal.status,
            people=stakes.people,
            money=at_stake,
            deadline=stakes.deadline,
            as_of=self._domain.as_of,
            always_approve=self._context.policy.approve_all or bool(before and before.always_approve),
        )
        if before is None:
            return state
        ruling = obstacle_ruling(before, asking).value if before.obstacle else None
        if ruling == "retry":
            # The booking is accepted as it now is. Obstacles that were overruled earlier stay overruled: with two of
            # them, each retry would otherwise bring the other back.
            return state._replace(overruled="\n".join(filter(None, (before.overruled, before.obstacle))))
        return state._replace(
            obstacle=before.obstacle if blocked else None,
            look_again=blocked and ruling is None and bool(before.look_again),
            overruled=before.overruled,
            seen_version=before.seen_version,
            seen_owner=before.seen_owner,
        )


def _as_stored(
    case: Case[Any], proposal: Proposal, key: str, number: int, actions: tuple[StoredAction, ...]
) -> Case[Any]:
    return Case(case.domain, case.record, case.examinations, case.facts, case.plan, proposal, key, number, actions)


def _encoded_plan(domain: AnyDomain, plan: Any) -> Encoded:
    return encoded(dump_plan(domain, plan))


def _encoded_parts(parts: Iterable[Part]) -> Encoded:
    return encoded(list(map(audit_trail.part_row, parts)))


def _at_stake(case: Case[Any]) -> Money | None:
    """The money being decided. Payments in several currencies have no one figure."""
    payments: list[Money] = []
    for part in case.proposal.parts:
        if part.open:
            return case.domain.money_in_question(case.record, case.proposal)
        if part.action and part.action.payment and part.action.amount:
            payments.append(part.action.amount)
    if not payments or any(each.currency != payments[0].currency for each in payments):
        return None
    return sum(payments[1:], payments[0])


def _parts_acted_on(before: StoredCase | None) -> set[str]:
    if before is None:
        return set()
    return {op.part for op in before.operations if op.action.payment} | {
        row.part for row in before.actions if row.state == "rejected"
    }


def _wanted(proposal: Proposal, guarded: Mapping[str, GuardResult]) -> dict[str, Action]:
    """The actions that the guard lets through. Nothing passes a change that it withholds."""
    wanted = {}
    for part in proposal.parts:
        withheld = part.name in guarded and guarded[part.name].withheld
        if part.action and not withheld:
            wanted[part.name] = part.action
        elif part.action and not part.action.payment:
            break
    return wanted
