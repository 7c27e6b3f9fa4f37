"""`xcompat.convert`: rewrites a file or a folder, without torch and without running anything in it."""

from __future__ import annotations

import contextlib
import errno
import os
from typing import IO, Any, Iterable, Sequence

from xcompat._convert.folder.leaving_out import NOTHING, left_out
from xcompat._convert.one_model import Output, plan_model, read_input, verifying
from xcompat._convert.output import Progress, is_path, write_planned_file
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.user_edits import Prefixes, Renames, UserEdits
from xcompat._convert.request import Request, allowed_codes, output_format, shard_size
from xcompat._convert.results import Conversion
from xcompat._util.nesting import lies_in
from xcompat._util.permissions import mode_for
from xcompat._util.text import inline
from xcompat._util.write_errors import storage_error
from xcompat.errors import UsageError
from xcompat.formats.folders import names
from xcompat.formats.folders.artifact import Artifact, artifact_at, may_hold_tensors, sharded_in
from xcompat.formats.folders.parts import Listings
from xcompat.formats.folders.release import loader_of, misnamed
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Source
from xcompat.formats.io.planned_file import PlannedFile
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.judging import matching
from xcompat.settings import EvidenceSource, Names, Path, Settings, resolve

_LISTED = 8


def convert(
    src: Source,
    dst: str | os.PathLike[str] | IO[bytes],
    targets: Names = None,
    *,
    allow_loss: bool = False,
    salvage: bool = False,
    rename: Renames = None,
    strip_prefix: Prefixes = None,
    byteorder: str | None = None,
    dry_run: bool = False,
    evidence: EvidenceSource = None,
    provides: Names = None,
    progress: Progress | None = None,
    to: str | None = None,
    weights: str | bool | None = False,
    plain: bool = False,
    max_shard_size: int | str | None = None,
    allow: str | Iterable[str] | None = None,
    optimizer: str | None = None,
    config: Path | None = None,
    exclude: str | Iterable[str] = (),
    writer: str | None = None,
    verify: bool = False,
) -> Conversion:
    """Write `src` to `dst` so that its loader reads it on each of `targets`.

    `to` chooses the format. `weights` keeps only the state dict: True, or its place if there are several.
    `plain` keeps only what `weights_only` accepts. `allow` names the losses to accept, by their codes.
    `exclude` has globs for the files of a folder to leave out. `writer` names the environment that wrote
    a model folder. `verify` also runs such a model, with any code that it names, and compares its outputs.

    Raises `Refused` if no output satisfies the targets, and `NotACheckpoint` if `src` is damaged. If `dst` is
    a path, it appears whole or not at all. Targets are optional if another option asks for a change.
    """
    destination = os.fsdecode(dst) if is_path(dst) else None  # type: ignore[arg-type]
    source = os.fsdecode(src) if isinstance(src, (str, os.PathLike)) else ""
    request = Request(
        UserEdits(rename, strip_prefix, byteorder),
        output_format(to, destination),
        weights or weights == "",
        plain,
        shard_size(max_shard_size),
        salvage,
        dry_run,
        progress,
    )
    with paths.reading(), contextlib.ExitStack() as stack, reading_large_graph():
        is_folder = bool(source) and paths.is_folder(source)
        to_folder = destination is not None and _names_a_folder(destination)
        # A sharded checkpoint stays as it is only where its folder is repaired, with no other form asked for.
        is_joined = not to_folder or request.weights or request.to or request.max_shard_size
        sharded = sharded_in(source) if is_folder and is_joined else None
        if is_folder and not (to_folder or sharded):
            # No targets would help a folder that holds no one model, so that comes first.
            artifact_at(source)
        settings = resolve(
            targets,
            evidence=evidence,
            provides=provides,
            config=config,
            optimizer=optimizer,
            byteorder=byteorder,
            exclude=exclude,
            writer=writer,
            verify=verify,
            needs_targets=not (request.is_an_edit or sharded or names.is_safetensors_name(source)),
        )
        goal = Goal.of(settings, allow_loss)._replace(allowed=allowed_codes(allow) | request.accepted)
        if destination and paths.is_url(destination):
            raise UsageError(
                f"cannot write to the URL {destination}", "write to a local path, and upload that"
            )
        if destination and is_folder and to_folder and not sharded:
            from xcompat._convert.folder.converting import convert_folder

            return convert_folder(source, destination, settings, goal, request, stack)
        if settings.exclude:
            raise UsageError("--exclude applies only where a folder becomes a folder", "leave it out")
        model = sharded or (artifact_at(source) if source else src)
        if not (is_folder and isinstance(model, Artifact)):
            return _convert_model(model, destination or dst, settings, goal, request, stack)
        _require_folder_kept(source, model, destination)
        rest = _rest_of(source, model, goal, needs_consent=to_folder and not request.weights)
        into = os.path.join(destination, "") if destination and to_folder else destination
        result = _convert_model(model, into or dst, settings, goal, request, stack)
        return result._replace(changes=(*result.changes, *rest.changes), notes=(*result.notes, *rest.notes))


def _require_folder_kept(folder: str, model: Artifact, destination: str | None) -> None:
    """Refuse to write a folder's model over another of its files."""
    if destination is None or paths.is_url(folder) or not os.path.isfile(destination):
        return
    is_inside = lies_in(destination, folder) or lies_in(os.path.dirname(destination), folder)
    if is_inside and not any(
        os.path.samefile(destination, path) for path in model.files if os.path.exists(path)
    ):
        cause = f"the output would replace {destination}, which is another file of its input {folder}"
        raise UsageError(cause, "write it to another name")


def _rest_of(folder: str, model: Artifact, goal: Goal, needs_consent: bool) -> Conversion:
    """Name what a folder holds besides the one model that is taken from it.

    Whoever asks for a folder, and not for its weights alone, expects all of it. Other weights then stay
    behind only with consent.
    """
    own = {paths.relative(path, folder) for path in model.files}
    entered = set(map(os.path.dirname, own)) if model.spread.cuts_tensors else set()
    beside = (
        os.path.join(inner, name)
        for inner in {"", *entered}
        for name in paths.names_in(paths.join(folder, inner) if inner else folder)
    )
    others = sorted(set(beside) - own - entered)
    if not others:
        return NOTHING
    listed = ", ".join(others[:_LISTED]) + (" and more" if others[_LISTED:] else "")
    notes = (inline(f"these are not part of the model's weights, and are not copied: {listed}"),)
    weights = [name for name in others if needs_consent and may_hold_tensors(paths.join(folder, name))]
    message = "it lies beside the checkpoint that is joined"
    return left_out(weights, message, "name a file as the output", goal)._replace(notes=notes)


def _names_a_folder(path: str) -> bool:
    """Whether a folder is to become a folder, and not one file of its weights."""
    return os.path.isdir(path) or path.endswith(("/", os.sep)) or not names.suggests_tensors(path)


def _convert_model(
    src: Source | Artifact,
    dst: Any,
    settings: Settings,
    goal: Goal,
    request: Request,
    stack: contextlib.ExitStack,
) -> Conversion:
    """Convert one model to `dst`, which is a file object, a file's path, or a folder for its files."""
    folder, name = _destination(dst, request)
    inputs: Sequence[Any] = src.files if isinstance(src, Artifact) else [src]
    if name:
        # The output is judged as `check` will judge it, where it will lie.
        path = dst if folder is None else os.path.join(folder, name)
        is_trusted = matching(settings.config.trusted, [path], settings)
        loader = loader_of(path, Listings(), is_trusted)
        goal = goal if loader.is_distributed else goal._replace(loader=loader)
        _require_fitting_name(name, request)
        if folder is None and not os.path.exists(os.path.dirname(dst) or os.curdir):
            missing = FileNotFoundError(errno.ENOENT, "its folder does not exist")
            raise storage_error(dst, missing, "make that folder first")
    subject = paths.shown(src.path) if isinstance(src, Artifact) else "the checkpoint"
    source = read_input(src, subject, request, stack)
    output = plan_model(source, name, goal, request)
    if folder is None:
        _require_input_kept(inputs, dst, output)
        written: tuple[str, ...] = ()
    else:
        written = tuple(os.path.join(folder, name) for name in output.files)
    if request.dry_run:
        return output.result._replace(files=written)
    notes = []
    with verifying(source, output):
        if folder is None:
            (planned,) = output.files.values()
            assert isinstance(planned, PlannedFile)
            mode = mode_for(inputs, os.path.dirname(dst)) if name else 0
            notes = write_planned_file(planned, dst, request.progress, close_input=stack.close, mode=mode)
        else:
            from xcompat._convert.folder.writing import write_shards

            write_shards(output.files, name, folder, mode_for(inputs, folder), request.progress)
    return output.result._replace(files=written, notes=(*notes, *output.result.notes))


def _destination(dst: Any, request: Request) -> tuple[str | None, str]:
    """Return the folder for the output, or None if `dst` is all of it, and the name of its weights."""
    if not isinstance(dst, str):
        if request.max_shard_size:
            raise UsageError("shards cannot go into one file object", "name a folder")
        return None, ""
    is_folder = dst.endswith(("/", os.sep)) or os.path.isdir(dst)
    if (is_folder and (request.to or request.weights)) or (request.max_shard_size and _names_a_folder(dst)):
        return dst, names.Role(names.TRANSFORMERS).name(request.to_safetensors)
    folder, name = os.path.split(dst)
    return folder if request.max_shard_size else None, name


def _require_fitting_name(name: str, request: Request) -> None:
    if name.lower().endswith(".pt2") and (request.to or request.reshapes):
        raise UsageError(
            f"loaders would take {name} for an exported program",
            f"name it {names.with_suffix(names.stem_of(name), request.to_safetensors)}",
        )
    if request.to and misnamed(name, request.to.name, request.to_safetensors):
        raise UsageError(
            f"loaders would take {name} for another kind of file than {request.to.name}",
            f"name it {names.in_format(name, request.to_safetensors)}",
        )


def _require_input_kept(inputs: Sequence[Any], dst: Any, output: Output) -> None:
    """Refuse to write over an input, unless the output holds all that it does."""
    written = _status(dst)
    for one in inputs if written else ():
        read = _status(one)
        if read and written and os.path.samestat(read, written) and (output.omits or len(inputs) > 1):
            why = output.omits or "it is only one part of the input"
            name = dst if isinstance(dst, str) else "the file"
            raise UsageError(
                f"the output would replace its input {name} and lose data: {why}", "write it to another name"
            )


def _status(file: Any) -> os.stat_result | None:
    """Return the status of a path or an open file, or None if it is not a file on a disk."""
    try:
        return os.stat(file) if isinstance(file, str) else os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
