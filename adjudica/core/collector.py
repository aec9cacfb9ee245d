"""Keeping the garbage collector off the millions of objects that a storm makes and keeps to its end."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_RECORDS = 2_000


@contextmanager
def collector_paused(records: int) -> Iterator[None]:
    """For work on many records. What it makes is then taken as old, so only a full collection walks it.

    A program that has turned the collector off, or has frozen objects, manages it by itself.
    """
    if records < _MANY_RECORDS or not gc.isenabled() or gc.get_freeze_count():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # Into the oldest generation.
        gc.enable()
