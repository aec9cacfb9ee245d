"""The type of a list field, whose items may be the words that a model uses for no value."""

import re
from dataclasses import replace

from adjudica.core import TEXT, Value, ValueType, list_of

_ONE_WORD = re.compile(r'\s*\[\s*(?:"([\w/ ]*)"|null)\s*\]\s*')
_TEXTS = list_of(replace(TEXT, choices=("none", "n/a", "unknown")))  # A type's choices are never blank.


class _List(ValueType):
    """`["None"]`, `["N/A"]` and `["unclear"]` mean what the word means alone."""

    def is_blank(self, text: str) -> bool:
        return super().is_blank(_unwrapped(text))

    def is_unclear(self, text: str) -> bool:
        return super().is_unclear(_unwrapped(text))


def list_type(item: ValueType) -> ValueType:
    plain = list_of(item)

    def convert(text: str) -> Value | None:
        if item.is_blank(word := _unwrapped(text)):
            return plain.convert(word)
        return (_TEXTS if item == TEXT else plain).convert(text)  # Among other texts, "None" is one more.

    return _List(plain.spelling, convert, item=item)


def _unwrapped(text: str) -> str:
    match = _ONE_WORD.fullmatch(text)
    return (match[1] or "").strip() if match else text
