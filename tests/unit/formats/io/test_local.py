import os
import threading

import pytest

import xcompat
from support.checkpoints import put, save_legacy, state_dict
from xcompat.errors import InputChanged
from xcompat.formats.io import local, paths
from xcompat.formats.io.blobs import open_source


def rewrite(path, data):
    """Write over a file in place. Its time is set, since two quick writes may get the same one."""
    with open(path, "r+b") as stream:
        stream.write(data)
    os.utime(path, (1, 1))


@pytest.mark.parametrize("as_stream", [False, True])
@pytest.mark.parametrize("change", [lambda path: rewrite(path, b"b"), lambda path: os.truncate(path, 10)])
def test_a_file_that_changes_is_not_read_further(tmp_path, change, as_stream):
    put(tmp_path, {"m.pt": b"a" * 9000})
    with open(tmp_path / "m.pt", "rb") as stream:
        blob, opened = open_source(stream if as_stream else tmp_path / "m.pt")
        with opened or stream:
            assert blob.read(0, 2) == b"aa"
            change(tmp_path / "m.pt")
            with pytest.raises(InputChanged, match="changed while it was read"):
                blob.read(5000, 2000)


def test_nothing_is_written_from_an_input_that_changes(tmp_path):
    data = save_legacy(state_dict(count=4, length=500_000))
    put(tmp_path, {"m.pt": data})

    def progress(done, total):
        rewrite(tmp_path / "m.pt", data)

    with pytest.raises(InputChanged, match=r"m\.pt changed"):
        xcompat.convert(tmp_path / "m.pt", tmp_path / "out.pt", to="zip", progress=progress)
    assert os.listdir(tmp_path) == ["m.pt"]


def test_a_pin_lasts_as_long_as_the_outer_block_and_only_in_its_thread(tmp_path):
    put(tmp_path, {"m.pt": b"a"})
    path, opened = str(tmp_path / "m.pt"), []

    def touch():
        opened.append(open_source(path)[1].close())

    with paths.reading():
        with paths.reading():
            touch()
        rewrite(path, b"b")
        with pytest.raises(InputChanged):
            touch()
        other = threading.Thread(target=paths.reading()(touch))
        other.start()
        other.join()
    touch()
    assert len(opened) == 3


def test_an_input_is_replaced_only_if_it_is_unchanged(tmp_path):
    put(tmp_path, {"m.pt": b"a"})
    path = str(tmp_path / "m.pt")
    with paths.reading():
        open_source(path)[1].close()
        paths.before_replacing(path)
        put(tmp_path, {"m.pt": b"output"})
        open_source(path)[1].close()
        put(tmp_path, {"m.pt": b"a newer input"})
        with pytest.raises(InputChanged):
            paths.before_replacing(path)


def test_any_number_of_files_share_a_few_descriptors(tmp_path, monkeypatch):
    count = 3 * local.MOST_DESCRIPTORS
    put(tmp_path, {str(number): b"%d" % number for number in range(count)})
    monkeypatch.chdir(tmp_path)
    opened = [open_source(str(number)) for number in range(count)]
    monkeypatch.chdir(tmp_path.parent)
    # The system gives out the lowest descriptor that is free.
    with open(os.devnull) as probe:
        assert probe.fileno() < 2 * local.MOST_DESCRIPTORS
    put(tmp_path, {"0": b"another"})
    os.unlink(tmp_path / "1")
    for blob, _ in opened[:2]:
        with pytest.raises(InputChanged):
            blob.read()
    assert [int(blob.read()) for blob, _ in opened[2:]] == list(range(2, count))
    for _, stream in opened:
        stream.close()
