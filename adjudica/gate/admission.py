"""Taking one call through the ledger: it is answered from the record, or stored, and then perhaps cleared to run."""

import logging
import uuid

from adjudica.core import Usage
from adjudica.gate.conversation import Dialogue
from adjudica.gate.inputs import ToolInput
from adjudica.gate.judging import Judge
from adjudica.gate.look_up import settle_by_look_up
from adjudica.gate.matching import CallIdentity, Matches, UnusableKey
from adjudica.gate.rules import Guard
from adjudica.gate.stored_calls import Reply, operation_of, reply_of, state_of, text_reply
from adjudica.ledger import Operation, StoredCase, approvals, cases, operations
from adjudica.ledger.assumptions import Overtaken
from adjudica.ledger.operations import Intent
from adjudica.ledger.records import AGENT_TOOLS, case_key
from adjudica.ledger.runs import RunRecord
from adjudica.ledger.saving import save
from adjudica.workflow import Desk
from adjudica.workflow.catalogue import setting_of
from adjudica.workflow.history import StoredHistory
from adjudica.workflow.tool_calls import CallRecord, ToolCalls

WAITING = "Waiting: a person must approve this call, and nothing has been done. Make the same call again later."
UNKNOWN = (
    "Unknown: this call was started, and may or may not have taken effect. It will not run again until that is settled."
)
_REJECTED = "Refused: a person rejected this call."
_BUSY = "Waiting: another call with the same key is not settled, and nothing has been done. Call again later."
_NOT_AGAIN = "This is the result of an earlier, identical call. The tool did not run again, and nothing has changed."

_ATTEMPTS = 10
_DOMAIN = ToolCalls()
_SETTING = setting_of(_DOMAIN)
_log = logging.getLogger(__name__)


class Admission:
    """Of the call whose case has this `name`."""

    def __init__(self, desk: Desk, guard: Guard, name: str, tool: str, input: ToolInput, dialogue: Dialogue) -> None:
        self._desk, self._guard, self._dialogue = desk, guard, dialogue
        self._name, self._tool, self._input = name, tool, input
        self._judge = Judge(desk, guard, name, tool, input.values, dialogue)

    def admit(self) -> Operation | Reply:
        """An operation is the stored intent: whoever gets it must run the tool. A reply stands in for the tool's."""
        try:
            call = CallIdentity.of(self._desk.ledger, self._guard, self._name, self._tool, self._input)
        except UnusableKey as error:
            _log.exception("The key for %s failed, so the call is refused.", self._tool)
            return text_reply(f"Refused: {error}")
        stored: CallRecord | None = None
        references = [call.reference, *call.cut_off]
        for _ in range(_ATTEMPTS):
            history = self._desk.store.history(AGENT_TOOLS, _DOMAIN, references)
            if any(settle_by_look_up(self._desk, self._guard, case) for case in history.cases.values()):
                continue
            matches = call.among(history.cases.values())
            if reply := self._from_the_record(matches):
                return reply
            record = self._judge.record(call.reference, matches)
            # Only a snapshot taken after the save will do: whatever starts on the reference later raises our revision.
            if record == stored and (cleared := self._cleared(matches)):
                if operation := self._freeze(cleared):
                    return operation
                approvals.requeue_lapsed(self._desk.ledger)
            elif self._save(history, record):
                stored = record
                if record.verdict == "refuse":
                    return text_reply(f"Refused: {record.reason}")
            else:  # It may have been stored before its tool had this key.
                own = cases.by_id(self._desk.ledger, [case_key(AGENT_TOOLS, _DOMAIN.name, self._name)])
                references += (case.reference for case in own.values())
        return text_reply(_BUSY)

    def _from_the_record(self, matches: Matches) -> Reply | None:
        if (done := matches.in_state("done")) and (operation := operation_of(done)):
            reply = reply_of(self._desk.ledger, operation)
            return reply | {"content": [*reply["content"], {"text": _NOT_AGAIN}]} if self._is_overtaken() else reply
        replies = {"unknown": UNKNOWN, "rejected": _REJECTED, "awaiting": WAITING}
        return next((text_reply(text) for state, text in replies.items() if matches.in_state(state)), None)

    def _is_overtaken(self) -> bool:
        """Whether the tool was last used with other values, which the model may think this call has undone."""
        return any(last.differences(self._input.values) for last in self._dialogue.successes_of(self._tool)[-1:])

    def _cleared(self, matches: Matches) -> StoredCase | None:
        ready = (case for case in matches.same if case.name == self._name and state_of(case) == "ready")
        return matches.in_state("approved") or next(ready, None)

    def _save(self, history: StoredHistory, record: CallRecord) -> bool:
        """False if another process changed the case first."""
        desk, examinations = self._desk, self._judge.examinations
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
