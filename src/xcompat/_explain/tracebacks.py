"""Reads the frames of a pasted traceback, to find whose code raised the error."""

from __future__ import annotations

import re
from typing import NamedTuple, Sequence

from xcompat._explain.known_errors.known_error import WEIGHTS, Explanation
from xcompat.advice.remedies import CONVERT
from xcompat.reason_codes import ReasonCode

# Python's own form, and the two that IPython has had.
_FRAME = re.compile(
    r'File "([^"]{1,500})", line \d{1,9}, in (\S{1,200})'
    r"|File (\S{1,500}\.py):\d{1,9}, in ([\w.]{1,200})"
    r"|^(\S{1,500}\.py) in (\w{1,200})\("
)
_STANDARD_LIBRARY = (
    r"(?i)/lib/(?:python3[\d.]{0,4}/)?(?:pickle|tarfile|zipfile|copy|copyreg|json|importlib)\b|^/<"
)
_TORCH_FILES = r"/torch/|^/(?:serialization|_utils|_tensor)\.py$"
_LOADS_PICKLE = ("__setstate__", "load", "_load", "_legacy_load", "loads")


class Frame(NamedTuple):
    """One call in a traceback."""

    package: str
    """The installed package that holds the code. It is empty for the user's own code."""
    file: str
    function: str


def parse_frame(line: str) -> Frame | None:
    """Return the frame on this line, unless it has none or belongs to Python itself."""
    match = _FRAME.search(line) if " in " in line else None
    if not match:
        return None
    path, function = filter(None, match.groups())
    path = "/" + path.replace("\\", "/")
    installed = re.search(r"/(?:site|dist)-packages/(\w{1,100})", path)
    if not installed and re.search(_STANDARD_LIBRARY, path):
        return None
    package = installed[1] if installed else ""
    if not installed and re.search(_TORCH_FILES, path):
        package = "torch"
    return Frame(package, path.rpartition("/")[2], function.rpartition(".")[2])


def foreign_origin(frames: Sequence[Frame]) -> Frame | None:
    """Return the frame that raised the error, if it is not in torch."""
    return frames[-1] if frames and frames[-1].package != "torch" else None


def from_origin(message: str, frames: Sequence[Frame]) -> Explanation | None:
    """Explain an error that another library raised while something was being loaded."""
    origin = foreign_origin(frames)
    if origin is None:
        return None
    name = origin.package or origin.file
    functions = {frame.function for frame in frames}
    if origin.file == "configuration_auto.py" and "KeyError" in message:
        cause = "This transformers is older than the architecture that config.json names."
        return Explanation(ReasonCode.LIBRARY_ERROR, message, cause, "upgrade transformers")
    if "from_pretrained" in functions and origin.package:
        cause = f"{name} raised this while it loaded a model folder, which another version may have written."
        fix = "to see what this environment lacks: xcompat check FOLDER --targets env:PATH"
        return Explanation(ReasonCode.LIBRARY_ERROR, message, cause, fix)
    is_unpickling = any(frame.package == "torch" and frame.function in _LOADS_PICKLE for frame in frames)
    if not is_unpickling and "__setstate__" not in functions:
        return None
    cause = (
        f"{name} raised this in {origin.function}, while it rebuilt one of its objects from the file. "
        f"The usual cause is that another version of {name} wrote the file."
    )
    fix = f"use the version of {name} that the writer had, or take the weights out: {WEIGHTS}"
    return Explanation(ReasonCode.LIBRARY_ERROR, message, cause, fix)


def with_library_fix(known: Explanation, frames: Sequence[Frame]) -> Explanation:
    """Withdraw the advice to convert if a library met the error with no call of torch on the way."""
    packages = [frame.package for frame in frames if frame.package]
    if not packages or "torch" in packages or CONVERT not in known.fix:
        return known
    fix = f"{packages[0]} read this without torch.load, so use the writer's versions of the libraries"
    return known._replace(fix=fix)
