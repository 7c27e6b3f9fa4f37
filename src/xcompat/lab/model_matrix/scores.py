"""Scores `check` and `convert` against the truth, and lists their misses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from xcompat.evidence.model_folders import Cell, Conversion, FolderMatrix, Outcome


class Score(NamedTuple):
    """How many pairs of some kind there are, and which of them xcompat got wrong."""

    name: str
    total: int
    miss: str
    """What a miss is."""
    misses: Sequence[Cell]
    allowed: float | None
    """The largest share of misses that meets the bar. None for a figure that is only published."""

    @property
    def share(self) -> float:
        return len(self.misses) / self.total if self.total else 0

    @property
    def meets_the_bar(self) -> bool:
        return self.allowed is None or self.share <= self.allowed


def scores(matrix: FolderMatrix) -> list[Score]:
    """Score the pairs that `check` has judged, and those that `convert` was tried on."""
    judged = [cell for cell in matrix.cells if cell.verdict]
    raising, silent, working = (
        [cell for cell in judged if cell.outcome is outcome]
        for outcome in (Outcome.RAISES, Outcome.DIFFERS, Outcome.WORKS)
    )
    tried = [cell for cell in matrix.cells if cell.conversion is not Conversion.NOT_TRIED]
    passed = [cell for cell in tried if cell.conversion is not Conversion.REFUSED]
    sound = [cell for cell in tried if not matrix.payloads[cell.payload].damaged]
    writable = {(cell.payload, cell.writer) for cell in matrix.cells}
    expressible = [cell for cell in sound if (cell.payload, cell.reader) in writable]

    def is_ok(cell: Cell) -> bool:
        return cell.verdict == "ok"

    def is_unrepaired(cell: Cell) -> bool:
        return cell.conversion is not Conversion.REPAIRED

    found = [
        _score("pairs that raise", raising, "are ok", is_ok, 0),
        _score("pairs that differ silently", silent, "are ok", is_ok, 1 / 50),
        _score("pairs that work", working, "fail", lambda cell: cell.verdict == "fails", 0.03),
        _score("pairs that work", working, "are not ok", lambda cell: not is_ok(cell), 0.1),
        _score("outputs that convert passed", passed, "are broken", is_unrepaired, 0),
        _score(
            "broken pairs whose reader can save such a folder",
            expressible,
            "are not repaired",
            is_unrepaired,
            0.1,
        ),
        # These include options that the reader has no code for, which no edit of a folder can supply.
        _score(
            "broken pairs whose reader has the architecture", sound, "are not repaired", is_unrepaired, None
        ),
    ]
    return [score for score in found if score.total]


def with_misses(matrix: FolderMatrix) -> Iterator[tuple[Score, dict[str, list[Cell]]]]:
    """Yield each score with its misses by payload, less those that a narrower score has listed."""
    earlier: list[Score] = []
    for score in scores(matrix):
        narrower = [other for other in earlier if score.name == other.name or score.miss == other.miss]
        listed = {cell for other in narrower for cell in other.misses}
        groups: dict[str, list[Cell]] = {}
        for cell in score.misses:
            if cell not in listed:
                groups.setdefault(cell.payload, []).append(cell)
        earlier.append(score)
        yield score, groups


def unjudged(matrix: FolderMatrix) -> int:
    """Count the pairs that the run had no time to call `check` on."""
    return sum(not cell.verdict for cell in matrix.cells)


def pairs_text(cells: Iterable[Cell]) -> str:
    """Name the writers and readers of cells, as in `5.27 to 4.30, 4.44`."""
    readers: dict[str, list[str]] = {}
    for cell in cells:
        readers.setdefault(cell.writer, []).append(cell.reader)
    return "; ".join(f"{writer} to {', '.join(names)}" for writer, names in readers.items())


def _score(
    name: str, cells: Sequence[Cell], miss: str, is_miss: Callable[[Cell], bool], allowed: float | None
) -> Score:
    return Score(name, len(cells), miss, list(filter(is_miss, cells)), allowed)
