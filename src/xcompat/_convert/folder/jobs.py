"""Decides what the targets and the user's options ask of each artifact in a folder."""

from __future__ import annotations

import collections
from typing import Callable, Iterator, Mapping, NamedTuple, Sequence

from xcompat._convert.one_model import Input
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._convert.request import SAFETENSORS_OUTPUT, Request
from xcompat._convert.results import Refused
from xcompat._util.text import inline
from xcompat.engine.findings import Answer
from xcompat.formats.folders import names
from xcompat.formats.folders.artifact import Artifact, Spread
from xcompat.formats.folders.release import Release
from xcompat.formats.folders.renaming import may_have_shards, new_names
from xcompat.formats.io import paths
from xcompat.formats.model.state_dicts import is_state_dict
from xcompat.formats.registry import BY_NAME
from xcompat.results import FileResult


class Job(NamedTuple):
    """One artifact to convert."""

    artifact: Artifact
    name: str
    """The output's name, if that is one file."""
    request: Request


def jobs_for(
    release: Release, checked: Mapping[str, FileResult], request: Request, opened: Callable[[Artifact], Input]
) -> tuple[list[Job], list[str]]:
    """Return the conversions to make, and a note for each option that some checkpoints cannot follow.

    Whatever has no job is copied. Raises `Refused` if no checkpoint can follow an option.
    """
    files = {
        artifact: [checked[path] for path in artifact.tensor_files]
        for artifact in release.artifacts()
        if all(path in checked for path in artifact.tensor_files)
    }
    requests = {
        artifact: _request_for(release, artifact, own, request, opened) for artifact, own in files.items()
    }
    notes = list(_unfollowed(request, requests, release.trees[0].top))
    whole = {
        artifact for artifact, own in requests.items() if _is_rewritten_whole(artifact, files[artifact], own)
    }
    formats = {
        artifact: own.to_safetensors
        for artifact, own in requests.items()
        if artifact.spread is not Spread.DISTRIBUTED
    }
    renamed = new_names(release, formats, whole)
    jobs = []
    for artifact, own in requests.items():
        if artifact in renamed:
            if (
                artifact.spread is Spread.SHARDS
                and not own.max_shard_size
                and may_have_shards(release, artifact, own.to_safetensors)
            ):
                own = own._replace(max_shard_size=max(map(paths.size, artifact.tensor_files)))
            jobs.append(Job(artifact, renamed[artifact], own))
        else:
            jobs += _in_their_places(release, files[artifact], own)
    return jobs, notes


def _request_for(
    release: Release,
    artifact: Artifact,
    files: Sequence[FileResult],
    request: Request,
    opened: Callable[[Artifact], Input],
) -> Request:
    """Keep the options that this artifact can follow, and choose whether it is safetensors."""
    format = BY_NAME.get(files[0].kind or "")
    if format is None or format.is_exported:
        return Request(UserEdits(None, None, request.edits.byteorder))
    is_training_state = names.is_training_state(artifact.name)
    own = request._replace(weights=False if is_training_state else request.weights, max_shard_size=None)

    def is_weights() -> bool:
        if format.holds_only_tensors or artifact.spread is Spread.SHARDS or own.weights:
            return True
        return not is_training_state and is_state_dict(opened(artifact).checkpoint.root)

    if request.to_safetensors and not is_weights():
        own = own._replace(to=None)
    if (
        format.holds_only_tensors
        and not request.to
        and all(file.verdict is not Answer.FAILS for file in files)
    ):
        own = own._replace(to=SAFETENSORS_OUTPUT)
    if request.max_shard_size and may_have_shards(release, artifact, own.to_safetensors) and is_weights():
        own = own._replace(max_shard_size=request.max_shard_size)
    return own


def _is_rewritten_whole(artifact: Artifact, files: Sequence[FileResult], request: Request) -> bool:
    """Whether its files get other names or other keys, so that they cannot be converted one by one."""
    if artifact.spread is Spread.DISTRIBUTED:
        return False
    was_safetensors = _is_safetensors(files[0])
    has_new_keys = request.edits.changes_names and (was_safetensors or artifact.spread is Spread.SHARDS)
    return request.to_safetensors != was_safetensors or bool(request.max_shard_size) or has_new_keys


def _in_their_places(release: Release, files: Sequence[FileResult], request: Request) -> Iterator[Job]:
    """Yield a job for each file that needs one, under the name that it has."""
    for file in files:
        format = BY_NAME.get(file.kind or "")
        if format is None:  # Of a distributed checkpoint, only the metadata can be repaired.
            is_due = any(item.convertible for verdict in file.targets.values() for item in verdict.obstacles)
        else:
            is_due = bool(format.converts_to) and (request.is_an_edit or file.verdict is not Answer.OK)
        if is_due:
            alone = Artifact(file.path, (file.path,), loader=release.loader_of(file.path))
            yield Job(alone, alone.name, request)


def _is_safetensors(file: FileResult) -> bool:
    return file.kind in BY_NAME and BY_NAME[file.kind].holds_only_tensors


def _unfollowed(asked: Request, requests: Mapping[Artifact, Request], top: str) -> Iterator[str]:
    """Yield a note for each option that some checkpoints do not follow. Raise if none follows it."""
    by_option = collections.defaultdict(list)
    for artifact, own in requests.items():
        for option, scope in _dropped_options(asked, artifact, own):
            by_option[option, scope].append(paths.relative(artifact.path, top))
    for (option, scope), found in by_option.items():
        if len(found) == len(requests):
            listed = ", ".join(found[:8])
            cause = f"{option} applies to no checkpoint in {top}, which has {listed}: it is for {scope}"
            raise Refused(inline(cause), f"leave out {option}, or convert one checkpoint by itself")
        yield f"{option} does not apply to {', '.join(found)}"


def _dropped_options(asked: Request, artifact: Artifact, own: Request) -> Iterator[tuple[str, str]]:
    """Yield each option that an artifact does not follow, with the files that such an option is for."""
    if asked.to and own.to is not asked.to:
        yield (
            f"--to {asked.to.name}",
            "state dicts" if asked.to_safetensors else "torch.save files and safetensors",
        )
    if own.weights != asked.weights:
        yield "--weights", "the torch.save files of models"
    if own.plain != asked.plain:
        yield "--plain", "torch.save files"
    if own.edits.changes_names != asked.edits.changes_names:
        yield "--rename" if asked.edits.renames else "--strip-prefix", "torch.save files and safetensors"
    if asked.max_shard_size and not own.max_shard_size:
        is_small = artifact.spread is Spread.ONE_FILE and paths.size(artifact.path) <= asked.max_shard_size
        if not is_small:
            yield "--max-shard-size", "the models of transformers, and the safetensors of diffusers"
