"""Reads files at URLs.

A request that fails raises `RequestFailed`. It never counts as a missing or a damaged file, because that
would be a verdict on a file that was not seen.
"""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING

from xcompat.errors import RequestFailed, UsageError
from xcompat.formats.io import names, pins
from xcompat.formats.io.remote.asking import TRY_AGAIN, Entry, PassingFailure, ask

if TYPE_CHECKING:
    from xcompat.formats.io.remote.stores import StorePath
    from xcompat.formats.io.remote.web import WebPath

_INSTALL = "install xcompat with its `remote` extra: pip install '.[remote]' in its checkout"


class RemoteFile:
    """A file at a URL, pinned to the version that the server had when it was first asked."""

    def __init__(self, url: str) -> None:
        entry = _entry(url)
        if entry is not None and entry.kind == "directory":
            raise UsageError(f"{names.shown(url)} is a folder", "name a checkpoint file")
        if entry is None:
            raise _failed(url, "the server has no such file")
        if entry.size is None:
            raise _failed(url, "the server gives no size", "download it, and use that copy")
        self.size = entry.size
        self._url, self._pinned, self._path = url, entry, _path(url)

    def read_at(self, start: int, length: int) -> bytes:
        """Return exactly `length` bytes from `start`. Raises `InputChanged` if they are another version's."""

        def read() -> bytes:
            data = self._path.read(start, length, self._pinned)
            if len(data) != length:
                raise PassingFailure(f"the server sent {len(data):,} bytes, and not the {length:,} asked for")
            return data

        return ask(self._url, read)


def kind(url: str) -> str | None:
    """Return `file`, `directory`, or None if the server says that there is nothing at `url`."""
    entry = _seen().get(names.canonical(url)) or _entry(url)
    return entry.kind if entry else None


def size(url: str) -> int:
    """Return a file's size, from its folder's listing if that has it."""
    entry = _seen().get(names.canonical(url))
    return entry.size if entry and entry.size is not None else RemoteFile(url).size


def names_in(url: str) -> list[str]:
    """List a folder. A web server that answers that it has no listing has an empty one."""
    folder = names.canonical(url)
    listing = pins.remembered(("listing", folder), lambda: ask(url, _path(url).listing))
    if listing is None and folder in _seen():
        raise _failed(url, "the server shows that this is a folder, but does not list it")
    for name, entry in (listing or {}).items():
        _seen().setdefault(names.canonical(names.join(url, name)), entry)
    return list(listing or ())


def _seen() -> dict[str, Entry | None]:
    """The paths that the server has shown to exist, with what it said of them."""
    return pins.remembered("seen", dict)


def _entry(url: str) -> Entry | None:
    entry = pins.remembered(("entry", url), lambda: ask(url, _path(url).entry))
    if entry is None and names.canonical(url) in _seen():
        raise _failed(url, "the server lists it, but says that it is not there")
    if entry is not None and entry.kind == "directory":
        _seen()[names.canonical(url)] = entry
    return entry


def _path(url: str) -> WebPath | StorePath:
    if importlib.util.find_spec("fsspec") is None:
        raise RequestFailed(f"reading {names.shown(url)} needs the package 'fsspec'", _INSTALL)

    def made() -> WebPath | StorePath:
        if names.is_web(url):
            from xcompat.formats.io.remote.web import WebPath

            return WebPath(url)
        from xcompat.formats.io.remote.stores import StorePath

        return StorePath(url)

    return ask(url, made)


def _failed(url: str, cause: str, fix: str = TRY_AGAIN) -> RequestFailed:
    return RequestFailed(f"cannot read {names.shown(url)}: {cause}", fix)
