"""Reading a plain tensor in one step must give what reading it opcode by opcode gives."""

import collections
import io
import pickle
import random

import pytest

import xcompat
from support import checkpoints as toy
from xcompat.errors import XcompatError
from xcompat.formats.model.nodes import Global, Node, Storage
from xcompat.formats.model.traversal import walk
from xcompat.formats.pickle import reader
from xcompat.formats.reader import open_checkpoint

TARGETS = "x86-1.3,x86-1.6,x86-2.13"


def as_torch_pickles(value):
    """Return the pickle and the members of `value`. As in torch's files, each name is written once."""
    keys, names = {}, {}

    class Pickler(pickle._Pickler):
        def persistent_id(self, item):
            if isinstance(item, toy.Storage):
                key, name = keys.setdefault(item, str(len(keys))), toy.Name(f"torch.{item.kind}Storage")
                device = "cpu" if item.device == "cpu" else "".join(list(item.device))
                return ("storage", name, key, device, len(item.values))
            return None

        def save(self, item, save_persistent_id=True):
            if not isinstance(item, toy.Name):
                return super().save(item, save_persistent_id)
            item = names.setdefault(item.path, item)
            if id(item) in self.memo:
                return self.write(self.get(self.memo[id(item)][0]))
            self.write("c{0}\n{2}\n".format(*item.path.rpartition(".")).encode())
            return self.memoize(item)

    buffer = io.BytesIO()
    Pickler(buffer, 2).dump(value)
    return buffer.getvalue(), {f"archive/data/{key}": storage.pack() for storage, key in keys.items()}


def experts(count=90, device="cpu"):
    def one(number):
        storage = toy.Storage(range(number, number + 6), ("Float", "Long")[number % 2], device)
        shape = [(2, 3), (3, 2), (6, 1)][number % 3]
        return toy.tensor(storage, shape=(*shape[:1], shape[1]), strides=(shape[1], 1))

    return {f"expert{number}.weight": one(number) for number in range(count)}


def zipped(data, members):
    return toy.zipped({"archive/data.pkl": data, **members, "archive/version": b"3\n"})


def described(value, depth=0):
    if isinstance(value, Global):
        return value.path
    if isinstance(value, Storage):
        return value.type.path, value.device, value.numel, value.data.read()
    if not isinstance(value, Node) or depth > 6:
        return type(value).__name__ if isinstance(value, Node) else repr(value)
    return type(value).__name__, [described(child, depth + 1) for child in value.children()]


@pytest.fixture
def both_ways(monkeypatch):
    """Gives the results of a function with the one step and without it."""

    def run(function):
        for start in (0, 1 << 60):
            monkeypatch.setattr(reader, "_QUICK_FROM", start)
            try:
                yield function()
            except XcompatError as error:
                yield type(error)

    return lambda function: list(run(function))


def graph(path):
    with open_checkpoint(path) as checkpoint:
        names = sorted(name.path for name in checkpoint.globals)
        return described(checkpoint.root), names, len(checkpoint.storages)


def shortened(path):
    with open_checkpoint(path) as checkpoint:
        return sum(place.model is not None for _, place in walk(checkpoint))


@pytest.mark.parametrize("device", ["cpu", "cuda:1"])
def test_the_graph_and_the_verdicts_are_the_same(both_ways, tmp_path, device):
    path = tmp_path / "model.pt"
    path.write_bytes(zipped(*as_torch_pickles(experts(device=device))))
    quick, slow = both_ways(lambda: shortened(path))
    assert quick > 30
    assert slow == 0
    quick, slow = both_ways(lambda: (graph(path), xcompat.check(path, TARGETS).to_json()))
    assert quick == slow


def test_each_converted_tensor_keeps_its_values_and_its_own_hooks(both_ways, tmp_path):
    saved = experts(device="cuda:0")
    (tmp_path / "in.pt").write_bytes(zipped(*as_torch_pickles(saved)))

    def converted():
        xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", "x86-1.3")
        return toy.load((tmp_path / "out.pt").read_bytes())

    for loaded in both_ways(converted):
        assert list(loaded) == list(saved)
        for name, tensor in loaded.items():
            assert (toy.values(tensor), tensor.args[1:]) == (toy.values(saved[name]), saved[name].args[1:])
            assert tensor.args[0].device == "cpu"
        assert len({id(tensor.args[5]) for tensor in loaded.values()}) == len(saved)


@pytest.mark.parametrize("part", [2, 5])
def test_a_part_of_a_tensor_that_is_used_again_is_found(both_ways, tmp_path, part):
    saved = experts()
    saved["again"] = saved["expert80.weight"].args[part]
    path = tmp_path / "model.pt"
    path.write_bytes(zipped(*as_torch_pickles(saved)))
    quick, slow = both_ways(lambda: graph(path))
    assert quick == slow
    assert quick[2] == 90


def test_one_tensor_past_the_end_of_its_storage_fails_among_many(both_ways, tmp_path):
    saved = experts()
    saved["expert84.weight"] = toy.tensor(range(5), shape=(2, 3), strides=(3, 1))
    path = tmp_path / "model.pt"
    path.write_bytes(zipped(*as_torch_pickles(saved)))
    for result in both_ways(lambda: xcompat.check(path, "x86-2.13")):
        assert result.verdict == "fails"
        assert "expert84" in str(result)


def test_mutated_pickles_are_read_and_judged_alike(both_ways, tmp_path):
    data, members = as_torch_pickles(experts(60))
    chance, path, outcomes = random.Random(0), tmp_path / "model.pt", collections.Counter()

    def verdict():
        return graph(path), xcompat.check(path, "x86-2.13").to_json()

    for _ in range(250):
        at = chance.randrange(len(data) // 2, len(data))
        changed = chance.choice(
            [data[at] ^ 1 << chance.randrange(8), data[at] + 1 & 255, chance.choice(data)]
        )
        path.write_bytes(zipped(data[:at] + bytes([changed]) + data[at + 1 :], members))
        quick, slow = both_ways(verdict)
        assert quick == slow, (at, changed)
        outcomes[isinstance(quick, tuple)] += 1
    assert min(outcomes[True], outcomes[False]) > 40
