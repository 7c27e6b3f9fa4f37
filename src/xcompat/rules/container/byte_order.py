"""Finds tensor bytes that the target would read in the wrong byte order, with no error."""

from __future__ import annotations

import struct
from typing import Iterator, Sequence

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.formats.model.nodes import Storage
from xcompat.formats.model.traversal import Place
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.tensor_encodings import encodings_in
from xcompat.rules.container.layout import has_wide_values

_SAME_ORDER = "save it on a machine with the target's byte order"
_STATE_ORDER = "pass --byteorder big if a big-endian machine such as s390x wrote it, else --byteorder little"
_SAMPLED_STORAGES = 32
_SAMPLED_VALUES = 64
# Real weights are neither tiny nor huge, and swapped ones are. For each dtype, this gives the struct code
# and the range of usual magnitudes.
_NATURAL = {
    "float64": ("d", 1e-30, 1e30),
    "complex128": ("d", 1e-30, 1e30),
    "float32": ("f", 1e-10, 1e10),
    "complex64": ("f", 1e-10, 1e10),
    "bfloat16": ("H", 0x3200, 0x4800),
    "float16": ("H", 0x1000, 0x5400),
    "int64": ("q", 1, 1 << 32),
    "int32": ("i", 1, 1 << 20),
    "int16": ("h", 1, 255),
}
# With these narrow types, a shorter sample can look swapped by chance.
_FEWEST = {"H": 32, "f": 3, "i": 3, "h": 3}
# A sample with this many telling values, which still shows no order, leaves a real doubt.
_ENOUGH_TO_DOUBT = 8


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    checkpoint = file.checkpoint
    if checkpoint.writer_byteorder == "big" and not checkpoint.format.is_obsolete:
        yield from _complex_from_big_endian(file)
    untyped = file.derived(_wide_and_untyped)
    depends_on_writer = checkpoint.format.has_members and file.derived(_has_wide_values)
    if not untyped and not depends_on_writer:
        return
    order = checkpoint.byteorder or file.byteorder
    if order is None:
        votes = file.derived(_votes)
        balance = sum(vote for vote, _ in votes)
        if balance > 0:
            suspect = next(place for vote, place in votes if vote > 0)
            message = "the zip records no byte order, and these values look byte-swapped"
            yield uncertain(ReasonCode.SWAPPED_VALUES, message, _STATE_ORDER, suspect)
            return
        order = "little"
        if votes and not balance:
            yield condition("a little-endian machine wrote it (--byteorder states it)")
        else:
            yield Assumption(
                "the tensor bytes are little-endian: the zip does not say (--byteorder states it)"
            )
    if untyped and order != reader.machine.byteorder:
        message = f"its {order}-endian values lie on an untyped storage, which torch never swaps"
        yield Finding(ReasonCode.BYTE_ORDER, message, _SAME_ORDER, untyped[0], by_layout=True)
    if depends_on_writer:
        yield from _zip(reader, order, checkpoint.byteorder_recorded)


def _zip(reader: Reader, order: str, is_recorded: bool) -> Iterator[Finding]:
    swaps, native = reader.containers.swaps_bytes, reader.machine.byteorder
    if swaps and is_recorded:
        return
    if swaps and reader.environment.byteorder != native:
        message = f"the zip records no byte order, and what {reader.label} then assumes there is unmeasured"
        yield Finding(ReasonCode.BYTE_ORDER, message, _SAME_ORDER, severity=Severity.UNKNOWN, by_layout=True)
    elif not (reader.containers.reads_unrecorded(order) if swaps else order == native):
        cause = "the zip does not record that" if swaps else f"{reader.label} does not swap them"
        message = f"its values are {order}-endian and {cause}: they load wrong, with no error"
        yield Finding(ReasonCode.BYTE_ORDER, message, _SAME_ORDER, subject="zip", by_layout=True)


def _complex_from_big_endian(file: FileIndex) -> Iterator[Finding]:
    message = "a big-endian machine wrote it, and some torches there exchange a complex number's halves"
    fix = "save torch.view_as_real(tensor) instead"
    for place in file.storages:
        if (place.node.dtype or "").startswith("complex"):
            yield uncertain(ReasonCode.SWAPPED_VALUES, message, fix, place)


def _has_wide_values(file: FileIndex) -> bool:
    return has_wide_values(file.checkpoint)


def _wide_and_untyped(file: FileIndex) -> list[Place]:
    """Find the tensors on untyped storages whose items may have more than one byte."""
    return [
        place
        for encoding, places in encodings_in(file).items()
        if encoding.startswith("untyped ") and ITEM_SIZES.get(encoding.split()[1]) != 1
        for place in places
    ]


def _votes(file: FileIndex) -> list[tuple[int, Place]]:
    """Sample the storages, and give the vote of each that has enough values to judge."""
    places = [place for place in file.storages if place.node.dtype in _NATURAL and place.node.numel]
    votes = [(_vote(place.node), place) for place in places[:: len(places) // _SAMPLED_STORAGES + 1]]
    return [(vote, place) for vote, place in votes if vote is not None]


def _vote(storage: Storage) -> int | None:
    """Return 1 if the values look swapped, -1 if they look correct, 0 if unclear, and None if too few."""
    code, low, high = _NATURAL[storage.dtype or ""]
    width = struct.calcsize(code)
    data = storage.data.read(0, _SAMPLED_VALUES * width)
    count = len(data) // width
    little, big = (struct.unpack_from(f"{order}{count}{code}", data) for order in "<>")
    pairs = [(one, other) for one, other in zip(little, big) if one != other]
    unclear = 0 if len(pairs) >= _ENOUGH_TO_DOUBT else None
    if len(pairs) < _FEWEST.get(code, 1):
        return unclear

    def natural(values: Sequence[float]) -> float:
        sizes = [int(value) & 0x7FFF if code == "H" else abs(value) for value in values]
        return sum(low <= size <= high for size in sizes) / len(sizes)

    as_little, as_big = (natural(values) for values in zip(*pairs))
    if as_big >= 0.9 and as_little <= 0.7:
        return 1
    return -1 if as_little >= 0.9 and as_big <= 0.7 else unclear
