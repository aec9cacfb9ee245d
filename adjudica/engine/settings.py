"""A domain's attributes as JSON, for a domain that does not store its own setting."""

import inspect
import math
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from adjudica.core import InputError, Money, Percent

T = TypeVar("T")

_SCALARS: dict[str, type] = {kind.__name__: kind for kind in (Money, Percent, date, datetime, timedelta)}
_NUMBERS: dict[str, Callable[[str], Any]] = {"Decimal": Decimal, "float": float}
_COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
_DEEPEST = 6  # Objects may refer to each other in a circle.
_SECRET_NAME = re.compile(
    r"(token|secret|passw(or)?d|passphrase|credentials?|(api|access|private|secret|signing)[ _-]?key)$", re.IGNORECASE
)


def attributes_of(domain: object) -> dict[str, Any]:
    """Defaults too, since they may change. Raises `InputError` for a secret, or what cannot be stored or made again."""
    kind, stored = type(domain), {}
    for name, value in _attributes(domain).items():
        if _holds_a_secret(name, value):
            problem = f"{kind.__name__}.{name} seems to hold a secret, and would be stored for good with its cases"
            fix = "Read it from the environment where it is used, or leave it out with `setting` and `restore` methods"
            raise InputError(problem, fix=f"{fix}. If it is no secret, rename it")
        try:
            stored[name] = _encode(value)
        except TypeError as error:
            if not _is_made_again(kind, name, value):
                problem = f"{kind.__name__}.{name} holds a {error}, which cannot be stored with its cases"
                raise InputError(problem, fix="Give the domain `setting` and `restore` methods") from None
    return {"attributes": stored} if stored else {}


def with_attributes(kind: type[T], setting: Any) -> T:
    domain = _blank(kind)
    stored = setting.get("attributes", {}) if isinstance(setting, dict) else {}
    for name, value in stored.items():
        object.__setattr__(domain, name, _decode(value))  # The class may be frozen.
    return domain


def _attributes(instance: object) -> dict[str, Any]:
    """Those in slots too, and not those that it works out and caches."""
    state: Any = object.__getstate__(instance)
    ordinary, slotted = state if isinstance(state, tuple) else (state, {})
    return {
        name: value
        for name, value in {**(ordinary or {}), **slotted}.items()
        if not isinstance(getattr(type(instance), name, None), cached_property)
    }


def _holds_a_secret(name: object, value: object) -> bool:
    if isinstance(value, dict):
        return any(_holds_a_secret(key, item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return any(_holds_a_secret(name, item) for item in value)
    return isinstance(value, str) and bool(value and _SECRET_NAME.search(str(name)))


def _blank(kind: type[T]) -> T:
    """A default instance or, if the class needs arguments, one without attributes."""
    try:
        inspect.signature(kind).bind()
    except TypeError:
        return object.__new__(kind)
    return kind()


def _is_made_again(kind: type, name: str, value: object) -> bool:
    """Whether a default instance has the same, or makes its like for itself, as it would a lock or a client."""
    usual = _attributes(_blank(kind))
    if name not in usual:
        return False
    may_be_given = inspect.signature(kind).parameters.keys() & {name, name.lstrip("_")}
    return bool(usual[name] == value if may_be_given or callable(value) else _state(usual[name]) == _state(value))


def _state(value: Any, depth: int = _DEEPEST) -> Any:
    """What to compare it by. An object with no equality of its own is known by what it holds."""
    if not depth or callable(value):
        return type(value)
    if isinstance(value, dict):
        return {key: _state(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_state(item, depth - 1) for item in value]
    kind: Any = type(value)
    has_equality = kind.__eq__ is not object.__eq__
    return value if has_equality else (kind, _state(_attributes(value), depth - 1))


def _encode(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return value
    if kind in _NUMBERS.values():  # As text, since JSON has no infinity.
        return {kind.__name__: str(value)}
    if kind is datetime and isinstance(value.tzinfo, ZoneInfo):
        return {"zoned": [value.isoformat(), value.tzinfo.key]}
    if kind in _SCALARS.values():
        return {kind.__name__: TypeAdapter(kind).dump_python(value, mode="json")}
    if kind not in _COLLECTIONS.values():
        raise TypeError(kind.__name__)
    items = [_encode(item) for item in (value.items() if kind is dict else value)]
    return {kind.__name__: sorted(items, key=repr) if kind in (set, frozenset) else items}


def _decode(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    [(name, value)] = stored.items()
    if name in _NUMBERS:
        return _NUMBERS[name](value)
    if name == "zoned":
        moment, zone = value
        return datetime.fromisoformat(moment).astimezone(ZoneInfo(zone))
    if name in _SCALARS:
        return TypeAdapter(_SCALARS[name]).validate_python(value)
    return _COLLECTIONS[name](map(_decode, value))
