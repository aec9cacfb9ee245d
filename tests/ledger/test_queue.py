"""The queue's rollup, against the questions as they are counted from their cases."""

from datetime import timedelta

from adjudica.ledger import answers, questions, queue, schema, withdrawal
from adjudica.ledger.figures import search_cases
from adjudica.rebooking import rebook
from adjudica.workflow import Desk
from tests.support import claims
from tests.support.bedrock import FakeBedrock
from tests.support.disruptions import DAY, shipped_rules
from tests.support.office import Office
from tests.support.storms import REMARKS, scripted_routes, storm


def assert_equal_to_a_recount(ledger):
    expected = questions.open_questions(ledger)
    with ledger.read() as connection:
        rows = {
            row.question: (row.domain, row.expires_at, row.deadline, row.people, round(row.amount or 0, 2))
            for row in connection.execute(schema.queue.select())
        }
    assert expected
    assert rows == {
        q.id: (q.domain, q.expires_at, q.deadline, q.people, float(sum(m.amount for m in q.money))) for q in expected
    }
    assert questions.queued(ledger) == expected
    assert questions.queued(ledger, limit=2, offset=1) == expected[1:3]

    sets, shared = queue.like_sets(ledger, at_least=1), [q for q in expected if q.choices and not q.specialist]
    for each in sets:
        alike = [q for q in shared if (q.domain, q.fact, q.spelling) == (each.domain, each.fact, each.spelling)]
        assert questions.queued(ledger, queue.QueueFilter(like=each.id)) == alike
        assert (each.questions, each.people) == (len(alike), sum(q.people for q in alike))
        assert each.overdue == any(q.overdue for q in alike)
    assert questions.queued(ledger, queue.QueueFilter(apart_from=sets)) == [q for q in expected if q not in shared]


def test_the_queue_equals_a_recount_whatever_happens(db):
    with FakeBedrock() as bedrock, Office(db, registry=scripted_routes(bedrock)) as office:
        ledger, every_kind = office.desk.ledger, dict.fromkeys(REMARKS, 2)
        rebook(storm(every_kind), engine=Desk(ledger, office.desk.registry), rules=shipped_rules())
        assert_equal_to_a_recount(ledger)

        office.commit(storm(every_kind | {"ZZ4": 1, "ZZ6": 3}))  # Supersedes most of the sandbox run.
        assert_equal_to_a_recount(ledger)

        office.wait(24 * 9)
        claims.review(claims.claim("C", incident=claims.STRIKE), engine=Desk(ledger, claims.embedded()))
        office.decide(storm(every_kind, day=DAY + timedelta(days=9), prefix="L"))
        assert_equal_to_a_recount(ledger)

        cause = next(q for q in office.review.questions() if "ZZ4" in q.subject)
        assert answers.record(ledger, {cause.id: "technical"}, reviewer="ann")
        assert_equal_to_a_recount(ledger)  # Its cases have not been decided again yet.
        office.answer("denial", "deny")
        assert_equal_to_a_recount(ledger)

        office.desk.erase("ZZ6N0")
        replaced = {case.key: True for case in search_cases(ledger, "lzz6n1").cases}
        with ledger.write() as connection:
            withdrawal.withdraw(connection, ledger.now(), replaced)
        assert_equal_to_a_recount(ledger)
