"""Asks about files by name. A name is a local path, or a URL such as `hf://owner/repo` or `s3://bucket/key`.

A web address escapes its names and may end in a query, so take a path apart with the functions here, and not
with `os.path`.
"""

from __future__ import annotations

import contextlib
import os
import re
from contextvars import ContextVar
from typing import Any, Callable, Hashable, Iterator, TypeVar

from xcompat._redaction import redact_url
from xcompat.errors import InputChanged, UsageError

Answer = TypeVar("Answer")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextlib.contextmanager
def reading() -> Iterator[None]:
    """Within this block, or this decorated function, each input stays what it was when it was first seen.

    A server is asked each question once, and `hf://` stays at one commit. Opening a file that has changed
    since it was first opened raises `InputChanged`. An inner block joins the outer one. Other threads have
    blocks of their own, but any thread may read a file that is already open.
    """
    outer = _answers.get()
    token = _answers.set({} if outer is None else outer)
    try:
        yield
    finally:
        _answers.reset(token)


def remembered(question: Hashable, ask: Callable[[], Answer]) -> Answer:
    """Return the first answer that `question` got in this `reading` block."""
    answers = _answers.get()
    if answers is None:
        return ask()
    answer: Answer = answers[question] if question in answers else answers.setdefault(question, ask())
    return answer


def version_of(status: os.stat_result) -> tuple[int, int]:
    """Return what tells one version of a local file from the next."""
    return status.st_size, status.st_mtime_ns


def pin(path: str, status: os.stat_result) -> None:
    """Record the version of a local file that was opened. Raise if this block has opened another."""
    if remembered(("pin", canonical(path)), lambda: version_of(status)) != version_of(status):
        raise changed(path)


def before_replacing(path: str) -> None:
    """Call this before an output takes the place of `path`, which may be an input of this block.

    It raises `InputChanged` rather than let a newer file be lost. Afterwards the output may be opened.
    """
    version = (_answers.get() or {}).pop(("pin", canonical(path)), None)
    if version and os.path.exists(path) and version != version_of(os.stat(path)):
        raise changed(path)


def changed(path: str) -> InputChanged:
    """Return the error for an input that is no longer what it was."""
    cause = f"{shown(path)} changed while it was read"
    return InputChanged(cause, "wait until its writer has finished, or use a copy of it")


def is_url(path: str) -> bool:
    return "://" in path and bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", path))


def is_web(path: str) -> bool:
    return path[:8].lower().startswith(("http://", "https://"))


def is_file(path: str) -> bool:
    return remote().kind(path) == "file" if is_url(path) else os.path.isfile(path)


def is_folder(path: str) -> bool:
    return remote().kind(path) == "directory" if is_url(path) else os.path.isdir(path)


def exists(path: str) -> bool:
    return remote().kind(path) is not None if is_url(path) else os.path.exists(path)


def size(path: str) -> int:
    return int(remote().size(path)) if is_url(path) else os.path.getsize(path)


def names_in(folder: str) -> list[str]:
    """List a folder's entries in order. The folder "" is the working folder.

    A web folder whose server answers that it has no listing is empty. Any other failed request raises
    `RequestFailed`.
    """
    try:
        return sorted(remote().names_in(folder) if is_url(folder) else os.listdir(folder or "."))
    except OSError as error:
        raise UsageError(f"cannot list {folder}: {error.strerror}", "check its permissions") from error


def join(folder: str, name: str) -> str:
    """Return the path of `name`, which is spelled as on a disk, in `folder`. A URL keeps its query."""
    if not is_url(folder):
        return os.path.join(folder, name)
    from urllib.parse import quote

    address, query = _split_query(folder)
    name = name.replace(os.sep, "/")
    return f"{address}/{quote(name, errors='surrogateescape') if is_web(folder) else name}{query}"


def folder_of(path: str) -> str:
    """Return the folder that holds `path`, as `os.path.dirname` does. A URL keeps its query."""
    if not is_url(path):
        return os.path.dirname(path)
    address, query = _split_query(path)
    return (address.rpartition("/")[0] if address.count("/") > 2 else address) + query


def name_of(path: str) -> str:
    """Return the last name of a file's or a folder's path, as it would be spelled on a disk."""
    if not is_url(path):
        return os.path.basename(path.rstrip("/" + os.sep))
    return _decoded(path).rpartition("/")[2]


def relative(path: str, folder: str) -> str:
    """Return the way from `folder` to `path`, which lies in it, as it would be spelled on a disk."""
    if not is_url(path):
        return os.path.relpath(path, folder or ".")
    return _decoded(path)[len(_decoded(folder)) :].lstrip("/").replace("/", os.sep) or "."


def shown(path: str) -> str:
    """Return the path for a message or a report: a URL loses its password and the values of its query."""
    return redact_url(path) if is_url(path) else path


def canonical(path: str) -> str:
    """Return the same text for all spellings of one path. For a URL, it is only good for comparing."""
    return _decoded(path) + _split_query(path)[1] if is_url(path) else os.path.abspath(path)


def _split_query(url: str) -> tuple[str, str]:
    """Return the address without a final slash, and the query with its `?`. Only the web has queries."""
    address, mark, query = url.partition("#")[0].partition("?") if is_web(url) else (url, "", "")
    scheme, separator, rest = address.partition("://")
    return scheme + separator + rest.rstrip("/"), mark + query


def _decoded(url: str) -> str:
    from urllib.parse import unquote

    address = _split_query(url)[0]
    return unquote(redact_url(address), errors="surrogateescape") if is_web(url) else address


def remote() -> Any:
    """Import the module for URLs, which needs fsspec."""
    from xcompat.formats.io import remote

    return remote
