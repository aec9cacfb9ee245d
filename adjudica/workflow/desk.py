"""The engine with a ledger: decisions are stored, reviewed and committed exactly once."""

import asyncio
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from adjudica.core import Inquiry, System, Usage
from adjudica.engine import AnyDomain, Case, Domain, Engine, Progress, Proposal, Run, no_progress
from adjudica.engine.engine import Examined, evidence_of
from adjudica.graphs import Examination
from adjudica.ledger import (
    DEFAULT_URL,
    SANDBOX,
    Ledger,
    Operation,
    Policy,
    audit,
    cases,
    erasure,
    operations,
    run_progress,
    systems,
    trials,
    users,
)
from adjudica.ledger import staged_runs as stored_stages
from adjudica.ledger.assumptions import Overtaken
from adjudica.ledger.inputs import DatedInput
from adjudica.ledger.readings import StoredReadings
from adjudica.ledger.records import AGENT_TOOLS
from adjudica.ledger.runs import RunRecord
from adjudica.ledger.saving import save
from adjudica.router import Registry
from adjudica.specialists import Routes
from adjudica.systems import HttpSystem, Sandbox
from adjudica.workflow import staged_runs
from adjudica.workflow.catalogue import Catalogue, setting_of
from adjudica.workflow.commit import Committer, Tally
from adjudica.workflow.corrections import Corrections
from adjudica.workflow.earning import harvest, under_standing
from adjudica.workflow.explanation import explain
from adjudica.workflow.history import StoredHistory
from adjudica.workflow.matching import match
from adjudica.workflow.related import Related, related_to
from adjudica.workflow.replay import Replayed, replay
from adjudica.workflow.resolving import resolve
from adjudica.workflow.review import Review
from adjudica.workflow.spot_checks import SpotChecks
from adjudica.workflow.store import Store
from adjudica.workflow.tool_calls import ToolCalls
from adjudica.workflow.trust import Trust

Record = TypeVar("Record")
Result = TypeVar("Result", bound=Proposal)

TOKEN_VARIABLE = "ADJUDICA_SYSTEM_TOKEN"


@dataclass(frozen=True)
class StoredRun(Run[Result]):
    """`keys` are the ledger's ids of all its cases, earlier disruptions of the same journeys included."""

    id: str = ""
    keys: Sequence[str] = ()
    tally: Tally = field(default_factory=Tally)
    store: Store | None = field(default=None, compare=False, repr=False)

    @cached_property
    def related(self) -> Related:
        """Read from the ledger when it is first asked for."""
        return related_to(self.store, self.cases) if self.store else Related({}, {})


class Desk:
    """Decides with an `Engine`, and stores, reviews and commits. Pass it as a function's `engine`, then `commit`.

    `system` is an adapter or a URL; without one, commits go to a sandbox beside the ledger.
    `domains` lists your own domain classes, so that their stored cases can be reviewed and replayed.
    Input that is older than what has been run changes nothing, unless you `rewind`: for when that had a wrong time.
    """

    def __init__(
        self,
        db: Ledger | str = DEFAULT_URL,
        registry: Registry | str | Path | None = None,
        *,
        system: System | str | None = None,
        policy: Policy | None = None,
        domains: Iterable[type[AnyDomain]] = (),
        rewind: bool = False,
    ) -> None:
        registry = registry if isinstance(registry, Registry) else Registry.load(registry)
        self._system = HttpSystem(system, token=os.environ.get(TOKEN_VARIABLE)) if isinstance(system, str) else system
        self._rewind = rewind
        self.ledger = db if isinstance(db, Ledger) else Ledger(db)
        """Close it when you are done with the desk."""
        self.engine = Engine(registry, readings=StoredReadings(self.ledger))
        self.policy = policy or Policy()
        self.store = Store(self.ledger, Catalogue(self.ledger, [ToolCalls, *domains]))
        self.review = Review(self.store)
        """A `Review`: the questions and approvals."""
        self.corrections = Corrections(self.store)
        """A `Corrections`: for changing what was ruled."""
        self.spot_checks = SpotChecks(self.store)
        """A `SpotChecks`: the texts that reviewers read to test the readers."""
        self.trust = Trust(self.store)
        """A `Trust`: which readers may decide alone."""

    @property
    def system_name(self) -> str:
        """What the ledger calls the system, which may be another of its addresses."""
        return systems.name_of(self.ledger, self._system.name) if self._system else SANDBOX

    @property
    def registry(self) -> Registry:
        return self.engine.registry

    @property
    def registry_on_record(self) -> dict[str, Any]:
        return self.registry.model_dump(mode="json", exclude={"routes": {"__all__": {"endpoint"}}})

    @property
    def routes(self) -> Routes:
        return self.engine.routes

    def examine(self, inquiries: Iterable[Inquiry], *, progress: Progress = no_progress) -> Examined:
        return self.engine.examine(inquiries, progress=progress)

    @cached_property
    def system(self) -> System:
        return self._system or Sandbox(f"sqlite:///{self._sandbox_file}")

    @property
    def _sandbox_file(self) -> Path:
        beside = Path(self.ledger.url.database or "") if self.ledger.is_sqlite else Path("adjudica.db")
        return beside.with_name(f"{beside.stem}-sandbox.db")

    def run(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> StoredRun[Result]:
        """Decide and store. A case that is stored already keeps its plan, its approvals and what was done for it."""
        self._admit(domain)
        examined: dict[str, tuple[Examination, ...]] = {}

        def examine(inquiries: Sequence[Inquiry]) -> Examined:
            unread = [each for each in inquiries if each.key not in examined]
            if unread and self.ledger.is_in_one_transaction:
                raise Overtaken  # No model is called while others wait.
            examined.update(self.engine.examine(unread, progress=progress, shadows=True))
            return examined

        def attempt() -> StoredRun[Result]:
            return self._submit(uuid.uuid4().hex, domain, records, examine, progress)

        run = self.store.until_stored(attempt, len(records))
        changed_since = self.store.redecide_stale()
        if self.system_name != SANDBOX:  # A decision is for the booking as it is now, so note how that is.
            committer = self._committer(run=run.id, progress=progress)
            committer.note_live_state(self._unsent(run))
            return replace(self._current(run), tally=committer.tally)
        return self._current(run) if changed_since else run

    async def run_async(
        self, domain: Domain[Record, Any, Result], records: Sequence[Record], *, progress: Progress = no_progress
    ) -> StoredRun[Result]:
        return await asyncio.to_thread(self.run, domain, records, progress=progress)

    def enrol(self, run: str, domain: AnyDomain, records: Sequence[Any]) -> list[str]:
        """Begin a run in stages, which may be separate processes: `enrol`, `read`, `decide`, then `commit_stored`.

        The caller names the run, and any stage may be repeated. Returns the keys of the inquiries still to be read.
        """
        if run_progress.is_decided(self.ledger, run):
            return []
        self._admit(domain)
        matched = match(self._history(domain, records), domain, records)
        return staged_runs.enrol(self.ledger, run, matched.domain, matched.records)

    def read(self, run: str, inquiries: Sequence[str]) -> int:
        """Examine those of these enrolled inquiries that are unread, and count them. No other stage calls a model."""
        unread = staged_runs.unread(self.ledger, self.store.catalogue, run, inquiries)
        staged_runs.keep(self.ledger, run, self.engine.examine(unread, shadows=True))
        return len(unread)

    def decide(self, run: str, domain: AnyDomain, records: Sequence[Any]) -> None:
        """Plan, decide and store from what was read, once, calling neither a model nor the system. May raise `Unread`.

        The first commit of each case notes the version and owner that an approval is for.
        """
        self._admit(domain)

        def attempt() -> None:
            if (readings := stored_stages.readings(self.ledger, run)) is not None:
                stored = self._submit(run, domain, records, partial(staged_runs.restore, readings), no_progress)
                stored_stages.close(self.ledger, run, stored.keys)

        self.store.until_stored(attempt, len(records))
        self.store.redecide_stale()

    def commit(self, run: Run[Result], *, by: str = "", progress: Progress = no_progress) -> StoredRun[Result]:
        """Send what is ready or approved for the run's cases, and return them as they then stand.

        `by` is the name that the audit trail gives for who committed.
        """
        if not isinstance(run, StoredRun):
            raise TypeError("only a run that a Desk stored can be committed")
        committer = self._committer(run=run.id, by=by, progress=progress)
        committer.commit(run.keys)
        return replace(self._current(run), tally=committer.tally)

    def commit_stored(
        self, keys: Sequence[str] | None = None, *, by: str = "", progress: Progress = no_progress
    ) -> Tally:
        """Send what is ready or approved for these stored cases, or for all of this system's."""
        committer = self._committer(by=by, progress=progress)
        committer.commit(keys)
        return committer.tally

    def commit_entries(self, entries: Mapping[str, str], *, by: str = "") -> Tally:
        """Send these entries, each given with its case's key, and nothing that has taken their place since."""
        committer = self._committer(entries=entries, by=by)
        committer.commit(sorted(set(entries.values())))
        return committer.tally

    def reconcile(self) -> Tally:
        """Ask this system again about each operation whose outcome is unknown. Nothing new is started."""
        committer = self._committer()
        committer.reconcile()
        return committer.tally

    def unsettled(self) -> list[Operation]:
        """The operations of every system whose outcome is not definite."""
        return operations.unsettled(self.ledger)

    def resolve(
        self, key: str, *, happened: bool, reviewer: str, system: str | None = None, note: str = "", reference: str = ""
    ) -> None:
        """Record what a person found in the target system. If it did not happen, it is sent again under a new key.

        `reference` is the system's own, for one that happened. The `note` is erased with the case.
        A tool call that returned an error can also be found not to have happened. The agent may then make it again.
        """
        users.authorise(self.ledger, reviewer)
        searched = (system,) if system else (self.system_name, AGENT_TOOLS)
        resolve(self.ledger, key, searched, happened=happened, reviewer=reviewer, note=note, reference=reference)
        self.store.redecide_stale()

    def export(self, case: str) -> list[dict[str, Any]]:
        """All that is stored on the cases with this name or booking reference."""
        return [audit.export_case(self.ledger, found.id) for found in cases.find(self.ledger, case)]

    def explain(self, case: str) -> str:
        return "\n\n".join(explain(self.store, found) for found in cases.find(self.ledger, case))

    def erase(self, case: str, *, by: str = "") -> int:
        """Erase the personal text of the cases with this name or booking reference, and count them."""
        found = cases.find(self.ledger, case)
        self.store.note_older_debts()  # While their text is still there.
        for each in found:
            erasure.erase_case(self.ledger, each.id, by=by)
            self._erase_in_sandbox(each.id)
        return len(found)

    def replay(self, case: str | None = None, *, rules: Path | None = None, every: bool = False) -> Iterator[Replayed]:
        """Derive each case's latest decision again, or `every` one, with no model call. `rules` tries other tables."""
        keys = None if case is None else [found.id for found in cases.find(self.ledger, case)]
        return replay(self.ledger, self.store.catalogue, keys, rules=rules, every=every)

    def _erase_in_sandbox(self, case_id: str) -> None:
        """It gets the ledger's erased copy of what it was sent, even if this desk commits to another system."""
        sent = audit.export_case(self.ledger, case_id)["operations"]
        bodies = {each["key"]: each["body"] for each in sent if each["system"] == SANDBOX}
        if bodies and isinstance(self._system, Sandbox):
            self._system.overwrite(bodies)
        if bodies and self._sandbox_file.exists():
            Sandbox(f"sqlite:///{self._sandbox_file}").overwrite(bodies)

    def _admit(self, domain: AnyDomain) -> None:
        """What must hold before anything is read for a run."""
        self.store.catalogue.add(domain)
        systems.check(self.ledger, self.system_name, domain.name)
        self.store.note_older_debts()
        trials.follow_policies(self.ledger, self.registry.tasks)

    def _committer(self, **options: Any) -> Committer:
        systems.check(self.ledger, name := self.system_name)
        return Committer(self.store, self.system, name, **options)

    def _history(self, domain: AnyDomain, records: Sequence[Any]) -> StoredHistory:
        return self.store.history(self.system_name, domain, map(domain.reference, records), rewinding=self._rewind)

    def _submit(
        self,
        run: str,
        given: AnyDomain,
        records: Sequence[Any],
        examine: Callable[[Sequence[Inquiry]], Examined],
        progress: Progress,
    ) -> StoredRun[Any]:
        history = self._history(given, records)
        matched = match(history, given, records)
        domain, setting = matched.domain, setting_of(matched.domain)
        asked = [domain.inquiries(record) for record in matched.records]
        examined = examine([inquiry for each in asked for inquiry in each])
        earned, standing = under_standing(self.ledger, (each for found in examined.values() for each in found))
        examined = {key: tuple(earned.get(each, each) for each in found) for key, found in examined.items()}
        examinations = [examination for each in examined.values() for examination in each]
        draft = self.store.draft(
            history,
            domain,
            matched.records,
            evidence_of(asked, examined),
            setting=setting.key,
            run=run,
            policy=self.policy,
            progress=progress,
        )
        draft.batch.add_run(self._run_record(run, domain, examinations), setting)
        draft.batch.replaced, draft.batch.standing = matched.replaced, standing
        draft.batch.harvest = harvest(self.ledger, self.registry, draft.cases)
        if domain.as_of:
            draft.batch.given = DatedInput(history.system, domain.name, setting.key, domain.as_of, self._rewind)
        progress("Storing", 0, 1)
        save(self.ledger, draft.batch)
        progress("Storing", 1, 1)
        by_id = {case.id: replace(case, superseded=True) for case in self.store.preview(matched.superseded)}
        by_id |= {case.id: case for case in draft.cases}
        shown = [by_id[id] for id in matched.shown]
        return StoredRun(domain, shown, examinations, run, [case.key for case in draft.cases], store=self.store)

    def _run_record(self, run: str, domain: AnyDomain, examinations: Sequence[Examination]) -> RunRecord:
        return RunRecord(
            id=run,
            domain=domain.name,
            system=self.system_name,
            at=self.ledger.now(),
            policy=self.policy,
            registry=self.registry_on_record,
            usage=sum((examination.whole_usage for examination in examinations), Usage()),
        )

    @staticmethod
    def _unsent(run: StoredRun[Any]) -> list[str]:
        return [
            case.key
            for case in run.cases
            if not case.superseded and any(action.state != "done" for action in case.actions)
        ]

    def _current(self, run: StoredRun[Result]) -> StoredRun[Result]:
        """The run with each case as the ledger now has it."""
        now = cases.present_state(self.ledger, [case.key for case in run.cases])
        decided_since = (case.key for case in run.cases if now[case.key].number != case.number)
        again = {case.key: case for case in self.store.preview(decided_since)}

        def current(case: Case[Result]) -> Case[Result]:
            if case.key not in again and case.actions == now[case.key].actions:
                return case
            return replace(again.get(case.key, case), actions=now[case.key].actions, superseded=case.superseded)

        return replace(run, cases=list(map(current, run.cases)))
