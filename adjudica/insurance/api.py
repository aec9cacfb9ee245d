"""Reviewing claims."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from adjudica.engine import Decider, Engine, Explanation, Progress, Run, no_progress, reword
from adjudica.insurance.decision import ClaimDecision
from adjudica.insurance.domain import Insurance, Line
from adjudica.insurance.inputs import load_claims
from adjudica.insurance.rates import Rates
from adjudica.insurance.records import InsuranceClaim

Source = Sequence[Line] | str | Path

_AROUND_AN_INCIDENT = timedelta(days=90)


def review_claims(
    claims: Source,
    *,
    rates: Rates | str | Path | None = None,
    engine: Decider | None = None,
    progress: Progress = no_progress,
) -> Run[ClaimDecision]:
    """Decide each claim, or each line of a file of them. Nothing is paid.

    Pass a `Desk` as the engine to store them, and to weigh them against the claims already in its ledger.
    `rates`, or the path of the ECB's file of them, convert invoices in other currencies.
    """
    return (engine or Engine()).run(*_loaded(claims, rates), progress=progress)


async def review_claims_async(
    claims: Source,
    *,
    rates: Rates | str | Path | None = None,
    engine: Decider | None = None,
    progress: Progress = no_progress,
) -> Run[ClaimDecision]:
    """As `review_claims`, without blocking the caller's event loop."""
    domain, lines = await asyncio.to_thread(_loaded, claims, rates)
    return await (engine or Engine()).run_async(domain, lines, progress=progress)


def explanations(run: Run[ClaimDecision], *, worded_by: Decider | None = None) -> list[Explanation]:
    """Each decision's explanation. With `worded_by`, a model rewords it and code checks that; it sees no document."""
    templates = [decision.explanation for decision in run]
    return reword(templates, engine=worded_by) if worded_by else list(map(Explanation, templates))


def _loaded(claims: Source, rates: Rates | str | Path | None) -> tuple[Insurance, Sequence[Line]]:
    """The rates are stored with the run, so those that no claim could need are left out."""
    lines = load_claims(claims) if isinstance(claims, str | Path) else claims
    rates = Rates.load(Path(rates)) if isinstance(rates, str | Path) else rates
    days = [line.incident_date for line in lines if isinstance(line, InsuranceClaim)]
    if rates and days and len(known := [day for day in days if day and 1 < day.year < 9999]) == len(days):
        rates = rates.between(min(known) - _AROUND_AN_INCIDENT, max(known) + _AROUND_AN_INCIDENT)
    return Insurance(rates), lines
