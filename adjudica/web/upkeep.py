"""Finishing, in the background, what another process left undone. So no page has to decide anything to be shown."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from adjudica.ledger.answers import all_answers
from adjudica.workflow import Desk

_EVERY_SECONDS = 5
_log = logging.getLogger(__name__)


@asynccontextmanager
async def upkeep(app: FastAPI) -> AsyncIterator[None]:
    task = asyncio.create_task(_redecide_for_ever(app.state.desk))
    yield
    task.cancel()


async def _redecide_for_ever(desk: Desk) -> None:
    """Cases stay stale when a process dies just after an answer, or lacks their domain."""
    while True:
        try:
            await asyncio.to_thread(desk.store.redecide_stale)
            await asyncio.to_thread(all_answers, desk.ledger)  # So that no page is the first to read them.
        except Exception as error:  # Its message may quote a document.
            _log.error("Stale cases could not be decided again: %s", type(error).__name__)
        await asyncio.sleep(_EVERY_SECONDS)
