"""Stable names for content."""

import hashlib
import json

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=str, check_circular=False)


def digest(*parts: object) -> str:
    """128 bits of SHA-256 over the parts as canonical JSON; anything that JSON lacks counts as its `str`."""
    return digest_of_text(_CANONICAL.encode(parts))


def digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
