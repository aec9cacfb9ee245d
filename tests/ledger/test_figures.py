from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from adjudica.core import InputError
from adjudica.ledger import withdrawal
from adjudica.ledger.figures import Filter, Rate, headline, list_cases, overview, search_cases, selection
from adjudica.rebooking import rebook
from adjudica.workflow import Desk
from tests.support import claims
from tests.support.bedrock import FakeBedrock
from tests.support.disruptions import DAY, shipped_rules
from tests.support.office import Office
from tests.support.recount import COUNTS, Recount
from tests.support.storms import REMARKS, scripted_routes, storm

EVERY_KIND = dict.fromkeys(REMARKS, 2)
MODELS = {name: f"scripted-{name}" for name in "abc"}


@pytest.fixture
def office(db):
    with FakeBedrock() as bedrock, Office(db, registry=scripted_routes(bedrock)) as office:
        office.bedrock, office.ledger = bedrock, office.desk.ledger
        yield office


def in_sandbox(office, disruption):
    return rebook(disruption, engine=Desk(office.ledger, office.desk.registry), rules=shipped_rules())


def answer(office, subject, value):
    question = next(question for question in office.review.questions() if subject in question.subject)
    assert not office.review.answer(question.id, value, reviewer="ann").fault


def rates(office, *names, **filter):
    figures = headline(office.ledger, Filter(**filter))
    return [(figures.rate(name).count, figures.rate(name).total) for name in names]


def listed(ledger, filter, show, limit=50):
    pages = [list_cases(ledger, filter, show, limit=limit)]
    while pages[-1].after:
        pages.append(list_cases(ledger, filter, show, limit=limit, after=pages[-1].after))
    keys = [case.key for page in pages for case in page.cases]
    assert len(keys) == len(set(keys)) == pages[0].total
    return set(keys)


def assert_equal_to_a_recount(ledger, *filters, lists=False):
    """Every figure on each filter's dashboard and, with `lists`, the cases to which each leads."""
    recount = Recount(ledger, MODELS)

    def check(figures, filter):
        expected = recount.cases(filter)
        assert {name: figures.counts.get(name, 0) for name in COUNTS} == {n: len(expected[n]) for n in COUNTS}, filter
        for name in COUNTS if lists and not filter.fact else ("escalated",) if lists else ():
            assert listed(ledger, filter, name) == expected[name], (filter, name)
        if waits := [seen.at - since for since in recount.waits(filter)]:
            assert abs(figures.mean_wait - sum(waits, timedelta()) / len(waits)) < timedelta(seconds=1)
        if not filter.fact:
            readings, spent = recount.readings(filter), figures.spending
            totals = [len(readings), *(sum(each[name] for each in readings) for name in ("calls", "tokens", "cost"))]
            assert [spent.readings, spent.calls, spent.tokens, spent.cost] == totals, filter
            assert spent.seconds == pytest.approx(sum(each["seconds"] for each in readings), abs=1e-3)

    for filter in filters or [Filter()]:
        seen = overview(ledger, filter)
        check(seen.total, filter)
        if seen.money is not None:
            sums = {(m.system, m.currency, state): each.amount for m in seen.money for state, each in m.totals.items()}
            assert sums == recount.money(filter)
        for name, rows in [*seen.by.items(), ("document", seen.escalating)]:
            for value, figures in rows.items():
                check(figures, replace(filter, **{name: value}))
        for start, figures in seen.series.items():
            hour = start.hour if seen.step < timedelta(days=1) else None
            last = (start + seen.step - timedelta(seconds=1)).date()
            check(figures, replace(filter, since=start.date(), until=last, hour=hour))
        assert sum(figures.cases for figures in seen.series.values()) == seen.total.cases
        for (model, against), rate in seen.disagreements.items():
            pair = replace(filter, model=against, against=model)
            expected = recount.cases(pair)
            assert rate == Rate(len(expected["conflict"]), len(expected["cases"]))
            assert listed(ledger, pair, "conflict") == expected["conflict"]
        if waits := recount.waits(filter):
            assert abs(seen.oldest_wait - (seen.at - min(waits))) < timedelta(seconds=1)


def test_each_kind_of_trouble_is_counted_where_it_belongs(office):
    office.decide(storm({"ZZ2": 1, "ZZ4": 2, "ZZ6": 4, "ZZ8": 8, "ZZ10": 16, "ZZ16": 32, "ZZ18": 64}))
    names = "conflict", "unresolved", "escalated", "automatic", "unavailable", "recheck_settled", "overridden"
    assert rates(office, *names) == [(38, 127), (6, 127), (70, 127), (24, 127), (8, 127), (16, 54), (0, 0)]
    assert rates(office, "unavailable", model="scripted-b") == [(8, 127)]
    assert rates(office, "conflict", "escalated", specialist="fare") == [(0, 127), (0, 127)]
    seen = overview(office.ledger)
    assert list(seen.escalating) == ["ZZ6 remark", "hangar-log", "ZZ4 remark"]
    assert seen.disagreements["scripted-a", "scripted-b"] == Rate(34, 103)
    assert seen.total.rate("overridden").share is None


def test_cost_does_not_grow_with_passengers_or_runs(office):
    in_sandbox(office, storm({"ZZ2": 30}))
    office.decide(storm({"ZZ2": 40}))
    total = headline(office.ledger)
    assert (total.cases, total.spending.calls, len(office.bedrock.requests)) == (40, 2, 2)
    assert total.spending.cost == Decimal("0.0004")


def test_an_answer_resolves_a_conflict_and_its_cases_are_never_automatic(office):
    in_sandbox(office, storm({"ZZ4": 2, "ZZ6": 1, "ZZ18": 1}))
    answer(office, "ZZ4", "weather")
    answer(office, "ZZ6", "crew")
    office.answer("journey", "refund")
    names = "conflict", "unresolved", "automatic", "overridden"
    assert rates(office, *names) == [(3, 4), (0, 4), (0, 4), (1, 4)]

    office.decide(storm({"ZZ4": 3, "ZZ6": 1, "ZZ18": 1}))  # For real, and with a passenger who was never in the queue.
    assert rates(office, *names) == [(4, 5), (0, 5), (0, 5), (1, 5)]
    assert list(overview(office.ledger).escalating) == ["ZZ4 remark", "ZZ6 remark", "hangar-log"]
    assert rates(office, "conflict", system="sandbox") == [(0, 0)]


def test_a_case_that_needs_approval_is_not_automatic_and_a_rejection_overrides_it(office):
    office.decide(storm({"ZZ2": 3}))
    first, second, _ = office.entries()
    office.review.approve([first], reviewer="ann")
    assert rates(office, "automatic", "overridden") == [(0, 3), (0, 1)]
    office.review.reject([second], reviewer="ann")
    assert rates(office, "automatic", "overridden") == [(0, 3), (1, 2)]


def test_the_figures_equal_a_recount_whatever_happens(office):
    ledger, insurer = office.ledger, Desk(office.ledger, claims.embedded())
    in_sandbox(office, storm(EVERY_KIND, refunds=1))
    assert_equal_to_a_recount(ledger)

    office.wait(3)
    answer(office, "ZZ6", "crew")
    office.commit(storm(EVERY_KIND | {"ZZ4": 1, "ZZ6": 3}, refunds=2))
    assert_equal_to_a_recount(ledger)

    office.wait(24 * 9)
    doubtful = claims.claim("B", policies=[claims.policy("Deductible: EUR 50 per claim.", version="2")])
    claims.review(claims.claim("A"), doubtful, claims.claim("C", incident=claims.STRIKE), engine=insurer)
    office.decide(storm(EVERY_KIND, day=DAY + timedelta(days=9), prefix="L"))
    answer(office, "ZZ4 on 2026-03-10", "technical")
    office.answer("denial", "deny")
    office.review.approve(office.entries()[:2], reviewer="ann")
    office.review.reject(office.entries()[-1:], reviewer="ann")
    office.desk.commit_stored()
    assert_equal_to_a_recount(ledger)

    office.desk.erase("BACK0")
    office.desk.erase("LZZ4N0")
    replaced = {case.key: True for case in search_cases(ledger, "lzz6n1").cases}
    with ledger.write() as connection:
        withdrawal.withdraw(connection, ledger.now(), replaced)
    assert_equal_to_a_recount(ledger, lists=True)
    assert_equal_to_a_recount(
        ledger,
        Filter(domain="insurance"),
        Filter(system=office.desk.system_name, until=DAY),
        Filter(since=DAY, until=DAY, hour=8),
        Filter(since=DAY + timedelta(days=1), specialist="entitlement"),
        Filter(fact="cause", model="scripted-c"),
        Filter(document="hangar-log"),
    )

    office.wait(24 * 200)
    office.decide(storm(EVERY_KIND, refunds=2))  # Brings back the erased case.
    claims.review(claims.claim("D"), engine=insurer)
    assert overview(ledger).step == timedelta(weeks=1)
    assert_equal_to_a_recount(ledger)


@pytest.mark.parametrize("few_profiles", [0, 1000])
def test_pages_of_a_list_hold_each_case_once(office, monkeypatch, few_profiles):
    monkeypatch.setattr(selection, "_FEW_PROFILES", few_profiles)
    for prefix in "AB":
        office.decide(storm(EVERY_KIND, prefix=prefix))
        office.wait(30)
    expected = Recount(office.ledger, MODELS)
    for filter in (Filter(), Filter(document="ZZ4 remark")):
        assert listed(office.ledger, filter, "conflict", limit=3) == expected.cases(filter)["conflict"] != set()


def test_an_empty_ledger_has_no_rates(office):
    seen = overview(office.ledger)
    assert {rate["share"] for rate in seen.total.to_json()["rates"].values()} == {None}
    assert (seen.series, seen.oldest_wait, seen.total.spending.within(0.95)) == ({}, None, None)


@pytest.mark.parametrize(
    "values",
    [
        {"since": date(2026, 3, 2), "until": date(2026, 3, 1)},
        {"document": "log", "fact": "cause"},
        {"against": "a"},
        {"hour": 3},
        {"hour": 24, "since": DAY, "until": DAY},
        {"hour": 3, "since": DAY, "until": DAY, "model": "a"},
    ],
)
def test_a_filter_that_cannot_be_counted_is_refused(values):
    with pytest.raises(InputError):
        Filter(**values)
