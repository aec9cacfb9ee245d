"""What a trial's spot checks come to, in a form that can be stored. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from adjudica.aggregator.standing import follow
from adjudica.core import Vote
from adjudica.ledger.labels import TimedLabel

_POINTS = 40


class TrialTerms(NamedTuple):
    bound: float
    by_vote: bool
    given: bool


class ErrorPoint(NamedTuple):
    """A trial after one of its labels. The counts start again after an alarm."""

    at: datetime
    labels: int
    wrong: int
    limit: float


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialScore:
    """A trial's `Progress` after so many `answered` checks. `first_vote` is the one that it tests first."""

    terms: TrialTerms
    answered: int
    proven: bool
    alarms: int
    since: int
    vote: Vote | None
    first_vote: Vote | None
    labels: int
    wrong: int
    limit: float
    labels_needed: int | None
    history: tuple[ErrorPoint, ...]


def scored(terms: TrialTerms, checks: Sequence[TimedLabel]) -> TrialScore:
    answered = [position for position, (_, at) in enumerate(checks) if at]
    # A limit is slow to work out, so only some labels get a point.
    shown = {*answered[:: max(1, -(-len(answered) // _POINTS))], *answered[-1:]}
    steps = follow(terms.bound, [label for label, _ in checks], by_vote=terms.by_vote, given=terms.given)
    progress, points = next(steps), []
    trial, voting = progress.trial, progress.voting
    for position, _ in enumerate(steps):
        if position in shown and (at := checks[position][1]):
            points.append(ErrorPoint(at, trial.labels, trial.wrong, trial.limit))
    needed = trial.labels_needed
    if voting and needed is not None:
        needed += voting.labels_to_weigh
    return TrialScore(
        terms=terms,
        answered=len(answered),
        proven=bool(trial.proven),
        alarms=trial.alarms,
        since=progress.since,
        vote=progress.vote,
        first_vote=voting.first_vote if voting else None,
        labels=trial.labels,
        wrong=trial.wrong,
        limit=trial.limit,
        labels_needed=needed,
        history=tuple(points),
    )
