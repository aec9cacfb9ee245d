"""A run of thousands is staged before it is stored. It must come out as a small one does, whole or not at all."""

import gc
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
import sqlalchemy as sa

from adjudica import Desk, Ledger, Money, Policy, set_role
from adjudica.ledger import LedgerError, figures, schema
from adjudica.router import Registry
from tests.support.booking_system import Adapter, BookingSystem
from tests.support.payouts import Payout, Payouts

STORM = [Payout(f"S{n}X", doubtful=n % 100 == 0) for n in range(2_100)]
GENEROUS = Policy(case_limit=(Money.of(100, "EUR"),), run_limit=(Money.of(10**6, "EUR"),))


@pytest.fixture
def open_desk(db):
    ledgers = []

    def open_one(**options):
        ledgers.append(Ledger(db, wait_seconds=5))
        set_role(ledgers[-1], "ana", "reviewer")
        return Desk(ledgers[-1], Registry.embedded(), domains=[Payouts], policy=GENEROUS, **options)

    yield open_one
    for ledger in ledgers:
        ledger.close()


@contextmanager
def on_statement(start, act):
    """Call `act` once, just before the first statement that starts so."""
    pending = [act]

    def watch(connection, cursor, statement, *rest):
        if pending and statement.strip().startswith(start):
            pending.pop()()

    sa.event.listen(sa.Engine, "before_cursor_execute", watch)
    try:
        yield
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", watch)
    assert not pending


def die():
    raise KeyboardInterrupt


def rows_of(desk):
    tables = (schema.cases, schema.decisions, schema.actions, schema.waits, schema.runs, schema.texts)
    with desk.ledger.read() as connection:
        return [connection.scalar(sa.select(sa.func.count()).select_from(table)) for table in tables]


def test_it_is_stored_counted_and_replayed_with_its_text_intact(open_desk):
    desk, note = open_desk(), "tab\t, line\n, slash\\N, nul\0, é " * 50
    desk.run(Payouts(), [Payout("é\t\\N", note=note), *STORM])

    assert figures.headline(desk.ledger).cases == 2_101
    assert len(desk.review.questions()) == 21
    assert {each.result for each in desk.replay()} == {"same"}
    [export] = desk.export("é\t\\N")
    assert [text["note"] for text in export["texts"].values()] == [note]


def test_later_input_changes_its_cases_and_gives_open_questions_no_more_time(open_desk):
    desk = open_desk()
    desk.run(Payouts(), STORM)
    expiries = {question.id: question.expires_at for question in desk.review.questions()}

    run = desk.run(Payouts(), [*(replace(each, euros=20) for each in STORM), Payout("NEW")])

    assert [case.number for case in run.cases] == [2] * 2_100 + [1]
    assert desk.export("S1X")[0]["actions"][0]["due"] == {"amount": "20.00", "currency": "EUR"}
    assert {question.id: question.expires_at for question in desk.review.questions()} == expiries
    assert figures.headline(desk.ledger).cases == 2_101


def test_a_reviewer_answers_while_it_is_staged_and_sees_none_of_it(open_desk):
    desk, reviewer = open_desk(), open_desk()
    desk.run(Payouts(), [Payout("EARLY", doubtful=True)])
    seen = []

    def answer():
        [question] = reviewer.review.questions()
        seen.append((reviewer.review.answer(question.id, "yes", reviewer="ana").cases, rows_of(reviewer)[0]))

    with on_statement("CREATE TEMPORARY TABLE staged_waits", answer):
        desk.run(Payouts(), STORM)

    assert seen == [(1, 1)]
    assert figures.headline(desk.ledger).cases == 2_101


def test_a_case_that_another_process_stores_first_is_decided_on_top_of_it(open_desk):
    desk, other = open_desk(), open_desk()
    with on_statement("CREATE TEMPORARY TABLE", lambda: other.run(Payouts(), [Payout("S1X", euros=5)])):
        run = desk.run(Payouts(), STORM)

    assert [case.number for case in run.cases[:3]] == [1, 2, 1]


@pytest.mark.parametrize("at", ["CREATE TEMPORARY TABLE staged", "INSERT INTO actions", "INSERT INTO uncounted"])
def test_a_run_that_dies_leaves_nothing(open_desk, at):
    desk = open_desk()
    with on_statement(at, die), pytest.raises(KeyboardInterrupt):
        desk.run(Payouts(), STORM)

    assert not any(rows_of(desk))
    assert len(desk.run(Payouts(), STORM)) == figures.headline(desk.ledger).cases == 2_100


def test_the_figures_catch_up_with_a_run_that_died_once_it_was_stored(open_desk, db):
    with on_statement("INSERT INTO standings", die), pytest.raises(KeyboardInterrupt):
        open_desk().run(Payouts(), STORM)

    with closing(Ledger(db)) as ledger:
        assert figures.headline(ledger).cases == 2_100


def test_the_guard_finds_the_one_case_that_was_paid_under_another_spelling(open_desk):
    desk = open_desk()
    assert desk.commit(desk.run(Payouts(), [Payout("s-7-x")])).tally.done == 1

    run = desk.run(Payouts(), STORM)

    assert [case.id for case in run.cases if "same_debt" in {fact.fact for fact in case.proposal.open}] == ["S7X"]


def test_a_real_run_takes_the_place_of_its_sandbox_run(open_desk):
    open_desk().run(Payouts(), STORM)
    desk = open_desk(system=Adapter(BookingSystem()))
    desk.run(Payouts(), STORM)

    assert figures.headline(desk.ledger).cases == 2_100
    assert sum(question.cases for question in desk.review.questions()) == 21


def dearer(euros):
    return [replace(each, euros=euros) for each in STORM]


def test_answers_to_its_own_cases_do_not_make_a_later_run_start_again(open_desk):
    desk, reviewer = open_desk(), open_desk()
    desk.run(Payouts(), STORM)
    [question] = (each for each in reviewer.review.questions() if each.reference == "S0X")
    stages = []

    with on_statement("CREATE TEMPORARY TABLE", lambda: reviewer.review.answer(question.id, "yes", reviewer="ana")):
        run = desk.run(Payouts(), dearer(20), progress=lambda *stage: stages.append(stage))

    assert stages.count(("Storing", 0, 1)) == 1
    assert [action.due for action in run.cases[0].actions] == [Money.of(20, "EUR")]
    assert [case.number for case in run.cases[:2]] == [4, 2]
    assert len(desk.review.questions()) == 20
    assert {each.result for each in desk.replay("S0X", every=True)} == {"same"}


@pytest.mark.parametrize("meanwhile", ["paid", "run again"])
def test_a_case_that_had_more_than_an_answer_makes_it_start_again(open_desk, meanwhile):
    desk, other = open_desk(), open_desk()
    first = desk.run(Payouts(), STORM)
    [question] = (each for each in other.review.questions() if each.reference == "S0X")
    stages = []

    def act():
        other.review.answer(question.id, "yes", reviewer="ana")
        if meanwhile == "paid":
            other.commit_stored(first.keys[:1])
        else:
            other.run(Payouts(), [replace(STORM[0], euros=15)])

    with on_statement("CREATE TEMPORARY TABLE", act):
        run = desk.run(Payouts(), dearer(30), progress=lambda *stage: stages.append(stage))

    assert stages.count(("Storing", 0, 1)) == 2
    assert [action.due for action in run.cases[0].actions] == [Money.of(20 if meanwhile == "paid" else 30, "EUR")]


def test_a_desk_that_keeps_overtaking_it_has_to_wait_for_its_third_attempt(open_desk, db):
    desk, outcomes = open_desk(), []
    keys = iter(desk.run(Payouts(), STORM).keys[1:])

    def pay_another(*stage):
        if stage == ("Storing", 0, 1):
            try:
                outcomes.append(other.commit_stored([next(keys)]).done)
            except LedgerError:
                outcomes.append("waits")

    with closing(Ledger(db, wait_seconds=0.2)) as ledger:
        other = Desk(ledger, Registry.embedded(), domains=[Payouts], policy=GENEROUS)
        run = desk.run(Payouts(), dearer(30), progress=pay_another)
        assert other.commit_stored([next(keys)]).done == 1

    assert outcomes == [1, 1, "waits"]
    assert [case.actions[0].due.amount for case in run.cases[1:4]] == [20, 20, 30]
    assert figures.headline(desk.ledger).cases == 2_100


def test_later_input_keeps_the_actions_that_it_leaves_as_they_were(open_desk):
    desk = open_desk()
    before = desk.run(Payouts(), STORM)
    later = [replace(each, note="again", euros=20 if each.id == "S2X" else 10) for each in STORM]
    later[3] = replace(later[3], doubtful=True)

    desk.run(Payouts(), later)

    stored = [desk.export(name)[0]["actions"] for name in ("S1X", "S2X", "S3X")]
    assert [[action["due"]["amount"] for action in actions] for actions in stored] == [["10.00"], ["20.00"], []]
    assert stored[0][0]["entry"] == before.cases[1].actions[0].entry


@pytest.mark.parametrize("enabled", [True, False])
def test_it_leaves_the_garbage_collector_as_it_was(open_desk, enabled):
    gc.enable() if enabled else gc.disable()
    try:
        open_desk().run(Payouts(), STORM)
        assert (gc.isenabled(), gc.get_freeze_count()) == (enabled, 0)
    finally:
        gc.enable()


def test_the_guard_finds_a_payment_that_is_made_while_it_is_staged(open_desk):
    desk, other = open_desk(), open_desk()
    with on_statement("CREATE TEMPORARY TABLE", lambda: other.commit(other.run(Payouts(), [Payout("s-7-x")]))):
        run = desk.run(Payouts(), STORM)

    assert [case.id for case in run.cases if "same_debt" in {fact.fact for fact in case.proposal.open}] == ["S7X"]
