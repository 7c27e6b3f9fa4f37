"""`xcompat.load`: a drop-in for torch.load that also reads files from other versions of torch.

It runs the code in the file's pickle exactly where torch.load would, given the same arguments.
"""

from __future__ import annotations

import contextlib
import os
import sys
import warnings
from typing import IO, TYPE_CHECKING, Any, Callable

from xcompat._convert.live import local_torch, torch_load
from xcompat._convert.live.local_torch import CompatibilityWarning, load_takes
from xcompat._convert.live.torch_load import call_loader
from xcompat.errors import LimitError, NotACheckpoint, UsageError, XcompatError
from xcompat.evidence.model import Evidence
from xcompat.formats.checksums import verify_structure, verifying
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode
from xcompat.rules.registry import judge
from xcompat.settings import EvidenceSource, Names, Path, resolve
from xcompat.targets.names import Target

if TYPE_CHECKING:
    from xcompat._convert.plan.user_edits import Prefixes, Renames, UserEdits
    from xcompat.formats.io.planned_file import PlannedFile

_warned_of: set[str] = set()
_ANY_GPU = 1 << 16
_RESTRICTED_PROTOCOL = 2


def load(
    f: str | os.PathLike[str] | IO[bytes],
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    allow_loss: bool = False,
    rename: Renames = None,
    strip_prefix: Prefixes = None,
    byteorder: str | None = None,
    checksums: bool | None = None,
    evidence: EvidenceSource = None,
    provides: Names = None,
    config: Path | None = None,
    optimizer: str | None = None,
    **pickle_load_args: Any,
) -> Any:
    """Load `f`, and convert it in memory if the running torch would not read it correctly.

    Raises `NotACheckpoint` for a damaged file, and `Refused` for one that would load with another meaning.
    Tensors' CRCs are verified unless `checksums` is False, or is None and `mmap` is on.
    """
    torch = local_torch.import_torch("xcompat.load")
    user_edits = _user_edits(rename, strip_prefix, byteorder)
    is_restricted = torch_load.is_restricted(torch, weights_only, pickle_module)
    options = local_torch.load_options(
        torch, map_location=map_location, pickle_module=pickle_module, weights_only=weights_only, mmap=mmap
    )
    options.update(pickle_load_args)
    if torch_load.is_called_back(torch):
        return local_torch.original(torch, "load")(f, **options)
    loader = torch_load.choose_loader(torch, load)
    path = os.fspath(f) if isinstance(f, (str, os.PathLike)) else None
    if path is not None:
        os.stat(path)  # Callers catch the FileNotFoundError that torch.load raises.
    rewind = _rewinder(f)
    try:
        checkpoint = open_checkpoint(f, plain_pickles=True)
    except UsageError as error:
        raise _as_torch_raises(error, f) from error.__cause__
    except (LimitError, NotACheckpoint) as error:
        rewind(0)
        if user_edits and user_edits.changes_names:
            raise _as_torch_raises(error, f) from None
        return _load_unchecked(error, loader, f, options)

    with checkpoint:
        verify_structure(checkpoint)
        settings = resolve(
            evidence=evidence, provides=provides, config=config, optimizer=optimizer, needs_targets=False
        )
        target, is_covered = _local_target(torch, checkpoint, settings.evidence, is_restricted, options)
        settings = settings._replace(targets=(target,) if target else ())
        verdicts = None
        if not user_edits:
            order, provided = checkpoint.byteorder, settings.provides
            verdicts = judge(
                checkpoint, settings.targets, settings.evidence, provides=provided, byteorder=order
            )
        is_fine = verdicts is not None and not any(verdict.obstacles for verdict in verdicts.values())
        planned: PlannedFile | None = None
        remarks: list[str] = []
        if not (is_fine and _takes_container(torch, checkpoint, is_restricted)):
            from xcompat._convert.live import load_repairs

            goal = load_repairs.goal_for(settings, allow_loss, is_covered, pickle_load_args)
            planned, remarks = load_repairs.plan_load(
                torch, checkpoint, goal, user_edits, verdicts, is_restricted
            )
        for remark in remarks:
            warnings.warn(remark, CompatibilityWarning, stacklevel=2)
        planned = _avoid_unsafe_mmap(torch, checkpoint, planned, loader, options)
        if checksums is None:
            checksums = not options.get("mmap") and str(map_location) != "meta"
        # A file object has one position, which torch and the checksums cannot share.
        with verifying(checkpoint, meanwhile=bool(path)) if checksums else contextlib.nullcontext():
            rewind(0)
            source = path or f if planned is None else _as_stream(planned)
            # Newer torches take TorchScript in torch.load itself, or have no torch.jit.load at all.
            if checkpoint.format.is_scripted and not load_takes(torch, "weights_only"):
                loaded = torch.jit.load(source, map_location=options.get("map_location"))
            else:
                loaded = call_loader(loader, source, options)
        rewind(checkpoint.end)
    return loaded


def _user_edits(rename: Renames, strip_prefix: Prefixes, byteorder: str | None) -> UserEdits | None:
    if rename is None and strip_prefix is None and byteorder is None:
        return None
    from xcompat._convert.plan.user_edits import UserEdits

    return UserEdits(rename, strip_prefix, byteorder)


def _takes_container(torch: Any, checkpoint: Checkpoint, is_restricted: bool) -> bool:
    """Whether torch.load takes the file's container and protocol, with the options of this call."""
    format = checkpoint.format
    if format.is_plain_pickle or format.is_obsolete or sys.byteorder == "big":
        return False
    if is_restricted and checkpoint.protocol != _RESTRICTED_PROTOCOL:
        return False
    return not format.is_legacy or local_torch.reads_legacy(torch, is_restricted)


def _as_stream(planned: PlannedFile) -> IO[bytes]:
    from xcompat.formats.io.blob_stream import as_stream

    return as_stream(planned)


def _as_torch_raises(error: XcompatError, f: Any) -> XcompatError:
    from xcompat._convert.live.load_errors import as_torch_raises

    return as_torch_raises(error, f)


def _load_unchecked(error: LimitError | NotACheckpoint, loader: Any, f: Any, options: dict[str, Any]) -> Any:
    """Let torch load a file that xcompat could not open, if torch may succeed. Otherwise raise `error`."""
    if isinstance(error, LimitError):
        loaded = call_loader(loader, f, options)
        remark = f"it was loaded unchecked: {error.cause}"
        warnings.warn(remark, CompatibilityWarning, stacklevel=3)
        return loaded
    is_named_safetensors = isinstance(f, (str, os.PathLike)) and str(f).endswith(".safetensors")
    if error.code != ReasonCode.SAFETENSORS or not is_named_safetensors:
        raise _as_torch_raises(error, f) from None
    # The newest torches hand such a path to the safetensors package.
    try:
        return call_loader(loader, f, options)
    except Exception as failure:
        raise error from failure


def _avoid_unsafe_mmap(
    torch: Any, checkpoint: Checkpoint, planned: PlannedFile | None, loader: Any, options: dict[str, Any]
) -> PlannedFile | None:
    """Keep torch from mapping a file that it would misread: set `mmap=False`, or else load it from a stream.

    This is done even if the caller did not ask for `mmap`, since torch's config or a wrapper may turn it on.
    """
    if (planned is None and torch_load.can_map(torch, checkpoint)) or not load_takes(torch, "mmap"):
        return planned
    if options.get("mmap") or torch_load.accepts(loader, "mmap"):
        options["mmap"] = False
    elif planned is None and checkpoint.format.has_members and not checkpoint.format.is_scripted:
        from xcompat.formats.writer import planned_copy

        return planned_copy(checkpoint)  # torch cannot map a stream.
    return planned


def _rewinder(f: Any) -> Callable[[int], object]:
    """Return a function that seeks in `f`, relative to its present position. For a path it does nothing."""
    try:
        start = f.tell()
    except (AttributeError, OSError):
        return lambda offset: None
    return lambda offset: f.seek(start + offset)


def _local_target(
    torch: Any, checkpoint: Checkpoint, evidence: Evidence, is_restricted: bool, options: dict[str, Any]
) -> tuple[Target | None, bool]:
    """Return the target that the file is judged for, and whether that is the running torch itself.

    The newest known build stands in for a torch that is newer than the evidence. Where none can stand in, no
    rule runs, and absent devices are mapped to the CPU in `options` instead.
    """
    tags = {storage.device for part in (checkpoint, *checkpoint.nested) for storage in part.storages}
    devices = ("cuda", "mps") if checkpoint.format.is_scripted else tags
    running = local_torch.running_target(torch, devices, trusted=not is_restricted)
    target = local_torch.nearest_known(running, evidence)
    is_covered = target is not None and target == running
    if not is_covered:
        _warn_of_unmeasured(torch, target)
    mapping = options.get("map_location")
    if isinstance(mapping, dict) or (target is None and mapping is None):
        absent = {tag: "cpu" for tag in tags if _is_absent(torch, tag)}
        if absent:
            options["map_location"] = {**absent, **(mapping or {})}
    # Leave the device tags to `map_location`, unless the file has nested checkpoints, which ignore it.
    if target is not None and mapping is not None and not checkpoint.nested:
        target = target._replace(cuda=_ANY_GPU, mps=True)
    return target, is_covered


def _warn_of_unmeasured(torch: Any, stand_in: Target | None) -> None:
    """Say, once in a process, that the evidence does not cover the running torch."""
    result = (
        f"repairs files as for {stand_in.bare}" if stand_in else "repairs nothing but devices and containers"
    )
    remark = (
        f"the evidence does not cover torch {torch.__version__} on this machine, so xcompat.load {result}; "
        "upgrade xcompat, or pass evidence= that measures this torch"
    )
    if remark not in _warned_of:
        _warned_of.add(remark)
        warnings.warn(remark, CompatibilityWarning, stacklevel=4)


def _is_absent(torch: Any, tag: str) -> bool:
    kind, _, index = tag.partition(":")
    if kind == "cuda":
        return (int(index) if index.isdecimal() else 0) >= local_torch.gpu_count(torch)
    return kind == "mps" and not local_torch.has_mps(torch)
