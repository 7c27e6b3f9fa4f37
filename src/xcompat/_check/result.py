"""What `check` returns. The attributes have the names of the JSON keys."""

from __future__ import annotations

from typing import Any, Sequence

from xcompat._check.text import Fix, Repair, notes_on, render
from xcompat._util.text import counted
from xcompat.engine.findings import Answer
from xcompat.errors import Exit
from xcompat.formats.folders.release import Skipped
from xcompat.results import FileResult, worst
from xcompat.targets.selection import OpenRange


class CheckResult:
    """The verdicts on all the files.

    It is true only if every file is `ok` on every target. `str()` gives the text that the command prints.
    """

    def __init__(
        self,
        files: Sequence[FileResult],
        skipped: Sequence[Skipped] = (),
        open_ranges: Sequence[OpenRange] = (),
        repairs: Sequence[Repair] = (),
        allow_unknown: bool = False,
    ) -> None:
        self.files = files
        self.skipped = skipped
        self.open_ranges = open_ranges
        self._repairs = repairs
        self._allow_unknown = allow_unknown

    def with_files(self, files: Sequence[FileResult]) -> CheckResult:
        return CheckResult(files, self.skipped, self.open_ranges, self._repairs, self._allow_unknown)

    def fixes_for(self, file: FileResult) -> Sequence[Fix]:
        """Return the commands that repair this file."""
        return [fix for repair in self._repairs if file.path in repair.files for fix in repair.fixes]

    @property
    def verdict(self) -> Answer:
        return worst(file.verdict for file in self.files)

    @property
    def ok(self) -> bool:
        return self.verdict is Answer.OK

    @property
    def exit_code(self) -> Exit:
        if self.verdict is Answer.FAILS:
            return Exit.FAILS
        return Exit.OK if self.ok or self._allow_unknown else Exit.UNKNOWN

    @property
    def summary(self) -> str:
        """The totals in one line, such as `3 files: 2 ok, 1 fails`."""
        verdicts = [file.verdict for file in self.files]
        parts = [f"{verdicts.count(answer):,} {answer}" for answer in Answer if answer in verdicts]
        skipped = f"; {counted(len(self.skipped), 'other file')} skipped" if self.skipped else ""
        return f"{counted(len(verdicts), 'file')}: {', '.join(parts)}{skipped}"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "files": [file.to_json() for file in self.files],
            "skipped": [dict(item._asdict()) for item in self.skipped],
            "open_ranges": [item.to_json() for item in self.open_ranges],
        }

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<CheckResult {self.verdict}, files: {len(self.files)}>"

    def text(self, verbose: bool = False) -> str:
        """Return what the command prints."""
        summary = self.summary if len(self.files) > 1 or self.skipped else ""
        notes = notes_on(self.files, self.skipped, self.open_ranges, verbose)
        return render(self.files, notes, summary, self._repairs, verbose)

    def __str__(self) -> str:
        return self.text()
