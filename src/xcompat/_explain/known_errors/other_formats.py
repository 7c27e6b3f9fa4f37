"""Errors from safetensors files, shards, .pt2 archives, distributed checkpoints and DTensors."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import KnownError
from xcompat.advice.remedies import CHECK, CONVERT
from xcompat.reason_codes import ReasonCode

_AGAIN = f"copy or download it again; to see what is wrong with it: {CHECK}"
_EXPORT_AGAIN = "export the model again, with a torch that `xcompat recommend --targets TARGETS` names"
_GATHER = "join the files of all its ranks: xcompat convert FOLDER OUT.pt"
_JOIN = "load it with the torch that saved it, or join it: xcompat convert FOLDER OUT.pt"

KNOWN_ERRORS = (
    KnownError(
        ReasonCode.EXPORT_FORMAT,
        r"invalid literal for int\(\) with base 10: b'\d{1,3}\.\d{1,3}'",
        "If torch.export.load raised this, the .pt2 archive comes from a newer torch than this one.",
        "export the model again, with a torch that `xcompat recommend --targets TARGETS` names",
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"metadata ?incomplete ?buffer|incomplete metadata, file not fully covered|invalid ?header ?length"
        r"|header ?too ?small",
        "The safetensors file is not as long as its header says: it is cut short, or has extra bytes.",
        _AGAIN,
    ),
    KnownError(
        ReasonCode.CORRUPT,
        r"header ?too ?large",
        "The file is not safetensors: it is probably a Git LFS pointer, a web page or a torch.save file.",
        f"to see what it is: {CHECK}",
    ),
    KnownError(
        ReasonCode.MISSING_DTYPE,
        r"dtype not understood|unknown variant `\w{1,20}`, expected one of `bool`",
        "The safetensors file has a dtype that this release of the library cannot give to torch.",
        f"upgrade safetensors, or save the tensor in another dtype; to see which tensor it is: {CHECK}",
    ),
    KnownError(
        ReasonCode.CORRUPT,
        r"error while deserializing header|invalid ?header ?deserialization",
        "The header of the safetensors file is damaged, or has a dtype that is newer than the library.",
        f"to tell which: {CHECK}",
    ),
    KnownError(
        ReasonCode.SAFETENSORS,
        r"module 'torch' has no attribute 'frombuffer'",
        "This torch is too old for safetensors, which needs torch.frombuffer.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.EXPORT_FORMAT,
        r"does not match our current (?:schema|archive) version|saved file has incorrect length",
        "The .pt2 archive follows a schema that this torch does not read.",
        _EXPORT_AGAIN,
    ),
    KnownError(
        ReasonCode.EXPORT_FORMAT,
        r"there is no item named 'version' in the archive|no module named 'torch\.export'",
        "The .pt2 archive comes from a newer torch than this one, which does not read its layout.",
        _EXPORT_AGAIN,
    ),
    KnownError(
        ReasonCode.EXPORT_SCHEMA,
        r"failed deserializing node|ran into an error when deserializing the saved file|treespec_namedtuple_f"
        r"|input spec name \w{1,80} does not match node name",
        "This torch cannot rebuild the exported program: it lacks an operator or a field of it.",
        f"{_EXPORT_AGAIN}; to see what it lacks: {CHECK}",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"torch\.distributed\.tensor`{0,2} must be imported",
        "The file holds a DTensor, which weights_only allows only once its package has been imported.",
        "import torch.distributed.tensor before loading it",
    ),
    KnownError(
        ReasonCode.DTENSOR,
        r"'(?:devicemesh|dtensorspec|_meshlayout)' object has no attribute|can't get attribute 'dtensor'"
        r"|torch\.distributed\.(?:_?tensor|_mesh_layout|device_mesh)\b|initialized in dtensorspec",
        "The file holds a DTensor from another torch. Its classes change from release to release.",
        _GATHER,
    ),
    KnownError(
        ReasonCode.MISSING_FILE,
        r"no such file or directory: '[^']{0,300}\.metadata'",
        "The distributed checkpoint has no .metadata: its save did not finish, or it has metadata for each "
        "rank, which this torch may be too old for.",
        f"to tell which, check its folder: {CHECK}",
    ),
    KnownError(
        ReasonCode.DISTRIBUTED_FORMAT,
        r"torch\.distributed\.checkpoint(?:\.metadata)?'|metadata is none",
        "This torch cannot read the metadata of the distributed checkpoint, which another version wrote.",
        f"{_JOIN}; to see the cause, check its folder: {CHECK}",
    ),
)
