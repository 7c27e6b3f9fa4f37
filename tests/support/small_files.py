"""Small checkpoints laid out as torch lays them out, made with the standard library alone."""

import io
import pickle
import struct
import zipfile

_MAGIC = 0x1950A86A20F9469CFC6C
_SYSTEM = {"protocol_version": 1001, "little_endian": True, "type_sizes": {"short": 2, "int": 4, "long": 4}}
VALUES = struct.pack("<4f", 0.1, -0.7, 1.3, 2.9)
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 5\n"
SAFETENSORS = struct.pack("<Q", 2) + b"{}"


def text(value):
    return b"X" + struct.pack("<I", len(value.encode())) + value.encode()


def call(module, name, arguments=b""):
    return b"c" + f"{module}\n{name}\n".encode() + b"(" + arguments + b"tR"


def instance(module, name, state):
    """An object whose `__dict__` is the plain dict `state`."""
    return b"c" + f"{module}\n{name}\n".encode() + b")\x81" + pickle.dumps(state, 2)[2:-1] + b"b"


def _tensor(key, view):
    storage = (
        b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text(key) + text("cpu") + b"K\x04" + view + b"tQ"
    )
    layout = b"K\x00K\x02K\x02\x86K\x02K\x01\x86\x89" + call("collections", "OrderedDict")
    return call("torch._utils", "_rebuild_tensor_v2", storage + layout)


def _dict(names, extra, view):
    entries = b"".join(text(name) + _tensor(str(key), view) for key, name in enumerate(names))
    return b"\x80\x02}(" + entries + (text("extra") + extra if extra else b"") + b"u."


def zip_file(names=("weight",), extra=b""):
    """A dict of 2 x 2 tensors, and under "extra" what the opcodes `extra` build."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("archive/data.pkl", _dict(names, extra, b""))
        for key in range(len(names)):
            archive.writestr(f"archive/data/{key}", VALUES)
        archive.writestr("archive/version", "3\n")
    return buffer.getvalue()


def legacy_file(names=("weight",), extra=b""):
    keys = sorted(map(str, range(len(names))))
    header = b"".join(pickle.dumps(item, 2) for item in (_MAGIC, 1001, _SYSTEM))
    storages = (struct.pack("<q", 4) + VALUES) * len(keys)
    return header + _dict(names, extra, b"N") + pickle.dumps(keys, 2) + storages


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
