"""The record of what was paid, rejected or ruled on, and checking cases against it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from adjudica.core import Money, digest
from adjudica.ledger import schema
from adjudica.ledger.cases import mark_stale
from adjudica.ledger.database import Ledger
from adjudica.ledger.lookalikes import Claimant, EarlierDebt, How, PartDebt, could_be_one, lookalikes
from adjudica.ledger.records import LOOKALIKES
from adjudica.ledger.statements import change_in, chunks, insert, rows_in

PART_DEBTS = TypeAdapter(dict[str, PartDebt])

SOUGHT = sa.Table("sought", sa.MetaData(), sa.Column("case_id", sa.Text), sa.Column("mark", sa.Text))
"""Only ever a temporary table: the marks by which a large batch's cases would find an earlier debt."""

_PART_DEBT = TypeAdapter(PartDebt)
_cases, _debts, _marks, _operations = schema.cases, schema.debts, schema.marks, schema.operations
_DEBTORS = sa.select(
    *_cases.c["id", "name", "domain", "system", "people", "listed", "debts", "lookalikes"],
    *_cases.c["opened_at", "decided_at", "grown_at"],
    schema.decisions.c.setting,
).join(schema.decisions, (schema.decisions.c.case_id == _cases.c.id) & (schema.decisions.c.number == _cases.c.number))
_REFUSED = sa.exists().where(
    _operations.c.system == _debts.c.system, _operations.c.key == _debts.c.operation, _operations.c.state == "refused"
)


class Settlement(NamedTuple):
    """Something that was done about a part. `key` tells it from others of its kind, and is a payment's own key."""

    case_id: str
    part: str
    how: How
    key: str
    amount: Money | None
    reviewer: str = ""
    at: datetime | None = None


def record(connection: sa.Connection, now: datetime, settlements: Sequence[Settlement]) -> None:
    """Keep each with its part's debt as the case now describes it."""
    cases = {row.id: row for row in rows_in(connection, _DEBTORS, _cases.c.id, (each.case_id for each in settlements))}
    rows: list[dict[str, Any]] = []
    marks: list[dict[str, str]] = []
    for each in settlements:
        case = cases[each.case_id]
        if (body := (case.debts or {}).get(each.part)) is None:
            continue
        id, debt = digest(each.case_id, each.part, each.how, each.key), _PART_DEBT.validate_python(body).debt
        rows.append(
            {"id": id, "case_id": case.id, "case_name": case.name, "domain": case.domain, "system": case.system}
            | {"part": each.part, "how": each.how, "operation": each.key if each.how == "paid" else None}
            | {"amount": each.amount, "people": case.people, "missing": 0, "reviewer": each.reviewer}
            | {"at": each.at or now, "body": body}
        )
        marks += ({"mark": mark, "debt": id} for mark in debt.marks | debt.group)
    insert(connection, _debts, rows)
    insert(connection, _marks, marks)


def rulings_in(case_id: str, parts: Mapping[str, PartDebt]) -> list[Settlement]:
    """What reviewers' answers have allowed the parts of a decision."""
    return [
        Settlement(
            case_id,
            part,
            "ruled",
            digest(sorted(asks.answers), asks.amount, sorted(asks.debt.marks)),
            None if asks.denied_as_duplicate else asks.amount,
        )
        for part, asks in parts.items()
        if asks.ruled
    ]


def forget_rejection(connection: sa.Connection, case_id: str, part: str) -> None:
    query = sa.select(_debts.c.id).filter_by(case_id=case_id, part=part, how="rejected")
    _forget(connection, connection.scalars(query).all())


def forget_rulings(connection: sa.Connection, case_ids: Iterable[str], question: str) -> None:
    """Drop what these cases were allowed on the strength of an answer that no longer stands."""
    query = sa.select(_debts.c.id, _debts.c.body).where(_debts.c.how == "ruled")
    rows = rows_in(connection, query, _debts.c.case_id, case_ids)
    _forget(connection, [row.id for row in rows if question in row.body.get("answers", ())])


def check(connection: sa.Connection, case_ids: Collection[str]) -> set[str]:
    """Bring the cases' lookalikes up to date. Those whose lookalikes have changed are marked stale, and returned."""
    changed: set[str] = set()
    for chunk in chunks(case_ids):
        cases = _debtors(connection, chunk)
        earlier = _EarlierDebts(connection, cases)
        for case in cases:
            found = LOOKALIKES.dump_python(earlier.lookalikes_of(case), mode="json") or None
            if found != case.row.lookalikes:
                mark_stale(connection, [case.row.id], lookalikes=found)
                changed.add(case.row.id)
    return changed


def sought_by(parts: Mapping[str, PartDebt]) -> set[str]:
    return {mark for asks in parts.values() for mark in asks.seeks | asks.debt.marks | asks.debt.group}


def any_recorded(connection: sa.Connection) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().select_from(_debts))))


def with_earlier_debts(connection: sa.Connection, sought: sa.Table, names: Iterable[str]) -> set[str]:
    """The cases that `check_decided` could find anything on, and perhaps others. In a storm, these are few."""
    by_mark = sa.select(sought.c.case_id).where(sought.c.mark.in_(sa.select(_marks.c.mark)))
    namesakes = sa.select(_cases.c.id).join_from(_debts, _cases, _cases.c.name == _debts.c.case_name)
    by_name = (row.id for row in rows_in(connection, namesakes, _debts.c.case_name, names))
    return {*connection.scalars(by_mark), *by_name, *_with_lookalikes(connection)}


def check_decided(
    connection: sa.Connection, now: datetime, concerned: Callable[[], Collection[str]], *, are_new_input: bool
) -> None:
    """For cases that have just been decided: note whose parties have shrunk and who came meanwhile, then check them.

    Each step can add marks, so `concerned` is asked for the cases afresh.
    """
    if not any_recorded(connection) or not (case_ids := concerned()):
        return
    gaps: Counter[str] = Counter()
    is_any_found = False
    for chunk in chunks(case_ids):
        cases = _debtors(connection, chunk)
        earlier = _EarlierDebts(connection, cases)
        for case in cases:
            gaps += _follow(connection, case, earlier, are_new_input)
            is_any_found |= any(asks.denied_as_split for asks in case.parts.values())
    for chunk in chunks(concerned() if gaps else ()):
        record(connection, now, [each for case in _debtors(connection, chunk) for each in _suspects(case, gaps)])
    check(connection, [*concerned(), *(_with_lookalikes(connection) if is_any_found else ())])


def described(connection: sa.Connection, case_ids: Iterable[str]) -> dict[str, dict[str, PartDebt]]:
    return {case.row.id: case.parts for case in _debtors(connection, case_ids)}


def note_older(ledger: Ledger, older: Mapping[str, Mapping[str, PartDebt]]) -> None:
    """Give cases of format 0001 their debts, and record what had been sent, rejected or ruled on for them."""
    events = schema.events
    with ledger.write() as connection:
        settlements = []
        for case_id, parts in older.items():
            unnoted = sa.update(_cases).where(_cases.c.id == case_id, _cases.c.debts.is_(None))
            if connection.execute(unnoted.values(debts=dump(parts))).rowcount:
                settlements += rulings_in(case_id, parts)
        for sent in rows_in(connection, sa.select(_operations), _operations.c.case_id, older):
            if sent.action["payment"] and sent.amount:
                settlements.append(Settlement(sent.case_id, sent.part, "paid", sent.key, sent.amount, at=sent.at))
        for event in rows_in(connection, sa.select(events).filter_by(kind="rejected"), events.c.case_id, older):
            entry, due = event.detail, event.detail["due"] and Money.of(**event.detail["due"])
            settlements.append(
                Settlement(event.case_id, entry["part"], "rejected", entry["entry"], due, event.actor, event.at)
            )
        record(connection, ledger.now(), settlements)


def dump(parts: Mapping[str, PartDebt]) -> Any:
    return PART_DEBTS.dump_python(dict(parts), mode="json", exclude_defaults=True)


class _Debtor(NamedTuple):
    row: Any
    parts: dict[str, PartDebt]

    @property
    def since(self) -> datetime:
        since: datetime = self.row.grown_at or self.row.opened_at
        return since


class _EarlierDebts:
    """Those that bear on some cases, loaded at once."""

    def __init__(self, connection: sa.Connection, cases: Sequence[_Debtor]) -> None:
        parts = [asks for case in cases for asks in case.parts.values()]
        wanted = {mark for asks in parts for mark in asks.seeks} | _groups_with_gaps(connection, parts)
        marks = list(rows_in(connection, sa.select(_marks), _marks.c.mark, wanted))
        query = sa.select(_debts).where(~_REFUSED)
        rows = {row.id: row for row in rows_in(connection, query, _debts.c.id, (mark.debt for mark in marks))}
        rows |= {row.id: row for row in rows_in(connection, query, _debts.c.case_name, (c.row.name for c in cases))}
        self._rows = rows
        suspects = _debtors(connection, (row.case_id for row in rows.values() if row.how == "suspect"))
        waiting = {
            (case.row.id, part): case.row.setting
            for case in suspects
            for part, asks in case.parts.items()
            if case.row.listed and not asks.cleared
        }
        self._debts = {id: _earlier(row, waiting.get((row.case_id, row.part), "")) for id, row in rows.items()}
        self._by_mark: defaultdict[str, set[str]] = defaultdict(set)
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for mark in marks:
            if mark.debt in rows:
                self._by_mark[mark.mark].add(mark.debt)
        for id, row in rows.items():
            self._by_name[row.case_name].add(id)

    def lookalikes_of(self, case: _Debtor) -> tuple[Any, ...]:
        row, found = case.row, []
        for part, asks in sorted(case.parts.items()):
            if asks.action:
                claimant = Claimant(row.name, part, asks, case.since, row.setting)
                earlier = self.marked(case, asks.seeks) + self._in_scope(case, self._by_name[row.name])
                found += lookalikes(claimant, earlier, self.marked(case, asks.debt.group))
        return tuple(found)

    def marked(self, case: _Debtor, marks: Iterable[str]) -> list[EarlierDebt]:
        return self._in_scope(case, {id for mark in marks for id in self._by_mark.get(mark, ())})

    def _in_scope(self, case: _Debtor, ids: Iterable[str]) -> list[EarlierDebt]:
        """Payments and rejections belong to one system. Answers hold for all."""
        rows = (self._rows[id] for id in ids)
        own = (
            row
            for row in rows
            if row.domain == case.row.domain and (row.system == case.row.system or row.how == "ruled")
        )
        return [self._debts[row.id] for row in own]


def _groups_with_gaps(connection: sa.Connection, parts: Sequence[PartDebt]) -> set[str]:
    """A group's debts matter only once one of its parties has shrunk. A full flight has hundreds of them."""
    if not (groups := {asks.debt.group for asks in parts if asks.debt.group}):
        return set()
    shrunken = sa.select(_debts.c.id).where(sa.text(schema.HAS_SHRUNK))
    with_gaps = set(connection.scalars(sa.select(_marks.c.mark).where(_marks.c.debt.in_(shrunken))))
    return {mark for group in groups if not with_gaps.isdisjoint(group) for mark in group}


def _debtors(connection: sa.Connection, case_ids: Iterable[str]) -> list[_Debtor]:
    rows = rows_in(connection, _DEBTORS, _cases.c.id, case_ids)
    return [_Debtor(row, PART_DEBTS.validate_python(row.debts or {})) for row in rows if row.debts or row.lookalikes]


def _earlier(row: Any, waits_in: str) -> EarlierDebt:
    fields = {name: getattr(row, name) for name in EarlierDebt.__slots__ if name not in ("body", "waits_in")}
    return EarlierDebt(**fields, body=_PART_DEBT.validate_python(row.body), waits_in=waits_in)


def _follow(connection: sa.Connection, case: _Debtor, earlier: _EarlierDebts, is_new_input: bool) -> Counter[str]:
    """The case may be an earlier party under another name, so that debt goes by the case's marks too from now on.

    Returns how many people have newly left, for each group.
    """
    gaps: Counter[str] = Counter()
    for asks in case.parts.values():
        for debt in earlier.marked(case, asks.debt.marks) if asks.debt.group else ():
            if not could_be_one(asks.debt, case.row.name, debt):
                continue
            names, first = asks.debt.marks | asks.debt.group, debt.body.debt
            insert(connection, _marks, [{"mark": mark, "debt": debt.id} for mark in names - first.marks - first.group])
            # A case that is only decided again may be an old form of the party, from before anyone had left.
            missing = max(0 if is_new_input else debt.missing, debt.people - case.row.people)
            if missing != debt.missing:
                connection.execute(sa.update(_debts).where(_debts.c.id == debt.id).values(missing=missing))
                gaps |= Counter(dict.fromkeys(asks.debt.group, missing - debt.missing))
    return gaps


def _suspects(case: _Debtor, gaps: Counter[str]) -> Iterator[Settlement]:
    """Its parts, if it has just grown, or has just appeared and fits into a gap."""
    row = case.row
    for part, asks in case.parts.items():
        room = max((gaps[group] for group in asks.debt.group), default=0)
        if room and case.since == row.decided_at and (row.grown_at or row.people <= room):
            yield Settlement(row.id, part, "suspect", str(row.people), None)


def _with_lookalikes(connection: sa.Connection) -> Sequence[str]:
    return connection.scalars(sa.select(_cases.c.id).where(_cases.c.lookalikes.is_not(None))).all()


def _forget(connection: sa.Connection, ids: Collection[str]) -> None:
    change_in(connection, sa.delete(_marks), _marks.c.debt, ids)
    change_in(connection, sa.delete(_debts), _debts.c.id, ids)
    if ids:
        check(connection, _with_lookalikes(connection))
