"""The names that a filter can give."""

from dataclasses import replace

import sqlalchemy as sa

from adjudica.core import InputError
from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.figures.backlog import counted
from adjudica.ledger.figures.cells import Cell
from adjudica.ledger.figures.records import Filter

CHOSEN_NAMES = ("domain", "system", "specialist", "fact", "model")
"""Those with few enough values to choose from."""

_DOCUMENTS_NAMED = 10
_tallies = schema.tallies


def known_names(ledger: Ledger) -> dict[str, list[str]]:
    with counted(ledger) as connection:
        return {name: choices(connection, name) for name in CHOSEN_NAMES}


def choices(connection: sa.Connection, name: str) -> list[str]:
    shape = name if name in Cell._fields else ""
    query = sa.select(_tallies.c[name]).distinct().where(_tallies.c.shape == shape, _tallies.c.cases > 0)
    found = set(connection.scalars(query))
    if not shape:  # What was paid stays, even when no case does.
        sums = schema.money
        found.update(connection.scalars(sa.select(sums.c[name]).where(sums.c.shape == "", sums.c.payments > 0)))
    return sorted(found)


def as_known(ledger: Ledger, filter: Filter) -> Filter:
    """The filter with each name as the ledger spells it. A name that it does not know is an `InputError`."""
    with counted(ledger) as connection:
        if filter.document:
            _require_document(connection, filter.document)
        given = {name: value for name in CHOSEN_NAMES if (value := getattr(filter, name))}
        known = {name: _among(choices(connection, name), name, value) for name, value in given.items()}
    return replace(filter, **known)  # type: ignore[arg-type]


def _among(known: list[str], name: str, value: str) -> str:
    if value in known:
        return value
    for each in known:
        if _loosely(each) == _loosely(value):
            return each
    raise _unknown(name, value, known)


def _loosely(name: str) -> list[str]:
    return name.casefold().replace("_", " ").split()


def _require_document(connection: sa.Connection, document: str) -> None:
    name = _tallies.c.document
    names = sa.select(name).distinct().where(_tallies.c.shape == "document", _tallies.c.cases > 0)
    if connection.scalar(names.where(name == document)) is None:
        names = names.order_by(name).limit(_DOCUMENTS_NAMED)
        alike = connection.scalars(names.where(name.istartswith(document, autoescape=True))).all()
        raise _unknown("document", document, list(alike or connection.scalars(names)))


def _unknown(name: str, value: str, known: list[str]) -> InputError:
    fix = f"Use one such as: {', '.join(known)}" if name == "document" else f"Use one of: {', '.join(known)}"
    return InputError(f"the ledger's cases have no {name} {value!r}", fix=fix if known else "Leave it out")
