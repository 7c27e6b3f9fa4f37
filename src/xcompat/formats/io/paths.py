"""Asks about files by name. A name is a local path, or a URL such as `hf://owner/repo` or `s3://bucket/key`.

A web address escapes its names and may end in a query, so take a path apart with the functions here, and not
with `os.path`.
"""

from __future__ import annotations

import os
from typing import Any

from xcompat.errors import UsageError
from xcompat.formats.io.names import canonical, folder_of, is_url, join, name_of, relative, shown
from xcompat.formats.io.pins import before_replacing, reading

__all__ = [
    "before_replacing",
    "canonical",
    "exists",
    "folder_of",
    "is_file",
    "is_folder",
    "is_url",
    "join",
    "name_of",
    "names_in",
    "reading",
    "relative",
    "shown",
    "size",
]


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


def remote() -> Any:
    """Import the module for URLs, which needs fsspec."""
    from xcompat.formats.io import remote

    return remote
