"""A city is known by its own name and by its English one."""

import pytest

from adjudica.rebooking.other_places import other_places


@pytest.mark.parametrize(
    ("city", "airport"), [("München", "MUC"), ("Muenchen", "MUC"), ("Köln", "CGN"), ("Roma", "FCO"), ("Naples", "NAP")]
)
def test_another_name_for_a_city_is_another_place_unless_the_trip_goes_there(city, airport):
    message = f"Please rebook me from {city}."
    assert other_places(message, own={"FRA"}, served={"FRA", airport}) == (airport,)
    assert other_places(message, own={airport}, served={"FRA", airport}) == ()
