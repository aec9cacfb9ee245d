"""Addresses of filtered pages."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

from adjudica.ledger.figures import Filter


@dataclass(frozen=True)
class Links:
    """`values` are the query's. Without `live`, as in a saved report, every address is empty."""

    values: dict[str, Any]
    live: bool = True

    @classmethod
    def of(cls, filter: Filter, *, live: bool = True) -> Self:
        return cls({field.name: getattr(filter, field.name) for field in fields(filter)}, live)

    def to(self, **changes: Any) -> Self:
        return type(self)(self.values | changes, self.live)

    def during(self, start: datetime, step: timedelta) -> Self:
        """One step of a series, without its days that the filter leaves out."""
        first, last = start.date(), (start + step - timedelta(seconds=1)).date()
        since, until = max(first, self.values["since"] or first), min(last, self.values["until"] or last)
        return self.to(since=since, until=until, hour=start.hour if step < timedelta(days=1) else None)

    @cached_property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if value not in ("", None)}

    @cached_property
    def _query(self) -> str:
        return urlencode(self.given)

    @property
    def dashboard(self) -> str:
        return self._address("/", self._query)

    def cases(self, show: str = "cases") -> str:
        return self._address("/cases", self._query, "" if show == "cases" else f"show={show}")

    def queue(self, path: str) -> str:
        """The review desk's pages can be narrowed only by domain."""
        return self._address(path, urlencode({"domain": self.values["domain"]}) if self.values["domain"] else "")

    def _address(self, path: str, *query: str) -> str:
        return f"{path}?{'&'.join(filter(None, query))}".removesuffix("?") if self.live else ""
