"""The dashboard as one file."""

from pathlib import Path

from adjudica.core import InputError
from adjudica.core.documents import encodable
from adjudica.ledger import Ledger
from adjudica.ledger.figures import Filter, Overview
from adjudica.web.dashboard.view import context
from adjudica.web.templating import STATIC, templates
from adjudica.workflow.catalogue import Catalogue
from adjudica.workflow.store import Store
from adjudica.workflow.trust import Trust


def write_report(ledger: Ledger, path: str | Path, filter: Filter | None = None) -> Overview:
    """Write HTML that loads nothing and names no case. It has documents' ids, and none of their text."""
    if Path(path).suffix.lower() not in (".html", ".htm"):  # So that a slip cannot overwrite a ledger or an export.
        raise InputError("is not the name of an HTML file", file=path, fix="End it with .html")
    seen = context(ledger, Trust(Store(ledger, Catalogue(ledger, ()))), filter, live=False)
    stylesheet = (STATIC / "dashboard.css").read_text(encoding="utf-8")
    page = templates.get_template("dashboard.html").render(seen, own_stylesheet=stylesheet)
    try:
        Path(path).write_text(encodable(page), encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", file=path, fix="Check the path") from error
    figures: Overview = seen["overview"]
    return figures
