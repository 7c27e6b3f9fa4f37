"""Summarizes the matrix of model folders: for each pair of generations, what breaks and why."""

from __future__ import annotations

from collections import Counter
from typing import Any

from xcompat._explain.explain import explain_message
from xcompat._util.text import one_line
from xcompat.evidence.model_folders import Cell, Conversion, FolderMatrix, Outcome

_NO_ARCHITECTURE = "The reader's library is older than the architecture."


def folder_summary(matrix: FolderMatrix) -> dict[str, Any]:
    """Return the generations, and for each pair of them its counts and its broken folders by cause."""
    pairs: dict[tuple[str, str], list[Cell]] = {}
    for cell in matrix.cells:
        pairs.setdefault((cell.writer, cell.reader), []).append(cell)
    sound = [name for name, payload in matrix.payloads.items() if not payload.damaged]
    return {
        "date": matrix.date,
        "torch": matrix.torch,
        "generations": [
            {"name": name, "libraries": dict(found)} for name, found in matrix.generations.items()
        ],
        "pairs": [
            _pair(writer, reader, [cell for cell in cells if cell.payload in sound], sound)
            for (writer, reader), cells in pairs.items()
        ],
    }


def _pair(writer: str, reader: str, cells: list[Cell], folders: list[str]) -> dict[str, Any]:
    groups: dict[tuple[Outcome, str], list[Cell]] = {}
    for cell in cells:
        if cell.outcome is not Outcome.WORKS:
            groups.setdefault((cell.outcome, one_line(_cause(cell))), []).append(cell)
    # Silent differences come first, and then the larger groups.
    order = sorted(groups, key=lambda key: (key[0] is not Outcome.DIFFERS, -len(groups[key])))
    tried = {cell.payload for cell in cells}
    counts = Counter(cell.outcome for cell in cells)
    causes = [
        {
            "outcome": outcome.value,
            "cause": cause,
            "folders": [cell.payload for cell in groups[outcome, cause]],
            "conversions": {
                kind.value: [cell.payload for cell in groups[outcome, cause] if cell.conversion is kind]
                for kind in Conversion
            },
        }
        for outcome, cause in order
    ]
    return {
        "writer": writer,
        "reader": reader,
        **{item.value: counts[item] for item in Outcome},
        "causes": causes,
        "working": [cell.payload for cell in cells if cell.outcome is Outcome.WORKS],
        "untried": [name for name in folders if name not in tried],
    }


def _cause(cell: Cell) -> str:
    if not cell.has_architecture:
        return _NO_ARCHITECTURE
    if cell.outcome is Outcome.DIFFERS:
        return cell.reason or f"The {cell.part.replace('_', ' ')} differs in its {cell.message}."
    known = explain_message(cell.message)
    return known.cause if known else cell.message
