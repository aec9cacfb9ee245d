"""Which stored calls are this one, and which could be its rivals.

A case is one input in one conversation. Cases with the same key share a reference, and only one of them runs.
"""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass
from typing import Self

from adjudica.gate.inputs import ToolInput, identity
from adjudica.gate.rules import Guard
from adjudica.gate.stored_calls import operation_of, state_of
from adjudica.ledger import Ledger, StoredCase, tool_calls


class UnusableKey(Exception):
    """The guard's `key` raised this one's cause, or gave nothing."""


@dataclass(frozen=True, slots=True)
class Matches:
    """`same` have this tool and input. `rivals` have another input, and are before a person or past one."""

    same: tuple[StoredCase, ...]
    rivals: tuple[StoredCase, ...]

    def in_state(self, state: str) -> StoredCase | None:
        return next((case for case in self.same if state_of(case) == state), None)


@dataclass(frozen=True, slots=True)
class CallIdentity:
    """`cut_off` names the conversation's calls to this tool whose outcome is unknown.

    Without a key, nothing else shows that this call may be a retry of one of them in other words.
    """

    name: str
    reference: str
    cut_off: tuple[str, ...] = ()

    @classmethod
    def of(cls, ledger: Ledger, guard: Guard, name: str, tool: str, input: ToolInput) -> Self:
        if guard.key is None:
            return cls(name, name, tuple(tool_calls.cut_off(ledger, name.rpartition("/")[0] + "/")))
        try:
            key = guard.key(deepcopy(input.values))
            if key is None or key == "":
                raise ValueError("the key is empty")
            return cls(name, f"{tool}/{ledger.keyed(identity(key))}")
        except Exception as error:
            raise UnusableKey(f"its key failed with {type(error).__name__}") from error

    def among(self, stored: Collection[StoredCase]) -> Matches:
        tool_and_input = "/" + "/".join(self.name.split("/")[-2:])
        same = tuple(case for case in stored if case.name.endswith(tool_and_input))
        return Matches(same, tuple(case for case in stored if case not in same and self._is_rival(case)))

    def _is_rival(self, case: StoredCase) -> bool:
        is_cut_off = case.name in self.cut_off and operation_of(case) is not None
        return (case.reference == self.reference or is_cut_off) and state_of(case) not in ("", "ready")


def name_of_call(ledger: Ledger, conversation: str, tool: str, input: ToolInput) -> str:
    return f"{conversation}/{tool}/{ledger.keyed(input.identity)}"
