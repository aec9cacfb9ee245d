"""The texts and files that `extract` is given, as documents."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from adjudica.core import MAX_DOCUMENT_CHARACTERS, Document, InputError, encodable
from adjudica.files import FileText, read_document_file

Source = str | Path


def document_of(source: object, number: int, kind: str, context: Mapping[str, str]) -> Document:
    """A `str` is always the text itself, so that nobody's words can name a file to read."""
    name = f"text {number}"
    if context.get("date_order") not in (None, "dmy", "mdy"):
        raise InputError(f"the date_order is {context['date_order']!r}", fix="Use dmy or mdy")
    if context.get("decimal_mark") not in (None, ".", ","):
        raise InputError(f"the decimal_mark is {context['decimal_mark']!r}", fix="Use a point or a comma")
    if isinstance(source, Path):
        found = _from_file(source)
    elif not isinstance(source, str):
        raise InputError(f"is of the type {type(source).__name__}", place=name, fix="Pass a str, or a Path to a file")
    elif len(source) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"has over {MAX_DOCUMENT_CHARACTERS:,} characters", place=name, fix="Split it")
    else:
        found = FileText(encodable(source), unread_pages=() if source.strip() else (1,))
    hints = tuple(sorted({**context, **dict(found.context)}.items()))
    return Document(id=name, kind=kind, **replace(found, context=hints).as_fields())


def _from_file(path: Path) -> FileText:
    if not path.is_file():
        raise InputError("is not a file", file=path, fix="Check the path")
    target = path.resolve()
    return read_document_file(target.parent, target.name)
