"""A commit's part in the figures. Sending changes only the sums of money, so most cases need no recount."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from adjudica.core import StoredAction
from adjudica.ledger import schema
from adjudica.ledger.figures.cells import hour_of
from adjudica.ledger.figures.counting import recount
from adjudica.ledger.figures.money import MoneyChanges, PaymentSum, dues_of, open_actions
from adjudica.ledger.records import Operation
from adjudica.ledger.statements import change_in, rows_in

_cases, _standings = schema.cases, schema.standings


def count_frozen(connection: sa.Connection, actions: Sequence[StoredAction]) -> None:
    """These have just been stored as being sent or, if they would pass the run's limit, as awaiting approval."""
    recount(connection, (each.case_id for each in actions if each.state == "awaiting"))
    _restate_dues(connection, (each.case_id for each in actions if each.due and each.action.payment))


def count_outcomes(connection: sa.Connection, operations: Sequence[Operation]) -> None:
    """These have just changed their states. Each becomes `done` at most once."""
    moved = [(each, each.amount) for each in operations if each.state == "done" and each.amount]
    query = sa.select(_cases.c.id, _cases.c.domain)
    domains = dict(rows_in(connection, query, _cases.c.id, (each.case_id for each, _ in moved)))
    changes = MoneyChanges()
    for each, money in moved:
        state, hour = "paid" if each.action.payment else "charged", hour_of(each.at)
        sent = PaymentSum(1, money.amount)
        changes.add(state, money.currency, sent, hour=hour, domain=domains[each.case_id], system=each.system)
    changes.write(connection)
    _restate_dues(connection, (each.case_id for each in operations if each.state == "refused"))


def _restate_dues(connection: sa.Connection, case_ids: Iterable[str]) -> None:
    query = sa.select(*_standings.c["case_id", "hour", "domain", "system", "dues"])
    standings = [row._asdict() for row in rows_in(connection, query, _standings.c.case_id, case_ids)]
    actions = open_actions(connection, (standing["case_id"] for standing in standings))
    changes, by_dues = MoneyChanges(), defaultdict(list)
    for standing in standings:
        dues = dues_of(actions.get(standing["case_id"], ()))
        changes.add_dues(standing, -1)
        changes.add_dues(standing | {"dues": dues}, 1)
        by_dues[dues].append(standing["case_id"])
    for dues, keys in by_dues.items():
        change_in(connection, sa.update(_standings).values(dues=dues), _standings.c.case_id, keys)
    changes.write(connection)
