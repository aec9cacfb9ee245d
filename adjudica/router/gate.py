"""Pacing for one route: its concurrency, its rate limit, and a pause while it is down."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from adjudica.router.route import Route

_FAILURES_BEFORE_PAUSE = 20
_PAUSE_SECONDS = 5.0


class RouteDown(Exception):
    pass


class Gate:
    """Used from one event loop. After a run of failures it lets one request through per pause.

    `is_outage` picks the failures that count. A request abandoned at a deadline is among those it is asked about.
    """

    def __init__(self, route: Route, is_outage: Callable[[BaseException], bool] = lambda error: True) -> None:
        self._is_outage = is_outage
        self._places = asyncio.Semaphore(route.max_concurrency)
        self._spacing = 60 / route.requests_per_minute if route.requests_per_minute else 0.0
        self._turn = asyncio.Lock()
        self._next_start = 0.0
        self._failures = 0
        self._next_trial = 0.0

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        async with self._places:
            async with self._turn:
                self._refuse_while_down()
                while (wait := self._next_start - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._next_start = time.monotonic() + self._spacing
            try:
                yield
            except BaseException as error:
                self._failures = self._failures + 1 if self._is_outage(error) else 0
                self._next_trial = time.monotonic() + _PAUSE_SECONDS
                raise
            self._failures = 0

    def _refuse_while_down(self) -> None:
        if self._failures >= _FAILURES_BEFORE_PAUSE:
            if time.monotonic() < self._next_trial:
                raise RouteDown(f"paused after {_FAILURES_BEFORE_PAUSE} failures in a row")
            self._next_trial = time.monotonic() + _PAUSE_SECONDS
