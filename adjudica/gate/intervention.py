"""The gate as Strands sees it: an intervention that puts a stand-in in the place of each guarded tool."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, cast

from strands import Agent
from strands.hooks import BeforeInvocationEvent, BeforeToolCallEvent
from strands.interventions import Deny, InterventionHandler, Proceed, Transform
from strands.types._events import ToolInterruptEvent, ToolResultEvent
from strands.types.tools import AgentTool, ToolGenerator, ToolResult, ToolSpec, ToolUse

from adjudica.core import InputError
from adjudica.gate.admission import UNKNOWN, Admission
from adjudica.gate.conversation import DIALOGUE, PastCall, dialogue_of, past_call
from adjudica.gate.inputs import ToolInput, tool_input
from adjudica.gate.matching import name_of_call
from adjudica.gate.rules import Guard, Rule
from adjudica.gate.stored_calls import Reply, calls_that_ran, record_result, state_of, text_reply
from adjudica.gate.turnstile import Turnstile
from adjudica.ledger import Ledger, Operation, StoredCase, tool_calls
from adjudica.ledger.records import TOOL_CALL
from adjudica.workflow import Desk

_log = logging.getLogger(__name__)


class ToolGate(InterventionHandler):
    """Guards the tools that `rules` names, in one conversation. List it last among an agent's `interventions`.

    `conversation` must be the same after a restart, and is kept for good: use an id, and no personal text.
    """

    name = "adjudica-gate"

    def __init__(self, desk: Desk | Ledger | str, rules: Mapping[str, Rule | Guard], *, conversation: str) -> None:
        if not isinstance(conversation, str) or not conversation.strip() or not conversation.isprintable():
            raise InputError("the conversation has no usable id", fix="Give its id as text, such as ticket-81")
        self._guards = {name: rule if isinstance(rule, Guard) else Guard(rule) for name, rule in rules.items()}
        for name, guard in self._guards.items():
            if not isinstance(name, str) or not callable(guard.rule):
                raise InputError(f"{name!r} is not a tool's name with a rule", fix='Write it as {"refund": rule}')
        self.desk = desk if isinstance(desk, Desk) else Desk(desk)
        self.conversation = conversation
        self._finished: list[PastCall] = []
        self._turnstile = Turnstile()

    def before_invocation(self, event: BeforeInvocationEvent, **kwargs: Any) -> Proceed:
        self._require_guarded_tools(_tools_of(event.agent))
        return Proceed()

    def before_tool_call(self, event: BeforeToolCallEvent, **kwargs: Any) -> Proceed | Deny | Transform:
        """Nothing is decided yet, as another intervention may still stop the call or change its input."""
        agent, tool, name = event.agent, event.selected_tool, event.tool_use["name"]
        self._require_guarded_tools(_tools_of(agent))  # A direct call has no invocation.
        if self._guards.keys().isdisjoint({name, tool.tool_name if tool else name}):
            return Proceed()
        if tool is None or tool.tool_name != name:
            return Deny("a guarded call was redirected to another tool")
        stand_in = _StandIn(tool, partial(self._stream, agent, tool))
        return Transform(lambda event: setattr(event, "selected_tool", stand_in))

    def resume(self, tools: Agent | Iterable[AgentTool]) -> list[PastCall]:
        """Run this conversation's approved calls, and look up those that were cut off. Returns what came of each.

        The rule sees the agent's messages or, if there are none, the conversation as it was stored with the call.
        """
        return asyncio.run(self.resume_async(tools))

    async def resume_async(self, tools: Agent | Iterable[AgentTool]) -> list[PastCall]:
        agent = tools if isinstance(tools, Agent) else None
        by_name = _tools_of(tools) if isinstance(tools, Agent) else {tool.tool_name: tool for tool in tools}
        self._require_guarded_tools(by_name)
        resumed = []
        for case in await asyncio.to_thread(tool_calls.in_conversation, self.desk.ledger, self.conversation):
            if state_of(case) in ("approved", "unknown") and (name := case.record["tool"]) in self._guards:
                use: ToolUse = {"toolUseId": uuid.uuid4().hex, "name": name, "input": case.record["input"]}
                state = {"agent": agent} if agent else {}
                events = [event async for event in self._stream(agent, by_name[name], use, state, {}, case)]
                resumed.append(past_call(name, use["input"], events[-1].tool_result))
        return resumed

    def _require_guarded_tools(self, tools: Mapping[str, AgentTool]) -> None:
        if missing := sorted(self._guards.keys() - tools.keys()):
            problem = f"the gate guards {', '.join(missing)}, but there is no such tool"
            raise InputError(problem, fix=f"Name one of: {', '.join(sorted(tools)) or 'none'}")

    async def _stream(
        self,
        agent: Any,
        tool: AgentTool,
        use: ToolUse,
        state: dict[str, Any],
        options: dict[str, Any],
        stored: StoredCase | None = None,
    ) -> AsyncIterator[Any]:
        async with self._turnstile.turn():  # So that each rule sees the calls that were made beside its own.
            admitted = await asyncio.to_thread(self._admit, agent, tool, use, stored)
            if isinstance(admitted, Operation):
                last: Any = None
                cleared: ToolUse = {**use, "input": deepcopy(admitted.body[TOOL_CALL]["input"])}
                try:
                    async for last in tool.stream(cleared, state, **options):
                        if isinstance(last, ToolResultEvent | ToolInterruptEvent):
                            break
                        yield last
                except Exception:
                    _log.exception("%s raised, so its outcome is unknown.", tool.tool_name)
                    last = None
                if reply := _reply_in(last):
                    await asyncio.to_thread(record_result, self.desk.ledger, admitted, reply)
                reply = reply or text_reply(UNKNOWN)
            else:
                reply = admitted
            result = cast(ToolResult, {**reply, "toolUseId": use["toolUseId"]})
            self._finished.append(past_call(tool.tool_name, use["input"], result))
        yield ToolResultEvent(result)  # Strands reads no further, so the turn must be over.

    @cached_property
    def _ran_before(self) -> list[PastCall]:
        """So that a limit on a conversation's calls holds across a restart."""
        return calls_that_ran(self.desk.ledger, self.conversation)

    def _admit(self, agent: Any, tool: AgentTool, use: ToolUse, stored: StoredCase | None) -> Operation | Reply:
        try:
            input = ToolInput(use["input"], "") if stored else tool_input(tool, use["input"])
        except ValueError as error:
            return text_reply(f"Refused: the input is not valid: {error}")
        messages = list(agent.messages) if agent else []
        kept = stored.record["conversation"] if stored and not messages else None
        remembered = DIALOGUE.validate_python(kept) if kept else dialogue_of(messages)
        dialogue = remembered.including(self._ran_before, self._finished)
        # A stored input has its defaults spelt out, which might give it another name.
        name = stored.name if stored else name_of_call(self.desk.ledger, self.conversation, tool.tool_name, input)
        return Admission(self.desk, self._guards[tool.tool_name], name, tool.tool_name, input, dialogue).admit()


class _StandIn(AgentTool):
    def __init__(self, tool: AgentTool, stream: Callable[..., AsyncIterator[Any]]) -> None:
        super().__init__()
        self._tool, self._stream = tool, stream

    @property
    def tool_name(self) -> str:
        return self._tool.tool_name

    @property
    def tool_spec(self) -> ToolSpec:
        return self._tool.tool_spec

    @property
    def tool_type(self) -> str:
        return self._tool.tool_type

    def stream(self, tool_use: ToolUse, invocation_state: dict[str, Any], **kwargs: Any) -> ToolGenerator:
        return cast(ToolGenerator, self._stream(tool_use, invocation_state, kwargs))


def _tools_of(agent: Any) -> dict[str, AgentTool]:
    return {**agent.tool_registry.registry, **agent.tool_registry.dynamic_tools}


def _reply_in(last: Any) -> Reply | None:
    """What a tool's last event says that it returned. None if it was cut off."""
    if isinstance(last, ToolResultEvent):
        if last.exception:
            _log.error("A guarded tool raised, so its outcome is unknown.", exc_info=last.exception)
            return None
        last = last.tool_result
    if not isinstance(last, dict) or "status" not in last or last.get("cancelled"):
        return None
    return {name: value for name, value in last.items() if name != "toolUseId"}
