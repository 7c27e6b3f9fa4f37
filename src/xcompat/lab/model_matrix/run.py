"""One run of the matrix: write, read, judge with `check`, and repair with `convert`."""

from __future__ import annotations

import datetime
import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

from xcompat._util.progress import step
from xcompat.evidence.model_folders import Cell, Conversion, FolderMatrix, Outcome, Payload
from xcompat.lab.digests import digest
from xcompat.lab.model_matrix.generations import Generation
from xcompat.lab.model_matrix.judging import Judging
from xcompat.lab.model_matrix.measuring import Lab, Written, source_digest

_Cells = dict[tuple[int, Generation], Cell]
"""Cells by the number of the folder and by the reader."""


def run_matrix(
    lab: Lab, patterns: Sequence[str] = (), with_values: bool = False, minutes: float = math.inf
) -> FolderMatrix:
    """Measure the payloads that match `patterns`, and spend up to `minutes` on `check` and `convert`."""
    payloads = lab.payloads(patterns)
    written = [folder for writer in lab.generations for folder in lab.write(writer, list(payloads))]
    cells = _read(lab, written, payloads)
    _judge(lab, written, cells, Judging(lab.cache, with_values), time.monotonic() + 60 * minutes)
    return FolderMatrix(
        date=datetime.date.today().isoformat(),
        torch=lab.generations[0].torch.name,
        digest=source_digest(lab.generations),
        generations={each.name: each.versions() for each in lab.generations},
        payloads=payloads,
        cells=sorted(cells.values(), key=lambda cell: cell[:3]),
    )


def _read(lab: Lab, written: Sequence[Written], payloads: Mapping[str, Payload]) -> _Cells:
    cells = {}
    for reader in lab.generations:
        own = {folder.payload for folder in written if folder.writer == reader}
        # A writer has run its own folder already, unless that was damaged afterwards.
        folders = {
            number: folder
            for number, folder in enumerate(written)
            if folder.writer != reader or payloads[folder.payload].damaged
        }
        for (number, folder), truth in zip(folders.items(), lab.read(reader, list(folders.values()))):
            cell = Cell(folder.payload, folder.writer.name, reader.name, *truth)
            # A reader that saves such a folder has its architecture, even if it knows it by another name.
            cells[number, reader] = cell._replace(
                has_architecture=cell.has_architecture or cell.payload in own
            )
    return cells


def _judge(lab: Lab, written: Sequence[Written], cells: _Cells, judging: Judging, deadline: float) -> None:
    """Fill in the verdicts and the conversions."""
    outputs: dict[Generation, dict[int, Written]] = {reader: {} for reader in lab.generations}
    for generation in lab.generations:
        generation.build()
    # A folder's pairs are adjacent, so that its writer looks once. The folders are shuffled, so that a run
    # which ends early has judged a fair sample.
    shuffled = sorted(cells.items(), key=lambda item: digest(item[1].payload, item[1].writer))
    with judging.running(), step("judging the pairs", len(cells)) as advance:
        for (number, reader), cell in shuffled:
            if time.monotonic() >= deadline:
                break
            fields: dict[str, Any] = {**judging.check(written[number], reader)}
            if cell.outcome is not Outcome.WORKS and cell.has_architecture:
                fields["conversion"] = Conversion.REFUSED
                if output := judging.convert(written[number], reader):
                    outputs[reader][number] = written[number]._replace(path=output.path)
                    fields["save_arguments"] = output.save_arguments
            cells[number, reader] = cell._replace(**fields)
            advance()
    for reader, folders in outputs.items():
        for number, truth in zip(folders, lab.read(reader, list(folders.values()))):
            conversion = Conversion.REPAIRED if truth.outcome is Outcome.WORKS else Conversion.STILL_BROKEN
            cells[number, reader] = cells[number, reader]._replace(conversion=conversion)
