"""A stand-in for torch.save and torch.load, made of Python's own pickle, zipfile and tarfile.

It shares no code with xcompat, so it is an independent check of the readers and writers.
"""

import collections
import io
import os
import pickle
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest

MAGIC = 0x1950A86A20F9469CFC6C
CODES = {"Float": "f", "Double": "d", "Long": "q", "Int": "i", "Short": "h", "Byte": "B"}
_FLOATS = (0.1, -0.7, 1.3, 2.9)
VALUES = struct.pack("<4f", *_FLOATS)
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 5\n"
SAFETENSORS = struct.pack("<Q", 2) + b"{}"
ONNX = b"\x08\x07\x12\x07pytorch"


def public(name=""):
    """Return the path of one of other people's checkpoints, or skip the test if they are absent."""
    folder = os.environ.get("XCOMPAT_TEST_CHECKPOINTS")
    if not folder:
        pytest.skip("XCOMPAT_TEST_CHECKPOINTS names no folder of other people's checkpoints")
    return Path(folder, name).absolute()


class Name:
    """A global that need not exist here. Calling it gives a `Made`."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *args):
        return Made(self.path, *args)

    def __repr__(self):
        return f"<class '{self.path}'>"


class Opcodes(bytes):
    """Pickle opcodes that build one object. They are written as they are."""


class Made:
    def __init__(self, path, *args, state=None):
        self.path, self.args, self.state = path, args, state

    def __reduce__(self):
        return Name(self.path), self.args, self.state

    def __setstate__(self, state):
        self.state = state


class Storage:
    def __init__(self, values, kind="Float", device="cpu"):
        self.values, self.kind, self.device = list(values), kind, device

    def pack(self, order="<"):
        return struct.pack(f"{order}{len(self.values)}{CODES[self.kind]}", *self.values)


def tensor(storage, offset=0, shape=None, strides=(1,)):
    storage = storage if isinstance(storage, Storage) else Storage(storage)
    shape = shape or (len(storage.values) - offset,)
    hooks = collections.OrderedDict()
    return Made("torch._utils._rebuild_tensor_v2", storage, offset, shape, strides, False, hooks)


def values(made):
    return made.args[0].values


def state_dict(count=3, length=40):
    pairs = [(f"layer{n}.weight", tensor(n + i / 8 for i in range(length))) for n in range(count)]
    return collections.OrderedDict(pairs)


def pickled(value, protocol=2, identify=lambda item: None):
    class Pickler(pickle._Pickler):
        def persistent_id(self, item):
            return identify(item)

        def save(self, item, save_persistent_id=True):
            if isinstance(item, Opcodes):
                return self.write(item)
            if not isinstance(item, Name):
                return super().save(item, save_persistent_id)
            module, _, name = item.path.rpartition(".")
            return self.write(f"c{module}\n{name}\n".encode())

    buffer = io.BytesIO()
    Pickler(buffer, protocol).dump(value)
    return buffer.getvalue()


def _with_storages(value, protocol, *view):
    keys = {}

    def identify(item):
        if not isinstance(item, Storage):
            return None
        key = keys.setdefault(item, str(len(keys)))
        return ("storage", Name(f"torch.{item.kind}Storage"), key, item.device, len(item.values), *view)

    return pickled(value, protocol, identify), keys


class _Unseekable(io.BytesIO):
    """Makes zipfile put each member's sizes after its data, as torch does."""

    def seek(self, *arguments):
        raise OSError


def zipped(members, compression=zipfile.ZIP_STORED):
    buffer = _Unseekable()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression)
    return buffer.getvalue()


def save_zip(value, protocol=2, order="<", records=(), folder="data", compression=zipfile.ZIP_STORED):
    data, keys = _with_storages(value, protocol)
    storages = {f"{folder}/{key}": storage.pack(order) for storage, key in keys.items()}
    members = {"data.pkl": data, **dict(records), **storages, "version": b"3\n"}
    return zipped({f"archive/{name}": content for name, content in members.items()}, compression)


def save_legacy(value, protocol=2):
    data, keys = _with_storages(value, protocol, None)
    header = b"".join(pickle.dumps(item, protocol) for item in (MAGIC, 1001, {"little_endian": True}))
    storages = b"".join(struct.pack("<q", len(storage.values)) + storage.pack() for storage in keys)
    return header + data + pickle.dumps(list(keys.values()), protocol) + storages


def save_tar():
    """`{"whole": [1, 2, 3, 4], "part": [3, 4]}`, the second on a slice of the first's storage."""
    storages = pickled(1) + pickled((10, "cpu", Name("torch.FloatStorage")))
    storages += struct.pack("<q4f", 4, 1, 2, 3, 4) + pickled([(11, 10, 2, 2)])
    tensors = pickled(2)
    for key, storage, length in ((20, 10, 4), (21, 11, 2)):
        tensors += pickled((key, storage, Name("torch.FloatTensor"))) + struct.pack("<4q", 1, length, 1, 0)
    data = pickled(
        {"whole": 20.0, "part": 21.0}, 2, lambda item: str(int(item)) if type(item) is float else None
    )
    return tarred({"sys_info": pickled({}), "pickle": data, "tensors": tensors, "storages": storages})


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size, info.mtime = len(data), 0.5
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def load(data):
    """Load a zip or legacy file. Globals of other libraries become `Name`s, and their objects `Made`s."""
    storages = {}

    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            if module in ("collections", "builtins", "__builtin__", "_codecs"):
                return super().find_class(module, name)
            return Name(f"{module}.{name}")

        def persistent_load(self, saved):
            kind = saved[1].path[len("torch.") : -len("Storage")]
            return storages.setdefault(saved[2], Storage([0] * saved[4], kind, saved[3]))

    def fill(storage, raw, order):
        storage.values = list(struct.unpack(f"{order}{len(storage.values)}{CODES[storage.kind]}", raw))

    stream = io.BytesIO(data)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(stream) as archive:
            value = Unpickler(io.BytesIO(archive.read("archive/data.pkl"))).load()
            is_big = "archive/byteorder" in archive.namelist() and archive.read("archive/byteorder") == b"big"
            for key, storage in storages.items():
                fill(storage, archive.read(f"archive/data/{key}"), ">" if is_big else "<")
        return value
    assert [pickle.load(stream) for _ in range(3)][:2] == [MAGIC, 1001]
    value = Unpickler(stream).load()
    for key in pickle.load(stream):
        (count,) = struct.unpack("<q", stream.read(8))
        fill(storages[key], stream.read(count * struct.calcsize("<" + CODES[storages[key].kind])), "<")
    assert not stream.read()
    return value


def flipped(data, position, bit=0):
    return data[:position] + bytes([data[position] ^ 1 << bit]) + data[position + 1 :]


def text(value):
    return b"X" + struct.pack("<I", len(value.encode())) + value.encode()


def call(module, name, arguments=b""):
    return b"c" + f"{module}\n{name}\n".encode() + b"(" + arguments + b"tR"


def instance(module, name, state):
    """An object whose `__dict__` is the plain dict `state`."""
    return b"c" + f"{module}\n{name}\n".encode() + b")\x81" + pickle.dumps(state, 2)[2:-1] + b"b"


def _small_dict(names, extra):
    value = {name: tensor(_FLOATS, shape=(2, 2), strides=(2, 1)) for name in names}
    return {**value, "extra": Opcodes(extra)} if extra else value


def zip_file(names=("weight",), extra=b""):
    """A dict of 2 x 2 tensors that hold `VALUES`, and under "extra" what the opcodes `extra` build."""
    return save_zip(_small_dict(names, extra))


def legacy_file(names=("weight",), extra=b""):
    return save_legacy(_small_dict(names, extra))


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
