import itertools
import random
import zlib

import pytest

from xcompat.formats.io.blobs import Memory, Mismatch, checked_chunks
from xcompat.formats.joining import interleaving, streaming
from xcompat.formats.joining.streaming import Box, Joined


def cut(ranges, rng):
    """Cut a box into random boxes. Those of two halves need not line up."""
    axes = [axis for axis, span in enumerate(ranges) if len(span) > 1]
    if not axes or rng.random() < 0.3:
        return [ranges]
    axis = rng.choice(axes)
    at = rng.randrange(1, len(ranges[axis]))
    halves = ranges[axis][:at], ranges[axis][at:]
    return [box for half in halves for box in cut([*ranges[:axis], half, *ranges[axis + 1 :]], rng)]


def box_of(ranges, items):
    data = Memory(b"".join(items[index] for index in itertools.product(*ranges)))
    data.crc = zlib.crc32(data.read())
    return Box(tuple(span[0] for span in ranges), tuple(map(len, ranges)), data, data)


@pytest.mark.parametrize(("block", "short_run"), list(itertools.product([16, 80, 1 << 20], [0, 256])))
def test_any_boxes_stream_in_row_major_order_and_are_verified(monkeypatch, block, short_run):
    monkeypatch.setattr(streaming, "CHUNK", block)
    monkeypatch.setattr(interleaving, "_SHORT_RUN", short_run)
    monkeypatch.setattr(interleaving, "_method", interleaving._method.__wrapped__)
    rng = random.Random(block)
    for _ in range(100):
        shape, size = tuple(rng.randint(1, 6) for _ in range(rng.randint(0, 4))), rng.choice([1, 2, 4, 16])
        indexes = itertools.product(*map(range, shape))
        items = {index: rng.getrandbits(8 * size).to_bytes(size, "big") for index in indexes}
        boxes = [box_of(ranges, items) for ranges in cut(list(map(range, shape)), rng)]
        rng.shuffle(boxes)
        whole, expected = Joined(shape, size, boxes), b"".join(items.values())
        assert b"".join(checked_chunks(whole)) == expected
        start, length = rng.randrange(whole.size), rng.randrange(whole.size)
        assert whole.read(start, length) == expected[start : start + length]
        boxes[0].storage.crc ^= 1
        with pytest.raises(Mismatch):
            list(checked_chunks(Joined(shape, size, boxes)))
