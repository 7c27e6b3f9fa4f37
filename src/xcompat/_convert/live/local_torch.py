"""Asks the running torch what it is and what it can load, and finds its own `load` and `save`.

Programs often wrap those two functions, or replace them with xcompat's.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import inspect
import io
import os
import re
import sys
from types import FrameType
from typing import Any, Callable, Iterable, Iterator

from xcompat._version import __version__
from xcompat.errors import TargetError, UsageError
from xcompat.evidence.basis import basis_of, measured_targets
from xcompat.evidence.model import Evidence
from xcompat.formats.containers.zip.writer import alignment_of
from xcompat.formats.io.blobs import Slice
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.registry import LEGACY
from xcompat.formats.writer import Layout, lay_out
from xcompat.targets.names import Target, local_target

_MOST_LIBRARIES = 40


class CompatibilityWarning(UserWarning):
    """A file was saved or loaded, but it is not known to meet everything that the caller asked for."""


def import_torch(caller: str) -> Any:
    try:
        import torch
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise UsageError(f"{caller} needs torch", "install torch; `xcompat convert` works without") from None
    return torch


def running_target(torch: Any, devices: Iterable[str], trusted: bool) -> Target | None:
    """The running torch as a target, or None on an unknown platform. `devices` are the file's device tags."""
    try:
        target = local_target()._replace(trusted=trusted)
    except TargetError:
        return None
    kinds = {tag.partition(":")[0] for tag in devices}
    return target._replace(
        cuda=gpu_count(torch) if "cuda" in kinds else 0, mps="mps" in kinds and has_mps(torch)
    )


def nearest_known(target: Target | None, evidence: Evidence) -> Target | None:
    """Return `target` if the evidence covers it, or the newest covered version if `target` is newer still."""
    if target is None or basis_of(target, evidence).kind:
        return target
    older = {known.version for known in measured_targets(evidence) if known.version < target.version}
    stand_ins = (target._replace(version=version) for version in sorted(older, reverse=True))
    return next((stand_in for stand_in in stand_ins if basis_of(stand_in, evidence).kind), None)


def measured_local(torch: Any, evidence: Evidence, devices: Iterable[str], trusted: bool) -> Target | None:
    """The running torch as a target, or None if the evidence does not cover it."""
    target = running_target(torch, devices, trusted)
    return target if target and basis_of(target, evidence).kind else None


def gpu_count(torch: Any) -> int:
    return int(torch.cuda.device_count()) if torch.cuda.is_available() else 0


def has_mps(torch: Any) -> bool:
    backend = getattr(torch.backends, "mps", None)
    return bool(backend and backend.is_available())


def writer_stamp(torch: Any) -> dict[str, str]:
    """The versions to record in a file that is saved here."""
    stamp = {
        "xcompat": __version__,
        "torch": str(torch.__version__),
        "python": ".".join(map(str, sys.version_info[:3])),
        "byteorder": sys.byteorder,
    }
    if "numpy" in sys.modules:
        stamp["numpy"] = str(sys.modules["numpy"].__version__)
    return stamp


def library_versions(modules: Iterable[str]) -> dict[str, str]:
    """Return the version of each library that one of these modules belongs to, for the same record."""
    packages = sorted({module.partition(".")[0] for module in modules} - {"torch", "numpy", "xcompat"})
    versions = {name: vars(sys.modules[name]).get("__version__") for name in packages if name in sys.modules}
    versions = {name: version or _distribution_version(name) for name, version in versions.items()}
    found = [
        (name, version)
        for name, version in versions.items()
        if re.fullmatch(r"[0-9][\w.+!-]{0,40}", str(version))
    ]
    return {
        name: str(version) for name, version in found[:_MOST_LIBRARIES] if name not in ("python", "byteorder")
    }


def _distribution_version(package: str) -> object:
    """A lazy module keeps `__version__` out of its dict, and some packages have only their metadata."""
    module = sys.modules[package]
    if "-packages" not in str(vars(module).get("__file__") or vars(module).get("__path__")):
        return None
    with contextlib.suppress(Exception):
        return getattr(module, "__version__", None) or importlib.import_module("importlib.metadata").version(
            package
        )
    return None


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


@functools.lru_cache(maxsize=None)
def reads_legacy(torch: Any, weights_only: bool | None) -> bool:
    """Whether torch.load accepts the legacy container. From 2.16 it does not with `weights_only`.

    None means this torch's default.
    """
    trial = b"".join(lay_out(Checkpoint(LEGACY), Layout(LEGACY), {}).pieces())
    options = load_options(torch, weights_only=weights_only, mmap=False)
    try:
        original(torch, "load")(io.BytesIO(trial), **options)
    except Exception:
        return False
    return True


def config_value(torch: Any, section: str, name: str) -> Any:
    """A value from torch.utils.serialization.config, or None on a torch that lacks it."""
    try:
        config = importlib.import_module(f"{torch.__name__}.utils.serialization.config")
    except ImportError:
        return None
    return getattr(getattr(config, section, None), name, None)


def can_map(torch: Any, checkpoint: Checkpoint) -> bool:
    """Whether `mmap=True` gives the right values. torch does not check that they are where it looks."""
    if checkpoint.format.fills_storages_late or any(
        type(one.data) is not Slice for one in checkpoint.storages
    ):
        return False
    # With this setting torch predicts the offsets, which goes wrong for a file that was zipped again.
    if config_value(torch, "load", "calculate_storage_offsets") and ".format_version" in checkpoint.members:
        return alignment_of(checkpoint) is not None
    return True


@functools.lru_cache(maxsize=None)
def original(torch: Any, name: str) -> Any:
    """The function `name` as torch.serialization defines it, whatever has been put in its place."""
    namespace = vars(torch.serialization)
    for function in (namespace[name], getattr(torch, name)):
        if getattr(function, "__globals__", None) is namespace:
            return function
    # Both of its names were reassigned, so the function itself may be gone. It is defined again.
    try:
        module = ast.parse(inspect.getsource(torch.serialization))
    except OSError:
        return inspect.unwrap(namespace[name])
    module.body = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == name]
    defined: dict[str, Any] = {}
    exec(compile(module, namespace["__file__"], "exec"), namespace, defined)
    return defined.get(name, namespace[name])


def load_takes(torch: Any, parameter: str) -> bool:
    """Whether this version of torch has `parameter`. A wrapper's signature does not show that."""
    return parameter in inspect.signature(original(torch, "load")).parameters


def load_options(torch: Any, **options: Any) -> dict[str, Any]:
    """Keep the options that are not None, and that this version of torch.load has."""
    return {name: value for name, value in options.items() if value is not None and load_takes(torch, name)}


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
