"""The commit stage: look, freeze, send, record. Any number of processes may run it, and any may die."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple, TypeVar

from more_itertools import chunked, map_reduce

from adjudica.core import Outcome, StoredAction, System
from adjudica.core.threads import map_in_threads
from adjudica.engine import Progress, Ready, no_progress
from adjudica.ledger import LedgerError, Operation, StoredCase, approvals, cases, operations, runs, users
from adjudica.ledger.operations import Change, Intent
from adjudica.systems import Sandbox
from adjudica.systems.delivery import deliver, look_up
from adjudica.workflow.catalogue import load_plan, load_record
from adjudica.workflow.circuit_breaker import CircuitBreaker
from adjudica.workflow.live_check import Inspection, inspect
from adjudica.workflow.store import Store

T = TypeVar("T")
U = TypeVar("U")

_BATCH = 50
_MAX_ROUNDS = 100
_LOOK = "a look at the live system"


@dataclass
class Tally:
    """What one commit did. `fault` is the last reason why the system gave no answer."""

    done: int = 0
    refused: int = 0
    unknown: int = 0
    unreachable: int = 0
    answered: int = 0
    fault: str = ""

    @property
    def unfinished(self) -> bool:
        """Whether the system left anything unanswered, so that the commit should be run again."""
        return bool(self.unknown or self.unreachable)


class _Turn(NamedTuple):
    """A case with its next action, if it has one, and all the cases that share its reference."""

    case: StoredCase
    action: StoredAction | None
    siblings: list[StoredCase]


class Committer:
    """`run` is the run whose limit unapproved payments spend; without one, each case spends its own run's.

    `name` is what the ledger calls the system. With `entries`, no other action is sent. `by` is who commits.
    """

    def __init__(
        self,
        store: Store,
        system: System,
        name: str,
        *,
        run: str | None = None,
        entries: Collection[str] | None = None,
        by: str = "",
        progress: Progress = no_progress,
    ) -> None:
        self._store, self._ledger, self._catalogue, self._system = store, store.ledger, store.catalogue, system
        self._name, self._run, self._entries, self._by, self._progress = name, run, entries, by, progress
        self._policy_of = cache(partial(runs.policy_of, store.ledger))
        self._history = cache(lambda domain: store.history(name, domain, ()))
        self._resting: set[str] = set()  # Cases with nothing more to do this time.
        self._refused: set[str] = set()  # Refused payments wait for the next run.
        self._breaker = CircuitBreaker()
        self.tally = Tally()

    def commit(self, keys: Collection[str] | None) -> None:
        """Send all that is ready or approved, for these cases or for the whole system."""
        self.reconcile(keys)
        self._take_turns(keys, sending=True)

    def note_live_state(self, keys: Collection[str]) -> None:
        """Note the version and owner that a later write must find. Nothing is sent."""
        self._take_turns(keys, sending=False)

    def reconcile(self, keys: Collection[str] | None = None) -> None:
        """Ask again after each unknown outcome, of these cases' references or of the whole system."""
        pending = operations.unknown(self._ledger, self._name, keys)
        reviewers = {name for name, role in users.roles(self._ledger).items() if role == "reviewer"}
        owners = cases.by_id(self._ledger, (operation.case_id for operation in pending))
        pending = [each for each in pending if self._catalogue.is_loaded(owners[each.case_id].domain)]

        def ask_again(operation: Operation) -> Outcome:
            system = self._system_for(owners[operation.case_id])
            if operation.approved_by is None or operation.approved_by in reviewers:
                return deliver(system, operation.key, operation.body, repeat=True)
            return look_up(system, operation.key, otherwise=Outcome("unknown", "its approver is no longer a reviewer"))

        # Some operations are stuck for good. With a breaker of their own, and a new order each time, they stop neither
        # new operations nor the same old ones for ever.
        breaker = CircuitBreaker()
        random.shuffle(pending)
        for batch in chunked(pending, _BATCH):
            tried = [operation for operation in batch if not breaker.has_tripped(operation.action.kind)]
            self.tally.unknown += len(batch) - len(tried)
            self._send(tried, ask_again, breaker)
        self._store.redecide_stale()

    def _take_turns(self, keys: Collection[str] | None, *, sending: bool) -> None:
        for _ in range(_MAX_ROUNDS):
            approvals.requeue_lapsed(self._ledger)
            if not (waiting := self._waiting(keys, sending)):
                break
            passed = 0
            for batch in chunked(waiting, _BATCH):
                if not self._breaker.has_tripped(_LOOK):
                    self._advance(self._turns(batch, sending))
                passed += len(batch)
                self._progress("Committing" if sending else "Looking", passed, len(waiting))
            self._store.redecide_stale()

    def _waiting(self, keys: Collection[str] | None, sending: bool) -> list[str]:
        if self._breaker.has_tripped(_LOOK):
            return []
        waiting = operations.cases_to_commit(self._ledger, self._name, keys, sending=sending) - self._resting
        return sorted(waiting) if keys is None else [key for key in keys if key in waiting]

    def _turns(self, keys: Sequence[str], sending: bool) -> list[_Turn]:
        """For each reference, one action or else all its looks. A write would only make those look again."""
        loaded = cases.sharing_references(self._ledger, keys, system=self._name)
        siblings: defaultdict[str, list[StoredCase]] = defaultdict(list)
        for case in loaded.values():
            siblings[case.reference].append(case)
        turns: defaultdict[str, list[_Turn]] = defaultdict(list)
        for case in (loaded[key] for key in keys):
            action = case.next_action(self._is_put_off) if sending else None
            busy = not all(op.settled for each in siblings[case.reference] for op in each.operations)
            idle = action is None and case.seen_version is not None and not case.stale
            stopped = case.obstacle and not case.look_again
            if busy or idle or stopped or case.erased or not self._catalogue.is_loaded(case.domain):
                self._resting.add(case.id)
            elif not case.stale:
                turns[case.reference].append(_Turn(case, action, siblings[case.reference]))
        return [turn for own in turns.values() for turn in [each for each in own if each.action][:1] or own]

    def _is_put_off(self, row: StoredAction) -> bool:
        not_chosen = self._entries is not None and row.entry not in self._entries
        return not_chosen or row.entry in self._refused or self._breaker.has_tripped(row.action.kind)

    def _advance(self, turns: Sequence[_Turn]) -> None:
        """Take each case one operation further."""
        changes: list[Change] = []
        intents: list[Intent] = []
        landed = []
        taken: Counter[str] = Counter()
        for (case, action, _), seen in self._look(turns):
            if seen.landed:
                landed.append(seen.landed)
            elif seen.unchanged:
                self._resting.add(case.id)
            elif not seen.ready:
                changes.append((case, seen.change))
            elif action and _take(seen.ready, taken):
                run = self._run or case.run
                changes.append((case, seen.change))
                intents.append(Intent(case, action, seen.ready.body, run, self._policy_of(run)))
        operations.record_outcomes(self._ledger, landed)
        frozen = operations.freeze(self._ledger, changes, intents, by=self._by)
        systems = {turn.case.id: self._system_for(turn.case) for turn in turns}
        self._send(frozen, lambda op: deliver(systems[op.case_id], op.key, op.body, repeat=False), self._breaker)

    def _look(self, turns: Sequence[_Turn]) -> list[tuple[_Turn, Inspection]]:
        """What the live system shows for each case that it answers about."""
        domains = {turn.case.setting: self._catalogue.domain(turn.case.setting) for turn in turns}
        if isinstance(self._system, Sandbox):
            for setting, domain in domains.items():
                own = (turn.case for turn in turns if turn.case.setting == setting)
                stock = [(load_record(domain, case.record), load_plan(domain, case.plan)) for case in own]
                domain.stock(domain.connect(self._system), stock)

        outdated = self._outdated([turn.case for turn in turns if turn.action and turn.action.action.payment])

        def look(turn: _Turn) -> Inspection | Exception:
            case = turn.case
            try:
                return inspect(self._system_for(case), domains[case.setting], *turn, outdated.get(case.id, ""))
            except LedgerError:
                raise
            except Exception as error:  # An adapter may raise anything, and nothing has been written.
                return error

        results = self._map(look, turns)
        self._breaker.record([(_LOOK, isinstance(seen, Inspection)) for seen in results])
        answered = []
        for turn, seen in zip(turns, results, strict=True):
            if isinstance(seen, Exception):
                self._give_up_on(turn.case.id, f"{type(seen).__name__}: {seen}")
                self.tally.unreachable += 1
            else:
                answered.append((turn, seen))
                self.tally.answered += 1
        return answered

    def _outdated(self, paying: Sequence[StoredCase]) -> dict[str, str]:
        found: dict[str, str] = {}
        for setting, group in map_reduce(paying, lambda case: case.setting).items():
            domain = self._catalogue.domain(setting)
            records = [load_record(domain, case.record) for case in group]
            reasons = domain.outdated(records, self._history(domain))
            found |= {group[position].id: reason for position, reason in reasons.items()}
        return found

    def _send(
        self, pending: Sequence[Operation], send: Callable[[Operation], Outcome], breaker: CircuitBreaker
    ) -> None:
        outcomes = list(zip(pending, self._map(send, pending), strict=True))
        operations.record_outcomes(self._ledger, outcomes)
        breaker.record([(operation.action.kind, outcome.state != "unknown") for operation, outcome in outcomes])
        for operation, outcome in outcomes:
            if outcome.state in ("unknown", "conflict"):
                self.tally.unknown += 1
                self._give_up_on(operation.case_id, outcome.reply)
                continue
            self.tally.done += outcome.state == "done"
            self.tally.refused += outcome.state == "refused"
            if outcome.state == "refused" and operation.action.payment:
                self._refused.add(operation.entry)

    def _give_up_on(self, case: str, reason: str) -> None:
        self._resting.add(case)
        self.tally.fault = reason[:200]

    def _system_for(self, case: StoredCase) -> System:
        domain = self._catalogue.class_named(case.domain)
        return domain.connect(self._system) if domain else self._system

    def _map(self, work: Callable[[T], U], items: Sequence[T]) -> list[U]:
        return map_in_threads(work, items, getattr(self._system, "concurrency", 1))


def _take(ready: Ready, taken: Counter[str]) -> bool:
    """The cases of a batch all saw the same live seats. One that no longer fits looks again in the next round."""
    if any(taken[thing] + wanted > there for thing, (wanted, there) in ready.takes.items()):
        return False
    taken.update({thing: wanted for thing, (wanted, _) in ready.takes.items()})
    return True
