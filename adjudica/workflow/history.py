"""What the ledger knows of earlier cases, as a domain may ask for it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from adjudica.engine import AnyDomain, History, Past
from adjudica.ledger import SANDBOX, Ledger, StoredCase, decisions, holds, inputs
from adjudica.ledger.holds import Held
from adjudica.workflow.catalogue import Catalogue, load_plan, load_record


class StoredHistory(History):
    """One snapshot of some references' cases and the answers. It remembers which resources were asked about."""

    def __init__(
        self,
        ledger: Ledger,
        catalogue: Catalogue,
        system: str,
        domain: AnyDomain,
        references: Iterable[str],
        *,
        rewinding: bool = False,
    ) -> None:
        self._ledger, self._catalogue, self.system, self._domain = ledger, catalogue, system, domain
        self.cases, self.answers = decisions.snapshot(ledger, system, domain.name, references)
        self.rewinding = rewinding
        self._by_reference: defaultdict[str, list[Past]] = defaultdict(list)
        for case in self.cases.values():
            self._by_reference[case.reference].append(self._past(case))
        self.deciding: Collection[str] = ()
        self.consulted: set[str] = set()
        self.holds: Held = {}

    def of(self, reference: str) -> Sequence[Past]:
        return self._by_reference.get(reference, ())

    def inputs_between(self, start: datetime, end: datetime) -> Iterable[Any]:
        return map(self._catalogue.domain, inputs.between(self._ledger, self.system, self._domain.name, start, end))

    def held(self, resources: Iterable[str], *, firm: bool = False) -> Mapping[str, Mapping[str, Decimal]]:
        wanted = set(resources)
        if unseen := wanted - self.consulted:
            self.holds |= holds.held(self._ledger, self.system, unseen, self.deciding)
            self.consulted |= unseen
        counted = {
            resource: {case: hold.amount for case, hold in self.holds[resource].items() if hold.firm or not firm}
            for resource in wanted & self.holds.keys()
        }
        return {resource: cases for resource, cases in counted.items() if cases}

    def _past(self, case: StoredCase) -> Past:
        sent = [operation for operation in case.operations if operation.state != "refused"]
        return Past(
            id=case.name,
            record=None if case.record is None else load_record(self._domain, case.record),
            plan=load_plan(self._domain, case.plan),
            approved=any(action.state == "approved" for action in case.actions),
            rejected=tuple(row.action for row in case.actions if row.state == "rejected"),
            sent=tuple(operation.action for operation in sent),
            paid=tuple(operation.amount for operation in sent if operation.amount and operation.action.payment),
            domain=partial(self._catalogue.domain, case.setting),
            # A sandbox case that gave way to the real case has not been withdrawn, and later sandbox runs continue it.
            listed=case.listed or (case.system == SANDBOX and case.digest != ""),
        )
