"""The protocol that a domain implements, and the stages that read, plan and decide. Nothing is stored here."""

from adjudica.engine.domain import AnyDomain, Domain, Part, Proposal, Stakes
from adjudica.engine.engine import Decider, Engine, Progress, no_progress
from adjudica.engine.history import History, Past, Replaced
from adjudica.engine.reading import Text, load_texts, read
from adjudica.engine.reasons import Reasons
from adjudica.engine.records import load_records
from adjudica.engine.rewording import WORDING, Explanation, reword
from adjudica.engine.route_checks import RouteStatus, check_routes, init_registry, route_statuses
from adjudica.engine.runs import Case, Run
from adjudica.engine.writes import LiveState, NotFound, Obstacle, Ready, Replan, Write

__all__ = [
    "WORDING",
    "AnyDomain",
    "Case",
    "Decider",
    "Domain",
    "Engine",
    "Explanation",
    "History",
    "LiveState",
    "NotFound",
    "Obstacle",
    "Part",
    "Past",
    "Progress",
    "Proposal",
    "Ready",
    "Reasons",
    "Replaced",
    "Replan",
    "RouteStatus",
    "Run",
    "Stakes",
    "Text",
    "Write",
    "check_routes",
    "init_registry",
    "load_records",
    "load_texts",
    "no_progress",
    "read",
    "reword",
    "route_statuses",
]
