"""A stored decision as its domain made it, with the facts that it had. It is derived again as a replay would."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from adjudica.aggregator import Facts
from adjudica.aggregator.records import question_of
from adjudica.core import Answers
from adjudica.engine import AnyDomain, Proposal, Reasons
from adjudica.engine.engine import facts_of
from adjudica.engine.proposals import proposal_of
from adjudica.ledger.decisions import StoredDecision
from adjudica.ledger.grounds import AnswersOnDemand
from adjudica.workflow.catalogue import load_plan, load_record
from adjudica.workflow.examinations import restore_evidence
from adjudica.workflow.replay import differences
from adjudica.workflow.store import Store

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rederived:
    """`reviewers` has, for each answer that the decision relied on, who gave it."""

    stored: StoredDecision
    domain: AnyDomain
    title: str
    facts: Facts
    proposal: Proposal
    reasons: Reasons
    reviewers: dict[str, str]


def rederive(store: Store, decisions: Sequence[StoredDecision]) -> list[Rederived]:
    """Those that come out as they were stored. Their domains must be loaded."""
    entries, found = AnswersOnDemand(store.ledger), []
    whole = sorted((each for each in decisions if not each.erased), key=lambda each: each.setting)
    for setting, group in groupby(whole, key=lambda each: each.setting):
        try:
            for each in _under_one_setting(store, store.catalogue.domain(setting), list(group), entries):
                found.append(each)
        except Exception as error:  # A fault in a user's domain must not hide its cases. Its message may be personal.
            _log.error("A domain could not explain a stored case: %s.", type(error).__name__)
    return found


def _under_one_setting(
    store: Store, domain: AnyDomain, decisions: Sequence[StoredDecision], entries: AnswersOnDemand
) -> Iterator[Rederived]:
    records = [load_record(domain, decision.record) for decision in decisions]
    asked = [domain.inquiries(record) for record in records]
    evidence = restore_evidence(store.ledger, asked, [decision.evidence for decision in decisions])
    assessments = (each.assessment for each in set().union(*evidence))
    entries.read(question_of(verdict).question for each in assessments for verdict in each.facts.values())
    for decision, record, examinations in zip(decisions, records, evidence, strict=True):
        answers = Answers(entries, decision.answers_through) if decision.answers_through else Answers()
        facts, plan = facts_of(domain.case_id(record), examinations, answers), load_plan(domain, decision.plan)
        proposal = proposal_of(domain, record, facts, plan)
        if differences(decision, proposal):
            continue
        relied_on = {question: answers.latest(question) for question in sorted(facts.relied_on)}
        yield Rederived(
            stored=decision,
            domain=domain,
            title=domain.title(record),
            facts=facts,
            proposal=proposal,
            reasons=domain.explain(record, facts, plan, proposal),
            reviewers={question: entries.reviewers[entry.number] for question, entry in relied_on.items() if entry},
        )
