"""What the text around a figure shows of its sign."""

import re
from typing import Literal

from adjudica.core import CURRENCIES

Sign = Literal["minus", "credit", "deduction", "plus"]
"""A `credit` is marked as in accounts. A `deduction` has no mark, but its caption says that it comes off."""

CURRENCY = r"(?:[A-Z]{0,2}[€£$¥₹]|\b[A-Z]{3})"
_UNIT = rf"(?:{CURRENCY}|Rs\.?|[Kk]r\.?)"

_MINUS_SIGNS = (
    r"""(?:(?<![^\s(\[:=|;,"'>*€£$¥₹])|(?<=\.\.))[-–‐]""",
    r"(?<![\w/])[−▲△] ?",
    rf"(?:[:=] |(?<!\d)(?<!\d ){CURRENCY} ?)- ?",
)
_MINUS = re.compile(rf"(?:{'|'.join(_MINUS_SIGNS)})(?:{_UNIT} ?)?\Z")
_BULLET_OR_RANGE = re.compile(r"(?:^[-–](?=\d+ [A-Za-z][a-z])|(?<![\d.,])\d+ [-–](?=\d+(?![.,]?\d)))", re.MULTILINE)

_ENDS_A_CELL = rf"(?=[ \t]*(?:[\r\n\f|;]|\Z)|[ \t]+(?:{_UNIT} ?)?[-(]?(?:{_UNIT} ?)?\d| ?{_UNIT}(?![a-z]))"
_CR = re.compile(rf" ?(?:{_UNIT} ?)?C[Rr]\b")
_MINUS_AFTER = re.compile(rf"(?: ?{_UNIT})?[-–−]{_ENDS_A_CELL}")
_REST_OF_A_RANGE = re.compile(rf"(?: ?{_UNIT})?[-–−](?:{_UNIT} ?)?\d|[-–−] \d+(?![.,]?\d)")
_OPENS = re.compile(rf"\( ?(?:{_UNIT} ?)?\Z")
_CLOSES_A_CELL = re.compile(rf" ?(?:{_UNIT} ?)?\)%?{_ENDS_A_CELL}")
_CONVERTED = re.compile(rf"(?:\d ?({CURRENCY})|({CURRENCY}) ?\d[\d.,']*) \(({CURRENCY})? ?\Z")
_CENTS = re.compile(r"[.,]\d\d\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")

_COMES_OFF = (
    "discount|rebate|refund|credit|credit note|deduction|reduction|coupon|voucher|withdrawal|loss|deficit|minus|"
    "negative|rabatt|nachlass|skonto|gutschrift|erstattung|abzug|remise|réduction|rabais|avoir|remboursement|"
    "sconto|rimborso|descuento|reembolso|desconto|korting"
)
_DEDUCTION_BEFORE = re.compile(
    rf"^(?:less|minus|abzüglich|abzgl)\b|\b(?:{_COMES_OFF})s?(?: (?:amount|total|applied|due))?(?: (?:of|is|was))?$"
)
_DEDUCTION_AFTER = re.compile(
    rf" ?%? ?(?:{_UNIT} )?(?i:off|below zero|{_COMES_OFF})[ \t]*(?:[.,;](?!\.)|[\r\n\f]|\Z)(?![ \t]*\d)"
)
_BALANCE = re.compile(
    r"(?<!^)\b(?:less|minus|abzüglich|abzgl)\b(?!$)|\b(?:after|before|with|without|no|net of|incl\w*|excl\w*|"
    r"by|paid|payment|available|nach|vor|mit|ohne|inkl|après|avant|avec|sans|hors|dopo|con|senza|sin|com|sem|después|antes|na|met|zonder)\b"
)
_ASIDE = re.compile(r"\([^()\n]*\)|\d[\d.,]* ?%")
_WORD = re.compile(r"[^\W\d_]+")


def sign_of(before: str, printed: str, after: str, *, is_count: bool) -> Sign:
    if _has_minus(before, printed, after):
        return "minus"
    if _CR.match(after) or _has_minus_after(after) or _is_in_brackets(before, printed, after, is_count):
        return "credit"
    return "deduction" if _is_named_a_deduction(before, after) else "plus"


def _has_minus(before: str, printed: str, after: str) -> bool:
    """Beyond doubt, which the dash of `A-50`, `10-50` or `Total - 50` is not."""
    dashes = _BULLET_OR_RANGE.finditer(before + printed + after)
    return bool(_MINUS.search(before)) and all(dash.end() != len(before) for dash in dashes)


def _has_minus_after(after: str) -> bool:
    return bool(_MINUS_AFTER.match(after)) and not _REST_OF_A_RANGE.match(after)


def _is_in_brackets(before: str, printed: str, after: str, is_count: bool) -> bool:
    """As accounts print a credit, and not as an aside: a count, a year, a conversion or a sum within a sentence."""
    if not _OPENS.search(before) or _YEAR.fullmatch(printed) or (is_count and printed.isalnum()):
        return False
    if before.endswith("(") and after.startswith(")") and _CENTS.search(printed):
        return True
    return bool(_CLOSES_A_CELL.match(after)) and not _is_a_conversion(before, after)


def _is_a_conversion(before: str, after: str) -> bool:
    """`100.00 USD (92.00 EUR)`"""
    if not (converted := _CONVERTED.search(before)):
        return False
    inside = converted[3] or after.partition(")")[0].strip()
    return inside not in ("", converted[1] or converted[2])


def _is_named_a_deduction(before: str, after: str) -> bool:
    """`Loyalty discount 5.00` and `5.00 off` are. `Total after discount 45.00` and `Refund fee 5.00` are not."""
    caption = _caption(before)
    is_named = _DEDUCTION_BEFORE.search(caption) or _DEDUCTION_AFTER.match(after)
    return bool(is_named) and not _BALANCE.search(caption)


def _caption(before: str) -> str:
    """The words since the last figure that has any, on the figure's line or else alone on the line above."""
    *above, line = re.split(r"[\r\n\f]+", _ASIDE.sub(" ", before))
    cells = re.split(r"\d", line)
    if above and len(cells) == 1 and not re.search(r"\d", above[-1]):
        cells.insert(0, above[-1])
    captions = (" ".join(word for word in _WORD.findall(cell) if word not in CURRENCIES) for cell in reversed(cells))
    return next(filter(None, captions), "").lower()
