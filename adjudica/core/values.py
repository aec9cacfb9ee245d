"""The values that a fact can take, and their spellings.

Models and reviewers write a value as text, which its `ValueType` parses. Output uses `to_json`.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, PlainValidator

from adjudica.core.money import Money, Percent


@dataclass(frozen=True, slots=True, eq=False)
class Items:
    """A list's values. Two lists are equal if they have the same ones equally often, in whatever order."""

    values: tuple["Value", ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Items) and Counter(self.values) == Counter(other.values)

    def __hash__(self) -> int:
        return hash(frozenset(Counter(self.values).items()))


@dataclass(frozen=True, slots=True)
class Cells:
    """One row of a list: the values that it states, by name, in the order of its type's columns."""

    named: tuple[tuple[str, "Value"], ...]


Value = bool | str | date | Decimal | Money | Percent | tuple[str, ...] | Items | Cells

NOT_STATED = "not stated"
"""How a reviewer answers that a document does not give an optional fact."""

UNCLEAR = "unclear"
"""How a model answers that a document mentions a fact without settling it."""

_NO_VALUE = {"", "none", "null", "n/a", "unknown", NOT_STATED}
_NUMBER = r"\d{1,15}(?:\.\d{1,4})?"
_AMOUNT = "[0-9]{1,15}([.][0-9]{1,4})?"


@dataclass(frozen=True, slots=True)
class ValueType:
    """How a fact's value is written. `choices` is the whole enumeration, or empty if there is none.

    A reviewer types a `figure` as in input files. One far above the sum `at_stake` must be confirmed.
    """

    spelling: str
    convert: Callable[[str], Value | None]
    choices: tuple[Value, ...] = ()
    figure: Literal["", "number", "money"] = ""
    at_stake: tuple[Money, ...] = ()
    """One sum for each currency that the answer may be in."""
    pattern: str = ""
    """The spelling as a regular expression, for a server that can hold a model to one."""
    item: "ValueType | None" = None
    """For a list: the type of each value in it."""
    columns: tuple[tuple[str, "ValueType"], ...] = ()
    """For a row: the name and type of each cell."""

    def is_blank(self, text: str) -> bool:
        """Whether a model that writes this gives no value."""
        return text.strip().lower() in _NO_VALUE and not self._has_the_word(text)

    def is_unclear(self, text: str) -> bool:
        return text.strip().lower() == UNCLEAR and not self._has_the_word(text)

    def _has_the_word(self, text: str) -> bool:
        word = text.strip().lower()
        if self.item:
            return word == "none" or self.item._has_the_word(word)
        is_no_codes = word == "none" and self in (CODES, CURRENCY_CODES)
        return word in (to_text(choice).lower() for choice in self.choices) or is_no_codes

    def parse(self, text: str) -> Value:
        value = self.convert(text.strip())
        if value is None:
            raise ValueError(f"{text!r} is not {self.spelling}")
        return value


def one_of(*names: str) -> ValueType:
    """A fact's type: one of these names, in any case."""
    by_folded_name = {name.casefold(): name for name in names}
    return ValueType(f"one of {', '.join(names)}", lambda text: by_folded_name.get(text.casefold()), names)


def _date(text: str) -> date | None:
    try:
        return None if "W" in text else date.fromisoformat(text)  # ISO also has weeks, which are no day.
    except ValueError:
        return None


def _number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(f"-?{_NUMBER}", text) else None


def _money(text: str) -> Money | None:
    match = re.fullmatch(rf"(?:([A-Z]{{3}}) ?)?({_NUMBER})(?(1)| ?([A-Z]{{3}}))", text.upper())
    if match is None:
        return None
    money = Money.of(match[2], match[1] or match[3])
    # 1.500 EUR is fifteen hundred to half of Europe.
    ambiguous = len(match[2].partition(".")[2]) == 3 and money.smallest_coin > Decimal("0.001")
    return None if ambiguous else money


def _fee(text: str) -> Money | Percent | None:
    match = re.fullmatch(rf"({_NUMBER}) ?%", text)
    return Percent(Decimal(match[1])) if match else _money(text)


def _codes(text: str) -> tuple[str, ...] | None:
    codes = set(text.upper().replace(",", " ").split())
    if codes == {"NONE"}:
        return ()
    return tuple(sorted(codes)) if codes and "NONE" not in codes and all(map(str.isalnum, codes)) else None


def _currency_codes(text: str) -> tuple[str, ...] | None:
    codes = _codes(text)
    return codes if all(re.fullmatch("[A-Z]{3}", code) for code in codes or ()) else None


FLAG = ValueType("true or false", lambda text: {"true": True, "false": False}.get(text.lower()), (False, True))
"""A fact's type: true or false."""
DATE = ValueType("a date such as 2026-03-10", _date, pattern="[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
"""A fact's type: a calendar day."""
NUMBER = ValueType("a number such as 12.50", _number, figure="number", pattern=f"-?{_AMOUNT}")
"""A fact's type: a decimal number."""
MONEY = ValueType(
    "an amount with its currency, such as 150.00 EUR", _money, figure="money", pattern=f"{_AMOUNT} [A-Z]{{3}}"
)
"""A fact's type: an amount with its currency."""
FEE = ValueType(
    "an amount such as 150.00 EUR, or a percentage such as 20%",
    _fee,
    figure="money",
    pattern=f"{_AMOUNT}( [A-Z]{{3}}|%)",
)
CODES = ValueType(
    "codes separated by commas, such as JFK, LGA; or none",
    _codes,
    pattern="none|[A-Z0-9]{1,12}(, [A-Z0-9]{1,12}){0,99}",
)
"""A fact's type: a list of codes, such as airports."""
CURRENCY_CODES = ValueType(
    "three-letter currency codes separated by commas, or none",
    _currency_codes,
    pattern="none|[A-Z]{3}(, [A-Z]{3}){0,19}",
)
TEXT = ValueType("a short text", lambda text: text or None)
"""A fact's type: a short text."""


@lru_cache(maxsize=4096)  # Questions from two possible worlds are equal only if they share their type.
def amount_in(*at_stake: Money, each: str = "") -> ValueType:
    """An amount in the currency of one of these sums. `each` says what it is for, such as "passenger"."""
    currencies = [money.currency for money in at_stake]

    def convert(text: str) -> Money | None:
        money = Money.of(0, currencies[0]) if text == "0" else _money(text)
        return money if money and money.currency in currencies else None

    spelling = f"an amount in {' or '.join(currencies)}, such as 150 {currencies[0]}"
    return ValueType(f"{spelling}, for each {each}" if each else spelling, convert, figure="money", at_stake=at_stake)


def to_text(value: Value) -> str:
    """The spelling that the value's type parses back."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    if isinstance(value, Items | Cells):
        return json.dumps(_spelt(value), ensure_ascii=False)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _spelt(value: Value) -> Any:
    """A list is sorted, so that its order does not change its spelling."""
    if isinstance(value, Items):
        return sorted(map(_spelt, value.values), key=str)
    return {name: _spelt(cell) for name, cell in value.named} if isinstance(value, Cells) else to_text(value)


def scalars_in(value: Value) -> Iterator[Value]:
    """Every single value in a list or row, or else the value itself."""
    if isinstance(value, Items):
        yield from (scalar for each in value.values for scalar in scalars_in(each))
    elif isinstance(value, Cells):
        yield from (scalar for _, cell in value.named for scalar in scalars_in(cell))
    else:
        yield value


def to_json(value: Value) -> Any:
    if isinstance(value, Money | Percent):
        return value.to_json()
    if isinstance(value, date | Decimal):
        return to_text(value)
    if isinstance(value, Items):
        return [to_json(each) for each in value.values]
    if isinstance(value, Cells):
        return {name: to_json(cell) for name, cell in value.named}
    return list(value) if isinstance(value, tuple) else value


def _tagged(value: Value) -> Any:
    if isinstance(value, Items):
        return {"items": [_tagged(each) for each in value.values]}
    if isinstance(value, Cells):
        return {"cells": [[name, _tagged(cell)] for name, cell in value.named]}
    if isinstance(value, datetime):
        return {"datetime": str(value)}
    if isinstance(value, date | Decimal):
        return {"date" if isinstance(value, date) else "number": str(value)}
    return to_json(value)


def _untagged(stored: Any) -> Any:
    match stored:
        case {"items": values}:
            return Items(tuple(map(_untagged, values)))
        case {"cells": named}:
            return Cells(tuple((name, _untagged(cell)) for name, cell in named))
        case {"datetime": moment}:
            return datetime.fromisoformat(moment)
        case {"date": day}:
            return date.fromisoformat(day)
        case {"number": number}:
            return Decimal(number)
        case {"percent": percent}:
            return Percent(Decimal(percent))
        case {"amount": amount, "currency": currency}:
            return Money.of(amount, currency)
        case list():
            return tuple(stored)
    return stored


StoredValue = Annotated[Value, PlainSerializer(_tagged), PlainValidator(_untagged)]
"""A value that keeps its type through pydantic's JSON."""
