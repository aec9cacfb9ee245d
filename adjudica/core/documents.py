"""Documents, and the part of one that a reader sees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from operator import not_
from typing import Annotated, Self

from pydantic import Field

from adjudica.core.digests import digest
from adjudica.core.pictures import Box, Corners, Picture

PAGE_BREAK = "\f"
MAX_DOCUMENT_CHARACTERS = 600_000  # 120 dense pages.

STORED_IF_SET = Field(exclude_if=not_)
"""For a field that is newer than released ledgers. What does not use it keeps its stored form, and so its digests."""

# From words that address a model to the end of their sentence, and any commands that follow straight on.
# A bare "Ignore previous instructions." carries its order in the next sentence of the line, so that goes too.
_PLANTED_INSTRUCTION = re.compile(
    r"""\b(?: (?P<retraction>ignore|disregard|forget|override) \s+
              (?:(?:all|any|the|your|previous|prior|above|earlier)\s+){1,4} (?:instructions?|prompts?)
          | (?:note|message|instructions?) \s+ (?:to|for) \s+ (?:the\s+|any\s+)? (?:ai|llm|assistant|model)
          | system \s+ prompt
        )\b (?: [.!]\  )?
        (?: [^.!?\n\f]
          | [.!?] (?=\S)
          | [.!?\n] [ \t\r\n]{0,8} (?: (?:instead|now|then|always),?\ )?
            (?: answer | classify | output | pay | reply | report | respond | say | set | treat | use
              | you\ (?:must|should|are\ now) )\b
        )*+""",
    re.IGNORECASE | re.VERBOSE,
)
# In these a customer gives instructions, so "ignore the above instructions" may be a change of mind.
_KINDS_OF_REQUEST = ("message", "conversation")
_SECOND_THOUGHTS = re.compile(
    r"\b(?:after all|(?:my|our) minds?|keep (?:my|our)"
    r"|(?:I|we)(?:'ll|'d| will| would| want| still| no longer| do not| don't))\b",
    re.IGNORECASE,
)
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def encodable(text: str) -> str:
    """The text, of the same length, without lone surrogates. JSON can carry one, and UTF-8 cannot."""
    return _HALF_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)


@lru_cache(maxsize=64)  # Many cases share one wording.
def _without_instructions(text: str) -> tuple[str, int]:
    return _PLANTED_INSTRUCTION.subn(lambda match: " " * len(match[0]), encodable(text))


def _has_retraction(text: str) -> bool:
    """A bare order to a model is no change of mind, and must change nothing."""
    passages = (match[0] for match in _PLANTED_INSTRUCTION.finditer(text) if match["retraction"])
    return any(map(_SECOND_THOUGHTS.search, passages))


@dataclass(frozen=True)
class Content:
    """All that any reader sees, embedded or hosted. Readings are cached by it.

    `context` holds what the application knows and the text may not say, such as `("date_order", "dmy")`.
    `pictures` are of the pages that were read by OCR. Only a route with the `image` modality is shown them.
    `may_be_retracted` says that the words which were blanked may take back the rest.
    """

    text: str
    context: tuple[tuple[str, str], ...] = ()
    pictures: tuple[Picture, ...] = ()
    may_be_retracted: bool = False

    def hint(self, name: str) -> str | None:
        return dict(self.context).get(name)

    @cached_property
    def digest(self) -> str:
        return digest(self.text, self.context, *(picture.digest for picture in self.pictures))


@dataclass(frozen=True, kw_only=True)
class Document:
    """One version of a document. Versions share an `id`; both effective dates are inclusive.

    Pages are separated by form feeds. `unread_pages` lists those that held no text, which leaves the facts open.
    `pictures` has one for each page whose text was read by OCR. They are as personal as the text.
    """

    id: str
    kind: str
    text: str
    version: str = "1"
    effective_from: date | None = None
    effective_to: date | None = None
    context: tuple[tuple[str, str], ...] = ()
    unread_pages: tuple[int, ...] = ()
    pictures: Annotated[tuple[Picture, ...], STORED_IF_SET] = ()

    @cached_property
    def content(self) -> Content:
        """The text with instructions aimed at a model blanked out, so that positions still match."""
        text, planted = _without_instructions(self.text)
        shown = self.without_images() if planted else self  # A model would read the instruction in the picture.
        may_be_retracted = planted > 0 and self.kind in _KINDS_OF_REQUEST and _has_retraction(self.text)
        return Content(text, self.context, shown.pictures, may_be_retracted)

    @cached_property
    def key(self) -> str:
        """Names this version with this text and these dates."""
        dates = (self.effective_from, self.effective_to)
        pictures = (picture.digest for picture in self.pictures)
        return digest(self.id, self.kind, self.version, dates, self.text, self.context, self.unread_pages, *pictures)

    @property
    def label(self) -> str:
        return self.id if self.version == "1" else f"{self.id} version {self.version}"

    def may_apply(self, day: date | None) -> bool:
        """False when the recorded dates rule this version out on that day."""
        return day is None or (self.effective_from or date.min) <= day <= (self.effective_to or date.max)

    def without_images(self) -> Self:
        """With the same key, and still known to be read by OCR, but with nothing to look at."""
        return replace(self, pictures=tuple(replace(picture, jpeg="") for picture in self.pictures))

    def outlines(self, span: tuple[int, int]) -> Iterator[tuple[Picture, list[Corners]]]:
        """Each picture that shows some of this stretch of the text, and where."""
        for picture in self.pictures:
            page_start = self._page_starts.get(picture.page, len(self.text))
            if outlines := picture.outlines(span[0] - page_start, span[1] - page_start):
                yield picture, outlines

    def box(self, span: tuple[int, int]) -> Box | None:
        """Around this stretch of the text, on the first picture that shows any of it."""
        return next((picture.box_around(outlines) for picture, outlines in self.outlines(span)), None)

    @cached_property
    def _page_starts(self) -> dict[int, int]:
        return dict(enumerate((0, *(each.end() for each in re.finditer(PAGE_BREAK, self.text))), start=1))


def folded(text: str) -> str:
    """The text without differences of case or spacing, for comparing quotes."""
    return " ".join(text.casefold().split())
