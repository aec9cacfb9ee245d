"""Each pattern's standing: what its spot checks come to, and what a reviewer has made of that."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from adjudica.aggregator import elect
from adjudica.aggregator.heard import Subject
from adjudica.aggregator.standing import Standing, TrialVerdict
from adjudica.core import digest
from adjudica.ledger import labels, sample_counts, schema
from adjudica.ledger.cases import mark_stale
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.samples import SampledFact
from adjudica.ledger.scores import TrialScore, TrialTerms, scored
from adjudica.ledger.statements import insert, rows_in
from adjudica.ledger.users import require_reviewer
from adjudica.router import TaskPolicy

_SUBJECT, _VERDICT = TypeAdapter(Subject), TypeAdapter(TrialVerdict | None)
_SCORE: TypeAdapter[TrialScore | None] = TypeAdapter(TrialScore | None)
TrialState = Literal["decides", "offered", "suggests", "suspended"]

_UNSENT = ("provisional", "ready", "awaiting", "approved")
_trials, _cases, _samples = schema.trials, schema.cases, schema.samples


@dataclass(frozen=True, slots=True)
class StoredTrial:
    """It is `given` if the ordinary rules accept its pattern. `ruling` is what a reviewer last granted or took away."""

    id: str
    subject: Subject
    given: bool
    bound: float
    automatic: bool
    verdict: TrialVerdict | None
    ruling: TrialVerdict | None
    last_score: TrialScore | None

    @property
    def is_revoked(self) -> bool:
        return self.ruling is not None and self.ruling.state == "lost"

    @property
    def terms(self) -> TrialTerms:
        return TrialTerms(self.bound, by_vote=self.subject.kind == "vote", given=self.given)

    def kept_score(self, answered: int) -> TrialScore | None:
        """What so many answered checks come to, if that is known without reading them."""
        if not answered:
            return scored(self.terms, [])
        kept = self.last_score
        return kept if kept and (kept.terms, kept.answered) == (self.terms, answered) else None

    def offer(self, score: TrialScore) -> TrialVerdict | None:
        """What it could be granted, beyond what it has."""
        is_sound = score.proven or (self.is_revoked and self.given and not score.alarms)
        offer = TrialVerdict("gained", score.since, score.vote)
        is_needless = self.verdict == offer or (self.given and self.verdict is None)
        return offer if is_sound and not is_needless else None

    def token_of_offer(self, score: TrialScore) -> str:
        """It changes with all that a reviewer would weigh: the offer, the bound and a colleague's ruling."""
        offer = self.offer(score)
        terms = (_VERDICT.dump_python(each, mode="json") for each in (offer, self.ruling))
        return digest(*terms, self.bound)[:12] if offer else ""

    def state(self, score: TrialScore) -> TrialState:
        if self.verdict.state == "gained" if self.verdict else self.given:
            return "decides"
        return "offered" if self.offer(score) else "suspended" if self.verdict else "suggests"

    def judged(self, score: TrialScore) -> TrialVerdict | None:
        """None leaves the ordinary rules alone."""
        ruling, lost = self.ruling, TrialVerdict("lost", score.since)
        if self.is_revoked:
            return lost
        if score.proven and self.automatic and not (self.given and not score.since):
            return TrialVerdict("gained", score.since, score.vote)
        if score.proven and ruling and ruling.since == score.since and _covers(score, ruling):
            return ruling
        return lost if score.alarms else None


@dataclass(frozen=True)
class KnownStanding:
    """`revision` changes with it. `numbers` go by task, content, fact and the token of the value."""

    standing: Standing
    revision: int
    numbers: Mapping[tuple[str, ...], int]
    labels: Mapping[tuple[str, str, str], str]
    """By task, content and fact, the right token for each text that a spot check found misread."""

    def is_missed(self, about: tuple[str, str, str], token: str) -> bool:
        return token not in ("", self.labels.get(about, token))


def known(ledger: Ledger, contents: Iterable[str]) -> KnownStanding:
    """All that bears on readings of these texts, as of one moment."""
    with ledger.read() as connection:
        if not (seen := revision(connection)):
            return KnownStanding(Standing(), 0, {}, {})
        judged = _load(connection, _trials.c.verdict.is_not(None))
        contents = set(contents)
        query = sa.select(*_samples.c["task", "content", "fact", "value", "number"]).order_by(_samples.c.number.desc())
        numbers = {tuple(row[:4]): row.number for row in rows_in(connection, query, _samples.c.content, contents)}
        wrong = labels.CHECKED.where(schema.checks.c.label != _samples.c.value)
        misses = list(rows_in(connection, wrong, _samples.c.content, contents))
        retracted = labels.retracted_among(connection, ledger, misses)
    right = {(row.task, row.content, row.fact): row.label for row in misses if row.key not in retracted}
    return KnownStanding(_standing(judged), seen, numbers, right)


def elected(ledger: Ledger, sample: SampledFact) -> str:
    """The token that the latest vote with standing to accept any of the sample's ballots chose, or nothing."""
    events = schema.events
    with ledger.read() as connection:
        changes = connection.scalars(sa.select(events.c.detail).filter_by(kind="standing").order_by(events.c.id.desc()))
        verdicts = [_VERDICT.validate_python(each["verdict"]) for each in changes if each["trial"] == sample.panel]
    choices = (elect(verdict.vote, sample.ballots) for verdict in verdicts if verdict and verdict.vote)
    return next(filter(None, choices), "")


def revision(connection: sa.Connection) -> int:
    events = schema.events
    latest = sa.select(sa.func.max(events.c.id)).where(events.c.kind.in_(("standing", "missed")))
    return connection.scalar(latest) or 0


def open_for(connection: sa.Connection, subjects: Mapping[Subject, bool], policies: Mapping[str, TaskPolicy]) -> None:
    rows = {
        subject.id: {"id": subject.id, "task": subject.task, "subject": _SUBJECT.dump_python(subject, mode="json")}
        | {"given": given, **_terms(policies.get(subject.task) or TaskPolicy())}
        for subject, given in subjects.items()
    }
    insert(connection, _trials, list(rows.values()), overwrite=True)


def follow_policies(ledger: Ledger, policies: Mapping[str, TaskPolicy]) -> None:
    """The registry of the latest run sets each bound, so that a reviewer's process needs none."""
    with ledger.read() as connection:
        stored = [each for each in _load(connection) if each.subject.task in policies]
    terms = {each.id: _terms(policies[each.subject.task]) for each in stored}
    if changed := [each.id for each in stored if terms[each.id] != {"bound": each.bound, "automatic": each.automatic}]:
        with ledger.write() as connection:
            for id in changed:
                connection.execute(sa.update(_trials).filter_by(id=id).values(terms[id]))
            judge(connection, ledger, changed)


def judge(connection: sa.Connection, ledger: Ledger, ids: Collection[str], by: str = "") -> None:
    """Bring these verdicts up to date. What waits on one that has changed is marked stale."""
    changed = []
    for trial in _load(connection, _trials.c.id.in_(ids)):
        if (verdict := trial.judged(_rescore(connection, ledger, trial))) != trial.verdict:
            stored = _VERDICT.dump_python(verdict, mode="json")
            connection.execute(sa.update(_trials).filter_by(id=trial.id).values(verdict=stored))
            log(connection, ledger.now(), "standing", [(None, {"trial": trial.id, "verdict": stored})], by)
            changed.append(trial)
    for task in {trial.subject.task for trial in changed}:
        mark_stale(connection, _unfinished_cases(connection, task))


def states_of(connection: sa.Connection, ledger: Ledger, ids: Collection[str]) -> dict[str, tuple[TrialState, bool]]:
    """Each with whether it has an offer."""
    followed = with_scores(connection, ledger, _trials.c.id.in_(ids))
    return {trial.id: (trial.state(score), bool(trial.offer(score))) for trial, score in followed}


def judge_after_answers(ledger: Ledger, questions: Iterable[str]) -> None:
    """An answer may retract a spot check's miss."""
    cited = labels.CHECKED.join(schema.citations, schema.citations.c.sample == _samples.c.key)
    missed = cited.where(schema.checks.c.label != _samples.c.value)
    with ledger.read() as connection:
        rows = list(rows_in(connection, missed, schema.citations.c.question, questions))
    if rows:
        with ledger.write() as connection:
            judge(connection, ledger, {trial for row in rows for trial in (row.pattern, row.panel)})


def rule_on(ledger: Ledger, id: str, *, accept: bool, reviewer: str, reason: str, seen: str | None) -> bool:
    """Accept the trial's offer, if it is the one that was `seen`; or take its standing away. False if neither."""
    with ledger.write() as connection:
        require_reviewer(connection, reviewer)
        [trial] = _load(connection, _trials.c.id == id)
        score = _rescore(connection, ledger, trial)
        ruling = trial.offer(score) if accept else TrialVerdict("lost")
        if ruling in (None, trial.ruling) or (accept and seen not in (None, trial.token_of_offer(score))):
            return False
        stored = _VERDICT.dump_python(ruling, mode="json")
        connection.execute(sa.update(_trials).filter_by(id=id).values(ruling=stored))
        detail = {"trial": id, "ruling": stored, "reason": reason}
        log(connection, ledger.now(), "granted" if accept else "revoked", [(None, detail)], reviewer)
        judge(connection, ledger, [id], reviewer)
    return True


def ids_starting(ledger: Ledger, start: str) -> list[str]:
    with ledger.read() as connection:
        return [trial.id for trial in _load(connection, _trials.c.id.startswith(start, autoescape=True))]


def with_scores(connection: sa.Connection, ledger: Ledger, *where: Any) -> list[tuple[StoredTrial, TrialScore]]:
    answered = sample_counts.counts(connection, "answered")

    def score_of(trial: StoredTrial) -> TrialScore:
        return trial.kept_score(answered[trial.id]) or _follow(connection, ledger, trial)

    return [(trial, score_of(trial)) for trial in _load(connection, *where)]


def keep_missing_scores(ledger: Ledger) -> None:
    """An upgrade or an erasure may leave a trial without one."""
    with ledger.read() as connection:
        answered = sample_counts.counts(connection, "answered")
        missing = [trial.id for trial in _load(connection) if not trial.kept_score(answered[trial.id])]
    for id in missing:
        with ledger.write() as connection:
            [trial] = _load(connection, _trials.c.id == id)
            _rescore(connection, ledger, trial)


def _rescore(connection: sa.Connection, ledger: Ledger, trial: StoredTrial) -> TrialScore:
    """Verdicts and rulings rest on the checks themselves. The score is kept only for those who look."""
    score = _follow(connection, ledger, trial)
    connection.execute(sa.update(_trials).filter_by(id=trial.id).values(score=_SCORE.dump_python(score, mode="json")))
    return score


def _follow(connection: sa.Connection, ledger: Ledger, trial: StoredTrial) -> TrialScore:
    return scored(trial.terms, labels.checks_in(connection, ledger, trial.id))


def _covers(score: TrialScore, ruling: TrialVerdict) -> bool:
    """A vote is granted with one threshold. A lower one is a new offer."""
    proven, granted = score.vote, ruling.vote
    if proven is None or granted is None:
        return proven is granted
    return proven.weights == granted.weights and (proven.threshold or 0) <= (granted.threshold or 0)


def _terms(policy: TaskPolicy) -> dict[str, Any]:
    return {"bound": policy.max_error, "automatic": policy.standing == "automatic"}


def _standing(trials: Collection[StoredTrial]) -> Standing:
    verdicts = {trial.id: trial.verdict for trial in trials if trial.verdict}
    lost = [trial for trial in trials if verdicts[trial.id].state == "lost" and trial.subject.kind != "vote"]
    verdicts |= {trial.subject.id_by_name: verdicts[trial.id] for trial in lost}
    return Standing(verdicts, frozenset((trial.subject.task, trial.subject.fact) for trial in lost))


def _unfinished_cases(connection: sa.Connection, task: str) -> Iterable[str]:
    """Those that the task has read for, and that wait for an answer or have something to send."""
    links, examinations, actions = schema.evidence, schema.examinations, schema.actions
    read = sa.select(links.c.key).join(examinations, examinations.c.key == links.c.examination)
    unsent = sa.exists().where(actions.c.case_id == _cases.c.id, actions.c.state.in_(_UNSENT))
    return connection.scalars(
        sa.select(_cases.c.id).where(
            _cases.c.listed,
            _cases.c.evidence.in_(read.where(examinations.c.specialist == task)),
            unsent | (_cases.c.status == "escalated"),
        )
    ).all()


def _load(connection: sa.Connection, *where: Any) -> list[StoredTrial]:
    return [
        StoredTrial(
            row.id,
            _SUBJECT.validate_python(row.subject),
            row.given,
            row.bound,
            row.automatic,
            _VERDICT.validate_python(row.verdict),
            _VERDICT.validate_python(row.ruling),
            _SCORE.validate_python(row.score),
        )
        for row in connection.execute(sa.select(_trials).where(*where).order_by(_trials.c.task, _trials.c.id))
    ]
