"""Converts a whole folder: the files that need it are converted, and the others are copied."""

from __future__ import annotations

import contextlib
import os
import re
from typing import Iterator

from xcompat._check.check_file import DISTRIBUTED_KIND, FileChecker
from xcompat._check.discovery import find_files
from xcompat._check.files import check_files
from xcompat._check.results import FileResult
from xcompat._convert.distributed_metadata import convert_metadata
from xcompat._convert.one_model import convert_model
from xcompat._convert.plan.goal import Goal
from xcompat._convert.request import Request
from xcompat._convert.results import Conversion, Refused, combined, list_reasons
from xcompat._util.files import write_file
from xcompat._util.new_folder import new_folder
from xcompat._util.text import inline
from xcompat.config import load_config
from xcompat.engine.findings import Answer, Severity
from xcompat.errors import CannotConvert, NotACheckpoint, UsageError
from xcompat.formats.folders import shards
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source
from xcompat.formats.loaders import Loader
from xcompat.formats.model.state_dicts import is_state_dict
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import BY_NAME, SAFETENSORS
from xcompat.targets.names import parse_target

# The names that from_pretrained looks for, with each format.
_STEMS = {
    "pytorch_model": "model",
    "diffusion_pytorch_model": "diffusion_pytorch_model",
    "adapter_model": "adapter_model",
}


def convert_folder(
    source: str, destination: str, goal: Goal, request: Request, quick: bool = False
) -> Conversion:
    """Write the folder `destination`, with the same layout as `source`. `quick` skips the CRCs."""
    inner, outer = os.path.realpath(destination), os.path.realpath(source)
    if not paths.is_url(source) and os.path.commonpath([inner, outer]) == outer:
        raise UsageError(
            f"{destination} lies in the folder that is being converted", "name a new folder beside it"
        )
    found = list(find_files([source]))
    checked = _checked(source, goal, request, quick)
    release = Release(found, [source])
    results: list[Conversion] = []
    with contextlib.nullcontext(destination) if request.dry_run else new_folder(destination) as draft:
        rest = dict.fromkeys(found)
        for path, members, name, own in _jobs(release, checked, goal, request):
            output = os.path.join(draft, os.path.dirname(_relative(path, source)), name)
            for member in members:
                del rest[member]
            if any(
                paths.join(os.path.dirname(path), other) in rest for other in (name, shards.index_name(name))
            ):
                results.append(_noted(f"{_relative(path, source)} is left out, as {name} is there already"))
                continue
            if not request.dry_run:
                os.makedirs(os.path.dirname(output), exist_ok=True)
            loader = (
                Loader.TRUSTED
                if checked[members[-1]].loader == Loader.TRUSTED.label
                else release.loader_of(path)
            )
            results.append(
                _placed(_converted(path, output, goal._replace(loader=loader), own), _relative(path, source))
            )
        for path in [path for path in rest if _is_repairable_metadata(checked.get(path))]:
            del rest[path]
            name, loader = _relative(path, source), release.loader_of(path)
            if not request.dry_run:
                os.makedirs(os.path.dirname(os.path.join(draft, name)), exist_ok=True)
            done = convert_metadata(
                path, os.path.join(draft, name), goal._replace(loader=loader), request.dry_run
            )
            results.append(_placed(done, name))
        for path in rest:
            results.append(_placed(_unchanged(path, checked.get(path), goal), _relative(path, source)))
        for path in () if request.dry_run else rest:
            _copy(path, os.path.join(draft, _relative(path, source)))
        for folder, _, _ in () if request.dry_run or paths.is_url(source) else os.walk(source):
            if not os.listdir(folder) and ".git" not in folder.split(os.sep):
                os.makedirs(os.path.join(draft, _relative(folder, source)), exist_ok=True)
    files = () if request.dry_run else tuple(find_files([destination]))
    return combined(results, goal.open_ranges)._replace(container="folder", protocol=None, files=files)


def _checked(source: str, goal: Goal, request: Request, quick: bool) -> dict[str, FileResult]:
    """Check the folder. A damaged or missing file stops the conversion before anything is written."""
    targets = goal.targets or (parse_target(next(iter(goal.evidence.environments))),)
    checker = FileChecker(targets, goal.evidence, goal.provides, request.edits.byteorder, quick)
    files = check_files(checker, [source], (), load_config())[0]
    for file in files:
        reason = file.targets[str(targets[0])].reasons[:1]
        if file.kind is None:
            raise NotACheckpoint(reason[0].code, inline(f"{file.path}: {reason[0].message}"), reason[0].fix)
    return {file.path: file if goal.targets else file._replace(targets={}) for file in files}


def _jobs(
    release: Release, checked: dict[str, FileResult], goal: Goal, request: Request
) -> Iterator[tuple[str, list[str], str, Request]]:
    """Yield what to convert: its path, all its files, the output's name, and the request for it."""
    groups = {index: [index, *shards.indexed(index, ())] for index in sorted(release.indexes)}
    groups = {index: members for index, members in groups.items() if set(members[1:]) <= checked.keys()}
    sharded = {member for members in groups.values() for member in members}
    for path, members in {**groups, **{path: [path] for path in checked if path not in sharded}}.items():
        files = [checked[member] for member in members if member in checked]
        format = BY_NAME.get(files[0].kind or "")
        if format is None or not (format.converts_to or format is SAFETENSORS):
            continue
        is_safetensors, fails = format is SAFETENSORS, any(file.verdict is Answer.FAILS for file in files)
        is_weights = is_safetensors or path in groups or _holds_only_weights(path)
        to = request.to if is_weights or request.to is not SAFETENSORS else None
        own = request._replace(to=None if format.is_scripted else to, max_shard_size=None)
        if not is_weights and (format.is_scripted or files[0].loader != "torch.load"):
            own = own._replace(weights=False, plain=request.plain and not format.is_scripted)
        becomes_safetensors = to is SAFETENSORS or (is_safetensors and not to and not fails)
        is_resharded = is_weights and request.max_shard_size
        if (
            becomes_safetensors != is_safetensors
            or is_resharded
            or (is_safetensors and request.edits.changes_names)
        ):
            # diffusers does not look for pickled shards, so its weights become one file.
            can_be_shards = becomes_safetensors or shards.DIFFUSERS_STEM not in os.path.basename(path)
            largest = (
                max(paths.size(file.path) for file in files) if path in groups and can_be_shards else None
            )
            own = own._replace(
                to=SAFETENSORS if becomes_safetensors else to,
                max_shard_size=request.max_shard_size or largest,
            )
            yield path, members, _renamed(path, is_safetensors, becomes_safetensors), own
        elif not is_safetensors and (own.is_an_edit or any(file.verdict is not Answer.OK for file in files)):
            if path in groups and request.edits.changes_names:
                largest = max(paths.size(file.path) for file in files)
                yield path, members, _renamed(path, False, False), own._replace(max_shard_size=largest)
            else:
                yield from ((file.path, [file.path], os.path.basename(file.path), own) for file in files)


def _is_repairable_metadata(file: FileResult | None) -> bool:
    """Of a distributed checkpoint's files, only the metadata can have a reason that is convertible."""
    verdicts = file.targets.values() if file and file.kind == DISTRIBUTED_KIND else ()
    return any(reason.convertible for verdict in verdicts for reason in verdict.obstacles)


def _holds_only_weights(path: str) -> bool:
    with open_checkpoint(path) as checkpoint:
        return is_state_dict(checkpoint.root) and not re.match(r"rng_state", os.path.basename(path))


def _renamed(path: str, was_safetensors: bool, is_safetensors: bool) -> str:
    """Name the weights in their new format. A variant such as `.fp16` stays before the suffix."""
    name = re.sub(r"(\.\w+)\.index(\.[\w-]+)?\.json$", r"\2\1", os.path.basename(path))
    if was_safetensors == is_safetensors:
        return name
    stem, dot, variant = os.path.splitext(name)[0].partition(".")
    stems = _STEMS if is_safetensors else {new: old for old, new in _STEMS.items()}
    suffix = ".safetensors" if is_safetensors else ".bin" if stem in stems else ".pt"
    return f"{stems.get(stem, stem)}{dot}{variant}{suffix}"


def _converted(path: str, output: str, goal: Goal, request: Request) -> Conversion:
    try:
        return convert_model(path, output, goal, request)
    except (CannotConvert, UsageError) as error:
        if path not in error.cause:
            error.cause = f"{inline(path)}: {error.cause}"
        raise


def _unchanged(path: str, file: FileResult | None, goal: Goal) -> Conversion:
    """Describe a file that is copied. Raises `Refused` if it fails on a target, and nothing can repair it."""
    verdicts = dict(file.targets) if file else {}
    if file and file.verdict is Answer.FAILS:
        lines = [
            f"{path} cannot be converted for {', '.join(verdicts)}",
            *list_reasons(verdicts, Severity.FAILS),
        ]
        error = Refused(
            "\n".join(map(inline, lines)), "take it out of the folder, or list it under `skip` in the config"
        )
        error.verdicts = verdicts
        raise error
    return Conversion(True, "", None, paths.size(path) if paths.exists(path) else 0, verdicts)


def _noted(note: str) -> Conversion:
    return Conversion(False, "", None, 0, {}, notes=(note,))


def _placed(result: Conversion, name: str) -> Conversion:
    """Put a file's name before the places in its result."""
    verdicts = {}
    for target, verdict in result.verdicts.items():
        reasons = tuple(item._replace(place=name + item.place) for item in verdict.reasons)
        verdicts[target] = verdict._replace(reasons=reasons)
    changes = tuple(change._replace(place=name + change.place) for change in result.changes)
    return result._replace(verdicts=verdicts, changes=changes)


def _relative(path: str, source: str) -> str:
    return path[len(source.rstrip("/" + os.sep)) :].lstrip("/" + os.sep)


def _copy(path: str, output: str) -> None:
    os.makedirs(os.path.dirname(output), exist_ok=True)
    blob, stream = open_source(path)
    with stream or contextlib.nullcontext():
        write_file(output, lambda copy: copy.writelines(blob.chunks()))
    if stream and os.access(path, os.X_OK):
        os.chmod(output, os.stat(output).st_mode | 0o111)
