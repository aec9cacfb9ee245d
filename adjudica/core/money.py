"""Exact amounts of one currency, and percentages of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from typing import Self

from iso4217 import Currency

_CENT = Decimal("0.01")
_LARGEST = Decimal(10) ** 15
_SMALLEST = Decimal(10) ** -30
_CODE = re.compile("[A-Z]{3}")
_MINOR_UNITS = {c.code: Decimal(1).scaleb(-c.exponent) for c in Currency if c.exponent is not None}

CURRENCIES = frozenset(_MINOR_UNITS)
"""The ISO 4217 codes in use today."""


@dataclass(frozen=True, slots=True)
class Money:
    """An amount with its currency. Arithmetic across currencies raises `ValueError`: nothing is converted."""

    amount: Decimal
    currency: str

    def __post_init__(self) -> None:
        if not _CODE.fullmatch(self.currency):
            raise ValueError(f"{self.currency!r} is not a three-letter currency code such as EUR")
        if not self.amount.is_finite() or (self.amount and not _SMALLEST < self.amount.copy_abs() < _LARGEST):
            raise ValueError(f"{self.amount} is not an amount of money")
        cents = self.amount.quantize(_CENT) + 0  # Adding zero turns -0.00 into 0.00.
        object.__setattr__(self, "amount", cents if cents == self.amount else self.amount.normalize())

    @classmethod
    def of(cls, amount: str | int | Decimal, currency: str) -> Self:
        try:
            return cls(Decimal(amount), currency)
        except InvalidOperation as error:
            raise ValueError(f"{amount!r} is not an amount of money") from error

    @property
    def smallest_coin(self) -> Decimal:
        return _MINOR_UNITS.get(self.currency, _CENT)

    def __add__(self, other: "Money") -> "Money":
        return Money(self.amount + self._amount_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money(self.amount - self._amount_of(other), self.currency)

    def __mul__(self, factor: int | Decimal) -> "Money":
        """Multiply, rounding half up to the currency's smallest coin."""
        return Money((self.amount * factor).quantize(self.smallest_coin, ROUND_HALF_UP), self.currency)

    def __lt__(self, other: "Money") -> bool:
        return self.amount < self._amount_of(other)

    def __le__(self, other: "Money") -> bool:
        return self.amount <= self._amount_of(other)

    def __str__(self) -> str:
        return f"{self.amount:f} {self.currency}"

    def to_json(self) -> dict[str, str]:
        return {"amount": f"{self.amount:f}", "currency": self.currency}

    def _amount_of(self, other: "Money") -> Decimal:
        if other.currency != self.currency:
            raise ValueError(f"{self} and {other} are in different currencies")
        return other.amount


@dataclass(frozen=True, slots=True)
class Percent:
    percent: Decimal

    def of(self, money: Money) -> Money:
        return money * (self.percent / 100)

    def __str__(self) -> str:
        return f"{self.percent.normalize():f}%"

    def to_json(self) -> dict[str, str]:
        return {"percent": f"{self.percent.normalize():f}"}


def totals(amounts: Iterable[Money | None]) -> tuple[Money, ...]:
    """One sum for each currency."""
    sums: dict[str, Money] = {}
    for money in filter(None, amounts):
        sums[money.currency] = sums[money.currency] + money if money.currency in sums else money
    return tuple(map(sums.__getitem__, sorted(sums)))
