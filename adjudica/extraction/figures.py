"""Whether a quote shows a number. Each figure is read where it stands, so a clipped quote hides no part of it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from adjudica.aggregator.validation import occurrences
from adjudica.core import InputError, Money, to_text
from adjudica.files.amounts import currencies_meant
from adjudica.files.tables import Numbers
from adjudica.specialists.checks import figures_in

_MARGIN = 40  # Characters on each side of a quote.
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_IN_WORDS = {word: Decimal(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_SCALES = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "lakh": 10**5, "crore": 10**7}
_SCALES |= {"mio": 10**6, "millionen": 10**6, "mrd": 10**9, "milliarden": 10**9, "bn": 10**9}
_HUNDREDTHS = dict.fromkeys(("%", "percent", "cent", "cents"), Decimal("0.01"))
_POSSIBLE_SCALES = {**_HUNDREDTHS, "k": Decimal(10**3), "m": Decimal(10**6)}  # 19% may be 19 or 0.19.
_UNIT = re.compile(r"\s?(%|[a-z]+)", re.IGNORECASE)

_DIGITS = r"\d(?:\d|[.,'’](?=\d))*+"
_FIGURE = re.compile(rf"(?:(?<![\w.])\.)?{_DIGITS}|(?<![\w-])(?:{'|'.join(_IN_WORDS)})(?![\w-])", re.IGNORECASE)
_SPACED_FIGURE = re.compile(r"(?<!\d)(?<!\d[.,:/'’-])[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_BINDING_SPACE = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_EURO_AS_MARK = re.compile(r"(?<=\d)€(?=\d\d(?![\d.,]))")  # 12€50
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TIME_OR_DAY = re.compile(r"\d\d?\.\d\d(?:\.| ?(?:[-–]|bis) ?\d\d?\.\d\d|\s?(?:uhr|h|[ap]\.?m)\b)", re.IGNORECASE)
_HEADING_OR_LIST = re.compile(r"\d+[.,]\d(?!\d| ?(?:[%€]|[kcm]?[glm]\b))")

_CURRENCY = r"(?:[A-Z]{0,2}[€£$¥₹]|\b[A-Z]{3})"
_CURRENCY_BEFORE = re.compile(rf"({_CURRENCY}) ?[-–−]?\Z")
_CURRENCY_AFTER = re.compile(r" ?([€£$¥₹]|[A-Z]{3}\b)")
_NEXT_FIGURE = re.compile(rf"[ \t]*(?::|\.{{2,}})?[ \t]*(?:{_CURRENCY} ?)?-?[0.,]*[1-9]")
_PER_UNIT = re.compile(r" ?\S{0,3}? ?(?:/|(?:per|pro|je)\b)")
_SIGNS = (
    r"(?:(?<![^\s(:=|;€£$¥₹])|(?<=\.\.))[-–‐]",
    r"(?<![\w/])[−▲△] ?",
    rf"(?:[:=] |(?<!\d)(?<!\d ){_CURRENCY} ?)- ?",
)
_MINUS = re.compile(rf"(?:{'|'.join(_SIGNS)})(?:(?:{_CURRENCY}|Rs\.?|[Kk]r\.?) ?)?\Z")
_BULLET_OR_RANGE = re.compile(r"(?:^[-–](?=\d+ [A-Za-z][a-z])|(?<![\d.,])\d+ [-–](?=\d+(?![.,]?\d)))", re.MULTILINE)
_POSSIBLE_MINUS_BEFORE = re.compile(rf"(?:(?<!\w)[-–−‐▲△(]|{_CURRENCY}[-–−]) ?(?:{_CURRENCY} ?)?\Z")
_POSSIBLE_MINUS_AFTER = re.compile(rf" ?(?:{_CURRENCY} ?)?(?:[-–−](?! ?\d)|[CD][Rr]\b)")


@dataclass(frozen=True, slots=True)
class _Figure:
    """`is_cut` if it may be one group of a longer figure, whose other groups the quote leaves out."""

    before: str
    printed: str
    after: str
    is_cut: bool

    @property
    def has_minus(self) -> bool:
        """Beyond doubt, which the dash of `A-50`, `10-50` or `Total - 50` is not."""
        dashes = _BULLET_OR_RANGE.finditer(self.before + self.printed + self.after)
        return bool(_MINUS.search(self.before)) and all(dash.end() != len(self.before) for dash in dashes)

    @property
    def may_have_minus(self) -> bool:
        return bool(_POSSIBLE_MINUS_BEFORE.search(self.before) or _POSSIBLE_MINUS_AFTER.match(self.after))

    @property
    def currencies(self) -> set[str]:
        marks = (_CURRENCY_BEFORE.search(self.before), _CURRENCY_AFTER.match(self.after))
        return {code for mark in marks if mark for code in currencies_meant(mark[1])}

    def is_in_another_currency_than(self, currency: str) -> bool:
        """A code between two figures may belong to either."""
        is_shared = re.search(rf"\d ?{_CURRENCY} \Z", self.before) or re.match(rf" {_CURRENCY} ?\d", self.after)
        return bool(self.currencies) and currency not in self.currencies and not is_shared


def fault_of_number(value: Decimal | Money, quote: str, text: str, *, is_magnitude: bool) -> str:
    """Why no place that has the quote shows the value, or nothing if one may."""
    number, currency = (value.amount, value.currency) if isinstance(value, Money) else (value, "")
    if not number and not figures_in(quote):  # Zero is seldom printed, so words such as "no charge" stand for it.
        is_a_label = all(_NEXT_FIGURE.match(text, end) for _, end in occurrences(quote, text))
        return f"the quote does not show {to_text(value)}: a figure follows it" if is_a_label else ""
    detail = ""
    for figure in _figures(quote, text):
        if number.copy_abs() not in _readings(figure, currency, text):
            continue
        if figure.is_cut:
            detail = ": it may cut a figure that is grouped by spaces, so quote the whole line"
        elif currency and figure.is_in_another_currency_than(currency):
            detail = ": the figure is in another currency"
        elif number > 0 and figure.has_minus and not is_magnitude:
            detail = ": the figure has a minus sign"
        elif number < 0 and not (is_magnitude or figure.may_have_minus or _has_words(quote)):
            detail = ": it has no minus sign, nor words that could stand for one"
        else:
            return ""
    return f"the quote does not show {to_text(value)}{detail}"


def _figures(quote: str, text: str) -> Iterator[_Figure]:
    """`1 122,50` gives three, since it may be one figure or a quantity and a price."""
    for start, end in occurrences(quote, text):
        first = max(start - _MARGIN, 0)
        bound = _EURO_AS_MARK.sub(",", _BINDING_SPACE.sub("'", text[first : end + _MARGIN]))
        parts = (bound[: start - first], bound[start - first : end - first], bound[end - first :])
        before, quoted, after = (unicodedata.normalize("NFKC", part) for part in parts)
        passage, within = before + quoted + after, range(len(before), len(before) + len(quoted))
        spaced = list(_SPACED_FIGURE.finditer(passage))
        cut = [each for each in spaced if each.start() not in within or each.end() - 1 not in within]
        for match in (*spaced, *_FIGURE.finditer(passage)):
            left, right = match.span()
            if left < within.stop and right > within.start:
                is_cut = any(each is not match and each.start() <= left < each.end() for each in cut)
                yield _Figure(
                    passage[max(left - _MARGIN, 0) : left], match[0], passage[right : right + _MARGIN], is_cut
                )


def _readings(figure: _Figure, currency: str, text: str) -> set[Decimal]:
    """Without a sign. `currency` is the one that the reader gave, if any."""
    unit = match[1].lower() if (match := _UNIT.match(figure.after)) else ""
    scale = _SCALES.get(unit.removesuffix("s"))
    numbers = _numbers(figure.printed, text)
    if scale:
        return {number * scale for number in numbers}
    if unit in _POSSIBLE_SCALES:
        return numbers | {number * _POSSIBLE_SCALES[unit] for number in numbers}
    currencies = {currency} if currency else figure.currencies
    if len(numbers) == 2 and currencies and _TWO_READINGS.fullmatch(figure.printed):
        has_thousandths = any(Money.of(0, code).smallest_coin < Decimal("0.01") for code in currencies)
        if has_thousandths and "." in figure.printed:
            return {min(numbers)}
        if not has_thousandths and not _PER_UNIT.match(figure.after):  # Fuel is priced in parts of a cent.
            return {max(numbers)}
    return numbers


def _numbers(printed: str, text: str) -> set[Decimal]:
    if printed.isalpha():
        return {number for word, number in _IN_WORDS.items() if word == printed.lower()}
    with suppress(InputError):
        return {_notation(text).number(printed)}
    if _TWO_READINGS.fullmatch(printed):
        return figures_in(printed)
    return figures_in(printed) | figures_in(printed.replace(",", ";"))  # No number, but perhaps a list of them.


@lru_cache(maxsize=32)
def _notation(text: str) -> Numbers:
    """The decimal mark that the text's figures prove. The likes of `14.30 Uhr`, `10.03.` and `2.1` prove none."""
    text = unicodedata.normalize("NFKC", text)
    return Numbers(
        figure[0]
        for figure in re.finditer(_DIGITS, text)
        if not (_TIME_OR_DAY.match(text, figure.start()) or _HEADING_OR_LIST.match(text, figure.start()))
    )


def _has_words(quote: str) -> bool:
    """Any word may make a figure negative, as "Discount" or "Gutschrift" does."""
    return any(not currencies_meant(word) for word in re.findall(r"[^\W\d_]{2,}", quote))
