"""Who may review."""

from typing import Literal, get_args

import sqlalchemy as sa

from adjudica.core import AdjudicaError, InputError
from adjudica.ledger import schema
from adjudica.ledger.database import Ledger
from adjudica.ledger.events import log
from adjudica.ledger.statements import insert

Role = Literal["reviewer", "viewer", "revoked"]


class NotAllowed(AdjudicaError):
    pass


def set_role(ledger: Ledger, name: str, role: Role, *, by: str = "") -> None:
    """Add a user, or change or revoke their role. Approvals that are not yet sent lapse with the role."""
    if not name.strip() or not name.isprintable() or len(name) > 100 or role not in get_args(Role):
        raise InputError(f"cannot make {name!r} a {role!r}", fix="Give a short name and reviewer, viewer or revoked")
    with ledger.write() as connection:
        insert(connection, schema.users, [{"name": name, "role": role}], overwrite=True)
        if role == "revoked":  # Or a later role would bring their old secrets back to life.
            connection.execute(sa.delete(schema.credentials).filter_by(holder=name))
        log(connection, ledger.now(), "role", [(None, {"user": name, "role": role})], by)


def roles(ledger: Ledger) -> dict[str, Role]:
    """Each user's role, by name."""
    with ledger.read() as connection:
        return {row.name: row.role for row in connection.execute(sa.select(schema.users).order_by("name"))}


def authorise(ledger: Ledger, name: str) -> None:
    """Raises `NotAllowed` unless the user is a reviewer."""
    with ledger.read() as connection:
        require_reviewer(connection, name)


def reviewers(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(schema.users.c.name).where(schema.users.c.role == "reviewer")))


def require_reviewer(connection: sa.Connection, name: str) -> None:
    if name not in reviewers(connection):
        raise NotAllowed(f"{name!r} is not a reviewer. To make them one, run: adjudica users set NAME reviewer")
