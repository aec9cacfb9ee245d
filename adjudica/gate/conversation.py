"""What was said and done in an agent's messages."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter
from strands.types.content import Message

from adjudica.core import digest, encodable

# Strands records a direct call as a message from the user.
_DIRECT_CALL = re.compile(r"agent\.tool\.\S+ direct tool call\.\n")


@dataclass(frozen=True, slots=True)
class Utterance:
    """`other` is text in the user's role that may not be hers, such as another intervention's guidance."""

    speaker: Literal["customer", "agent", "other"]
    text: str


@dataclass(frozen=True, slots=True)
class PastCall:
    """A tool call with its result as text. It is not `ok` if it failed, was refused, waits or was cut off."""

    tool: str
    input: Mapping[str, Any]
    result: str
    ok: bool
    id: str = ""

    @property
    def data(self) -> Any:
        """The result as JSON, or None if it is not."""
        try:
            return json.loads(self.result)
        except ValueError:
            return None

    def differences(self, values: Mapping[str, Any]) -> set[str]:
        """The parameters that it gave other values. Its input is as the model wrote it, so "50" may be their 50."""
        pairs = {name: (then, values.get(name, then)) for name, then in self.input.items()}
        return {name for name, (then, now) in pairs.items() if not _may_be_equal(then, now)}


@dataclass(frozen=True, slots=True)
class Dialogue:
    turns: tuple[Utterance, ...]
    calls: tuple[PastCall, ...]

    @property
    def transcript(self) -> str:
        """One line for each turn, so that nobody's words can pass for another's turn."""
        return "\n".join(f"{turn.speaker}: {' '.join(turn.text.split())}" for turn in self.turns)

    def successes_of(self, tool: str) -> list[PastCall]:
        return [call for call in self.calls if call.tool == tool and call.ok]

    def including(self, stored: Sequence[PastCall], finished: Sequence[PastCall]) -> "Dialogue":
        """With the calls that the messages lack: those of this very turn, and any that the agent has forgotten.

        The `stored` ones ran before this gate, and have no ids to go by. The `finished` ones went through it.
        """
        known = {_fingerprint(call) for call in self.calls}
        recent = (*self.calls, *(call for call in finished if _fingerprint(call) not in known))
        older = (call for call in stored if not _is_among(call, recent))
        return Dialogue(self.turns, (*older, *recent))


DIALOGUE = TypeAdapter(Dialogue)


def _fingerprint(call: PastCall) -> str:
    """Some providers reuse ids."""
    return digest(call.id, call.tool, call.input)


def _is_among(stored: PastCall, calls: Sequence[PastCall]) -> bool:
    alike = (call for call in calls if (call.tool, call.ok) == (stored.tool, stored.ok))
    return any(call.result.startswith(stored.result) and not call.differences(stored.input) for call in alike)


def _may_be_equal(then: Any, now: Any) -> bool:
    if isinstance(then, str) == isinstance(now, str):
        return bool(then == now)
    try:
        return float(then) == float(now)
    except (TypeError, ValueError):
        return True


def dialogue_of(messages: Sequence[Message]) -> Dialogue:
    return Dialogue(tuple(_turns(messages)), tuple(_calls(messages)))


def past_call(tool: str, input: Any, result: Mapping[str, Any]) -> PastCall:
    blocks = (block for block in result.get("content", ()) if "text" in block or "json" in block)
    text = "\n".join(block["text"] if "text" in block else json.dumps(block["json"], default=str) for block in blocks)
    plain_input = json.loads(json.dumps(input, default=str)) if isinstance(input, dict) else {}
    return PastCall(tool, plain_input, encodable(text), result.get("status") == "success", result["toolUseId"])


def _calls(messages: Sequence[Message]) -> Iterator[PastCall]:
    uses = {}
    for block in (block for message in messages for block in message["content"]):
        if "toolUse" in block:
            uses[block["toolUse"]["toolUseId"]] = block["toolUse"]
        elif "toolResult" in block and (use := uses.get(block["toolResult"]["toolUseId"])):
            yield past_call(use["name"], use["input"], block["toolResult"])


def _turns(messages: Sequence[Message]) -> Iterator[Utterance]:
    is_her_turn = True
    for message in messages:
        texts = [text for block in message["content"] if (text := _text(block))]
        is_about_tools = any("toolUse" in block or "toolResult" in block for block in message["content"])
        is_agent = message["role"] == "assistant"
        if texts and not any(map(_DIRECT_CALL.match, texts)):
            is_hers = is_her_turn and not is_about_tools
            yield Utterance("agent" if is_agent else "customer" if is_hers else "other", encodable("\n".join(texts)))
        is_her_turn = is_agent and not is_about_tools


def _text(block: Mapping[str, Any]) -> str:
    return str(block.get("text") or block.get("guardContent", {}).get("text", {}).get("text", ""))
