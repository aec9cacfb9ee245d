"""What a manager asks of the dashboard, on both databases."""

import html
import re
import shlex
from contextlib import closing
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from adjudica.ledger import Ledger, Policy, cases
from adjudica.ledger.database import Database
from adjudica.ledger.figures import Filter, headline, overview
from adjudica.ledger.payments import PaymentTotals, list_payments
from adjudica.rebooking import rebook
from adjudica.web.dashboard.first_steps import first_steps
from adjudica.workflow import Desk
from tests.support import claims
from tests.support.bedrock import FakeBedrock
from tests.support.commands import adjudica, json_lines
from tests.support.disruptions import DAY, booking, eur, shipped_rules
from tests.support.formats import desk_on, restore
from tests.support.office import GENEROUS, LATE, Office, export
from tests.support.storms import scripted_routes, storm
from tests.support.web import signed_in, text_of

LIMITED = Policy(case_limit=(eur(100),), run_limit=(eur(10_000),))


@pytest.fixture
def office(db):
    with Office(db, LIMITED) as office:
        yield office


@pytest.fixture
def insurer(db):
    """In the sandbox."""
    with closing(Ledger(db)) as ledger:
        yield Desk(ledger, claims.embedded(), policy=LIMITED)


def late(*references):
    return export(LATE, rows=[booking("ZZ10", reference) for reference in references], now="18:00")


def run_in_sandbox(office, disruption, policy=GENEROUS):
    desk = Desk(office.desk.ledger, office.desk.registry, policy=policy)
    return desk.commit(rebook(disruption, engine=desk, rules=shipped_rules()))


def money(desk, **filter):
    return {
        (each.system, state): (total.payments, total.amount)
        for each in overview(desk.ledger, Filter(**filter)).money
        for state, total in each.totals.items()
    }


def shown(desk, address="/"):
    return text_of(signed_in(desk, "mona", "viewer").get(address).raise_for_status())


def test_claims_that_wait_for_approval_are_neither_automatic_nor_finished(insurer):
    lines = [claims.claim(f"C{n}", spent=140 if n < 2 else 60, policies=[claims.policy(id=f"P{n}")]) for n in range(5)]
    run = claims.review(*lines, engine=insurer)
    page = shown(insurer)
    assert "2 of 5 cases wait for a person" in page and "Decided automatically 60.0% 3 of 5" in page
    assert "Over the limit for one case 100% 2 of 2 cases that wait for approval" in page
    assert "finished" not in shown(insurer, "/cases")

    client = signed_in(insurer)
    insurer.commit(run)
    insurer.review.reject([insurer.review.approvals()[0].id], reviewer="rita")
    rejected, waiting = (client.get(f"/cases?show={name}") for name in ("rejected", "awaiting"))
    assert "rejected, so" in text_of(rejected) and not re.search(r"\bpay\b", text_of(rejected))
    assert "waits for approval" in text_of(waiting) and "badge good" not in rejected.text + waiting.text
    assert shown(insurer, "/cases").count("finished automatically") == 3


def test_the_answers_come_first_and_a_cause_is_a_share_of_what_waits(db):
    with FakeBedrock() as bedrock, Office(db, registry=scripted_routes(bedrock)) as office:
        office.decide(storm({"ZZ2": 30, "ZZ4": 3, "ZZ18": 1}))
        office.wait(5)
        page = shown(office.desk)
    titles = "What waits for a person", "What causes", "What was paid", "Whether the readers", "Details"
    assert sorted(titles, key=page.index) == list(titles)
    assert "4 cases wait for an answer Longest wait: 5 h" in page
    assert re.search(r"\d+ cases wait for approval Longest wait: 5 h", page)
    assert "Questions on “cause” 75.0% 3 of 4 cases that wait for an answer" in page
    assert "no spot check has been answered" in page
    assert "No limit is set for the currency 100%" in page


def test_cost_and_disagreement_are_those_of_the_calls_that_were_made(db):
    with FakeBedrock() as bedrock, Office(db, registry=scripted_routes(bedrock)) as office:
        office.decide(storm({"ZZ2": 3, "ZZ4": 1}))
        page, calls = shown(office.desk), len(bedrock.requests)
    assert f"Cost ${calls * Decimal('0.0002')} {calls} hosted calls" in page
    assert "scripted-a and scripted-b disagreed 25.0% 1 of 4 cases" in page


def test_the_money_follows_each_payment(office):
    desk, real = office.desk, office.desk.system_name
    office.decide(late("A", "B", "C"))
    assert money(desk) == {(real, "awaiting"): (3, 750)}

    first, second, third = office.entries()
    office.review.approve([first, second], reviewer="ann")
    office.review.reject([third], reviewer="ann")
    assert money(desk) == {(real, "unsent"): (2, 500), (real, "rejected"): (1, 250)}

    office.wait(25)  # The approvals expire.
    assert "2 of 3 cases wait for a person" in shown(desk)
    office.approve_all()
    desk.commit_stored()
    assert money(desk) == {(real, "paid"): (2, 500), (real, "rejected"): (1, 250)}
    assert money(desk, since=DAY + timedelta(days=1)) == {(real, "paid"): (2, 500)}

    desk.erase("A")
    run_in_sandbox(office, late("D"))
    assert money(desk) == {(real, "paid"): (2, 500), (real, "rejected"): (1, 250), ("sandbox", "paid"): (1, 250)}
    assert re.search(r"Real money, .* Paid 500.00 EUR .* no real money Paid 250.00 EUR", shown(desk))


def test_what_would_pass_the_runs_limit_comes_to_wait_for_approval(office):
    desk = office.restart(Policy(case_limit=(eur(250),), run_limit=(eur(500),)))
    office.commit(late("A", "B", "C"))
    assert money(desk) == {(desk.system_name, "paid"): (2, 500), (desk.system_name, "awaiting"): (1, 250)}
    assert list(overview(desk.ledger).reasons_for_approval) == ["over_run_limit"]


def test_a_payment_with_no_outcome_waits_for_a_person_and_is_not_paid(office):
    desk = office.restart(GENEROUS)
    office.airline.fail("drop", times=1_000)
    office.commit(late("A"))
    assert money(desk) == {} and "1 operation has no definite outcome" in shown(desk)
    assert "outcome unknown" in shown(desk, "/cases")

    desk.resolve(desk.unsettled()[0].key, happened=False, reviewer="ann")
    assert money(desk) == {(desk.system_name, "unsent"): (1, 250)}


def test_a_sandbox_run_after_the_real_run_counts_nothing_twice_and_can_be_committed(office):
    office.decide(late("A", "B"))
    for _ in range(2):
        run = run_in_sandbox(office, late("A", "B", "C"))
        assert [row.state for case in run.cases for row in case.actions] == ["done"] * 3
    assert headline(office.desk.ledger).cases == 3
    assert money(office.desk)["sandbox", "paid"] == (3, 750)

    run_in_sandbox(office, late("D"), LIMITED)
    office.decide(late("E"))
    run_in_sandbox(office, late("E"), LIMITED)
    assert sorted(each.case[0] for each in office.review.approvals()) == ["A", "B", "D", "E"]


def test_a_sandbox_run_after_the_real_run_adds_nobody_to_a_question(db):
    with FakeBedrock() as bedrock, Office(db, registry=scripted_routes(bedrock)) as office:
        office.decide(storm({"ZZ4": 3}))
        before = [question.to_json() for question in office.review.questions()]
        run_in_sandbox(office, storm({"ZZ4": 3}))
        assert [question.to_json() for question in office.review.questions()] == before != []


@pytest.mark.parametrize("format", ["0001", "0002", "0003"])
def test_an_older_ledger_has_the_new_figures(db, format):
    restore(format, db)
    desk = desk_on(db)
    with closing(desk.ledger):
        approvals, seen = desk.review.approvals(), overview(desk.ledger)
        paid = {
            (each.system, each.paid.currency): each.paid.amount for each in PaymentTotals(list_payments(desk.ledger))
        }
        assert cases.find(desk.ledger, "capped")
    assert seen.total.count("awaiting") == len({each.case for each in approvals}) > 0
    assert {
        (each.system, each.currency): each.of("paid").amount for each in seen.money if "paid" in each.totals
    } == paid


def test_an_older_ledgers_sandbox_copy_of_a_real_case_leaves_the_queue(db):
    restore("0003", db)
    with closing(Database(db)) as database, database.write() as connection:
        stored = sa.Table("cases", sa.MetaData(), autoload_with=connection)
        for_real = {"id": stored.c.id + "-real", "system": sa.literal("real")}
        copies = sa.select(*(for_real.get(column.name, column) for column in stored.c))
        connection.execute(sa.insert(stored).from_select(list(stored.c), copies))
        connection.execute(sa.text("INSERT INTO waits SELECT case_id || '-real', question FROM waits"))
        once = dict(connection.execute(sa.text("SELECT question, people FROM queue")).all())
        connection.execute(sa.text("UPDATE queue SET people = 2 * people"))
    with closing(Ledger(db)) as ledger, ledger.read() as connection:
        assert dict(connection.execute(sa.text("SELECT question, people FROM queue")).all()) == once != {}
        assert set(connection.scalars(sa.text("SELECT system FROM cases WHERE listed"))) == {"real"}


def test_a_claim_is_found_in_any_case(insurer):
    claims.review(claims.claim("Ärger-7b"), claims.claim("B"), engine=insurer)
    for typed in ("ärger-7B", "ÄRGER-7B"):
        assert "1 case" in shown(insurer, f"/cases?q={typed}")
        assert [case.name for case in cases.find(insurer.ledger, typed)] == ["Ärger-7b"]


def test_the_advice_for_an_empty_ledger_fills_it(insurer):
    client = signed_in(insurer)
    for command in re.findall(r"<pre>(.*)</pre>", client.get("/").text):
        assert adjudica(*shlex.split(html.unescape(command))[1:]).exit_code == 0
    assert overview(insurer.ledger).choices["domain"] == ["insurance", "rebooking"]


@pytest.mark.parametrize(
    "url", ["postgresql://ann:hunter2@db/x?sslmode=require", "postgresql://ann@db/x?sslmode=require&password=hunter2"]
)
def test_the_advice_holds_no_password(url):
    steps = first_steps(SimpleNamespace(url=sa.make_url(url), is_sqlite=False))
    assert {shlex.split(command)[-1] for command in steps.commands} == {"postgresql://ann@db/x?sslmode=require"}
    assert steps.needs_password


def test_the_report_takes_names_as_the_tables_spell_them_and_refuses_others(insurer, db):
    original = claims.claim("A")
    claims.review(original, original | {"id": "B"}, engine=insurer)
    [line] = json_lines("report", "--db", db, "--fact", "duplicate invoice")
    assert line["cases"] == line["causes"]["facts"]["duplicate_invoice"] > 0
    for option, known in (("--fact", "duplicate_invoice"), ("--domain", "insurance"), ("--document", "incident")):
        result = adjudica("report", "other.html", "--db", db, option, "nonsense")
        assert result.exit_code == 2 and known in result.stderr and not Path("other.html").exists()


def test_each_claims_invoice_is_its_own_document_until_it_is_erased(insurer, db):
    def claim(id):
        return claims.claim(
            id, invoices=[{"id": "scan.pdf", "text": f"Thank you, guest {id}"}], claimed=claims.money(9)
        )

    claims.review(claim("ONE"), claim("TWO"), engine=insurer)
    documents = overview(insurer.ledger).escalating
    assert [documents[f"scan.pdf · claim {id}"].cases for id in ("ONE", "TWO")] == [1, 1]
    report = Path(json_lines("report", "--db", db)[0]["file"]).read_text("utf-8")
    assert "scan.pdf" in report and "claim ONE" not in report

    insurer.erase("ONE")
    with insurer.ledger.read() as connection:
        for table in ("traits", "tallies", "spending"):
            names = connection.scalars(sa.text(f"SELECT document FROM {table} WHERE document LIKE 'scan%'"))
            assert set(names) == {"scan.pdf · claim TWO"}
