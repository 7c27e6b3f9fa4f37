"""The `Format` of a pickle with no container around it, as `pickle.dump` writes."""

from __future__ import annotations

from typing import Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.pickle.opcodes import HIGHEST_PROTOCOL
from xcompat.formats.signatures import HEAD_BYTES
from xcompat.reason_codes import ReasonCode


class PickleFormat(Format):
    name = "pickle"
    converts_to = ("zip", "legacy")
    is_plain_pickle = True

    def recognises(self, head: bytes, source: Blob) -> bool:
        from xcompat.formats.detection import known_mistake

        # Many other files start like a pickle, so they are ruled out first.
        if known_mistake(head):
            return False
        if head[0] == 0x80 and len(head) > 1 and 2 <= head[1] <= HIGHEST_PROTOCOL:
            return True
        # Protocols 0 and 1 have no signature. They start with an opcode and end with STOP.
        return head[0] in b"(]})cNIFLVSUTXKMJG" and source.read(source.size - 1) == b"."

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        from xcompat.formats.detection import unrecognised
        from xcompat.formats.pickle.cursor import CutShort
        from xcompat.formats.pickle.reader import unpickle
        from xcompat.formats.pickle.stack import Malformed

        checkpoint = Checkpoint(self, source)
        try:
            checkpoint.root, checkpoint.end = unpickle(source, 0, checkpoint)
        except Malformed as error:
            if source.read(0, 1) != b"\x80":
                raise unrecognised(source.read(0, HEAD_BYTES)) from None
            if isinstance(error, CutShort):
                cause = "this is a plain pickle, and it is cut short"
                raise NotACheckpoint(ReasonCode.TRUNCATED, cause, "copy or download it again") from None
            cause = "this starts as a plain pickle and goes on as something else, as joblib's files do"
            fix = "read it with the library that wrote it"
            raise NotACheckpoint(ReasonCode.PLAIN_PICKLE, f"{cause} ({error})", fix) from None
        return checkpoint


PICKLE = PickleFormat()
