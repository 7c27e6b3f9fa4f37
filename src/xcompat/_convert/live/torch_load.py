"""Calls torch.load for `xcompat.load`, and tells what that call will do."""

from __future__ import annotations

import functools
import inspect
import os
import sys
from types import FrameType
from typing import Any, Callable, Iterator

from xcompat._convert.live.local_torch import config_value, load_takes, original
from xcompat.errors import UsageError
from xcompat.formats.io.blobs import Slice
from xcompat.formats.model.checkpoint import Checkpoint


def is_restricted(torch: Any, weights_only: bool | None, pickle_module: Any) -> bool:
    """Whether torch.load will use `weights_only`. This only guides the conversion: torch enforces it."""
    if not load_takes(torch, "weights_only"):
        if weights_only:
            raise UsageError(
                f"torch {torch.__version__} has no weights_only, and would run whatever the file names",
                "leave the argument out if you trust the file; `xcompat inspect` lists what it names",
            )
        return False
    if _is_set("TORCH_FORCE_WEIGHTS_ONLY_LOAD"):
        return True
    if weights_only is not None:
        return bool(weights_only)
    default = getattr(torch.serialization, "_default_to_weights_only", None)
    return bool(default and default(pickle_module)) and not _is_set("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "y", "yes", "true")


def can_map(torch: Any, checkpoint: Checkpoint) -> bool:
    """Whether `mmap=True` gives the right values. torch does not check that they are where it looks."""
    if checkpoint.format.is_legacy or any(type(one.data) is not Slice for one in checkpoint.storages):
        return False
    # With this setting torch predicts the offsets, which goes wrong for a file that was zipped again.
    if config_value(torch, "load", "calculate_storage_offsets") and ".format_version" in checkpoint.members:
        from xcompat.formats.containers.zip.writer import alignment_of

        return alignment_of(checkpoint) is not None
    return True


def accepts(function: Any, parameter: str) -> bool:
    """Whether `function` can be called with the keyword `parameter`."""
    try:
        inspect.signature(function, follow_wrapped=False).bind_partial(**{parameter: None})
    except (TypeError, ValueError):
        return False
    return True


def choose_loader(torch: Any, our_load: Callable[..., Any]) -> Any:
    """The function that `our_load` should hand the file to.

    That is `torch.load` as the program has set it up, so that a wrapper's defaults apply. But if
    `torch.load` called us, calling it again would loop, so torch's own function is used.
    """
    function = torch.load
    while isinstance(function, functools.partial):
        function = function.func
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    if function is our_load or any(frame.f_code is code for frame in _callers(torch)):
        return original(torch, "load")
    return torch.load


def call_loader(loader: Any, source: Any, options: dict[str, Any]) -> Any:
    """Call the result of `choose_loader`. `is_called_back` looks for this function on the stack."""
    return loader(source, **options)


def is_called_back(torch: Any) -> bool:
    """Whether xcompat.load called a wrapper of torch.load, which has now called xcompat.load in turn."""
    return any(frame.f_code is call_loader.__code__ for frame in _callers(torch))


def _callers(torch: Any) -> Iterator[FrameType]:
    """The stack's frames, up to any running torch.load. A load that a pickle starts is a separate call."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals is not vars(torch.serialization):
        yield frame
        frame = frame.f_back
