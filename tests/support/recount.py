"""The dashboard's figures, counted case by case from exported audit rows. It shares no code with the rollups."""

from collections import defaultdict
from datetime import date, datetime
from decimal import Decimal
from itertools import permutations

import sqlalchemy as sa

from adjudica.ledger import schema
from adjudica.ledger.audit import export_case

COUNTS = ("cases", "conflict", "unresolved", "asked", "escalated", "automatic")
COUNTS += ("rechecked", "recheck_settled", "unavailable", "reviewed", "overridden", "waiting", "awaiting", "rejected")


class Recount:
    """`models` has the model of each route that fails without naming one."""

    def __init__(self, ledger, models):
        with ledger.read() as connection:
            keys = connection.scalars(sa.select(schema.cases.c.id)).all()
            self._answers = {row.question: row for row in connection.execute(sa.select(schema.answers))}
        self._exports, self._models = [export_case(ledger, key) for key in keys], models
        self._listed = [(each, list(self._happenings(each))) for each in self._exports if each["case"]["listed"]]

    def cases(self, filter):
        """The keys of the cases in each count."""
        found = {name: set() for name in COUNTS}
        for export, happenings in self._listed:
            case = export["case"]
            own = {what for what, about in happenings if about is not None and _concerns(filter, about)}
            own |= {"asked"} if own & {"escalated", "reviewed"} else set()
            own |= {"waiting"} if "escalated" in own else set()
            if own and _within(filter, case["opened_at"], case):
                for name in {"cases", *own, *(what for what, about in happenings if about is None)}:
                    found[name].add(case["id"])
        return found

    def waits(self, filter):
        """Since when each waiting case has waited."""
        waiting = self.cases(filter)["escalated"]
        return [
            min(datetime.fromisoformat(q["opened_at"]) for q in export["questions"] if q["id"] in _open(export))
            for export in self._exports
            if export["case"]["id"] in waiting
        ]

    def money(self, filter):
        """The sum for each system, currency and state."""
        sums, states = (
            defaultdict(Decimal),
            {"ready": "unsent", "approved": "unsent", "awaiting": "awaiting", "rejected": "rejected"},
        )
        for export in self._exports:
            case = export["case"]
            found = [
                ("paid" if row["action"]["payment"] else "charged", row["amount"], row["at"])
                for row in export["operations"]
                if row["state"] == "done"
            ]
            found += [
                ("held" if _is_held(row, export) else states[row["state"]], row["due"], case["opened_at"])
                for row in export["actions"]
                if case["listed"] and row["state"] in states and row["action"]["payment"]
            ]
            for state, money, at in found:
                if money and _within(filter, at, case):
                    sums[case["system"], money["currency"], state] += Decimal(money["amount"])
        return sums

    def readings(self, filter):
        """Every reading that was made, once, under the run that first stored it."""
        stored = {}
        decisions = [(decision, export) for export in self._exports for decision in export["decisions"]]
        for decision, export in sorted(decisions, key=lambda pair: pair[0]["at"]):
            for examination in _examinations(export, decision):
                stored.setdefault(examination["key"], (examination, export["case"]))
        return [
            report | {"cost": Decimal(report["cost"])}
            for examination, case in stored.values()
            for report in examination["reports"]
            if not report["cached"]
            and _within(filter, examination["at"], case)
            and _concerns(filter, self._read(examination, [report], []))
        ]

    def _happenings(self, export):
        """Pairs of a count and what it concerned, which is None for the whole case."""
        case, decision, waits = export["case"], export["decisions"][-1], _open(export)
        examinations = _examinations(export, decision)
        read = {fact["question"]: (e, fact) for e in examinations for fact in e["facts"] if "question" in fact}
        asked = {fact["question"]: fact["fact"] for e in examinations for fact in e["facts"] if "question" in fact}
        for twin in (each for each in self._exports if each["case"]["name"] == case["name"]):
            asked |= {e["detail"]["question"]: e["detail"]["fact"] for e in twin["events"] if e["kind"] == "answered"}
        used = [q for q in asked if q in self._answers and self._answers[q].number <= decision["answers_through"]]
        kinds = {event["kind"] for event in export["events"]}
        states = {row["state"] for row in export["actions"]}
        awaiting = "awaiting" in states and not case["obstacle"]
        whole = {
            "automatic": not (waits or used or awaiting or kinds & {"approved", "rejected"} or "rejected" in states),
            "awaiting": awaiting,
            "waiting": awaiting,
            "rejected": "rejected" in states,
            "reviewed": kinds & {"approved", "rejected"},
            "overridden": "rejected" in kinds,
        }
        yield from ((name, None) for name, holds in whole.items() if holds)
        yield "cases", {}
        for examination in examinations:
            yield from self._examined(examination)
        for name, questions in (("escalated", waits), ("reviewed", {q: asked[q] for q in used})):
            for question, fact in questions.items():
                yield from self._questioned(name, *read[question]) if question in read else [(name, {"fact": [fact]})]

    def _examined(self, examination):
        facts, reports = [fact["fact"] for fact in examination["facts"]], examination["reports"]
        yield "cases", self._read(examination, reports, facts)
        if failed := [report for report in reports if report["status"] == "unavailable"]:
            yield "unavailable", self._read(examination, failed, facts)
        if again := [report for report in reports if report["recheck"]]:
            left = [fact["fact"] for fact in examination["facts"] if "question" in fact]
            won = [
                fact["fact"]
                for fact in examination["facts"]
                if "question" not in fact and any(claim["recheck"] for claim in _valid(examination, fact))
            ]
            yield "rechecked", self._read(examination, again, left + won)
            if len(left) < examination["open_before_recheck"]:
                yield "recheck_settled", self._read(examination, [r for r in again if r not in failed], won)
        for conflict in examination["conflicts"]:
            yield "conflict", _claimed(examination, [examination["claims"][n] for n in conflict["claims"]])
        valid = [claim for claim in examination["claims"] if claim["status"] != "rejected"]
        for one, other in permutations(valid, 2):
            if all(one[name] == other[name] for name in ("fact", "scope", "document", "version")):
                pair = {"specialist": [examination["specialist"]], "fact": [one["fact"]]}
                pair |= {"model": [one["responder"]], "against": [other["responder"]]}
                yield "cases" if one["value"] == other["value"] else "conflict", pair

    def _questioned(self, name, examination, fact):
        key = [fact[part] for part in ("fact", "scope", "document")]
        disputed = [
            examination["claims"][n]
            for conflict in examination["conflicts"]
            if [conflict[part] for part in ("fact", "scope", "document")] == key and not conflict["resolved_by"]
            for n in conflict["claims"]
        ]
        if disputed:
            yield name, _claimed(examination, disputed)
        else:
            own = {d["key"] for d in examination["documents"] if fact["document"] in ("", d["id"])}
            yield name, self._read(examination, [r for r in examination["reports"] if r["document"] in own], key[:1])
        if name == "escalated" and disputed:
            yield "unresolved", _claimed(examination, disputed)
        given = [claim["value"] for claim in _valid(examination, fact)]
        if (
            name == "reviewed"
            and given
            and not any(str(v) in str(self._answers[fact["question"]].value) for v in given)
        ):
            yield "overridden", _claimed(examination, _valid(examination, fact))

    def _read(self, examination, reports, facts):
        labels = {document["key"]: _label(document["id"], document["version"]) for document in examination["documents"]}
        return {
            "specialist": [examination["specialist"]],
            "fact": facts,
            "model": [report["responder"] or self._models[report["route"]] for report in reports],
            "document": [labels[report["document"]] for report in reports],
        }


def _claimed(examination, claims):
    about = defaultdict(list, specialist=[examination["specialist"]])
    for claim in claims:
        about["fact"].append(claim["fact"])
        about["model"].append(claim["responder"])
        about["document"].append(_label(claim["document"], claim["version"]))
    return about


def _valid(examination, fact):
    return [
        claim
        for claim in examination["claims"]
        if claim["status"] != "rejected"
        and (claim["fact"], claim["scope"]) == (fact["fact"], fact["scope"])
        and fact["document"] in ("", claim["document"])
    ]


def _label(id, version):
    return id + ("" if version == "1" else f" version {version}")


def _is_held(action, export):
    earlier = (row for row in export["actions"] if row["position"] < action["position"])
    is_behind = any(row["state"] == "rejected" and not row["action"]["payment"] for row in earlier)
    return is_behind and action["state"] in ("ready", "approved")


def _open(export):
    return {fact["question"]: fact["fact"] for part in export["decisions"][-1]["parts"] for fact in part["open"]}


def _examinations(export, decision):
    keys = {link["examination"] for link in export["evidence"] if link["key"] == decision["evidence"]}
    return [examination for examination in export["examinations"] if examination["key"] in keys]


def _concerns(filter, about):
    wanted = {name: getattr(filter, name) for name in ("specialist", "fact", "model", "against", "document")}
    same_kind = ("against" in about) == bool(filter.against)
    return same_kind and all(value in about.get(name, ()) for name, value in wanted.items() if value)


def _within(filter, time, case):
    time = datetime.fromisoformat(time)
    return (
        (filter.since or date.min) <= time.date() <= (filter.until or date.max)
        and filter.hour in (None, time.hour)
        and filter.domain in ("", case["domain"])
        and filter.system in ("", case["system"])
    )
