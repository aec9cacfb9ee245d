"""How the ledger's cases went: what waits, money, rates, cost and latency. docs/dashboard.md defines each figure."""

from adjudica.ledger.figures.backlog import count_backlog, count_later
from adjudica.ledger.figures.commits import count_frozen, count_outcomes
from adjudica.ledger.figures.counting import charge, recount, unrecorded
from adjudica.ledger.figures.listing import ListedCase, Listing, list_cases, search_cases
from adjudica.ledger.figures.money import MoneyTotals
from adjudica.ledger.figures.names import as_known, known_names
from adjudica.ledger.figures.queries import Overview, counted_domains, headline, overview
from adjudica.ledger.figures.reasons import REASONS
from adjudica.ledger.figures.records import LATENCY_BANDS, MEASURES, Figures, Filter, Measure, Rate, Spending

__all__ = [
    "LATENCY_BANDS",
    "MEASURES",
    "REASONS",
    "Figures",
    "Filter",
    "ListedCase",
    "Listing",
    "Measure",
    "MoneyTotals",
    "Overview",
    "Rate",
    "Spending",
    "as_known",
    "charge",
    "count_backlog",
    "count_frozen",
    "count_later",
    "count_outcomes",
    "counted_domains",
    "headline",
    "known_names",
    "list_cases",
    "overview",
    "recount",
    "search_cases",
    "unrecorded",
]
