"""Takes paths apart and puts them together. A web address escapes its names, and may end in a query."""

from __future__ import annotations

import os
import re

from xcompat._redaction import redact_url


def is_url(path: str) -> bool:
    return "://" in path and bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", path))


def is_web(path: str) -> bool:
    return path[:8].lower().startswith(("http://", "https://"))


def join(folder: str, name: str) -> str:
    """Return the path of `name`, which is spelled as on a disk, in `folder`. A URL keeps its query."""
    if not is_url(folder):
        return os.path.join(folder, name)
    from urllib.parse import quote

    address, query = split_query(folder)
    name = name.replace(os.sep, "/")
    return f"{address}/{quote(name, errors='surrogateescape') if is_web(folder) else name}{query}"


def folder_of(path: str) -> str:
    """Return the folder that holds `path`, as `os.path.dirname` does. A URL keeps its query."""
    if not is_url(path):
        return os.path.dirname(path)
    address, query = split_query(path)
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
    return _decoded(path) + split_query(path)[1] if is_url(path) else os.path.abspath(path)


def split_query(url: str) -> tuple[str, str]:
    """Return the address without a final slash, and the query with its `?`. Only the web has queries."""
    address, mark, query = url.partition("#")[0].partition("?") if is_web(url) else (url, "", "")
    scheme, separator, rest = address.partition("://")
    return scheme + separator + rest.rstrip("/"), mark + query


def _decoded(url: str) -> str:
    from urllib.parse import unquote

    address = split_query(url)[0]
    return unquote(redact_url(address), errors="surrogateescape") if is_web(url) else address
