"""A plan is stored without its empty fields, and comes back whole."""

from dataclasses import fields
from datetime import timedelta

import pytest
from pydantic import TypeAdapter

from adjudica.rebooking.decision import Seats

PLAN = TypeAdapter(Seats)


def test_no_lateness_is_told_from_none_carried():
    plan = Seats(carried=timedelta(0))
    stored = PLAN.dump_python(plan, mode="json")
    assert stored.keys() == {"request", "found", "carried"}
    assert PLAN.validate_python(stored) == plan


@pytest.mark.parametrize("plan", [Seats(), Seats().care])
def test_no_default_would_take_the_place_of_an_empty_value(plan):
    with_defaults = {each.name for each in fields(plan) if getattr(plan, each.name)}
    assert with_defaults <= {"request", "found", "care"}  # None of these has an empty value that differs from it.
