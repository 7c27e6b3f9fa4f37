"""Chooses the permissions of an output, so that nothing becomes more readable than its inputs were."""

from __future__ import annotations

import os
import stat
from typing import Iterable

from xcompat._util.nesting import lies_in


def mode_for(inputs: Iterable[object], folder: str, most: int = 0o666) -> int:
    """Return the mode, before the umask, for a new file or folder in `folder`. Its owner may always write it.

    Of the bits in `most`, it keeps those that all `inputs` have. An input that is no local path has them all.
    """
    mode = most
    for path in inputs:
        if isinstance(path, str) and os.path.exists(path):
            status = os.stat(path)
            mode &= status.st_mode & _reach_through(path)
            if status.st_gid != _group_in(folder):
                # The members of the output's group were others to the input.
                mode &= ~0o070 | (status.st_mode & 0o007) << 3
    return mode | 0o600


def _reach_through(path: str) -> int:
    """Return the permission bits of those who can reach a link's target. A private folder may hide it."""
    bits, own = 0o777, os.path.dirname(path)
    folder = os.path.dirname(os.path.realpath(path))
    while not lies_in(own, folder) and folder != os.path.dirname(folder):
        for search, group in ((stat.S_IXGRP, stat.S_IRWXG), (stat.S_IXOTH, stat.S_IRWXO)):
            if not os.stat(folder).st_mode & search:
                bits &= ~group
        folder = os.path.dirname(folder)
    return bits


def _group_in(folder: str) -> int:
    """Return the group that a new file in `folder` gets, though that folder may not exist yet."""
    folder = os.path.abspath(folder)
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    if os.path.exists(folder) and os.stat(folder).st_mode & stat.S_ISGID:
        return os.stat(folder).st_gid
    return os.getegid() if hasattr(os, "getegid") else 0
