"""A call as the ledger has it: its state, and what its tool returned."""

import json
from typing import Any

from strands.types.session import decode_bytes_values, encode_bytes_values

from adjudica.core import Outcome
from adjudica.gate.conversation import PastCall, past_call
from adjudica.ledger import Ledger, Operation, StoredCase, operations, tool_calls
from adjudica.ledger.records import TOOL_FAILED

Reply = dict[str, Any]
"""A tool's result, without the id of the call that it answers."""

NO_RESULT = "This call was carried out earlier. Its result is not on record."


def text_reply(text: str, status: str = "error") -> Reply:
    return {"status": status, "content": [{"text": text}]}


def operation_of(case: StoredCase) -> Operation | None:
    return next((operation for operation in reversed(case.operations) if operation.state != "refused"), None)


def state_of(case: StoredCase) -> str:
    """That of its operation if it has one that counts, or else that of its action, if any."""
    if operation := operation_of(case):
        return "done" if operation.state == "done" else "unknown"
    state = case.actions[0].state if case.actions else ""
    return "" if case.erased and state != "rejected" else state


def record_result(ledger: Ledger, operation: Operation, reply: Reply) -> None:
    outcome = Outcome("done", TOOL_FAILED if reply["status"] == "error" else f"the tool reported {reply['status']}")
    text = json.dumps(encode_bytes_values(reply), default=str)
    operations.record_outcomes(ledger, [(operation, outcome)], results={operation.key: text})


def reply_of(ledger: Ledger, operation: Operation) -> Reply:
    return _decoded(tool_calls.results_of(ledger, [operation]).get(operation.key))


def calls_that_ran(ledger: Ledger, conversation: str) -> list[PastCall]:
    """Oldest first, without any that was erased."""
    ran = [
        (case.record, operation)
        for case in tool_calls.in_conversation(ledger, conversation)
        if case.record and (operation := operation_of(case)) and operation.state == "done"
    ]
    results = tool_calls.results_of(ledger, [operation for _, operation in ran])
    return [
        past_call(record["tool"], record["input"], _decoded(results.get(operation.key)) | {"toolUseId": ""})
        for record, operation in ran
    ]


def _decoded(result: str | None) -> Reply:
    return dict(decode_bytes_values(json.loads(result))) if result else text_reply(NO_RESULT, "success")
