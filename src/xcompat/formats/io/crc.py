"""Computes CRC-32 with the system's libdeflate, which is three times as fast as zlib, if there is one."""

from __future__ import annotations

import functools
import zlib
from typing import Callable

_LIBRARY = "libdeflate.so.0"
_LARGE = 1 << 14


def crc32(data: bytes | bytearray | memoryview, value: int = 0) -> int:
    """Return what `zlib.crc32` does."""
    if type(data) is bytes and len(data) >= _LARGE:
        return _fastest()(data, value)
    return zlib.crc32(data, value)


@functools.lru_cache(maxsize=None)
def _fastest() -> Callable[[bytes, int], int]:
    try:
        import ctypes

        function = ctypes.CDLL(_LIBRARY).libdeflate_crc32
    except (ImportError, OSError, AttributeError):
        return zlib.crc32
    function.argtypes = (ctypes.c_uint32, ctypes.c_char_p, ctypes.c_size_t)
    function.restype = ctypes.c_uint32

    def by_library(data: bytes, value: int) -> int:
        return int(function(value, data, len(data)))

    sample = bytes(range(251)) * 17
    return by_library if by_library(sample, 7) == zlib.crc32(sample, 7) else zlib.crc32
