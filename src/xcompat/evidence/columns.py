"""A column as it is stored: a table of distinct results, and for each writer one index into it a file."""

from __future__ import annotations

from typing import Any, Iterator, Mapping

from xcompat.evidence.schema import Outcome, Result, Row

_ABSENT = -1


def pack_column(column: Mapping[Row, Result]) -> dict[str, Any]:
    cells = list(column.items())
    results = sorted({result for _, result in cells})
    numbers = {result: number for number, result in enumerate(results)}
    files = sorted({row[1:] for row, _ in cells})
    places = {file: place for place, file in enumerate(files)}
    writers = {writer: [_ABSENT] * len(files) for writer in sorted({row.writer for row, _ in cells})}
    for row, result in cells:
        writers[row.writer][places[row[1:]]] = numbers[result]
    return {"results": results, "files": files, "writers": writers}


class PackedColumn(Mapping[Row, Result]):
    """Looks cells up in the stored form, since most questions need a few of them."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        outcomes = {outcome.value: outcome for outcome in Outcome}
        results = [Result(outcomes[outcome], str(message)) for outcome, message in document["results"]]
        self._results: list[Result | None] = [*results, None]
        self._places = {(payload, setting): n for n, (payload, setting) in enumerate(document["files"])}
        self._writers: dict[str, list[int]] = dict(document["writers"])
        valid = set(range(_ABSENT, len(results)))
        if any(len(row) != len(self._places) or not valid.issuperset(row) for row in self._writers.values()):
            raise ValueError("a writer's results do not match its files")

    def get(self, row: Row, default: Any = None) -> Any:
        try:
            return self._results[self._writers[row[0]][self._places[row[1:]]]] or default
        except KeyError:
            return default

    def __getitem__(self, row: Row) -> Result:
        result: Result | None = self.get(row)
        if result is None:
            raise KeyError(row)
        return result

    def __iter__(self) -> Iterator[Row]:
        for writer, numbers in self._writers.items():
            yield from (
                Row(writer, *file) for file, number in zip(self._places, numbers) if number != _ABSENT
            )

    def __len__(self) -> int:
        return sum(len(numbers) - numbers.count(_ABSENT) for numbers in self._writers.values())
