"""Asks the running torch what it is and what it can load, and finds its own `load` and `save`.

Programs often wrap those two functions, or replace them with xcompat's.
"""

from __future__ import annotations

import ast
import functools
import importlib
import inspect
import io
from typing import Any, Iterable

from xcompat.errors import TargetError, UsageError
from xcompat.evidence.basis import basis_of, measured_targets
from xcompat.evidence.model import Evidence
from xcompat.targets.names import Target, local_target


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


@functools.lru_cache(maxsize=None)
def reads_legacy(torch: Any, weights_only: bool | None) -> bool:
    """Whether torch.load accepts the legacy container. From 2.16 it does not with `weights_only`.

    None means this torch's default.
    """
    from xcompat.formats.containers.legacy.header import header, pickle_of

    trial = header({}) + pickle_of(None) + pickle_of([])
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
