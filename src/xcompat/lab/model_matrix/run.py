"""One run of the matrix: write, read, judge with `check`, and repair with `convert`."""

from __future__ import annotations

import datetime
from collections.abc import Sequence

from xcompat.evidence.model_folders import Cell, FolderMatrix
from xcompat.lab.model_matrix.measuring import Lab, source_digest

PHASES = ("truth", "check", "convert")


def run_matrix(lab: Lab, patterns: Sequence[str] = (), last_phase: str = PHASES[-1]) -> FolderMatrix:
    """Measure the payloads that match `patterns`, up to and including `last_phase`."""
    payloads = lab.payloads(patterns)
    written = [folder for writer in lab.generations for folder in lab.write(writer, list(payloads))]
    cells = []
    for reader in lab.generations:
        # A writer has run its own folder already, unless that was damaged afterwards.
        folders = [each for each in written if each.writer != reader or payloads[each.payload].damaged]
        for folder, truth in zip(folders, lab.read(reader, folders)):
            cells.append(Cell(folder.payload, folder.writer.name, reader.name, *truth))
    return FolderMatrix(
        date=datetime.date.today().isoformat(),
        torch=lab.generations[0].torch.name,
        digest=source_digest(lab.generations),
        generations={each.name: each.versions() for each in lab.generations},
        payloads=payloads,
        cells=sorted(cells, key=lambda cell: cell.payload),
    )
