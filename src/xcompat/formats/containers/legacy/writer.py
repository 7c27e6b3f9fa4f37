"""Plans a legacy file."""

from __future__ import annotations

import struct
import zlib

from xcompat.formats.containers import writer_record
from xcompat.formats.containers.legacy.header import COUNT_BYTES, header, pickle_of
from xcompat.formats.containers.saved_object import pickle_object
from xcompat.formats.io.blobs import Memory
from xcompat.formats.io.planned_file import PlannedFile, Summed, WithChecksums
from xcompat.formats.model.checkpoint import Checkpoint


def plan_legacy(checkpoint: Checkpoint, protocol: int, stamp: dict[str, str]) -> PlannedFile:
    """Plan a legacy file. If `stamp` is empty, the file gets no checksums either."""
    pickled, storages = pickle_object(checkpoint, protocol, "little", is_legacy=True)
    text = writer_record.encode(stamp)
    pickled.add(Memory(pickle_of(list(map(str, range(len(storages)))))))
    summed = [Summed(pickled), *(Summed(storage.data) for storage in storages)]

    def header_with_checksums() -> bytes:
        sums = [zlib.crc32(text.encode()), *(part.crc for part in summed)]
        digits = struct.pack(f">{len(sums)}I", *sums).hex()
        return header({writer_record.KEY: text, writer_record.CHECKSUM_KEY: digits} if stamp else {})

    planned = PlannedFile()
    planned.ahead = WithChecksums(header_with_checksums)
    planned.bare_ahead = header({writer_record.BARE_KEY: text} if stamp else {})
    planned.add(planned.ahead)
    planned.add(summed[0])
    for storage, content in zip(storages, summed[1:]):
        planned.add(Memory(storage.numel.to_bytes(COUNT_BYTES, "little")))
        planned.add(content)
    return planned
