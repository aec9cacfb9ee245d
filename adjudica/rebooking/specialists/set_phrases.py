"""A check on requests. A message that is one set phrase and nothing else can name no other flight or day."""

import re
from datetime import date, timedelta

from adjudica.core import Content, Finding, Support
from adjudica.rebooking.specialists.request.checks import support as support_by_quote
from adjudica.specialists import find_dates

_SET_PHRASE = re.compile(
    r"(?:please )?(?:rebook|book|move|put) (?:me|us)"
    r"(?: (?:on|onto|to) (?:flight )?(?P<carrier>[a-z]{2})0*(?P<number>\d{1,4}))?"
    r"(?:(?: on| to| for)? (?P<day>today|tomorrow|\d\d? [a-z]+))?"
    r"(?: instead)?(?:,? please)?[.!]?(?: thanks?(?: you)?[.!]?)?"
)
_DAYS_FROM_NOW = {"today": 0, "tomorrow": 1}
_DAYS_AHEAD = 60


def support(finding: Finding, content: Content) -> Support:
    if finding.value == _named(content).get(finding.fact):
        return Support.supported(by="set phrase", exclusive=True)
    return support_by_quote(finding, content)


def _named(content: Content) -> dict[str, str | date | None]:
    if not (phrase := _SET_PHRASE.fullmatch(" ".join(content.text.lower().split()))):
        return {}
    day = phrase["day"] and _day_named(phrase["day"], content.hint("sent_on"))
    if phrase["day"] and not day:
        return {}
    return {"flight": phrase["carrier"] and phrase["carrier"].upper() + phrase["number"], "travel_date": day}


def _day_named(words: str, sent_on: str | None) -> date | None:
    """A date without a year is certain only if it is soon after the message."""
    if not sent_on:
        return None
    sent = date.fromisoformat(sent_on)
    if words in _DAYS_FROM_NOW:
        return sent + timedelta(days=_DAYS_FROM_NOW[words])
    day = next((mention.day for mention in find_dates(words, near=sent)), None)
    return day if day and 0 <= (day - sent).days < _DAYS_AHEAD else None
