"""Opens a file. This reads its structure but not its tensors' bytes, and runs nothing in it."""

from __future__ import annotations

import os
from typing import Iterator

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage, limits
from xcompat.formats.containers.zip import headers, structure
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Blob, Slice, Source, open_source
from xcompat.formats.model.checkpoint import Checkpoint, Format, Nested
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.model.nodes import LOAD_FROM_BYTES, Call, LargeBytes, Value
from xcompat.formats.model.values import as_blob
from xcompat.formats.signatures import HEAD_BYTES, LEGACY_STARTS, find_format
from xcompat.reason_codes import ReasonCode


class _Formats:
    """Every format, those of torch.save first. Each is imported only if those before it do not fit."""

    def __iter__(self) -> Iterator[Format]:
        yield ZIP
        from xcompat.formats.containers.legacy.format import LEGACY

        yield LEGACY
        from xcompat.formats import registry

        yield from (format for format in registry.FORMATS if format not in (ZIP, LEGACY))


def open_checkpoint(
    source: Source,
    *,
    plain_pickles: bool = False,
    other_loaders: bool = False,
    start: int = 0,
    size: int | None = None,
) -> Checkpoint:
    """Read a path, a seekable binary file, or bytes. With `size`, read only that many bytes from `start`.

    `other_loaders` admits the formats that torch.load does not read, such as safetensors.
    Raises `NotACheckpoint` for a file that is not a whole checkpoint, and `LimitError` for one past a limit.
    """
    blob, stream = open_source(source)
    try:
        if size is not None:
            if start + size > blob.size:
                raise damage.truncated("before the end of one of its parts", start + size - blob.size)
            blob = Slice(blob, start, size)
        with reading_large_graph():
            checkpoint = _read(blob, plain_pickles, 0, other_loaders)
    except BaseException:
        if stream is not None:
            stream.close()
        raise
    checkpoint.stream = stream
    checkpoint.name = paths.shown(os.fsdecode(source)) if isinstance(source, (str, os.PathLike)) else ""
    return checkpoint


def split_archives(source: Source) -> list[tuple[int, int]]:
    """Return the start and size of each zip in a file of several, such as a distributed shard."""
    blob, stream = open_source(source)
    found: list[tuple[int, int]] = []
    end = blob.size
    try:
        while end and len(found) < limits.MAX_MEMBERS:
            start = structure.locate_directory(Slice(blob, 0, end))[3]
            if start < 0 or blob.read(start, 4) != headers.LOCAL_MAGIC:
                break
            found.append((start, end - start))
            end = start
    except (structure.NoDirectory, NotACheckpoint):
        pass  # What is left is one part, and opening it tells what is wrong with it.
    finally:
        if stream is not None:
            stream.close()
    return ([(0, end)] if end or not found else []) + found[::-1]


def _read(source: Blob, plain_pickles: bool, depth: int, other_loaders: bool = False) -> Checkpoint:
    format = find_format(source, _Formats())
    if format is None:
        raise _not_a_checkpoint(source)
    checkpoint = format.read(source, _Formats())
    if format.is_plain_pickle and not plain_pickles:
        raise _not_a_checkpoint(source, ReasonCode.PLAIN_PICKLE)
    if checkpoint.format.not_for_torch_load and not other_loaders:
        raise _not_a_checkpoint(source, checkpoint.format.not_for_torch_load)
    open_nested(checkpoint, depth)
    return checkpoint


def _not_a_checkpoint(source: Blob, code: ReasonCode | None = None) -> NotACheckpoint:
    from xcompat.formats import detection

    if code:
        return detection.explained(code)
    head = source.read(0, HEAD_BYTES)
    return detection.known_mistake(head) or detection.unrecognised(head)


def open_nested(checkpoint: Checkpoint, depth: int = 0) -> None:
    """Replace the bytes that are passed to `_load_from_bytes` by a `Nested` node.

    In a plain pickle, replace all bytes that are a checkpoint, because libraries store tensors that way.
    """
    is_plain = checkpoint.format.is_plain_pickle
    if not is_plain and not any(name.path == LOAD_FROM_BYTES for name in checkpoint.globals):
        return
    from xcompat.formats.model.edits import substitute

    opened: dict[int, tuple[Value, Value]] = {}

    def nested(held: Value, required: bool) -> Value:
        # Many calls can share one string through the memo, so each string is opened only once.
        text = held.args[0] if type(held) is Call and held.path == "_codecs.encode" and held.args else held
        if not isinstance(text, (str, bytes, LargeBytes)) or (text is held and isinstance(text, str)):
            return held
        if id(text) not in opened:
            inner = _read_inner(as_blob(held), depth + 1, required)
            opened[id(text)] = text, inner and Nested(inner)
            checkpoint.nested += [inner, *inner.nested] if inner else []
        return opened[id(text)][1] or held

    def change(value: Value) -> Value:
        if type(value) is Call and value.path == LOAD_FROM_BYTES and len(value.args) == 1:
            value.args = [nested(value.args[0], required=True)]
        return nested(value, required=False) if is_plain else value

    substitute(checkpoint, change, enter_nested=False)


def _read_inner(data: Blob | None, depth: int, required: bool) -> Checkpoint | None:
    """Read bytes from a pickle as a checkpoint. If they are `required` to be one, damage is an error."""
    if data is None:
        return None
    head = data.read(0, HEAD_BYTES)
    may_be_pickle = not required and head.startswith(b"\x80") and data.size <= limits.MAX_PICKLE_BYTES
    is_pickle = may_be_pickle and b"_load_from_bytes" in data.read()
    if not (required or is_pickle or head.startswith((*LEGACY_STARTS, headers.LOCAL_MAGIC))):
        return None
    if depth > limits.MAX_CHECKPOINT_NESTING:
        raise damage.past_limit("checkpoints are nested too deeply", limits.MAX_CHECKPOINT_NESTING)
    try:
        inner = _read(data, is_pickle, depth)
    except NotACheckpoint as error:
        if not required:
            return None
        what = f"a storage inside its pickle is unreadable ({error.cause})"
        raise damage.corrupt(what, fix=damage.FRESH_COPY) from None
    # Other formats, and checkpoints with trailing bytes, could not be written back as they were.
    is_writable = inner.format is ZIP or inner.format.is_legacy or inner.format.is_plain_pickle
    return inner if is_writable and inner.end == inner.size else None
