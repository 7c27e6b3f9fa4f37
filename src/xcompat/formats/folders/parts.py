"""What the files of one release require of each other."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import re
from typing import Any, Dict, FrozenSet, Mapping, NamedTuple, Sequence

from xcompat.errors import LimitError, NotACheckpoint, ReadFailed, UsageError
from xcompat.formats import damage
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, open_source
from xcompat.reason_codes import ReasonCode

MAX_JSON_BYTES = 64 << 20


class Item(NamedTuple):
    """One object, or one chunk of a tensor, as a distributed checkpoint's metadata records it."""

    key: str
    file: str
    start: int
    size: int
    transforms: tuple[str, ...] = ()
    """What was done to its bytes, such as compression."""
    dtype: str | None = None
    offsets: tuple[int, ...] | None = None
    """Where the chunk starts in the whole tensor. This and `shape` are None for an object."""
    shape: tuple[int, ...] | None = None


class Part(NamedTuple):
    """What another file requires of one file: that it exists, holds these keys and reaches this size."""

    wanted_by: str
    keys: frozenset[str] = frozenset()
    size: int = 0
    items: Sequence[Item] = ()
    """For a shard of a distributed checkpoint, what the metadata places in it."""


class Group(NamedTuple):
    """The files that one index, metadata file or config calls for."""

    source: str
    """The path of that file."""
    parts: Mapping[str, Part]
    error: NotACheckpoint | LimitError | None = None
    """Why the source cannot be read."""


class Listings(Dict[str, FrozenSet[str]]):
    """The names in each folder, listed once. A local folder that cannot be listed counts as empty."""

    def __init__(self) -> None:
        super().__init__()
        self.tops: set[str] = set()
        """The folders that the user named, in their canonical spelling."""

    def is_top(self, folder: str) -> bool:
        return paths.canonical(folder) in self.tops

    def __missing__(self, folder: str) -> frozenset[str]:
        try:
            self[folder] = frozenset(paths.names_in(folder))
        except ReadFailed:
            raise
        except UsageError:
            self[folder] = frozenset()
        return self[folder]


def read_json(path: str, what: str) -> Any:
    """Read JSON as strictly as the libraries do. `what` names the file in the error."""
    blob, stream = open_source(path)
    with stream or contextlib.nullcontext():
        return parse_json(blob, what)


def parse_json(blob: Blob, what: str) -> Any:
    """Do as `read_json` does, for a file that is open."""
    if blob.size > MAX_JSON_BYTES:
        raise damage.past_limit(f"{what} has too many bytes", MAX_JSON_BYTES)
    data = blob.read()
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        cause = f"{what} starts with a byte order mark, which the libraries that read it refuse"
        raise NotACheckpoint(ReasonCode.CORRUPT, cause, "save it as UTF-8 without that mark")
    try:
        return json.loads(data.decode())
    except MemoryError:
        raise LimitError(
            f"{what} does not fit in the memory that is left", "give xcompat more memory"
        ) from None
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise damage.corrupt(f"{what} is not valid JSON{where}", fix=damage.FRESH_COPY) from error


def is_inside(name: object) -> bool:
    """Whether `name` stays in its folder. A file must not make xcompat read outside that folder."""
    if not isinstance(name, str) or not name.isprintable():
        return False
    return (
        bool(name) and not os.path.isabs(name) and ":/" not in name and ".." not in re.split(r"[/\\]", name)
    )
