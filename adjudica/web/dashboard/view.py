"""What the dashboard's template sees."""

from typing import Any

from adjudica.ledger import Ledger, approvals
from adjudica.ledger.figures import MEASURES, REASONS, Filter, overview
from adjudica.web.dashboard import formats
from adjudica.web.dashboard.charts import Charts
from adjudica.web.dashboard.links import Links
from adjudica.web.dashboard.progress import badges
from adjudica.web.templating import templates
from adjudica.workflow.trust import Trust

templates.filters.update(
    percent=formats.percent,
    dollars=formats.dollars,
    seconds=formats.seconds,
    within=formats.within,
    age=formats.age,
    step_name=formats.step_name,
    row_name=formats.row_name,
    progress_badges=badges,
)
templates.globals.update(measures=MEASURES, approval_reasons=REASONS)


def context(ledger: Ledger, trust: Trust, filter: Filter | None, *, live: bool) -> dict[str, Any]:
    approvals.requeue_lapsed(ledger, only_approved=True)  # What was approved too long ago waits for a person again.
    figures = overview(ledger, filter)
    links = Links.of(figures.filter, live=live)
    pairs = sorted(figures.disagreements.items(), key=lambda pair: (-(pair[1].share or 0), pair[0]))
    return {
        "overview": figures,
        "links": links,
        "charts": Charts(figures, links),
        "pairs": pairs,
        "trust": trust.summary(),
    }
