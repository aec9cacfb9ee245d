"""Counts that are kept: each answer's cases, each case's answers, samples, spot checks and their scores."""

import sqlalchemy as sa
from alembic import op
from more_itertools import chunked

revision = "0005"
down_revision = "0004"

_CHECKED = "FROM checks JOIN samples ON samples.key = checks.sample"


def upgrade() -> None:
    op.create_index("ix_examinations_subject", "examinations", ["subject", "specialist"])
    op.drop_index("ix_actions_state", "actions")  # Three other indexes start with the state.
    for trial in ("pattern", "panel"):
        op.drop_index(f"ix_samples_{trial}", "samples")
        op.create_index(f"ix_samples_{trial}", "samples", [trial, "number"])
    op.add_column("trials", sa.Column("score", sa.JSON()))  # The first look at the Trust page works it out.
    op.add_column("cases", sa.Column("answered", sa.Integer(), nullable=False, server_default="0"))
    _find_open_checks_by_task()
    _count_the_samples()
    _note_each_answers_cases()


def _find_open_checks_by_task() -> None:
    op.add_column("checks", sa.Column("task", sa.Text(), nullable=False, server_default=""))
    op.execute("UPDATE checks SET task = (SELECT task FROM samples WHERE samples.key = checks.sample)")
    is_open = sa.text("label IS NULL")
    op.create_index("ix_checks_task", "checks", ["task", "number"], sqlite_where=is_open, postgresql_where=is_open)


def _count_the_samples() -> None:
    op.create_table(
        "sample_counts",
        sa.Column("measure", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
    )
    add = "INSERT INTO sample_counts (measure, name, number) SELECT"
    op.execute(f"{add} 'read', task, COUNT(*) FROM samples GROUP BY task")
    op.execute(f"{add} 'waiting', checks.task, COUNT(DISTINCT content) {_CHECKED} WHERE label IS NULL GROUP BY 2")
    op.execute(f"{add} 'checked', task, COUNT(label) FROM checks GROUP BY task")
    for trial in ("pattern", "panel"):
        op.execute(f"{add} 'texts', {trial}, COUNT(*) FROM samples WHERE {trial} <> '' GROUP BY {trial}")
        for measure, label in (("open", "IS NULL"), ("answered", "IS NOT NULL")):
            these = f"{trial} <> '' AND label {label}"
            op.execute(f"{add} '{measure}', {trial}, COUNT(*) {_CHECKED} WHERE {these} GROUP BY {trial}")


def _note_each_answers_cases() -> None:
    reached = op.create_table(
        "reached",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("case_id", sa.Text(), nullable=False),
    )
    events = sa.text("""
        SELECT case_id, detail FROM events WHERE kind IN ('answered', 'withdrawn', 'disputed') ORDER BY id
    """).columns(detail=sa.JSON())
    for some in chunked(op.get_bind().execute(events).all(), 10_000):
        op.bulk_insert(reached, [{"question": row.detail["question"], "case_id": row.case_id} for row in some])
    op.create_index("ix_reached_question", "reached", ["question"])
