import ctypes
import types
import weakref

from xcompat._convert.live.from_live_object import StorageBlob
from xcompat.formats.io.blobs import CHUNK


class OnHost:
    device = types.SimpleNamespace(type="cpu")

    def __init__(self, data):
        self.buffer = ctypes.create_string_buffer(data)

    def data_ptr(self):
        return ctypes.addressof(self.buffer)


def test_a_gpu_storage_is_on_the_host_only_while_it_is_read():
    copies = weakref.WeakSet()

    def cpu():
        copy = OnHost(b"weights")
        copies.add(copy)
        return copy

    live = StorageBlob(types.SimpleNamespace(device=types.SimpleNamespace(type="cuda"), cpu=cpu), 7, [])
    assert not copies
    assert [(bytes(chunk), len(copies)) for chunk in live.chunks()] == [(b"weights", 1)]
    assert not copies


def test_a_piece_keeps_its_bytes_while_any_view_of_it_lives():
    storage, spare = OnHost(b"a" * CHUNK + b"b" * CHUNK + b"c"), []
    live = StorageBlob(storage, 2 * CHUNK + 1, spare)
    held = [chunk[:1] for chunk in live.chunks()]
    storage.buffer.value = b"changed"
    assert bytes(next(live.chunks())[:7]) == b"changed"
    assert b"".join(held) == b"abc"
    del held
    assert len(spare) == 4
