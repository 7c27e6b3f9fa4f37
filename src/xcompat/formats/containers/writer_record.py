"""Encodes the stamp: the versions that xcompat records in a file, where torch does not look.

In a zip it is the member `.xcompat`, with lines of `name=value`. In a legacy file the same text is under the
key `xcompat` of the header's dict, and the key `xcompat_crc32` follows it. A legacy file that has no
checksums has the text under `xcompat_versions`, so that a missing `xcompat_crc32` always means damage.
"""

from __future__ import annotations

from xcompat.formats.io.blobs import Memory

MEMBER = ".xcompat"
KEY = "xcompat"
CHECKSUM_KEY = "xcompat_crc32"
BARE_KEY = "xcompat_versions"
LONGEST = 4096


def encode(stamp: dict[str, str]) -> str:
    return "".join(f"{name}={value}\n" for name, value in stamp.items())


def decode(text: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in text[:LONGEST].splitlines())
    return {name: value for name, sign, value in pairs if sign}


def as_members(stamp: dict[str, str]) -> list[tuple[str, Memory]]:
    return [(MEMBER, Memory(encode(stamp).encode()))] if stamp else []
