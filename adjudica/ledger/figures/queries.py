"""Reading the figures. Each query sums rollups, so its time does not grow with the cases."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import InputError
from adjudica.ledger import sample_counts, schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.figures.backlog import counted
from adjudica.ledger.figures.cells import HOURLY, Cell, Flag, shape_of, time_of
from adjudica.ledger.figures.money import MoneyTotals, money_totals
from adjudica.ledger.figures.names import CHOSEN_NAMES, choices
from adjudica.ledger.figures.reasons import REASONS
from adjudica.ledger.figures.records import LATENCY_BANDS, NANO, Figures, Filter, Rate, Spending
from adjudica.ledger.figures.selection import in_rollup, selected
from adjudica.ledger.statements import matching

TOP_DOCUMENTS = 15

_HOUR, _DAY, _WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)
_MOST_STEPS = 92
_MONDAY = 4 * 24  # The first one of 1970, in hours.
_standings, _tallies, _spending = schema.standings, schema.tallies, schema.spending


class UnsettledOperations(NamedTuple):
    """Operations whose outcome is not definite, whenever they were sent. Only a domain or a system narrows them."""

    operations: int
    oldest: timedelta | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    """All that the dashboard shows, from one snapshot.

    `series` has each `step` in which something happened, by its start. `by` has a table for each name that can narrow
    the filter; that of documents holds those with most conflicts. `choices` are the values that the ledger knows.
    `oldest_wait` is for an answer. `money` is None under a specialist, fact, model or document, which have none.
    `spot_checks` counts those that have been answered, whatever the filter.
    """

    filter: Filter
    at: datetime
    total: Figures
    oldest_wait: timedelta | None
    oldest_approval: timedelta | None
    unsettled: UnsettledOperations
    spot_checks: int
    money: Sequence[MoneyTotals] | None
    step: timedelta
    series: Mapping[datetime, Figures]
    by: Mapping[str, Mapping[str, Figures]]
    escalating: Mapping[str, Figures]
    disagreements: Mapping[tuple[str, str], Rate]
    choices: Mapping[str, Sequence[str]]

    @property
    def facts_waited_on(self) -> dict[str, Rate]:
        """Each fact's share of the cases that wait for an answer, the largest first."""
        by_fact = {self.filter.fact: self.total} if self.filter.fact else self.by.get("fact", {})
        return self._shares({fact: figures.count("escalated") for fact, figures in by_fact.items()}, "escalated")

    @property
    def reasons_for_approval(self) -> dict[str, Rate]:
        """The share that each of `REASONS` has of the cases that wait for approval, the largest first."""
        return self._shares({reason: self.total.count(reason) for reason in REASONS}, "awaiting")

    def to_json(self) -> dict[str, Any]:
        waits = {"answer": self.oldest_wait, "approval": self.oldest_approval, "operation": self.unsettled.oldest}
        causes = {"facts": self.facts_waited_on, "reasons": self.reasons_for_approval}
        return self.total.to_json() | {
            "unsettled_operations": self.unsettled.operations,
            "oldest_wait_seconds": {name: None if age is None else age.total_seconds() for name, age in waits.items()},
            "causes": {kind: {name: rate.count for name, rate in found.items()} for kind, found in causes.items()},
            "money": None if self.money is None else [each.to_json() for each in self.money],
        }

    def _shares(self, counts: Mapping[str, int], among: str) -> dict[str, Rate]:
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return {name: Rate(count, self.total.count(among)) for name, count in ranked if count}


def headline(ledger: Ledger, filter: Filter | None = None) -> Figures:
    """The totals alone, in a few milliseconds."""
    with counted(ledger) as connection:
        return _Reader(connection, filter or Filter(), ledger.now()).total()


def overview(ledger: Ledger, filter: Filter | None = None) -> Overview:
    filter = filter or Filter()
    with counted(ledger) as connection:
        reader = _Reader(connection, filter, now := ledger.now())
        total, (step, series) = reader.total(), reader.series()
        by = {name: reader.by(name) for name in ("domain", "system")}
        whole_days = filter.hour is None
        if whole_days and not filter.document:
            by |= {name: reader.by(name) for name in ("specialist", "fact", "model") if not getattr(filter, name)}
        documents = whole_days and not any(filter.cell)
        if documents:
            by["document"] = reader.top_documents("conflict")
        return Overview(
            filter=filter,
            at=now,
            total=total,
            oldest_wait=reader.oldest(_standings.c.waiting_since, Flag.escalated) if total.count("escalated") else None,
            oldest_approval=reader.oldest(_standings.c.awaiting_since, Flag.awaiting)
            if total.count("awaiting")
            else None,
            unsettled=reader.unsettled(),
            spot_checks=sample_counts.counts(connection, "checked").total(),
            money=None if any(filter.cell) else money_totals(connection, filter),
            step=step,
            series=series,
            by=by,
            escalating=reader.top_documents("asked") if documents else {},
            disagreements=reader.disagreements() if whole_days and not filter.document else {},
            choices={name: choices(connection, name) for name in CHOSEN_NAMES},
        )


class _Reader:
    def __init__(self, connection: sa.Connection, filter: Filter, now: datetime) -> None:
        if filter.against:
            raise InputError("two models have only a list of cases, and no figures", fix="Drop `against`")
        self._connection, self._filter, self._now = connection, filter, now
        self._named = [name for name, value in filter.cell._asdict().items() if value]
        self._shape = filter.cell.shape if filter.hour is None else HOURLY

    def total(self) -> Figures:
        empty = Figures(spending=Spending() if _is_charged(self._shape) else None)
        return self._grouped(self._shape, "shape").get(self._shape, empty)

    def by(self, name: str) -> dict[str, Figures]:
        found = self._grouped(shape_of([*self._named, name]) if name in Cell._fields else self._shape, name)
        return dict(sorted(found.items(), key=lambda item: (*_trouble(item[1]), item[0])))

    def series(self) -> tuple[timedelta, dict[datetime, Figures]]:
        """By the hour for a short time, and otherwise by days or by as few whole weeks as will fit."""
        found, step = self._grouped(self._shape, "start"), _DAY if self._filter.hour is None else _HOUR
        days = (max(found) - min(found)) // 24 + 1 if found else 0
        if not self._shape and days * 24 <= _MOST_STEPS:
            found, step = self._grouped(HOURLY, "start"), _HOUR
        elif days > _MOST_STEPS:
            step = _WEEK * -(-days // (7 * _MOST_STEPS))
            found = self._grouped(self._shape, "start", hours=step // _HOUR)
        return step, {time_of(start): found[start] for start in sorted(found)}

    def top_documents(self, flag: str) -> dict[str, Figures]:
        column, document = _tallies.c[flag], _tallies.c.document
        # Spelt as the partial indexes are, with no parameters, so that both databases use them.
        some = sa.text(f"shape = 'document' AND {flag} > 0")
        where = in_rollup(_tallies, self._filter)
        query = (
            sa.select(document).where(some, *where).group_by(document).order_by(sa.func.sum(column).desc(), document)
        )
        top = self._connection.scalars(query.limit(TOP_DOCUMENTS)).all()
        found = self._grouped("document", "document", among=top)
        return {name: found[name] for name in top}

    def disagreements(self) -> dict[tuple[str, str], Rate]:
        filter, pair = self._filter, _tallies.c["model", "against"]
        shape = shape_of({*self._named, "model", "against"})
        where = in_rollup(_tallies, replace(filter, model=""), shape)
        query = sa.select(*pair, *(sa.func.sum(c).label(c.name) for c in _tallies.c["conflict", "cases"])).where(*where)
        return {
            (row.model, row.against): Rate(int(row.conflict), int(row.cases))
            for row in self._connection.execute(query.group_by(*pair))
            if row.cases and filter.model in ("", row.model, row.against)
        }

    def oldest(self, since: sa.Column[int], flag: Flag) -> timedelta:
        where = selected(self._connection, self._filter, flag)
        first = self._connection.execute(sa.select(since).where(since.is_not(None), *where).order_by(since).limit(1))
        return self._age(first.scalar_one())

    def unsettled(self) -> UnsettledOperations:
        operations, cases = schema.operations, schema.cases
        query = sa.select(sa.func.count(), sa.func.min(operations.c.at))
        query = query.where(
            operations.c.state.in_(("unknown", "conflict")), *matching(operations, system=self._filter.system)
        )
        if self._filter.domain:
            query = query.where(
                sa.exists().where(cases.c.id == operations.c.case_id, cases.c.domain == self._filter.domain)
            )
        count, first = self._connection.execute(query).one()
        return UnsettledOperations(count, first and self._age(first.timestamp()))

    def _grouped(
        self, shape: str, name: str, *, hours: int = 0, among: Sequence[str] | None = None
    ) -> dict[Any, Figures]:
        def sums(table: sa.Table, *more: Any) -> Sequence[Any]:
            key: sa.ColumnElement[Any] = table.c[name]
            where = in_rollup(table, self._filter, shape)
            where += [] if among is None else [key.in_(among)]
            if hours:
                key = key - (key - sa.literal_column(str(_MONDAY))) % sa.literal_column(str(hours))
            # Only the total is divided by reason, and each sum takes its time.
            summed = (c for c in table.c if not c.primary_key and (name == "shape" or c.name not in REASONS))
            totals = (sa.cast(sa.func.sum(c), sa.BigInteger).label(c.name) for c in summed)
            query = sa.select(key.label("key"), *more, *totals).where(*where).group_by(key, *more)
            return self._connection.execute(query).all()

        tallied = {row.key: row for row in sums(_tallies) if row.cases}
        spent: defaultdict[Any, list[Any]] = defaultdict(list)
        for row in sums(_spending, _spending.c.band) if _is_charged(shape) else ():
            spent[row.key].append(row)
        return {
            key: self._figures(tallied.get(key), _total(spent[key]) if _is_charged(shape) else None)
            for key in {*tallied, *spent}
        }

    def _figures(self, row: Any, spending: Spending | None) -> Figures:
        if row is None:
            return Figures(spending=spending)
        wait = self._age(row.waiting_since / row.escalated) if row.escalated else None
        counts = {name: count for name, count in row._asdict().items() if name in Flag.__members__}
        return Figures(counts=counts, mean_wait=wait, spending=spending)

    def _age(self, since: float) -> timedelta:
        return max(self._now - datetime.fromtimestamp(since, UTC), timedelta(0))


def _is_charged(shape: str) -> bool:
    return "fact" not in shape.split()


def _total(bands: Sequence[Any]) -> Spending:
    readings = {row.band: row.readings for row in bands}
    return Spending(
        calls=sum(row.calls for row in bands),
        tokens=sum(row.tokens for row in bands),
        cost=Decimal(sum(row.nanodollars for row in bands)) / NANO,
        seconds=sum(row.microseconds for row in bands) / 1e6,
        bands=tuple(readings.get(band, 0) for band in range(len(LATENCY_BANDS))),
    )


def _trouble(figures: Figures) -> tuple[int, ...]:
    return -figures.rate("asked").count, -figures.rate("conflict").count, -figures.cases


def counted_domains(ledger: Ledger) -> list[str]:
    with counted(ledger) as connection:
        return sorted(connection.scalars(sa.select(schema.tallies.c.domain).distinct().filter_by(shape="")))
