"""Deciding against what the ledger knows, and saving the decisions if that is still true."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import compress, count
from typing import Any, TypeVar

from more_itertools import chunked

from adjudica.core import AnswerEntry
from adjudica.core.collector import collector_paused
from adjudica.engine import AnyDomain, Case, Part, Progress, no_progress
from adjudica.engine.engine import conclude, facts_of
from adjudica.engine.proposals import DecideFailed, proposal_of
from adjudica.graphs import Examination
from adjudica.ledger import Ledger, LedgerError, Policy, StoredCase, cases, debts, runs
from adjudica.ledger.assumptions import Overtaken
from adjudica.ledger.batch import LARGE_RUN, Batch
from adjudica.ledger.lookalikes import PartDebt
from adjudica.ledger.records import case_key
from adjudica.ledger.saving import alone, save
from adjudica.workflow import guard
from adjudica.workflow.batches import BatchContext, BatchWriter
from adjudica.workflow.catalogue import Catalogue, load_plan, load_record
from adjudica.workflow.earning import under_standing
from adjudica.workflow.examinations import restore_evidence
from adjudica.workflow.history import StoredHistory

T = TypeVar("T")
Supposed = Mapping[str, AnswerEntry]
"""Answers or withdrawals that have not been given, by question."""

_ATTEMPTS = 30
_ALONE_EVERY = 3
_ROUNDS = 5
_AT_ONCE = 5_000
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    """Decisions that are made and not yet saved."""

    cases: list[Case[Any]]
    batch: Batch


class Store:
    def __init__(self, ledger: Ledger, catalogue: Catalogue) -> None:
        self.ledger, self.catalogue = ledger, catalogue
        self._failed: set[tuple[str, int]] = set()

    def redecide_stale(self) -> bool:
        """Decide again, and save, each case that a ruling, a refusal or a lost seat has made stale. False if none."""
        self.note_older_debts()
        for done in range(_ROUNDS):  # Saving a decision may find it a lookalike, which makes it stale once more.
            if not until_saved(lambda: self._redecide(cases.stale(self.ledger))):
                return done > 0
        return True

    def note_older_debts(self) -> None:
        """Work out the debts of cases stored in format 0001, so that the guard knows them. No decision changes."""
        for keys in chunked(cases.without_debts(self.ledger), _AT_ONCE):
            for group in self._by_run(keys, erased_too=True):
                if self.catalogue.is_loaded(group[0].domain):
                    whole = [case for case in group if case.record is not None]
                    described = Reopened(self, whole).debts() if whole else {}
                    debts.note_older(self.ledger, {case.id: described.get(case.id, {}) for case in group})

    def redecide(self, keys: Sequence[str]) -> None:
        """Decide these cases again from their stored readings and today's answers, and save them."""
        until_saved(lambda: self._redecide(keys))

    def preview(self, keys: Iterable[str], supposing: Supposed | None = None) -> list[Case[Any]]:
        """The cases as they would be decided now. Nothing is saved."""
        return [case for group in self.reopen(keys) for case in group.draft(supposing or {}).cases]

    def at_hand(self, keys: Sequence[str]) -> list[str]:
        """Those whose domain is loaded. If none is, all of them, so that opening them says what to load."""
        domains = cases.domains_of(self.ledger, keys)
        return [key for key in keys if self.catalogue.is_loaded(domains[key])] or list(keys)

    def reopen(self, keys: Iterable[str]) -> Iterator["Reopened"]:
        return (Reopened(self, group) for group in self._by_run(keys))

    def history(
        self, system: str, domain: AnyDomain, references: Iterable[str], *, rewinding: bool = False
    ) -> StoredHistory:
        references = list(references)
        with collector_paused(len(references)):
            return StoredHistory(self.ledger, self.catalogue, system, domain, references, rewinding=rewinding)

    def until_stored(self, attempt: Callable[[], T], records: int) -> T:
        """As `until_saved`. A busy desk would overtake a large run for ever, so at times the desk must wait for it."""
        attempts = count(1)

        def in_turn() -> T:
            is_its_turn = records >= LARGE_RUN and next(attempts) % _ALONE_EVERY == 0
            with alone(self.ledger) if is_its_turn else nullcontext():
                return attempt()

        return until_saved(in_turn)

    def draft(
        self,
        history: StoredHistory,
        domain: AnyDomain,
        records: Sequence[Any],
        evidence: Sequence[tuple[Examination, ...]],
        *,
        setting: str,
        run: str,
        policy: Policy,
        supposing: Supposed | None = None,
        relist: bool = True,
        progress: Progress = no_progress,
    ) -> Draft:
        keys = [case_key(history.system, domain.name, domain.case_id(record)) for record in records]
        before = {key: history.cases.get(key) for key in keys}
        history.deciding = before  # What these cases held is theirs to share out again.
        answers = history.answers.supposing(supposing or {})
        with collector_paused(len(records)):
            decided = conclude(domain, records, evidence, answers, history, progress)
        assumed = before, history.consulted, history.holds, history.answers.last
        batch = Batch(history.system, domain.name, run, *assumed, relist=relist)
        context = BatchContext(
            domain=domain,
            setting=setting,
            run=run,
            policy=policy,
            history=history,
            keyed=self.ledger.keyed,
            answers=answers,
            answers_through=history.answers.last,
            now=self.ledger.now(),
        )
        writer = BatchWriter(batch, context, (each for examinations in set(evidence) for each in examinations))
        with collector_paused(len(records)):
            return Draft(list(map(writer.add, keys, decided)), batch)

    def _redecide(self, keys: Sequence[str]) -> bool:
        """Whether any was decided. One whose domain is not at hand stays stale, so nothing is approved or sent."""
        decided = False
        for group in self._by_run(keys):
            if self.catalogue.is_loaded(group[0].domain):
                decided |= self._redecide_together(group)
        return decided

    def _redecide_together(self, group: list[StoredCase]) -> bool:
        """A case that its domain fails on stays stale too, so that it holds up no other."""
        while group := [case for case in group if (case.id, case.revision) not in self._failed]:
            try:
                save(self.ledger, Reopened(self, group).draft({}).batch)
                return True
            except DecideFailed as failure:
                _log.error("%s", failure)
                self._failed.update((case.id, case.revision) for case in group if case.name == failure.case)
        return False

    def _by_run(self, keys: Iterable[str], *, erased_too: bool = False) -> Iterable[list[StoredCase]]:
        groups: defaultdict[tuple[str, str], list[StoredCase]] = defaultdict(list)
        for case in cases.by_id(self.ledger, keys).values():
            if erased_too or not case.erased:
                groups[case.run, case.setting].append(case)
        return groups.values()


class Reopened:
    """One run's stored cases with their readings, loaded once so that they can be decided under several answers."""

    def __init__(self, store: Store, group: list[StoredCase]) -> None:
        self._store, self._first, self._cases = store, group[0], {case.id: case for case in group}
        domain = self._domain = store.catalogue.domain(self._first.setting)
        self._history = store.history(self._first.system, domain, (case.reference for case in group))
        self._history.deciding = self._cases
        self._records = [load_record(domain, case.record) for case in group]
        asked = [domain.inquiries(record) for record in self._records]
        self._evidence = restore_evidence(store.ledger, asked, [case.evidence for case in group])
        self._standing = self._take_up_standing([case.stale for case in group])

    def _take_up_standing(self, stale: Sequence[bool]) -> int | None:
        """A case keeps the standing that it was decided under, until it must be decided again."""
        if not any(stale):
            return None
        due = (each for examinations in compress(self._evidence, stale) for each in examinations)
        changed, revision = under_standing(self._store.ledger, due, are_stored=True)
        for position in compress(range(len(stale)), stale):
            self._evidence[position] = tuple(changed.get(each, each) for each in self._evidence[position])
        return revision

    def parts(self, supposing: Supposed) -> list[tuple[Part, ...]]:
        """What the domain proposes for each case, without the ledger's questions or policy."""
        answers = self._history.answers.supposing(supposing)
        decided = conclude(self._domain, self._records, self._evidence, answers, self._history)
        return [case.proposal.parts for case in decided]

    def debts(self) -> dict[str, dict[str, PartDebt]]:
        """Each case's debts under its stored plan."""
        described, writer = {}, guard.DebtWriter(self._history, self._store.ledger.keyed)
        for stored, record, examinations in zip(self._cases.values(), self._records, self._evidence, strict=True):
            facts, plan = (
                facts_of(stored.name, examinations, self._history.answers),
                load_plan(self._domain, stored.plan),
            )
            case = Case(self._domain, record, examinations, facts, plan, proposal_of(self._domain, record, facts, plan))
            parts = {part.name for part in case.proposal.parts} | {operation.part for operation in stored.operations}
            described[stored.id] = writer.describe(case, also=parts)
        return described

    def draft(self, supposing: Supposed) -> Draft:
        draft = self._store.draft(
            self._history,
            self._domain,
            self._records,
            self._evidence,
            setting=self._first.setting,
            run=self._first.run,
            policy=runs.policy_of(self._store.ledger, self._first.run),
            supposing=supposing,
            relist=False,
        )
        # The records came from the earlier snapshot, so that is the one that must still hold.
        return replace(draft, batch=replace(draft.batch, before=self._cases, standing=self._standing))


def until_saved(attempt: Callable[[], T]) -> T:
    for _ in range(_ATTEMPTS):
        try:
            return attempt()
        except Overtaken:
            continue
    raise LedgerError("Other processes keep changing these cases. Nothing was lost; run the command again.")
