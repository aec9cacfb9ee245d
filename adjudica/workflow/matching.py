"""Matching a run's input to the cases that are stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from adjudica.core import InputError
from adjudica.engine import AnyDomain
from adjudica.ledger.records import case_key
from adjudica.workflow.history import StoredHistory


@dataclass(frozen=True)
class Matched:
    """`records` are the distinct cases to decide, under the `domain` that continues the stored ones.

    `shown` has a case's id for each input record. The rest are keys: cases that are `superseded` are shown and not
    decided, and those that are `replaced` are stopped, each with whether that is certain.
    """

    domain: AnyDomain
    records: list[Any]
    shown: list[str]
    superseded: list[str]
    replaced: dict[str, bool]


def match(history: StoredHistory, given: AnyDomain, records: Sequence[Any]) -> Matched:
    def key(name: str) -> str:
        return case_key(history.system, given.name, name)

    superseded = {position: past.id for position, past in given.superseded(records, history).items()}
    current = {position: record for position, record in enumerate(records) if position not in superseded}
    domain, chains = given.resume(list(current.values()), history)
    distinct = _distinct(domain, (record for chain in chains for record in chain))
    shown = superseded | {position: domain.case_id(chain[-1]) for position, chain in zip(current, chains, strict=True)}
    replaced = given.replaced(list(current.values()), history)
    return Matched(
        domain=domain,
        records=list(distinct.values()),
        shown=[shown[position] for position in range(len(records))],
        superseded=list(map(key, superseded.values())),
        replaced={key(each.past.id): each.certain for each in replaced if each.past.id not in distinct},
    )


def _distinct(domain: AnyDomain, records: Iterable[Any]) -> dict[str, Any]:
    by_id: dict[str, Any] = {}
    for record in records:
        name = domain.case_id(record)
        if by_id.setdefault(name, record) != record:
            raise InputError(f"two different records are both the case {name!r}", fix="Remove or correct one")
    return by_id
