"""The cache of measurements. Each batch is committed when it arrives, so a killed run can resume.

An entry is deleted when no run has used it for `UNUSED_DAYS`. All the reads of one reader are one entry.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from xcompat._util.cache_folder import cache_dir
from xcompat._util.write_errors import storage_error
from xcompat.errors import StorageError
from xcompat.evidence.schema import Outcome, Result

UNUSED_DAYS = 90

_SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS reads (
    reader TEXT, file TEXT, outcome TEXT NOT NULL, message TEXT NOT NULL, PRIMARY KEY (reader, file)
) WITHOUT ROWID;
"""
# This is a separate table, because earlier releases insert whole rows and would fail on a new column.
_USAGE_SCHEMA = "CREATE TABLE IF NOT EXISTS used (key TEXT PRIMARY KEY, day INTEGER NOT NULL) WITHOUT ROWID"
_PRUNING = (
    # An entry from an earlier release or a killed run has no date of use, so it gets today's.
    "INSERT OR IGNORE INTO used SELECT key, :today FROM answers",
    "INSERT OR IGNORE INTO used SELECT DISTINCT reader, :today FROM reads",
    "DELETE FROM answers WHERE key IN (SELECT key FROM used WHERE day < :oldest)",
    "DELETE FROM reads WHERE reader IN (SELECT key FROM used WHERE day < :oldest)",
    "DELETE FROM used WHERE day < :oldest",
)


class Store:
    """A SQLite file with two kinds of entry: JSON values by key, and the outcomes of reads by reader."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or cache_dir()) / "results-1.sqlite"
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path, timeout=300)
            self._db.executescript(_SCHEMA)
        self._used: set[str] = set()
        self._presence: IO[str] | None = None
        # If this lock cannot be taken, as in a read-only folder, no entry is deleted.
        with contextlib.suppress(OSError):
            self._presence = self.path.with_name(f".{self.path.stem}.lock").open("a")
            fcntl.flock(self._presence, fcntl.LOCK_SH)

    def close(self) -> None:
        """Record the entries used, and delete old ones. Errors are ignored: they lose no measurement."""
        today = int(time.time() // 86400)
        with contextlib.suppress(sqlite3.Error), contextlib.closing(self._db), self._db:
            self._db.execute(_USAGE_SCHEMA)
            rows = ((key, today) for key in sorted(self._used))
            self._db.executemany("INSERT OR REPLACE INTO used VALUES (?, ?)", rows)
            for statement in _PRUNING if self._is_alone() else ():
                self._db.execute(statement, {"today": today, "oldest": today - UNUSED_DAYS})
        if self._presence:
            self._presence.close()

    def has(self, key: str) -> bool:
        self._used.add(key)
        with self._explained():
            return self._db.execute("SELECT 1 FROM answers WHERE key = ?", (key,)).fetchone() is not None

    def get(self, key: str) -> Any:
        self._used.add(key)
        with self._explained():
            row = self._db.execute("SELECT value FROM answers WHERE key = ?", (key,)).fetchone()
            return json.loads(zlib.decompress(row[0])) if row else None

    def put(self, answers: Iterable[tuple[str, Any]], *, replace: bool = False) -> None:
        """Store values by key.

        An existing value is kept unless `replace` is set, so two concurrent runs agree on each written file.
        """
        rows = [(key, zlib.compress(json.dumps(value).encode(), 1)) for key, value in answers]
        self._used.update(key for key, _ in rows)
        with self._explained(), self._db:
            self._db.executemany(
                f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO answers VALUES (?, ?)", rows
            )

    def reads(self, reader: str) -> dict[str, Result]:
        """Return a reader's results, by the key of each file."""
        self._used.add(reader)
        shared: dict[tuple[str, str], Result] = {}
        found = {}
        with self._explained():
            query = "SELECT file, outcome, message FROM reads WHERE reader = ?"
            for file, outcome, message in self._db.execute(query, (reader,)):
                if (outcome, message) not in shared:
                    shared[outcome, message] = Result(Outcome(outcome), message)
                found[file] = shared[outcome, message]
        return found

    def put_reads(self, reader: str, results: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Store a reader's results, given by the key of each file."""
        rows = [(reader, file, *result) for file, result in results]
        self._used.add(reader)
        with self._explained(), self._db:
            self._db.executemany("INSERT OR IGNORE INTO reads VALUES (?, ?, ?, ?)", rows)

    def forget_reads(self, reader: str, files: Iterable[str]) -> None:
        """Delete a reader's results for the files with these keys, so that they are read again."""
        with self._explained(), self._db:
            rows = ((reader, file) for file in files)
            self._db.executemany("DELETE FROM reads WHERE reader = ? AND file = ?", rows)

    def _is_alone(self) -> bool:
        """Whether no other run has the cache open. Such a run may need old entries, and records that late."""
        with contextlib.suppress(OSError):
            if self._presence:
                fcntl.flock(self._presence, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
        return False

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise storage_error(self.path, error) from error
        except sqlite3.OperationalError as error:
            fix = "free some space there, or choose another folder with --results; finished cells are kept"
            raise StorageError(f"cannot use the result cache {self.path}: {error}", fix) from error
        except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
            fix = "delete that file; its cells will be measured again"
            raise StorageError(f"the result cache {self.path} is damaged: {error}", fix) from error
