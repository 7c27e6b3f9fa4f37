"""Errors from an intact file that is refused for its container, protocol, devices or `weights_only`."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import STATE_DICT, KnownError
from xcompat.advice.remedies import CHECK, CONVERT, LOAD_LEGACY, TRUST
from xcompat.reason_codes import ReasonCode

_TRUST = f"{TRUST}, since that lets it run code"

KNOWN_ERRORS = (
    KnownError(
        ReasonCode.LEGACY_CONTAINER,
        r"mmap can only be used with files saved with",
        "The file is in the legacy container, and only a zip can be mapped into memory.",
        "xcompat convert FILE mappable.pt --to zip",
    ),
    KnownError(
        ReasonCode.ZIP_CONTAINER,
        r"is a zip archive",
        "The file is in the zip container, and this torch reads only the legacy one.",
        f"{CONVERT} (a TorchScript file needs torch.jit.load)",
    ),
    KnownError(
        ReasonCode.CONTAINER_VERSION,
        r"version (\d{1,4}), but the maximum supported version for reading is (\d{1,4})",
        "The file's zip container has version {0}, and this torch reads up to version {1}.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.CONTAINER_VERSION,
        r"<= kmaxsupportedfileformatversion|maximum supported version for reading",
        "The file's zip container is of a newer version than this torch reads.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.PICKLE_PROTOCOL,
        r"unsupported pickle protocol:? (\d{1,3})",
        "The file uses pickle protocol {0}, which the reader's Python lacks.",
        f"{CONVERT}, or save without pickle_protocol",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"(?:unsupported global: |(?=global \S{1,200} was not an allowed))global (\S{1,200})",
        "torch.load is restricted by weights_only, and {0} is not on its allow-list.",
        f"{_TRUST}; or allow it with torch.serialization.add_safe_globals; or {STATE_DICT}; "
        f"for a numpy value or a class of torch, try {CONVERT}",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"unsupported operand \d{1,3}\b",
        "torch.load is restricted by weights_only, whose loader lacks that opcode. Usually the file was "
        "saved with another pickle_protocol than 2.",
        f"{CONVERT}; or {_TRUST}",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"cannot use `{0,2}weights_only=true`{0,2} with files saved in the legacy \.tar format",
        "The file is in torch's old tar container, which the weights_only loader refuses.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"checkpoint that is not in the zipfile format",
        "The file is not a zip. From torch 2.16, the weights_only loader refuses the legacy and tar "
        "containers, and says the same of a file that is not a checkpoint.",
        f"{CONVERT}, or {LOAD_LEGACY}; or {_TRUST}",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"cannot use `{0,2}weights_only=true`{0,2} with torchscript",
        "The file is TorchScript, which the weights_only loader refuses.",
        "load it with torch.jit.load, if you trust it",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"weights only load failed|weightsunpickler error",
        "torch.load is restricted by weights_only, and the file holds more than tensors and plain "
        "containers.",
        f"{_TRUST}; to see what is refused: {CHECK}",
    ),
    KnownError(
        ReasonCode.DEVICE_TAG,
        r"deserialize object on (\w{1,12}) device (\d{1,4}) "
        r"but torch\.\w{1,12}\.device_count\(\) is (\d{1,4})",
        "The tensors were saved from {0} device {1}, and this machine has {2} such devices.",
        f"pass map_location='cpu' to torch.load, or {CONVERT}",
    ),
    KnownError(
        ReasonCode.DEVICE_TAG,
        r"deserialize object on an? \w{1,12} device|"
        r"restore data location of \S{1,60} \(tagged with",
        "The tensors were saved from a device that this machine or this torch build lacks.",
        f"pass map_location='cpu' to torch.load, or {CONVERT}",
    ),
    KnownError(
        ReasonCode.DEVICE_TAG,
        r"not (?:compiled with cuda enabled|linked with support for \w{1,12} devices)|"
        r"with arguments from the '(?:cuda|xla|mps)(?:tensorid)?' backend|storage device not recognized|"
        r"cannot initialize cuda without",
        "The file asks for a device that this torch build lacks.",
        f"pass map_location='cpu' when loading, or {CONVERT}",
    ),
    KnownError(
        ReasonCode.PYTHON2_STRING,
        r"'(?:ascii|utf-8)' codec can't decode byte 0x\w\w",
        "If torch.load raised this, Python 2 wrote the file, and its strings hold bytes that are not text.",
        f"pass encoding='latin1' to torch.load, or {CONVERT}",
        only_in_torch=True,
    ),
    KnownError(
        ReasonCode.PATH_CLASS,
        r"cannot instantiate '?((?:posix|windows)path)'? on your system",
        "The file holds a {0}, which this operating system cannot make.",
        f"{CONVERT}, with a target such as windows-2.4 for Windows; or save paths as strings",
    ),
    KnownError(
        ReasonCode.UNWRITABLE,
        r"can't (?:pickle|get) local object|can't pickle <function <lambda>|cannot pickle '",
        "The save failed: the object holds something that pickle cannot store, such as a lambda or an open "
        "file.",
        f"define the function at the top of a module, or {STATE_DICT}",
    ),
    KnownError(
        ReasonCode.TRUNCATED,
        r"pytorchstreamwriter failed writing|unexpected pos \d{1,20} vs \d{1,20}",
        "The save failed part of the way through, mostly because the disk or the quota is full.",
        "free some space and save again: the file that was left is incomplete",
    ),
)
