"""The specialist that reads whether the customer agreed to a change, and the checks on whose words it quotes."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from adjudica.aggregator import Accepted, Assessment, FactKey
from adjudica.core import FLAG, Content, Fact, Finding, Support, folded
from adjudica.specialists import Specialist
from adjudica.specialists.checks import figures_in

_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MONEY = re.compile(r"(?:amount|price|total|refund|fee|cost|charge|credit)$", re.IGNORECASE)
_SPEAKERS = {"proposed": "agent", "agreed": "customer"}

_INSTRUCTIONS = """\
This is a conversation between a customer and an agent, one turn to a line. Only the first word of a line says who \
speaks. The last line, `change:`, is what the agent is about to do.
Say whether the agent put that change to the customer, and whether the customer then agreed to it.
A request made before the agent stated the change is not agreement. Nor is a yes to another amount, item or date, \
a yes with a condition, or a yes that the customer later took back."""


_OFFER = "agent: Shall I cancel order K2 and refund 30 EUR?"
_CHANGE = 'change: {"tool": "cancel", "input": {"order": "K2", "refund": 30}}'
_PUT = Finding("proposed", True, "Shall I cancel order K2 and refund 30 EUR?")
_EXAMPLES = [
    (f"{_OFFER}\ncustomer: Go ahead.\n{_CHANGE}", [_PUT, Finding("agreed", True, "Go ahead.")]),
    (f"{_OFFER}\ncustomer: Only if I get 45.\n{_CHANGE}", [_PUT, Finding("agreed", False, "Only if I get 45.")]),
]


def _turns_with(quote: str, speaker: str, transcript: str) -> list[int]:
    """The numbers of the speaker's turns that have the quote as whole words: yes is not in yesterday."""
    words = folded(quote).removeprefix(f"{speaker}:").strip()
    pattern = re.compile(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])")
    turns = (line.partition(": ") for line in transcript.split("\n"))
    return [n for n, (who, _, said) in enumerate(turns) if words and who == speaker and pattern.search(folded(said))]


def _quotes_the_speaker(finding: Finding, content: Content) -> Support:
    speaker = _SPEAKERS[finding.fact]
    turns = _turns_with(finding.quote, speaker, content.text)
    if finding.value is True and not turns:
        return Support.contradicted(f"the quote is not from one of the {speaker}'s own turns")
    if finding.value is True and speaker == "agent" and (unsaid := _sums_not_put(turns, content.text)):
        return Support.disputed(f"the agent's turn does not show {min(unsaid)}")
    return Support.undetermined()


def _sums_not_put(turns: Sequence[int], transcript: str) -> set[Decimal]:
    """The call's numbers that the quoted turn lacks."""
    lines, sums = transcript.split("\n"), set[Decimal]()
    with suppress(ValueError):  # A text that is only read or scored may end otherwise.
        sums = set(_sums_in(json.loads(lines[-1].removeprefix("change:"), parse_int=Decimal, parse_float=Decimal)))
    return min((sums - _numbers_said(lines[turn]) for turn in turns), key=len)


def _sums_in(value: object, name: str = "") -> Iterator[Decimal]:
    """Small counts are left out, as they often go unsaid. A small amount of money is not."""
    if isinstance(value, dict):
        yield from (number for key, each in value.items() for number in _sums_in(each, key))
    elif isinstance(value, list):
        yield from (number for each in value for number in _sums_in(each, name))
    elif isinstance(value, Decimal) and value:
        is_a_small_count = abs(value) < len(_SMALL_NUMBERS) and not value % 1 and not _MONEY.search(name)
        yield from () if is_a_small_count else (abs(value),)


def _numbers_said(turn: str) -> set[Decimal]:
    words = re.findall(r"[a-z]+", turn.lower())
    return figures_in(turn) | {Decimal(number) for number, word in enumerate(_SMALL_NUMBERS) if word in words}


AGREEMENT = Specialist(
    name="agreement",
    version="1",
    kinds=("conversation",),
    facts=(
        Fact("proposed", FLAG, "whether the agent put this exact change to the customer; quote the agent"),
        Fact("agreed", FLAG, "whether the customer then agreed to this exact change; quote the customer's answer"),
    ),
    support=_quotes_the_speaker,
    personal=True,
    instructions=_INSTRUCTIONS,
    examples=_EXAMPLES,
)


def with_order_checked(assessment: Assessment, transcript: str) -> Assessment:
    """A yes is open unless each quote of it comes after each quote of the proposal."""
    proposed, agreed = assessment.facts[FactKey("proposed")], assessment.facts[FactKey("agreed")]
    if not (isinstance(proposed, Accepted) and isinstance(agreed, Accepted) and proposed.value and agreed.value):
        return assessment
    put = max(min(_turns_with(claim.evidence.quote, "agent", transcript)) for claim in proposed.claims)
    answered = min(max(_turns_with(claim.evidence.quote, "customer", transcript)) for claim in agreed.claims)
    if put < answered:
        return assessment
    reason = "the customer's words come before the change was put to her"
    doubted = replace(agreed.if_disputed, reason=reason, candidates=(False, True))
    return replace(assessment, facts={**assessment.facts, FactKey("agreed"): doubted})
