"""A screen for messages that name another airport or city. It can only send a case to a person."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import takewhile

from adjudica.rebooking.airports import airports
from adjudica.rebooking.spelling import unaccented

_LONGEST_NAME = 4
_POINTS_TO_A_PLACE = {"from", "to", "via", "through", "into", "ex", "in", "at", "of", "use"}
_ASKS_TO_LEAVE_FROM = re.compile(
    r"\b(?i:(?:re-?book|book|re-?route|fly|move) (?:me|us)|(?:can|could) (?:i|we) (?:fly|leave|depart))"
    r" (?:from|out of|via) ([A-Z][a-z]{2,}(?:[ -][A-Za-z]+){0,3})"
)
_UNLISTED = "an unlisted place"  # Not her own word for it, since a question is never erased.
_OF_ANY_AIRPORT = {"airport", "international", "intl", "regional", "municipal", "field"}
_ORDINARY = frozenset(
    """
    add ago aid air all and any app are arr ask atc bad bag bar bed big bus but buy cab can cap car dad day dep due eat
    end eta eur far fee few fit fix fly fog for gbp get had has her him his how its job key law let may men mom mrs mum
    new nor not now off old one our out own pay per pls pnr put row run sat say see set sit six son sum sun tax ten the
    too top try two usa usd use via war way who why yes yet you mon tue wed thu fri jan feb mar apr jun jul aug sep oct
    nov dec central city county fare first flat home hope main page point price reading save state terminal union
    university monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december christmas easter alert area boundary business capital circle community
    domestic enterprise farewell hit in love national port range sale station summit town
    economy premium flight gate here there today tonight tomorrow
    """.split()  # noqa: SIM905
)
_ALSO_A_WORD = frozenset({"bath", "delta", "colon", "lock", "marks", "mobile", "nice", "split", "trail", "van"})
"""These are cities only when written as a name."""
_ALSO_KNOWN_AS = {
    "athens": "athina athen",
    "belgrad": "belgrade beograd",
    "brussels": "bruxelles brussel",
    "bucharest": "bucuresti",
    "cologne": "koln koeln",
    "dusseldorf": "duesseldorf",
    "firenze": "florence",
    "geneva": "geneve genf",
    "genova": "genoa",
    "gothenburg": "goteborg",
    "lisbon": "lisboa lissabon",
    "london": "londres",
    "milan": "milano mailand",
    "munich": "munchen muenchen",
    "napoli": "naples",
    "nuremberg": "nurnberg nuernberg",
    "prague": "praha prag",
    "rome": "roma",
    "sevilla": "seville",
    "torino": "turin",
    "venezia": "venice",
    "vienna": "wien",
    "warsaw": "warszawa",
    "zurich": "zuerich",
}
"""The table of airports gives a city one name, in English or in its own language."""


def other_places(message: str, own: Collection[str], served: Collection[str]) -> tuple[str, ...]:
    """An airport's code for each place that the message points to, unless it could be one of the trip's `own`.

    `served` are the schedule's airports, which are recognised however they are capitalised. A name that no
    table has counts only where she asks to leave from it.
    """
    found = set()
    if any(_is_unlisted(name, own, served) for name in _ASKS_TO_LEAVE_FROM.findall(unaccented(message))):
        found.add(_UNLISTED)
    for clause in re.split(r"[.,;:!?()\n]", unaccented(message)):
        words = re.findall(r"[A-Za-z0-9]+", clause)
        for position, word in enumerate(words[:-1]):
            if word.lower() in _POINTS_TO_A_PLACE:
                codes = _place(words[position + 1 : position + 1 + _LONGEST_NAME], served, clause.isupper())
                if codes and codes.isdisjoint(own):
                    found.add(min(codes.intersection(served) or codes))
    return tuple(sorted(found))


def _is_unlisted(name: str, own: Collection[str], served: Collection[str]) -> bool:
    words = re.split("[ -]", name)
    own_airports = (airports()[code] for code in own if code in airports())
    own_words = {word for airport in own_airports for word in _words(f"{airport['city']} {airport['name']}")}
    return words[0].lower() not in _ORDINARY | own_words and not _place(words, served, shouted=False)


def _place(words: Sequence[str], served: Collection[str], shouted: bool) -> set[str]:
    """The airports that the longest name at the start of these words may mean."""
    is_a_name = words[0][0].isupper() and not shouted
    cities, others = _names()
    for length in range(len(words), 0, -1):
        name = " ".join(words[:length]).lower()
        if name in _ORDINARY or (name in _ALSO_A_WORD and not is_a_name):
            continue
        codes = cities.get(name, set()) | others.get(name, set())
        if codes and (is_a_name or name in cities or not codes.isdisjoint(served)):
            return codes
    code = words[0].upper()
    is_a_code = code in served or (is_a_name and words[0].isupper() and code in airports())
    return {code} if is_a_code and code.lower() not in _ORDINARY else set()


@cache
def _names() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Airports by their city, and by what else they are called: "Frankfurt", "Gatwick", "London Gatwick"."""
    cities: defaultdict[str, set[str]] = defaultdict(set)
    others: defaultdict[str, set[str]] = defaultdict(set)
    for code, airport in airports().items():
        city = _words(airport["city"])
        short = list(takewhile(lambda word: word not in ("am", "an", "de", "im"), city))
        for name in (city, short):
            cities[" ".join(name)].add(code)
        for name in _airport_names(airport["name"], city):
            others[" ".join(name)].add(code)
    for listed, aliases in _ALSO_KNOWN_AS.items():
        for alias in aliases.split():
            cities[alias] |= cities[listed]
    return dict(cities), dict(others)


def _airport_names(name: str, city: Sequence[str]) -> Iterator[list[str]]:
    for written in (name, *re.findall(r"\((.*?)\)", name)):
        whole = [word for word in _words(written) if word not in _OF_ANY_AIRPORT]
        own = [word for word in whole if word not in city]
        yield from (whole, own, [*city, *own])


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", unaccented(text).lower())
