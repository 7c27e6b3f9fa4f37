"""The `Format` of the tar container."""

from __future__ import annotations

from typing import Iterable

from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.reason_codes import ReasonCode


class TarFormat(Format):
    name = "tar"
    converts_to = ("zip", "legacy")
    unreadable_code = ReasonCode.TAR_CONTAINER
    is_obsolete = True

    def recognises(self, head: bytes, source: Blob) -> bool:
        return head[257:262] == b"ustar" or head.startswith((b"././@PaxHeader\0", b"sys_info\0"))

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        from xcompat.formats.containers.tar.reader import read_tar

        return read_tar(self, source, formats)


TAR = TarFormat()
