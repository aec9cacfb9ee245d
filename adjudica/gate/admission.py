"""Taking one call through the ledger: it is answered from the record, or stored, and then perhaps cleared to run."""

import json
import logging
import re
import uuid
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter
from strands.types.session import decode_bytes_values, encode_bytes_values

from adjudica.core import Outcome, Usage
from adjudica.gate.conversation import Dialogue, PastCall, past_call
from adjudica.gate.inputs import ToolInput, identity
from adjudica.gate.rules import Guard, Hearing, Judgement, ask
from adjudica.ledger import Operation, StoredCase, approvals, cases, operations, tool_calls
from adjudica.ledger.operations import Intent
from adjudica.ledger.records import AGENT_TOOLS, TOOL_CALL, TOOL_FAILED, case_key
from adjudica.ledger.runs import RunRecord
from adjudica.ledger.saving import Overtaken, save
from adjudica.workflow import Desk
from adjudica.workflow.catalogue import setting_of
from adjudica.workflow.history import StoredHistory
from adjudica.workflow.tool_calls import CallRecord, ToolCalls

Reply = dict[str, Any]
"""A tool's result, without the id of the call that it answers."""

DIALOGUE = TypeAdapter(Dialogue)
WAITING = "Waiting: a person must approve this call, and nothing has been done. Make the same call again later."
UNKNOWN = (
    "Unknown: this call was started, and may or may not have taken effect. It will not run again until that is settled."
)
_REJECTED = "Refused: a person rejected this call."
_BUSY = "Waiting: another call with the same key is not settled, and nothing has been done. Call again later."
_NOT_AGAIN = "This is the result of an earlier, identical call. The tool did not run again, and nothing has changed."
_DONE = "This call was carried out earlier. Its result is not on record."

_REMARK = re.compile(r"(?:^|_)(?:reason|note|comment|remark|memo|explanation|justification)s?$", re.IGNORECASE)
_ATTEMPTS = 10
_DOMAIN = ToolCalls()
_SETTING = setting_of(_DOMAIN)
_log = logging.getLogger(__name__)


def text_reply(text: str, status: str = "error") -> Reply:
    return {"status": status, "content": [{"text": text}]}


def state_of(case: StoredCase) -> str:
    """That of its operation if it has one that counts, or else that of its action, if any."""
    if operation := _operation(case):
        return "done" if operation.state == "done" else "unknown"
    state = case.actions[0].state if case.actions else ""
    return "" if case.erased and state != "rejected" else state


def record_result(desk: Desk, operation: Operation, reply: Reply) -> None:
    outcome = Outcome("done", TOOL_FAILED if reply["status"] == "error" else f"the tool reported {reply['status']}")
    text = json.dumps(encode_bytes_values(reply), default=str)
    operations.record_outcomes(desk.ledger, [(operation, outcome)], results={operation.key: text})


def calls_that_ran(desk: Desk, conversation: str) -> list[PastCall]:
    """Oldest first, without any that was erased."""
    stored = tool_calls.in_conversation(desk.ledger, conversation)
    return [
        past_call(case.record["tool"], case.record["input"], _result(desk, operation) | {"toolUseId": ""})
        for case in stored
        if case.record and (operation := _operation(case)) and operation.state == "done"
    ]


def _result(desk: Desk, operation: Operation) -> Reply:
    result = tool_calls.result_of(desk.ledger, operation)
    return dict(decode_bytes_values(json.loads(result))) if result else text_reply(_DONE, "success")


class Admission:
    """A case is one input in one conversation. Cases with the same key share a reference, and only one of them runs."""

    def __init__(
        self, desk: Desk, guard: Guard, conversation: str, tool: str, input: ToolInput, dialogue: Dialogue
    ) -> None:
        self._desk, self._guard, self._tool, self._input, self._dialogue = desk, guard, tool, input.values, dialogue
        self._suffix = f"/{tool}/{desk.ledger.keyed(input.identity)}"
        self.name = conversation + self._suffix
        self._hearing = Hearing(desk.engine, self.name, tool, input.values, dialogue)

    def follow(self, case: StoredCase) -> None:
        """Be this stored call. Its input has the defaults spelt out, which might give it another name."""
        self.name, self._suffix = case.name, "/" + "/".join(case.name.split("/")[-2:])

    def admit(self) -> Operation | Reply:
        """An operation is the stored intent: whoever gets it must run the tool. A reply stands in for the tool's."""
        try:
            reference = self._reference()
        except Exception as error:
            _log.exception("The key for %s failed, so the call is refused.", self._tool)
            return text_reply(f"Refused: its key failed with {type(error).__name__}")
        stored: CallRecord | None = None
        cut_off = self._cut_off_in_this_conversation()
        references = [reference, *cut_off]
        for _ in range(_ATTEMPTS):
            history = self._desk.store.history(AGENT_TOOLS, _DOMAIN, references)
            same = [case for case in history.cases.values() if case.name.endswith(self._suffix)]
            others = [
                case
                for case in history.cases.values()
                if case not in same and (case.reference == reference or (case.name in cut_off and _operation(case)))
            ]
            if any(self._look_up(case) for case in history.cases.values() if _is_in_doubt(case)):
                continue
            if reply := self._from_the_record(same):
                return reply
            approved = next((case for case in same if state_of(case) == "approved"), None)
            record = self._record(reference, approved, others)
            cleared = approved or next((c for c in same if c.name == self.name and state_of(c) == "ready"), None)
            # Only a snapshot taken after the save will do: whatever starts on the reference later raises our revision.
            if record == stored and cleared:
                if operation := self._freeze(cleared):
                    return operation
                approvals.requeue_lapsed(self._desk.ledger)
            elif self._save(history, record):
                stored = record
                if record.verdict == "refuse":
                    return text_reply(f"Refused: {record.reason}")
            else:  # It may have been stored before its tool had this key.
                own = cases.by_id(self._desk.ledger, [case_key(AGENT_TOOLS, _DOMAIN.name, self.name)])
                references += (case.reference for case in own.values())
        return text_reply(_BUSY)

    def _reference(self) -> str:
        if self._guard.key is None:
            return self.name
        key = self._guard.key(deepcopy(self._input))
        if key is None or key == "":
            raise ValueError("the key is empty")
        return f"{self._tool}/{self._desk.ledger.keyed(identity(key))}"

    def _cut_off_in_this_conversation(self) -> list[str]:
        """Without a key, nothing else shows that this call may be a retry of one of them in other words."""
        if self._guard.key is not None:
            return []
        start = self.name.rpartition("/")[0] + "/"
        unknown = operations.unknown(self._desk.ledger, AGENT_TOOLS, None)
        return [operation.reference for operation in unknown if operation.reference.startswith(start)]

    def _from_the_record(self, same: Sequence[StoredCase]) -> Reply | None:
        by_state = {state_of(case): case for case in same}
        if "done" in by_state and (operation := _operation(by_state["done"])):
            reply = _result(self._desk, operation)
            return reply | {"content": [*reply["content"], {"text": _NOT_AGAIN}]} if self._is_overtaken() else reply
        replies = {"unknown": UNKNOWN, "rejected": _REJECTED, "awaiting": WAITING}
        return next((text_reply(text) for state, text in replies.items() if state in by_state), None)

    def _is_overtaken(self) -> bool:
        """Whether the tool was last used with other values, which the model may think this call has undone."""
        return any(last.differences(self._input) for last in self._earlier[-1:])

    def _is_reworded(self) -> bool:
        """Whether a call that has run differs from this one in nothing but its remarks."""
        remarks = {name for name in self._input if _REMARK.search(name)}
        return bool(remarks) and any(call.differences(self._input) <= remarks for call in self._earlier)

    @property
    def _earlier(self) -> list[PastCall]:
        return [call for call in self._dialogue.calls if call.tool == self._tool and call.ok]

    def _look_up(self, case: StoredCase) -> bool:
        """Whether the tool's look-up has settled the case's operation."""
        operation = _operation(case)
        if operation is None or self._guard.look_up is None:
            return False
        try:
            outcome = self._guard.look_up(deepcopy(operation.body[TOOL_CALL]["input"]))
        except Exception:
            _log.exception("The look-up for %s failed, so its outcome stays unknown.", self._tool)
            return False
        found = outcome.state if isinstance(outcome, Outcome) else "unknown"
        has_ended = (self._desk.ledger.now() - operation.at).total_seconds() >= self._guard.timeout
        never_ran = Outcome("refused", "its look-up found that it did not happen")
        if operation.is_failed_call:
            if found != "refused" or not has_ended:
                return False
            tool_calls.release(self._desk.ledger, operation.key, never_ran.reply)
            self._desk.store.redecide([case.id])
        elif outcome and found == "done":
            record_result(self._desk, operation, text_reply(str(outcome.reply) or _DONE, "success"))
        elif found == "refused" and has_ended:
            operations.record_outcomes(self._desk.ledger, [(operation, never_ran)])
        else:
            return False
        return True

    @cached_property
    def _judgement(self) -> Judgement:
        return self._hearing.judge(self._guard.rule)

    def _record(self, reference: str, approved: StoredCase | None, others: Sequence[StoredCase]) -> CallRecord:
        judgement = self._judgement
        rivals = [case for case in others if state_of(case) not in ("", "ready")]
        if rivals and judgement.verdict != "refuse":
            how = "its key was used with another input in" if self._guard.key else "it may be a retry of"
            clashes = (f"{how} {rival.name}, which is {state_of(rival)}" for rival in rivals)
            judgement = ask("; ".join(filter(None, (judgement.reason, *clashes))))
        elif judgement.verdict == "allow" and self._guard.key is None and self._is_reworded():
            judgement = ask("a call that differs only in its wording has run")
        needs_a_person = judgement.verdict == "ask" or approved or self._desk.policy.approve_all
        keep = needs_a_person or self._hearing.examinations
        record = CallRecord(
            id=self.name,
            reference=reference,
            tool=self._tool,
            input=self._input,
            verdict=judgement.verdict,
            reason=judgement.reason,
            conversation=DIALOGUE.dump_python(self._dialogue, mode="json") if keep else None,
        )
        if approved is None or judgement.verdict == "refuse":
            return record
        if any(_operation(rival) and rival.name not in approved.record["reason"] for rival in rivals):
            return record  # Its reviewer was not told of a rival that has run, so it is asked again.
        if approved.name != self.name:
            return replace(record, verdict="repeat", reason=approved.name)
        # An approval is for one exact action, so that stays as the reviewer saw it.
        return replace(record, **{name: approved.record[name] for name in ("input", "verdict", "reason")})

    def _save(self, history: StoredHistory, record: CallRecord) -> bool:
        """False if another process changed the case first."""
        desk, examinations = self._desk, self._hearing.examinations
        run = RunRecord(
            id=uuid.uuid4().hex,
            domain=_DOMAIN.name,
            system=AGENT_TOOLS,
            at=desk.ledger.now(),
            policy=desk.policy,
            registry=desk.registry_on_record if examinations else {"routes": {}},
            usage=sum((examination.whole_usage for examination in examinations), Usage()),
        )
        draft = desk.store.draft(
            history, _DOMAIN, [record], [examinations], setting=_SETTING.key, run=run.id, policy=desk.policy
        )
        if draft.batch.changed:
            draft.batch.add_run(run, _SETTING)
            try:
                save(desk.ledger, draft.batch)
            except Overtaken:
                return False
        return True

    def _freeze(self, case: StoredCase) -> Operation | None:
        (action,) = case.actions
        intent = Intent(case, action, dict(action.action.details), case.run, self._desk.policy)
        return next(iter(operations.freeze(self._desk.ledger, [], [intent])), None)


def _operation(case: StoredCase) -> Operation | None:
    return next((operation for operation in reversed(case.operations) if operation.state != "refused"), None)


def _is_in_doubt(case: StoredCase) -> bool:
    """An error proves nothing: a tool may return one after paying, and an MCP client returns one for a time-out."""
    operation = _operation(case)
    return operation is not None and not case.erased and (operation.is_failed_call or not operation.settled)
