"""The long strings of records, each stored once however many records have it. A thousand claims share one wording.

In a stored record, a long string's key stands in its place. `holders` says who has which, so that a string is deleted
with the last that has it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import digest
from adjudica.ledger import schema
from adjudica.ledger.statements import change_in, rows_in

_LONG = 1_000
_PREFIX = "long-text-"
_holders, _texts = schema.holders, schema.texts


class Abridged(NamedTuple):
    """A record with `keys` in the places of its long strings."""

    record: Any
    keys: frozenset[str]

    def held_by(self, holder: str) -> list[dict[str, str]]:
        return [{"holder": holder, "text": key} for key in self.keys]


class LongTexts:
    """Those taken out of the records that one transaction will store. Each is digested once."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}
        self._unstored: dict[str, str] = {}

    def abridge(self, record: Any) -> Abridged:
        if not _has_long(record):
            return Abridged(record, frozenset())
        taken: set[str] = set()

        def key_if_long(text: str) -> str:
            if not _has_long(text):
                return text
            if text not in self._keys:
                self._keys[text] = _PREFIX + digest(text)
                self._unstored[self._keys[text]] = text
            taken.add(self._keys[text])
            return self._keys[text]

        return Abridged(_with_strings(record, key_if_long), frozenset(taken))

    def rows_for(self, record: Abridged) -> list[dict[str, str]]:
        """The rows of `texts` for those of the record's strings that no earlier call has given."""
        return [{"key": key, "body": self._unstored.pop(key)} for key in record.keys if key in self._unstored]


def restored(connection: sa.Connection, records: Iterable[tuple[str | None, Any]]) -> list[Any]:
    """Each holder's record as it was given. Records that share a string share it in memory too."""
    records = list(records)
    names = (holder for holder, _ in records if holder)
    links = list(rows_in(connection, sa.select(_holders), _holders.c.holder, names))
    texts = dict(rows_in(connection, sa.select(_texts), _texts.c.key, (link.text for link in links)))
    held: defaultdict[str | None, dict[str, str]] = defaultdict(dict)
    for link in links:
        held[link.holder][link.text] = texts[link.text]
    return [_unabridged(record, held[holder]) if holder in held else record for holder, record in records]


def release(connection: sa.Connection, holders: Iterable[str]) -> None:
    """Delete the strings that nobody else holds."""
    links = list(rows_in(connection, sa.select(_holders), _holders.c.holder, holders))
    change_in(connection, sa.delete(_holders), _holders.c.holder, (link.holder for link in links))
    unheld = sa.delete(_texts).where(~sa.exists().where(_holders.c.text == _texts.c.key))
    change_in(connection, unheld, _texts.c.key, (link.text for link in links))


def _has_long(value: Any) -> bool:
    """A short string that looks like a key counts too, so that it is never mistaken for one."""
    if isinstance(value, str):
        return len(value) >= _LONG or value.startswith(_PREFIX)
    if isinstance(value, dict):
        return any(map(_has_long, filter(None, value.values())))
    return isinstance(value, list) and any(map(_has_long, value))


def _unabridged(record: Any, texts: Mapping[str, str]) -> Any:
    return _with_strings(record, lambda text: texts.get(text, text))


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {name: _with_strings(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_strings(each, change) for each in value]
    return value
