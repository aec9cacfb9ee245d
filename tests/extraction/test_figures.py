"""What two agreeing families can and cannot get accepted. «» marks the quote; without them it is the whole text."""

import json
import re
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field, create_model

import adjudica as aj
from tests.support.bedrock import answer, claim


def read(two, written, marked, name="x", type=Decimal, context=None, **field):
    """A value with a currency is read as `Money`, and any other as `type`."""
    model = create_model("Note", **{name: (aj.Money if " " in written else type, Field(**field))})
    quote = match[1] if (match := re.search("«(.*)»", marked)) else marked
    return two.read(model, re.sub("[«»]", "", marked), [claim(name, written, quote)], context=context)


WRONG = [
    # The sign
    ("50", "-50.00"),
    ("50", "Total −50"),
    ("50", "Total -«50.00»"),
    ("50.00 EUR", "Summe –50,00 €"),
    ("50.00 USD", "Total -$«50.00»"),
    ("50.00 EUR", "Total EUR -50.00"),
    ("50", "Return 1 -50.00"),
    ("1122.50", "Total -1 122,50"),
    *(
        ("50", f"Total {each}")
        for each in ("-Rs. 50.00", "-kr 50,00", "− 50,00 €", "\u201150.00", "€ - 50,00", "▲50円")
    ),
    *(("50", f"Total{each}") for each in (": - 50,00 €", " EUR-50.00", "....-50.00")),
    ("-50", "Total «50.00»"),
    ("-50.00 EUR", "50.00 EUR"),
    ("-50", "A-50"),
    ("-50", "10-50"),
    ("-3", "2026-03"),
    ("-50", "50,-"),
    ("-50.00 EUR", "Total 50.00 EUR"),
    *(("-50", text) for text in ("Total 50.00", "Total - 50", "- 50.00", "50.00 - Breakfast", "50-60", "50.00 DR")),
    *(
        ("-50", f"{each} 50.00")
        for each in ("Total after discount", "Total less discount", "Refund fee", "Credit card")
    ),
    *(("-50", f"Discount 5.00{each}50.00") for each in (" Total ", "\nTotal ", "\n")),
    *(("-50", text) for text in ("Total 50.00 Discount 5.00", "Paid 50.00 credit card", "Total 50.00\nDiscount")),
    *(("-50", text) for text in ("The fee (50.00 EUR) is due", "Paid by credit 50.00", "Available credit 50.00")),
    ("50", "Total «50.00»-\n2 nights"),
    *(("50", f"Total {each}") for each in ("(50.00)", "(«50.00»)", "($50.00)", "$(50)", "(50.00 EUR)", "(50) (30)")),
    *(("50", f"Total {each}") for each in ("50.00 CR", "«50.00»CR", "50,00-", "50,00 €-", "50,00- EUR", "50.00- 7.00")),
    *(("50", text) for text in ("Balance (50.00) carried forward", "Tea,-50.00", '{"total": "-50"}')),
    # The decimal mark
    ("1.25", "Tea 2.50\n«Guests 1,250»"),
    ("1250", "Tee 2,50\n«Gewicht 1,250»"),
    ("1.25", "Summe 9.999,00 um 14.30 Uhr\n«Stück 1.250»"),
    ("1250", "Box 2.5 kg, «crate 1.250 kg»"),
    ("1.25 EUR", "Total 1.250"),
    ("1.25", "Total $«1,250»"),
    ("1250.00 KWD", "Total 1.250 KWD"),
    ("125", "0.125"),
    ("1.25", "1'250"),
    ("1250", "1,250,000"),
    ("1234567", "1234.567"),
    ("2.5", "2,5 Mio. Euro"),
    *((value, text) for value in ("1.25", "1250") for text in ("1,250", "Weight 1.250 kg", "Diesel 1,250 €/l")),
    ("1250", "Tea 2.50, Tee 2,50, «1.250»"),
    ("1250", "2.1 Am 10.03. von 9.00 bis 14.30 Uhr: «1.250 Gäste»"),
    ("1250000", "$1.250 million"),
    ("1250.00 KWD", "Total 1,250 KWD"),
    # The scale
    ("50.00 USD", "50 cents"),
    ("5.00 USD", "$5k"),
    ("19.00 EUR", "VAT 19%"),
    # A part of a figure
    ("122.50", "Total 1 122,50"),
    ("0.00 EUR", "«Total» 50.00 EUR"),
    ("12.00 EUR", "Total 12€50"),
    ("122.50", "Total 1 «122,50»"),
    ("1", "«Total 1» 122,50"),
    ("1122", "«Total 1 122»,50"),
    ("250000", "Total 1 «250 000»"),
    ("122.50", "Total 1\u202f122,50"),
    ("12.50 EUR", "Total USD «12.50»"),
    ("250", "Total 1'«250.00»"),
    ("1", "«Total 1»'250.00"),
]
RIGHT = [
    *(("-50", text) for text in ("-50.00", "-«50.00»", "(«50.00»)", "«50.00»-", "−50", "«50.00» CR", "Rabatt 50,00")),
    *(("50", text) for text in ("A-50", "10-50", "10 -50", "Total - 50", "Total---50", "+/-50")),
    *(("-50", f"Total {each}") for each in ("($50.00)", "$(50)", "(50.00 EUR)", "(50) (30)", "50,00 €-", "50.00 Cr")),
    *(
        ("-50", f"{each} «50.00»")
        for each in ("Loyalty discount (gold):", "Discount 10%", "Less deposit", "Refund EUR")
    ),
    *(("-50", text) for text in ("a loss of $50", "Discount\n50.00", "Discount 1 50.00", "$50 off", "Tea,-50.00")),
    *(("50", text) for text in ("50-60", "50.00-60.00", "50- or 60-seat", "50.00 - Breakfast", "50.00 DR", "Rs. 50/-")),
    *(("50", text) for text in ("The fee (50.00 EUR) is due", "54.00 USD (50.00 EUR)", "VAT (50%)", "Discount 50.00")),
    ("2026", "Annual report (2026)"),
    ("2", "Bring:\n-2 towels"),
    ("50", "Paid -«50.00»\nFee 50.00"),
    ("-1250.00 EUR", "Gutschrift\nGesamtbetrag «-1.250,00 €»"),
    ("-50.00 USD", "Total -$«50.00»"),
    ("1250.00 EUR", "Rechnung vom 10.03.2026\nSumme «1.250,- €»"),
    ("1250", "2.1 Am 10.03. von 9.00 bis 14.30 Uhr: «1.250 Gäste» zu 9,50"),
    ("1250", "Tea 2.50\n«Guests 1,250»"),
    ("1.25", "Tee 2,50\n«Gewicht 1,250»"),
    ("1250", "«1,250» of 2,000,000"),
    ("1.859", "«Diesel 1,859 €/l»\nSumme 74,36 €"),
    ("1250.00 USD", "Rent $1,250 per month"),
    ("4.125", "Interest 4.125%"),
    ("1.25 EUR", "«Diesel 1.250 EUR»\nTotal 50.00 EUR"),
    ("1.250 KWD", "Total 1.250 KWD"),
    ("1250 JPY", "合計 ￥１，２５０"),
    ("1250.00 CHF", "Total CHF 1'250.00"),
    ("1250.00 CHF", "Total Fr. 1’250.–"),
    ("125000.00 INR", "Total ₹1,25,000.00"),
    ("125000.00 INR", "Rs.1,25,000/-"),
    ("250000", "2.5 lakhs"),
    ("1250000", "«$1.250 million», or $2.50 a share"),
    ("12.50 EUR", "Wine 12.50 M"),
    ("5000", "$5k"),
    ("1122.50 EUR", "Total 1 122,50 €"),
    ("1122.50 EUR", "Total 1\u00a0122,50\u00a0€"),
    ("122.50", "Tax 12.50 «122.50»"),
    ("122.50", "10/03/26 «122.50»"),
    ("122.50", "Room 1  «122.50»"),
    ("12.50 EUR", "Paid in EUR\nTaxi 14.00 USD «12.50»"),
    ("1250.00 BRL", "R$ 1.250,00"),
    ("0.50 USD", "50 cents"),
    ("12.50 EUR", "Total 12€50"),
    ("50", "20 EUR - «50 EUR»"),
    ("0", "«No charge». 3 nights"),
    ("19", "MwSt. 19 %"),
    ("0.077", "MWST 7,7%"),
    ("0.125", "0.125"),
    ("0.5", "$.50"),
    ("3.5", "Tea,2,3.50"),
]


@pytest.mark.parametrize(("written", "marked"), WRONG)
def test_a_wrong_figure_stays_open(two, written, marked):
    result = read(two, written, marked)
    assert (result.facts, result.suggested) == ({}, {})
    assert "the quote does not show" in result.open[0].reason


@pytest.mark.parametrize(("written", "marked"), RIGHT)
def test_a_figure_that_may_be_right_is_accepted(two, written, marked):
    expected = aj.Money.of(*written.split()) if " " in written else Decimal(written)
    assert read(two, written, marked).facts == {"x": expected}


@pytest.mark.parametrize(
    ("name", "field", "is_accepted"),
    [
        ("loyalty_discount", {}, True),
        ("refund_amount", {}, True),
        ("total", {"description": "the sum, without its sign"}, True),
        ("total", {"gt": 0}, False),
        ("total_after_discount", {}, False),
    ],
)
def test_only_a_magnitude_may_drop_a_minus(two, name, field, is_accepted):
    assert bool(read(two, "5", "Sum -5.00", name, **field).value) is is_accepted


@pytest.mark.parametrize(
    ("written", "text", "options", "is_accepted"),
    [
        ("-5", "Sum -5.00", {"description": "the sum, without its sign"}, False),
        ("5", "Sum (5.00)", {"name": "credit"}, True),
        ("-5", "Sum 5.00", {"name": "discount"}, False),
        ("3", "Guests (3)", {"type": int}, True),
        ("-3", "Guests (3)", {"type": int}, False),
        ("-1250", "Net income (1,250)", {"type": int}, True),
        ("1250", "Guests 1,250", {"type": int}, True),
        ("1", "Quantity 1,000", {"type": int}, False),
        ("1000", "Quantity 1,000", {"type": int}, False),
        ("1250", "1,250", {"context": {"decimal_mark": "."}}, True),
        ("1.25", "1,250", {"context": {"decimal_mark": "."}}, False),
        ("1.25", "1,250", {"context": {"decimal_mark": ","}}, True),
        ("1250", "Tee 2,50 «1,250»", {"context": {"decimal_mark": "."}}, False),
        ("19", "VAT 19%", {"name": "vat_percent"}, True),
        ("0.19", "VAT 19%", {"name": "vat_percent"}, False),
        ("19", "VAT 19%", {"description": "the percentage as a fraction"}, False),
        ("0.19", "VAT 19%", {"description": "the percentage as a fraction"}, True),
    ],
)
def test_the_field_and_the_context_say_which_reading_is_meant(two, written, text, options, is_accepted):
    assert read(two, written, text, **options).facts == (
        {options.get("name", "x"): Decimal(written)} if is_accepted else {}
    )


def test_an_unknown_decimal_mark_is_refused(two):
    with pytest.raises(aj.InputError, match="decimal_mark is 'comma'"):
        read(two, "1", "1", context={"decimal_mark": "comma"})


def test_a_reader_may_repair_a_quote_that_is_too_short(two):
    text = "Total 1 122,50"
    short, whole = claim("x", "122.50", "122,50"), claim("x", "1122.50", text)
    two.say([whole])
    two.bedrock.script("a", answer(short), answer(whole))
    assert aj.extract(create_model("Note", x=Decimal), text, registry=two.registry()).facts == {"x": Decimal("1122.5")}


def test_a_reader_is_not_led_to_the_other_sign(two):
    text = "Credit note\nTotal 50.00"
    negative, positive = claim("x", "-50", "Total 50.00"), claim("x", "50", "Total 50.00")
    two.say([positive])
    two.bedrock.script("a", answer(negative), answer(positive))
    assert aj.extract(create_model("Note", x=Decimal), text, registry=two.registry()).facts == {}


class Line(BaseModel):
    quantity: int
    price: Decimal
    discount: Decimal


@pytest.mark.parametrize(("text", "is_accepted"), [("Room 1 122,50 -5,00", True), ("Room 1 -122,50 -5,00", False)])
def test_each_cell_of_a_row_is_checked_as_its_own_field(two, text, is_accepted):
    row = claim("lines", json.dumps({"quantity": 1, "price": "122.50", "discount": 5}), text)
    assert bool(two.read(create_model("Bill", lines=list[Line]), text, [row]).value) is is_accepted


@pytest.mark.parametrize(("second", "is_accepted"), [("Voucher 1 5,00 0", True), ("Parking 1 5,00 0", False)])
def test_a_doubt_about_any_row_leaves_the_list_open(two, second, is_accepted):
    prices = {"Room 1 90,00 0": "90", second: "-5"}
    rows = [claim("lines", json.dumps({"quantity": 1, "price": p, "discount": 0}), row) for row, p in prices.items()]
    result = two.read(create_model("Bill", lines=list[Line]), "\n".join(prices), rows)
    assert (bool(result.value), result.suggested) == (is_accepted, {})
