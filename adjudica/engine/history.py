"""What a domain may ask about earlier cases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from adjudica.core import Action, Money


@dataclass(frozen=True, slots=True, kw_only=True)
class Past:
    """A stored case. `sent` are its actions that went through or may have, and `paid` the amounts that they paid.

    `domain()` gives the domain as it was when the case was decided.
    """

    id: str
    record: Any
    plan: Any
    approved: bool
    """Whether an approval is waiting to be sent."""
    rejected: tuple[Action, ...]
    sent: tuple[Action, ...]
    paid: tuple[Money, ...]
    domain: Callable[[], Any]
    listed: bool
    """False once it is erased, or replaced by later input."""


class Replaced(NamedTuple):
    """A stored case whose input has since been given in another form. Unless that is `certain`, a person decides."""

    past: Past
    certain: bool = True


class History:
    """Without a ledger there is none. When `rewinding`, the input counts as the latest whatever its time."""

    rewinding = False
    system = ""

    def inputs_between(self, start: datetime, end: datetime) -> Iterable[Any]:
        """The domains of the runs whose input is as of a time from `start` to `end`, latest first."""
        return ()

    def of(self, reference: str) -> Sequence[Past]:
        """The stored cases that share a reference with one being decided, oldest first."""
        return ()

    def find(self, reference: str, case_id: str) -> Past | None:
        for past in self.of(reference):
            if past.id == case_id:
                return past
        return None

    def held(self, resources: Iterable[str], *, firm: bool = False) -> Mapping[str, Mapping[str, Decimal]]:
        """For each resource that is held, how much each case holds, apart from the cases being decided.

        With `firm`, only cases that have had something approved or sent count.
        If an answer changes before the decisions are stored, they are made again. Two runs cannot spend one thing.
        """
        return {}
