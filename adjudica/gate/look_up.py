"""Settling a call that was cut off or returned an error, by its guard's `look_up`."""

import logging
from copy import deepcopy

from adjudica.core import Outcome
from adjudica.gate.rules import Guard
from adjudica.gate.stored_calls import NO_RESULT, operation_of, record_result, text_reply
from adjudica.ledger import Operation, StoredCase, operations, tool_calls
from adjudica.ledger.records import TOOL_CALL
from adjudica.workflow import Desk

_NEVER_RAN = Outcome("refused", "its look-up found that it did not happen")
_log = logging.getLogger(__name__)


def settle_by_look_up(desk: Desk, guard: Guard, case: StoredCase) -> bool:
    """Whether the case's outcome was in doubt, and is now settled."""
    operation = operation_of(case)
    if operation is None or guard.look_up is None or case.erased or not _is_in_doubt(operation):
        return False
    try:
        outcome = guard.look_up(deepcopy(operation.body[TOOL_CALL]["input"]))
    except Exception:
        _log.exception("The look-up for %s failed, so its outcome stays unknown.", operation.action.kind)
        return False
    found = outcome.state if isinstance(outcome, Outcome) else "unknown"
    has_ended = (desk.ledger.now() - operation.at).total_seconds() >= guard.timeout
    if operation.is_failed_call:
        if found != "refused" or not has_ended:
            return False
        tool_calls.release(desk.ledger, operation.key, _NEVER_RAN.reply)
        desk.store.redecide([case.id])
    elif outcome and found == "done":
        record_result(desk.ledger, operation, text_reply(str(outcome.reply) or NO_RESULT, "success"))
    elif found == "refused" and has_ended:
        operations.record_outcomes(desk.ledger, [(operation, _NEVER_RAN)])
    else:
        return False
    return True


def _is_in_doubt(operation: Operation) -> bool:
    """An error proves nothing: a tool may return one after paying, and an MCP client returns one for a time-out."""
    return operation.is_failed_call or not operation.settled
