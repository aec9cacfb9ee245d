"""Each listed case's profiles, from its latest decision and what reviewers have done."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from adjudica.core import EMBEDDED, StoredValue, Value, digest, to_json
from adjudica.ledger import schema
from adjudica.ledger.figures.cells import Cell, Flag, Mark, document_cells, hour_of, reader_cells, shaped
from adjudica.ledger.figures.marks import WAITS, Examined
from adjudica.ledger.figures.money import dues_of, open_actions
from adjudica.ledger.figures.reasons import reason_of
from adjudica.ledger.queue import STANDS
from adjudica.ledger.statements import rows_in, unindexed

_VALUE: TypeAdapter[Value | None] = TypeAdapter(StoredValue | None)
_RULINGS = {"approved": Flag.reviewed, "rejected": Flag.reviewed | Flag.overridden}
_cases, _decisions, _events, _questions = schema.cases, schema.decisions, schema.events, schema.questions

_Facts = frozenset[tuple[str, str]]
"""Questions, each with its fact."""


class _Case(NamedTuple):
    """Quicker to read than the driver's row."""

    id: str
    name: str
    domain: str
    system: str
    opened_at: datetime
    evidence: str
    status: str
    run: str
    answers_through: int


def route_models(connection: sa.Connection, run: str) -> dict[str, str]:
    registry = connection.execute(sa.select(schema.runs.c.registry).filter_by(id=run)).scalar_one()
    return {name: EMBEDDED.get(route["provider"], route["model"]) for name, route in registry["routes"].items()}


class Profiles:
    def __init__(self, connection: sa.Connection, case_ids: Sequence[str]) -> None:
        self._connection = connection
        latest = (_decisions.c.case_id == _cases.c.id) & (_decisions.c.number == _cases.c.number)
        own = _cases.c["id", "name", "domain", "system", "opened_at", "evidence", "status"]
        query = sa.select(*own, *_decisions.c["run", "answers_through"]).join_from(_cases, _decisions, latest)
        self._cases = list(map(_Case._make, rows_in(connection, query.where(_cases.c.listed), _cases.c.id, case_ids)))
        self._load_examinations()
        self._load_reviews()
        self._actions = open_actions(connection, (case.id for case in self._cases))
        self._cells: dict[int, Callable[[], dict[Cell, int]]] = {}
        self._profiles = cache(self._profiles_of)

    def standings(self) -> Iterator[dict[str, Any]]:
        for case in self._cases:
            waits = self._waits.get(case.id, ())
            answered = self._answered.get((case.domain, case.name), ())
            actions = self._actions.get(case.id, ())
            awaiting = [int(action.opened_at.timestamp()) for action in actions if action.state == "awaiting"]
            whole = self._rulings.get(case.id, 0)
            for action in actions:
                whole |= _flags_of(action.state, action.policy, case.system)
            readers, documents = self._profiles(
                case.evidence,
                case.run,
                case.answers_through,
                frozenset([(wait.question, wait.fact) for wait in waits]),
                frozenset(answered),
                whole,
            )
            yield {
                "case_id": case.id,
                "hour": hour_of(case.opened_at),
                "domain": case.domain,
                "system": case.system,
                "readers": readers,
                "documents": documents,
                "waiting_since": int(min(wait.opened_at for wait in waits).timestamp()) if waits else None,
                "awaiting_since": min(awaiting) if awaiting else None,
                "dues": dues_of(actions) if actions else None,
            }

    def new_traits(self) -> list[dict[str, Any]]:
        """The rows of those profiles of the standings that the ledger has not seen before."""
        profile = schema.traits.c.profile
        known = {row.profile for row in rows_in(self._connection, sa.select(profile).distinct(), profile, self._cells)}
        new = {key: cells() for key, cells in self._cells.items() if key not in known}
        return [
            {"profile": key, "shape": shape, **cell._asdict(), "flags": cells[cell]}
            for key, cells in new.items()
            for shape, cell in shaped(cells)
        ]

    def _profiles_of(
        self, evidence: str, run: str, through: int, waits: _Facts, answered: _Facts, approvals: int
    ) -> tuple[int, int]:
        examinations = [self._examined(key, run) for key in self._evidence.get(evidence, ())]
        asked = {question: examined for examined in examinations for question in examined.questions}
        marks = {mark for examined in examinations for mark in examined.marks}
        for question, fact in waits:
            marks.update(asked[question].waiting_on(question) if question in asked else [_bare(WAITS, fact)])
        facts = dict(answered)
        used = [q for q in {*asked, *facts} if q in self._answers and self._answers[q][0] <= through]
        for question in used:
            value = self._answers[question][1]
            own = asked[question].answered(question, value) if question in asked else None
            marks.update(own or [_bare(Flag.reviewed, facts[question])])
        automatic = not (waits or used or approvals)
        whole = int(Flag.cases | approvals | (Flag.automatic if automatic else 0))
        readers = sorted({mark._replace(documents=()) for mark in marks})
        documents = sorted({Mark(mark.flags, documents=mark.documents) for mark in marks if mark.documents})
        return self._name(reader_cells, readers, whole), self._name(document_cells, documents, whole)

    def _name(self, cells: Callable[[Iterable[Mark], int], dict[Cell, int]], marks: list[Mark], whole: int) -> int:
        key = int(digest(cells is reader_cells, marks, whole), 16) >> 65
        self._cells[key] = partial(cells, marks, whole)
        return key

    def _load_examinations(self) -> None:
        connection, links, table = self._connection, schema.evidence, schema.examinations
        self._evidence: defaultdict[str, list[str]] = defaultdict(list)
        for link in rows_in(connection, sa.select(links), links.c.key, (case.evidence for case in self._cases)):
            self._evidence[link.key].append(link.examination)
        keys = (key for each in self._evidence.values() for key in each)
        self._rows = {row.key: row._mapping for row in rows_in(connection, sa.select(table), table.c.key, keys)}
        models = cache(partial(route_models, connection))
        self._examined = cache(lambda key, run: Examined(self._rows[key], models(run)))

    def _load_reviews(self) -> None:
        connection, waits, answers = self._connection, schema.waits, schema.answers
        self._waits: defaultdict[str, list[Any]] = defaultdict(list)
        query = sa.select(waits, *_questions.c["fact", "opened_at"]).join(
            _questions, _questions.c.id == waits.c.question
        )
        for row in rows_in(connection, query, waits.c.case_id, (c.id for c in self._cases if c.status != "decided")):
            self._waits[row.case_id].append(row)

        # An answer given in the sandbox holds for the real case, which has the same name.
        self._answered: defaultdict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self._rulings: defaultdict[str, int] = defaultdict(int)
        query = (
            sa.select(*_cases.c["id", "domain", "name"], *_events.c["kind", "detail"])
            .join_from(_cases, _events, _events.c.case_id == _cases.c.id)
            .where(unindexed(_events.c.kind).in_(("answered", *_RULINGS)))
        )
        for row in rows_in(connection, query, _cases.c.name, (case.name for case in self._cases)):
            if row.kind == "answered":
                self._answered[row.domain, row.name].append((row.detail["question"], row.detail["fact"]))
            else:
                self._rulings[row.id] |= _RULINGS[row.kind]

        questions = [question for each in self._answered.values() for question, _ in each]
        questions += (fact["question"] for row in self._rows.values() for fact in row["facts"] if "question" in fact)
        self._answers = {
            row.question: (row.number, _as_claimed(row.value))
            for row in rows_in(connection, sa.select(answers).where(STANDS), answers.c.question, questions)
        }


@lru_cache(maxsize=1024)  # A storm's actions share a few reasons.
def _flags_of(state: str, policy: str, system: str) -> int:
    if state == "awaiting":
        return int(Flag.waiting | Flag.awaiting | reason_of(policy, system))
    return int(Flag.rejected) if state == "rejected" else 0


def _bare(flag: Flag, fact: str) -> Mark:
    """For a question that a decision asks, and no specialist."""
    return Mark(int(Flag.asked | flag), facts=(fact,))


def _as_claimed(stored: Any) -> Any:
    value = _VALUE.validate_python(stored)
    return None if value is None else to_json(value)
