"""An agent's tool calls as cases. A record has its rule's verdict, so the desk needs neither rules nor tools."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from adjudica.aggregator import Facts
from adjudica.core import Action, Debt, Inquiry
from adjudica.engine import Domain, History, Part, Proposal, Reasons
from adjudica.ledger.records import TOOL_CALL

_SUMMARIES = {
    "allow": "allowed by its rule",
    "ask": "runs only if a person approves",
    "refuse": "refused by its rule",
    "repeat": "repeats a call that was approved in another conversation",
}
_RULES = {
    "allow": "The tool's rule allows it",
    "ask": "The tool's rule asks for a person's approval",
    "refuse": "The tool's rule refuses it",
    "repeat": "It repeats a call that was approved in another conversation",
}


@dataclass(frozen=True, kw_only=True)
class CallRecord:
    """Calls with one key share a `reference`. The `conversation` is kept if a person is asked, or if it was read."""

    id: str
    reference: str
    tool: str
    input: dict[str, Any]
    verdict: Literal["allow", "ask", "refuse", "repeat"]
    reason: str
    conversation: dict[str, Any] | None


def title_of_call(name: str) -> str:
    """A call is named `conversation/tool/digest`."""
    conversation, _, tool = name.rpartition("/")[0].rpartition("/")
    return f"{tool} in {conversation}"


class ToolCalls(Domain[CallRecord, None, Proposal]):
    name, record_type = "gate", CallRecord

    def case_id(self, record: CallRecord) -> str:
        return record.id

    def reference(self, record: CallRecord) -> str:
        return record.reference

    def inquiries(self, record: CallRecord) -> Sequence[Inquiry]:
        """The rule has done its own reading, which is stored with the decision as evidence."""
        return ()

    def decide(self, record: CallRecord, facts: Facts, plan: None) -> Proposal:
        action = None
        if record.verdict in ("allow", "ask"):
            action = Action(
                record.tool, details={TOOL_CALL: {"input": record.input, "ask": record.reason}}, payment=False
            )
        return Proposal(parts=(Part("call", f"{record.tool}: {_SUMMARIES[record.verdict]}", action),))

    def explain(self, record: CallRecord, facts: Facts, plan: None, proposal: Proposal) -> Reasons:
        inputs = (f"Its {name} is {json.dumps(value, ensure_ascii=False)}." for name, value in record.input.items())
        rule = _RULES[record.verdict] + (f": {record.reason.removesuffix('.')}." if record.reason else ".")
        happened = [f"An agent asked to call the tool {record.tool}.", *inputs]
        return Reasons(happened=happened, rules=[rule])

    def title(self, record: CallRecord) -> str:
        return title_of_call(record.id)

    def debt(self, record: CallRecord, facts: Facts, plan: None, part: Part, history: History) -> Debt:
        return Debt(marks=frozenset({record.id}))
