"""A helper for a project's own tests: `assert_portable(path)` fails unless the targets read the file."""

from __future__ import annotations

from typing import Any, Iterable

from xcompat._check.check import check
from xcompat._check.result import CheckResult
from xcompat.errors import Exit
from xcompat.settings import Path

__all__ = ["assert_portable"]


def assert_portable(
    paths: Path | Iterable[Path],
    targets: str | Iterable[str] | None = None,
    *,
    allow_unknown: bool = False,
    **options: Any,
) -> CheckResult:
    """Raise `AssertionError`, with reasons and fixes, unless every verdict is `ok`. Options go to `check`."""
    __tracebackhide__ = True  # This makes pytest report the line of the caller.
    result = check(paths, targets, allow_unknown=allow_unknown or None, **options)
    if result.exit_code is not Exit.OK:
        raise AssertionError(str(result))
    return result
