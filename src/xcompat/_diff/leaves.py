"""Lists everything that a file or a folder holds, as tensors and plain values by dotted name."""

from __future__ import annotations

import contextlib
import hashlib
import os
from typing import Any, Iterator, NamedTuple

from xcompat._check.discovery import find_files, other_framework
from xcompat.errors import CannotConvert, NotACheckpoint, UsageError
from xcompat.formats import checksums, damage, limits
from xcompat.formats.folders import distributed, shards, weights
from xcompat.formats.io import paths
from xcompat.formats.model import state_dicts
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, Node, Storage, Value
from xcompat.formats.model.tensors import Tensor, as_tensor, embedded_storage, make_tensor, unwrapped
from xcompat.formats.model.values import as_blob, as_bytes, as_mapping, large_bytes
from xcompat.formats.reader import open_checkpoint

_LITERAL_LATER = ("builtins.bytearray", "builtins.set", "builtins.frozenset")
"""An old protocol calls these with their content, where a later one has an opcode for them."""


class Leaf(NamedTuple):
    """A tensor with the byte order of its storage, or else a plain value."""

    tensor: Tensor | None
    byteorder: str = "little"
    value: Any = None
    holder: str = ""
    """The dotted place of the dict or the model that holds it."""


def leaves_of(path: str, stack: contextlib.ExitStack, is_whole_folder: bool) -> dict[str, Leaf]:
    """Read a file, or a folder's weights. In a whole folder, each name starts with the place of its file."""
    if not paths.exists(path):
        raise UsageError(f"there is no file or folder {path!r}", "check the path")
    found: dict[str, Leaf] = {}
    for prefix, file in _artifacts(path) if is_whole_folder else [("", path)]:
        try:
            checkpoint = _open(file, stack)
        except NotACheckpoint as error:
            cause = error.cause if file in error.cause else f"{file}: {error.cause}"
            raise NotACheckpoint(error.code, cause, error.fix) from None
        for name, leaf in _walk(checkpoint):
            while prefix + name in found:  # `{"a.b": 1}` and `{"a": {"b": 1}}` have the same dotted name.
                name += "'"
            found[prefix + name] = leaf
    return found


def _artifacts(top: str) -> Iterator[tuple[str, str]]:
    """Yield each folder's main weights under the folder's name, and its other checkpoints under their own."""
    folders: dict[str, list[str]] = {}
    for path in find_files([top]):
        if not other_framework(path):
            folders.setdefault(os.path.dirname(path), []).append(os.path.basename(path))
    is_empty = True
    for folder, names in folders.items():
        inner = folder[len(top.rstrip("/" + os.sep)) :].strip("/" + os.sep).replace(os.sep, "/")
        main = weights.candidates(names)
        if distributed.METADATA in names or (not main and any(map(shards.is_numbered, names))):
            weights.weights_in(folder)  # This raises the error that says why it cannot be read.
        others = weights.candidates([name for name in names if not weights.is_usual_name(name)])
        for name in dict.fromkeys((*main, *others)):
            is_empty = False
            own = "" if main == [name] else f"{name.partition('.index.')[0].rpartition('.')[0]}/"
            yield f"{inner}/" * bool(inner) + own, paths.join(folder, name)
    if is_empty:
        raise UsageError(f"there is no checkpoint in {top}", "name a checkpoint, or the folder of a model")


def _open(path: str, stack: contextlib.ExitStack) -> Checkpoint:
    if weights.is_sharded(path):
        checkpoint = weights.open_sharded(path, stack)
    else:
        checkpoint = stack.enter_context(open_checkpoint(path, plain_pickles=True, other_loaders=True))
    if checkpoint.format.is_exported:
        fix = "take its weights out with `xcompat convert --weights`, and compare those"
        raise UsageError(f"{path} is an exported model, whose program diff cannot compare", fix)
    checksums.verify_structure(checkpoint)
    return weights.as_torch_save(checkpoint)


def _walk(checkpoint: Checkpoint) -> Iterator[tuple[str, Leaf]]:
    order = checkpoint.byteorder or "little"
    pending: list[tuple[str, str, Value, tuple[Node, ...]]] = [("", "", checkpoint.root, ())]
    for _ in range(2 * limits.MAX_OBJECTS):
        if not pending:
            return
        name, holder, value, around = pending.pop()
        value = embedded_storage(value) or unwrapped(value)
        if type(value) is Call and value.path in _LITERAL_LATER and len(value.args) == 1:
            value = value.args[0]
        if type(value) is Storage:
            value = make_tensor(
                value.dtype or "uint8", [value.numel if value.dtype else value.data.size], value.data
            )
        tensor = as_tensor(value)
        parts = _parts(value, tensor) if isinstance(value, Node) and value not in around else []
        if len(around) > 500:
            raise damage.past_limit("objects are nested too deeply to compare", 500)
        if tensor or not parts:
            yield name or ".", Leaf(tensor, order, None if tensor else _plain(value, around), holder)
        pending += [
            (f"{name}.{key}" if name else key, name, item, (*around, value)) for key, item in parts[::-1]
        ]
    raise damage.past_limit("it holds too many values to compare", 2 * limits.MAX_OBJECTS)


def _parts(value: Node, tensor: Tensor | None) -> list[tuple[str, Value]]:
    """Return what a node holds, by name. An object of an unknown class is compared by all that makes it."""
    if tensor:
        # A quantized tensor has its scales here, and another one its conj and neg bits.
        extra = (
            tensor.args[4:5]
            if "qtensor" in tensor.rebuild.name
            else [a for a in tensor.args[6:] if as_mapping(a)]
        )
        return [("(options)", item) for item in extra]
    if type(value) is Call and state_dicts.is_module(value):
        with contextlib.suppress(CannotConvert):
            value = state_dicts.state_dict_of(value)
    if (
        isinstance(value, Keyed)
        and (as_mapping(value) or state_dicts.is_state_dict(value))
        and not getattr(value, "args", 0)
    ):
        return _entries(value)
    if type(value) is Call and as_blob(value) is None:
        fields = list(state_dicts.fields(value).items()) or [("(state)", state) for state in value.states]
        made = [("(class)", value.func), *((f"({number})", arg) for number, arg in enumerate(value.args))]
        return [*made, *_entries(value), *((str(n), item) for n, item in enumerate(value.items)), *fields]
    if isinstance(value, Collection):
        return [(str(number), item) for number, item in enumerate(value.items)]
    return (
        [] if type(value) is Call else [(f"({number})", item) for number, item in enumerate(value.children())]
    )


def _entries(mapping: Keyed) -> list[tuple[str, Value]]:
    found: list[tuple[str, Value]] = []
    for number, (key, item) in enumerate(mapping.entries):
        found += (
            [(f"(key {number})", key), (f"(value {number})", item)]
            if isinstance(key, Node)
            else [(str(key), item)]
        )
    return found


def _plain(value: Value, around: tuple[Node, ...]) -> Any:
    if not isinstance(value, Node):
        return value
    if value in around:
        return f"<the object {len(around) - around.index(value)} levels up>"
    large = large_bytes(value)
    if large:
        digest = hashlib.sha256()
        for chunk in large.data().chunks():
            digest.update(chunk)
        return f"<{large.data().size:,} bytes with the sha256 {digest.hexdigest()}>"
    if as_bytes(value) is not None:
        return as_bytes(value)
    return (
        f"<{value.path}>"
        if type(value) is Global
        else "<empty dict>"
        if isinstance(value, Keyed)
        else "<empty list>"
    )
