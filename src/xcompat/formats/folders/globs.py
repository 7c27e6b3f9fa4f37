"""Matches paths against globs, as .gitignore does."""

from __future__ import annotations

import fnmatch
import os
import re
from typing import Callable, Sequence

from xcompat.errors import UsageError
from xcompat.formats.io.paths import canonical


def glob_matcher(globs: Sequence[str], named: Sequence[str], bases: Sequence[str]) -> Callable[[str], bool]:
    """Return a test for paths. As in .gitignore, a glob matches at any depth, and a folder covers its files.

    Only the part of a path that lies in a folder of `bases`, or at a `named` path, is compared.
    """
    if not globs:
        return lambda path: False
    regex = re.compile("|".join(f"(?:^|/){_as_regex(glob)}(?:/|$)" for glob in globs))
    starts = [canonical(base) for base in bases] + [os.path.dirname(canonical(path)) for path in named]
    starts = [start.replace(os.sep, "/").rstrip("/") + "/" for start in starts]
    has_absolute = any(os.path.isabs(glob) for glob in globs)

    def matches(path: str) -> bool:
        whole = canonical(path).replace(os.sep, "/")
        inner = [whole[len(start) :] for start in starts if whole.startswith(start)] or [whole]
        return any(map(regex.search, inner)) or (has_absolute and bool(regex.match(whole)))

    return matches


def _as_regex(glob: str) -> str:
    """Translate a glob, in which `*` stays within one name and `**` does not."""
    text = re.sub(r"^(?:\./)+", "", glob.strip().replace("\\", "/")).rstrip("/")
    if not text:
        raise UsageError(
            f"the glob {glob!r} names no file", "write a glob such as 'optimizer.pt' or '*.onnx'"
        )
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\*\*/?|[*?]|\[[^]/]+\])", text)
    # For a set of characters, `translate` gives a regex that ends in `\Z`.
    return "".join(
        wildcards.get(piece) or fnmatch.translate(piece)[:-2] if number % 2 else re.escape(piece)
        for number, piece in enumerate(pieces)
    )
