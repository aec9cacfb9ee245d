"""Every answer, for deciding. Answers are only ever added, so a process reads each one once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import sqlalchemy as sa
from pydantic import TypeAdapter

from adjudica.core import AnswerEntry, Answers, StoredValue, Value
from adjudica.ledger import schema
from adjudica.ledger.database import Ledger

VALUE: TypeAdapter[Value | None] = TypeAdapter(StoredValue | None)

_answers = schema.answers
_ENTRIES = sa.select(*_answers.c["question", "number", "value", "withdrawn"]).order_by(_answers.c.number)
_LAST = sa.select(*_answers.c["number", "question", "at"]).order_by(_answers.c.number.desc()).limit(1)


@dataclass(frozen=True, eq=False)
class _Known(Answers):
    """`end` names the last row that was read, starting with its number."""

    end: tuple[Any, ...] = ()

    @property
    def last(self) -> int:
        return int(self.end[0]) if self.end else 0


_known: WeakKeyDictionary[Ledger, _Known] = WeakKeyDictionary()


def known_answers(ledger: Ledger, snapshot: sa.Connection) -> Answers:
    """Those of a transaction that only reads. One that writes might yet take its answers back."""
    known, end = _known.get(ledger, _Known()), _end(snapshot)
    if end == known.end:
        return known
    if _end(snapshot, _answers.c.number == known.last) != known.end:
        known = _Known()  # This snapshot is older than another thread's, or the ledger was restored from a backup.
    new = entries_where(snapshot, _answers.c.number > known.last)
    extended = {question: [*known.entries.get(question, ()), *entries] for question, entries in new.items()}
    _known[ledger] = known = _Known({**known.entries, **extended}, end=end)
    return known


def last_answer(connection: sa.Connection) -> Answers:
    """Enough to say how far the answers go."""
    return Answers(entries_where(connection, _answers.c.number.in_(_LAST.with_only_columns(_answers.c.number))))


def entries_where(connection: sa.Connection, which: sa.ColumnElement[bool]) -> Mapping[str, Sequence[AnswerEntry]]:
    entries: defaultdict[str, list[AnswerEntry]] = defaultdict(list)
    for question, number, value, withdrawn in connection.execute(_ENTRIES.where(which)):
        entries[question].append(AnswerEntry(number, VALUE.validate_python(value), withdrawn))
    return dict(entries)


def _end(connection: sa.Connection, *where: Any) -> tuple[Any, ...]:
    return tuple(connection.execute(_LAST.where(*where)).first() or ())
