"""Gives weights that change their format or their shards the names that their loaders look for."""

from __future__ import annotations

import collections
import itertools
from typing import Collection, Iterator, Mapping

from xcompat.errors import CannotConvert
from xcompat.formats.folders import model_folders, names
from xcompat.formats.folders.artifact import Artifact, Spread
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths


def may_have_shards(release: Release, artifact: Artifact, is_safetensors: bool) -> bool:
    """Whether the loader of these weights would find them as shards with an index, in this format."""
    role = names.role_of(artifact.name)
    if role is None:
        return artifact.spread is Spread.SHARDS
    if role.number or not (role.family.has_shards if is_safetensors else role.family.has_pickled_shards):
        return False
    return artifact.spread is Spread.SHARDS or model_folders.reads_shards(
        paths.folder_of(artifact.path), release.listings
    )


def new_names(
    release: Release, becomes_safetensors: Mapping[Artifact, bool], rewritten: Collection[Artifact]
) -> dict[Artifact, str]:
    """Name each artifact in `rewritten`, and any other that must make way. Shards are named as one file.

    `becomes_safetensors` has the format of every artifact's output. The model that a loader takes stays the
    one that it takes, and no name is given twice.
    """
    by_folder = collections.defaultdict(list)
    for artifact in becomes_safetensors:
        by_folder[paths.folder_of(artifact.path)].append(artifact)
    found: dict[Artifact, str] = {}
    for folder, artifacts in by_folder.items():
        if any(artifact in rewritten for artifact in artifacts):
            formats = {artifact: becomes_safetensors[artifact] for artifact in artifacts}
            found.update(_in_folder(release, folder, formats, rewritten))
    return found


def _in_folder(
    release: Release, folder: str, formats: Mapping[Artifact, bool], rewritten: Collection[Artifact]
) -> Iterator[tuple[Artifact, str]]:
    by_name = {paths.name_of(artifact.path): artifact for artifact in formats}
    fixed = model_folders.weights_in_config(folder, release.listings)
    # A name that is there now is not given to another file, so that no name changes what it stands for.
    taken = {names.whole_name(name).lower() for name in release.listings[folder]}
    roles = {names.role_of(name) for name in release.listings[folder]}
    others = []
    for name, artifact in by_name.items():
        is_safetensors = formats[artifact]
        if name == fixed and artifact in rewritten and not is_safetensors:
            raise CannotConvert(
                f"{artifact.path} must stay safetensors, as `transformers_weights` in the config names it",
                "remove that key, and give the file its usual name",
            )
        role = names.role_of(artifact.name)
        if role is None:
            others.append(artifact)
        elif _would_compete(artifact, by_name, formats, rewritten):
            unused = (role.unused(rank) for rank in itertools.count(len(artifact.preferred)))
            role = next(role for role in unused if role not in roles)
            roles.add(role)
            yield artifact, role.name(is_safetensors)
        elif artifact in rewritten:
            yield artifact, role.name(is_safetensors)
    for artifact in others:
        if artifact in rewritten:
            name = _free_name(artifact.name, formats[artifact], taken, roles)
            taken.add(name.lower())
            yield artifact, name


def _free_name(
    old: str, is_safetensors: bool, taken: Collection[str], roles: Collection[names.Role | None]
) -> str:
    """Change the suffix. If that name is taken, or a loader would take it for its model, add the suffix."""
    name, stem = names.in_format(old, is_safetensors), old
    while name != old and (name.lower() in taken or (names.role_of(name) and names.role_of(name) in roles)):
        name = stem = names.with_suffix(stem, is_safetensors)
    return name


def _would_compete(
    artifact: Artifact,
    by_name: Mapping[str, Artifact],
    formats: Mapping[Artifact, bool],
    rewritten: Collection[Artifact],
) -> bool:
    """Whether weights that the loader passes over could collide with preferred ones, or be taken instead."""
    preferred = [by_name[name] for name in artifact.preferred if name in by_name]
    if not any(item in rewritten for item in (artifact, *preferred)):
        return False
    return any(formats[artifact] or not formats[other] for other in preferred)
