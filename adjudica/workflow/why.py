"""Why a stored case stands as it does: what happened, the rule, the arithmetic and the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from adjudica.ledger import StoredCase
from adjudica.workflow.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Why:
    title: str
    happened: Sequence[str] = ()


def why_of(store: Store, case: StoredCase) -> Why:
    return Why(title=case.reference or case.name)


def label_of(store: Store, domain_name: str, fact: str, choice: str) -> str:
    """A fact's choice in its domain's words."""
    domain = store.catalogue.class_named(domain_name) if store.catalogue.is_loaded(domain_name) else None
    return domain.label(fact, choice) if domain else choice.replace("_", " ")
