"""A class's fields as a tree, whose leaves are its facts."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NewType, Union, get_args, get_origin

from pydantic import BaseModel, PydanticUndefinedAnnotation, RootModel
from pydantic.fields import FieldInfo

from adjudica.core import Cells, InputError, Items, Value, ValueType, row_of
from adjudica.extraction.lists import list_type
from adjudica.extraction.scalars import Scalar, scalar_of

_SUPPORTED = (
    "Use str, int, float, Decimal, Money, date, datetime, bool, an Enum or Literal whose options are spelt "
    "differently, a Pydantic class, or a list of one of those"
)
_DEDUCTION = re.compile(
    r"(?:^|_)(?:discount|rebate|refund|credit|deduction|deposit|prepayment|withdrawal)s?(?:_(?:amount|total|percent|rate))?$"
)
_BALANCE = re.compile(r"_(?:after|before|less|minus|of|with|without|incl|including|excl|excluding)_")
_UNSIGNED = re.compile(r"without (?:its|a|the) sign|absolute value|as a positive", re.IGNORECASE)
_FRACTION = re.compile(r"\bfraction\b|\b0 (?:to|and) 1\b(?![.,]?\d)", re.IGNORECASE)
_PERCENTAGE = re.compile(r"\b(?:per ?cent(?:age)?|pct)\b|\bin %|\(%\)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class ClassField:
    """A field of `owner`. It `holds` one value or the fields of a nested class, or a list of either.

    `path` is its name from the top, such as `seller.name`.
    """

    owner: type[BaseModel]
    name: str
    path: str
    meaning: str
    holds: "Scalar | tuple[ClassField, ...]"
    is_list: bool
    has_default: bool
    is_nullable: bool
    is_in_a_row: bool

    @property
    def nested(self) -> "tuple[ClassField, ...]":
        """Its fields that are facts of their own. A row's are not: a list is one fact."""
        return self.holds if isinstance(self.holds, tuple) and not self.is_list else ()

    @property
    def is_optional(self) -> bool:
        return self.has_default or self.is_nullable

    @property
    def is_magnitude(self) -> bool:
        """Whether it asks only how much. `gt=0` does not: a credit note's total must not pass for a bill's."""
        is_deduction = _DEDUCTION.search(self.name) and not _BALANCE.search(self.name)
        return bool(is_deduction) or self.is_unsigned

    @property
    def is_unsigned(self) -> bool:
        return bool(_UNSIGNED.search(self.meaning))

    @property
    def is_whole(self) -> bool:
        return isinstance(self.holds, Scalar) and self.holds.as_input is int

    @property
    def is_fraction(self) -> bool:
        """Whether it takes 19% as 0.19 only."""
        return bool(_FRACTION.search(self._words))

    @property
    def is_percentage(self) -> bool:
        """Whether it takes 19% as 19 only."""
        return bool(_PERCENTAGE.search(self._words)) and not self.is_fraction

    @property
    def _words(self) -> str:
        return f"{self.name.replace('_', ' ')}: {self.meaning}"

    @cached_property
    def type(self) -> ValueType:
        one = self.holds.type if isinstance(self.holds, Scalar) else row_of({f.name: f.type for f in self.holds})
        return list_type(one) if self.is_list else one

    def as_input(self, value: Value) -> Any:
        """What the class is given for a value that was read."""
        if isinstance(value, Items):
            return [self.as_input(each) for each in value.values]
        if isinstance(self.holds, Scalar):
            return self.holds.as_input(value)
        assert isinstance(value, Cells)
        cells = dict(value.named)
        return input_of(self.holds, {cell.path: cells[cell.name] for cell in self.holds if cell.name in cells})


def input_of(fields: Sequence[ClassField], values: Mapping[str, Value]) -> dict[str, Any]:
    """What the class is given for these values, which are by path. A field that has none is left to its default."""
    given: dict[str, Any] = {}
    for field in fields:
        if field.path in values:
            given[field.name] = field.as_input(values[field.path])
        elif field.nested and (not field.is_optional or any(leaf.path in values for leaf in leaves(field.nested))):
            given[field.name] = input_of(field.nested, values)
        elif field.is_nullable and not field.has_default:
            given[field.name] = None
    return given


def leaves(fields: Sequence[ClassField]) -> Iterator[ClassField]:
    for field in fields:
        yield from leaves(field.nested) if field.nested else (field,)


@lru_cache(maxsize=256)
def fields_of(model: type[BaseModel]) -> tuple[ClassField, ...]:
    """Raises `InputError`, naming the field, for a type that cannot be read."""
    return _fields(model, "", (), is_in_a_row=False)


def docstring(model: type[BaseModel]) -> str:
    return inspect.cleandoc(model.__doc__ or "")


def _fields(
    model: type[BaseModel], prefix: str, within: tuple[type[BaseModel], ...], *, is_in_a_row: bool
) -> tuple[ClassField, ...]:
    try:
        model.model_rebuild()
    except PydanticUndefinedAnnotation as error:
        fix = f"Define it, then call {model.__name__}.model_rebuild()"
        raise InputError(f"{model.__name__} uses {error.name}, which is not defined", fix=fix) from error
    if issubclass(model, RootModel) or not model.model_fields:
        raise InputError(f"{model.__name__} has no named fields", fix="Give it a field for each fact to read")
    named = model.model_fields.items()
    return tuple(_field(name, info, prefix + name, (*within, model), is_in_a_row) for name, info in named)


def _field(name: str, info: FieldInfo, path: str, within: tuple[type[BaseModel], ...], is_in_a_row: bool) -> ClassField:
    annotation, is_nullable = _without_none(info.annotation)
    item = _item_of(annotation)
    one = annotation if item is None else item
    place = f"{within[0].__name__}.{path}"
    if one in within:
        raise InputError(f"{one.__name__} contains itself", place=place, fix="Use a flat list of rows")
    is_class = isinstance(one, type) and issubclass(one, BaseModel)
    is_in_a_row = is_in_a_row or item is not None
    holds = _fields(one, f"{path}.", within, is_in_a_row=is_in_a_row) if is_class else scalar_of(one)
    if holds is None:
        written = inspect.formatannotation(info.annotation)
        raise InputError(f"the type {written} cannot be read", place=place, fix=_SUPPORTED)
    meaning = info.description or info.title or (is_class and docstring(one)) or (info.alias or name).replace("_", " ")
    return ClassField(
        owner=within[-1],
        name=name,
        path=path,
        meaning=" ".join(meaning.split()).rstrip("."),
        holds=holds,
        is_list=item is not None,
        has_default=not info.is_required(),
        is_nullable=is_nullable,
        is_in_a_row=is_in_a_row,
    )


def _bare(annotation: Any) -> Any:
    """Without constraints and other names, which Pydantic applies itself."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if isinstance(annotation, NewType):
        return _bare(annotation.__supertype__)
    return _bare(annotation.__value__) if hasattr(annotation, "__value__") else annotation  # A `type` statement


def _without_none(annotation: Any) -> tuple[Any, bool]:
    """The type, and whether None may stand in its place."""
    annotation = _bare(annotation)
    origin, options = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType) and len(options) == 2 and NoneType in options:
        return _bare(next(option for option in options if option is not NoneType)), True
    return annotation, origin is Literal and None in options


def _item_of(annotation: Any) -> Any:
    """The type of a list's items, or None if this is no list."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    is_list = origin in (list, set, frozenset, Sequence) or (origin is tuple and arguments[1:] == (...,))
    return _bare(arguments[0]) if is_list and arguments else None
