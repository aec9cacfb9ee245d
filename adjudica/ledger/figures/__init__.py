"""How the ledger's cases went: rates, cost, latency and the queue's age. docs/dashboard.md defines each figure."""

from adjudica.ledger.figures.backlog import count_backlog, count_later
from adjudica.ledger.figures.counting import charge, recount, unrecorded
from adjudica.ledger.figures.listing import ListedCase, Listing, list_cases, search_cases
from adjudica.ledger.figures.queries import Overview, counted_domains, headline, overview
from adjudica.ledger.figures.records import LATENCY_BANDS, MEASURES, Figures, Filter, Measure, Rate, Spending

__all__ = [
    "LATENCY_BANDS",
    "MEASURES",
    "Figures",
    "Filter",
    "ListedCase",
    "Listing",
    "Measure",
    "Overview",
    "Rate",
    "Spending",
    "charge",
    "count_backlog",
    "count_later",
    "counted_domains",
    "headline",
    "list_cases",
    "overview",
    "recount",
    "search_cases",
    "unrecorded",
]
