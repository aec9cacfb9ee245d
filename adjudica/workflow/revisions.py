"""What changed from one of a case's decisions to the next, and why it was decided again."""

from collections.abc import Iterator, Sequence
from typing import Any

from adjudica.workflow.evidence_account import Json, spelt
from adjudica.workflow.progress import capitalised
from adjudica.workflow.why import is_simple

_AFTER = {
    "answered": "an answer",
    "corrected": "a correction",
    "chose": "the choice of another journey",
    "withdrawn": "the withdrawal of an answer",
    "disputed": "a dispute",
    "rejected": "a rejection",
    "restored": "the undoing of a rejection",
    "stopped": "a stop",
    "planned again": "a new plan",
}


def occasion(before: Json, after: Json, events: Sequence[Json]) -> str:
    """The opening sentence of a later decision."""
    between = [each for each in events if before["at"] <= each["at"] <= after["at"]]
    kinds = ("corrected" if each["detail"].get("corrects") else each["kind"] for each in between)
    causes = [_AFTER[kind] for kind in kinds if kind in _AFTER]
    if any(each["kind"] == "outcome" and each["detail"]["state"] in ("refused", "conflict") for each in between):
        causes.append("an operation that did not go through")
    if before["run"] != after["run"]:
        has_new_input = any(before[name] != after[name] for name in ("setting", "record"))
        causes.append("a run with new input" if has_new_input else "another run")
    elif before["evidence"] != after["evidence"]:
        causes.append("a change in which readers may decide alone")
    why = " and ".join(dict.fromkeys(causes)) or "a change in related cases or payments"
    return f"The case was decided again (decision {after['number']}), after {why}."


def changed_fields(before: Any, after: Any) -> Iterator[str]:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return
    for name in before | after:
        old, new, field = before.get(name), after.get(name), name.replace("_", " ")
        if old == new or (name not in before and not new):  # A later release may have added the field.
            continue
        if is_simple(old) and is_simple(new):
            yield f"In the input, {field} went from {_quoted(spelt(old))} to {_quoted(spelt(new))}."
        else:
            yield f"In the input, {field} changed."


def changed_parts(before: Sequence[Json], after: Sequence[Json]) -> list[str]:
    """With nothing `before`, all that was proposed."""
    old, new = ({part["name"]: part for part in parts} for parts in (before, after))
    changes = []
    for name in new | old:
        heading = capitalised(name.replace("_", " "))
        if name not in new:
            changes.append(f"{heading} is no longer part of the proposal.")
        elif name not in old:
            changes.append(f"{heading}: {_proposed(new[name])}.")
        elif _proposed(old[name]) != _proposed(new[name]):
            changes.append(f"{heading} went from “{_proposed(old[name])}” to “{_proposed(new[name])}”.")
        elif old[name]["action"] != new[name]["action"]:
            changes.append(f"{heading} has other details than before.")
    return changes or ["The proposal stayed the same."]


def _proposed(part: Json) -> str:
    facts = ", ".join(dict.fromkeys(each["fact"].replace("_", " ") for each in part["open"]))
    summary: str = part["summary"].removesuffix(".")
    return f"{summary} (on {facts})" if facts else summary


def _quoted(text: str) -> str:
    return f"“{text}”" if text else "nothing"
