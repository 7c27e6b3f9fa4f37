"""`xcompat.save`, a drop-in for torch.save that writes files for other versions of torch, and `saver`."""

from __future__ import annotations

import functools
import os
import pickle
import warnings
from typing import IO, Any, Callable

from xcompat._convert.live import local_torch
from xcompat._convert.live.from_live_object import capture
from xcompat._convert.live.local_torch import CompatibilityWarning
from xcompat._convert.live.save_plan import likely_container, plan_save, require_possible
from xcompat._convert.output import is_path, write_planned_file, write_to
from xcompat._util.files import is_device
from xcompat.errors import XcompatError
from xcompat.formats.containers.legacy.format import LEGACY
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.model.gc_pause import collector_paused
from xcompat.settings import EvidenceSource, Names, Path, Settings, resolve

KEPT_SUFFIX = ".local"


def save(
    obj: object,
    f: str | os.PathLike[str] | IO[bytes],
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
    _disable_byteorder_record: bool = False,
    *,
    targets: Names = None,
    strict: bool = False,
    allow_loss: bool = False,
    evidence: EvidenceSource = None,
    provides: Names = None,
    config: Path | None = None,
    optimizer: str | None = None,
) -> None:
    """Save `obj` so that plain `torch.load` reads it on each of `targets`. `obj` is never changed.

    The requested container and protocol are used if the targets read them. If no file satisfies the targets,
    a file that the running torch reads is written, with a `CompatibilityWarning`. With `strict`, that file is
    written beside `f` as `NAME.local` instead, and `Refused` is raised.
    """
    settings = functools.lru_cache(None)(
        lambda: resolve(targets, evidence=evidence, provides=provides, config=config, optimizer=optimizer)
    )
    _save(
        obj, f, pickle_module, pickle_protocol, _use_new_zipfile_serialization, settings, strict, allow_loss
    )


def saver(
    targets: Names = None,
    *,
    strict: bool = False,
    allow_loss: bool = False,
    evidence: EvidenceSource = None,
    provides: Names = None,
    config: Path | None = None,
    optimizer: str | None = None,
) -> Callable[..., None]:
    """Resolve the targets now, and return a function that saves for them. It can be pickled.

    Raises `TargetError` for targets that are missing or misspelled, and `Refused` if no one file could give
    them all even a float tensor. The function takes the arguments of torch.save, `strict` and `allow_loss`.
    """
    settings = resolve(targets, evidence=evidence, provides=provides, config=config, optimizer=optimizer)
    for remark in require_possible(settings):
        warnings.warn(remark, CompatibilityWarning, stacklevel=2)
    source = settings.config.evidence if evidence is None else evidence
    return functools.partial(_Saver(source, settings), strict=strict, allow_loss=allow_loss)


class _Saver:
    """`save` with its settings resolved. A later change of the config or the working folder has no effect."""

    def __init__(self, source: EvidenceSource, settings: Settings) -> None:
        self._source, self._settings = source, settings

    def __call__(
        self,
        obj: object,
        f: str | os.PathLike[str] | IO[bytes],
        pickle_module: Any = pickle,
        pickle_protocol: int = 2,
        _use_new_zipfile_serialization: bool = True,
        _disable_byteorder_record: bool = False,
        *,
        strict: bool,
        allow_loss: bool,
    ) -> None:
        as_zip = _use_new_zipfile_serialization
        _save(obj, f, pickle_module, pickle_protocol, as_zip, lambda: self._settings, strict, allow_loss)

    def __reduce__(self) -> tuple[Any, ...]:
        # The evidence is large, so another process reads it again from its source.
        return _unpickled, (list(map(str, self._settings.targets)), self._source, self._settings.provides)


def _unpickled(targets: Names, source: EvidenceSource, provides: Names) -> _Saver:
    return _Saver(source, resolve(targets, evidence=source, provides=provides))


def _save(
    obj: object,
    f: Any,
    pickle_module: Any,
    protocol: int,
    as_zip: bool,
    settings: Callable[[], Settings],
    strict: bool,
    allow_loss: bool,
) -> None:
    """Save `obj`. An error in `settings` is reported only once the checkpoint is safe."""
    torch = local_torch.import_torch("xcompat.save")
    path = os.fsdecode(f) if is_path(f) else None
    subject, wanted = path or "the checkpoint", ZIP if as_zip else LEGACY
    # Writing can take minutes, so the job's other threads get their collector back before that.
    with collector_paused():
        captured = capture(torch, obj, pickle_module, protocol, likely_container(settings, wanted))
        plan = plan_save(torch, captured, wanted, settings, subject, strict, allow_loss)
        del captured
    found = {"for this torch only": plan.problem, "with a wrong name": _misnamed(path)}
    problems = [(problem, how) for how, problem in found.items() if problem]
    kept = path + KEPT_SUFFIX if strict and problems and path and not is_device(path) else None

    def save_with_torch(stream: IO[bytes]) -> None:
        from xcompat._convert.live.streams import ErrorDelayingStream

        # Use torch's default container: some versions misread the files that the legacy flag makes.
        with ErrorDelayingStream(stream) as guarded:
            local_torch.original(torch, "save")(obj, guarded, pickle_module, protocol)

    if plan.file is None:
        notes = write_to(kept or path or f, save_with_torch)
    else:
        notes = write_planned_file(plan.file, kept or path or f, may_overwrite=True, is_live=True)
    if strict and problems:
        raise _refused(*problems[0], kept)
    reports = [f"{subject} was saved {how}: {problem}" for problem, how in problems]
    # Warn only after writing, since a filter can turn a warning into an error.
    for remark in (*reports, *plan.remarks, *notes):
        warnings.warn(remark, CompatibilityWarning, stacklevel=3)


def _misnamed(path: str | None) -> XcompatError | None:
    """Loaders choose safetensors by a file's name, and then cannot open what torch.save writes."""
    if path is None or not path.lower().endswith(".safetensors"):
        return None
    cause = "it is a torch.save file, and its name makes loaders take it for safetensors"
    return XcompatError(cause, "name it .pt, or save it with safetensors.torch.save_file")


def _refused(problem: XcompatError, how: str, kept: str | None) -> XcompatError:
    from xcompat._convert.results import Refused

    where = f"kept as {kept}" if kept else "written"
    error = Refused(f"the checkpoint was {where}, {how}: {problem.cause}", problem.fix)
    if isinstance(problem, Refused):
        error.verdicts, error.losses, error.groups = problem.verdicts, problem.losses, problem.groups
    error.kept = kept
    return error
