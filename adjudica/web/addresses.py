"""Addresses that a visitor is led back to. Each is a path on this server, and never another site."""

import re
from urllib.parse import quote, urlsplit

from fastapi import Request

from adjudica.web.access import SAFE_METHODS

# Browsers read both //host and /\host as another site.
_OWN_PAGE = re.compile(r"/(?![/\\]|sign-in|sign-out|static/|favicon)[!-~]{0,1000}")


def own_page(address: str) -> str:
    """The address if it is safe to lead to, or else nothing."""
    return address if _OWN_PAGE.fullmatch(address) else ""


def asked_for(request: Request) -> str:
    query = request.scope["query_string"].decode("latin-1")
    return own_page(quote(request.scope["path"]) + (query and f"?{query}"))


def came_from(request: Request) -> str:
    """The page whose link or form made this request, if the browser tells."""
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return ""
    address = own_page(referrer.path + (referrer.query and f"?{referrer.query}"))
    is_reload = request.method in SAFE_METHODS and address == asked_for(request)
    return "" if is_reload else address
