"""The headers of the zip format, and the names of the members that torch.save writes."""

from __future__ import annotations

import struct

from xcompat.formats.containers import writer_record

LOCAL_MAGIC = b"PK\x03\x04"
CENTRAL_MAGIC = b"PK\x01\x02"
DESCRIPTOR_MAGIC = b"PK\x07\x08"
END_MAGIC = b"PK\x05\x06"
END64_MAGIC = b"PK\x06\x06"
LOCATOR_MAGIC = b"PK\x06\x07"

# magic, version needed, flags, method, time, date, crc, packed size, size, name length, extra length
LOCAL = struct.Struct("<4s5H3I2H")
# magic, version made by, then as LOCAL, comment length, disk, two kinds of attributes, offset
CENTRAL = struct.Struct("<4s6H3I5H2I")
# magic, two disk numbers, members here and in all, directory size, directory offset, comment length
END = struct.Struct("<4s4H2IH")
# magic, size of the rest, two versions, two disk numbers, members here and in all, directory size, offset
END64 = struct.Struct("<4sQ2H2I4Q")
# magic, disk, offset of END64, disks
LOCATOR = struct.Struct("<4sIQI")

STORED, DEFLATED = 0, 8
HAS_DESCRIPTOR = 0x8
OVERFLOW = 0xFFFFFFFF

VERSION = 3
"""The version record that torch.save writes. The later versions concern only TorchScript."""
ALIGNMENT_RECORD = ".storage_alignment"
"""The member in which torch states how it aligned the storages."""
RECORDS = ("data.pkl", "version", "byteorder", ".format_version", ALIGNMENT_RECORD, writer_record.MEMBER)
FOLDERS = ("data/", ".data/", "tensors/")
"""With `RECORDS`, all that torch.save and xcompat put in a zip. A new zip gets its own, and no copies."""
