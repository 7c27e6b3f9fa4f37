"""Finds the cause of each failed cell, and groups cells by cause."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xcompat._explain.explain import explain_message
from xcompat._explain.known_errors.known_error import Explanation
from xcompat._explain.observed_errors import explain_rows
from xcompat._util.text import one_line
from xcompat.advice.remedies import as_torchscript
from xcompat.evidence.causes import Cause, causes_of
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Result, Row
from xcompat.reason_codes import ReasonCode
from xcompat.targets.names import parse_target

_NO_PYTHON = "this reader has no Python: it loads only TorchScript, and torch.save wrote this file"
_NOT_SWAPPED = "its tensors have the other byte order, and the reader does not swap them"
_ONLY_WEIGHTS_ONLY = "only weights_only is in the way: "
"""`check` puts this before a cause. It says nothing in a list of causes."""
_QUOTED_ERROR = r" \(\w+Error:.*\)$"
_VERSION = r"(\d+\.\d+)"


class CauseOfMessage(Cause):
    """A cause that comes from the cell's message alone. Its fix is for any file that gives that message."""


class CauseFinder:
    """Gives the reason that the rules recorded for a cell, or else the cause that its message shows."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._recorded = functools.lru_cache(maxsize=None)(self._read)
        self._explained = functools.lru_cache(maxsize=None)(explain_message)

    def cause(self, row: Row, reader: str, result: Result) -> Cause:
        """Return the cause of a cell that does not work."""
        if result.outcome is Outcome.UNWRITABLE:
            return Cause(ReasonCode.UNWRITABLE, f"it cannot be written: {result.message}", "")
        recorded = self._from_rules(row, reader, result)
        if recorded:
            return recorded
        settings = [self._evidence.settings[name] for name in self._evidence.payloads[row.payload].settings]
        if not parse_target(reader).traits.has_python and not any(item.is_scripted for item in settings):
            # Such a reader's own message misleads: it blames a damaged zip or a newer container.
            return Cause(ReasonCode.NOT_TORCHSCRIPT, _NO_PYTHON, as_torchscript(self._evidence))
        known: Explanation | None = self._explained(result.message)
        # For values that merely differ, `explain` can only list what is sometimes the cause.
        if known and known.code is not ReasonCode.WRONG_VALUES:
            return CauseOfMessage(known.code, known.cause, known.fix)
        seen = explain_rows(result.message, [row], self._evidence)
        if seen.code is not ReasonCode.SEEN_IN_MATRIX:
            return CauseOfMessage(seen.code, seen.cause, seen.fix)
        return Cause("", result.message or str(result.outcome), "")

    def causes(self, writer: str, payload: str, reader: str, results: Sequence[Result]) -> list[Cause | None]:
        """Return the cause of the result of each of a payload's settings, or None where it does not fail."""
        return [
            self.cause(Row(writer, payload, setting), reader, result) if result.outcome in FAILURES else None
            for setting, result in zip(self._evidence.payloads[payload].settings, results)
        ]

    def _from_rules(self, row: Row, reader: str, result: Result) -> Cause | None:
        """Return the first obstacle that the rules found in the file, unless the cell failed for another."""
        recorded, builds = self._recorded(reader).get(row[1:], {}), self._evidence.environments
        # The rules did not see every writer's file. One like it, with the same error, has the same cause.
        alike = (
            cause
            for writer, cause in recorded.items()
            if writer in builds
            and builds[writer].byteorder == builds[row.writer].byteorder
            and self._evidence.result(row._replace(writer=writer), reader) == result
        )
        cause, is_wrong = recorded.get(row.writer) or next(alike, None), result.outcome is Outcome.WRONG
        if cause is None or cause.code == ReasonCode.SCRIPT_UNCHECKED:
            return None
        if cause.code == ReasonCode.BYTE_ORDER and not is_wrong:
            return None
        if cause.code == ReasonCode.SCRIPT_BYTE_ORDER:
            if is_wrong:
                # The rules leave open whether the reader swaps the values. This cell shows that it does not.
                return cause._replace(message=_NOT_SWAPPED)
            known = self._explained(result.message)
            if known and known.code not in (cause.code, ReasonCode.CRASH):
                return None
        return cause

    def _read(self, reader: str) -> dict[tuple[str, ...], dict[str, Cause]]:
        found: dict[tuple[str, ...], dict[str, Cause]] = {}
        for cause, files in causes_of(self._evidence, reader):
            cause = cause._replace(message=cause.message.removeprefix(_ONLY_WEIGHTS_ONLY))
            for file, writers in files.items():
                found.setdefault(tuple(file.split(" ", 1)), {}).update(dict.fromkeys(writers, cause))
        return found


class CauseGroup(NamedTuple):
    """The cells that share a cause."""

    cause: str
    cells: list[tuple[Row, str]]
    """Each cell's row and reader."""
    wrong: int
    """How many of them load with wrong values and no error."""
    code: str = ""


def group_by_cause(
    cells: Iterable[tuple[Row, str, Result]], finder: CauseFinder, *, across_versions: bool = True
) -> list[CauseGroup]:
    """Group cells by cause, the largest group first.

    With `across_versions`, causes that differ only in versions are one.
    """
    groups: dict[str, list[tuple[Row, str, Result]]] = {}
    messages: dict[str, Counter[str]] = {}
    codes: dict[str, str] = {}
    for cell in cells:
        cause = finder.cause(*cell)
        message = as_heading(cause.message)
        key = _without_versions(message) if across_versions else message
        groups.setdefault(key, []).append(cell)
        codes.setdefault(key, cause.code)
        messages.setdefault(key, Counter())[message] += 1
    found = [
        CauseGroup(
            _with_ranges(list(messages[key])),
            [(row, reader) for row, reader, _ in members],
            sum(result.outcome is Outcome.WRONG for _, _, result in members),
            codes[key],
        )
        for key, members in groups.items()
    ]
    return sorted(found, key=lambda group: -len(group.cells))


@functools.lru_cache(maxsize=4096)
def as_heading(message: str) -> str:
    """Return a cause on one line, without the error that it quotes."""
    return one_line(re.sub(_QUOTED_ERROR, "", message))


@functools.lru_cache(maxsize=4096)
def _without_versions(message: str) -> str:
    return re.sub(_VERSION, "\0", message)


def _with_ranges(messages: list[str]) -> str:
    """Merge messages that differ only in versions: `torch 2.7` and `torch 2.9` give `torch 2.7..2.9`."""
    merged = []
    for pieces in zip(*(re.split(_VERSION, message) for message in messages)):
        if len(set(pieces)) == 1:
            merged.append(pieces[0])
        else:
            versions = sorted(pieces, key=lambda text: tuple(map(int, text.split("."))))
            merged.append(f"{versions[0]}..{versions[-1]}")
    return "".join(merged)
