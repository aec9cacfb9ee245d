"""A ledger is private to its owner, and erasure leaves no account number or file name."""

import os
import stat
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from adjudica.core import InputError
from adjudica.insurance import review_claims
from adjudica.ledger import ERASED, Ledger, Policy
from adjudica.workflow import Desk
from tests.support.booking_system import Adapter, BookingSystem
from tests.support.claims import GENEROUS, STRIKE, claim, embedded, insurer, money, receipt, review, write_claims
from tests.support.rulings import ruling

ACCOUNT, FILE = "DE89370400440532013000", "zenobia-quist-dinner.txt"


@pytest.fixture(params=[0o022, 0o002, 0o000], ids=oct)
def umask(request):
    before = os.umask(request.param)
    yield
    os.umask(before)


def traces(ledger):
    """Those of the account and the file's name that are anywhere in the ledger."""
    if ledger.is_sqlite:
        path = Path(ledger.url.database)
        stored = repr([file.read_bytes() for file in path.parent.glob(f"{path.name}*")])
    else:
        with ledger.read() as connection:
            tables = sa.inspect(connection).get_table_names()
            stored = repr([connection.scalars(sa.text(f"SELECT t::text FROM {name} t")).all() for name in tables])
    return [word for word in (ACCOUNT, "zenobia") if word.lower() in stored.lower()]


def submit(desk, folder, id="A", **fields):
    (folder / FILE).write_text(receipt()["text"])
    line = claim(id, payee=ACCOUNT, invoices=[{"id": FILE, "file": FILE}], claimed=money(100)) | fields
    desk.system.add_booking(id)
    desk.system.bookings[id]["account"] = line["payee"]
    desk.desk.commit(review_claims(write_claims(folder / "claims.jsonl", line), engine=desk.desk))


@pytest.mark.usefixtures("umask")
def test_the_ledger_its_log_and_the_sandbox_are_their_owners_alone(tmp_path):
    with closing(Ledger(f"sqlite:///{tmp_path / 'ledger.db'}")) as ledger:
        desk = Desk(ledger, embedded(), policy=GENEROUS)
        desk.commit(review(claim(), engine=desk))
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert modes.keys() >= {"ledger.db", "ledger.db-wal", "ledger-sandbox.db"}
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize("system", [None, Adapter(BookingSystem())], ids=["the sandbox", "gone live"])
def test_erasure_reaches_the_sandbox_and_spares_other_cases(tmp_path, system):
    other = "GB82WEST12345698765432"
    with closing(Ledger(f"sqlite:///{tmp_path / 'ledger.db'}")) as ledger:
        desk = Desk(ledger, embedded(), policy=GENEROUS)
        for id, payee in (("A", ACCOUNT), ("B", other)):
            desk.commit(review(claim(id, payee=payee), engine=desk))
        assert {body["payee"] for body in desk.system.operations()} == {ACCOUNT, other}

        Desk(ledger, embedded(), system=system).erase("A")

        assert {body["payee"] for body in desk.system.operations()} == {ERASED, other}
        assert not [file.name for file in tmp_path.iterdir() if ACCOUNT.encode() in file.read_bytes()]


def paid(desk, folder):
    submit(desk, folder)


def in_question(desk, folder):
    submit(desk, folder, claimed=money(150), incident={"date": "2026-03-11", "text": STRIKE})


def rejected(desk, folder):
    desk.desk.policy = Policy()
    submit(desk, folder)
    desk.desk.review.reject(desk.entries(), reviewer="ana", note=f"{ACCOUNT} is closed.")


def corrected(desk, folder):
    submit(desk, folder)
    total = ruling(desk.desk, "A", "fact", "total")
    desk.desk.corrections.change(total, "90", case="A", reviewer="ana", reason=f"Misread in {FILE}.")


def with_another_payee_since(desk, folder):
    submit(desk, folder)
    submit(desk, folder, payee="ACC-NEW", invoices=[receipt(number="9")])


def with_a_missing_file(desk, folder):
    submit(desk, folder, invoices=[{"file": "zenobia-lost.pdf"}])


def with_a_named_invoice(desk, folder):
    submit(desk, folder, invoices=[receipt(id="Zenobia scan 1.JPEG")])


@pytest.mark.parametrize(
    "story",
    [paid, in_question, rejected, corrected, with_another_payee_since, with_a_missing_file, with_a_named_invoice],
)
def test_erasure_leaves_no_account_number_or_file_name(db, tmp_path, story):
    with insurer(db, BookingSystem(), policy=GENEROUS) as desk:
        story(desk, tmp_path)
        assert "zenobia" in traces(desk.desk.ledger)
        desk.desk.erase("A", by="ana")
        assert traces(desk.desk.ledger) == []


def test_erasing_a_claim_and_its_copy_leaves_nothing_of_either(db, tmp_path):
    with insurer(db, BookingSystem()) as desk:
        for id in "AB":
            submit(desk, tmp_path, id)
        for id in "AB":
            desk.desk.erase(id)
        assert traces(desk.desk.ledger) == []


@pytest.mark.parametrize("id", ["A", "B"])
def test_an_erased_claim_is_not_paid_again(db, tmp_path, id):
    with insurer(db, BookingSystem(lists_payments=False)) as desk:
        submit(desk, tmp_path)
        desk.desk.erase("A")
        submit(desk, tmp_path, id)
        assert desk.paid() == ["80.00 EUR"]


def test_a_payment_with_an_unknown_outcome_keeps_its_payee_until_it_is_settled(db, tmp_path):
    with insurer(db, BookingSystem()) as desk:
        desk.system.fail(503, times=2)
        submit(desk, tmp_path)
        with pytest.raises(InputError, match="reconcile"):
            desk.desk.erase("A")
        desk.desk.reconcile()
        desk.desk.erase("A")
        assert (desk.system.done()[0]["payee"], traces(desk.desk.ledger)) == (ACCOUNT, [])
