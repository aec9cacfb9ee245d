import runpy
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from adjudica import insurance, rebooking
from adjudica.web.excerpts import marked, pages
from adjudica.workflow import Desk
from tests.support.disruptions import TECHNICAL, WEATHER, booking, document
from tests.support.office import LATE, export
from tests.support.registries import trusted_grammars
from tests.support.web import signed_in, text_of
from tests.test_docs import blocks


def test_competing_claims_are_marked_on_their_pages_and_the_answer_is_told(office):
    notice = document("remark", f"Cover sheet\f{WEATHER}", "storm-log", flight="ZZ10")
    (case,) = office.decide(export(LATE, notice)).cases
    client = signed_in(office.desk)
    page = client.get(f"/cases/{case.key}")
    for expected in ("aircraft in question", "weather in question", "storm-log, page 2", "sources disagree"):
        assert expected in text_of(page)
    marks = [piece.partition("</mark>")[0] for piece in page.text.split("<mark>")[1:]]
    assert all(any(mark in source for mark in marks) for source in (TECHNICAL, WEATHER))

    office.answer("cause", "technical", note="per the log")
    after = text_of(client.get("/cases/abc123"))
    for expected in ("aircraft accepted", "weather overruled", "ann answered cause", "per the log", "needs approval"):
        assert expected in after


def test_an_erased_case_shows_none_of_its_text_though_another_case_has_the_same(office):
    message = "I want a refund, my grandmother Zelda is ill."
    run = office.decide(export(LATE, rows=[booking("ZZ10", n, message=message) for n in ("ONE", "TWO")]))
    office.desk.erase("ONE")
    erased, kept = (signed_in(office.desk).get(f"/cases/{case.key}") for case in run.cases)
    assert "has been erased" in text_of(erased) and "Approve" not in erased.text
    assert "Zelda" not in erased.text and "want a refund" not in erased.text and message in text_of(kept)


def test_every_demo_case_and_question_has_a_page_before_and_after_erasure(tmp_path):
    desk = Desk(f"sqlite:///{tmp_path / 'demo.db'}")
    trusting = Desk(desk.ledger, trusted_grammars())  # A policy is ruled out only by dates that are settled.
    runs = rebooking.rebook(rebooking.DEMO, engine=desk), insurance.review_claims(insurance.DEMO, engine=trusting)
    keys, client = [case.key for run in runs for case in run.cases], signed_in(desk)
    paths = [f"/cases/{key}" for key in keys] + [f"/review/questions/{q.id}" for q in desk.review.questions()]
    told = " ".join(text_of(client.get(path).raise_for_status()) for path in paths)
    assert "Recheck. The first reading left" in told and "failed the applicability check" in told
    for key in keys:
        desk.erase(key)
    assert {client.get(path).status_code for path in paths} == {200}


def test_a_third_domain_has_pages_and_its_quotes_show_even_where_it_is_not_installed():
    Path("expenses.yaml").write_text("".join(blocks("docs/own-domain.md", "yaml")))
    Path("example.py").write_text("\n".join(blocks("docs/own-domain.md", "python")))
    desk = runpy.run_path("example.py")["desk"]
    installed, bare = (signed_in(each).get("/cases/E1").text for each in (desk, Desk(desk.ledger)))
    assert "Breakfast 12.50 EUR\n<mark>Total 122.50 EUR</mark>" in installed
    assert "<mark>Total 122.50 EUR</mark>" in bare and "repay 100.00 EUR" in bare


@given(st.text("ab\f", max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)).map(sorted)))
def test_marking_keeps_the_text_and_marks_exactly_the_spans(text, spans):
    flags = [run.quoted for run in marked(text, spans) for _ in run.text]
    assert flags == [any(start <= at < end for start, end in spans) for at in range(len(text))]
    assert "\f".join("".join(run.text for run in page) for page in pages(text, spans)) == text
