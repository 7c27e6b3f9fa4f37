"""`xcompat.load`: a drop-in for torch.load that also reads files from other versions of torch.

It runs the code in the file's pickle exactly where torch.load would, given the same arguments.
"""

from __future__ import annotations

import contextlib
import os
import sys
import warnings
from typing import IO, Any, Callable

from xcompat._convert.live import local_torch
from xcompat._convert.live.load_errors import as_torch_raises
from xcompat._convert.live.local_torch import CompatibilityWarning, call_loader, load_takes
from xcompat._convert.live.streams import as_stream
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.planner import byteorder_doubt, lacks_byteorder, plan_file, refusal
from xcompat._convert.plan.user_edits import Prefixes, Renames, UserEdits
from xcompat._convert.results import Change, describe
from xcompat.engine.findings import CHANGES_OF_MEANING
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.formats.checksums import verify_structure, verifying
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.pickle.writer import LOWEST_PROTOCOL
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import ZIP, format_of
from xcompat.formats.writer import Layout, lay_out, planned_copy, reread
from xcompat.reason_codes import ReasonCode
from xcompat.settings import EvidenceSource, Names, Path, resolve
from xcompat.targets.names import Target

# torch.load itself raises an error for these. The process may have removed the cause, with add_safe_globals
# or by defining the name, and the evidence cannot know that.
_TORCH_DECIDES = frozenset({ReasonCode.WEIGHTS_ONLY, ReasonCode.MISSING_GLOBAL})
# torch.load reads such a file, and the caller may know how to use it, so this only gives a warning.
_ONLY_WARNED = frozenset({ReasonCode.UNUSABLE_STATE})
# A torch that is newer than the evidence may have learnt to read anything, but not what an old file meant.
_A_NEWER_TORCH_DECIDES = frozenset(ReasonCode).difference(CHANGES_OF_MEANING)
_warned_of: set[str] = set()
_ANY_GPU = 1 << 16
_NO_BYTEORDER = "the zip states no byte order, and is read as little-endian unless byteorder= says big"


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
    user_edits = UserEdits(rename, strip_prefix, byteorder)
    is_restricted = local_torch.is_restricted(torch, weights_only, pickle_module)
    options = local_torch.load_options(
        torch, map_location=map_location, pickle_module=pickle_module, weights_only=weights_only, mmap=mmap
    )
    options.update(pickle_load_args)
    if local_torch.is_called_back(torch):
        return local_torch.original(torch, "load")(f, **options)
    loader = local_torch.choose_loader(torch, load)
    path = os.fspath(f) if isinstance(f, (str, os.PathLike)) else None
    if path is not None:
        os.stat(path)  # Callers catch the FileNotFoundError that torch.load raises.
    rewind = _rewinder(f)
    try:
        checkpoint = open_checkpoint(f, plain_pickles=True)
    except UsageError as error:
        raise as_torch_raises(error, f) from error.__cause__
    except (LimitError, NotACheckpoint) as error:
        rewind(0)
        if user_edits.changes_names:
            raise as_torch_raises(error, f) from None
        return _load_unchecked(error, loader, f, options)

    with checkpoint:
        verify_structure(checkpoint)
        settings = resolve(
            evidence=evidence, provides=provides, config=config, optimizer=optimizer, needs_targets=False
        )
        goal = _local_goal(torch, checkpoint, Goal.of(settings, allow_loss), is_restricted, options)
        with reading_large_graph():
            planned, remarks = _prepare(checkpoint, goal, user_edits, is_restricted, pickle_load_args)
            planned = _avoid_legacy(torch, checkpoint, planned, is_restricted)
        for remark in remarks:
            warnings.warn(remark, CompatibilityWarning, stacklevel=2)
        planned = _avoid_unsafe_mmap(torch, checkpoint, planned, loader, options)
        if checksums is None:
            checksums = not options.get("mmap") and str(map_location) != "meta"
        # A file object has one position, which torch and the checksums cannot share.
        with verifying(checkpoint, meanwhile=bool(path)) if checksums else contextlib.nullcontext():
            rewind(0)
            source = as_stream(planned) if planned is not None else path or f
            # Newer torches take TorchScript in torch.load itself, or have no torch.jit.load at all.
            if checkpoint.format.is_scripted and not load_takes(torch, "weights_only"):
                loaded = torch.jit.load(source, map_location=options.get("map_location"))
            else:
                loaded = call_loader(loader, source, options)
        rewind(checkpoint.end)
    return loaded


def _load_unchecked(error: LimitError | NotACheckpoint, loader: Any, f: Any, options: dict[str, Any]) -> Any:
    """Let torch load a file that xcompat could not open, if torch may succeed. Otherwise raise `error`."""
    if isinstance(error, LimitError):
        loaded = call_loader(loader, f, options)
        remark = f"it was loaded unchecked: {error.cause}"
        warnings.warn(remark, CompatibilityWarning, stacklevel=3)
        return loaded
    is_named_safetensors = isinstance(f, (str, os.PathLike)) and str(f).endswith(".safetensors")
    if error.code != ReasonCode.SAFETENSORS or not is_named_safetensors:
        raise as_torch_raises(error, f) from None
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
    if (planned is None and local_torch.can_map(torch, checkpoint)) or not load_takes(torch, "mmap"):
        return planned
    if options.get("mmap") or local_torch.accepts(loader, "mmap"):
        options["mmap"] = False
    elif planned is None and checkpoint.format.has_members and not checkpoint.format.is_scripted:
        return planned_copy(checkpoint)  # torch cannot map a stream.
    return planned


def _avoid_legacy(
    torch: Any, checkpoint: Checkpoint, planned: PlannedFile | None, is_restricted: bool
) -> PlannedFile | None:
    """Return `planned`, or the same content as a zip if torch would otherwise refuse its container."""
    container = checkpoint.format if planned is None else format_of(planned)
    if not (container and container.is_deprecated) or local_torch.reads_legacy(torch, is_restricted):
        return planned
    legacy = checkpoint if planned is None else reread(planned)
    return lay_out(legacy, Layout(ZIP, max(legacy.protocol, LOWEST_PROTOCOL)), {})


def _rewinder(f: Any) -> Callable[[int], object]:
    """Return a function that seeks in `f`, relative to its present position. For a path it does nothing."""
    try:
        start = f.tell()
    except (AttributeError, OSError):
        return lambda offset: None
    return lambda offset: f.seek(start + offset)


def _local_goal(
    torch: Any, checkpoint: Checkpoint, goal: Goal, is_restricted: bool, options: dict[str, Any]
) -> Goal:
    """Make the running torch the goal's target.

    The newest known build stands in for a torch that is newer than the evidence. Where none can stand in, no
    rule runs, and absent devices are mapped to the CPU in `options` instead.
    """
    tags = {storage.device for part in (checkpoint, *checkpoint.nested) for storage in part.storages}
    devices = ("cuda", "mps") if checkpoint.format.is_scripted else tags
    running = local_torch.running_target(torch, devices, trusted=not is_restricted)
    target = local_torch.nearest_known(running, goal.evidence)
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
    tolerated = _TORCH_DECIDES | _ONLY_WARNED if is_covered else _A_NEWER_TORCH_DECIDES
    return goal._replace(targets=(target,) if target else (), tolerated=tolerated)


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


def _prepare(
    checkpoint: Checkpoint,
    goal: Goal,
    user_edits: UserEdits,
    is_restricted: bool,
    pickle_args: dict[str, Any],
) -> tuple[PlannedFile | None, list[str]]:
    """Return the converted file, or None if it needs no conversion, and the warnings to give."""
    user_edits.state_byteorder(checkpoint)
    edits, remarks = user_edits.apply(checkpoint)[0], []
    if pickle_args.get("encoding", "utf-8") != "utf-8":
        goal = goal._replace(tolerated=goal.tolerated | {ReasonCode.PYTHON2_STRING})
    verdicts = goal.judge(checkpoint)
    doubt = byteorder_doubt(verdicts)
    if doubt:
        remarks.append(f"{describe(doubt)}; they are read as they are, unless byteorder= says otherwise")
        checkpoint.byteorder = checkpoint.byteorder or sys.byteorder
        verdicts = goal.judge(checkpoint)
    elif sys.byteorder == "big" and lacks_byteorder(checkpoint):
        remarks.append(_NO_BYTEORDER)
    # The evidence covers only builds whose default is `weights_only`, but a caller can ask for it on others.
    has_wrong_protocol = is_restricted and checkpoint.protocol != LOWEST_PROTOCOL
    # torch reads a tar only from the start of a real file, so a tar is always rewritten.
    if checkpoint.format.is_obsolete or (has_wrong_protocol and not checkpoint.format.is_scripted):
        checkpoint.protocol = LOWEST_PROTOCOL
        edits.append(Change(ReasonCode.WEIGHTS_ONLY, "it reads only protocol 2, in a zip or legacy file"))
    plan = plan_file(checkpoint, goal, verdicts, edits)
    if not plan.satisfies(goal):
        raise refusal(checkpoint.name or "the checkpoint", plan, goal)
    # These come from the file as it was, because a rewritten file no longer shows that it was never filled.
    unusable = [
        item for verdict in verdicts.values() for item in verdict.obstacles if item.code in _ONLY_WARNED
    ]
    remarks += dict.fromkeys(f"{describe(item)}\n  fix: {item.way_out}" for item in (*unusable, *plan.risks))
    if plan.losses:
        remarks.append("\n  ".join(["it was loaded with loss", *map(str, plan.losses)]))
    return plan.file if plan.layout else None, remarks
