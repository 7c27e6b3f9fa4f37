import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xcompat.formats import checksums
from xcompat.formats.io import crc
from xcompat.formats.io.blobs import CHUNK, Memory, Slice


@pytest.fixture(params=[crc._LIBRARY, "no-such-library.so"])
def library(request, monkeypatch):
    monkeypatch.setattr(crc, "_LIBRARY", request.param)
    crc._fastest.cache_clear()
    yield
    crc._fastest.cache_clear()


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=600), st.integers(0, 2**32 - 1))
def test_the_fastest_crc_is_zlibs(data, start):
    for one in (data, data * 100, memoryview(data * 100)):
        assert crc.crc32(one, start) == zlib.crc32(one, start)


@pytest.mark.usefixtures("library")
def test_a_flipped_bit_in_a_large_part_is_found_with_or_without_the_library():
    data = bytearray(b"\0\1\2" * (11 * CHUNK + 1))
    parts = {"large": Slice(Memory(data), 0, len(data), zlib.crc32(data))}
    assert checksums.mismatches(parts) == []
    data[-2] ^= 1
    assert checksums.mismatches(parts) == ["large"]


def test_crcs_of_pieces_combine_to_that_of_the_whole(monkeypatch):
    monkeypatch.setattr(checksums, "_PIECE", 300_001)
    content = bytes(range(253)) * 5000
    parts = {
        name: Slice(Memory(content), 0, len(content), zlib.crc32(content) ^ n) for n, name in enumerate("ab")
    }
    assert checksums.mismatches(parts) == ["b"]
