"""The parts that every regime's table has: dated territory, dated causes and dated terms."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import Field, model_validator

from adjudica.core.documents import STORED_IF_SET
from adjudica.files import Strict
from adjudica.rebooking.airports import AddedAirports, airports
from adjudica.rebooking.causes import CAUSES, FINER_CAUSES, GIVEN_CAUSES

Amount = Annotated[Decimal, Field(ge=0, max_digits=12, decimal_places=2)]
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
Reference = Annotated[str, Field(min_length=1)]
Place = Annotated[str, Field(pattern="^[A-Z]{2,3}$")]
"""An ISO country, or an IATA airport, which overrides its country."""

Status = Literal["member", "associate", "bilateral", "disputed"]
Control = Literal["within", "safety", "outside", "disputed"]


class UncoveredDateError(LookupError):
    """The regime existed on that date, but its table does not say what it gave."""


class Dated(Strict):
    """An entry in force on both of its dates and between them. A null date is an open end, and must be written."""

    since: date | None
    until: date | None
    reference: Reference

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.since and self.until and self.until < self.since:
            raise ValueError(f"until ({self.until}) is before since ({self.since}). Correct one of them")
        return self

    def covers(self, day: date) -> bool:
        return (self.since or date.min) <= day <= (self.until or date.max)


Entry = TypeVar("Entry", bound=Dated)


def in_force(entries: Iterable[Entry], day: date, subject: str) -> Entry:
    for entry in entries:
        if entry.covers(day):
            return entry
    raise UncoveredDateError(f"no table gives {subject} on {day}")


def refuse_overlap(entries: Iterable[Dated], subject: str) -> None:
    for earlier, later in pairwise(sorted(entries, key=lambda entry: entry.since or date.min)):
        if (later.since or date.min) <= (earlier.until or date.max):
            raise ValueError(f"two entries for {subject} overlap. End one before the next starts")


class Membership(Dated):
    places: tuple[Place, ...]
    standing: Status = "member"


class CauseClass(Dated):
    causes: tuple[str, ...]
    control: Control


class EuroRates(Strict):
    """The plausible worth in euros of one unit of a regime's currency. It ranks amounts, and converts none."""

    lowest: Annotated[Decimal, Field(gt=0)]
    highest: Decimal

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.highest < self.lowest:
            raise ValueError(f"highest ({self.highest}) is below lowest ({self.lowest}). Correct one of them")
        return self


class RuleTable(Strict, Generic[Entry]):
    """One regime. It does not apply outside its territory's dates; inside them, a date without terms is unsettled."""

    territory: tuple[Membership, ...]
    causes: tuple[CauseClass, ...]
    terms: tuple[Entry, ...]
    euro_rates: Annotated[EuroRates | None, STORED_IF_SET] = None

    @model_validator(mode="after")
    def _one_answer_for_each_date(self) -> Self:
        for cause in self._classes:
            if cause not in GIVEN_CAUSES:
                raise ValueError(f"{cause!r} is not a cause. Use only: {', '.join(GIVEN_CAUSES)}")
            refuse_overlap(self._classes[cause], cause)
        for cause in CAUSES:
            if cause not in self._classes:
                raise ValueError(f"the cause {cause!r} is not classified. Add it under causes")
        for place, memberships in self._memberships.items():
            refuse_overlap(memberships, place)
        refuse_overlap(self.terms, "terms")
        return self

    def standing(self, place: str, day: date, added: AddedAirports | None = None) -> Status | None:
        """The standing of an airport or country, or None outside the territory."""
        for membership in self._memberships.get(place, ()):
            if membership.covers(day):
                return membership.standing
        if added and place in added:
            return self.standing(added[place].country, day)
        return self.standing(airports()[place]["country"], day) if place in airports() else None

    def classify(self, cause: str, day: date) -> CauseClass:
        classes = self._classes.get(cause) or self._classes[FINER_CAUSES[cause]]
        return in_force(classes, day, f"the class of the cause {cause!r}")

    def terms_on(self, day: date) -> Entry:
        return in_force(self.terms, day, "the amounts and thresholds")

    @cached_property
    def _memberships(self) -> dict[str, Sequence[Membership]]:
        places = dict.fromkeys(place for entry in self.territory for place in entry.places)
        return {place: [entry for entry in self.territory if place in entry.places] for place in places}

    @cached_property
    def _classes(self) -> dict[str, Sequence[CauseClass]]:
        causes = dict.fromkeys(cause for entry in self.causes for cause in entry.causes)
        return {cause: [entry for entry in self.causes if cause in entry.causes] for cause in causes}
