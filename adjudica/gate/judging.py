"""The verdict to store for a call: its rule's, unless a rival or an approval changes it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from adjudica.gate.conversation import DIALOGUE, Dialogue
from adjudica.gate.matching import Matches
from adjudica.gate.rules import Guard, Hearing, Judgement, ask
from adjudica.gate.stored_calls import operation_of, state_of
from adjudica.graphs import Examination
from adjudica.ledger import StoredCase
from adjudica.workflow import Desk
from adjudica.workflow.tool_calls import CallRecord

_REMARK = re.compile(r"(?:^|_)(?:reason|note|comment|remark|memo|explanation|justification)s?$", re.IGNORECASE)


class Judge:
    """Of one call. Its rule is heard once, however often the stored calls change."""

    def __init__(
        self, desk: Desk, guard: Guard, name: str, tool: str, input: dict[str, Any], dialogue: Dialogue
    ) -> None:
        self._guard, self._name, self._tool, self._input, self._dialogue = guard, name, tool, input, dialogue
        self._approve_all = desk.policy.approve_all
        self._hearing = Hearing(desk.engine, name, tool, input, dialogue)

    @property
    def examinations(self) -> tuple[Examination, ...]:
        return self._hearing.examinations

    def record(self, reference: str, matches: Matches) -> CallRecord:
        judgement, approved = self._beside(matches.rivals), matches.in_state("approved")
        needs_a_person = judgement.verdict == "ask" or approved or self._approve_all
        keep = needs_a_person or self.examinations
        record = CallRecord(
            id=self._name,
            reference=reference,
            tool=self._tool,
            input=self._input,
            verdict=judgement.verdict,
            reason=judgement.reason,
            conversation=DIALOGUE.dump_python(self._dialogue, mode="json") if keep else None,
        )
        if approved is None or judgement.verdict == "refuse":
            return record
        if any(operation_of(rival) and rival.name not in approved.record["reason"] for rival in matches.rivals):
            return record  # Its reviewer was not told of a rival that has run, so it is asked again.
        if approved.name != self._name:
            return replace(record, verdict="repeat", reason=approved.name)
        # An approval is for one exact action, so that stays as the reviewer saw it.
        return replace(record, **{name: approved.record[name] for name in ("input", "verdict", "reason")})

    @cached_property
    def _by_its_rule(self) -> Judgement:
        return self._hearing.judge(self._guard.rule)

    def _beside(self, rivals: Sequence[StoredCase]) -> Judgement:
        judgement = self._by_its_rule
        if rivals and judgement.verdict != "refuse":
            how = "its key was used with another input in" if self._guard.key else "it may be a retry of"
            clashes = (f"{how} {rival.name}, which is {state_of(rival)}" for rival in rivals)
            return ask("; ".join(filter(None, (judgement.reason, *clashes))))
        if judgement.verdict == "allow" and self._guard.key is None and self._is_reworded():
            return ask("a call that differs only in its wording has run")
        return judgement

    def _is_reworded(self) -> bool:
        """Whether a call that has run differs from this one in nothing but its remarks."""
        remarks = {name for name in self._input if _REMARK.search(name)}
        earlier = self._dialogue.successes_of(self._tool)
        return bool(remarks) and any(call.differences(self._input) <= remarks for call in earlier)
