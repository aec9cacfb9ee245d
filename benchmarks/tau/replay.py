"""One recorded conversation, played through a Strands agent with the gate in front of the tools that write."""

import json
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from strands import Agent
from strands.hooks import AfterToolCallEvent
from strands.models import Model
from strands.tools.tools import PythonAgentTool
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolResult, ToolUse

from adjudica import Desk
from adjudica.gate import Call, Judgement, ToolGate
from benchmarks.tau import policy
from benchmarks.tau.airline import WRITING_TOOLS, Airline, Record, Records, is_error

_STOPS = {"Refused": "refused", "Waiting": "asked"}


@dataclass(frozen=True)
class Write:
    """A call that the benchmark's tool accepts. The gate's `verdict` is allowed, refused, asked or repeat."""

    tool: str
    arguments: Record
    before: Records
    after: Records
    verdict: str
    reason: str


class ReplayedTurns(Model):
    """No language model: it gives the recorded turns in order, whatever it is sent."""

    def __init__(self, turns: Iterable[Record]) -> None:
        self._turns = iter(turns)

    def get_config(self) -> Record:
        return {"model_id": "replay"}

    def update_config(self, **config: Any) -> NoReturn:
        raise TypeError("a replay has no settings")

    def structured_output(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a replay has only its recorded turns")

    async def stream(self, *args: Any, **kwargs: Any) -> AsyncIterator[StreamEvent]:
        turn = next(self._turns, {})  # A recording may end on a tool's reply.
        calls = turn.get("tool_calls") or []
        yield {"messageStart": {"role": "assistant"}}
        if turn.get("content"):
            yield {"contentBlockDelta": {"delta": {"text": turn["content"]}}}
            yield {"contentBlockStop": {}}
        for call in calls:
            function = call["function"]
            yield {"contentBlockStart": {"start": {"toolUse": {"toolUseId": call["id"], "name": function["name"]}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": function["arguments"]}}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if calls else "end_turn"}}


class Replay:
    """After `play`, `writes` has what the gate made of each write, and `replies` has every tool's reply."""

    def __init__(self, airline: Airline, desk: Desk, name: str, messages: list[Record]) -> None:
        self.writes: list[Write] = []
        self.replies: list[str] = []
        self._airline, self._messages = airline, messages
        self._records = airline.records
        self._ran: tuple[Records, str] | None = None
        self._reasons: dict[str, str] = {}
        self._agent = Agent(
            model=ReplayedTurns(message for message in messages if message["role"] == "assistant"),
            tools=[self._tool(tool.get_info()["function"]) for tool in airline.tools.values()],
            interventions=[ToolGate(desk, dict.fromkeys(WRITING_TOOLS, self._rule), conversation=name)],
            context_manager=False,  # The default would trim turns that the rules need.
            callback_handler=None,
        )
        self._agent.hooks.add_callback(AfterToolCallEvent, self._follow_the_recording)

    async def play(self) -> None:
        for message in self._messages[:-1]:  # A customer's last words got no answer.
            if message["role"] == "user":
                await self._agent.invoke_async(message["content"])

    def _rule(self, call: Call) -> Judgement:
        judgement = policy.judge(call, self._records)
        self._reasons[_key(call.tool, call.input)] = judgement.reason
        return judgement

    def _tool(self, function: Record) -> PythonAgentTool:
        async def run(use: ToolUse, **state: Any) -> ToolResult:
            self._ran = self._airline.run(self._records, use["name"], use["input"])
            return _result(use, self._ran[1])

        name, schema = function["name"], {"json": function["parameters"]}
        return PythonAgentTool(name, {"name": name, "description": function["description"], "inputSchema": schema}, run)

    def _follow_the_recording(self, event: AfterToolCallEvent) -> None:
        """Note the verdict. A call that the gate held back is then made anyway, as later turns were built on it."""
        tool, arguments = event.tool_use["name"], event.tool_use["input"]
        after, reply = self._ran or self._airline.run(self._records, tool, arguments)
        if tool in WRITING_TOOLS and not is_error(reply):
            gate_said = event.result["content"][0]["text"]
            verdict = "allowed" if self._ran else _STOPS.get(gate_said.partition(":")[0], "repeat")
            # Only a refusal's reason reaches the model.
            reason = gate_said.partition(": ")[2] if verdict == "refused" else self._reasons[_key(tool, arguments)]
            self.writes.append(Write(tool, arguments, self._records, after, verdict, reason))
        self._records, self._ran = after, None
        self.replies.append(reply)
        event.result = _result(event.tool_use, reply)


def _result(use: ToolUse, reply: str) -> ToolResult:
    status = "error" if is_error(reply) else "success"
    return {"toolUseId": use["toolUseId"], "status": status, "content": [{"text": reply}]}


def _key(tool: str, arguments: Record) -> str:
    return json.dumps([tool, arguments], sort_keys=True)
