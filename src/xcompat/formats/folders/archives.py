"""Opens the checkpoints that a zip or a tar holds among its other files.

A member that is stored is read where it lies. One that is compressed is unpacked into a temporary file with
no name, because a checkpoint is read in any order and a compressed stream only forwards.
"""

from __future__ import annotations

import contextlib
import importlib
import posixpath
import tarfile
import tempfile
import zlib
from typing import Iterable, Iterator, Mapping, NamedTuple, Sequence

from xcompat._util.text import inline, lies_within
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats import checksums, damage, limits
from xcompat.formats.containers.tar.format import TAR
from xcompat.formats.containers.zip import structure
from xcompat.formats.folders import distributed, names, shards
from xcompat.formats.folders.parts import Part, parse_json
from xcompat.formats.io.blob_stream import as_stream
from xcompat.formats.io.blobs import CHUNK, Blob, Buffer, Deflated, FileBlob, Mismatch, Slice, checked_chunks
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import ZIP, format_of
from xcompat.reason_codes import ReasonCode

_DECOMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
_XZ_WITHOUT_CHECKSUM = b"\xfd7zXZ\0\0\0"
_COMPRESSED_ARCHIVES = (".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tbz2", ".txz", ".7z")
_LONGEST_LINK_CHAIN = 8
_MOST_SNIFFED = 100
"""In an archive with more members, only those with a checkpoint's suffix are looked at."""
_UNPACK = "unpack it, and name the files in it"


class Member(NamedTuple):
    """One checkpoint in an archive."""

    name: str
    checkpoint: Checkpoint
    is_verified: bool
    """Whether the archive's own checksum of it was verified."""
    parts: Sequence[Part] = ()
    """For a shard, what each index in the archive places in it."""


class Contents(NamedTuple):
    """What an archive holds."""

    members: list[Member]
    files: dict[str, Blob]
    """All its files, the checkpoints included."""
    damaged: list[NotACheckpoint]
    """The errors of the checkpoints that were not asked for."""


def contents(source: Blob, stack: contextlib.ExitStack, quick: bool = False, place: str = "") -> Contents:
    """Open each checkpoint in a zip or tar. Any other file has none. `stack` removes the temporary files.

    Raises `NotACheckpoint` for a damaged checkpoint in it, and `LimitError` for an archive past a limit.
    `quick` skips the archive's checksums, where they would take a read of their own. If `place` lies in a
    checkpoint, damage to another one is only listed.
    """
    unpacker = _Unpacker(source, stack)
    listed = _listed(source, unpacker)
    candidates = [name for name, blob in listed.items() if _may_be_checkpoint(name, blob, len(listed))]
    if any(name.endswith(distributed.SHARD_SUFFIX) for name in candidates):
        cause = "the archive holds a distributed checkpoint, which xcompat reads only from a folder"
        raise LimitError(cause, "unpack it, and name that folder")
    parts = _required_shards(listed) if candidates else {}
    candidates = list(dict.fromkeys((*candidates, *parts)))
    if len(candidates) > limits.MAX_ARCHIVED_CHECKPOINTS:
        raise _past_limit(f"the archive has {len(candidates):,} checkpoints", limits.MAX_ARCHIVED_CHECKPOINTS)
    is_summed = _is_compressed(source) and source.read(0, 8) != _XZ_WITHOUT_CHECKSUM
    needed = [name for name in candidates if lies_within(place, name)]
    is_chosen = needed or any(part.wanted_by == place for own in parts.values() for part in own)
    found, damaged = [], []
    for name in candidates:
        try:
            member = _opened(name, listed[name], unpacker, quick)
            own = parts.get(name, ())
            for part in own:
                shards.require_keys(member.checkpoint.format.keys(member.checkpoint), part)
            found.append(member._replace(is_verified=member.is_verified or is_summed, parts=own))
        except NotACheckpoint as error:
            if error.code is ReasonCode.WRAPPED:
                raise LimitError(inline(f"its member {name} is itself an archive"), _UNPACK) from None
            if error.code is not ReasonCode.UNRECOGNIZED or names.promises_tensors(name) or name in parts:
                if not is_chosen or name in needed or name in parts:
                    raise in_member(name, error) from None
                damaged.append(in_member(name, error))
    files = {name: blob for name, blob in listed.items() if not (name[-1:] == "/" or _is_of_macos(name))}
    packed = [name for name in files if name.lower().endswith(_COMPRESSED_ARCHIVES)]
    if packed and not found:
        raise LimitError(inline(f"its member {packed[0]} is itself an archive"), _UNPACK)
    return Contents(found, files, damaged)


def in_member(name: str, error: NotACheckpoint) -> NotACheckpoint:
    """Return the same error, saying which member it is about."""
    return NotACheckpoint(error.code, inline(f"its member {name}: {error.cause}"), damage.FRESH_COPY)


def _required_shards(listed: Mapping[str, Blob]) -> dict[str, list[Part]]:
    """Return the shards that the indexes name. Raises `NotACheckpoint` if any shard is missing."""
    parts: dict[str, list[Part]] = {}
    indexes = [name for name in listed if names.is_index(posixpath.basename(name))]
    for index in indexes:
        try:
            keys = shards.keys_by_shard(parse_json(listed[index], "the index of the shards"))
        except NotACheckpoint as error:
            raise in_member(index, error) from None
        for file, own in keys.items():
            if not names.other_framework(file):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(index), file))
                _require_member(name, index, listed)
                parts.setdefault(name, []).append(Part(index, frozenset(own)))
    # Beside an index, a shard that it does not name is left over from an earlier save.
    with_index = set(map(posixpath.dirname, indexes))
    for name in listed:
        shard = names.as_shard(name)
        if shard and posixpath.dirname(name) not in with_index and not _is_of_macos(name):
            first = 0 if str(shard._replace(number=0)) in listed else 1
            for number in (first, shard.number + 1):
                if number < first + shard.total:
                    _require_member(str(shard._replace(number=number)), name, listed)
    return parts


def _require_member(name: str, wanted_by: str, listed: Mapping[str, Blob]) -> None:
    if name not in listed:
        cause = inline(f"its member {wanted_by} calls for {name[:200]}, which the archive lacks")
        raise NotACheckpoint(ReasonCode.MISSING_FILE, cause, "make the archive again, from the whole folder")


def _is_of_macos(name: str) -> bool:
    """macOS adds a file of attributes, such as `._model.pt`, for each file that it archives."""
    return posixpath.basename(name).startswith("._")


def _is_compressed(source: Blob) -> bool:
    return source.read(0, 8).startswith(tuple(_DECOMPRESSORS))


def _opened(name: str, blob: Blob, unpacker: _Unpacker, quick: bool) -> Member:
    mismatch = damage.corrupt("it does not match the archive's checksum")
    is_verified = isinstance(blob, Deflated)
    try:
        data = unpacker.unpacked(checked_chunks(blob)) if is_verified else blob
    except Mismatch:
        raise mismatch from None
    checkpoint = open_checkpoint(data, other_loaders=True)
    checkpoint.name = name
    if not (is_verified or quick or checkpoint.checksummed) and blob.crc is not None:
        if checksums.mismatches({name: blob}):
            raise mismatch
        is_verified = True
    return Member(name, checkpoint, is_verified)


def _may_be_checkpoint(name: str, blob: Blob, count: int) -> bool:
    if name.endswith("/") or _is_of_macos(name) or names.other_framework(name):
        return False
    if names.promises_tensors(name):
        return True
    if name.endswith((".npz", ".jar")) or (count > _MOST_SNIFFED and not names.suggests_tensors(name)):
        return False
    format = format_of(blob)
    return format is not None and not format.is_plain_pickle


def _listed(source: Blob, unpacker: _Unpacker) -> dict[str, Blob]:
    if _is_compressed(source):
        source = _decompressed_tar(source, unpacker)
    format = format_of(source)
    if format is TAR:
        return _tar_members(source)
    if format is not ZIP:
        return {}
    _require_few_members(structure.locate_directory(source)[0])
    try:
        return structure.list_members(source)
    except NotACheckpoint as error:
        if error.code is not ReasonCode.WRAPPED:
            raise
        cause = "the zip is encrypted, or compressed with another method than deflate, so it was not searched"
        raise LimitError(cause, _UNPACK) from None


def _decompressed_tar(source: Blob, unpacker: _Unpacker) -> Blob:
    """Return the tar in a compressed file. If it holds anything else, return the file as it is."""
    module = next(name for magic, name in _DECOMPRESSORS.items() if source.read(0, 8).startswith(magic))
    decompressor = importlib.import_module(module)
    is_tar = False
    try:
        with decompressor.open(as_stream(source)) as stream:
            is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
            stream.seek(0)
            return unpacker.unpacked(iter(lambda: stream.read(CHUNK), b"")) if is_tar else source
    except (OSError, EOFError, zlib.error, getattr(decompressor, "LZMAError", EOFError)) as error:
        if not is_tar:
            return source
        raise damage.corrupt(f"it does not decompress ({error})", damage.COPY_AGAIN) from None


def _tar_members(source: Blob) -> dict[str, Blob]:
    found: dict[str, Blob] = {}
    links: dict[str, str] = {}
    try:
        with tarfile.open(fileobj=as_stream(source), mode="r:", tarinfo=_Header) as archive:
            for count, entry in enumerate(archive, 1):
                _require_few_members(count)
                if entry.offset_data + entry.size > source.size and not entry.issparse():
                    raise damage.truncated(inline(f"in the tar member {entry.name}"), fix=damage.COPY_AGAIN)
                if entry.issparse() and names.suggests_tensors(entry.name):
                    raise LimitError(inline(f"its member {entry.name} is stored as a sparse file"), _UNPACK)
                name = posixpath.normpath(entry.name)
                # A later entry of the same name replaces an earlier one.
                found.pop(name, None)
                links.pop(name, None)
                if entry.isreg() and not entry.issparse():
                    found[name] = Slice(source, entry.offset_data, entry.size)
                elif entry.issym() or entry.islnk():
                    start = posixpath.dirname(name) if entry.issym() else ""
                    links[name] = posixpath.normpath(posixpath.join(start, entry.linkname))
            # tarfile stops without a word at a header that is cut or damaged. A whole tar ends with zeros.
            if source.read(archive.offset, tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it is cut short, or a header is unreadable")
    except (tarfile.TarError, OSError, ValueError, RecursionError) as error:
        raise damage.corrupt(f"the tar cannot be listed: {error}", damage.COPY_AGAIN) from None
    return {**found, **_linked(links, found)}


def _linked(links: Mapping[str, str], files: Mapping[str, Blob]) -> dict[str, Blob]:
    """Return the file that each link of a tar leads to. Links are followed only within the archive."""
    found = {}
    for name, target in links.items():
        for _ in range(_LONGEST_LINK_CHAIN):
            target = links.get(target, target)
        if target in files:
            found[name] = files[target]
        elif names.promises_tensors(name):
            cause = inline(f"its member {name} is a link to {target[:200]}, which is no file of the archive")
            raise LimitError(cause, "make the archive again with `tar --dereference`, or unpack it")
    return found


class _Header(tarfile.TarInfo):
    """Refuses a header of long names or attributes that tarfile would read into memory, however large."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> _Header:
        header = super().frombuf(buf, encoding, errors)
        if header.size < 0 or (header.size > CHUNK and header.type not in tarfile.REGULAR_TYPES):
            raise ValueError("a header states an impossible size")
        return header


def _require_few_members(count: int) -> None:
    if count > limits.MAX_ARCHIVE_MEMBERS:
        raise _past_limit("the archive has too many members to search", limits.MAX_ARCHIVE_MEMBERS)


def _past_limit(what: str, limit: int) -> LimitError:
    return LimitError(damage.past_limit(what, limit).cause, _UNPACK)


class _Unpacker:
    """Writes the temporary files of one archive. Together they may be only so many times its size."""

    def __init__(self, source: Blob, stack: contextlib.ExitStack) -> None:
        self._stack = stack
        self._allowed = max(limits.EXPANSION_FLOOR, source.size * limits.MAX_EXPANSION)
        self._written = 0

    def unpacked(self, chunks: Iterable[Buffer]) -> Blob:
        with self._writing():
            file = self._stack.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        for chunk in chunks:
            self._written += len(chunk)
            if self._written > self._allowed:
                raise _past_limit("the archive unpacks to too many bytes for its size", self._allowed)
            with self._writing():
                if file.write(chunk) < len(chunk):
                    raise OSError("the disk is full")
        file.seek(0)
        return FileBlob(file, file.fileno())

    @staticmethod
    @contextlib.contextmanager
    def _writing() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot unpack the archive into a temporary file: {error.strerror or error}"
            raise UsageError(cause, "set TMPDIR to a folder with room for it") from None
