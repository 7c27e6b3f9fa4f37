"""Explains a file that is not a checkpoint, from its first bytes and never from its extension."""

from __future__ import annotations

from typing import Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.io.blobs import Blob
from xcompat.formats.model.checkpoint import Format
from xcompat.formats.signatures import HEAD_BYTES, LEGACY_STARTS, find_format
from xcompat.reason_codes import ReasonCode

_NEWLINE_SEARCH_BYTES = 8 << 20
_COMPRESSORS = {
    b"\x1f\x8b": ("gzip", "gunzip"),
    b"BZh": ("bzip2", "bunzip2"),
    b"\xfd7zXZ\0": ("xz", "unxz"),
    b"\x28\xb5\x2f\xfd": ("zstd", "unzstd"),
    b"\x04\x22\x4d\x18": ("lz4", "unlz4"),
    b"7z\xbc\xaf\x27\x1c": ("7-Zip", "7z x"),
    b"Rar!\x1a\x07": ("RAR", "unrar x"),
}
_OTHERS = {b"\x93NUMPY": "a numpy array", b"\x89HDF": "an HDF5 file", b"GGUF": "a GGUF model"}
_WEB_PAGE_STARTS = (
    *(b"<!doctype", b"<html", b"<head", b"<body", b"<?xml", b"<script", b"<meta", b"<title", b"<!--", b"<a "),
    *(b"404: not found", b"not found", b"entry not found", b'{"error"', b"invalid username"),
)
_EXPLAINED = {
    ReasonCode.EMPTY: (
        "the file is empty",
        "save or copy it again; look for a full disk or a job that was killed",
    ),
    ReasonCode.LFS_POINTER: (
        "this is a Git LFS pointer, not the file that it points to",
        "run `git lfs pull`",
    ),
    ReasonCode.WEB_PAGE: (
        "this is a web page or a server's error message, saved in place of the download",
        "download it again from the raw file's address, logged in if need be",
    ),
    ReasonCode.SAFETENSORS: (
        "this is a safetensors file, not a torch checkpoint",
        "load it with safetensors.torch.load_file, or make a checkpoint of it with `xcompat convert`",
    ),
    ReasonCode.ONNX: ("this is an ONNX model, not a torch checkpoint", "run it with an ONNX runtime"),
    ReasonCode.PT2: (
        "this is a torch.export archive (.pt2), which torch.load does not read",
        "load it with torch.export.load, or take its state dict out with `xcompat convert --weights`",
    ),
    ReasonCode.TRUNCATED: ("the file is cut short within its first bytes", "copy or download it again"),
    ReasonCode.PLAIN_PICKLE: (
        "this is a plain pickle, which torch.load refuses for its missing magic number",
        "read it with pickle.load, or make a checkpoint of it with `xcompat convert`",
    ),
}


def may_be_checkpoint(source: Blob, formats: Iterable[Format]) -> bool:
    """Tell whether `source` starts like a file that torch loads. Only reading it can confirm that."""
    format = find_format(source, formats)
    return format is not None and not format.is_plain_pickle


def explained(code: ReasonCode) -> NotACheckpoint:
    """Build the error whose cause and fix are always the same for `code`."""
    return NotACheckpoint(code, *_EXPLAINED[code])


def unrecognised(head: bytes) -> NotACheckpoint:
    cause = "this is not a format that torch.load reads"
    for magic, what in _OTHERS.items():
        if head.startswith(magic):
            cause = f"this is {what}, not a torch checkpoint"
    fix = "name a file that torch.save or torch.jit.save wrote"
    return NotACheckpoint(ReasonCode.UNRECOGNIZED, cause, fix)


def without_checkpoint(what: str) -> NotACheckpoint:
    cause = f"this is {what} with no torch checkpoint in it"
    return NotACheckpoint(ReasonCode.UNRECOGNIZED, cause, "name a file that torch.save wrote")


def known_mistake(head: bytes) -> NotACheckpoint | None:
    """Return the error for a file that is often mistaken for a checkpoint, or whose start is damaged."""
    if any(start.startswith(head) for start in (*LEGACY_STARTS, b"PK\x03\x04", b"././@PaxHeader\0")):
        return explained(ReasonCode.TRUNCATED if head else ReasonCode.EMPTY)
    for magic, (name, tool) in _COMPRESSORS.items():
        if head.startswith(magic):
            return damage.wrapped(f"the file is compressed with {name}", f"unpack it with `{tool}`")
    harm = _damaged_start(head)
    if harm:
        return damage.corrupt(harm, fix=damage.FRESH_COPY)
    # ONNX is a protocol buffer: field 1 is a small version, and the next is a producer, domain or graph.
    if len(head) > 3 and head[0] == 0x08 and 0 < head[1] < 32 and head[2] in b"\x12\x1a\x22\x28\x32\x3a\x42":
        return explained(ReasonCode.ONNX)
    return _failed_download(head)


def _damaged_start(head: bytes) -> str:
    if head.startswith(tuple(start.replace(b"\n", b"\r\n") for start in LEGACY_STARTS)):
        return "its newlines were converted, as by a transfer in text mode or git's autocrlf"
    if head.startswith((b"\xef\xbf\xbd\x02\xef\xbf\xbd", b"\xc2\x80\x02\xc2\x8a")):
        return "it was decoded as text and saved again"
    for start in LEGACY_STARTS:
        if len(head) > len(start) and sum(a != b for a, b in zip(head, start)) == 1:
            return "its magic number is wrong"
    if b"/data.pkl" in head[30:300] and sum(a != b for a, b in zip(head, b"PK\x03\x04")) == 1:
        return "its zip signature is wrong"
    if len(head) == HEAD_BYTES and not any(head):
        return "it starts with zeros, as after a crash or an unfinished download"
    return ""


def count_newlines(source: Blob) -> tuple[int, int]:
    """Count the LFs and the CR LFs near the start. They show whether a transfer converted newlines."""
    head = source.read(0, _NEWLINE_SEARCH_BYTES)
    return head.count(b"\n"), head.count(b"\r\n")


def _failed_download(head: bytes) -> NotACheckpoint | None:
    is_utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = (head[2:].replace(b"\0", b"") if is_utf16 else head).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if text.startswith((b"version https://git-lfs", b"version https://hawser")):
        return explained(ReasonCode.LFS_POINTER)
    return explained(ReasonCode.WEB_PAGE) if text.startswith(_WEB_PAGE_STARTS) else None
