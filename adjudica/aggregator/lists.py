"""A reader gives a list row by row, and claims it whole: a row left out is as wrong as one made up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from adjudica.aggregator.validation import evidence_at, occurrences, rejected
from adjudica.core import Claim, Document, Items, Value, to_text

_ROWS_TO_NAME = 5


def gathered(claims: Sequence[Claim], document: Document) -> list[Claim]:
    """One report's claims, with those on each list joined into one. A row that is rejected or disputed takes
    its list with it.
    """
    singles = []
    lists: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        if isinstance(claim.value, Items):
            lists[claim.fact, claim.scope].append(claim)
        else:
            singles.append(claim)
    return [*singles, *(_joined(rows, document) for rows in lists.values())]


def difference(claims: Sequence[Claim]) -> str:
    """The rows that these lists do not all have, and who saw them."""
    counts = [(claim.route, Counter(_items(claim))) for claim in claims]
    shared = reduce(and_, (count for _, count in counts))
    seen_by: defaultdict[Value, set[str]] = defaultdict(set)
    for route, count in counts:
        for row in count - shared:
            seen_by[row].add(route)
    sightings = sorted(
        f"only {' and '.join(sorted(routes))} saw {'another ' if shared[row] else ''}{to_text(row)}"
        for row, routes in seen_by.items()
    )
    unnamed = len(sightings) - _ROWS_TO_NAME
    return ", ".join(sightings[:_ROWS_TO_NAME]) + (f", and {unnamed} more" if unnamed > 0 else "")


def _joined(rows: Sequence[Claim], document: Document) -> Claim:
    stated = [row for row in rows if _items(row)] or rows[:1]  # One part of a long text may have no rows.
    placed = sorted(_each_in_its_own_place(stated, document), key=lambda row: row.evidence.span or (0, 0))
    value = Items(tuple(item for row in placed for item in _items(row)))
    if fault := next((row for row in placed if row.step), None):
        return replace(fault, value=value, rows=tuple(placed))
    if doubted := next((row for row in placed if row.record == "differs"), None):
        return replace(doubted, value=value, rows=tuple(placed))
    # No check on one row shows that the list is complete.
    return replace(placed[0], value=value, rows=tuple(placed), status="grounded", reason="", record="", exclusive=False)


def _each_in_its_own_place(rows: Sequence[Claim], document: Document) -> Iterator[Claim]:
    """A row counts twice only if the text has it twice."""
    taken: defaultdict[Value, list[tuple[int, int]]] = defaultdict(list)
    places: dict[tuple[Value, str], Iterator[tuple[int, int]]] = {}
    for row in rows:
        if row.step:
            yield row
            continue
        quote, others = row.evidence.quote, taken[row.value]
        untried = places.setdefault((row.value, quote), occurrences(quote, document.content.text))
        free = (span for span in untried if all(span[1] <= start or end <= span[0] for start, end in others))
        if span := next(free, None):
            others.append(span)
            yield replace(row, evidence=evidence_at(span, quote, document))
        else:
            yield rejected(row, "grounding", "a row is given more often than the document has its quote")


def _items(claim: Claim) -> tuple[Value, ...]:
    return claim.value.values if isinstance(claim.value, Items) else ()
