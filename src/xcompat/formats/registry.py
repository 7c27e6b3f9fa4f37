"""Lists the formats that xcompat reads.

To add one, implement `Format` in a new package or module under `containers`, and list it in `FORMATS`.
A format that is a zip derives from `ZipFormat` and names its `marker_members`.
"""

from __future__ import annotations

from xcompat.formats.containers.legacy.format import LEGACY
from xcompat.formats.containers.plain_pickle import PICKLE
from xcompat.formats.containers.pt2 import PT2
from xcompat.formats.containers.safetensors.format import SAFETENSORS
from xcompat.formats.containers.tar.format import TAR
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Format
from xcompat.formats.signatures import find_format
from xcompat.formats.torchscript.format import FLATBUFFER, TORCHSCRIPT

__all__ = ["BY_NAME", "FORMATS", "LEGACY", "PICKLE", "PT2", "SAFETENSORS", "ZIP", "format_of"]

# The first format that recognises a file reads it. A plain pickle has the weakest signature, so it is last.
FORMATS: tuple[Format, ...] = (ZIP, TORCHSCRIPT, PT2, LEGACY, TAR, FLATBUFFER, SAFETENSORS, PICKLE)
BY_NAME = {format.name: format for format in FORMATS}


def format_of(source: Blob) -> Format | None:
    """Recognise a file by its first bytes. Every zip gives `ZIP`, because its members are not listed yet."""
    return find_format(source, FORMATS)
