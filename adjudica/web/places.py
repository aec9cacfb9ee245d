"""Where in the queue a reviewer is working. It travels in the address, so that an answer leads back there."""

import re
from dataclasses import asdict, dataclass
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import Depends

from adjudica.ledger.queue import QueueFilter

_TYPED_ROUTE = re.compile(r"([A-Z]{3})(?:[\W_]+| TO )([A-Z]{3})")


@dataclass(frozen=True)
class Place:
    """The queue of one `domain` or of all; or within it the set `like` one question, narrowed by a `text`."""

    domain: str = ""
    like: str = ""
    text: str = ""

    @property
    def search(self) -> str:
        return " ".join(self.text.split())

    @property
    def route(self) -> tuple[str, str] | None:
        """The two airports, if the search reads like `EWR-BOS`."""
        match = _TYPED_ROUTE.fullmatch(self.search.upper())
        return (match[1], match[2]) if match else None

    @property
    def chosen(self) -> QueueFilter:
        spellings = [self.search] if self.search else []
        if self.route:
            spellings.append("from {} to {}".format(*self.route))
        return QueueFilter(domain=self.domain, like=self.like, mentioning=spellings)

    def url(self, **more: str) -> str:
        """Its own page."""
        if self.like:
            return _address(f"/review/sets/{quote(self.like, safe='')}", domain=self.domain, text=self.search, **more)
        return _address("/review", domain=self.domain)

    def question(self, id: str, action: str = "", **more: str) -> str:
        """The address of a question, or of an action on it, that remembers this place."""
        return _address(f"/review/questions/{quote(id, safe='')}{action}", **asdict(self), **more)

    def set_of(self, question: str, text: str = "") -> "Place":
        return Place(self.domain, question, text)


Here = Annotated[Place, Depends()]


def _address(path: str, **query: str) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path
