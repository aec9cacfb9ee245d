from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudica.aggregator import FactKey, Facts, assess
from adjudica.core import DATE, FLAG, Assignment, Doubt, Fact, Finding, Reading, Report, Support
from tests.support.shop import COLOUR, COLOUR_KEY, COLOURS, PRICE, in_the_quote, note, specialist

NOTE = note("The parcel is red. Its label is blue.")
OTHER = note("It is green, says the courier: red no more.", id="other", kind="log")
PARCEL = specialist(support=in_the_quote, kinds=("note", "log"))
FRAGILE = Fact("fragile", FLAG, "whether it is fragile", optional=True)
PERIOD = (Fact("from", DATE, "start", optional=True), Fact("until", DATE, "end", optional=True))
DAY = date(2026, 3, 10)
FAILED = Reading.unavailable("timeout", "no reply in time")


def grounded(colour):
    return Finding("colour", colour, "is")


def verified(colour):
    return Finding("colour", colour, colour)


def report(family, *findings, document=NOTE, reading=None, **more):
    slot = "abc".index(family)
    reading = reading or Reading(findings=findings)
    return Report(
        **{"document": document.key, "route": family, "family": family, "reading": reading, "slot": slot} | more
    )


def assessed(*reports, task=PARCEL, documents=(NOTE,)):
    return assess(Assignment(task, documents, DAY), reports)


@pytest.mark.parametrize(
    ("reports", "rule"),
    [
        ([report("a", verified("red"))], "verified"),
        ([report("a", grounded("red")), report("b", grounded("red"))], "agreement"),
        ([report("a", grounded("red"), trusted=True), report("b")], "measured reader"),
        ([report("a", replace(grounded("red"), confidence=1.0))], None),
        ([report("a", grounded("red"), route=name) for name in "xyz"], None),
        ([report("a", grounded("red")), report("b", grounded("red")), report("c", grounded("blue"))], None),
        ([report("a", verified("red")), report("b", verified("blue"))], None),
        ([report("a", grounded("red"), trusted=True), report("b", reading=FAILED)], None),
        ([report("a", verified("red")), report("b", reading=FAILED), report("c", slot=1)], "verified"),
        ([], None),
    ],
)
def test_acceptance(reports, rule):
    assert getattr(assessed(*reports).facts[COLOUR_KEY], "rule", None) == rule


def test_three_agreeing_readers_of_one_family_do_not_beat_one_verified_claim():
    crowd = [report("a", grounded("blue"), route=name, trusted=True) for name in "xyz"]
    result = assessed(*crowd, report("b", verified("red")))
    (conflict,) = result.conflicts
    assert result.accepted == {COLOUR_KEY: "red"}
    assert (conflict.between, conflict.resolved_by, len(conflict.claims)) == ("readers", "verified", 4)


def test_a_check_cannot_verify_its_own_family():
    task = specialist(support=lambda finding, content: Support.supported(by="a"))
    result = assessed(report("a", verified("red")), task=task)
    assert (result.claims[0].status, result.accepted) == ("grounded", {})


@pytest.mark.parametrize("check", [lambda finding, content: 1 / 0, lambda finding, content: None])
def test_a_broken_check_lets_nothing_through(check):
    result = assessed(report("a", verified("red"), trusted=True), task=specialist(support=check))
    assert (result.claims[0].step, result.accepted) == ("support", {})


@pytest.mark.parametrize(
    ("finding", "document", "step"),
    [
        (verified("red"), OTHER, "identity"),
        (Finding("weight", "red", "red"), NOTE, "identity"),
        (Finding("colour", "mauve", "red"), NOTE, "identity"),
        (Finding("colour", "red", "red", scope="lid"), NOTE, "identity"),
        (Finding("colour", "red", "invented"), replace(NOTE, effective_to=date(2026, 3, 9)), "applicability"),
        (Finding("colour", "red", "The parcel was red"), NOTE, "grounding"),
        (Finding("colour", "green", "is red"), NOTE, "support"),
    ],
)
def test_the_first_step_to_fail_rejects_a_claim(finding, document, step):
    documents = (NOTE,) if document is OTHER else (document,)
    result = assessed(report("a", finding, document=document, trusted=True), documents=documents)
    assert ([claim.step for claim in result.claims], result.accepted) == ([step], {})


def test_sources_conflict_whatever_the_votes_unless_one_has_precedence():
    reports = [*(report(f, verified("red")) for f in "abc"), report("a", verified("green"), document=OTHER)]
    result = assessed(*reports, documents=(NOTE, OTHER))
    assert (result.open[0].candidates, result.conflicts[0].between) == (("green", "red"), "sources")
    result = assessed(*reports, documents=(NOTE, OTHER), task=replace(PARCEL, precedence=("log", "note")))
    assert (result.accepted, result.conflicts[0].resolved_by) == ({COLOUR_KEY: "green"}, "precedence")


def test_an_unread_document_or_page_leaves_the_fact_open():
    assert assessed(report("a", verified("red")), documents=(NOTE, OTHER)).open[0].candidates == COLOURS
    scanned = replace(NOTE, unread_pages=(2,))
    assert "page 2" in assessed(report("a", verified("red"), document=scanned), documents=(scanned,)).open[0].reason


def test_scopes_complement_each_other():
    task = replace(PARCEL, facts=(replace(COLOUR, scopes=("box", "label")),))
    findings = replace(verified("red"), scope="box"), replace(verified("blue"), scope="label")
    result = assessed(report("a", *findings), task=task)
    assert (list(result.accepted.values()), result.conflicts) == (["red", "blue"], ())


def test_a_fact_is_dropped_once_its_condition_is_settled_against_it():
    task = replace(PARCEL, facts=(replace(PRICE, only_if=("colour", "blue")), COLOUR))
    assert assessed(report("a", verified("red")), task=task).open == ()
    assert [fact.fact for fact in assessed(report("a", verified("blue")), task=task).open] == ["price"]


@pytest.mark.parametrize(
    ("second", "absent"),
    [
        (Reading(findings=(verified("red"),)), True),
        (Reading(), False),
        (Reading(findings=(verified("red"),), doubts=(Doubt("fragile", "smudged"),)), False),
        (FAILED, False),
    ],
)
def test_a_misquoted_optional_fact_is_absent_only_if_another_reader_read_on_and_found_none(second, absent):
    first = report("a", verified("red"), Finding("fragile", True, "handle with care"))
    result = assessed(first, report("b", reading=second), task=replace(PARCEL, facts=(COLOUR, FRAGILE)))
    assert (FactKey("fragile") not in result.facts) == absent


def test_a_question_about_a_day_with_nothing_in_force_is_not_shared_with_other_days():
    expired = (replace(NOTE, effective_to=date(2020, 1, 1)),)
    days = DAY, date(2026, 3, 11)
    assert len({assess(Assignment(PARCEL, expired, day), []).open[0].question for day in days}) == 2


def only_red(finding, content):
    """Keeps the promise of `exclusive`."""
    exact = finding == verified("red")
    return Support.supported(by="record", exclusive=True) if exact else Support.undetermined()


RECORDED = replace(NOTE, effective_from=date(2026, 1, 1), effective_to=date(2026, 12, 31))
EXPIRED = Finding("until", date(2026, 3, 1), "is")


def test_a_failed_reader_might_have_seen_that_the_document_had_expired():
    task = specialist(facts=(COLOUR, *PERIOD), period=("from", "until"), support=only_red)
    for reading in (Reading(findings=(EXPIRED,)), FAILED):
        reports = report("a", verified("red"), document=RECORDED), report("b", document=RECORDED, reading=reading)
        assert assessed(*reports, task=task, documents=(RECORDED,)).accepted == {}


FINDINGS = st.sampled_from(
    [*map(grounded, COLOURS), *map(verified, COLOURS), EXPIRED, Finding("fragile", True, "is"), Finding("x", "y", "")]
)
READINGS = st.just(FAILED) | st.builds(Reading, findings=st.lists(FINDINGS, max_size=3).map(tuple))


@st.composite
def hearings(draw):
    """An assignment, and a panel's reports on each of its documents."""
    task = replace(
        PARCEL,
        facts=(COLOUR, FRAGILE, *PERIOD),
        support=draw(st.sampled_from([in_the_quote, only_red])),
        period=draw(st.sampled_from([None, ("from", "until")])),
        precedence=draw(st.sampled_from([(), ("log", "note")])),
    )
    library = st.sampled_from([RECORDED, OTHER, replace(NOTE, version="2")])
    documents = draw(st.lists(library, min_size=1, unique=True))
    reports = [
        report(family, document=document, reading=draw(READINGS), trusted=draw(st.booleans()))
        for document in documents
        for family in "abc"[: draw(st.integers(1, 3))]
    ]
    return Assignment(task, tuple(documents), DAY), reports


@given(hearings(), st.randoms())
def test_the_order_of_reports_and_documents_never_matters(hearing, random):
    assignment, reports = hearing
    reordered = replace(assignment, documents=assignment.documents[::-1])
    assert assess(reordered, random.sample(reports, len(reports))) == assess(assignment, reports)


@given(hearings())
def test_no_claim_is_ever_dropped(hearing):
    assignment, reports = hearing
    result = assess(assignment, reports)
    found = [(r.document, r.route, f.fact, str(f.value), f.quote) for r in reports for f in r.reading.findings]
    kept = [(c.evidence.key, c.route, c.fact, str(c.value), c.evidence.quote) for c in result.claims]
    assert sorted(kept) == sorted(found)
    for key, fact in result.facts.items():
        assert list(fact.claims) == [claim for claim in result.claims if claim.fact == key.fact]


@given(hearings())
def test_no_claim_is_rejected_or_verified_because_of_another_reader(hearing):
    assignment, reports = hearing
    # Whether a document is in force is a fact about the document, which all its readers help to establish.
    assignment = replace(assignment, specialist=replace(assignment.specialist, period=None))

    def verdicts(heard, own):
        claims = (c for c in assess(assignment, heard).claims if (c.evidence.key, c.route) == (own.document, own.route))
        return sorted((c.fact, str(c.value), c.evidence.quote, c.status, c.reason) for c in claims)

    for own in reports:
        assert verdicts(reports, own) == verdicts([own], own)


@settings(max_examples=500)
@given(hearings(), st.sets(st.sampled_from(COLOURS)), st.booleans(), st.data())
def test_a_failure_never_turns_an_escalation_into_a_decision_or_changes_one(hearing, payable, careful, data):
    assignment, reports = hearing
    failing = data.draw(st.sets(st.sampled_from(range(len(reports))), min_size=1))

    def decide(world):
        return world.get("parcel", "colour") in payable, careful and world.get("parcel", "fragile")

    def outcome(reports):
        return Facts("case", {"parcel": assess(assignment, reports)}, {}).settle(decide).value

    degraded = [replace(r, reading=FAILED) if position in failing else r for position, r in enumerate(reports)]
    assert outcome(degraded) in (None, outcome(reports))


def test_the_reason_names_every_reader_of_a_suggestion():
    hint = replace(grounded("red"), tentative=True)
    fact = assessed(report("a", grounded("red")), report("b", hint)).facts[COLOUR_KEY]
    assert (fact.suggested, fact.reason.count("only a and b read it")) == ("red", 1)
