"""Verifies the CRCs that a file records. torch does not, so it loads flipped bits as weights."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Iterable, Iterator

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.io.blobs import CHUNK, Blob, Slice, crc_of
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.tensors import tensors

_PIECE = 32 * CHUNK
_MOST_THREADS = 4
_POLYNOMIAL = 0xEDB88320


def verify(checkpoint: Checkpoint, spare_cores: int = 0) -> None:
    """Raise `NotACheckpoint` unless each part matches its CRC."""
    for part in (checkpoint, *checkpoint.nested):
        failed = mismatches(part.checksummed, spare_cores)
        if failed:
            raise mismatch_error(part, failed)
        _verify_large_bytes(part)


def verify_structure(checkpoint: Checkpoint) -> None:
    """Verify the CRCs of everything except the tensors' bytes."""
    values = {id(storage.data) for storage in checkpoint.storages}
    failed = mismatches(
        {name: blob for name, blob in checkpoint.checksummed.items() if id(blob) not in values}
    )
    if failed:
        raise mismatch_error(checkpoint, failed)
    _verify_large_bytes(checkpoint)


def _verify_large_bytes(checkpoint: Checkpoint) -> None:
    """The pickle's reader passed over these. Where they are stored as text, loading must decode that."""
    for value in checkpoint.large_bytes:
        value.data()


@contextlib.contextmanager
def verifying(checkpoint: Checkpoint, meanwhile: bool) -> Iterator[None]:
    """Verify before the block, or in a thread while it runs. A mismatch replaces the block's own error."""
    if not meanwhile or checkpoint.size <= _PIECE:
        verify(checkpoint)
        yield
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        verified = pool.submit(verify, checkpoint, spare_cores=1)
        try:
            yield
        except Exception:
            verified.result()
            raise
        verified.result()


def mismatch_error(checkpoint: Checkpoint, names: list[str]) -> NotACheckpoint:
    """Build the error for the damaged parts `names`, with the place of the first one."""
    blob = checkpoint.checksummed[names[0]]
    place = next((place for tensor, place in tensors(checkpoint) if tensor.storage.data is blob), None)
    what = f"{names[0]} ({place})" if place else names[0]
    rest = f", nor do {len(names) - 1:,} more parts" if len(names) > 1 else ""
    return damage.corrupt(f"{what} does not match its checksum{rest}; torch does not notice that")


def mismatches(parts: dict[str, Blob], spare_cores: int = 0) -> list[str]:
    """Return the names of the parts whose bytes do not match their recorded CRC."""
    pieces = {name: _pieces(blob) for name, blob in parts.items() if blob.size > CHUNK}
    sums = _sum_in_threads([piece for split in pieces.values() for piece in split], spare_cores)
    return [
        name
        for name, blob in parts.items()
        if blob.crc != (_combined(pieces[name], sums) if blob.size > CHUNK else crc_of(blob))
    ]


def _pieces(blob: Blob) -> list[Blob]:
    if type(blob) is not Slice:
        return [blob]
    return [Slice(blob, start, min(_PIECE, blob.size - start)) for start in range(0, blob.size, _PIECE)]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _sum_in_threads(pieces: list[Blob], spare_cores: int) -> dict[Blob, int]:
    """Compute the CRC of each piece. Threads help, as reading and summing both release the GIL."""
    threads = min(_usable_cores() - spare_cores, _MOST_THREADS)
    if sum(piece.size for piece in pieces) <= _PIECE:
        return {piece: crc_of(piece) for piece in pieces}
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(max(threads, 1)) as pool:
        return dict(zip(pieces, pool.map(crc_of, pieces)))


def _combined(pieces: Iterable[Blob], sums: dict[Blob, int]) -> int:
    crc = 0
    for piece in pieces:
        crc = combined_crc(crc, sums[piece], piece.size)
    return crc


def combined_crc(first: int, second: int, second_size: int) -> int:
    """Join CRCs: crc(A + B) = crc(A) * x^(8 * len(B)) + crc(B), modulo `_POLYNOMIAL`."""
    return _multiply(first, _power_of_x(8 * second_size)) ^ second if first else second


@functools.lru_cache(maxsize=256)
def _power_of_x(exponent: int) -> int:
    result, power = 1 << 31, 1 << 30  # Bit 31 is x^0.
    while exponent:
        if exponent & 1:
            result = _multiply(result, power)
        power, exponent = _multiply(power, power), exponent >> 1
    return result


def _multiply(a: int, b: int) -> int:
    product = 0
    for bit in range(31, -1, -1):
        if a >> bit & 1:
            product ^= b
        b = (b >> 1) ^ _POLYNOMIAL if b & 1 else b >> 1
    return product
