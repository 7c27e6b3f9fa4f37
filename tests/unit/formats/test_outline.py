"""A file that is described without being read back gets the verdicts of the file that is written."""

import collections
import struct

import pytest

from support import checkpoints as toy
from support.judging import EVIDENCE
from support.releases import safetensors_from
from xcompat.formats.containers.saved_object import pickle_object
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.nodes import Node
from xcompat.formats.model.traversal import walk
from xcompat.formats.outline import outline_of, sample_in
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import LEGACY, ZIP
from xcompat.formats.writer import Layout, lay_out, reread
from xcompat.rules.registry import judge
from xcompat.targets.names import parse_target

NAMES = (
    "x86-1.3 x86-1.5 x86-1.6 x86-2.13 x86-2.16 ppc64le-1.3 s390x-1.13 s390x-2.13 windows-2.4 libtorch-2.13"
)
TARGETS = [parse_target(name) for name in NAMES.split()]
STAMP = {"xcompat": "1", "torch": "2.13.0"}
TIED = toy.tensor([1.0, 2.0])
WITH_METADATA = toy.state_dict()
WITH_METADATA._metadata = collections.OrderedDict({"": {"version": 1}})
RANDOM_STATE = struct.pack("<QiiQ624Q", 1, 1, 1, 0, *[7] * 624).ljust(5056, b"\0")
PLAIN = {
    "state dict": WITH_METADATA,
    "one tensor": TIED,
    "tied and nested": {"module.a": TIED, "b": [TIED, (None, True, -1.5, 1 << 70, "é")], 3: {}},
    "on a GPU": {"w": toy.tensor(toy.Storage([1], device="cuda:1"))},
    "freed": {"w": toy.tensor([1.0], shape=(9,))},
    "random state": {"rng": toy.tensor(toy.Storage(RANDOM_STATE, "Byte"))},
    "optimizer": {"state": {0: {"step": TIED}}, "param_groups": [{"lr": 0.1, "params": [0]}]},
}


def said(checkpoint):
    verdicts = judge(checkpoint, TARGETS, EVIDENCE).values()
    return [([item._replace(repair=None) for item in one.reasons], one.assumptions) for one in verdicts]


def as_captured(value, format):
    """The value as `save` has it: a pickle, and the storages that it refers to."""
    checkpoint = open_checkpoint(toy.save_zip(value))
    pickled, storages = pickle_object(checkpoint, 2, "little", is_legacy=format is LEGACY)
    for storage in storages:
        storage.data = Memory(storage.data.read())
    checkpoint.unparsed, checkpoint.storages = (format, pickled), storages
    checkpoint.members, checkpoint.byteorder = {}, "little"
    return checkpoint


def graph(checkpoint):
    return [
        (place.path, type(node) if isinstance(node, Node) else node) for node, place in walk(checkpoint, True)
    ]


@pytest.mark.parametrize("format", [ZIP, LEGACY], ids=["zip", "legacy"])
@pytest.mark.parametrize("name", PLAIN)
def test_an_outline_is_what_reading_the_file_gives(name, format):
    captured = as_captured(PLAIN[name], format)
    outline, read = outline_of(captured, STAMP), reread(lay_out(captured, Layout(format), STAMP))
    assert graph(outline) == graph(read)
    assert outline.opcodes >= read.opcodes
    assert said(outline) == said(read)


@pytest.mark.parametrize("format", [ZIP, LEGACY], ids=["zip", "legacy"])
def test_the_sample_is_what_reading_its_file_gives(format):
    assert said(sample_in(format)) == said(reread(lay_out(sample_in(format), Layout(format), {})))


def test_an_odd_tensor_among_many_keeps_its_own_node():
    state = {**toy.state_dict(300, 2), "freed": toy.tensor([1.0, 2.0], shape=(9,))}
    (verdict,) = judge(outline_of(as_captured(state, ZIP), STAMP), TARGETS[3:4], EVIDENCE).values()
    assert [reason.place for reason in verdict.obstacles] == ['["freed"]']


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize("value", [toy.Made("os.mkdir", "ran"), b"bytes", {1}, 1 << 3000, CYCLE], ids=type)
def test_anything_else_has_no_outline(value):
    assert outline_of(as_captured([TIED, value], ZIP), STAMP) is None


def test_the_draft_of_safetensors_is_what_reading_its_zip_gives():
    tags = ["F32", "F32", "F32", "BF16", "U16", "U16", "F8_E5M2"]
    sizes, entries = [8, 8, 8, 4, 4, 4, 2], []
    for index, tag in enumerate(tags):
        offsets = [sum(sizes[:index]), sum(sizes[: index + 1])]
        entries.append(f'"t{index}":{{"dtype":"{tag}","shape":[2],"data_offsets":{offsets}}}')
    data = safetensors_from(f"{{{','.join(entries)}}}".encode(), bytes(range(sum(sizes))))
    checkpoint = open_checkpoint(data, other_loaders=True)
    draft = checkpoint.format.as_saved(checkpoint)
    read = open_checkpoint(lay_out(draft, Layout(), {}).render())
    assert said(draft) == said(read)
    assert sorted(name.path for name in draft.globals) == sorted(name.path for name in read.globals)
    assert b"".join(storage.data.read() for storage in read.storages) == bytes(range(sum(sizes)))
