"""Doing a piece of work once for an object that many cases share."""

from collections.abc import Callable
from typing import TypeVar

Given = TypeVar("Given")
Result = TypeVar("Result")


def once_each(work: Callable[[Given], Result]) -> Callable[[Given], Result]:
    """A cache by identity. The objects need not be hashable, and equal ones, such as times in two zones, stay apart."""
    done: dict[int, tuple[Given, Result]] = {}

    def remembered(given: Given) -> Result:
        if (found := done.get(id(given))) is None:
            found = done[id(given)] = given, work(given)  # It is kept, so that its id is not used again.
        return found[1]

    return remembered
