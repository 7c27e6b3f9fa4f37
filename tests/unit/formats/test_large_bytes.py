"""Large bytes inside a pickle stay in the file, and are streamed as tensors are."""

import pickle
import tracemalloc
import zipfile

import pytest

import xcompat
from support import checkpoints as toy
from xcompat.formats import limits
from xcompat.formats.io.blobs import CHUNK

PROTOCOLS = range(2, pickle.HIGHEST_PROTOCOL + 1)
# The odd length makes the two-byte characters of protocol 2 fall across the edges of chunks.
DATA = b"a" + bytes(range(256)) * (CHUNK // 100) + b"\xff" * CHUNK


def saved(data, **more):
    return {"weight": toy.tensor([1, 2], shape=(2,)), "buffer": data, **more}


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("save", [toy.save_zip, toy.save_legacy])
@pytest.mark.parametrize("target", ["x86-1.3", "x86-2.13"])
def test_they_survive_a_conversion(tmp_path, save, protocol, target):
    text = "é€" * 50_000
    (tmp_path / "in.pt").write_bytes(
        save(saved(DATA, again=DATA, own=bytearray(DATA), text=text, few={1}), protocol)
    )
    xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", target)
    loaded = toy.load((tmp_path / "out.pt").read_bytes())
    assert (loaded["buffer"], loaded["own"], loaded["text"]) == (DATA, bytearray(DATA), text)
    assert (type(loaded["buffer"]), type(loaded["own"])) == (bytes, bytearray)
    assert loaded["again"] is loaded["buffer"]
    assert xcompat.check(tmp_path / "out.pt", target).ok
    assert xcompat.diff(tmp_path / "in.pt", tmp_path / "out.pt").exit_code == 0


def test_a_deflated_pickle_is_read_too(tmp_path):
    (tmp_path / "in.pt").write_bytes(toy.save_zip(saved(DATA[:200_000]), compression=zipfile.ZIP_DEFLATED))
    xcompat.convert(tmp_path / "in.pt", tmp_path / "out.pt", "x86-1.3")
    assert toy.load((tmp_path / "out.pt").read_bytes())["buffer"] == DATA[:200_000]


def test_diff_finds_one_changed_byte(tmp_path):
    toy.put(
        tmp_path, {"a.pt": toy.save_zip(saved(DATA)), "b.pt": toy.save_zip(saved(toy.flipped(DATA, CHUNK)))}
    )
    assert xcompat.diff(tmp_path / "a.pt", tmp_path / "b.pt").exit_code == 1


def test_text_that_does_not_decode_fails_in_a_file_without_checksums(tmp_path):
    whole = toy.save_legacy(saved(DATA))
    at = whole.rindex(b"\xc3\xbf\xc3\xbf")
    (tmp_path / "in.pt").write_bytes(whole[:at] + b"\xff" + whole[at + 1 :])
    with pytest.raises(UnicodeDecodeError):
        toy.load((tmp_path / "in.pt").read_bytes())
    assert xcompat.check(tmp_path / "in.pt", "x86-1.6").verdict == "fails"


def test_a_file_that_is_cut_inside_them_fails(tmp_path):
    (tmp_path / "in.pt").write_bytes(toy.save_legacy(saved(DATA))[:CHUNK])
    (file,) = xcompat.check(tmp_path / "in.pt", "x86-1.6", quick=True).files
    assert [reason.code for reason in file.targets["x86-1.6"].reasons] == ["truncated"]


@pytest.mark.parametrize("protocol", [2, 4])
def test_they_are_not_held_in_memory_and_do_not_count_towards_the_limit(tmp_path, monkeypatch, protocol):
    path, size = tmp_path / "in.pt", 40 * CHUNK
    path.write_bytes(toy.save_zip(saved(b"a\xe9" * (size // 2)), protocol))
    monkeypatch.setattr(limits, "MAX_PICKLE_BYTES", CHUNK)
    steps = (
        lambda: xcompat.check(path, "x86-1.6").ok,
        lambda: xcompat.inspect(path).storages == 1,
        lambda: xcompat.convert(path, tmp_path / "out.pt", "x86-1.3").changes,
    )
    for step in steps:
        assert step()  # This also loads the evidence, which is not what is measured.
        tracemalloc.start()
        try:
            step()
            assert tracemalloc.get_traced_memory()[1] < size // 2
        finally:
            tracemalloc.stop()
