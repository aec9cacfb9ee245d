"""A domain's settings survive storage, or storing it is refused."""

import json
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import Enum
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudica import Action, Desk, Domain, InputError, Money, Part, Proposal, set_role
from adjudica.core import MONEY, Percent
from adjudica.ledger import Ledger
from tests.support.claims import embedded
from tests.support.disruptions import eur
from tests.support.rulings import due, replays


class Repayments(Domain):
    """A record is an id. A reviewer says what was spent, which is repaid up to `cap` euros."""

    name, record_type = "expenses", str

    def case_id(self, record):
        return record

    def inquiries(self, record):
        return []

    def decide(self, record, facts, plan):
        owed = facts.settle(lambda world: min(world.ask("total", MONEY, "What was spent?"), eur(self.cap)))
        action = None if owed.open else Action("repayment", owed.value)
        return Proposal(parts=(Part("repayment", str(owed.value), action, owed.open),))


class WithDefault(Repayments):
    def __init__(self, cap=500):
        self.cap = cap


class WithoutDefault(Repayments):
    def __init__(self, cap):
        self.cap = cap


@dataclass(frozen=True)
class Frozen(Repayments):
    cap: int = 500


@dataclass(slots=True)
class Slotted(Repayments):
    cap: int = 500


class WithLock(Repayments):
    def __init__(self, cap=500):
        self.cap, self._lock = cap, threading.Lock()


class Limits:
    def __init__(self, cap):
        self.cap = cap


class WithHelper(Repayments):
    """Its setting is inside an object that it makes for itself."""

    def __init__(self, cap=500):
        self._limits = Limits(cap)

    @property
    def cap(self):
        return self._limits.cap


class WithOwnSetting(WithHelper):
    def setting(self):
        return self.cap

    @classmethod
    def restore(cls, setting, rules):
        return cls(setting)


class Tier(Enum):
    GOLD = 1


@contextmanager
def desk_for(db, kind):
    with closing(Ledger(db)) as ledger:
        set_role(ledger, "ann", "reviewer")
        yield Desk(ledger, embedded(), domains=[kind])


def answer_all(desk, total):
    for question in desk.review.questions():
        desk.review.answer(question.id, total, reviewer="ann")


def restored(domain):
    return type(domain).restore(json.loads(json.dumps(domain.setting(), allow_nan=False)), None)


@pytest.mark.parametrize("kind", [WithDefault, WithoutDefault, Frozen, Slotted, WithLock, WithOwnSetting])
def test_a_later_answer_is_decided_under_the_cap_that_was_given(db, kind):
    with desk_for(db, kind) as desk:
        desk.run(kind(cap=50), ["E1"])
        desk.run(kind(cap=500), ["E2"])
    with desk_for(db, kind) as desk:
        answer_all(desk, "300 EUR")
        assert sorted(due(desk)) == ["300.00 EUR", "50.00 EUR"]
        assert replays(desk)


def test_a_new_default_does_not_change_the_cases_that_are_stored(monkeypatch):
    setting = WithDefault().setting()
    monkeypatch.setattr(WithDefault.__init__, "__defaults__", (5000,))
    assert WithDefault.restore(setting, None).cap == 500


@pytest.mark.parametrize(
    "domain",
    [WithHelper(cap=50), *map(WithDefault, (Limits(50), Tier.GOLD, partial(min, 50), [object()]))],
    ids=["made from an argument", "an object", "an enum", "a function", "within a list"],
)
def test_a_setting_that_cannot_be_stored_is_refused(db, domain):
    with desk_for(db, type(domain)) as desk:
        with pytest.raises(InputError, match="`setting` and `restore`"):
            desk.run(domain, ["E1"])
        assert desk.review.questions() == []


def test_a_helper_that_every_instance_makes_alike_is_no_setting():
    assert restored(WithHelper()).cap == 500


@pytest.mark.parametrize(
    "value",
    [500.0, Decimal("500.00"), float("inf"), datetime(2026, 3, 28, 12, tzinfo=ZoneInfo("Europe/Berlin"))],
    ids=repr,
)
def test_a_value_comes_back_as_it_was_and_not_merely_equal(value):
    assert repr(restored(WithDefault(value)).cap) == repr(value)


AMOUNTS = st.decimals(-(10**9), 10**9, places=2)
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(),
    st.decimals(allow_nan=False),
    st.builds(Money.of, AMOUNTS, st.sampled_from(["EUR", "USD"])),
    st.builds(Percent, st.decimals(0, 100, places=1)),
    st.dates(),
    st.datetimes(timezones=st.sampled_from([None, UTC])),
    st.timedeltas(),
)
SETTINGS = st.recursive(
    SCALARS | st.sets(SCALARS, max_size=3) | st.frozensets(SCALARS, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(SCALARS, inner, max_size=3),
    max_leaves=6,
)


@given(SETTINGS)
def test_any_plain_setting_survives_json(value):
    again = restored(WithDefault(value))
    assert (again.cap, type(again.cap)) == (value, type(value))
    assert again.setting() == WithDefault(value).setting()


def with_attribute(name, value):
    domain = WithDefault()
    setattr(domain, name, value)
    return domain


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "hunter2") for name in ("api_token", "_password", "clientSecret", "API_KEY", "aws_secret_access_key")),
        ("servers", [{"x-api-key": "hunter2"}]),
    ],
)
def test_a_secret_is_refused_and_not_shown(db, name, value):
    with desk_for(db, WithDefault) as desk:
        with pytest.raises(InputError, match=f"{name} seems to hold a secret.*environment") as refusal:
            desk.run(with_attribute(name, value), ["E1"])
        assert "hunter2" not in str(refusal.value)
        assert desk.review.questions() == []


@pytest.mark.parametrize(
    ("name", "value"), [("price_per_token", 2), ("token_url", "/token"), ("sort_key", "day"), ("api_token", "")]
)
def test_a_name_that_only_resembles_a_secret_is_stored(name, value):
    assert getattr(restored(with_attribute(name, value)), name) == value
