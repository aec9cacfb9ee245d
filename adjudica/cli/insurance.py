"""The command for claim review."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adjudica.cli import options

if TYPE_CHECKING:
    from adjudica.engine import Run
    from adjudica.insurance import ClaimDecision


@click.command("review-claims")
@click.argument("file", type=options.PATH)
@click.option("--reword", is_flag=True, help="Have a model word each explanation; code checks it.")
@click.option("--rates", type=options.PATH, help="The ECB's reference rates, for invoices in other currencies.")
@options.deciding
def review_claims(file: Path, rates: Path | None, reword: bool, commit: bool, as_json: bool, **desk: Any) -> None:
    """Decide and store each insurance claim in FILE. Without --commit, nothing is paid."""
    from adjudica import insurance
    from adjudica.cli import output

    claims = insurance.load_claims(file)
    given_rates = insurance.Rates.load(rates) if rates else None
    engine = options.open_desk(create=True, **desk)
    with output.progress_bars() as progress:
        run = insurance.review_claims(claims, rates=given_rates, engine=engine, progress=progress)
        if commit:
            run = engine.commit(run, by=options.login_name(), progress=progress)
    worded = insurance.explanations(run, worded_by=engine if reword else None)
    if as_json:
        output.json_lines(
            case.to_json() | {"explanation": words.text, "explanation_by": words.by}
            for case, words in zip(run.cases, worded, strict=True)
        )
    else:
        show_claims(run, [words.text for words in worded])
    output.summarise(list(run), "claim")
    output.summarise_reading(run.examinations)
    output.summarise_storage(run, engine, committed=commit)


def show_claims(run: "Run[ClaimDecision]", explanations: Sequence[str]) -> None:
    from adjudica.cli import output

    rows = [
        (
            decision.id,
            decision.status,
            decision.recommendation,
            decision.payable,
            decision.policy_version,
            output.why_open(decision.open) or explanation,
        )
        for decision, explanation in zip(run, explanations, strict=True)
    ]
    output.table(("Claim", "Status", "Recommendation", "Payable", "Policy version", "Why"), rows)
