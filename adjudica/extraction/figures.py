"""Whether a quote shows a number. Each figure is read where it stands, so a clipped quote hides no part of it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from adjudica.aggregator.validation import occurrences
from adjudica.core import Content, InputError, Money, Support, to_text
from adjudica.extraction.fields import ClassField
from adjudica.extraction.signs import CURRENCY, Sign, sign_of
from adjudica.files.amounts import currencies_meant
from adjudica.files.tables import Numbers
from adjudica.specialists.checks import figures_in

_MARGIN = 80  # Characters on each side of a quote.
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_IN_WORDS = {word: Decimal(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_SCALES = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "lakh": 10**5, "crore": 10**7}
_SCALES |= {"mio": 10**6, "millionen": 10**6, "mrd": 10**9, "milliarden": 10**9, "bn": 10**9}
_PERCENT = ("%", "percent")
_MONEY_SCALES = {"cent": Decimal("0.01"), "cents": Decimal("0.01"), "k": Decimal(10**3), "m": Decimal(10**6)}
_UNIT = re.compile(r"\s?(%|[a-z]+)", re.IGNORECASE)

_DIGITS = r"\d(?:\d|[.,'’](?=\d))*+"
_FIGURE = re.compile(rf"(?:(?<![\w.])\.)?{_DIGITS}|(?<![\w-])(?:{'|'.join(_IN_WORDS)})(?![\w-])", re.IGNORECASE)
_SPACED_FIGURE = re.compile(r"(?<!\d)(?<!\d[.,:/'’-])[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_BINDING_SPACE = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_EURO_AS_MARK = re.compile(r"(?<=\d)€(?=\d\d(?![\d.,]))")  # 12€50
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TIME_OR_DAY = re.compile(r"\d\d?\.\d\d(?:\.| ?(?:[-–]|bis) ?\d\d?\.\d\d|\s?(?:uhr|h|[ap]\.?m)\b)", re.IGNORECASE)
_HEADING_OR_LIST = re.compile(r"\d+[.,]\d(?!\d| ?(?:[%€]|[kcm]?[glm]\b))")

_CURRENCY_BEFORE = re.compile(rf"({CURRENCY}) ?[-–−]?\Z")
_CURRENCY_AFTER = re.compile(r" ?([€£$¥₹]|[A-Z]{3}\b)")
_NEXT_FIGURE = re.compile(rf"[ \t]*(?::|\.{{2,}})?[ \t]*(?:{CURRENCY} ?)?-?[0.,]*[1-9]")
_PER_MEASURE = re.compile(
    r" ?\S{0,3}? ?(?:/|(?:per|pro|je)\b)(?! ?(?:-|night|day|week|mo|y|annum|person|head|nacht|tag|woche|jahr))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Figure:
    """`is_group` if it may be one group of a longer figure, and `is_cut` if the quote leaves out the others."""

    before: str
    printed: str
    after: str
    is_group: bool
    is_cut: bool

    @property
    def unit(self) -> str:
        return match[1].lower() if (match := _UNIT.match(self.after)) else ""

    @property
    def scale(self) -> int | None:
        return _SCALES.get(self.unit.removesuffix("s"))

    def sign(self, field: ClassField) -> Sign:
        return sign_of(self.before, self.printed, self.after, is_count=field.is_whole)

    @property
    def currencies(self) -> set[str]:
        marks = (_CURRENCY_BEFORE.search(self.before), _CURRENCY_AFTER.match(self.after))
        return {code for mark in marks if mark for code in currencies_meant(mark[1])}

    def is_in_another_currency_than(self, currency: str) -> bool:
        """A code between two figures may belong to either."""
        is_shared = re.search(rf"\d ?{CURRENCY} \Z", self.before) or re.match(rf" {CURRENCY} ?\d", self.after)
        return bool(self.currencies) and currency not in self.currencies and not is_shared


def check_number(value: Decimal | Money, quote: str, content: Content, field: ClassField) -> Support:
    """A value that the text may mean, but does not show, is disputed. If it were rejected, its reader would be asked
    again, and might give the other reading, which is no surer.
    """
    number, currency = (value.amount, value.currency) if isinstance(value, Money) else (value, "")
    unshown = f"the quote does not show {to_text(value)}"
    if not number and not figures_in(quote):  # Zero is seldom printed, so words such as "no charge" stand for it.
        is_a_label = all(_NEXT_FIGURE.match(content.text, end) for _, end in occurrences(quote, content.text))
        return Support.contradicted(f"{unshown}: a figure follows it") if is_a_label else Support.undetermined()
    verdict = Support.contradicted(unshown)
    for figure in _figures(quote, content.text):
        numbers = _numbers(figure, currency, content)
        if not any(number.copy_abs() == each * scale for each in numbers for scale in _scales(figure, currency, field)):
            continue
        if fault := _fault(figure, number, currency, field):
            verdict = verdict if verdict.verdict == "disputed" else Support.contradicted(f"{unshown}: {fault}")
        elif doubt := _doubt_about_size(figure, numbers, field) or _doubt_about_sign(figure, number, field):
            verdict = Support.disputed(f"{unshown}: {doubt}")
        else:
            return Support.undetermined()
    return verdict


def _fault(figure: _Figure, number: Decimal, currency: str, field: ClassField) -> str:
    if figure.is_cut:
        return "it may cut a figure that is grouped by spaces, so quote the whole line"
    if currency and figure.is_in_another_currency_than(currency):
        return "the figure is in another currency"
    if number > 0 and not field.is_magnitude and figure.sign(field) == "minus":
        return "the figure has a minus sign"
    return "the field takes no sign" if number < 0 and field.is_unsigned else ""


def _doubt_about_size(figure: _Figure, numbers: set[Decimal], field: ClassField) -> str:
    if field.is_whole and figure.scale is None:
        numbers = {number for number in numbers if number == number.to_integral_value()}
    if _TWO_READINGS.fullmatch(figure.printed) and len(numbers) > 1:
        return f"{figure.printed} reads two ways, and neither the text nor a decimal_mark says which"
    if figure.is_group and not field.is_in_a_row:
        return f"{figure.printed} may be part of a figure that is grouped by spaces"
    return ""


def _doubt_about_sign(figure: _Figure, number: Decimal, field: ClassField) -> str:
    if number < 0 and figure.sign(field) == "plus":
        return "nothing marks the figure as negative"
    if number > 0 and not field.is_magnitude and figure.sign(field) == "credit":
        return "the figure is marked as a credit"
    return ""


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
                wholes = [each for each in spaced if each is not match and each.start() <= left < each.end()]
                around = passage[max(left - _MARGIN, 0) : left], match[0], passage[right : right + _MARGIN]
                yield _Figure(*around, is_group=bool(wholes), is_cut=any(each in cut for each in wholes))


def _scales(figure: _Figure, currency: str, field: ClassField) -> set[Decimal]:
    """What the figure may be multiplied by. `currency` is the one that the reader gave, if any."""
    as_printed, hundredth = Decimal(1), Decimal("0.01")
    if figure.scale:
        return {Decimal(figure.scale)}
    if figure.unit in _PERCENT:
        allowed = {as_printed: not field.is_fraction, hundredth: not field.is_percentage}
        return {scale for scale, is_allowed in allowed.items() if is_allowed and not currency}
    if scale := _MONEY_SCALES.get(figure.unit):
        may_be_a_tax_code = len(figure.unit) == 1 and figure.after[0].isspace()
        return {scale} if currency and not may_be_a_tax_code else {scale, as_printed}
    return {as_printed}


def _numbers(figure: _Figure, currency: str, content: Content) -> set[Decimal]:
    """Without a sign or a scale."""
    printed = figure.printed
    if printed.isalpha():
        return {number for word, number in _IN_WORDS.items() if word == printed.lower()}
    with suppress(InputError):
        return {_notation(content.text, content.hint("decimal_mark")).number(printed)}
    if not _TWO_READINGS.fullmatch(printed):
        return figures_in(printed) | figures_in(printed.replace(",", ";"))  # No number, but perhaps a list of them.
    small, large = sorted(figures_in(printed))
    if figure.unit in _PERCENT and "." in printed:
        return {small}
    currencies = {currency} if currency else figure.currencies
    if not currencies or figure.scale or figure.unit in _MONEY_SCALES:
        return {small, large}
    if any(Money.of(0, code).smallest_coin < Decimal("0.01") for code in currencies):
        return {small} if "." in printed else {small, large}
    return {small, large} if _PER_MEASURE.match(figure.after) else {large}  # Fuel is priced in parts of a cent.


@lru_cache(maxsize=32)
def _notation(text: str, decimal_mark: str | None) -> Numbers:
    """The decimal mark that the text's figures prove. The likes of `14.30 Uhr`, `10.03.` and `2.1` prove none."""
    text = unicodedata.normalize("NFKC", text)
    figures = [
        figure[0]
        for figure in re.finditer(_DIGITS, text)
        if not (_TIME_OR_DAY.match(text, figure.start()) or _HEADING_OR_LIST.match(text, figure.start()))
    ]
    return Numbers([*figures, f"0{decimal_mark}50"] if decimal_mark else figures)
