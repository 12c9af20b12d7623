"""The SQLite file: a connection for each thread, transactions, and numbered migrations."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

from citelight.system.errors import CitelightError, DamagedError
from citelight.system.translation import tr

MIGRATIONS = Path(__file__).parent / "migrations"

_TROUBLE = {
    sqlite3.SQLITE_FULL: tr("The disk is full. Free some space and try again; nothing was lost."),
    sqlite3.SQLITE_READONLY: tr("The library in {folder} is read-only, so nothing can be saved."),
    sqlite3.SQLITE_CANTOPEN: tr("The library in {folder} cannot be opened. Check that you may write there."),
    sqlite3.SQLITE_IOERR: tr("The library in {folder} could not be read or saved. Check the disk and its free space."),
    sqlite3.SQLITE_BUSY: tr("The library is busy. Try again in a moment."),
    sqlite3.SQLITE_CORRUPT: tr("The library in {folder} is damaged. Restore it from a backup, or move it away."),
    sqlite3.SQLITE_NOTADB: tr("The library in {folder} is damaged. Restore it from a backup, or move it away."),
}


class _Connection(sqlite3.Connection):
    """A connection that closes when its thread ends."""

    def __del__(self) -> None:
        self.close()


class Database:
    def __init__(self, path: Path, migrations: Path = MIGRATIONS) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: WeakSet[_Connection] = WeakSet()
        self._writing = threading.RLock()
        try:
            self._migrate(migrations)
        except BaseException:
            self.close()
            raise

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def run(self, sql: str, *values: object) -> int:
        """Run a statement in a transaction, and return the id of the row that it inserted, if any."""
        with self.transaction():
            return self._connection.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Save all the changes made inside, or none. An inner transaction is part of the outer one."""
        with self._writing, self._explained():
            connection = self._connection
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield

    def copy_to(self, path: Path) -> None:
        """Copy the database to a path, replacing whatever is there in one transaction."""
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def backups(self) -> list[Path]:
        return list(self.path.parent.glob(f"{self.path.stem}.v*.backup*"))

    def rewrite(self) -> bool:
        """Leave no trace of deleted rows in the file or its log. False if a reader held the log, so call again.

        Zeroing what is deleted is not enough: SQLite leaves old copies of rows in the gaps of pages that it rebuilds.
        """
        with self._writing, self._explained():
            # The working copy is as large as the library, and must not be left on some other disk.
            folder = str(self.path.parent).replace("'", "''")
            self._connection.executescript(f"PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '{folder}';")
            try:
                self._connection.execute("VACUUM")
            finally:
                self._connection.executescript("PRAGMA temp_store_directory = ''; PRAGMA temp_store = MEMORY;")
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False, factory=_Connection
            )
            self._connections.add(connection)
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;"
                "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
            )
            self._local.connection = connection
        current: sqlite3.Connection = self._local.connection
        return current

    def _migrate(self, folder: Path) -> None:
        scripts = sorted(folder.glob("[0-9]*.sql"))
        found: int = self.value("PRAGMA user_version")
        if found > len(scripts):
            raise CitelightError(tr("This library was saved by a newer Citelight. Update Citelight to open it."))
        with self._explained():
            self._connection.execute("PRAGMA journal_mode = WAL")
            if 0 < found < len(scripts):
                self.copy_to(self.path.with_suffix(f".v{found}.backup"))
            for number, script in enumerate(scripts[found:], found + 1):
                with self._connection as connection:
                    sql = script.read_text("utf-8")
                    connection.executescript(f"BEGIN IMMEDIATE; {sql}\n; PRAGMA user_version = {number};")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if trouble := _TROUBLE.get(code := getattr(error, "sqlite_errorcode", 0) & 0xFF):
                kind = DamagedError if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else CitelightError
                raise kind(trouble.format(folder=self.path.parent)) from error
            raise
