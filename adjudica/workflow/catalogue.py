"""The domains that a desk knows, and building one again from its stored setting."""

import json
import logging
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from adjudica.core import AdjudicaError, InputError, digest
from adjudica.engine import AnyDomain
from adjudica.engine.loading import HOW_TO_LOAD, installed_domains, load
from adjudica.ledger import Ledger, runs
from adjudica.ledger.runs import Setting

_log = logging.getLogger(__name__)


class UnknownDomain(AdjudicaError):
    """The ledger has cases of a domain that this process was not given and cannot load."""


class Catalogue:
    """Knows domains by name: those given, and those installed under the entry point group `adjudica.domains`."""

    def __init__(self, ledger: Ledger, domains: Iterable[type[AnyDomain]]) -> None:
        self._ledger = ledger
        self._classes = {each.name: each for each in domains}
        self._left_alone: set[str] = set()
        self.domain = lru_cache(maxsize=64)(self._restore)

    def add(self, domain: AnyDomain) -> None:
        self._classes[domain.name] = type(domain)

    def class_named(self, name: str) -> type[AnyDomain] | None:
        """The ledger gives the name, so it is only looked up among what is installed, and never taken as a module."""
        if name not in self._classes and name in installed_domains() and (found := load(name).domain_class):
            self._classes[name] = found
        return self._classes.get(name)

    def is_loaded(self, name: str) -> bool:
        """If it is not, the caller leaves its cases alone, and the first to ask has that logged."""
        if name not in self._classes and name not in self._left_alone:
            try:
                fault = "" if self.class_named(name) else HOW_TO_LOAD
            except InputError as error:  # It is installed, and broken.
                fault = error.problem
            if fault:
                self._left_alone.add(name)
                _log.warning("The domain %r is not loaded, so its cases are left alone. %s.", name, fault)
        return name in self._classes

    def note_missing(self) -> list[str]:
        """The ledger's domains that were neither given nor installed. The caller names them, so the log will not."""
        missing = set(runs.domain_names(self._ledger)) - self._classes.keys() - installed_domains().keys()
        self._left_alone |= missing
        return sorted(missing)

    def knows(self, setting: str) -> bool:
        try:
            self.domain(setting)
        except UnknownDomain:
            return False
        return True

    def _restore(self, key: str, rules: Path | None = None) -> AnyDomain:
        setting = runs.setting(self._ledger, key)
        if (found := self.class_named(setting.domain)) is None:
            raise UnknownDomain(f"The ledger has cases of the domain {setting.domain!r}. {HOW_TO_LOAD}.")
        return found.restore(setting.body, rules)


def setting_of(domain: AnyDomain) -> Setting:
    """Raises `InputError` unless the domain can be built again from it: a review would decide with another one."""
    body, name = domain.setting(), type(domain).__name__
    fix = "Have `setting` return JSON, and `restore` build the same domain from it"
    try:
        stored = json.loads(json.dumps(body))
    except (TypeError, ValueError) as error:
        raise InputError(f"the setting of {name} is not JSON ({error})", fix=fix) from error
    if digest(type(domain).restore(stored, None).setting()) != digest(body):
        raise InputError(f"{name} would come back from the ledger with another setting", fix=fix)
    return Setting(digest(domain.name, body), domain.name, domain.rules_version, body)


def load_record(domain: AnyDomain, stored: Any) -> Any:
    return _adapter(domain.record_type).validate_python(stored)


def load_plan(domain: AnyDomain, stored: Any) -> Any:
    return _adapter(domain.plan_type).validate_python(stored)


def dump_record(domain: AnyDomain, record: Any) -> Any:
    return _adapter(domain.record_type).dump_python(record, mode="json")


def dump_plan(domain: AnyDomain, plan: Any) -> Any:
    return _adapter(domain.plan_type).dump_python(plan, mode="json")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
