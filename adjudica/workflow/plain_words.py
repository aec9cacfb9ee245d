"""A stored reason for a reviewer who does not know the readers by name. What is stored stays as it is."""

import re

_READERS = {"patterns": "the built-in rules", "minilm": "the built-in classifier"}
_ONLY = re.compile(r"(?<=\bonly )[\w, -]{1,200}?(?= read it\b)")
_READER = re.compile(rf"(?<![\w-])({'|'.join(_READERS)})(?![\w-])")
_ABSTAINED = re.compile(rf"{_READER.pattern}(?= abstained\b)")
_LEG_LIMIT = re.compile(r"\(leg limit (\d+)\)")


def in_plain_words(reason: str) -> str:
    reason = _ONLY.sub(lambda readers: _READER.sub(_reader, readers[0]), reason)
    return _LEG_LIMIT.sub(_legs, _ABSTAINED.sub(_reader, reason))


def reader_in_words(route: str) -> str:
    return _READERS.get(route, route)


def _reader(name: re.Match[str]) -> str:
    return reader_in_words(name[1])


def _legs(limit: re.Match[str]) -> str:
    return "on one flight" if limit[1] == "1" else f"on at most {limit[1]} flights"
