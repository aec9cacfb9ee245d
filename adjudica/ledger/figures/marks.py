"""What a stored examination says of the cases that rest on it. Pure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import combinations
from typing import Any

from adjudica.ledger.figures.cells import OWNED_BY, Flag, Mark
from adjudica.ledger.records import ERASED

Row = Mapping[str, Any]

WAITS = Flag.waiting | Flag.escalated
_ISSUED_TO_MANY = ("policy", "certificate")


class Examined:
    """A row of `examinations`. `models` has each route's model, which names a reading that nobody answered."""

    def __init__(self, row: Row, models: Mapping[str, str]) -> None:
        self._row, self.specialist = row, row["specialist"]
        labels = {document["key"]: document_name(document, row) for document in row["documents"]}
        self._documents = {(each["id"], each["version"]): labels[each["key"]] for each in row["documents"]}
        self.reports = [
            report
            | {"model": report["responder"] or models.get(report["route"]) or report["route"]}
            | {"document": labels[report["document"]]}
            for report in row["reports"]
        ]
        self._standing = [claim for claim in row["claims"] if claim["status"] != "rejected"]
        self.questions = {fact["question"]: fact for fact in row["facts"] if "question" in fact}

    @cached_property
    def marks(self) -> frozenset[Mark]:
        """Those that are the same for every case."""
        facts = [fact["fact"] for fact in self._row["facts"]]
        marks = {self._of_reports(Flag.cases, facts, self.reports), *self._rechecks(), *self._comparisons()}
        if failed := [report for report in self.reports if report["failure"]]:
            marks.add(self._of_reports(Flag.unavailable, facts, failed))
        marks.update(self._of_conflict(Flag.conflict, conflict) for conflict in self._row["conflicts"])
        return frozenset(marks)

    def waiting_on(self, question: str) -> Iterator[Mark]:
        fact = self.questions[question]
        yield self._of_question(Flag.asked | WAITS, fact)
        yield from (self._of_conflict(Flag.unresolved, conflict) for conflict in self._unsettled(fact))

    def answered(self, question: str, value: Any) -> Iterator[Mark]:
        fact = self.questions[question]
        yield self._of_question(Flag.asked | Flag.reviewed, fact)
        claims = [claim for claim in self._standing if _is_about(claim, fact) and claim["value"] != ERASED]
        if claims and not any(_plain(claim["value"]) == _plain(value) for claim in claims):
            yield self._of_claims(Flag.reviewed | Flag.overridden, fact["fact"], claims)

    def _rechecks(self) -> Iterator[Mark]:
        if not (reports := [report for report in self.reports if report["recheck"]]):
            return
        # The trail counts the facts that were open before, and does not name them.
        heard = [claim for claim in self._standing if claim["recheck"]]
        settled = [f["fact"] for f in self._row["facts"] if "rule" in f and any(_is_about(c, f) for c in heard)]
        yield self._of_reports(Flag.rechecked, [*settled, *(fact["fact"] for fact in self.questions.values())], reports)
        if len(self.questions) < self._row["open_before_recheck"]:
            yield self._of_reports(Flag.recheck_settled, settled, [r for r in reports if not r["failure"]])

    def _comparisons(self) -> Iterator[Mark]:
        """Each two models that gave the same fact from the same document."""
        said: defaultdict[tuple[str, ...], dict[str, set[str]]] = defaultdict(dict)
        for claim in self._standing:
            said[_matter(claim)].setdefault(claim["responder"], set()).add(str(_plain(claim["value"])))
        disputed = {_matter(self._claims(c)[0]) for c in self._row["conflicts"] if c["between"] == "readers"}
        for matter, values in said.items():
            for one, other in combinations(sorted(values), 2):
                differ = matter in disputed and (values[one] != values[other] or ERASED in values[one])
                yield Mark(int(Flag.conflict) if differ else 0, self.specialist, matter[:1], pair=(one, other))

    def _unsettled(self, fact: Row) -> list[Row]:
        key = fact["fact"], fact["scope"], fact["document"]
        return [
            c for c in self._row["conflicts"] if (c["fact"], c["scope"], c["document"]) == key and not c["resolved_by"]
        ]

    def _claims(self, conflict: Row) -> list[Row]:
        return [self._row["claims"][position] for position in conflict["claims"]]

    def _of_question(self, flags: int, fact: Row) -> Mark:
        """A question is put down to the claims in conflict or, without any, to all that was read for the fact."""
        if claims := [claim for conflict in self._unsettled(fact) for claim in self._claims(conflict)]:
            return self._of_claims(flags, fact["fact"], claims)
        own = {name for (id, _), name in self._documents.items() if fact["document"] in ("", id)}
        reports = [report for report in self.reports if report["document"] in own]
        mark = self._of_reports(flags, [fact["fact"]], reports)
        return mark._replace(documents=mark.documents or _names(own))

    def _of_conflict(self, flags: int, conflict: Row) -> Mark:
        return self._of_claims(flags, conflict["fact"], self._claims(conflict))

    def _of_claims(self, flags: int, fact: str, claims: Collection[Row]) -> Mark:
        cited = ((claim["document"], claim["version"]) for claim in claims)
        documents = _names(self._documents.get(each) or edition_name(*each) for each in cited)
        return Mark(int(flags), self.specialist, (fact,), _names(claim["responder"] for claim in claims), documents)

    def _of_reports(self, flags: int, facts: Iterable[str], reports: Collection[Row]) -> Mark:
        models, documents = (_names(report[name] for report in reports) for name in ("model", "document"))
        return Mark(int(flags), self.specialist, _names(facts), models, documents)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names) - {""}))


def document_name(document: Row, examination: Row) -> str:
    """A claimant names their own documents, so forty may each have an `inv-1`. Those go by their subjects too."""
    name = edition_name(document["id"], document["version"])
    is_of_one_case = examination["personal"] and examination["subject"] and document["kind"] not in _ISSUED_TO_MANY
    has_own_name = document["id"] != document["kind"]  # All messages are called `message`, and count as one.
    return f"{name}{OWNED_BY}{examination['subject']}" if is_of_one_case and has_own_name else name


def edition_name(id: str, version: str) -> str:
    return id if version == "1" else f"{id} version {version}"


def _matter(claim: Row) -> tuple[str, ...]:
    return claim["fact"], claim["scope"], claim["document"], claim["version"]


def _is_about(claim: Row, fact: Row) -> bool:
    same = (claim["fact"], claim["scope"]) == (fact["fact"], fact["scope"])
    return same and fact["document"] in ("", claim["document"])


def _plain(value: Any) -> Any:
    """52 and 52.00 are one number."""
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    try:
        return Decimal(value).normalize() if isinstance(value, str) else value
    except InvalidOperation:
        return value
