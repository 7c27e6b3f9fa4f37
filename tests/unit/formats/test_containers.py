import collections
import io
import pickle
import zipfile
import zlib

import pytest

from support import checkpoints as toy
from xcompat.errors import LimitError
from xcompat.formats import checksums, limits
from xcompat.formats.containers.legacy.format import embed
from xcompat.formats.containers.zip import structure
from xcompat.formats.containers.zip.writer import plan_zip
from xcompat.formats.io.blobs import Blob, Memory
from xcompat.formats.model.tensors import tensors
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import LEGACY, ZIP
from xcompat.formats.torchscript.archive import Script
from xcompat.formats.writer import Layout, lay_out, reread

LAYOUTS = [Layout(ZIP), Layout(ZIP, 4, "big"), Layout(LEGACY), Layout(LEGACY, 4)]
SAVERS = {
    "zip": toy.save_zip,
    "zip of torch 1.4": lambda value: toy.save_zip(value, folder="tensors"),
    "deflated": lambda value: toy.save_zip(value, compression=zipfile.ZIP_DEFLATED),
    "big-endian": lambda value: toy.save_zip(value, order=">", records={"byteorder": b"big"}),
    **{
        f"legacy {n}": lambda value, n=n: toy.save_legacy(value, n)
        for n in range(pickle.HIGHEST_PROTOCOL + 1)
    },
}


def rewritten(checkpoint, layout):
    planned = lay_out(checkpoint, layout, {"xcompat": "1"})
    planned.sum_in_advance()
    return b"".join(planned.pieces())


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: f"{layout.format.name}-{layout[1:]}")
@pytest.mark.parametrize("saver", SAVERS)
def test_values_views_sharing_and_order_survive(saver, layout):
    shared = toy.Storage(range(12), "Long")
    views = [("z", toy.tensor(shared, 0, (3, 4), (1, 3))), ("a", toy.tensor(shared, 5))]
    value = collections.OrderedDict([*views, ("empty", toy.tensor([])), ("f", toy.tensor([0.5, -2.0]))])
    data = rewritten(open_checkpoint(SAVERS[saver](value)), layout)
    loaded = toy.load(data)
    assert list(loaded) == list(value)
    assert loaded["z"].args[0] is loaded["a"].args[0]
    for key, made in loaded.items():
        assert (toy.values(made), made.args[1:]) == (toy.values(value[key]), value[key].args[1:])
    checkpoint = open_checkpoint(data)
    assert checkpoint.checksummed
    assert checkpoint.stamp == {"xcompat": "1"}
    checksums.verify(checkpoint)


def test_a_tar_becomes_a_zip_with_its_views_on_one_storage():
    loaded = toy.load(rewritten(open_checkpoint(toy.save_tar()), Layout(ZIP)))
    assert loaded["part"].args[:3] == (loaded["whole"].args[0], 2, (2,))
    assert toy.values(loaded["whole"]) == [1, 2, 3, 4]


def test_an_embedded_storage_is_found_again_and_stays_shared():
    shared = toy.Storage([1, 2, 3])
    checkpoint = open_checkpoint(toy.save_zip([toy.tensor(shared), toy.tensor(shared, 1)]))
    embed(checkpoint, checkpoint.storages[0])
    data = rewritten(checkpoint, Layout(LEGACY))
    first, second = toy.load(data)
    assert first.args[0] is second.args[0]
    assert toy.load(first.args[0].args[0]).values == [1, 2, 3]
    assert [tensor.storage.data.read() for tensor, _ in tensors(open_checkpoint(data))] == [shared.pack()] * 2


@pytest.mark.parametrize("protocol", [2, 4])
def test_storages_within_a_plain_pickle_within_a_plain_pickle(protocol):
    storage = toy.Made(
        "torch.storage._load_from_bytes", toy.save_legacy(toy.Storage([4, 5], device="cuda:1"))
    )
    inner = toy.pickled(toy.Made("torch._utils._rebuild_tensor_v2", storage, 0, (2,), (1,)), protocol)
    checkpoint = open_checkpoint(toy.pickled({"state": inner}, protocol), plain_pickles=True)
    assert [(tensor.device, tensor.shape) for tensor, _ in tensors(checkpoint)] == [("cuda:1", (2,))]


class Zeros(Blob):
    def _read(self, start, length):
        return bytes(length)


class Seekable(io.RawIOBase):
    def __init__(self, blob):
        self.blob, self.position = blob, 0

    def seek(self, offset, whence=0):
        self.position = offset + (0, self.position, self.blob.size)[whence]
        return self.position

    def read(self, size=-1):
        data = self.blob.read(self.position, None if size < 0 else size)
        self.position += len(data)
        return data


def test_zip64_for_a_member_over_4_gib():
    planned = plan_zip("archive", [("large", Zeros(5 << 30)), ("after", Memory(b"x"))])
    theirs = zipfile.ZipFile(Seekable(planned)).infolist()
    ours = structure.list_members(planned)
    assert [item.file_size for item in theirs] == [blob.size for blob in ours.values()] == [5 << 30, 1]
    assert theirs[1].header_offset > 5 << 30
    assert ours["archive/after"].read() == b"x"
    assert [blob.start % 64 for blob in ours.values()] == [0, 0]


def test_zip64_for_more_than_65535_members():
    data = b"".join(plan_zip("a", ((str(n), Memory(b"")) for n in range(66_000))).pieces())
    assert len(zipfile.ZipFile(io.BytesIO(data)).infolist()) == 66_000
    assert structure.locate_directory(Memory(data))[0] == 66_000


def test_a_planned_file_that_is_read_again_still_has_the_first_files_bytes():
    checkpoint = open_checkpoint(toy.save_zip(toy.state_dict(1, 40)))
    data = checkpoint.storages[0].data
    assert reread(lay_out(checkpoint, Layout(ZIP), {})).storages[0].data is data


def test_a_deflated_pickle_of_long_strings_is_inflated_in_one_go(monkeypatch):
    starts = []
    monkeypatch.setattr(
        zlib, "decompressobj", lambda bits, real=zlib.decompressobj: starts.append(1) or real(bits)
    )
    value = [str(n) * 30_000 for n in range(60)]
    assert open_checkpoint(toy.save_zip(value, compression=zipfile.ZIP_DEFLATED)).root.items == value
    assert len(starts) < 6


def test_a_pickle_that_expands_too_far_is_refused_unread():
    members = {"a/data.pkl": b"N0" * limits.EXPANSION_FLOOR, "a/version": b"3"}
    with pytest.raises(LimitError, match="expands"):
        open_checkpoint(toy.zipped(members, zipfile.ZIP_DEFLATED))


def test_too_many_members_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 4)
    with pytest.raises(LimitError, match="5 members"):
        open_checkpoint(toy.save_zip(toy.state_dict(3)))


def test_the_storages_of_torchscript_from_torch_1_3_are_found():
    with open_checkpoint(toy.public("ducha-aiki-affnet--AffNetJIT.pt")) as archive:
        sizes = [storage.data.size for storage in Script(archive).pickles["data.pkl"].storages]
        assert (
            sum(sizes)
            == sum(blob.size for name, blob in archive.members.items() if name.startswith("data/"))
            > 0
        )
