"""What a case must remember of vouchers and expense requests. It is part of the plan, so that a decision replays."""

from dataclasses import dataclass

from adjudica.core import Action
from adjudica.rebooking.decision.sparse import Sparse


@dataclass(frozen=True, slots=True)
class ExpenseRequest:
    """`message` is a short digest. It is asked `elsewhere` if another case of the booking had the message first."""

    message: str
    outlays: tuple[str, ...]
    elsewhere: bool = False


@dataclass(frozen=True, slots=True)
class CareHistory(Sparse):
    """The vouchers are those that were sent or rejected, in this case and in the booking's others."""

    vouchers: tuple[Action, ...] = ()
    vouchers_elsewhere: tuple[Action, ...] = ()
    expenses: tuple[ExpenseRequest, ...] = ()
    refund_asked: bool = False
    """Whether the passenger has asked for a refund in any case of this journey."""
