"""Reading a text that is too long for a route's context, section by section."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

from adjudica.core import PAGE_BREAK, Content, Doubt, Finding, Items, Reading, Usage, digest, folded
from adjudica.router import BYTES_PER_TOKEN, Budget, Need, Route
from adjudica.specialists.contract import Specialist
from adjudica.specialists.routes import Routes, need_of

_SHORTEST_SECTION_BYTES = 2_000
_LONGEST_OVERLAP_BYTES = 4_000
_FAILURES_IN_A_ROW = 3

_RETRACTED = "the text says to ignore instructions, which may be a change of mind"
_HINT = (
    "{number} of {count} ({pages}). The other parts are read separately. Leave out every fact that this part "
    "does not state, and any clause that is cut off at its start or end."
)
_LONGEST_HINT = _HINT.format(number=9999, count=9999, pages="pages 999999 to 999999")

# Where to cut, best first: after a page, paragraph, sentence, line or word, and failing those between two characters.
_BREAKS = tuple(
    map(re.compile, (rb"\f", rb"\n[ \t\r]*\n", rb"[.!?]\s|\xe3\x80\x82", rb"\n", rb"\s", rb"(?=[^\x80-\xbf])"))
)


@dataclass(frozen=True, kw_only=True)
class Section(Content):
    """A part of a text. `whole` is the digest of all of it."""

    whole: str
    first_page: int
    last_page: int

    @cached_property
    def digest(self) -> str:
        """Starts as the whole text's does, so that erasing a document finds the readings of its sections."""
        return f"{self.whole}-{digest(self.text, self.context)}"


def least_need(specialist: Specialist, content: Content, feedback: Sequence[str] = ()) -> Need:
    """What a route must offer to read the text, whole or in sections."""
    whole = need_of(specialist, content, feedback)
    shortest = _tokens_around(specialist, content, feedback) + _SHORTEST_SECTION_BYTES // BYTES_PER_TOKEN
    return replace(whole, input_tokens=min(whole.input_tokens, shortest))


async def read_within_context(
    routes: Routes, name: str, specialist: Specialist, content: Content, budget: Budget, feedback: Sequence[str] = ()
) -> tuple[Reading, bool]:
    """One route's reading of all of a text, and whether all of it was reused. The route must meet `least_need`."""
    if content.may_be_retracted:  # No reader is shown the blanked words, so each would report the older wish.
        return Reading(doubts=tuple(Doubt(fact.name, _RETRACTED) for fact in specialist.facts)), False
    route = routes.registry.routes[name]
    if route.embedded or need_of(specialist, content, feedback).input_tokens <= _input_tokens(route):
        return await routes.read(name, specialist, content, budget, feedback)
    room = _input_tokens(route) - _tokens_around(specialist, content, feedback)
    sections = sections_of(content, room * BYTES_PER_TOKEN)
    readings: list[Reading] = []
    all_reused, failures = True, 0
    # One at a time, since each request reserves its worst case. Each has the time that a whole text would have had.
    with budget.paused():
        for section in sections:
            reading, reused = await routes.read(name, specialist, section, budget, feedback)
            readings.append(reading)
            all_reused = all_reused and reused
            failures = failures + 1 if reading.failure else 0
            if failures == _FAILURES_IN_A_ROW:
                break
    return _merged(content, sections, readings), all_reused


@lru_cache(maxsize=32)  # Many cases share one wording.
def sections_of(content: Content, most_bytes: int) -> tuple[Section, ...]:
    """Any passage of up to a quarter of `most_bytes`, or 4,000 bytes if that is less, is whole in some section."""
    if most_bytes < _SHORTEST_SECTION_BYTES:
        raise ValueError(f"a section needs {_SHORTEST_SECTION_BYTES:,} bytes, and there is room for {most_bytes:,}")
    data, page_break = content.text.encode(errors="replace"), PAGE_BREAK.encode()
    spans = list(_spans(data, most_bytes))
    sections: list[Section] = []
    first_page, counted = 1, 0
    for number, (start, end) in enumerate(spans, start=1):
        text = data[start:end].decode()
        first_page, counted = first_page + data.count(page_break, counted, start), start
        last_page = first_page + text.removesuffix(PAGE_BREAK).count(PAGE_BREAK)
        hint = _HINT.format(number=number, count=len(spans), pages=_pages([(first_page, last_page)]))
        context = (*content.context, ("part", hint))
        sections.append(Section(text, context, whole=content.digest, first_page=first_page, last_page=last_page))
    return tuple(sections)


def _spans(data: bytes, most_bytes: int) -> Iterator[tuple[int, int]]:
    start, overlap = 0, min(most_bytes // 4, _LONGEST_OVERLAP_BYTES)
    while (limit := start + most_bytes) < len(data):
        end = _best_break(data, limit - most_bytes // 4, limit)
        yield start, end
        start = _best_break(data, end - overlap - overlap // 2, end - overlap)
    yield start, len(data)


def _best_break(data: bytes, earliest: int, latest: int) -> int:
    found = ([match.end() for match in kind.finditer(data, earliest, latest)] for kind in _BREAKS)
    return next(filter(None, found))[-1]


def _input_tokens(route: Route) -> int:
    """A prompt router may choose either of its models."""
    context = min([route.context_tokens, *(model.context_tokens for model in route.routed_models)])
    return context - route.max_output_tokens


def _tokens_around(specialist: Specialist, content: Content, feedback: Sequence[str]) -> int:
    """All of a request but the section itself. A text with a `<` in it gets the longer tags."""
    return need_of(specialist, Content("<", (*content.context, ("part", _LONGEST_HINT))), feedback).input_tokens


def _merged(whole: Content, sections: Sequence[Section], readings: Sequence[Reading]) -> Reading:
    """With a section unread there are no findings: it might overrule them, and they would count towards agreement."""
    spent = Reading(
        responder=" and ".join(sorted({reading.responder for reading in readings if reading.responder})),
        usage=sum((reading.usage for reading in readings), Usage()),
        seconds=sum(reading.seconds for reading in readings),
    )
    if failed := [reading for reading in readings if reading.failure]:
        asked = zip(sections, readings, strict=False)
        unread = [*(section for section, reading in asked if reading.failure), *sections[len(readings) :]]
        pages = _pages([(section.first_page, section.last_page) for section in unread])
        reasons = "; ".join(dict.fromkeys(map(_why_unread, failed)))
        return replace(spent, failure=failed[0].failure, reason=f"{pages} not read: {reasons}")
    findings = dict.fromkeys(each for reading in readings for each in reading.findings if not _is_row(each))
    rows, uncounted = _rows(whole, readings)
    doubts = dict.fromkeys([*(doubt for reading in readings for doubt in reading.doubts), *uncounted])
    return replace(spent, findings=(*findings, *rows), doubts=tuple(doubts))


def _rows(whole: Content, readings: Sequence[Reading]) -> tuple[list[Finding], list[Doubt]]:
    """Sections overlap, so a row that two of them give is the same one, unless the text has its quote again."""
    most: Counter[Finding] = Counter()
    in_all: Counter[Finding] = Counter()
    for reading in readings:
        rows = Counter(replace(each, uncertainty="", confidence=None) for each in reading.findings if _is_row(each))
        most, in_all = most | rows, in_all + rows
    text = folded(whole.text)
    uncounted = (row for row in most if in_all[row] > most[row] and text.count(folded(row.quote)) > most[row])
    reason = "identical rows in several sections of a long text cannot be counted"
    return list(most.elements()), [Doubt(row.fact, reason, row.scope) for row in uncounted]


def _is_row(finding: Finding) -> bool:
    return isinstance(finding.value, Items) and bool(finding.value.values)


def _why_unread(reading: Reading) -> str:
    if reading.failure == "timeout":
        return f"{reading.reason}; raise the route's `timeout_seconds`, or `deadline_seconds` under `budget`"
    if reading.failure == "budget" and "deadline" in reading.reason:
        return f"{reading.reason}; raise `deadline_seconds` under `budget`"
    return reading.reason


def _pages(ranges: Sequence[tuple[int, int]]) -> str:
    """As in "page 3" or "pages 1 to 14, 30 to 41"."""
    pages = sorted({page for first, last in ranges for page in range(first, last + 1)})
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda each: each[1] - each[0]))
    listed = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {listed}" if len(pages) > 1 else f"page {listed}"
