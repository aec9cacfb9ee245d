"""What is kept so that a long history need not be read again stays true as the history changes."""

import sqlite3
from collections import Counter
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

from adjudica import Desk
from adjudica.ledger import answers
from tests.support.earning import Bills, Deployment, truth
from tests.support.formats import desk_on, restore


@contextmanager
def statements():
    seen = []

    def note(connection, cursor, statement, *_):
        seen.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        yield seen
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)


def counts(shop):
    pattern = shop.pattern("a")
    return pattern.texts, pattern.labels, pattern.waiting, shop.desk.spot_checks.count()


def answer_one(desk):
    question = desk.review.questions()[0]
    desk.review.answer(question.id, "suggested", reviewer="ann")
    return question.id


def test_counts_follow_reading_drawing_checking_and_erasing(db):
    with Deployment(db, spot_checks=0) as shop:
        shop.submit(3)
        assert counts(shop) == (3, 0, 0, {})
        shop.desk.spot_checks.draw(5, reviewer="ann")
        assert counts(shop) == (3, 0, 3, {"bill": 3})

        first, second, third = shop.desk.spot_checks.waiting()
        assert shop.desk.spot_checks.waiting(task="bill", limit=1, offset=1) == [second]
        shop.check(first, truth(first.document.text))
        shop.check(first, truth(first.document.text))
        assert counts(shop) == (3, 1, 2, {"bill": 2})

        shop.desk.erase("B" + third.document.text.split()[1].strip("."), by="ann")
        shop.submit(1)
        assert counts(shop) == (4, 1, 1, {"bill": 1})


def test_a_check_that_was_passed_over_stops_counting_when_it_is_erased(db):
    with Deployment(db) as shop:
        shop.submit(3)
        shop.check_all(skipping=lambda text: text.startswith("Bill 0."))
        assert (shop.pattern("a").labels, shop.pattern("a").wrong) == (3, 1)
        shop.desk.erase("B0", by="ann")
        assert (shop.pattern("a").labels, shop.pattern("a").wrong) == (2, 0)
        with statements() as seen:
            shop.desk.trust.summary()
            shop.desk.trust.patterns()
        assert seen and not [each for each in seen if " checks" in each]


def test_an_answer_from_another_process_counts_at_once(db):
    with Deployment(db) as shop, closing((other := Desk(db, shop.registry, domains=[Bills])).ledger):
        shop.submit(2)
        first = answer_one(shop.desk)
        before = answers.all_answers(shop.desk.ledger)
        second = answer_one(other)
        other.corrections.withdraw(first, reviewer="ann", reason="A slip.")
        after = answers.all_answers(shop.desk.ledger)
        assert (list(before), before.last, list(after), after.last) == ([first], 1, [second], 3)


def test_answers_are_read_afresh_once_a_backup_is_restored(tmp_path):
    path = tmp_path / "ledger.db"
    with Deployment(f"sqlite:///{path}") as shop, closing(sqlite3.connect(path)) as live:
        shop.submit(2)
        with closing(sqlite3.connect(":memory:")) as backup:
            live.backup(backup)
            lost = answer_one(shop.desk)
            assert list(answers.all_answers(shop.desk.ledger)) == [lost]
            backup.backup(live)
        assert list(answers.all_answers(shop.desk.ledger)) == []


@pytest.mark.parametrize("format", ["0003", "0004"])
def test_an_upgrade_counts_the_samples_and_finds_each_answers_cases(db, format):
    restore(format, db)
    with closing((desk := desk_on(db)).ledger):
        [question] = answers.all_answers(desk.ledger)
        assert desk.corrections.reach(question).cases > 0
        assert all(pattern.texts for pattern in desk.trust.patterns())
        assert desk.spot_checks.draw(50, reviewer="reviewer") > 0
        waiting = Counter(text.task for text in desk.spot_checks.waiting())
        assert desk.spot_checks.count() == waiting
        assert {task: len(desk.spot_checks.waiting(task=task)) for task in waiting} == waiting
