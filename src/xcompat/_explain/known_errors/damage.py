"""Errors from a file that is damaged or is not a checkpoint."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import KnownError
from xcompat._explain.operands import NOT_OPCODES
from xcompat.advice.remedies import CHECK, CONVERT
from xcompat.reason_codes import ReasonCode

_AGAIN = f"copy or download it again; to see what is wrong with it: {CHECK}"


def _first_byte(*characters: str) -> str:
    """Match an unexpected byte: pickle prints it as a character, the `weights_only` loader as a number."""
    keys = "|".join(f"[{c}]" if c.isprintable() else rf"\\x{ord(c):02x}" for c in characters)
    numbers = "|".join(str(ord(c)) for c in characters)
    return rf"invalid load key,? '?(?:{keys})(?:'|$)|unsupported operand (?:{numbers})\b"


KNOWN_ERRORS = (
    KnownError(
        ReasonCode.LFS_POINTER,
        _first_byte("v"),
        "The file is a Git LFS pointer: a few lines of text that stand in for the checkpoint.",
        "git lfs install && git lfs pull",
    ),
    KnownError(
        ReasonCode.WEB_PAGE,
        _first_byte("<"),
        "The file is a web page, such as a login, error or preview page that was saved by a download.",
        "download the raw file (on Hugging Face, /resolve/ in place of /blob/), with curl -fL",
    ),
    KnownError(
        ReasonCode.WRAPPED,
        _first_byte("\x1f"),
        "The file is gzipped, and torch.load does not unpack it.",
        "gunzip < FILE > model.pt",
    ),
    KnownError(
        ReasonCode.ONNX,
        _first_byte("\x08"),
        "The file starts as an ONNX model does, and torch.load does not read those.",
        f"load it with onnx or onnxruntime; to be sure of its kind: {CHECK}",
    ),
    KnownError(
        ReasonCode.WRAPPED,
        r"file in archive is not in a subdirectory",
        "The file is a .pt2 archive, or an ordinary zip, perhaps with the checkpoint inside it.",
        f"load a .pt2 with torch.export.load, and unzip any other zip; to tell which it is: {CHECK}",
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"file not found: \S{0,200}data\.pkl|failed locating file data\.pkl",
        "The zip has no pickle in it: a save failed while pickling, or it is another kind of archive, "
        "such as a .pt2, which torch.export.load reads.",
        f"to see what it holds: {CHECK}; if the job that saved it failed, save again",
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"failed finding central directory|failed reading zip archive: not a zip archive",
        "The file is cut short: the index at the end of the zip is missing. torch.jit.load and libtorch "
        "also say this of a file that is not a zip at all, such as a legacy checkpoint or a flatbuffer.",
        f"copy or download it again; to see how much is missing: {CHECK}",
    ),
    KnownError(
        ReasonCode.ZIP_LAYOUT,
        r"failed locating file data/|file not found: \S{0,200}/(?:data|tensors)/|"
        r"failed closing reader .{0,200}?: file not found",
        "The zip lacks a tensor where this torch looks for it. torch 1.4 keeps tensors in another folder "
        "than later versions do; between other versions, the file is damaged.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.CORRUPT,
        r"invalid header or archive is corrupted|failed reading (?:zip archive|file \S{0,200}): ",
        "The zip is damaged, for example by a transfer in text mode.",
        _AGAIN,
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"unexpected eof, expected \d{1,20} more bytes|storage has wrong (?:byte )?size",
        "The tensor bytes of a legacy file are not as long as it says. It is cut short or damaged, unless "
        "the reader is big-endian: torch 1.13 on s390x says this of intact files, its own included.",
        f"to tell which: {CHECK}",
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"pickle data was truncated|unpack requires a buffer of",
        "The file ends in the middle of its pickle.",
        _AGAIN,
    ),
    KnownError(
        ReasonCode.EMPTY,
        r"ran out of input|eoferror:?(?: |$)(?!eof when)|"
        r"ord\(\) expected a character, but string of length 0",
        "The file is empty or ends early, or an open file was loaded without going back to its start.",
        f"call f.seek(0) before loading from a buffer; for a file on disk: {CHECK}",
    ),
    KnownError(
        ReasonCode.PLAIN_PICKLE,
        r"invalid magic number; corrupt file",
        "The file is a pickle that torch.save did not write.",
        "load it with pickle.load if you trust it, then save the result with torch.save",
    ),
    KnownError(
        ReasonCode.CORRUPT,
        r"filename 'storages' not found",
        "torch took the file for its old tar format, but it is another tar archive or starts with zeros.",
        f"unpack it if it is an archive (tar tf FILE lists it); otherwise {_AGAIN}",
    ),
    KnownError(
        ReasonCode.UNRECOGNIZED,
        # The `weights_only` loader also says "unsupported operand" for valid opcodes. See loading.py.
        rf"invalid load key|unsupported operand (?:{NOT_OPCODES})\b",
        "The file has no pickle where torch expects one: it is damaged, or of another format such as "
        "safetensors or the text of a server's error.",
        f"to see what it is: {CHECK}",
    ),
)
