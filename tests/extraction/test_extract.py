"""`extract` on two loopback families."""

import asyncio
import json
import re
import runpy
import sys
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

import pytest
import yaml
from fpdf import FPDF
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model, field_validator, model_validator

import adjudica as aj
from adjudica.engine import init_registry
from adjudica.evaluation import Evaluator, LabelledText, Texts
from tests.support.bedrock import DENIED, answer, claim
from tests.support.pictures import drawn, encoded
from tests.support.registries import hosted, registry, write_registry

ROOT = Path(__file__).parents[2]
TEXT = "Hotel Sol, 10 March 2026\nRoom 110.00 EUR\nBreakfast 12.50 EUR\nTotal 122.50 EUR"


class Line(BaseModel):
    item: str
    price: aj.Money = Field(description="with tax")


class Invoice(BaseModel):
    """A hotel's invoice."""

    issued: date
    lines: list[Line]
    total: aj.Money = Field(description="the sum to pay")
    order: str = "no order"

    @model_validator(mode="after")
    def adds_up(self):
        if sum(line.price.amount for line in self.lines) != self.total.amount:
            raise ValueError("the lines do not add up")
        return self


def row(item, price, quote=None):
    return claim("lines", json.dumps({"item": item, "price": price}), quote or f"{item} {price}")


ISSUED, TOTAL = claim("issued", "2026-03-10", "10 March 2026"), claim("total", "122.50 EUR", "Total 122.50 EUR")
ROOM, BREAKFAST = row("Room", "110.00 EUR"), row("Breakfast", "12.50 EUR")
RIGHT = [ISSUED, ROOM, BREAKFAST, TOTAL]


def reasons(result):
    return {each.fact: each.reason for each in result.open}


def one_field(annotation, *default):
    return create_model("Note", x=(annotation, *default) if default else annotation)


def test_agreement_gives_the_instance_with_its_evidence(two):
    result = two.read(Invoice, TEXT, RIGHT[::-1], RIGHT)
    lines = [Line(item="Room", price=aj.Money.of(110, "EUR")), Line(item="Breakfast", price=aj.Money.of("12.5", "EUR"))]
    assert result.facts == {"issued": date(2026, 3, 10), "lines": lines, "total": aj.Money.of("122.5", "EUR")}
    assert result.value == Invoice(**result.facts)
    assert (result.open, result.suggested, result.conflicts, result.usage.calls) == ((), {}, (), 2)
    cited = [(each.reader, TEXT[slice(*each.span)], each.page) for each in result.evidence["lines"]]
    assert cited == [(reader, each["quote"], 1) for reader in "ab" for each in (ROOM, BREAKFAST)]
    assert "lines: [(item: Room, price: 110.00 EUR), (item: Breakfast, price: 12.50 EUR)]" in str(result)
    prompt = two.bedrock.requests[0].system
    assert all(words in prompt for words in ("A hotel's invoice.", "the sum to pay", "price: with tax"))


class Colour(Enum):
    RED = "red"
    NONE = "None"


class Rank(IntEnum):
    LOW = 1
    HIGH = 2


@pytest.mark.parametrize(
    ("annotation", "written", "quote", "expected"),
    [
        (int, "1200", "1,200 guests", 1200),
        (int, "3", "three nights", 3),
        (float, "52.520008", "at 52.520008 N", 52.520008),
        (Decimal, "0", "no charge", Decimal(0)),
        (aj.Money, "-5.00 EUR", "Discount -5,00 €", aj.Money.of(-5, "EUR")),
        (datetime, "2026-03-10 14:30", "10 March 2026, 2:30 pm", datetime.fromisoformat("2026-03-10T14:30")),
        (bool, "false", "not paid", False),
        (Colour, "none", "colourless", Colour.NONE),
        (Rank, "high", "urgent", Rank.HIGH),
        (Literal["a", "A", 3], "A", "grade A", "A"),
        (Annotated[int, Field(strict=True)] | None, "7", "7", 7),
        (list[str], ["a, b", "c"], "a, b and c", ["a, b", "c"]),
        (list[int], [3, 5, 3], "3, 5, 3", [3, 5, 3]),
        (set[Colour], '["red"]', "red", {Colour.RED}),
        (tuple[int, ...], "none", "no numbers", ()),
    ],
)
def test_each_type_is_read(two, annotation, written, quote, expected):
    result = two.read(one_field(annotation), quote, [claim("x", written, quote)])
    assert (result.value.x, type(result.facts["x"])) == (expected, type(expected))


@pytest.mark.parametrize(
    ("annotation", "written", "quote"),
    [
        (int, "500", "Total"),
        (Decimal, "0", "Total 120.00"),
        (float, "12.6", "Total 12.50"),
        (aj.Money, "12.50 EUR", "Total 12.50 USD"),
        (date, "2026-04-10", "10 March 2026"),
        (date, "2026-04-03", "03/04/2026"),
        (datetime, "2026-03-10 02:30", "10 March 2026, 2:30 pm"),
        (list[int], [3, 5, 3], "3, 5"),
        (str, "INV-1042", "Invoice INV-1041"),
        (list[Line], '{"item": "Room", "price": "100.00 EUR"}', "Room 110.00 EUR"),
    ],
)
def test_a_figure_that_its_quote_does_not_show_stays_open_though_both_give_it(two, annotation, written, quote):
    result = two.read(one_field(annotation), quote, [claim("x", written, quote)])
    assert (result.value, result.facts, result.suggested) == (None, {}, {})
    assert re.search("does not show|day-first", reasons(result)["x"])


@pytest.mark.parametrize(
    ("annotation", "written", "quote", "rest"),
    [
        (Decimal, "12", "Total 12", ".50"),
        (aj.Money, "12.50 EUR", "Total 12.50", " USD"),
        (date, "2025-03-10", "10 March", " 2026"),
        (datetime, "2026-03-10 02:30", "10 March 2026, 2:30", " pm"),
        (Decimal, "2.5", "2.5", " million"),
        (int, "2", "two hundred", ""),
        (str, "PO-1234", "PO-12345", ""),
    ],
)
def test_a_part_of_a_figure_is_not_the_figure(two, annotation, written, quote, rest):
    assert two.read(one_field(annotation), quote + rest, [claim("x", written, quote)]).facts == {}


@pytest.mark.parametrize(("default", "is_open"), [("standard", True), (None, False)])
def test_a_stated_none_is_not_a_fields_default(two, default, is_open):
    model = create_model("Policy", x=(str | None, default))
    assert bool(two.read(model, "Cover: none", [claim("x", "none", "Cover: none")]).open) is is_open


def test_a_hint_settles_the_order_of_a_date(two):
    said = [claim("x", "2026-04-03", "03/04/2026")]
    assert two.read(one_field(date), "03/04/2026", said, context={"date_order": "dmy"}).value.x == date(2026, 4, 3)


@pytest.mark.parametrize(
    ("first", "second", "fact", "reason"),
    [
        ([*RIGHT[:3], claim("total", "122.50 EUR", "Due 122.50 EUR")], None, "total", "quote is not in"),
        (RIGHT, [*RIGHT[:3], claim("total", "110.00 EUR", "110.00 EUR")], "total", "disagree"),
        (RIGHT, [ISSUED, ROOM, TOTAL], "lines", 'only a saw {"item": "Breakfast"'),
        ([*RIGHT, row("Spa", "9.00 EUR")], None, "lines", "quote is not in"),
        ([*RIGHT, ROOM], None, "lines", "more often"),
        ([*RIGHT, row("unclear", "110.00 EUR", "Room")], None, "lines", "unsettled"),
        ([ISSUED, TOTAL], None, "lines", "no reader found it"),
        ([ISSUED, TOTAL, claim("lines", "[]", "")], None, "lines", "quote is not in"),
        ([ISSUED, TOTAL, claim("lines", "none", "Hotel")], [ISSUED, TOTAL], "lines", "only a read it"),
        ([*RIGHT, claim("order", "Sol", "Sol")], RIGHT, "order", "b left it out"),
        ([*RIGHT, claim("order", "X", "Order X")], RIGHT, "order", "quote is not in"),
    ],
)
def test_what_is_not_proven_stays_open_and_the_rest_stands(two, first, second, fact, reason):
    result = two.read(Invoice, TEXT, first, second)
    assert (result.value, list(reasons(result))) == (None, [fact])
    assert reason in reasons(result)[fact]
    assert set(result.facts) == {"issued", "lines", "total"} - {fact}


def test_one_family_only_suggests_and_its_silence_brings_no_default(two):
    two.say(RIGHT)
    result = aj.extract(Invoice, TEXT, registry=two.registry(b={"enabled": False}))
    assert (result.facts, list(reasons(result))) == ({}, ["issued", "lines", "total", "order"])
    assert result.suggested["lines"][0] == Line(item="Room", price=aj.Money.of(110, "EUR"))
    assert "issued: open, suggested 2026-03-10 (only a read it" in str(result)


def test_a_measured_reader_decides_alone_for_its_own_class_only(two):
    model, other = one_field(int), one_field(int, Field(gt=0))
    record = {
        "task_version": aj.specialist_of(model).version,
        "model": "a",
        "labelled": 999,
        "answered": 999,
        "wrong": 0,
    }
    engine = aj.Engine(two.registry(a={"measured": {"extract": record}}, b={"enabled": False}))
    two.say([claim("x", "7", "7")])
    assert [aj.extract(each, "7", engine=engine).facts for each in (model, other, model)] == [{"x": 7}, {}, {"x": 7}]
    assert len(two.bedrock.requests) == 2


def test_a_version_follows_the_class_and_nothing_else():
    def version(*field):
        return aj.specialist_of(one_field(*field)).version

    doubled = Annotated[int, AfterValidator(lambda x: x * 2)]
    tripled = Annotated[int, AfterValidator(lambda x: x * 3)]
    variants = [(int,), (float,), (int, 1), (int, 2), (int, Field(description="age")), (doubled,), (tripled,)]
    assert len({version(*each) for each in variants}) == len(variants)
    assert [version(*each) for each in variants] == [version(*each) for each in variants]


def test_a_failed_reader_raises_nothing(two):
    two.say(RIGHT)
    two.bedrock.script("a", DENIED)
    result = aj.extract(Invoice, TEXT, registry=two.registry())
    assert not result.facts and "a was unavailable" in reasons(result)["order"]


class Seller(BaseModel):
    name: str = Field(alias="Name")
    city: str | None


class Sale(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid")
    seller: Seller
    agent: Seller | None = None
    cents: Annotated[int, Field(gt=0, alias="Amount"), AfterValidator(lambda euros: euros * 100)]


SALE = "Sol of Faro sold it for 7, less 0"
NAME, CENTS = claim("seller.name", "Sol", "Sol"), claim("cents", "7", "for 7")


def test_nested_classes_aliases_and_a_validator_that_applies_once(two):
    result = two.read(Sale, SALE, [NAME, CENTS])
    assert (result.value.seller.name, result.value.seller.city, result.value.agent) == ("Sol", None, None)
    assert result.facts == {"seller.name": "Sol", "seller": result.value.seller, "cents": 700}
    partly = two.read(Sale, SALE, [NAME, CENTS], [CENTS])
    assert (partly.facts, partly.suggested["seller.name"]) == ({"cents": 700}, "Sol")
    half = two.read(Sale, SALE, [NAME, CENTS, claim("agent.city", "Faro", "Faro")])
    assert (half.value, reasons(half)) == (None, {"agent": "agent.name: Field required"})


def test_a_value_that_fails_a_constraint_is_rejected_and_may_be_repaired(two):
    zero = claim("cents", "0", "less 0")
    assert "greater than 0" in reasons(two.read(Sale, SALE, [NAME, zero]))["cents"]
    two.say([NAME, CENTS])
    two.bedrock.script("a", answer(NAME, zero), answer(NAME, CENTS))
    assert aj.extract(Sale, SALE, registry=two.registry()).value.cents == 700
    assert "greater than 0" in two.bedrock.requests[-1].prompt


def test_a_constraint_on_a_list_is_of_the_whole_list(two):
    model, items = one_field(list[int], Field(min_length=2)), [claim("x", "1", "1"), claim("x", "2", "2")]
    assert two.read(model, "1 2", items).value.x == [1, 2]
    assert "at least 2 items" in reasons(two.read(model, "1 2", items[:1]))["x"]


def test_a_failing_model_validator_says_why(two):
    result = two.read(Invoice, TEXT, [ISSUED, ROOM, TOTAL])
    assert (result.value, reasons(result)) == (None, {"Invoice": "the lines do not add up"})


class Range(BaseModel):
    low: int
    high: int

    @field_validator("high")
    @classmethod
    def above_low(cls, high, info):
        if high < info.data["low"]:
            raise ValueError("it is below low")
        return high


def test_a_validator_may_look_at_an_earlier_field(two):
    def read(low, high):
        return two.read(Range, "1 2", [claim("low", low, low), claim("high", high, high)])

    assert read("1", "2").value == Range(low=1, high=2)
    assert (read("2", "1").facts, reasons(read("2", "1"))) == ({"low": 2}, {"high": "it is below low"})


@pytest.mark.parametrize("fail", [lambda: 1 / 0, sys.exit])
def test_a_validator_that_raises_anything_spoils_only_its_text(two, fail):
    class Count(BaseModel):
        x: Annotated[int, AfterValidator(lambda x: fail() if x == 1 else x)]

        @model_validator(mode="after")
        def whole(self):
            return fail() if self.x == 2 else self

    for model in "ab":
        two.bedrock.script(model, lambda request: answer(claim("x", request.document, request.document)))
    routes = registry(tasks=("extract",), a=hosted(two.bedrock, "a"), b=hosted(two.bedrock, "b"))
    results = asyncio.run(aj.extract_async(Count, ["1", "2", "3", "3"], registry=routes))
    assert [each.value and each.value.x for each in results] == [None, None, 3, 3]
    assert all("a validator raised" in each.open[0].reason for each in results[:2])
    assert sum(each.usage.calls for each in results) == len(two.bedrock.requests)


class Tree(BaseModel):
    children: list["Tree"]


@pytest.mark.parametrize(
    "annotation", [dict[str, int], int | str, bytes, UUID, list, list[list[int]], tuple[int, str], Tree]
)
def test_an_unsupported_type_is_refused_by_name_before_any_call(two, annotation):
    with pytest.raises(aj.InputError, match=r"Note\.x"):
        two.read(one_field(annotation), TEXT, [])
    assert not two.bedrock.requests


@pytest.mark.parametrize("source", [b"text", None, Path("missing.pdf"), "x" * 600_001], ids=type)
def test_a_bad_source_is_refused_before_any_call(two, source):
    with pytest.raises(aj.InputError, match=r"text 2|missing\.pdf"):
        two.read(Invoice, [TEXT, source], RIGHT)
    assert not two.bedrock.requests


def test_a_pdf_gives_pages_and_a_blank_text_gives_no_defaults(two):
    pdf = FPDF()
    pdf.set_font("helvetica")
    for page in TEXT.rsplit("\n", 1):
        pdf.add_page()
        pdf.multi_cell(0, text=page)
    pdf.output("invoice.pdf")
    read, blank = two.read(Invoice, [Path("invoice.pdf"), " "], RIGHT)
    assert read.value and [read.evidence[name][0].page for name in ("issued", "total")] == [1, 2]
    assert "no text" in reasons(blank)["order"]


@pytest.mark.parametrize("modalities", [["text"], ["text", "image"]])
def test_figures_in_the_rows_of_a_photograph_need_a_reader_who_sees_it(two, modalities):
    Path("bill.jpg").write_bytes(encoded(drawn([("Breakfast", "12.50"), ("Parking", "8.00")])))
    two.say([claim("x", "12.50", "12.50"), claim("x", "8.00", "8.00")])
    routes = two.registry(a={"modalities": modalities})
    result = aj.extract(one_field(list[Decimal]), Path("bill.jpg"), registry=routes)
    assert (result.facts if "image" in modalities else result.suggested) == {"x": [Decimal("12.5"), 8]}


def test_a_server_that_constrains_its_output_gets_a_place_for_rows(two):
    two.say(RIGHT)
    rows = [{"quote": each["quote"], "value": json.loads(each["value"])} for each in (ROOM, BREAKFAST)]
    two.openai.report = {"claims": {"issued": ISSUED, "total": TOTAL, "lines": rows}}
    assert aj.extract(Invoice, TEXT, registry=two.registry(b={"tool_use": False})).value
    schema = two.openai.requests[0][1]["response_format"]["json_schema"]["schema"]
    items, empty, _ = schema["properties"]["claims"]["properties"]["lines"]["anyOf"]
    assert list(items["items"]["properties"]["value"]["properties"]) == ["item", "price"]
    assert "none" in empty["properties"]["value"]["enum"]


@pytest.mark.parametrize(("teas", "expected"), [({0: 2}, ["Tea", "Tea"]), ({0: 1, 39: 1}, None)])
def test_identical_rows_of_a_long_text_are_counted_or_left_open(two, teas, expected):
    text = "\n\n".join("Nothing was ordered here. " * 12 + "Tea. " * teas.get(number, 0) for number in range(40))
    for model in "ab":
        two.bedrock.script(model, lambda request: answer(*[claim("x", "Tea", "Tea")] * request.document.count("Tea")))
    small = {name: hosted(two.bedrock, name, context_tokens=4000, max_output_tokens=500) for name in "ab"}
    result = aj.extract(one_field(list[str]), text, registry=registry(tasks=("extract",), **small))
    assert len(two.bedrock.calls("a")) > 1
    assert result.facts.get("x") == expected


def test_without_a_route_the_error_says_how_to_turn_one_on():
    with pytest.raises(aj.InputError, match="adjudica init"):
        aj.extract(Invoice, TEXT)
    init_registry()
    with pytest.raises(aj.InputError, match=r"enabled: true.*claude-haiku"):
        aj.extract(Invoice, TEXT)
    with pytest.raises(aj.InputError, match="add `bills: "):
        aj.extract(Invoice, TEXT, task="bills")


def test_the_shipped_routes_serve_it_once_turned_on_but_not_personal_text(two):
    settings = yaml.safe_load(init_registry().read_text())
    for name in ("claude-haiku", "nova-pro"):
        settings["routes"][name] |= {"enabled": True, "endpoint": two.bedrock.url}
    Path("registry.yaml").write_text(yaml.safe_dump(settings))
    two.bedrock.default = answer(*RIGHT)
    assert aj.extract(Invoice, TEXT).value
    with pytest.raises(aj.InputError, match="nova-pro: may not see personal data"):
        aj.extract(Invoice, TEXT, personal=True)


def test_the_example_prints_what_the_manual_shows(two, capsys):
    runpy.run_path(ROOT / "examples/extract.py")
    assert "adjudica init" in capsys.readouterr().out
    write_registry(Path("registry.yaml"), tasks=("extract",), **two.routes)
    two.say(RIGHT, [ISSUED, ROOM, TOTAL])
    runpy.run_path(ROOT / "examples/extract.py")
    shown = re.findall(r"^    (\w+: .*\n)", (ROOT / "docs/extract.md").read_text().split("it prints:")[1], re.M)
    assert capsys.readouterr().out == "".join(shown)


def test_rows_are_scored_against_labels_in_the_form_that_read_prints(two):
    two.say(RIGHT)
    specialist, text = aj.specialist_of(Invoice), LabelledText(id=1, text=TEXT, labels={})
    (line,) = aj.read(specialist, [text], engine=aj.Engine(two.registry()))
    labels = line.to_json()["facts"]
    assert labels["lines"][0] == {"item": "Room", "price": {"amount": "110.00", "currency": "EUR"}}
    texts = [
        LabelledText(id=number, text=TEXT, labels={"lines": rows})
        for number, rows in enumerate([labels["lines"][::-1], labels["lines"][:1]])
    ]
    score = Evaluator(two.registry()).evaluate(Texts(specialist, texts)).ensemble
    assert (score.right, score.wrong.count) == (1, 1)


class Invoices(aj.Domain):
    name, record_type = "invoices", str

    def case_id(self, record):
        return "I1"

    def inquiries(self, record):
        document = aj.Document(id="I1", kind="document", text=record)
        return [aj.Inquiry((aj.Assignment(aj.specialist_of(Invoice, personal=True), (document,), subject="I1"),))]

    def decide(self, record, facts, plan):
        items = facts.settle(lambda world: [line.item for line in aj.instance_of(Invoice, world).lines])
        return aj.Proposal(parts=(aj.Part("items", str(items.value and len(items.value)), open=items.open),))


def test_a_domain_gets_the_instance_after_a_reviewer_settles_its_rows(two, db):
    two.say(RIGHT, [ISSUED, ROOM, TOTAL])
    desk = aj.Desk(db, two.registry(), domains=[Invoices])
    assert [each.status for each in desk.run(Invoices(), [TEXT])] == ["escalated"]
    aj.set_role(desk.ledger, "finance", "reviewer")
    (question,) = desk.review.questions()
    desk.review.answer(question.id, f"[{BREAKFAST['value']}, {ROOM['value']}]", reviewer="finance")
    assert [each.parts[0].summary for each in desk.run(Invoices(), [TEXT])] == ["2"]
    assert {each.result for each in desk.replay()} == {"same"}


def test_a_domain_escalates_when_the_class_refuses_the_instance(two):
    two.say([ISSUED, ROOM, TOTAL])
    (proposal,) = aj.Engine(two.registry()).run(Invoices(), [TEXT])
    assert reasons(proposal) == {"Invoice": "the lines do not add up"}


@pytest.mark.parametrize(
    ("items", "expected"),
    [(["None"], []), (["None", "Basic"], ["None", "Basic"]), (["N/A"], None), (["unclear"], None), ([None], None)],
)
def test_a_word_for_no_value_in_a_list_is_no_failure_of_the_reader(two, items, expected):
    result = two.read(one_field(list[str]), "Cover: None, Basic", [claim("x", items, "None, Basic")])
    assert result.facts.get("x") == expected
    assert "unavailable" not in str(result)
