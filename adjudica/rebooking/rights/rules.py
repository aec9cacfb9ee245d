"""The schema of the four tables, and loading them."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeInt, model_validator

from adjudica.core import InputError, digest
from adjudica.core.documents import STORED_IF_SET
from adjudica.files import Strict, read_yaml
from adjudica.rebooking.rights.dated import (
    Amount,
    Currency,
    Dated,
    EuroRates,
    Place,
    Reference,
    RuleTable,
    refuse_overlap,
)

_SHIPPED = Path(__file__).parent / "tables"


class Band(Strict):
    amount: Amount
    halved_up_to_minutes: NonNegativeInt
    care_from_minutes: NonNegativeInt
    downgrade_percent: Annotated[Amount, Field(le=100)]


class NoticeWindow(Strict):
    """With this much notice, an alternative inside both limits removes compensation."""

    from_days: NonNegativeInt
    early_up_to_minutes: NonNegativeInt
    late_under_minutes: NonNegativeInt


class EuropeanReferences(Strict):
    cancellation: Reference
    brought_forward: Reference
    delay: Reference
    denied_boarding: Reference
    downgrade: Reference
    amount: Reference
    halving: Reference
    refund: Reference
    care: Reference


class EuropeanTerms(Dated):
    currency: Currency
    short_up_to_km: NonNegativeInt
    medium_up_to_km: NonNegativeInt
    short: Band
    medium: Band
    long: Band
    internal_flights_capped: bool
    overseas_departments: tuple[Place, ...]
    delay_paid_from_minutes: NonNegativeInt
    delay_refund_from_minutes: NonNegativeInt
    cancelled_if_early_over_minutes: NonNegativeInt
    full_notice_days: NonNegativeInt
    notice_windows: tuple[NoticeWindow, ...]
    references: EuropeanReferences

    def band(self, km: float) -> Band:
        """The band by distance alone."""
        if km <= self.short_up_to_km:
            return self.short
        return self.medium if km <= self.medium_up_to_km else self.long


class ByReach(Strict):
    domestic: NonNegativeInt
    international: NonNegativeInt


class RefundTerms(Dated):
    significant_from_minutes: ByReach
    thresholds_binding: bool
    """When false, a change that reaches a threshold is unsettled."""
    added_connection_significant: Annotated[bool, STORED_IF_SET] = False


class OversaleShare(Strict):
    percent: Amount
    cap: Amount


class OversaleTerms(Dated):
    unpaid_up_to_minutes: NonNegativeInt
    higher_from_minutes: ByReach
    lower: OversaleShare
    higher: OversaleShare


class AmericanTable(RuleTable[RefundTerms]):
    currency: Currency
    oversales: tuple[OversaleTerms, ...]

    @model_validator(mode="after")
    def _one_cap_for_each_date(self) -> Self:
        refuse_overlap(self.oversales, "oversales")
        return self


class Step(Strict):
    from_minutes: NonNegativeInt
    amount: Amount


class Scale(Strict):
    late: tuple[Step, ...]
    refunded: Amount


class CanadianDelayTerms(Strict):
    notice_up_to_days: NonNegativeInt
    large: Scale
    small: Scale
    refund_from_minutes: NonNegativeInt
    care_from_minutes: NonNegativeInt
    care_notice_under_minutes: NonNegativeInt


class CanadianReferences(Strict):
    delay: Reference
    denied_boarding: Reference
    downgrade: Reference
    refund: Reference
    care: Reference


class CanadianTerms(Dated):
    currency: Currency
    denied_boarding: Annotated[tuple[Step, ...], Field(min_length=1)]
    delays: CanadianDelayTerms | None
    """Cancellations too. Null before those sections came into force."""
    outside_control_refund_over_minutes: NonNegativeInt | None
    references: CanadianReferences


class Rules(Strict):
    """Every regime's table. Each field is read from the YAML file of its name."""

    eu261: RuleTable[EuropeanTerms]
    uk261: RuleTable[EuropeanTerms]
    us_dot: AmericanTable
    ca_appr: RuleTable[CanadianTerms]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Read the shipped tables. A file in `folder` replaces the whole shipped file of the same name."""
        paths = {path.name: path for path in sorted(_SHIPPED.glob("*.yaml"))}
        if folder is not None:
            if not folder.is_dir():
                raise InputError("is not a folder of rule tables", file=folder, fix="Check the path")
            for path in sorted(folder.glob("[!.]*.[yY]*[mM][lL]")):
                # Passing over a misspelt name would quietly decide by the shipped table.
                if path.name not in paths:
                    raise InputError("replaces no rule table", file=path, fix=f"Name it one of: {', '.join(paths)}")
                paths[path.name] = path
        shapes: dict[str, Any] = {name: field.annotation for name, field in cls.model_fields.items()}
        return cls(**{name: read_yaml(paths[f"{name}.yaml"], shape) for name, shape in shapes.items()})

    def currency_of(self, regime: str) -> str:
        """The currency of its latest compensation scale."""
        table = getattr(self, regime.lower())
        return str((table if table is self.us_dot else table.terms[-1]).currency)

    @cached_property
    def euro_rates(self) -> dict[str, EuroRates]:
        """By regime, for those whose table has them."""
        rates = {name.upper(): getattr(self, name).euro_rates for name in type(self).model_fields}
        return {regime: each for regime, each in rates.items() if each}

    @cached_property
    def version(self) -> str:
        """A digest of the contents; comments and layout do not change it."""
        return digest(self.model_dump(mode="json"))

    def __hash__(self) -> int:
        # Rules key a cache on every call, and pydantic's hash would walk all the tables.
        return hash(self.version)
