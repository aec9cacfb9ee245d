"""Earning and losing standing on the command line, with a loopback route and a scripted reviewer."""

import json
import re
from pathlib import Path

import pytest

from tests.support import claims
from tests.support.bedrock import DENIED, FakeBedrock, answer, claim
from tests.support.commands import adjudica, json_lines
from tests.support.disruptions import Desk, booking, flight
from tests.support.registries import hosted, write_registry

CAUSES = {"pump": "technical", "pilot": "crew"}


def truth(text):
    return CAUSES[re.search("pump|pilot", text)[0]]


class Airline:
    """Each flight is late, with a remark of its own. The models in `drifted` blame the weather."""

    def __init__(self, bedrock):
        self.bedrock, self.drifted, self._flown = bedrock, set(), 0
        bedrock.script("a", self._read)
        bedrock.script("next", self._read)
        self.configure()

    def configure(self, shadow=False, **policy):
        routes = {"a": hosted(self.bedrock, "a", tasks=["entitlement"])}
        routes |= {"next": hosted(self.bedrock, "next", shadow=True)} if shadow else {}
        write_registry(Path("registry.yaml"), policy={"max_error": 0.3, "spot_checks": 1} | policy, **routes)

    def export(self, count):
        numbers = range(self._flown + 1, self._flown + count + 1)
        self._flown += count
        times = {"late": 300, "actual_departure": "14:00", "actual_arrival": "16:40"}
        remarks = {n: f"Report {n}: the {'pump broke' if n % 2 else 'pilot fell ill'}." for n in numbers}
        flights = [flight(f"ZZ{n}", "FRA-MAD", "09:00", "11:40", remark=remarks[n], **times) for n in numbers]
        return Desk(*flights).save(Path(f"export{self._flown}"), *(booking(f"ZZ{n}", f"B{n}") for n in numbers))

    def fly(self, count):
        return {line["status"] for line in json_lines("rebook", self.export(count))}

    def _read(self, request):
        cause = "weather" if request.model in self.drifted else truth(request.document)
        return answer(claim("cause", cause, request.document))


@pytest.fixture
def airline():
    with FakeBedrock() as bedrock:
        yield Airline(bedrock)


def check_until(news):
    """Answer truly, oldest first. Returns what each answer was told, up to the first with this news."""
    told = []
    for check in json_lines("checks"):
        told.append(adjudica("checks", "answer", check["id"], truth(check["text"])).stderr)
        if news in told[-1]:
            return told
    raise AssertionError(told)


def pattern():
    [found] = (line for line in json_lines("trust") if line["type"] == "pattern")
    return found


def questions():
    return [line for line in json_lines("review") if line["type"] == "question"]


def test_from_suggestions_through_an_offer_to_suspension(airline):
    airline.configure(spot_checks=0)
    assert airline.fly(12) == {"escalated"} and all(each["suggested"] for each in questions())
    advice = adjudica("trust").stdout.splitlines()[0]
    assert "would have saved 12 reviews" in advice and adjudica("trust", "accept", pattern()["id"]).exit_code == 2

    assert json_lines(*advice.split(": adjudica ")[1].split()) == [{"drawn": 10}]
    assert "Spot checks wait on 10 texts" in adjudica("review").stderr and len(json_lines("review")) == 12
    offer = check_until("Offer")[-1].splitlines()[-1]
    assert offer in adjudica("review").stderr and adjudica("trust").stdout.startswith(offer)

    assert "now decides alone" in adjudica(*offer.split(": adjudica ")[1].split()).stderr
    airline.configure()
    airline.drifted.add("a")
    assert questions() == [] and airline.fly(12) == {"decided"}
    story = adjudica("explain", "B13").stdout
    assert "cause = weather (earned standing)" in story and pattern()["id"] in story

    told = check_until("Standing lost")
    assert all("A miss: the readers had weather. Decided 1 case again" in each for each in told)
    assert pattern()["state"] == "suspended" and adjudica("trust").stdout.startswith("Suspended: cause")
    assert any("ZZ12" in each["subject"] for each in questions()) and airline.fly(1) == {"escalated"}
    assert {line["result"] for line in json_lines("replay", "--every")} == {"same"}


def test_automatic_standing_is_announced_and_can_be_revoked(airline):
    airline.configure(standing="automatic")
    airline.fly(11)
    check_until("Standing gained")
    id = pattern()["id"]

    assert [adjudica("trust", "revoke", id, "--reason", why).exit_code for why in (" ", "New", "Again")] == [2, 0, 2]
    assert len(questions()) == 11 and "was revoked, and may decide alone again" in adjudica("trust").stdout


def test_a_check_hides_the_reading_and_takes_one_fitting_answer(airline):
    airline.drifted.add("a")
    airline.fly(2)
    first, second = json_lines("checks")
    assert first["text"] == "Report 1: the pump broke." and "technical" in first["choices"]
    assert "weather" not in adjudica("checks").stdout
    assert json_lines("checks", "show") == [first] and json_lines("checks", "show", second["id"][:12]) == [second]
    assert first["text"] in adjudica("checks", "show").stdout and json_lines("checks", "--task", "fare") == []

    assert "technical" in adjudica("checks", "answer", first["id"], "gremlins").stderr
    [checked] = json_lines("checks", "answer", first["id"], "technical")
    assert (checked["missed"], checked["read"], checked["cases"], checked["offered"]) == (True, "weather", 1, [])
    for refused in (["answer", first["id"], "crew"], ["show", first["id"]], ["answer", "x", "crew"], ["draw", "0"]):
        assert adjudica("checks", *refused).exit_code == 2


def test_patterns_with_nothing_to_say_are_folded_away(airline):
    json_lines("rebook", Desk(flight("ZZ1", "FRA-MAD", "09:00", "11:40")).save(Path("calm"), booking("ZZ1")))
    assert "Nothing is measured yet" in adjudica("trust").stdout

    write_registry(Path("registry.yaml"), policy={"spot_checks": 0}, a=hosted(airline.bedrock, "a", trusted=True))
    assert airline.fly(1) == {"decided"}
    id, folded = pattern()["id"], adjudica("trust").stdout
    assert "Not shown: 1 pattern" in folded and id not in folded and id in adjudica("trust", "--all").stdout


def test_a_shadow_is_scored_by_trust_and_by_eval_on_the_exported_labels(airline):
    airline.configure(shadow=True)
    airline.drifted.add("next")
    assert "of which shadows (next): 3 calls" in adjudica("rebook", airline.export(3)).stderr
    json_lines("review", "answer", next(each["id"] for each in questions() if "ZZ3" in each["subject"]), "suggested")
    check = json_lines("checks")[0]
    json_lines("checks", "answer", check["id"], truth(check["text"]))

    assert re.search(r"next \(shadow\) +next +2 +2 +2 +1 of 1", adjudica("trust").stdout)
    assert [line["text"] for line in json_lines("labels", "entitlement", "--blind")] == [check["text"]]
    Path("labels.jsonl").write_text(adjudica("labels").stdout)
    scores = json_lines("eval", "entitlement", "labels.jsonl")
    assert {each["route"]: each["wrong"]["count"] for each in scores if each["type"] == "route"} == {"a": 0, "next": 2}
    assert scores[0]["single"] == "a"


def test_eval_takes_its_own_task_from_the_labels_of_several():
    claims.write_claims("claims.jsonl", claims.claim())
    tasks = ["invoice", "insurance_policy", "coverage_date"]
    write_registry(Path("registry.yaml"), tasks=tasks, policy={"spot_checks": 1}, patterns={"provider": "patterns"})
    json_lines("review-claims", "claims.jsonl")
    for check in json_lines("checks"):
        json_lines("checks", "answer", check["id"], "100.00" if check["fact"] == "total" else "not stated")
    Path("labels.jsonl").write_text(exported := adjudica("labels").stdout)
    lines = list(map(json.loads, exported.splitlines()))

    assert {line["task"] for line in lines} == set(tasks)
    for task in tasks:
        own = sum(len(line["labels"]) for line in lines if line["task"] == task)
        assert json_lines("eval", task, "labels.jsonl")[0]["scored"] == own
    assert "no text is labelled for fare" in adjudica("eval", "fare", "labels.jsonl").stderr


def test_routes_calls_a_shadow_and_says_what_it_is(airline):
    airline.configure(shadow=True)
    airline.bedrock.script("a", answer())
    airline.bedrock.script("next", answer())
    own = [line for line in json_lines("routes", "--check") if line["route"] == "next"]

    read = {"entitlement", "fare", "policy", "request"}
    assert {line["task"] for line in own if line["shadow"]} == {line["task"] for line in own if line["sample"]} == read
    assert len(airline.bedrock.calls("next")) == 4 and not any(line["eligible"] for line in own)
    airline.bedrock.script("next", DENIED)
    failed = adjudica("routes", "--check")
    assert failed.exit_code == 2 and "next (shadow): " in failed.stdout and "as a shadow" in failed.stdout


def test_a_barred_shadow_is_told_the_real_reason(airline):
    write_registry(Path("registry.yaml"), next=hosted(airline.bedrock, "next", shadow=True, personal_data=False))
    assert "It does not read request: may not see personal data" in adjudica("routes").stdout


def test_a_shadow_neither_reads_for_read_nor_rechecks_nor_rewords(airline):
    airline.configure(shadow=True)
    airline.bedrock.script("a", DENIED)
    Path("texts.jsonl").write_text('{"id": 1, "text": "The pump broke."}')
    [line] = json_lines("read", "entitlement", "texts.jsonl")
    assert (line["suggested"], airline.bedrock.calls("next")) == ({}, [])

    [decision] = json_lines("rebook", airline.export(1), "--reword")
    assert decision["open"][0]["claims"] == []
    assert [call.document for call in airline.bedrock.calls("next")] == ["Report 1: the pump broke."]
