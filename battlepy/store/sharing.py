"""How one run writes a results file while any number of commands read it.

During a run the file is in SQLite's WAL mode, where readers hold up no writer, and a lock file
beside it keeps other runs out. Whoever leaves last makes it one ordinary file again.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from battlepy.entries.files import RESULTS_APPLICATION_ID
from battlepy.store import layout, migration

BUSY_SECONDS = 5
"""For a change of mode, which takes a few writes to the disk."""
LOCK_SECONDS, LOCK_RETRY_SECONDS = 1, 0.02
"""A run waits so long for the lock, which a reader holds for a moment to tidy up."""
_LOGS = ("-wal", "-journal")


def connect(path: str, parameters: str, timeout: float = BUSY_SECONDS) -> sqlite3.Connection:
    # Not `as_uri`, whose imports take a tenth as long as a usual battle.
    address = f"file:{quote(bytes(Path(path).absolute()), safe='')}?{parameters}"
    return sqlite3.connect(address, timeout=timeout, uri=True, autocommit=True)


@contextmanager
def sole_writer(path: str, patience: float = LOCK_SECONDS) -> Iterator[None]:
    """The lock is SQLite's own, on an empty file, so it ends with the process on every system."""
    lock_file, deadline = f"{os.path.realpath(path)}-lock", time.monotonic() + patience
    while True:
        with closing(connect(lock_file, "mode=rwc", timeout=0)) as lock:
            try:
                lock.execute("PRAGMA journal_mode = MEMORY")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                if time.monotonic() >= deadline:
                    raise
            else:
                try:
                    yield
                finally:
                    lock.close()
                    with suppress(OSError):
                        if os.path.getsize(lock_file) <= 1:
                            os.remove(lock_file)
                return
        time.sleep(LOCK_RETRY_SECONDS)


def make_one_file(database: sqlite3.Connection) -> None:
    """It never waits. While a reader has the file open, the last step is left to that reader."""
    with suppress(sqlite3.DatabaseError):
        database.execute("PRAGMA busy_timeout = 0")
        database.execute("PRAGMA wal_checkpoint")
        database.execute("PRAGMA journal_mode = DELETE")


class Reader:
    """It holds no transaction between reads. Rows are only added, so those it saw stay true."""

    def __init__(self, path: str) -> None:
        self._path = os.path.realpath(path)
        self._database: sqlite3.Connection | None = None
        self._at_rest: tuple[int, int] | None = None
        self._tidy_up()

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        while True:
            try:
                found = (self._database or self._connect()).execute(query, values).fetchall()
            except sqlite3.DatabaseError:
                if not self._is_stale():
                    raise
            else:
                if not self._is_stale():
                    return found
            self._disconnect()

    def close(self) -> None:
        self._disconnect()
        self._tidy_up()

    def _connect(self) -> sqlite3.Connection:
        """A file at rest is read with no lock, since any lock would hold up the start of a run."""
        self._at_rest = self._resting_state()
        self._database = connect(self._path, "mode=ro&immutable=1" if self._at_rest else "mode=ro")
        if self._database.execute("PRAGMA user_version").fetchone()[0] < layout.FORMAT:
            migration.add_new_tables(self._database, temporary=True)
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _is_stale(self) -> bool:
        """Whether a run has begun to write the file that was being read with no lock."""
        return self._at_rest is not None and self._at_rest != self._resting_state()

    def _resting_state(self) -> tuple[int, int] | None:
        if not self._has_log():
            with suppress(OSError):
                status = os.stat(self._path)
                return status.st_mtime_ns, status.st_size
        return None

    def _has_log(self) -> bool:
        return any(os.path.exists(self._path + ending) for ending in _LOGS)

    def _tidy_up(self) -> None:
        """After a run that was killed, or that ended while the file was being read."""
        if self._has_log():
            with (
                suppress(sqlite3.DatabaseError),
                sole_writer(self._path, patience=0),
                closing(connect(self._path, "mode=rw")) as database,
            ):
                if (
                    database.execute("PRAGMA application_id").fetchone()[0]
                    == RESULTS_APPLICATION_ID
                ):
                    make_one_file(database)
