"""The cache of measurements. Each batch is committed as it arrives, so a killed run resumes."""

from __future__ import annotations

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from xcompat.errors import StorageError
from xcompat.evidence.schema import Outcome, Result
from xcompat.files import cache_dir, storage_error

_SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS reads (
    reader TEXT, file TEXT, outcome TEXT NOT NULL, message TEXT NOT NULL, PRIMARY KEY (reader, file)
) WITHOUT ROWID;
"""


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or cache_dir()) / "results-1.sqlite"
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path, timeout=300)
            self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def has(self, key: str) -> bool:
        with self._explained():
            return self._db.execute("SELECT 1 FROM answers WHERE key = ?", (key,)).fetchone() is not None

    def get(self, key: str) -> Any:
        with self._explained():
            row = self._db.execute("SELECT value FROM answers WHERE key = ?", (key,)).fetchone()
            return json.loads(zlib.decompress(row[0])) if row else None

    def put(self, answers: Iterable[tuple[str, Any]], *, replace: bool = False) -> None:
        """The first answer stays unless `replace`: two runs at once then agree on each written file."""
        rows = [(key, zlib.compress(json.dumps(value).encode(), 1)) for key, value in answers]
        with self._explained(), self._db:
            self._db.executemany(
                f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO answers VALUES (?, ?)", rows
            )

    def reads(self, reader: str) -> dict[str, Result]:
        """What a reader did, by the key of each file."""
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
        rows = [(reader, file, *result) for file, result in results]
        with self._explained(), self._db:
            self._db.executemany("INSERT OR IGNORE INTO reads VALUES (?, ?, ?, ?)", rows)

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
