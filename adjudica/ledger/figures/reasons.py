"""Why actions need approval, as kinds that can be counted. An action stores its reason as a sentence."""

import re

from adjudica.ledger.figures.cells import Flag
from adjudica.ledger.records import AGENT_TOOLS

REASONS = {
    "no_limit": "No limit is set for the currency",
    "over_case_limit": "Over the limit for one case",
    "over_run_limit": "Over the limit for one run",
    "approve_all": "Every change needs approval",
    "earlier_proposal": "An earlier proposal was rejected or needed approval",
    "tool_rule": "A rule asks about the agent's tool call",
}
"""Each one's count, with its title."""

_SENTENCES = {
    Flag.no_limit: re.compile(r"no limit in [A-Z]{3} is set .*|.* limit of 0\.00 [A-Z]{3}( for one (case|run))?"),
    Flag.over_case_limit: re.compile(r".* is over the limit of .* for one case"),
    Flag.over_run_limit: re.compile(r".* for one run|it would take the run over its limit .*"),
    Flag.approve_all: re.compile(r"every change needs approval"),
}


def reason_of(sentence: str, system: str) -> Flag:
    for flag, pattern in _SENTENCES.items():
        if pattern.fullmatch(sentence):
            return flag
    return Flag.tool_rule if system == AGENT_TOOLS else Flag.earlier_proposal
