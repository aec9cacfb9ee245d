"""A target system on its own SQLite file, for trying `--commit` safely. It keeps the contract of a real one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from adjudica.core import Outcome, digest
from adjudica.ledger import SANDBOX
from adjudica.ledger.database import Database
from adjudica.ledger.statements import insert

_records = sa.Table(
    "records",
    sa.MetaData(),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("body", sa.JSON, nullable=False),
)
_ONE = sa.select(_records.c.body).where(_records.c.kind == sa.bindparam("kind"), _records.c.id == sa.bindparam("id"))


class SandboxRecords:
    """JSON records by kind and id, within one transaction. A domain may keep its own kinds here."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def get(self, kind: str, id: str) -> dict[str, Any] | None:
        body: dict[str, Any] | None = self._connection.scalar(_ONE, {"kind": kind, "id": id})
        return body

    def put(self, kind: str, id: str, body: Mapping[str, Any]) -> None:
        insert(self._connection, _records, [{"kind": kind, "id": id, "body": body}], overwrite=True)


Apply = Callable[[SandboxRecords, Mapping[str, Any]], str]
"""Changes the records as an operation's body asks, or returns the reason for refusing it."""


class Sandbox:
    name = SANDBOX

    def __init__(self, url: str) -> None:
        self._database = Database(url)
        with self._database.write() as connection:
            _records.create(connection, checkfirst=True)
        self._database.make_private()
        self._database.log_ahead()

    def submit(self, key: str, body: Mapping[str, Any], apply: Apply | None = None) -> Outcome:
        with self.changing() as records:
            if earlier := records.get("operation", key):
                if digest(earlier["body"]) != digest(body):
                    return Outcome("conflict", "the key has another body")
                return Outcome("done", earlier["reference"])
            if apply and (refusal := apply(records, body)):
                return Outcome("refused", refusal)
            reference = f"SANDBOX-{digest(key)[:10].upper()}"
            records.put("operation", key, {"reference": reference, "body": body})
            return Outcome("done", reference)

    def lookup(self, key: str) -> str | None:
        return (self.get("operation", key) or {}).get("reference")

    def overwrite(self, bodies: Mapping[str, Mapping[str, Any]]) -> None:
        """Replace the bodies of the operations with these keys, and leave no trace of the old ones on disk."""
        with self.changing() as records:
            for key, body in bodies.items():
                if earlier := records.get("operation", key):
                    records.put("operation", key, earlier | {"body": body})
        self._database.forget_deleted()

    def operations(self) -> list[dict[str, Any]]:
        """The body of every operation that was applied."""
        with self._database.read() as connection:
            applied = connection.scalars(sa.select(_records.c.body).where(_records.c.kind == "operation"))
            return [operation["body"] for operation in applied]

    def get(self, kind: str, id: str) -> dict[str, Any] | None:
        with self._database.read() as connection:
            return SandboxRecords(connection).get(kind, id)

    @contextmanager
    def changing(self) -> Iterator[SandboxRecords]:
        with self._database.write() as connection:
            yield SandboxRecords(connection)
