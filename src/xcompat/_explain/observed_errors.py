"""Explains errors whose text gives no cause, such as an `IndexError`, by the cells that raised them."""

from __future__ import annotations

from typing import Iterable, Sequence

from xcompat._explain.known_errors.known_error import CHECK_FOLDER, STATE_DICT, Explanation
from xcompat.advice.remedies import CHECK
from xcompat.evidence.model import Evidence
from xcompat.evidence.model_folders import Outcome, shipped_folder_matrix
from xcompat.evidence.schema import Row
from xcompat.reason_codes import ReasonCode

# Shorter messages, such as `KeyError: 0`, are part of too many others.
_SHORTEST_MATCH = 24
_PAYLOADS_LISTED = 3
_PREFACE = "This message does not give its cause. In the matrix it comes from"


def find_observed_errors(texts: Iterable[str], evidence: Evidence) -> dict[str, Explanation]:
    """Explain each of `texts` that contains, or is part of, the message of a failing cell."""
    rows: dict[str, dict[Row, None]] = {}
    for reader in evidence.column_sources:
        for row, (outcome, message) in evidence.column(reader).items():
            if message and (message in rows or outcome.fails):
                rows.setdefault(message, {})[row] = None
    found = {}
    for text in texts:
        message = (
            text if text in rows else next((item for item in rows if _one_contains_the_other(text, item)), "")
        )
        if message:
            found[text] = explain_rows(message, list(rows[message]), evidence)
    return found


def find_folder_error(message: str) -> Explanation | None:
    """Explain a message by the model folders on which a library raised exactly that."""
    matrix = shipped_folder_matrix()
    cells = [
        cell for cell in matrix.cells if cell.outcome is Outcome.RAISES and message.endswith(cell.message)
    ]
    if not cells:
        return None
    cell, payload = cells[0], matrix.payloads[cells[0].payload]
    writer, reader = (
        matrix.generations[name].get(payload.library, name) for name in (cell.writer, cell.reader)
    )
    cause = (
        f"{_PREFACE} {payload.library} {reader}, on a folder that {writer} wrote: "
        f"{payload.description.rstrip('.')}."
    )
    if not cell.has_architecture:
        cause += " That version lacks the architecture."
    fix = f"if loading a model folder raised it, upgrade {payload.library}; to be sure: {CHECK_FOLDER}"
    return Explanation(ReasonCode.SEEN_IN_MATRIX, cell.message, cause, fix)


def explain_rows(message: str, rows: Sequence[Row], evidence: Evidence) -> Explanation:
    """Explain `message` by what the files that raised it have in common."""
    settings = [evidence.settings[row.setting] for row in rows if row.setting in evidence.settings]
    payloads = list(dict.fromkeys(row.payload for row in rows))
    names = ", ".join(payloads[:_PAYLOADS_LISTED])
    if len(payloads) > _PAYLOADS_LISTED:
        names += " and others"
    if settings and all(setting.pickle_module == "dill" for setting in settings):
        cause = (
            f"{_PREFACE} files that dill wrote ({names}): it stores bytecode, which another Python misreads."
        )
        fix = f"define the function in a module that the reader can import, or {STATE_DICT}"
        return Explanation(ReasonCode.DILL_BYTECODE, message, cause, fix)
    if settings and all(setting.is_scripted for setting in settings):
        cause = f"{_PREFACE} TorchScript archives ({names}) that the reader's build does not load or run."
    else:
        first = evidence.payloads.get(payloads[0])
        cause = f"{_PREFACE} the payload {names}" + (f": {first.description.rstrip('.')}." if first else ".")
    fix = f"to see whether your file has the same trouble: {CHECK}"
    return Explanation(ReasonCode.SEEN_IN_MATRIX, message, cause, fix)


def _one_contains_the_other(text: str, message: str) -> bool:
    # The probe marks a message that it has shortened with two dots at the end.
    shorter, longer = sorted((text, message.rstrip(".")), key=len)
    return len(shorter) >= _SHORTEST_MATCH and shorter in longer
