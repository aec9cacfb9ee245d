"""Reading stored decisions, and the reports that they rest on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from adjudica.core import Answers
from adjudica.ledger import long_texts, schema
from adjudica.ledger.cases import load_cases
from adjudica.ledger.database import Ledger
from adjudica.ledger.known_answers import known_answers, last_answer
from adjudica.ledger.records import AGENT_TOOLS, StoredCase
from adjudica.ledger.statements import rows_in

Json = dict[str, Any]

_cases, _decisions, _texts = schema.cases, schema.decisions, schema.texts


@dataclass(frozen=True, slots=True)
class StoredDecision:
    """`record` is the input as it was given, unless its personal text has been `erased`."""

    case_id: str
    name: str
    system: str
    number: int
    setting: str
    evidence: str
    answers_through: int
    record: Any
    erased: bool
    plan: Any
    parts: list[Json]
    outcome: Json


class StoredReports(NamedTuple):
    """One examination, with its verdicts. `words` has its reports, and its claims with their quotes."""

    key: str
    words: Json
    excluded: dict[str, str]
    open_before_recheck: int
    facts: list[Json]
    conflicts: list[Json]


def snapshot(
    ledger: Ledger, system: str, domain: str, references: Iterable[str]
) -> tuple[dict[str, StoredCase], Answers]:
    """What a new decision starts from: these references' cases and all the answers, as of one moment."""
    with ledger.read() as connection:
        cases = load_cases(
            connection, _cases.c.reference, references, _cases.c.system == system, _cases.c.domain == domain
        )
        # A tool call rests on no answer, and must not slow down as the ledger gathers them.
        return cases, last_answer(connection) if system == AGENT_TOOLS else known_answers(ledger, connection)


def decisions_of(ledger: Ledger, case_ids: Iterable[str], *, every: bool) -> list[StoredDecision]:
    """Each case's latest decision, or `every` one. Those of one setting stand together."""
    query = (
        sa.select(_decisions, _cases.c.name, _cases.c.system, _texts.c.body)
        .join(_cases, _cases.c.id == _decisions.c.case_id)
        .outerjoin(_texts, _texts.c.key == _decisions.c.record_text)
        .where(sa.true() if every else _decisions.c.number == _cases.c.number)
        .order_by(_decisions.c.setting, _cases.c.name, _decisions.c.number)
    )
    with ledger.read() as connection:
        rows = list(rows_in(connection, query, _cases.c.id, case_ids))
        records = long_texts.restored(connection, ((row.record_text, row.body) for row in rows))
    return list(map(_decision, rows, records))


def numbered(ledger: Ledger, wanted: Sequence[tuple[str, int]]) -> list[StoredDecision]:
    """The decision with each case id and number."""
    found = {(each.case_id, each.number): each for each in decisions_of(ledger, (id for id, _ in wanted), every=True)}
    return [found[id, number] for id, number in wanted]


def reports_of(ledger: Ledger, evidence: Iterable[str]) -> defaultdict[str, dict[str, StoredReports]]:
    """For each set of evidence, its examinations by role. One that has been erased is left out."""
    links, examinations = schema.evidence, schema.examinations
    query = (
        sa.select(
            links, *examinations.c["role", "excluded", "open_before_recheck", "facts", "conflicts"], _texts.c.body
        )
        .join(examinations, examinations.c.key == links.c.examination)
        .join(_texts, _texts.c.key == links.c.examination)
    )
    found: defaultdict[str, dict[str, StoredReports]] = defaultdict(dict)
    with ledger.read() as connection:
        for row in rows_in(connection, query, links.c.key, evidence):
            found[row.key][row.role] = StoredReports(
                row.examination, row.body, row.excluded, row.open_before_recheck, row.facts, row.conflicts
            )
    return found


def _decision(row: Any, personal_record: Any) -> StoredDecision:
    erased = bool(row.record_text) and personal_record is None
    derived = {"record": personal_record or row.record, "erased": erased}
    return StoredDecision(
        **{name: getattr(row, name) for name in StoredDecision.__slots__ if name not in derived}, **derived
    )


def made_together(ledger: Ledger, case_ids: Iterable[str]) -> list[tuple[str, str]]:
    """Each case with every other listed case of its reference whose latest decision is on the same input."""
    other, its_decision = _cases.alias(), _decisions.alias()
    query = (
        sa.select(_cases.c.id, other.c.id)
        .join_from(_cases, other, (other.c.reference == _cases.c.reference) & (other.c.id != _cases.c.id))
        .join(_decisions, (_decisions.c.case_id == _cases.c.id) & (_decisions.c.number == _cases.c.number))
        .join(its_decision, (its_decision.c.case_id == other.c.id) & (its_decision.c.number == other.c.number))
        .where(other.c.listed, other.c.system == _cases.c.system, its_decision.c.setting == _decisions.c.setting)
    )
    with ledger.read() as connection:
        return [tuple(row) for row in rows_in(connection, query, _cases.c.id, case_ids)]
