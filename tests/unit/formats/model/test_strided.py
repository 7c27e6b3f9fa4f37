import itertools
import struct

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from xcompat.formats.io.blobs import Memory, Mismatch
from xcompat.formats.model import strided
from xcompat.formats.model.tensors import as_tensor, make_tensor

COUNT = 400


def view(shape, strides, offset, order="<", crc=None):
    data = Memory(struct.pack(f"{order}{COUNT}h", *range(COUNT)))
    data.crc = crc
    whole = as_tensor(make_tensor("int16", [COUNT], data))
    return whole._replace(shape=tuple(shape), strides=tuple(strides), offset=offset)


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 20)), max_size=4),
    st.integers(0, 9),
    st.sampled_from(["<", ">"]),
    st.sampled_from([2, 16, 1 << 20]),
)
def test_any_view_streams_in_row_major_order(dimensions, offset, order, block):
    shape, strides = [item[0] for item in dimensions], [item[1] for item in dimensions]
    indexes = itertools.product(*map(range, shape))
    expected = [offset + sum(i * step for i, step in zip(index, strides)) for index in indexes]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(strided, "_BLOCK", block)
        blob = strided.Contiguous(
            view(shape, strides, offset, order), {"<": "little", ">": "big"}[order], set()
        )
        assert b"".join(blob.chunks()) == struct.pack(f"<{len(expected)}h", *expected)
        for start, length in ((0, blob.size), (1, 4), (blob.size // 3, blob.size // 2)):
            assert blob.read(start, length) == b"".join(blob.chunks())[start : start + length]


@pytest.mark.parametrize(("shape", "strides"), [([COUNT], [1]), ([3], [1]), ([3, 2], [1, 3])])
def test_the_storage_is_verified_however_little_of_it_is_used(shape, strides):
    with pytest.raises(Mismatch):
        list(strided.Contiguous(view(shape, strides, 0, crc=1), "little", set()).chunks())
