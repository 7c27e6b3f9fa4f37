"""The three pickles that start a legacy file."""

from __future__ import annotations

MAGIC = 0x1950A86A20F9469CFC6C
VERSION = 1001
COUNT_BYTES = 8
CRC_DIGITS = 8


def header(record: dict[str, str]) -> bytes:
    """Return the pickles, with `record` among the facts about the writer."""
    sizes = {"short": 2, "int": 4, "long": 4}
    facts = {"protocol_version": VERSION, "little_endian": True, "type_sizes": sizes, **record}
    return b"".join(map(pickle_of, (MAGIC, VERSION, facts)))


def pickle_of(value: object) -> bytes:
    """Pickle a part of the container in protocol 2, which every torch reads."""
    import pickle

    return pickle.dumps(value, 2)
