"""Column types that mean the same in SQLite and PostgreSQL."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

from adjudica.core import Money

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


@dataclass(slots=True)
class Encoded:
    """A value for a JSON column that is JSON text already."""

    text: str


def encoded(value: object) -> Encoded:
    return Encoded(json_text(value))


def json_text(value: object) -> str:
    return value.text if isinstance(value, Encoded) else _ENCODER.encode(value)


def is_plain(text: str) -> bool:
    return text.isascii() and "\0" not in text


def storable(text: str) -> str:
    """PostgreSQL refuses a NUL, and both databases refuse half a surrogate pair."""
    if is_plain(text):
        return text
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace").decode()


class Words(TypeDecorator[str]):
    """Text that may come from a user."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Instant(TypeDecorator[datetime]):
    """An aware time, kept as UTC."""

    impl, cache_ok = DateTime, True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Exact(TypeDecorator[Decimal]):
    """A decimal kept as text, since SQLite would make it a float."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> str | None:
        return None if value is None else f"{value:f}"

    def process_result_value(self, value: str | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


class MoneyText(TypeDecorator[Money]):
    """Money, kept as `250.00 EUR`."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: Money | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Money | None:
        return None if value is None else Money.of(*value.split())
