"""Templates, which need no server. Every one is autoescaped, and a name that is not defined is an error."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import jinja2

from adjudica.core import Money
from adjudica.ledger import Question

_HERE = Path(__file__).parent
STATIC = _HERE / "static"
STYLESHEET = (STATIC / "style.css").read_text(encoding="utf-8")


def count(number: int, noun: str = "", plural: str = "") -> str:
    """`1,200`, or with a noun `1 case` and `1,200 cases`."""
    word = noun if number == 1 or not noun else plural or f"{noun}s"
    return f"{number:,} {word}".rstrip()


def when(moment: datetime | str) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{moment.astimezone(UTC):%d %b %Y %H:%M} UTC"


def money(amounts: Iterable[Money | None]) -> str:
    return " + ".join(f"{each.amount:,f} {each.currency}" for each in amounts if each)


def stake(question: Question) -> str:
    """Its money, which is no bound on the cases that have no figure."""
    if question.cases_with_money == question.cases or not question.money:
        return money(question.money)
    return f"{money(question.money)} (in {question.cases_with_money:,} of its {question.cases:,} cases)"


def words(name: str) -> str:
    return name.replace("_", " ")


def scoped(name: str) -> str:
    """A fact that may have a scope: `spent_on:meals` is `spent on: meals`."""
    return words(name).replace(":", ": ")


def readable_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader([_HERE / "templates", _HERE / "dashboard" / "templates"]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(
    count=count, when=when, money=money, stake=stake, words=words, scoped=scoped, readable_json=readable_json
)
templates.globals.update(stylesheet=STYLESHEET)
