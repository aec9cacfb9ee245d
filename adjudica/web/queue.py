"""What the pages of the review desk have in common."""

from typing import Annotated, Any

from fastapi import Form

from adjudica.ledger import approvals, queue, runs
from adjudica.ledger.unsent import unsent
from adjudica.workflow import Desk

COUNTED_UNSENT, COUNTED_APPROVALS = 10_000, 1_000
"""How many a page counts before it says that there are more."""

CHANGED = "Nothing was done: someone has answered, or the cases have changed since the page was shown."
NOT_PREVIEWED = "Nothing was recorded: you had not seen what this answer would do. Check that, then give it again."

Given = Annotated[str, Form(max_length=500)]
Seen = Annotated[str, Form()]
Note = Annotated[str, Form(max_length=2000)]
Back = Annotated[str, Form(pattern=r"^/(review|cases|operations)[!-~]*$")]
"""The page that a form came from, which is never another site."""


def commit_banner(desk: Desk, *, count_all: bool = False) -> dict[str, Any]:
    """What waits for a commit. If it is too much to count quickly, `unsent` is empty, so no commit is offered."""
    waiting = unsent(desk.ledger, at_most=None if count_all else COUNTED_UNSENT + 1)
    too_many = not count_all and sum(len(each.entries) + len(each.held) for each in waiting) > COUNTED_UNSENT
    return {
        "unsent": [] if too_many else waiting,
        "unsent_over": too_many and COUNTED_UNSENT,
        "system": desk.system_name,
    }


def overview(desk: Desk, domain: str, *, counted: int = COUNTED_APPROVALS) -> dict[str, Any]:
    """What the heading of every queue page shows."""
    approvals.requeue_lapsed(desk.ledger)
    awaiting = approvals.count_awaiting(desk.ledger, domain=domain, at_most=counted + 1)
    return {
        "domain": domain,
        "domains": runs.domain_names(desk.ledger),
        "open_questions": queue.count(desk.ledger, queue.QueueFilter(domain=domain)),
        "awaiting": min(awaiting, counted),
        "more_awaiting": awaiting > counted,
        "spot_checks": desk.spot_checks.count(),
        **commit_banner(desk),
    }
