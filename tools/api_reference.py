"""Writes docs/api.md from the public names and their docstrings. `make docs` runs it."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
PACKAGES = (
    "adjudica",
    "adjudica.workflow",
    "adjudica.ledger",
    "adjudica.rebooking",
    "adjudica.rebooking.rights",
    "adjudica.insurance",
    "adjudica.gate",
    "adjudica.evaluation",
    "adjudica.web",
)
INTRODUCTION = """\
# Python API

`make docs` writes this page from the source. A name that several packages export is described under the first.
Most results also have `to_json()`, and a subclass has what its base has.
"""
_PLUMBING = {"model_config", "to_json", "from_json"}
_STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}


def page() -> str:
    source = griffe.load("adjudica", search_paths=[ROOT], allow_inspection=False)
    described: set[str] = set()
    contents, sections = [], []
    for package in PACKAGES:
        module = source.modules_collection[package]
        exported = {name: _definition(module, name) for name in sorted(import_module(package).__all__, key=str.lower)}
        new = {name: found for name, found in exported.items() if found.path not in described}
        described |= {found.path for found in new.values()}
        links = ", ".join(f"[{name}](#{_anchor(package, name)})" for name in new)
        contents.append(f"| `{package}` | {links} |")
        sections += [f"## {package}", _docstring(module)]
        if again := [f"`{name}`" for name in exported if name not in new]:
            sections.append(f"It also exports {', '.join(again)}.")
        for name, found in new.items():
            sections += [f"### {package}.{name}", *_entry(found)]
    table = "\n".join(["| Package | Names |", "|---|---|", *contents])
    return "\n\n".join(filter(None, [INTRODUCTION.strip(), table, *sections])) + "\n"


def _definition(module: griffe.Module, name: str) -> griffe.Object:
    member = module[name]
    found = member.final_target if member.is_alias else member
    # For Griffe, a submodule hides the function of the same name that its package takes from it.
    return _definition(found, name) if found.is_module else found


def _anchor(package: str, name: str) -> str:
    return f"{package}{name}".replace(".", "").lower()


def _entry(found: griffe.Object) -> Iterator[str]:
    yield f"`{_declaration(found)}`"
    yield _docstring(found)
    if found.is_class:
        members = [member for name, member in found.members.items() if _is_shown(name, member, found)]
        bare = [member for member in members if member.is_attribute and not member.docstring]
        yield _line("Fields", [member for member in bare if "property" not in member.labels])
        yield _line("Properties", [member for member in bare if "property" in member.labels])
        yield "\n".join(_bullet(member) for member in members if member not in bare)


def _is_shown(name: str, member: griffe.Object, owner: griffe.Class) -> bool:
    if name.startswith("_") or name in _PLUMBING or member.is_alias:
        return False
    kept_by_constructor = member.labels == {"instance-attribute"} and _constructor(owner)
    overrides = any(name in base.members for base in owner.mro())
    return bool(member.docstring) or not (kept_by_constructor or overrides)


def _line(heading: str, members: list[griffe.Object]) -> str:
    return f"{heading}: {', '.join(f'`{_declaration(member)}`' for member in members)}." if members else ""


def _constructor(found: griffe.Class) -> griffe.Function | None:
    """Only one that is written out. Griffe gives a dataclass one with no line."""
    constructor = found.members.get("__init__")
    return constructor if constructor and constructor.lineno else None


def _bullet(member: griffe.Object) -> str:
    about = " ".join(_docstring(member).split())
    return f"- `{_declaration(member)}`" + (f": {about}" if about else "")


def _declaration(found: griffe.Object) -> str:
    if found.is_function:
        prefix = "".join(f"{label} " for label in ("classmethod", "async") if label in found.labels)
        return f"{prefix}{found.name}({_parameters(found)}) -> {found.returns}"
    if found.is_class and (constructor := _constructor(found)):
        return f"{found.name}({_parameters(constructor)})"
    if found.is_class:
        bases = ", ".join(map(str, found.bases))
        return f"class {found.name}({bases})" if bases else f"class {found.name}"
    return _attribute(found)


def _attribute(found: griffe.Attribute) -> str:
    declared = f"{found.name}: {found.annotation}" if found.annotation else found.name
    value = _value(found.value) if found.labels != {"instance-attribute"} else ""
    return f"{declared} = {value}" if value else declared


def _value(value: griffe.Expr | str | None) -> str:
    """A constant or a field's default, without the details of how it is built."""
    if not isinstance(value, griffe.ExprCall):
        return "..." if isinstance(value, griffe.ExprBinOp) else str(value or "")
    if str(value.function).lower() != "field":
        return f"{value.function}(...)"
    given = {getattr(argument, "name", "default"): getattr(argument, "value", argument) for argument in value.arguments}
    return "..." if "default_factory" in given else _value(given.get("default"))


def _parameters(function: griffe.Function) -> str:
    words: list[str] = []
    for parameter in function.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is griffe.ParameterKind.keyword_only and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = _STARS.get(parameter.kind, "")
        default = f" = {parameter.default}" if parameter.default and not stars else ""
        words.append(f"{stars}{parameter.name}: {parameter.annotation}{default}")
    return ", ".join(words)


def _docstring(found: griffe.Object) -> str:
    return found.docstring.value if found.docstring else ""


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
