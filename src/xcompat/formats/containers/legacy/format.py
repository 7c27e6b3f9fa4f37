"""The `Format` of the legacy container."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterable

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format, Nested
from xcompat.formats.model.nodes import LOAD_FROM_BYTES, Storage
from xcompat.formats.model.values import call
from xcompat.formats.signatures import LEGACY_STARTS
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.io.planned_file import PlannedFile


class LegacyFormat(Format):
    name = "legacy"
    converts_to = ("legacy", "zip")
    unreadable_code = ReasonCode.LEGACY_CONTAINER
    is_legacy = True

    def recognises(self, head: bytes, source: Blob) -> bool:
        return head.startswith(LEGACY_STARTS)

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        from xcompat.formats.containers.legacy.reader import read_legacy

        return read_legacy(self, source)

    def write(self, checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
        from xcompat.formats.containers.legacy.writer import plan_legacy

        return plan_legacy(checkpoint, protocol, stamp)


LEGACY = LegacyFormat()


def embed(checkpoint: Checkpoint, storage: Storage) -> None:
    """Write `storage` inside the pickle, as a legacy file, so that it is filled before anything reads it.

    `weights_only` refuses that encoding, and its bytes pass through memory.
    """
    if storage in checkpoint.replacements:
        return
    inner = Checkpoint(LEGACY)
    inner.root, inner.byteorder = storage, checkpoint.byteorder
    checkpoint.replace(storage, call(LOAD_FROM_BYTES, Nested(inner)))
