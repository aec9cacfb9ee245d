"""Narrower cases, and figures that are counted after a large run is stored."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _keep_each_plan_once()
    op.drop_index("ix_cases_as_of", "cases")
    op.create_table(
        "uncounted", sa.Column("number", sa.Integer(), primary_key=True), sa.Column("cases", sa.JSON(), nullable=False)
    )


def _keep_each_plan_once() -> None:
    op.add_column("cases", sa.Column("new_plan", sa.JSON()))
    op.execute("""
        UPDATE cases SET new_plan = plan WHERE CAST(plan AS TEXT) <> (
            SELECT CAST(decisions.plan AS TEXT) FROM decisions WHERE case_id = id AND decisions.number = cases.number
        )
    """)
    op.drop_column("cases", "plan")
