"""A passenger's message, read alike by two hosted routes."""

from contextlib import contextmanager

from adjudica.engine import Engine
from adjudica.rebooking import rebook
from tests.support.bedrock import FakeBedrock, ToolUse
from tests.support.registries import hosted, registry


@contextmanager
def readers_finding(wish, quote):
    reply = {"claims": [{"fact": "wish", "scope": "", "value": wish, "quote": quote}], "unsettled": []}
    with FakeBedrock(lambda request: ToolUse(reply)) as bedrock:
        yield registry(tasks=["request"], a=hosted(bedrock, "a"), b=hosted(bedrock, "b"))


def read_as(wish, disruption):
    """The decision on the one booking, when both take its message for this wish."""
    [booking] = disruption.bookings
    with readers_finding(wish, booking.message) as readers:
        return rebook(disruption, engine=Engine(readers))[0]
