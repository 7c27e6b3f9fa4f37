"""Edits of how the weights are named and laid out in files. No value changes."""

from __future__ import annotations

import codecs
import itertools
import posixpath
import re
from typing import Callable, Mapping

from xcompat.model_folders.contents import Stored, Weights
from xcompat.model_folders.inside.reports import BASE
from xcompat.model_folders.repairs.draft import Draft, Edit

_INDEX = ".index.json"
_METADATA = {"format": "pt"}
_WRAPPERS = re.compile(
    r"^(?:module\.|_orig_mod\.)+|(?<=\.)(?:_orig_mod|_fsdp_wrapped_module|_checkpoint_wrapped_module)\."
)
_PICKLE_NAMES = {
    "model.safetensors": "pytorch_model.bin",
    "adapter_model.safetensors": "adapter_model.bin",
    "diffusion_pytorch_model.safetensors": "diffusion_pytorch_model.bin",
}


def add_metadata(draft: Draft) -> None:
    """Say in each safetensors file that it is for torch."""
    for file, weights in _own_weights(draft).items():
        if file.endswith(".safetensors") and "format" not in weights.metadata:
            draft.weights[file] = weights._replace(metadata={**weights.metadata, **_METADATA})


def join_shards(draft: Draft) -> None:
    """Put the shards that an index lists into the one file that the index stands for."""
    for index in _indexes(draft):
        # A variant's index is named like `model.safetensors.index.fp16.json`, and is left as it is.
        whole = index[: -len(_INDEX)]
        places = draft.document(index)["weight_map"]
        if whole not in draft.weights:
            shards = [draft.weights.pop(file) for file in sorted(set(places.values()))]
            tensors = {name: stored for shard in shards for name, stored in shard.tensors.items()}
            if len(tensors) != sum(len(shard.tensors) for shard in shards):
                raise ValueError("two shards have a tensor of the same name")
            metadata = {key: text for shard in shards for key, text in shard.metadata.items()}
            draft.weights[whole] = Weights(tensors, metadata)
            draft.remove(index)


def as_pickles(folders: str = "") -> Edit:
    """Store as torch.save does the weights in the folders that match a regular expression."""
    return lambda draft: _change_format(draft, folders, _PICKLE_NAMES)


def as_safetensors(folders: str = "") -> Edit:
    """Store as safetensors the weights in the folders that match a regular expression."""
    return lambda draft: _change_format(draft, folders, {new: old for old, new in _PICKLE_NAMES.items()})


def _change_format(draft: Draft, folders: str, names: Mapping[str, str]) -> None:
    for folder in sorted({posixpath.dirname(file) for file in draft.weights}):
        for old, new in names.items() if re.fullmatch(folders, folder) else ():
            old, new = posixpath.join(folder, old), posixpath.join(folder, new)
            if new in draft.weights or new + _INDEX in draft.files:
                continue
            if old in draft.weights:
                _move(draft, old, new)
            elif old + _INDEX in draft.files:
                index = draft.document(new + _INDEX)
                index.update(draft.document(old + _INDEX))
                draft.remove(old + _INDEX)
                stem, suffix = posixpath.splitext(posixpath.basename(new))
                shards = sorted(set(index["weight_map"].values()))
                moved = {
                    shard: f"{stem}-{number:05}-of-{len(shards):05}{suffix}"
                    for number, shard in enumerate(shards, 1)
                }
                for shard in shards:
                    _move(draft, posixpath.join(folder, shard), posixpath.join(folder, moved[shard]))
                index["weight_map"] = {name: moved[shard] for name, shard in index["weight_map"].items()}


def _move(draft: Draft, old: str, new: str) -> None:
    if new in draft.weights:
        raise ValueError(f"{new} is taken")
    draft.weights[new] = Weights(
        draft.weights.pop(old).tensors, _METADATA if new.endswith(".safetensors") else {}
    )


def strip_wrappers(draft: Draft) -> None:
    """Remove from the names what torch.compile and the wrappers for parallel training put into them."""
    _rename_tensors(draft, lambda name: [_WRAPPERS.sub("", name)])


def match_prefix(draft: Draft) -> None:
    """Add or remove levels in one place, if that turns the unused tensors into exactly the missing ones."""
    view = draft.target
    missing, unused = (
        (view["unfilled"], view["on_base"][BASE]["value"])
        if "on_base" in view
        else (view["missing"], view["unused"])
    )
    new, old = map(_common_levels, (missing, unused))
    ends = {name[len(old) :] for name in unused}
    if ends != {name[len(new) :] for name in missing}:
        return
    shorter, longer = sorted((new.split("."), old.split(".")), key=len)
    extra = len(longer) - len(shorter)
    if not any(longer[:at] + longer[at + extra :] == shorter for at in range(len(shorter))):
        return  # These may be two different layers.
    # A loader may report the names with more levels in front than the file has.
    stored = _names(draft)
    start = min(at for at in range(len(old) + 1) if all(old[at:] + end in stored for end in ends))
    if new.startswith(old[:start]):
        renamed = {old[start:] + end: new[start:] + end for end in ends}
        _rename_tensors(draft, lambda name: [renamed.get(name, name)])


def _common_levels(names: list[str]) -> str:
    """Return the levels that all names start with, each with its dot."""
    levels = zip(*(name.split(".")[:-1] for name in names))
    return "".join(f"{same[0]}." for same in itertools.takewhile(lambda level: len(set(level)) == 1, levels))


def store_tied(draft: Draft) -> None:
    """Store a tensor under each name that the target misses, and that the writer ties to it."""
    stored, more = _names(draft), {}
    for group in draft.writer["tied"]:
        for source in stored.intersection(group):
            more[source] = [name for name in group if name in draft.target["missing"] and name not in stored]
    _rename_tensors(draft, lambda name: [name, *more.get(name, ())])


def repeat_tensor(pattern: str, new: str) -> Edit:
    """Store the tensor whose name matches a regular expression under a second name, unless that is taken."""

    def edit(draft: Draft) -> None:
        taken = _names(draft)

        def names(name: str) -> list[str]:
            match = re.fullmatch(pattern, name)
            return [name, match.expand(new)] if match and match.expand(new) not in taken else [name]

        _rename_tensors(draft, names)

    return edit


def _rename_tensors(draft: Draft, names: Callable[[str], list[str]]) -> None:
    for file, weights in _own_weights(draft).items():
        pairs = [(new, stored) for name, stored in weights.tensors.items() for new in names(name)]
        tensors: dict[str, Stored] = dict(pairs)
        if len(tensors) != len(pairs):
            raise ValueError("two tensors would have the same name")
        draft.weights[file] = weights._replace(tensors=tensors)
    for index in map(draft.document, _indexes(draft)):
        places = [(new, file) for name, file in index["weight_map"].items() for new in names(name)]
        if len(dict(places)) != len(places):
            raise ValueError("two tensors would have the same name")
        index["weight_map"] = dict(places)


def strip_byte_order_marks(draft: Draft) -> None:
    """Remove the mark that some editors put at the start of a JSON file."""
    for name, data in list(draft.files.items()):
        if name.endswith(".json") and data.startswith(codecs.BOM_UTF8):
            draft.files[name] = data[len(codecs.BOM_UTF8) :]


def _own_weights(draft: Draft) -> dict[str, Weights]:
    return {file: weights for file, weights in draft.weights.items() if "/" not in file}


def _names(draft: Draft) -> set[str]:
    return {name for weights in _own_weights(draft).values() for name in weights.tensors}


def _indexes(draft: Draft) -> list[str]:
    return [name for name in draft.files if name.endswith(_INDEX) and "/" not in name]
