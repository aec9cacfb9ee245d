"""A city is known by its own name and by its English one, and a place that is not known is not ignored."""

import pytest

from adjudica.rebooking.other_places import other_places
from tests.support.commits import export
from tests.support.disruptions import booking
from tests.support.read_messages import read_as


@pytest.mark.parametrize(
    ("city", "airport"), [("München", "MUC"), ("Muenchen", "MUC"), ("Köln", "CGN"), ("Roma", "FCO"), ("Naples", "NAP")]
)
def test_another_name_for_a_city_is_another_place_unless_the_trip_goes_there(city, airport):
    message = f"Please rebook me from {city}."
    assert other_places(message, own={"FRA"}, served={"FRA", airport}) == (airport,)
    assert other_places(message, own={airport}, served={"FRA", airport}) == ()


def test_a_request_to_leave_from_an_unlisted_place_stops_the_rebooking():
    decision = read_as("rebook", export(booking("ZZ10", message="Please rebook me from Heidelberg.")))
    assert (decision.action, decision.open[0].fact) == ("none", "route")
    assert "Heidelberg" not in decision.open[0].reason  # A question outlives the erasure of her words.


@pytest.mark.parametrize(
    ("message", "places"),
    [
        ("Can you fly us out of Nizza?", 1),
        ("Could I leave from Moskau instead", 1),
        ("Rebook me from Munich", 1),
        ("Rebook me from Pearson", 0),
        ("Move me from Monday to Friday, and rebook us from Economy to Business", 0),
        ("Rebook me from Flight ZZ10, or move me from ZZ10 to the next one", 0),
        ("Rebook me from here. I had a mail from Lufthansa.", 0),
    ],
)
def test_an_unlisted_name_is_a_place_only_where_she_asks_to_leave_from_it(message, places):
    assert len(other_places(message, own={"YYZ", "MAD"}, served={"YYZ", "MAD", "MUC"})) == places
