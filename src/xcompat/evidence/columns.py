"""The stored form of a column, which holds one reader's results.

It lists each distinct result once. Each writer then has a line with one index into that list for each file.
"""

from __future__ import annotations

from typing import Any, Callable, ContextManager, Iterator, Mapping, Optional, Tuple

from xcompat.evidence.schema import Outcome, Result, Row

Line = Mapping[Tuple[str, ...], Optional[Result]]
"""What one reader did with one writer's files, by payload and setting."""

_ABSENT = -1


def pack_column(column: Mapping[Row, Result]) -> dict[str, Any]:
    """Encode a column as a JSON document."""
    if isinstance(column, PackedColumn):
        return column.document()
    cells = list(column.items())
    results = sorted({result for _, result in cells})
    numbers = {result: number for number, result in enumerate(results)}
    files = sorted({row[1:] for row, _ in cells})
    positions = {file: position for position, file in enumerate(files)}
    writers = {writer: [_ABSENT] * len(files) for writer in sorted({row.writer for row, _ in cells})}
    for row, result in cells:
        writers[row.writer][positions[row[1:]]] = numbers[result]
    lines = {writer: " ".join(map(str, line)) for writer, line in writers.items()}
    return {"results": results, "files": files, "writers": lines}


class PackedColumn(Mapping[Row, Result]):
    """A stored column. Each writer's line is decoded on first use, since most questions need only a few."""

    def __init__(self, document: Mapping[str, Any], reporting: Callable[[], ContextManager[None]]) -> None:
        """`reporting` turns a decoding error into one that names the file."""
        self._reporting = reporting
        with reporting():
            self._results = list(document["results"])
            self._files = list(map(tuple, document["files"]))
            self._lines: dict[str, str] = dict(document["writers"])
        self._known: dict[str, Result | None] = {str(_ABSENT): None}
        self._decoded: dict[str, Line] = {}

    def get(self, row: Row, default: Any = None) -> Any:
        line = self._decoded.get(row[0]) or self.line(row[0])
        return line.get(row[1:]) or default

    def __getitem__(self, row: Row) -> Result:
        result: Result | None = self.get(row)
        if result is None:
            raise KeyError(row)
        return result

    def __iter__(self) -> Iterator[Row]:
        for writer in self._lines:
            yield from (Row(writer, *file) for file, result in self.line(writer).items() if result)

    def __len__(self) -> int:
        return sum(
            len(numbers) - numbers.count(str(_ABSENT)) for numbers in map(str.split, self._lines.values())
        )

    def document(self) -> dict[str, Any]:
        """Return the stored form again, without decoding it."""
        return {"results": self._results, "files": self._files, "writers": self._lines}

    def line(self, writer: str) -> Line:
        if writer not in self._lines:
            return {}
        if writer not in self._decoded:
            with self._reporting():
                numbers = self._lines[writer].split()
                if len(numbers) != len(self._files):
                    raise ValueError(f"the results of {writer} do not match its files")
                for number in set(numbers).difference(self._known):
                    outcome, message = self._results[int(number)]
                    self._known[number] = Result(Outcome(outcome), str(message))
                self._decoded[writer] = dict(zip(self._files, map(self._known.__getitem__, numbers)))
        return self._decoded[writer]
