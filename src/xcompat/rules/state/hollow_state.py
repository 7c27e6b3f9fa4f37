"""Notes state that loads but cannot be used: an empty GradScaler, and an old CUDA RNG state."""

from __future__ import annotations

import os

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Dict, Value
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.model.traversal import Place
from xcompat.reason_codes import ReasonCode

# Until torch 2.0, this many bytes: 800 that were never used, the seed and the offset.
_OLD_CUDA_STATE = 816
_MOST_KEYS = 1000


def detect(file: FileIndex, reader: Reader) -> list[Finding]:
    return file.derived(_notes)


def _notes(file: FileIndex) -> list[Finding]:
    notes = []

    def note(places: list[Place] | list[str], message: str, fix: str) -> None:
        if places:
            notes.append(
                Finding(ReasonCode.UNUSABLE_STATE, message, fix, places[0], Severity.NOTE, places=len(places))
            )

    scalers = []
    if os.path.basename(file.checkpoint.name) == "scaler.pt" and _is_empty(file.checkpoint.root):
        scalers.append("")
    for place in (place for place in file.mappings if len(place.node.entries) <= _MOST_KEYS):
        keys = [key for key, value in place.node.entries if _is_empty(value) and "scaler" in str(key).lower()]
        scalers += [
            f'{place.path}["{key[:200]}"]' for key in keys if isinstance(key, str) and key.isidentifier()
        ]
    note(
        scalers,
        "this looks like the state of a disabled GradScaler, which an enabled one refuses to load",
        "load it only if it is not empty",
    )
    holders = [
        place.parent for place in file.storages if place.node.numel == _OLD_CUDA_STATE and place.parent
    ]
    note(
        [place for place in holders if _is_old_cuda_state(place.node)],
        "this looks like a CUDA RNG state of torch 2.0 or earlier, whose size torch 2.1 and later refuse",
        "pass its last 16 bytes to torch.cuda.set_rng_state there",
    )
    return notes


def _is_empty(value: Value) -> bool:
    return type(value) is Dict and not value.entries


def _is_old_cuda_state(value: Value) -> bool:
    tensor = as_tensor(value)
    is_bytes = tensor and tensor.dtype == "uint8" and tensor.shape == (_OLD_CUDA_STATE,)
    return bool(tensor and is_bytes and tensor.storage.data.read(0, 800) == b"\xff" * 800)
