"""In every mode of convert, each tensor and array is in the output, or is named in an accepted loss."""

import collections
import itertools
import json
import random
import re
import struct

import pytest

import xcompat
from support import objects
from support.checkpoints import Made, Storage, flipped, load, save_legacy, save_zip, tensor

MODES = {
    "old target": {"targets": "x86-1.3"},
    "new target": {"targets": "x86-2.13+trusted"},
    "new target, weights only": {"weights": "model", "targets": "x86-2.13"},
    "zip": {"to": "zip"},
    "legacy": {"to": "legacy"},
    "safetensors": {"to": "safetensors"},
    "plain": {"plain": True},
    "plain for an old target": {"plain": True, "targets": "x86-1.6"},
    "plain safetensors": {"plain": True, "to": "safetensors"},
    "weights": {"weights": True},
    "weights at a place": {"weights": "model"},
    "plain weights": {"weights": "model", "plain": True},
    "shards": {"weights": "model", "max_shard_size": 40},
    "safetensors shards": {"weights": "model", "max_shard_size": 40, "to": "safetensors"},
    "salvage": {"salvage": True},
}
TRIALS = 25
# These losses are about other values, so they do not count as naming a tensor.
VAGUE = ("all else is left out", "other values are dropped", "nested keys are joined with dots")


class RandomCheckpoint:
    """Each tensor or array has values of its own, and lies under keys that nothing else has."""

    def __init__(self, seed):
        self.random, self.names = random.Random(seed), (f"key{number}" for number in itertools.count())
        self.data = {}
        """For the values of each tensor and array, the keys that lead to it."""
        self.shards = set()

    def root(self):
        if self.random.random() < 0.5:
            model = self.model(("model",), 1)
        else:
            model = {**self.entries(("model",), 1, self.dense), **self.entries(("model",), 1, least=0)}
        return {"model": model, "epoch": 3, **self.entries((), 2, least=0)}

    def entries(self, path, depth, make=None, least=1):
        names = [next(self.names) for _ in range(self.random.randint(least, 2))]
        return {name: (make or self.anything)((*path, name), depth) for name in names}

    def numbers(self, path):
        first = 10 * len(self.data) + 1000
        self.data[tuple(range(first, first + 6))] = path
        return list(range(first, first + 6))

    def dense(self, path, depth=0):
        a, b, c, d, e, f = self.numbers(path)
        if self.random.random() < 0.5:
            return tensor(Storage([0, a, d, b, e, c, f]), 1, (2, 3), (1, 2))
        return tensor([a, b, c, d, e, f])

    def array(self, path):
        a, b, c, d, e, f = self.numbers(path)
        code, order = self.random.choice(["f4", "i8", "u2", "f16"]), self.random.choice("<>")
        if code == "f16":  # No dtype of torch holds a long double.
            return objects.array(struct.pack("<6q", a, b, c, d, e, f) * 2, code, (6,))
        if self.random.random() < 0.5:
            return objects.array([a, d, b, e, c, f], code, (2, 3), True, order)
        return objects.array([a, b, c, d, e, f], code, order=order)

    def dtensor(self, path):
        is_whole = self.random.random() < 0.5
        if not is_whole:
            self.shards.add(path)
        mesh = {"mesh": tensor(Storage([0, 1], "Int"))}
        shape = (6 if is_whole else 12,)
        return objects.dtensor(tensor(self.numbers(path)), shape, (objects.placement("Shard", dim=0),), mesh)

    def model(self, path, depth):
        buffers = self.entries(path, 0, self.dense, least=0)
        attributes = self.entries(path, depth - 1, least=0)
        return objects.module(
            self.entries(path, 0, self.dense).items(), buffers, list(buffers)[:1], attributes
        )

    def anything(self, path, depth):
        leaves = [
            lambda: self.dense(path),
            lambda: self.array(path),
            lambda: self.dtensor(path),
            lambda: objects.on_xla(objects.array(self.numbers(path))),
            lambda: "text",
        ]

        def inner():
            return self.entries(path, depth - 1)

        holders = [
            inner,
            lambda: [None, inner()],
            lambda: Made("argparse.Namespace", state=inner()),
            lambda: collections.deque([inner()]),
            lambda: Made("absent.function", inner()),
            lambda: Made("absent.Object", inner(), state=inner()),
            lambda: Made("absent.Object", state=({"size": 1}, [inner()])),
            lambda: {Made("absent.function"): inner()},
            lambda: objects.subclass(self.dense(path), **inner()),
            lambda: objects.wrapper((6,), inner()),
            lambda: self.model(path, depth),
        ]
        return self.random.choice(leaves + holders if depth > 0 else leaves)()


def values_in(value):
    """Yield the values of each tensor, array and list of numbers in what `load` returned."""
    if isinstance(value, Made) and re.search("_rebuild_tensor_v2|_from_type", value.path):
        args = value.args[2] if "from_type" in value.path else value.args
        if isinstance(args[0], Storage):
            yield gathered(args[0].values, *args[1:4])
    if isinstance(value, Made) and value.path.endswith("._reconstruct"):
        _, shape, dtype, is_fortran, data = value.state
        letter = {"f4": "f", "i8": "q", "u2": "H", "f16": "q"}[dtype.args[0]]
        stored = struct.unpack_from(f"{dtype.state[1]}6{letter}", data)
        yield gathered(stored, 0, shape, (1, 2)) if is_fortran else stored
    if isinstance(value, list) and value:
        rows = value if all(isinstance(row, list) for row in value) else [value]
        if all(type(item) is int for row in rows for item in row):
            yield tuple(itertools.chain(*rows))
    parts = [*getattr(value, "__dict__", {}).values()] if isinstance(value, (Made, dict)) else []
    if isinstance(value, (dict, list, tuple, collections.deque)):
        parts += value.values() if isinstance(value, dict) else value
    for part in parts:
        yield from values_in(part)


def gathered(stored, offset, shape, strides):
    indexes = itertools.product(*map(range, shape))
    return tuple(stored[offset + sum(i * step for i, step in zip(index, strides))] for index in indexes)


def values_in_file(data):
    if data[8:9] != b"{":
        return set(values_in(load(data)))
    start = 8 + int.from_bytes(data[:8], "little")
    entries = [entry for name, entry in json.loads(data[8:start]).items() if name != "__metadata__"]
    letters = {"F32": "<6f", "I64": "<6q", "I32": "<2i"}
    return {
        struct.unpack_from(letters[item["dtype"]], data, start + item["data_offsets"][0]) for item in entries
    }


def is_named(path, places):
    """A place names everything that lies within it."""
    return any(set(re.findall(r"key[0-9]+|model", place)[-1:]) & set(path) for place in places)


@pytest.mark.parametrize("mode", MODES)
def test_each_tensor_and_array_is_kept_or_named_in_an_accepted_loss(tmp_path, monkeypatch, mode):
    monkeypatch.delenv("XCOMPAT_TARGETS", raising=False)
    options, written = MODES[mode], 0
    for seed in range(TRIALS):
        made = RandomCheckpoint(f"{mode} {seed}")
        saved = made.root()
        while len(made.data) > 8:  # A longer list of losses is cut short, and ends with a count.
            made = RandomCheckpoint(made.random.random())
            saved = made.root()
        data = save_zip(saved) if mode == "salvage" or seed % 3 else save_legacy(saved)
        if mode == "salvage":
            data = flipped(data, data.rindex(struct.pack("<f", 1005)))
        codes = ["nested-keys", "not-a-tensor", "unsupported-tensor", "weights-only", "tensor-lost"]
        allow = made.random.choice([[], codes[:-1], codes])
        folder = tmp_path / str(seed)
        folder.mkdir()
        try:
            result = xcompat.convert(data, folder / "out.bin", allow=allow, **options)
        except xcompat.XcompatError:
            assert list(folder.iterdir()) == []
            continue
        written += 1
        files = [path for path in folder.iterdir() if path.suffix != ".json"]
        kept = set().union(*(values_in_file(path.read_bytes()) for path in files))
        accepted = {*allow, "weights"} if "weights" in options else set(allow)
        places = [loss.place for loss in result.losses if loss.code in accepted and loss.loss not in VAGUE]
        for values, path in made.data.items():
            assert values in kept or is_named(path, [*places, *result.lost]), (seed, path)
            is_bare = "plain" in options and values in kept
            assert not (is_bare and path in made.shards) or is_named(path, places), (seed, path)
    assert written >= TRIALS // 5
