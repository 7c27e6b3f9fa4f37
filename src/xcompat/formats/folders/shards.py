"""Weights that are split into shards with an index, as Hugging Face's libraries save them."""

from __future__ import annotations

import collections
import os
import re
from typing import Collection, Iterable

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.folders.parts import Part, is_inside, read_json
from xcompat.formats.io import paths
from xcompat.reason_codes import ReasonCode

# A variant such as `fp16` goes before the last suffix, in the names of both the index and its shards.
_INDEX = r"(?i)(.*)\.index(?:\.[\w-]+)?\.json"
# At most five digits, which also bounds how many shards one name can require.
_NUMBERED = r"(.*-)([0-9]{5})(-of-([0-9]{5})(?:\.[\w-]+)?\.(bin|pt|pth|safetensors))"
_WEIGHT_SUFFIXES = (".bin", ".safetensors", ".pt", ".pth")
_OTHER_FRAMEWORKS = (".h5", ".msgpack")
_MOST_MISSING = 20
DIFFUSERS_STEM = "diffusion_pytorch_model"


def is_index(name: str) -> bool:
    match = re.fullmatch(_INDEX, name) if ".index." in name.lower() else None
    return match is not None and not match[1].endswith(_OTHER_FRAMEWORKS)


def index_name(name: str) -> str:
    """Name the index for weights that are called `name` as one file, such as `model.fp16.safetensors`."""
    match = re.fullmatch(r"(\w*model)(\.[\w-]+)(\.\w+)", name)
    return f"{match[1]}{match[3]}.index{match[2]}.json" if match else f"{name}.index.json"


def is_numbered(name: str) -> bool:
    return "-of-" in name and bool(re.fullmatch(_NUMBERED, name))


def indexed(path: str, beside: Collection[str]) -> dict[str, Part]:
    """Return the shards that an index names. `beside` has the names of the files in its folder."""
    folder, name = os.path.split(path)
    document = read_json(path, "the index of the shards")
    weight_map = document.get("weight_map", {}) if isinstance(document, dict) else {}
    if not isinstance(weight_map, dict) or set(map(type, weight_map.values())) - {str}:
        raise _broken("names a shard that is not a file in its folder")
    keys: dict[str, list[str]] = collections.defaultdict(list)
    for key, shard in weight_map.items():
        keys[shard].append(key)
    if not all(map(is_inside, keys)):
        raise _broken("names a shard that is not a file in its folder")
    if re.split(r"(?i)\.index\.", name)[0].endswith(_WEIGHT_SUFFIXES):
        if not keys:
            raise _broken("has no `weight_map` with tensors in it")
        if "config.json" in beside and not isinstance(document.get("metadata"), dict):
            raise _broken("has no `metadata`, which from_pretrained needs")
    if _is_unseen_by_diffusers(name, beside):
        raise NotACheckpoint(
            ReasonCode.MISSING_FILE,
            "diffusers finds no weights here: it looks for pickled shards only with use_safetensors=False",
            f"`xcompat convert` this index to {DIFFUSERS_STEM}.safetensors in the same folder",
        )
    ours = sorted(shard for shard in keys if not shard.endswith(_OTHER_FRAMEWORKS))
    return {paths.join(folder, shard): Part(name, frozenset(keys[shard])) for shard in ours}


def keys_in_order(path: str) -> list[str]:
    """Return the keys of an index that `indexed` has accepted."""
    return list(read_json(path, "the index of the shards").get("weight_map", ()))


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


def without_index(path: str, beside: Collection[str]) -> dict[str, Part]:
    """Return the files that a numbered shard lacks, where its folder has no index."""
    folder, name = os.path.split(path)
    match = re.fullmatch(_NUMBERED, name)
    assert match
    if paths.exists(paths.join(folder, f"{match[1]}00000{match[3]}")):
        return {}
    missing: list[str] = []
    for number in range(1, int(match[4]) + 1):
        if len(missing) < _MOST_MISSING and not paths.exists(
            paths.join(folder, f"{match[1]}{number:05}{match[3]}")
        ):
            missing.append(f"{match[1]}{number:05}{match[3]}")
    whole = f"{match[1][:-1]}.{match[5]}"
    if "config.json" in beside and whole not in beside:
        missing.append(f"{whole}.index.json")
    return {paths.join(folder, other): Part(name) for other in missing}


def _is_unseen_by_diffusers(index: str, beside: Collection[str]) -> bool:
    """diffusers writes pickled shards, but by default it loads only one pickled file, or safetensors."""
    if not index.startswith(f"{DIFFUSERS_STEM}.bin.index") or "config.json" not in beside:
        return False
    return not any(re.match(rf"{DIFFUSERS_STEM}\.(?:[\w-]+\.)?(?:safetensors|bin$)", name) for name in beside)


def _broken(what: str) -> NotACheckpoint:
    return damage.corrupt(f"the index {what}", fix=damage.FRESH_COPY)
