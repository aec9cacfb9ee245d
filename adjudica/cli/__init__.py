"""The `adjudica` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import logging
from typing import Any

import click

from adjudica.cli import (
    aggregate,
    checks,
    choices,
    corrections,
    demo,
    evaluate,
    insurance,
    ledger,
    local_model,
    payments,
    rebooking,
    report,
    review,
    routes,
    run,
    serve,
    systems,
    trust,
    users,
)


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        from adjudica.core import AdjudicaError

        try:
            return super().invoke(context)
        except AdjudicaError as error:
            raise _Refusal(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="adjudica")
def main() -> None:
    """Decisions that move money or seats. Models read; code checks, decides and commits."""
    # A failed call is on the record already, and Strands' own lines can quote a document.
    logging.getLogger("strands").setLevel(logging.CRITICAL)
    # A storm makes millions of objects that live to the end, and by default the collector keeps walking them.
    gc.set_threshold(500_000, 100, 20)
    atexit.register(gc.freeze)


for command in (
    demo.demo,
    rebooking.rebook,
    rebooking.entitlements,
    insurance.review_claims,
    run.run,
    evaluate.evaluate,
    routes.read,
    aggregate.aggregate,
    routes.routes,
    routes.init,
    local_model.local_model,
    review.review,
    checks.checks,
    trust.trust,
    trust.labels,
    users.users,
    systems.systems,
    serve.serve,
    report.report,
    payments.payments,
    *ledger.COMMANDS,
):
    main.add_command(command)
for command in (*corrections.COMMANDS, *choices.COMMANDS):
    review.review.add_command(command)
