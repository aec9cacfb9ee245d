"""What cases hold of the things that they compete for, such as seats and limits."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.statements import rows_in


class Hold(NamedTuple):
    """It is `firm` once something of its case has been approved or sent."""

    amount: Decimal
    firm: bool


Held = dict[str, dict[str, Hold]]
"""For each resource, each case's hold on it, by the case's name."""


def held(ledger: Ledger, system: str, resources: Iterable[str], apart_from: Collection[str]) -> Held:
    with ledger.read() as connection:
        return load_holds(connection, system, resources, apart_from)


def load_holds(
    connection: sa.Connection, system: str, resources: Iterable[str], apart_from: Collection[str], *where: Any
) -> Held:
    holds, cases = schema.holds, schema.cases
    actions, operations = schema.actions, schema.operations
    approved = sa.exists().where(actions.c.case_id == holds.c.case_id, actions.c.state == "approved")
    sent = sa.exists().where(operations.c.case_id == holds.c.case_id, operations.c.state != "refused")
    query = (
        sa.select(holds, cases.c.name, (approved | sent).label("firm"))
        .join(cases, cases.c.id == holds.c.case_id)
        .where(holds.c.system == system, *where)
    )
    held: Held = {}
    for row in rows_in(connection, query, holds.c.resource, resources):
        if row.case_id not in apart_from:
            held.setdefault(row.resource, {})[row.name] = Hold(row.amount, row.firm)
    return held
