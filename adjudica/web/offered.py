"""How a fact and its choices are put to a reviewer: in words, and under number keys that keep their meaning."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from adjudica.aggregator import OpenFact
from adjudica.core import NOT_STATED, to_text
from adjudica.web.templating import templates, words
from adjudica.workflow import Desk
from adjudica.workflow.evidence_account import is_choice
from adjudica.workflow.plain_words import in_plain_words, reader_in_words
from adjudica.workflow.why import label_of

OWN_WORDS = "in other words"
"""An answer that fits no closed list of choices."""

_COMMON_WORDS = {"true": "yes", "false": "no", "handled": "handled by a person"}

# A decision may offer other choices each time that it asks, so their keys go by the word and not by its place.
_WORDS_OF_KEY = {
    "1": ("proceed", "pay", "refund", "retry", "cap", "true"),
    "2": ("keep", "amount", "difference", "exceed", "false"),
    "3": ("deny", "handled"),
}
_KEY_OF_WORD = {word: key for key, choices in _WORDS_OF_KEY.items() for word in choices}
_CODE_NAME = re.compile(r"(?<![\w./-])[a-z]+(?:_[a-z]+)+(?![\w/-]|\.\w)")
_WORDING_DIGEST = re.compile(r"\bwording [0-9a-f]{8}\b")


def labeller(desk: Desk, domain: str) -> Callable[[str, str], str]:
    """From a fact's name and one of its values to the domain's words."""

    def label(fact: str, value: str) -> str:
        worded = label_of(desk.store, domain, fact, value) if is_choice(value) else value
        return _COMMON_WORDS.get(worded, worded)

    return label


def heading(fact: str, subject: str, reference: str) -> str:
    """A policy's wording is known by a digest, which means nothing to a reviewer, so a case stands for it."""
    about = _WORDING_DIGEST.sub(lambda _: f"policy wording of {reference}".removesuffix(" of "), subject) or reference
    return f"{words(fact).capitalize()}: {about}" if about else words(fact).capitalize()


def plainly(reason: str) -> str:
    """A stored reason may name facts and choices as code spells them, such as `strike_own`."""
    return _CODE_NAME.sub(lambda name: words(name[0]), _WORDING_DIGEST.sub("the wording", in_plain_words(reason)))


def options(label: Callable[[str, str], str], fact: str, choices: Sequence[str]) -> list[tuple[str, str]]:
    return [(choice, label(fact, choice)) for choice in choices]


def menu_of(fact: OpenFact) -> list[str]:
    """Every possible answer, or none if it must be typed."""
    if fact.type is None or not fact.type.choices or fact.type.convert(OWN_WORDS) is not None:
        return []
    return [*map(to_text, fact.type.choices), *([NOT_STATED] if fact.optional else [])]


def number_keys(fact: OpenFact) -> dict[str, str]:
    """The key of each choice that has one. It is the same whichever choices a question offers."""
    choices = [to_text(each) for each in fact.type.choices] if fact.type else []
    if not fact.specialist:
        return keys_by_word(choices)
    return dict(zip(choices, "123456789", strict=False)) | {NOT_STATED: "0"}


def keys_by_word(choices: Sequence[str]) -> dict[str, str]:
    keys = {choice: _KEY_OF_WORD[choice] for choice in choices if choice in _KEY_OF_WORD}
    uses = Counter(keys.values())
    return {choice: key for choice, key in keys.items() if uses[key] == 1}


templates.globals.update(heading=heading, options=options)
templates.filters.update(plainly=plainly, reader=reader_in_words)
