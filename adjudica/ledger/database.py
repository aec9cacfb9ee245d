"""Opening the ledger, and its transactions."""

import hmac
import stat
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from adjudica.core import AdjudicaError, InputError
from adjudica.core.extras import require_extra
from adjudica.ledger import schema
from adjudica.ledger.columns import json_text

DEFAULT_URL = "sqlite:///adjudica.db"
FORMAT = "0005"
"""The latest migration."""

_OWNER_ONLY = 0o600
_WRITER_LOCK = 0x41444A55  # "ADJU"
_INSUFFICIENT_PRIVILEGE = "42501"


class LedgerError(AdjudicaError):
    """The database could not be used. The transaction was rolled back, so running again is safe."""

    @property
    def sqlstate(self) -> str | None:
        return _sqlstate(self.__cause__)


class _Joined(threading.local):
    """The transaction that all of a thread's reads and writes are part of, if there is one."""

    connection: sa.Connection | None = None


class Database:
    """SQLite or PostgreSQL. Writers take turns, so whatever a write transaction reads stays true until it ends."""

    def __init__(self, url: str, *, wait_seconds: float = 60, connections: int = 5) -> None:
        self.url = _parsed(url)
        self.name = self.url.set(query={}).render_as_string(hide_password=True)
        self._wait_seconds = wait_seconds
        self._joined = _Joined()
        self._engine = sa.create_engine(
            self.url,
            pool_size=connections,
            max_overflow=0,
            pool_timeout=wait_seconds,
            pool_pre_ping=not self.is_sqlite,
            hide_parameters=True,
            json_serializer=json_text,
            connect_args={"timeout": wait_seconds} if self.is_sqlite else {"connect_timeout": 10},
        )
        if self.is_sqlite:
            sa.event.listen(self._engine, "do_connect", lambda *_: self._create_privately())
            sa.event.listen(self._engine, "connect", _configure_sqlite)

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    @property
    def is_in_one_transaction(self) -> bool:
        return self._joined.connection is not None

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A consistent snapshot."""
        if self._joined.connection:
            yield self._joined.connection
            return
        with self._connection() as connection:
            start = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            connection.exec_driver_sql(start)
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Commits when the block ends, and rolls back if it raises."""
        if self._joined.connection:
            yield self._joined.connection
            return
        with self._connection() as connection:
            self._limit_waits(connection)
            self.take_turn(connection)
            yield connection
            connection.commit()

    @contextmanager
    def write_later(self) -> Iterator[sa.Connection]:
        """Like `write`, but others go on writing until the block calls `take_turn`. Its temporary tables end with it.

        Before its turn, it may write only temporary tables on SQLite, and only new rows on PostgreSQL.
        """
        if self._joined.connection:
            yield self._joined.connection
            return
        with self._connection() as connection:
            try:
                self._limit_waits(connection)
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN")
                yield connection
                connection.commit()
            finally:
                connection.invalidate()  # Closing it is quicker than dropping the tables.

    @contextmanager
    def one_transaction(self) -> Iterator[None]:
        """Take the turn, and make all that this thread reads and writes in the block one transaction."""
        with self.write_later() as connection:
            self.take_turn(connection)
            self._joined.connection = connection
            try:
                yield
            finally:
                self._joined.connection = None

    def take_turn(self, connection: sa.Connection) -> None:
        if self.is_in_one_transaction:
            return
        if self.is_sqlite:
            connection.commit()
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")

    def log_ahead(self) -> None:
        """Let SQLite's readers and writer work at once. The file keeps the setting, so it is only for our own."""
        deadline = time.monotonic() + self._wait_seconds
        while self.is_sqlite:
            try:
                with self._connection() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except LedgerError as error:  # SQLite does not always wait for this lock by itself.
                if "database is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def make_private(self) -> None:
        """Close a SQLite file that has the mode which a common umask gave it. Any other mode is somebody's choice."""
        if not self.is_sqlite:
            return
        for suffix in ("", "-wal", "-shm"):
            path = Path(f"{self.url.database}{suffix}")
            with suppress(OSError):  # It is not there, or is not ours.
                if stat.S_IMODE(path.stat().st_mode) == 0o644:
                    path.chmod(_OWNER_ONLY)

    def forget_deleted(self) -> None:
        """Empty SQLite's log, where deleted text would linger."""
        if self.is_sqlite:
            with self._connection() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if busy:
                raise LedgerError(f"{self.name}: another process's read keeps the text on disk. Erase again.")

    def ping(self) -> None:
        """Raises `LedgerError` unless the database can be read."""
        with self.read() as connection:
            _format(connection)

    def close(self) -> None:
        self._engine.dispose()

    def _limit_waits(self, connection: sa.Connection) -> None:
        if not self.is_sqlite:  # SQLite's limit is set when it connects.
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {max(1, int(self._wait_seconds * 1000))}")

    def _create_privately(self) -> None:
        """SQLite gives its log the file's mode. An existing file is not opened: closing it would drop our locks."""
        with suppress(OSError):  # SQLite says best why it cannot open a path.
            Path(self.url.database or "").touch(_OWNER_ONLY, exist_ok=False)

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (sa.exc.DatabaseError, sa.exc.TimeoutError) as error:
            denied = _sqlstate(error) == _INSUFFICIENT_PRIVILEGE
            if isinstance(error, sa.exc.IntegrityError | sa.exc.ProgrammingError) and not denied:
                raise
            raise LedgerError(f"{self.name}: {_explain(error)}") from error


class Ledger(Database):
    """The application's records. Opening one creates it, or brings an older format up to date."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        wait_seconds: float = 60,
        connections: int = 5,
        create: bool = True,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        super().__init__(url, wait_seconds=wait_seconds, connections=connections)
        self.now = clock
        if self.is_sqlite and not create and not Path(self.url.database or "").exists():
            raise InputError(
                "does not exist", file=self.name, fix="Decide something first, or name the ledger with --db"
            )
        with self.read() as connection:
            current = _format(connection) == FORMAT
        if not current:
            with self.write() as connection:
                self._migrate(connection)
        self.make_private()
        self.log_ahead()

    def keyed(self, text: str) -> str:
        """A digest that means nothing without this ledger's secret."""
        signer = self._signer.copy()  # Quicker than starting afresh.
        signer.update(text.encode(errors="replace"))
        return signer.hexdigest()[:24]

    @cached_property
    def _signer(self) -> hmac.HMAC:
        with self.read() as connection:
            secret = connection.execute(sa.select(schema.secret.c.key)).scalar_one()
        return hmac.new(bytes.fromhex(secret), digestmod="sha256")

    def _migrate(self, connection: sa.Connection) -> None:
        from alembic import command
        from alembic.config import Config

        found = _format(connection)
        if found is None and (tables := sa.inspect(connection).get_table_names()):
            problem = f"is not an Adjudica ledger: it holds other tables, such as {tables[0]}"
            raise InputError(problem, file=self.name, fix="Name an empty database")
        if found is not None and found > FORMAT:
            raise InputError(f"has format {found}, newer than {FORMAT}", file=self.name, fix="Upgrade Adjudica")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "adjudica.ledger:migrations")
        command.upgrade(config, "head")


def postgres_url(*, user: str, password: str, host: str, port: int, database: str, sslmode: str) -> str:
    url = sa.URL.create("postgresql", user, password, host, port, database, {"sslmode": sslmode})
    return url.render_as_string(hide_password=False)


def _format(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("adjudica_format"):
        return None
    found: str | None = connection.scalar(sa.text("SELECT version_num FROM adjudica_format"))
    return found


def _parsed(text: str) -> sa.URL:
    fix = f"Write it as {DEFAULT_URL} or postgresql://user@host/database"
    try:
        url = sa.make_url(text.replace("postgres://", "postgresql://", 1))
    except (sa.exc.ArgumentError, ValueError) as error:
        raise InputError("the database is not given as a URL", fix=fix) from error
    if url.get_backend_name() == "postgresql":
        require_extra("postgres")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("the database must be a SQLite file or PostgreSQL", fix=fix)
    return url.set(drivername="sqlite", database=str(Path(url.database).absolute()))


def _configure_sqlite(connection: Any, record: object) -> None:
    connection.isolation_level = None  # We say when a transaction begins.
    # Keys are digests, so a large batch touches pages all over each index. The cache, in KiB, fills only as needed.
    # Larger pages store a storm in two thirds of the time. A file that exists keeps its own size.
    for pragma in ("page_size = 16384", "synchronous = FULL", "secure_delete = ON", "cache_size = -128000"):
        connection.execute(f"PRAGMA {pragma}")


def _sqlstate(error: BaseException | None) -> str | None:
    """PostgreSQL's code for the error."""
    return getattr(getattr(error, "orig", None), "sqlstate", None)


def _explain(error: Exception) -> str:
    cause = str(getattr(error, "orig", error)).strip().split("\n")[0]
    if "is locked" in cause or "lock timeout" in cause or isinstance(error, sa.exc.TimeoutError):
        advice = "Wait for the other process that holds the database"
    elif any(sign in cause for sign in ("is full", "No space", "I/O error")):
        advice = "Free some disk space"
    else:
        advice = "Check the URL and the database"
    return f"{cause}. {advice}, then run the command again; what was stored before is intact."
