"""Defines `Pair`: one part of a folder, as the target and the writer saw it."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from xcompat._util.text import one_line
from xcompat.engine.findings import Severity
from xcompat.model_folders.parts import Piece
from xcompat.model_folders.problems import Problem
from xcompat.model_folders.session import View
from xcompat.reason_codes import ReasonCode


class Pair(NamedTuple):
    piece: Piece
    target: View
    writer: View
    """Empty if there is no writer, or if the writer did not load the part."""
    reader: str
    """The target's library, as in `transformers 4.44.2`."""
    author: str
    """The writer's library."""

    @property
    def subject(self) -> str:
        """The part in words, as in `the tokenizer in tokenizer_2`."""
        return f"the {self.piece.part.noun}" + (f" in {self.piece.folder}" if self.piece.folder else "")

    def problem(
        self,
        code: ReasonCode,
        message: str,
        severity: Severity = Severity.FAILS,
        fix: str = "",
        **details: Any,
    ) -> Problem:
        """Make a problem of this part. Unless a fix is given, it is to use the writer's version."""
        if not fix and self.writer and severity is not Severity.NOTE and self.author != self.reader:
            fix = f"install {self.author} there"
        part, folder, library = self.piece
        return Problem(
            code, message, fix, severity, part, folder, library, views=(self.target, self.writer), **details
        )


def shown(value: Any, limit: int = 80) -> str:
    """Format a value as a JSON file has it."""
    return one_line(json.dumps(value, ensure_ascii=False), limit)


def outcomes(pair: Pair, section: str) -> list[tuple[str, Any, dict[str, Any]]]:
    """List the trials that worked for the writer and that the target made too.

    Each is a label, the writer's value, and the target's outcome, which has a `value` or an `error`.
    """
    theirs = pair.target.get(section, {})
    return [
        (label, outcome["value"], theirs[label])
        for label, outcome in pair.writer.get(section, {}).items()
        if "value" in outcome and label in theirs
    ]
