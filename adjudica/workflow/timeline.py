"""A case's events as sentences. They come from the audit trail, so they need nothing of the domain but its labels."""

from collections.abc import Callable
from typing import Any

from adjudica.core import Action, Money
from adjudica.ledger.records import AGENT_TOOLS, SANDBOX, TOOL_FAILED
from adjudica.ledger.tool_calls import text_of_result
from adjudica.workflow.evidence_account import Json, answer_text, is_choice
from adjudica.workflow.progress import action_name, capitalised, how_to_release
from adjudica.workflow.sheet_text import terms_in

_WITHOUT_DETAIL = {
    "planned again": "The live system no longer had what was planned, so the case was planned again.",
    "replaced by later input": "Later input took this case's place, so nothing more is sent for it.",
}
_FLAGS = {"true": "yes", "false": "no"}


class Narrator:
    """`export` is the case's, and `label` words a fact's choice."""

    def __init__(self, export: Json, label: Callable[[str, str], str]) -> None:
        self._label, system = label, export["case"]["system"]
        self._is_call = system == AGENT_TOOLS
        self._system = "the sandbox" if system == SANDBOX else f"the system {system}"
        self._operations = {operation["key"]: operation for operation in export["operations"]}
        proposed = (part["action"] for row in export["decisions"] for part in row["parts"] if part["action"])
        self._kinds = {action["kind"]: Action.from_json(action) for action in proposed}
        read = (fact for row in export["examinations"] for fact in row["facts"])
        self._scopes = {fact.get("question") or fact.get("id"): fact["scope"] for fact in read}

    def tell(self, event: Json) -> str:
        detail, actor = event["detail"], event["actor"]
        match event["kind"]:
            case "answered" | "withdrawn" | "disputed":
                return self._ruling(event["kind"], detail, actor)
            case "chose":
                return f"{actor} chose {detail['summary']}."
            case "restored":
                return f"{actor} undid the rejection of {self._entry(detail)}."
            case "approved" | "rejected":
                return f"{actor} {event['kind']} {self._entry(detail)}."
            case "lapsed":
                return self._lapse(detail)
            case "sending":
                return self._sending(detail, actor)
            case "outcome":
                return self._call_outcome(detail, actor) if self._is_call else self._outcome(detail, actor)
            case "stopped":
                return f"The case was stopped: {detail['reason']}"
            case "erased":
                return f"Its personal text was erased{f' by {actor}' if actor else ''}."
        kind = event["kind"]
        return _WITHOUT_DETAIL.get(kind) or f"{capitalised(kind)}{f' by {actor}' if actor else ''}."

    def note(self, event: Json, text: str) -> tuple[str, str]:
        """What the text that was kept with an event is, and how it reads."""
        is_a_result = self._is_call and event["kind"] == "outcome" and not event["actor"]
        return ("It returned", text_of_result(text)) if is_a_result else ("Note", text)

    def _ruling(self, kind: str, detail: Json, actor: str) -> str:
        fact = _words(f"{detail['fact']} {self._scopes.get(detail['question'], '')}")
        if kind == "withdrawn":
            return f"{actor} withdrew the answer on {fact}."
        if kind == "disputed":
            return f"{actor} disputed {fact}."
        if detail.get("corrects"):
            return f"{actor} corrected {fact} to {self._answer(detail)}."
        return f"{actor} answered {fact}: {self._answer(detail)}."

    def _answer(self, detail: Json) -> str:
        if isinstance(value := detail["value"], bool):
            return "yes" if value else "no"
        text = answer_text(value)
        return self._label(detail["fact"], text) if is_choice(text) else _terms(text) or text

    def _entry(self, detail: Json) -> str:
        action = self._kinds.get(detail["kind"], Action(detail["kind"]))
        return action_name(action, _money(detail["due"]))

    def _operation(self, key: str) -> str:
        operation = self._operations[key]
        return action_name(Action.from_json(operation["action"]), _money(operation["amount"]))

    def _lapse(self, detail: Json) -> str:
        because = f", because {detail['reason'].removesuffix('.')}" if detail.get("reason") else ""
        if detail["state"] == "approved":
            return f"The approval of {self._entry(detail)} lapsed{because}. It went back to the queue."
        return f"Nobody ruled on {self._entry(detail)} in time. It went back to the queue as overdue."

    def _sending(self, detail: Json, actor: str) -> str:
        name = self._operation(detail["key"])
        if self._is_call:
            return f"The agent made {name}."
        if actor:
            return f"{actor} committed {name} to {self._system}."
        return f"{capitalised(name)} was sent to {self._system}."

    def _outcome(self, detail: Json, actor: str) -> str:
        name, system, reply = self._operation(detail["key"]), capitalised(self._system), detail["reply"]
        said = f": {reply.removesuffix('.')}." if reply else "."
        match detail["state"]:
            case "done" if actor:
                return f"{actor} found that {name} went through{said}"
            case "refused" if actor:
                return f"{actor} found that {name} did not go through{said}"
            case "done":
                return f"{system} confirmed {name}{f', under the reference {reply}' if reply else ''}."
            case "refused":
                return f"{system} refused {name}{said}"
            case "conflict":
                return f"{system} has another operation under the key of {name}{said}"
        return f"It is not known whether {name} went through{said}"

    def _call_outcome(self, detail: Json, actor: str) -> str:
        name, key = self._operation(detail["key"]), detail["key"]
        if detail["state"] == "done" and detail["reply"] == TOOL_FAILED:
            is_released = self._operations[key]["state"] == "refused"
            return f"{capitalised(name)} returned an error. {'' if is_released else how_to_release(key)}".strip()
        if detail["state"] == "refused":
            return f"{actor or 'The agent'} released {name} as not having happened."
        if detail["state"] == "done" and not actor:
            return f"{capitalised(name)} went through."
        return self._outcome(detail, actor)


def _words(name: str) -> str:
    return name.replace("_", " ").replace(":", " for ").strip()


def _terms(text: str) -> str:
    """A sheet's, or nothing for any other answer."""
    return "; ".join(f"{_words(name)}: {_FLAGS.get(value, value)}" for name, value in terms_in(text).items())


def _money(stored: Any) -> Money | None:
    return Money.of(**stored) if stored else None
