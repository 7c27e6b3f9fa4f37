"""Evidence on disk: `index.json` and gzipped JSON parts (see docs/reference/formats.md)."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import zlib
from typing import TYPE_CHECKING, Any, Iterator

from xcompat.errors import EvidenceError, TargetError
from xcompat.evidence.columns import PackedColumn, pack_column
from xcompat.evidence.model import Column, Evidence, Section
from xcompat.evidence.schema import Payload, Provenance, Setting

if TYPE_CHECKING:
    from pathlib import Path

FORMAT = "xcompat-evidence"
VERSION = 1
MAX_PART_BYTES = 64 << 20

_GZIP = 31
_LOADER: Any = __spec__.loader
_PART_NAME = re.compile(r"[0-9a-f]{20}\.json\.gz")
_REMEASURE = "restore it from a copy, or measure again with `xcompat matrix`"


def read_evidence(path: os.PathLike[str] | str) -> Evidence:
    """Open an evidence folder, its `index.json`, or the `--out` folder that holds it."""
    folder = _locate(os.fspath(path))
    index_path = os.path.join(folder, "index.json")
    with _damage_reported(index_path):
        index = _parse_index(_read_bytes(index_path), f"the evidence in {folder}", _is_shipped(index_path))
        return Evidence(
            [from_record(Provenance, item) for item in index["environments"]],
            [from_record(Payload, item) for item in index["payloads"]],
            [from_record(Setting, item) for item in index["settings"]],
            {
                reader: functools.partial(_read_column, _part_path(folder, name))
                for reader, name in index["columns"].items()
            },
            {
                (environment, section): functools.partial(_read_part, _part_path(folder, name))
                for environment, sections in index["profiles"].items()
                for section, name in sections.items()
            },
        )


def part_names(index_bytes: bytes, where: str) -> set[str]:
    """Verify the bytes of an `index.json`, and return the names of its parts. `where` names it in errors."""
    with _damage_reported(where):
        index = _parse_index(index_bytes, f"the evidence {where}")
        profiles = (name for sections in index["profiles"].values() for name in sections.values())
        return {_part_path("", name) for name in (*index["columns"].values(), *profiles)}


def is_whole_part(name: str, data: bytes) -> bool:
    """Whether `data` is the part that `name` stands for. A part is named after its checksum."""
    try:
        _inflated(name, data)
    except (ValueError, zlib.error):
        return False
    return True


def _is_shipped(path: str) -> bool:
    """The SHA-256 of shipped evidence is verified by a test, because that would slow every start."""
    return path.startswith(os.path.join(os.path.dirname(__file__), "shipped", ""))


def _parse_index(data: bytes, what: str, is_shipped: bool = False) -> Any:
    index = json.loads(data)
    require_format(index, FORMAT, VERSION, what)
    recorded = index.pop("sha256")
    if not is_shipped and recorded != _digest(_canonical(index)):
        raise ValueError("its content does not match its checksum")
    return index


def revision(path: str) -> tuple[str, object]:
    """Return the absolute folder of the evidence at `path`, and a value that changes on each rewrite."""
    folder = os.path.abspath(_locate(path))
    with contextlib.suppress(OSError):
        status = os.stat(os.path.join(folder, "index.json"))
        return folder, (status.st_ino, status.st_size, status.st_mtime_ns)
    return folder, None


def require_format(document: Any, name: str, newest: int, what: str) -> None:
    """Check a document's format and version. The wrong format raises `ValueError`, which means damage."""
    if document["format"] != name:
        raise ValueError(f"its format is not {name}")
    if document["version"] > newest:
        raise EvidenceError(
            f"{what} has format {document['version']}; this xcompat reads up to {newest}", "upgrade xcompat"
        )


def write_evidence(evidence: Evidence, folder: Path) -> None:
    """Write `evidence` into `folder`. The index goes last, so a failure leaves the old evidence whole."""
    from xcompat._util.files import write_atomically  # A training job only reads evidence.

    kept: set[str] = set()

    def part(document: object) -> str:
        text = _canonical(document)
        name = f"{_digest(text)[:20]}.json.gz"
        compressor = zlib.compressobj(9, wbits=_GZIP)
        if not _has_content(str(folder / name), text):
            write_atomically(folder / name, compressor.compress(text) + compressor.flush())
        kept.add(name)
        return name

    profiles: dict[str, dict[str, str]] = {}
    for environment, section in sorted(evidence.profile_sources):
        profiles.setdefault(environment, {})[section] = part(evidence.profile(environment, section))
    index = {
        "format": FORMAT,
        "version": VERSION,
        "environments": [item._asdict() for item in evidence.environments.values()],
        "payloads": [item._asdict() for item in evidence.payloads.values()],
        "settings": [item._asdict() for item in evidence.settings.values()],
        "columns": {
            reader: part(pack_column(evidence.column(reader))) for reader in sorted(evidence.column_sources)
        },
        "profiles": profiles,
    }
    index["sha256"] = _digest(_canonical(index))
    write_atomically(folder / "index.json", json.dumps(index, indent=1).encode() + b"\n")
    for path in folder.iterdir():
        if _PART_NAME.fullmatch(path.name) and path.name not in kept:
            path.unlink()


def _locate(path: str) -> str:
    parent, name = os.path.split(path)
    for folder in (path, os.path.join(path, "evidence"), *([parent] if name == "index.json" else [])):
        if _is_zipped(folder) or os.path.isfile(os.path.join(folder, "index.json")):
            return folder
    raise EvidenceError(
        f"there is no evidence at {path}", "name the folder that `xcompat matrix --out` wrote"
    )


def _is_zipped(path: str) -> bool:
    """Whether `path` lies in the zip that this module came from, as the zipapp's evidence does."""
    return hasattr(_LOADER, "archive") and path.startswith(_LOADER.archive + os.sep)


def _read_bytes(path: str) -> bytes:
    if _is_zipped(path):
        return bytes(_LOADER.get_data(path))
    with open(path, "rb") as stream:
        return stream.read()


@contextlib.contextmanager
def _damage_reported(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EvidenceError(f"cannot read the evidence {path}: {error.strerror}", _REMEASURE) from error
    except (LookupError, TypeError, AttributeError, RecursionError, TargetError) as error:
        raise EvidenceError(f"the evidence {path} is damaged: its structure is wrong", _REMEASURE) from error
    except (ValueError, zlib.error) as error:
        raise EvidenceError(f"the evidence {path} is damaged: {error}", _REMEASURE) from error


def from_record(kind: Any, item: dict[str, Any]) -> Any:
    """Make the named tuple `kind` from a JSON object, ignoring keys that a later release added."""
    values = {key: item[key] for key in kind._fields if key in item}
    return kind(**{key: tuple(value) if isinstance(value, list) else value for key, value in values.items()})


def _canonical(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def _digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


def _part_path(folder: str, name: str) -> str:
    if not _PART_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a part")
    return os.path.join(folder, name)


def _part_text(path: str) -> bytes:
    name = None if _is_shipped(path) else os.path.basename(path)
    return _inflated(name, _read_bytes(path))


def _inflated(name: str | None, data: bytes) -> bytes:
    """Unpack a part. That verifies its CRC, and the checksum in its `name` if that is given."""
    inflater = zlib.decompressobj(_GZIP)
    text = inflater.decompress(data, MAX_PART_BYTES)
    if inflater.unconsumed_tail:
        raise ValueError(f"it expands past {MAX_PART_BYTES >> 20} MiB")
    if not inflater.eof or (name is not None and not name.startswith(_digest(text)[:20])):
        raise ValueError("its content does not match its checksum")
    return text


def _has_content(path: str, text: bytes) -> bool:
    try:
        return _part_text(path) == text
    except (OSError, ValueError, zlib.error):
        return False


def _read_part(path: str) -> Section:
    with _damage_reported(path):
        return dict(json.loads(_part_text(path)))


def _read_column(path: str) -> Column:
    return PackedColumn(_read_part(path), functools.partial(_damage_reported, path))
