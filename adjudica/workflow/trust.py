"""How far each pattern and reader can be trusted on this deployment's own texts, and reviewers' rulings on that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from more_itertools import map_reduce

from adjudica.aggregator import elect
from adjudica.core import InputError, to_json
from adjudica.ledger import checks, labels, trials, trust
from adjudica.ledger.labels import LabelledSample
from adjudica.ledger.samples import Reader
from adjudica.ledger.scores import ErrorPoint
from adjudica.ledger.trials import TrialState
from adjudica.ledger.trust import TrialHistory, TrialRecord
from adjudica.workflow.review import SHORTEST_ID, Ruling
from adjudica.workflow.sampled_texts import texts_of
from adjudica.workflow.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class PatternTrust:
    """One fact as some `routes` back it, or vote on it. Only spot checks count here, and only since the last alarm.

    It decides on `earned` standing, or else by the ordinary rules. `wrong` includes checks that were passed over.
    `labels_needed` is None if its error is too high for any number to do. `reviews` counts the questions that it has
    raised and that its standing saves, or would. An `offer` names what `Trust.accept` would grant.
    """

    id: str
    task: str
    fact: str
    kind: str
    routes: tuple[str, ...]
    bound: float
    state: TrialState
    earned: bool
    revoked: bool
    retired: bool = False
    """Whether these routes have since read with another model or reader."""
    offer: str
    texts: int
    last_read: datetime
    labels: int
    wrong: int
    waiting: int
    limit: float
    labels_needed: int | None
    reviews: int
    history: tuple[ErrorPoint, ...]

    @property
    def error(self) -> float | None:
        return self.wrong / self.labels if self.labels else None

    def to_json(self) -> dict[str, Any]:
        history = [point._asdict() | {"at": point.at.isoformat()} for point in self.history]
        derived = {"error": self.error, "last_read": self.last_read.isoformat(), "history": history}
        return {name: getattr(self, name) for name in self.__slots__} | derived


@dataclass(frozen=True, slots=True, kw_only=True)
class ReaderScore:
    """One route with one model, on all the task's labelled facts that it was asked, and on the `blind` ones alone."""

    task: str
    route: str
    model: str
    shadow: bool
    labels: int
    answered: int
    wrong: int
    blind_labels: int
    blind_answered: int
    blind_wrong: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class TrustSummary:
    """Of the `patterns` in use, how many decide alone, are suspended or revoked, or wait for a reviewer to accept them.

    `caught` counts those that a spot check has found wrong, and `open_checks` the texts that wait for one.
    """

    patterns: int
    deciding: int
    lost: int
    offered: int
    caught: int
    open_checks: int


class Trust:
    """A pattern's id may be given by its start."""

    def __init__(self, store: Store) -> None:
        self._store, self._ledger = store, store.ledger

    def summary(self) -> TrustSummary:
        """Whether the readers can be trusted, in a few counts."""
        histories = trust.histories(self._ledger)
        current = _current(histories)
        stored = [each for each in histories if each.trial.id in current]
        states = Counter(each.trial.state(each.score) for each in stored if not each.trial.is_revoked)
        return TrustSummary(
            patterns=len(stored),
            deciding=states["decides"],
            lost=states["suspended"] + sum(each.trial.is_revoked for each in stored),
            offered=states["offered"],
            caught=sum(each.score.wrong > 0 for each in stored),
            open_checks=sum(checks.count_waiting(self._ledger).values()),
        )

    def patterns(self, *, task: str = "", latest: int | None = None) -> list[PatternTrust]:
        """With `latest`, `reviews` counts among only so many texts of each pattern, which is quick on any ledger."""
        records = trust.records(self._ledger, task, latest=latest)
        current = _current([each.history for each in records])
        found = [_pattern(each, retired=each.history.trial.id not in current) for each in records]
        return sorted(found, key=lambda each: (each.task, each.fact, each.kind == "vote", -each.texts, each.id))

    def readers(self, *, task: str = "", latest: int | None = None) -> list[ReaderScore]:
        """Answers count here too. People choose their questions and tend to confirm, so those prove nothing.

        With `latest`, only so many spot checks and so many answers count.
        """
        labelled = labels.labelled(self._ledger, task, latest=latest)
        heard = ((each, reader) for each in labelled for reader in each.sample.readers)
        groups = map_reduce(heard, lambda pair: (pair[0].sample.task, pair[1].route, pair[1].identity))
        return [_score(groups[key]) for key in sorted(groups)]

    def labels(self, *, task: str = "", blind: bool = False) -> Iterator[dict[str, Any]]:
        """A line for each labelled text, as `adjudica eval` reads it. Erased texts are left out."""
        found = [each for each in labels.labelled(self._ledger, task) if each.blind or not blind]
        texts = texts_of(self._store, (each.sample for each in found))
        for about, group in map_reduce(found, lambda each: (each.sample.task, each.sample.content)).items():
            if text := texts.get(about):
                known = [each for each in group if text.fact(each.sample.fact) and each.has_words]
                yield {
                    "id": about[1][:16],
                    "task": about[0],
                    "kind": text.document.kind,
                    "text": text.document.text,
                    "context": dict(text.document.context),
                    "labels": {each.sample.fact: None if each.value is None else to_json(each.value) for each in known},
                    "blind": sorted({each.sample.fact for each in known if each.blind}),
                }

    def accept(self, id: str, *, reviewer: str, seen: str | None = None) -> Ruling:
        """Let the pattern decide alone, in the cases that wait too. `seen` is the `offer` that was shown."""
        return self._rule(id, True, reviewer, "", seen, "it has no offer, or another one than was shown")

    def revoke(self, id: str, *, reviewer: str, reason: str) -> Ruling:
        """Suspend the pattern until a reviewer accepts it again. Unsent actions that rest on it are held."""
        if not reason.strip():
            raise InputError("taking standing away needs a reason", fix="Say why, for the record")
        return self._rule(id, False, reviewer, reason, None, "it has been revoked already")

    def _rule(self, start: str, accept: bool, reviewer: str, reason: str, seen: str | None, fault: str) -> Ruling:
        found = trials.ids_starting(self._ledger, start)
        if len(found) != 1 or len(start) < SHORTEST_ID:
            raise InputError(f"{start!r} does not name one pattern", fix="Copy its id from: adjudica trust")
        done = trials.rule_on(self._ledger, found[0], accept=accept, reviewer=reviewer, reason=reason, seen=seen)
        self._store.redecide_stale()
        return Ruling(found[0], "" if done else fault)


def _current(histories: Sequence[TrialHistory]) -> set[str]:
    """Of the trials with the same routes, all but the one that read last are retired."""
    latest = {}
    for each in sorted(histories, key=lambda each: each.last_read):
        subject = each.trial.subject
        latest[subject.task, subject.fact, subject.kind, *(name for name, _ in subject.readers)] = each.trial.id
    return set(latest.values())


def _pattern(record: TrialRecord, *, retired: bool) -> PatternTrust:
    stored, subject = record.history.trial, record.history.trial.subject
    score = record.history.score
    return PatternTrust(
        id=stored.id,
        task=subject.task,
        fact=subject.fact,
        kind=subject.kind,
        routes=tuple(name for name, _ in subject.readers),
        bound=stored.bound,
        state=stored.state(score),
        earned=stored.verdict is not None and stored.verdict.state == "gained",
        revoked=stored.is_revoked,
        retired=retired,
        offer=stored.token_of_offer(score),
        texts=record.texts,
        last_read=record.history.last_read,
        labels=score.labels,
        wrong=score.wrong,
        waiting=record.waiting,
        limit=score.limit,
        labels_needed=score.labels_needed,
        reviews=_reviews(record),
        history=score.history,
    )


def _reviews(record: TrialRecord) -> int:
    score = record.history.score
    if not score.terms.by_vote:
        return len(record.asked)
    vote = score.vote or score.first_vote
    return sum(elect(vote, ballots) is not None for ballots in record.asked) if vote else 0


def _score(heard: Sequence[tuple[LabelledSample, Reader]]) -> ReaderScore:
    once = {each.sample.about: (each, reader) for each, reader in heard}.values()

    def counts(prefix: str, pairs: Sequence[tuple[LabelledSample, Reader]]) -> dict[str, Any]:
        wrong = [reader.said != each.right for each, reader in pairs if reader.said]
        return {f"{prefix}labels": len(pairs), f"{prefix}answered": len(wrong), f"{prefix}wrong": sum(wrong)}

    labelled, reader = heard[-1]
    return ReaderScore(
        task=labelled.sample.task,
        route=reader.route,
        model=reader.model,
        shadow=reader.shadow,
        **counts("", list(once)),
        **counts("blind_", [pair for pair in once if pair[0].blind]),
    )
