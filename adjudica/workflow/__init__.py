"""The desk: store, review, correct, commit and replay. It writes no SQL."""

from adjudica.workflow.commit import Tally
from adjudica.workflow.corrections import Correctable, Corrections
from adjudica.workflow.desk import Desk, StoredRun
from adjudica.workflow.effects import Effect
from adjudica.workflow.replay import Replayed
from adjudica.workflow.review import Review, Ruling
from adjudica.workflow.spot_checks import Checked, SpotCheck, SpotChecks, TextToCheck
from adjudica.workflow.staged_runs import Unread
from adjudica.workflow.trust import PatternTrust, ReaderScore, Trust, TrustSummary
from adjudica.workflow.typed_answers import NeedsConfirmation

__all__ = [
    "Checked",
    "Correctable",
    "Corrections",
    "Desk",
    "Effect",
    "NeedsConfirmation",
    "PatternTrust",
    "ReaderScore",
    "Replayed",
    "Review",
    "Ruling",
    "SpotCheck",
    "SpotChecks",
    "StoredRun",
    "Tally",
    "TextToCheck",
    "Trust",
    "TrustSummary",
    "Unread",
]
