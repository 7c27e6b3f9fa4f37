"""Weights that are split into shards with an index, as Hugging Face's libraries save them."""

from __future__ import annotations

import collections
import itertools
import json
from typing import Collection, Iterable, Mapping

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.folders import names
from xcompat.formats.folders.parts import Part, is_inside, read_json
from xcompat.formats.io import paths
from xcompat.reason_codes import ReasonCode

_MOST_MISSING = 20


def indexed(path: str, beside: Collection[str]) -> dict[str, Part]:
    """Return the shards that an index names. `beside` has the names of the files in its folder."""
    folder, name = paths.folder_of(path), paths.name_of(path)
    document = read_json(path, "the index of the shards")
    keys = keys_by_shard(document)
    if names.suggests_tensors(names.whole_name(name)):
        if not keys:
            raise _broken("has no `weight_map` with tensors in it")
        if names.CONFIG in beside and not isinstance(document.get("metadata"), dict):
            raise _broken("has no `metadata`, which from_pretrained needs")
    if _is_unseen_by_diffusers(name, beside):
        raise NotACheckpoint(
            ReasonCode.MISSING_FILE,
            "diffusers finds no weights here: it looks for pickled shards only with use_safetensors=False",
            f"`xcompat convert` this index to {names.Role(names.DIFFUSERS).name(True)} in the same folder",
        )
    ours = sorted(shard for shard in keys if not names.other_framework(shard))
    return {paths.join(folder, shard): Part(name, frozenset(keys[shard])) for shard in ours}


def keys_by_shard(document: object) -> dict[str, list[str]]:
    """Return the keys that the content of an index places in each shard."""
    weight_map = document.get("weight_map", {}) if isinstance(document, dict) else {}
    if not isinstance(weight_map, dict) or set(map(type, weight_map.values())) - {str}:
        raise _broken("names a shard that is not a file in its folder")
    keys: dict[str, list[str]] = collections.defaultdict(list)
    for key, shard in weight_map.items():
        keys[shard].append(key)
    if not all(map(is_inside, keys)):
        raise _broken("names a shard that is not a file in its folder")
    return keys


def keys_in_order(path: str) -> list[str]:
    """Return the keys of an index that `indexed` has accepted."""
    return list(read_json(path, "the index of the shards").get("weight_map", ()))


def index_of(weight_map: Mapping[str, str], total_size: int) -> bytes:
    """Write the index that places each key in a shard."""
    document = {"metadata": {"total_size": total_size}, "weight_map": weight_map}
    return f"{json.dumps(document, indent=2)}\n".encode()


def require_keys(held: Iterable[str], part: Part) -> None:
    """Raise `NotACheckpoint` unless a shard holds all the keys that its index places in it."""
    absent = part.keys.difference(held)
    if absent:
        raise NotACheckpoint(
            ReasonCode.SHARD_MISMATCH,
            f"it lacks {len(absent):,} of the tensors that {part.wanted_by} places in it, "
            f"such as {min(absent)[:200]}",
            "take the index and all its shards from one save",
        )


def without_index(path: str, shard: names.ShardName, beside: Collection[str]) -> dict[str, Part]:
    """Return the files that a numbered shard lacks, where its folder has no index."""
    folder = paths.folder_of(path)

    def is_there(name: str) -> bool:
        return name in beside or paths.exists(paths.join(folder, name))

    if is_there(str(shard._replace(number=0))):
        return {}
    series = (str(shard._replace(number=number)) for number in range(1, shard.total + 1))
    missing = list(itertools.islice(itertools.filterfalse(is_there, series), _MOST_MISSING))
    whole = shard.stem + shard.suffix
    if names.CONFIG in beside and whole not in beside:
        missing.append(names.index_name(whole))
    return {paths.join(folder, other): Part(str(shard)) for other in missing}


def _is_unseen_by_diffusers(index: str, beside: Collection[str]) -> bool:
    """diffusers writes pickled shards, but by default it loads only one pickled file, or safetensors."""

    def is_for_diffusers(name: str) -> bool:
        role = names.role_of(name)
        return role is not None and role.family is names.DIFFUSERS

    def is_seen(name: str) -> bool:
        return not names.is_index(name) or names.is_safetensors_name(names.whole_name(name))

    if not is_for_diffusers(index) or is_seen(index) or names.CONFIG not in beside:
        return False
    return not any(map(is_seen, filter(is_for_diffusers, beside)))


def _broken(what: str) -> NotACheckpoint:
    return damage.corrupt(f"the index {what}", fix=damage.FRESH_COPY)
