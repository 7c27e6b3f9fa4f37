"""Shortens a list of targets: neighbouring versions of one platform read as a range."""

from __future__ import annotations

import re
from typing import Iterable

from xcompat.targets.releases import LAST_MINOR

_NAME = r"([a-z][\w-]*)-([0-9]+)\.([0-9]+)((?:\+[\w.:]+)*)"


def is_next(first: str, second: str) -> bool:
    """Whether `second` is the target `first` with the next version of torch."""
    one, two = re.fullmatch(_NAME, first), re.fullmatch(_NAME, second)
    if not (one and two and one.group(1, 4) == two.group(1, 4)):
        return False
    major, minor = int(one[2]), int(one[3])
    following = (major + 1, 0) if LAST_MINOR.get(major) == minor else (major, minor + 1)
    return (int(two[2]), int(two[3])) == following


def runs(names: Iterable[str]) -> list[list[str]]:
    found: list[list[str]] = []
    for name in names:
        if found and is_next(found[-1][-1], name):
            found[-1].append(name)
        else:
            found.append([name])
    return found


def in_words(names: Iterable[str]) -> str:
    """Name targets for a reader, as in `ppc64le-1.3, x86-1.6 to 2.5`."""
    words = (f"{run[0]} to {run[-1].rpartition('-')[2]}" if run[1:] else run[0] for run in runs(names))
    return ", ".join(words)


def as_ranges(names: Iterable[str]) -> str:
    """Name targets for `--targets`, as in `ppc64le-1.3,x86>=1.6<=2.5`."""
    words = []
    for run in runs(names):
        first, last = re.fullmatch(_NAME, run[0]), re.fullmatch(_NAME, run[-1])
        if first and last and len(run) > 2:
            run = [f"{first[1]}>={first[2]}.{first[3]}<={last[2]}.{last[3]}{last[4]}"]
        words += run
    return ",".join(words)
