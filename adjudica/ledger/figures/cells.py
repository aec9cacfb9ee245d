"""The cells in which cases are counted: one for each combination of names that a filter can give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import IntFlag, auto
from itertools import product
from typing import NamedTuple

HOURLY = "hourly"
"""The shape of the one cell that holds all cases by the hour. Every other is kept by the day."""
OWNED_BY = " · "
"""Stands between a document's name and its subject, in `inv-1 · claim A`."""


class Flag(IntFlag):
    """What can be true of a case in a cell. Each is a column of `tallies`. The values are stored, so add at the end."""

    cases = auto()
    conflict = auto()
    unresolved = auto()
    escalated = auto()
    automatic = auto()
    rechecked = auto()
    recheck_settled = auto()
    unavailable = auto()
    reviewed = auto()
    overridden = auto()
    asked = auto()
    waiting = auto()
    awaiting = auto()
    rejected = auto()
    no_limit = auto()
    over_case_limit = auto()
    over_run_limit = auto()
    approve_all = auto()
    earlier_proposal = auto()
    tool_rule = auto()


class Cell(NamedTuple):
    """An empty name stands for any. `against` is a second model, which read the same fact as `model`."""

    specialist: str = ""
    fact: str = ""
    model: str = ""
    against: str = ""
    document: str = ""

    @property
    def shape(self) -> str:
        return shape_of(name for name, value in zip(self._fields, self, strict=True) if value)


class Mark(NamedTuple):
    """Something that happened in a case, and everything that it concerns."""

    flags: int
    specialist: str = ""
    facts: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()


def shape_of(names: Iterable[str]) -> str:
    return " ".join(sorted(names))


def reader_cells(marks: Iterable[Mark], whole: int) -> dict[Cell, int]:
    """Each cell's flags. Those of the `whole` case hold in every cell that it is in."""
    cells: defaultdict[Cell, int] = defaultdict(lambda: whole, {Cell(): whole})
    for mark in marks:
        readers = [mark.pair] if mark.pair else [(model, "") for model in ("", *mark.models)]
        for specialist, fact, (model, against) in product({"", mark.specialist}, ("", *mark.facts), readers):
            cells[Cell(specialist, fact, model, against)] |= mark.flags
    return cells


def document_cells(marks: Iterable[Mark], whole: int) -> dict[Cell, int]:
    """There are too many documents to cross them with the other names."""
    cells: defaultdict[Cell, int] = defaultdict(lambda: whole)
    for mark in marks:
        for document in mark.documents:
            cells[Cell(document=document)] |= mark.flags
    return cells


def shaped(cells: Iterable[Cell]) -> Iterator[tuple[str, Cell]]:
    for cell in cells:
        yield cell.shape, cell
        if not any(cell):
            yield HOURLY, cell


def hour_of(time: datetime) -> int:
    return int(time.timestamp()) // 3600


def time_of(hour: int) -> datetime:
    return datetime.fromtimestamp(hour * 3600, UTC)
