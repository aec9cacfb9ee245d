"""Narrower cases, searches that ignore case, and figures of approvals and money that are counted after a large run."""

from collections import Counter, defaultdict
from datetime import UTC
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from alembic import op
from more_itertools import chunked

revision = "0004"
down_revision = "0003"

_STATES = ("waiting", "awaiting", "rejected")
_REASONS = ("no_limit", "over_case_limit", "over_run_limit", "approve_all", "earlier_proposal", "tool_rule")
_CASES_AT_ONCE = 4_000


def upgrade() -> None:
    _keep_each_plan_once()
    op.drop_index("ix_cases_as_of", "cases")
    op.create_index("ix_runs_system", "runs", ["domain", "system"])
    _index_where(
        "system = 'agent'", "ix_cases_tool_calls", "cases", "name", postgresql_ops={"name": "text_pattern_ops"}
    )
    _index_where("reply = 'the tool reported error'", "ix_operations_failed", "operations", "at")
    _index_where("missing > 0", "ix_debts_shrunken", "debts", "id")
    _keep_references_in_upper_case()
    _unlist_later_trials()
    _widen_the_figures()
    _sum_what_was_sent()
    _count_every_case_again()


def _keep_each_plan_once() -> None:
    op.add_column("cases", sa.Column("new_plan", sa.JSON()))
    op.execute("""
        UPDATE cases SET new_plan = plan WHERE CAST(plan AS TEXT) <> (
            SELECT CAST(decisions.plan AS TEXT) FROM decisions WHERE case_id = id AND decisions.number = cases.number
        )
    """)
    op.drop_column("cases", "plan")


def _keep_references_in_upper_case() -> None:
    op.add_column("cases", sa.Column("upper_reference", sa.Text()))
    connection = op.get_bind()
    stored = connection.execute(sa.text("SELECT id, reference FROM cases")).all()
    if rows := [{"id": id, "upper": reference.upper()} for id, reference in stored if reference != reference.upper()]:
        connection.execute(sa.text("UPDATE cases SET upper_reference = :upper WHERE id = :id"), rows)
    _index_where("upper_reference IS NOT NULL", "ix_cases_upper_reference", "cases", "upper_reference")


def _unlist_later_trials() -> None:
    """A trial in the sandbox that followed the real run was listed beside it, and added to the sums in the queue."""
    unlisting = sa.text("""
        UPDATE cases SET listed = FALSE WHERE listed AND system = 'sandbox' AND EXISTS (
            SELECT 1 FROM cases AS other
            WHERE other.name = cases.name AND other.domain = cases.domain AND other.system <> 'sandbox' AND other.listed
        )
    """)
    if not op.get_bind().execute(unlisting).rowcount:
        return
    waiting = "FROM waits JOIN cases ON cases.id = waits.case_id WHERE waits.question = queue.question AND cases.listed"
    op.execute(f"DELETE FROM queue WHERE NOT EXISTS (SELECT 1 {waiting})")
    op.execute(f"""
        UPDATE queue SET (deadline, people, amount) = (
            SELECT MIN(deadline), SUM(people), SUM(CAST(SUBSTR(money, 1, LENGTH(money) - 4) AS FLOAT)) {waiting}
        )
    """)


def _widen_the_figures() -> None:
    for table in ("standings", "traits", "tallies"):
        op.execute(f"DELETE FROM {table}")
    for name in (*_STATES, *_REASONS):
        op.add_column("tallies", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("standings", sa.Column("awaiting_since", sa.BigInteger()))
    op.add_column("standings", sa.Column("dues", sa.Text()))
    filters = "hour", "readers", "documents", "domain", "system"
    _index_where("awaiting_since IS NOT NULL", "ix_standings_awaiting", "standings", "awaiting_since", *filters)


def _sum_what_was_sent() -> None:
    names = "shape", "start", "domain", "system", "state", "currency"
    money = op.create_table(
        "money",
        *(sa.Column(name, sa.Integer() if name == "start" else sa.Text(), primary_key=True) for name in names),
        sa.Column("payments", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    sent = sa.text("""
        SELECT at, action, amount, domain, cases.system FROM operations JOIN cases ON cases.id = case_id
        WHERE state = 'done' AND amount IS NOT NULL
    """).columns(at=sa.DateTime(), action=sa.JSON())
    counts: Counter[tuple[str | int, ...]] = Counter()
    sums: defaultdict[tuple[str | int, ...], Decimal] = defaultdict(Decimal)
    for row in op.get_bind().execute(sent):
        hour, (amount, currency) = int(row.at.replace(tzinfo=UTC).timestamp()) // 3600, row.amount.split()
        for shape, start in (("hourly", hour), ("", hour - hour % 24)):
            key = shape, start, row.domain, row.system, "paid" if row.action["payment"] else "charged", currency
            counts[key] += 1
            sums[key] += Decimal(amount)
    rows = [dict(zip(names, key, strict=True), payments=counts[key], amount=f"{sums[key]:f}") for key in sums]
    op.bulk_insert(money, rows)


def _count_every_case_again() -> None:
    """The first look at the figures does it."""
    uncounted = op.create_table(
        "uncounted", sa.Column("number", sa.Integer(), primary_key=True), sa.Column("cases", sa.JSON(), nullable=False)
    )
    listed = op.get_bind().scalars(sa.text("SELECT id FROM cases WHERE listed ORDER BY evidence")).all()
    op.bulk_insert(uncounted, [{"cases": part} for part in chunked(listed, _CASES_AT_ONCE)])


def _index_where(condition: str, name: str, table: str, *columns: str, **options: Any) -> None:
    where = sa.text(condition)
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where, **options)
