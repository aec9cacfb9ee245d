"""Approvals with their reasons, as a reviewer goes down the list."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import chunked

from adjudica.ledger import Approval, cases, grounds
from adjudica.workflow import progress
from adjudica.workflow.store import Store
from adjudica.workflow.why import Why, plain_title, stored_line, why_of_each

EXPLAINED = 50
"""The most rows of a list that come explained in full. Each one is decided again for it."""
_SECONDS = 0.2  # Of CPU. Long documents take long to check again, and then fewer rows are explained.
_AT_ONCE = 10

_CHANGED = "This proposal has just changed. Load the page again."


@dataclass(frozen=True, slots=True, kw_only=True)
class ApprovalRow:
    """Without its `why`, a row's `line` has only what the audit trail says."""

    approval: Approval
    title: str
    line: str
    held: str = ""
    why: Why | None = None

    @property
    def action(self) -> str:
        entry, details = self.approval.entry, self.approval.entry.action.details
        if self.approval.is_tool_call:
            return self.approval.summary  # With all of its input, which is what is approved.
        onto = f" onto {' '.join(details['flights'])}" if entry.action.kind == "rebook" and "flights" in details else ""
        return progress.capitalised(progress.action_name(entry.action, entry.due).removeprefix("the ")) + onto


def rows_of(store: Store, approvals: Sequence[Approval]) -> list[ApprovalRow]:
    rows: list[ApprovalRow] = []
    until = time.thread_time() + _SECONDS
    for some in chunked(approvals[:EXPLAINED], _AT_ONCE):
        rows += _explained(store, some)
        if time.thread_time() > until:
            break
    return rows + _outlined(store, approvals[len(rows) :])


def _explained(store: Store, approvals: Sequence[Approval]) -> list[ApprovalRow]:
    stored = cases.by_id(store.ledger, (each.entry.case_id for each in approvals))
    whys = why_of_each(store, list(stored.values()))

    def row(approval: Approval) -> ApprovalRow:
        case, part = stored[approval.entry.case_id], approval.entry.part
        why = whys[case.id]
        if all(each.entry != approval.id for each in case.actions):
            return ApprovalRow(approval=approval, title=why.title, line=_CHANGED)
        held = progress.why_held(case, part)
        return ApprovalRow(approval=approval, title=why.title, line=why.lines.get(part, ""), held=held, why=why)

    return list(map(row, approvals))


def _outlined(store: Store, approvals: Sequence[Approval]) -> list[ApprovalRow]:
    outlines = grounds.outlines(store.ledger, (each.id for each in approvals))

    def row(approval: Approval) -> ApprovalRow:
        if (outline := outlines.get(approval.id)) is None:
            return ApprovalRow(approval=approval, title=approval.case, line=_CHANGED)
        entry, title = approval.entry, plain_title(approval.case, outline.reference, approval.system)
        line = " ".join([stored_line(outline.outcome, entry.action), *progress.less_paid(entry)]).strip()
        return ApprovalRow(approval=approval, title=title, line=line)

    return list(map(row, approvals))
