"""A figure must be in its quote. That proves nothing, but its absence rejects the value."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from adjudica.aggregator import locate
from adjudica.core import Cells, Content, Finding, Items, Money, Support, Value, folded, scalars_in, to_text
from adjudica.extraction.fields import ClassField
from adjudica.extraction.figures import check_number
from adjudica.files.amounts import currencies_meant
from adjudica.specialists import check_date, find_dates
from adjudica.specialists.checks import figures_in

_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_CURRENCY_MARK = re.compile(r"\bR\$|[€£$¥₹]|(?<![A-Za-z])[A-Z]{3}(?= ?-?\d)|(?:(?<=\d)|(?<=\d ))[A-Z]{3}\b")
_TIME = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d)(?::\d\d)?(?!\d)|(?=\s?(?:[ap]\.?m|h|uhr|o.clock)\b))"
    r"\s?(?P<half>[ap](?=\.?m\b))?",
    re.IGNORECASE,
)
_REST_OF_A_FIGURE = re.compile(r"(?<=\d)(?:[.,]\d+)*(?: ?(?:[A-Z]{3}\b|[€£$¥₹]|(?i:[ap]\.?m)\b))?|,? (?:19|20)\d\d\b")
_SHORTEST_REFERENCE = 3  # Digits. Fewer may be a month or a count that the text has in words.


def check_quote(finding: Finding, field: ClassField, content: Content) -> Support:
    """For a field's value, or for every cell of its rows."""
    if repeated := _repeated_too_often(finding):
        return Support.contradicted(f"the quote does not show {to_text(repeated[0])} that often")
    if parts := _parts(finding.value, field):
        return _worst([check_quote(replace(finding, value=value), each, content) for value, each in parts])
    if (field.type.item or field.type).choices:
        return Support.undetermined()
    verdicts = []
    if isinstance(finding.value, Decimal | Money):
        verdicts.append(check_number(finding.value, finding.quote, content, field))
    if fault := _fault(finding, content):
        verdicts.append(Support.contradicted(fault))
    return _worst(verdicts)


def _worst(verdicts: Sequence[Support]) -> Support:
    against = (each for verdict in ("contradicted", "disputed") for each in verdicts if each.verdict == verdict)
    return next(against, Support.undetermined())


def _repeated_too_often(finding: Finding) -> list[Value]:
    """Among items that share one quote. Some part of an item must be there as often as the item is given."""
    counts = Counter(finding.value.values if isinstance(finding.value, Items) else ())
    quote = folded(finding.quote)

    def times_shown(scalar: Value) -> int:
        number = scalar.amount if isinstance(scalar, Money) else scalar
        if isinstance(number, Decimal):
            return sum(number.copy_abs() in figures_in(word) for word in quote.split())
        return quote.count(folded(to_text(scalar)))

    repeated = (item for item, count in counts.items() if count > 1)
    return [item for item in repeated if max(map(times_shown, scalars_in(item)), default=0) < counts[item]]


def _parts(value: Value, field: ClassField) -> list[tuple[Value, ClassField]]:
    if isinstance(value, Items):
        return [(each, field) for each in value.values]
    if isinstance(value, Cells) and isinstance(field.holds, tuple):
        columns = {column.name: column for column in field.holds}
        return [(cell, columns[name]) for name, cell in value.named]
    return []


def _fault(finding: Finding, content: Content) -> str:
    finding = replace(finding, quote=_uncut(finding.quote, content.text))
    value, quote = finding.value, unicodedata.normalize("NFKC", finding.quote)
    if isinstance(value, date) and (fault := _fault_of_date(finding, value, content)):
        return fault
    match value:
        case datetime():
            is_shown = (value.hour, value.minute) in _times(quote)
        case Money():
            is_shown = _allows_currency(quote, value.currency)
        case str():
            runs = re.findall(r"\d+", unicodedata.normalize("NFKC", value))
            is_shown = all(_shows_digits(quote, run) for run in runs if len(run) >= _SHORTEST_REFERENCE)
        case _:
            is_shown = True
    return "" if is_shown else f"the quote does not show {to_text(value)}"


def _uncut(quote: str, text: str) -> str:
    """With the cents, currency, year or `pm` that follow it, so that a clipped quote cannot hide them."""
    span = locate(quote, text)
    rest = span and _REST_OF_A_FIGURE.match(text, span[1])
    return quote.rstrip() + rest[0] if rest else quote


def _shows_digits(quote: str, run: str) -> bool:
    """Whole, though they may be printed in groups or after zeros."""
    return bool(re.search(rf"(?<!\d)0*{r'[^0-9]{0,2}'.join(run)}(?!\d)", quote))


def _allows_currency(quote: str, currency: str) -> bool:
    """The currency may be named elsewhere, as at the head of a column."""
    named = {code for mark in _CURRENCY_MARK.findall(quote) for code in currencies_meant(mark)}
    return currency in named or not named


def _fault_of_date(finding: Finding, value: date, content: Content) -> str:
    day = value.date() if isinstance(value, datetime) else value
    if reason := check_date(replace(finding, value=day), content).reason:
        return reason
    mentions = find_dates(finding.quote, date_order=content.hint("date_order"), near=day)
    if not mentions or any(day in (each.first, each.last) or "separate" in each.problem for each in mentions):
        return ""
    return next((each.problem for each in mentions if each.problem), f"the quote does not show {day}")


def _times(quote: str) -> set[tuple[int, int]]:
    """Every hour and minute that the quote's figures could be."""
    times = {(hour, 0) for word, hour in _NAMED_HOURS.items() if re.search(rf"\b{word}\b", quote, re.IGNORECASE)}
    for match in _TIME.finditer(quote):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        times.add((hour, minute))
    return times
