"""Keeps a copy of the evidence of a published report in the cache folder."""

from __future__ import annotations

import contextlib
import hashlib
import http.client
import logging
import os
import re
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit, urlunsplit

from xcompat._util.cache_folder import cache_dir
from xcompat._util.files import write_atomically
from xcompat._util.text import one_line
from xcompat.errors import EvidenceError
from xcompat.evidence.storage import is_whole_part, part_names

FRESH_SECONDS = 6 * 3600
MAX_FILE_BYTES = 16 << 20
MAX_PARTS = 5000
TIMEOUT_SECONDS = 20
# A long job may still read the parts of an earlier index.
_KEEP_PARTS_SECONDS = 60 * 24 * 3600
_CONNECTIONS = 8
_FIX = "name the address of a published `xcompat report`, or download it and name its folder"


def cached_copy(url: str, shipped: str) -> str:
    """Return a folder with the evidence at `url`. The server is asked again once the copy is six hours old.

    If that fails, the copy is used, with a warning. Parts that are also in `shipped` are not downloaded.
    """
    root = _root(url)
    folder = cache_dir() / "evidence" / hashlib.sha256(root.encode()).hexdigest()[:20]
    has_copy, stamp = (folder / "index.json").is_file(), folder / "asked"
    if has_copy and stamp.is_file() and 0 <= time.time() - stamp.stat().st_mtime < FRESH_SECONDS:
        return str(folder)
    try:
        _download(root, folder, Path(shipped))
    except EvidenceError as error:
        if not has_copy:
            raise
        logging.getLogger("xcompat").warning("xcompat: using an earlier copy: %s", one_line(error.cause))
    # A failure is stamped too, so that a job that saves often does not wait for a dead server each time.
    with contextlib.suppress(OSError):
        stamp.touch()
    return str(folder)


def _root(url: str) -> str:
    """Return the address of the folder, whether `url` names it, its page or its index."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise EvidenceError(f"the address of the evidence is malformed: {error}", _FIX) from None
    if parts.scheme not in ("http", "https") or "@" in parts.netloc or parts.query:
        cause = "evidence is downloaded only from an http or https address without a password or a query"
        raise EvidenceError(cause, _FIX)
    path = re.sub(r"/index\.(html|json)$", "", parts.path).rstrip("/")
    # A browser shows spaces and letters such as é as they are, and people copy that.
    quoted = quote(path, safe="%/:@!$&'()*+,;=", errors="surrogateescape")
    return urlunsplit((parts.scheme, parts.netloc, quoted, "", ""))


def _download(root: str, folder: Path, shipped: Path) -> None:
    """Bring `folder` up to date. The index goes last, so a failure leaves the earlier copy whole."""
    base, index = _find_index(root)
    if index.lstrip().startswith(b"<"):
        raise EvidenceError(
            f"{base}/index.json is a web page, such as one to sign in, and not evidence", _FIX
        )
    names = part_names(index, f"{base}/index.json")
    if len(names) > MAX_PARTS:
        raise EvidenceError(f"the evidence at {root} has more than {MAX_PARTS:,} parts", _FIX)

    def fetch(name: str) -> None:
        if is_whole_part(name, _bytes_of(folder / name)):
            os.utime(folder / name)
            return
        data = _bytes_of(shipped / name) or _get(f"{base}/{name}")
        if data is None or not is_whole_part(name, data):
            cause = f"the evidence at {root} is incomplete: {name} is missing or damaged"
            raise EvidenceError(cause, "try again later, since the report may be being published")
        write_atomically(folder / name, data)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(_CONNECTIONS) as pool:
            list(pool.map(fetch, names))
        if _bytes_of(folder / "index.json") != index:
            write_atomically(folder / "index.json", index)
        for path in folder.glob("*.json.gz"):
            if time.time() - path.stat().st_mtime > _KEEP_PARTS_SECONDS:
                path.unlink()
    except OSError as error:
        cause = f"cannot keep the evidence in {folder}: {error.strerror}"
        raise EvidenceError(cause, "set XCOMPAT_CACHE_DIR to a folder that you can write") from error


def _find_index(root: str) -> tuple[str, bytes]:
    for base in (root,) if root.endswith("/evidence") else (f"{root}/evidence", root):
        index = _get(f"{base}/index.json")
        if index is not None:
            return base, index
    raise EvidenceError(f"there is no evidence at {root}", _FIX)


def _get(url: str) -> bytes | None:
    """Download one file. Return None if the server says that there is none."""
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            data: bytes = response.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError):
            error.close()
            if error.code == 404:
                return None
        cause = f"cannot download {url}: {one_line(str(error), 200)}"
        raise EvidenceError(cause, "check the address and your network, and try again") from None
    if len(data) > MAX_FILE_BYTES:
        raise EvidenceError(f"{url} is larger than {MAX_FILE_BYTES >> 20} MiB", _FIX)
    return data


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
