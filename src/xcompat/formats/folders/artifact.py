"""Defines `Artifact`: the files that one loader opens as one checkpoint."""

from __future__ import annotations

import contextlib
import enum
import re
from typing import NamedTuple

from xcompat._util.text import inline
from xcompat.errors import NotACheckpoint, UsageError
from xcompat.formats import checksums, damage
from xcompat.formats.folders import distributed, model_folders, names, shards
from xcompat.formats.folders.parts import Listings
from xcompat.formats.folders.tree import list_tree
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.model.nodes import Dict, Value
from xcompat.formats.model.values import as_mapping
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode


class Spread(enum.Enum):
    """How an artifact's tensors are spread over files."""

    ONE_FILE = enum.auto()
    SHARDS = enum.auto()
    DISTRIBUTED = enum.auto()
    RANKS = enum.auto()
    """Each rank has a torch.save file with its own part of each tensor."""

    @property
    def cuts_tensors(self) -> bool:
        """Whether one tensor lies in several files. Such an artifact is named by its folder."""
        return self in (Spread.DISTRIBUTED, Spread.RANKS)


class Artifact(NamedTuple):
    """One file, shards with their index, a distributed checkpoint, or one file for each rank."""

    path: str
    """What a user names to open it: the file, the index, or else the folder."""
    files: tuple[str, ...]
    """All its files, the index and the metadata included."""
    spread: Spread = Spread.ONE_FILE
    loader: Loader = Loader.PLAIN
    preferred: tuple[str, ...] = ()
    """The files in its folder that its loader would take instead. The first of them is the model."""

    @property
    def name(self) -> str:
        """The name that it has, or would have, as one file."""
        return names.whole_name(paths.name_of(self.path))

    @property
    def tensor_files(self) -> tuple[str, ...]:
        return self.files[1:] if self.spread is Spread.SHARDS else self.files

    @property
    def role(self) -> names.Role | None:
        """What it is to the loader that looks for it by name. Weights that it passes over are unused."""
        role = names.role_of(self.name)
        return role.unused(len(self.preferred)) if role and self.preferred else role

    @property
    def format(self) -> Format | None:
        """The format that its first bytes show. Every zip gives the same."""
        from xcompat.formats.registry import format_of

        source, stream = open_source(self.tensor_files[0])
        with stream or contextlib.nullcontext():
            return format_of(source)

    def open(self, stack: contextlib.ExitStack) -> Checkpoint:
        """Open it as one checkpoint, and verify all but its tensors. `stack` closes its files."""
        if self.spread is Spread.DISTRIBUTED:
            from xcompat.formats.folders.distributed_state import join_distributed

            return join_distributed(self.path, stack)
        if self.spread is Spread.RANKS:
            from xcompat.formats.joining.rank_files import join_rank_files

            return join_rank_files(self.path, self.files, stack)[0]
        if self.spread is Spread.SHARDS:
            return _joined_shards(self.path, stack)
        checkpoint = stack.enter_context(open_checkpoint(self.path, plain_pickles=True, other_loaders=True))
        checksums.verify_structure(checkpoint)
        return checkpoint


def artifact_at(path: str) -> Artifact:
    """Return the artifact that a user means by a file, an index, or a folder: the model that it holds."""
    if paths.is_folder(path):
        sharded = sharded_in(path)
        if sharded:
            return sharded
        path = paths.join(path, _model_in(path))
    if not names.is_index(paths.name_of(path)):
        return Artifact(path, (path,))
    parts = shards.indexed(path, ())
    if not parts:
        raise UsageError(f"{path} names no shard that torch reads", "name the model's weights, or its folder")
    return Artifact(path, (path, *parts), Spread.SHARDS)


def sharded_in(folder: str) -> Artifact | None:
    """Return the distributed checkpoint, or the files of the ranks, that are a folder's model."""
    beside = paths.names_in(folder)
    own = [name for name in beside if distributed.is_member(paths.join(folder, name), beside)]
    if own:
        return Artifact(folder, tuple(paths.join(folder, name) for name in own), Spread.DISTRIBUTED)
    roles = [names.role_of(name) for name in beside]
    if any(role and not (role.variant or role.number) for role in roles):
        return None
    from xcompat.formats.joining.rank_files import rank_files

    has_index = any(map(names.is_index, beside))
    files = rank_files(folder, [name for name in beside if not (has_index and names.is_numbered(name))])
    return Artifact(folder, tuple(files), Spread.RANKS) if files else None


def may_hold_tensors(path: str) -> bool:
    """Whether a file looks like a checkpoint, or a folder has one that does."""
    if paths.is_folder(path):
        return any(map(may_hold_tensors, list_tree(path).files))
    if not paths.is_file(path):
        return False
    return names.promises_tensors(paths.name_of(path)) or Artifact(path, (path,)).format is not None


def rivals(folder: str, listings: Listings) -> dict[names.Role, list[str]]:
    """Group the names of a folder's weights by their role. The one that the loader takes comes first."""
    groups: dict[names.Role, list[str]] = {}
    for name in listings[folder]:
        role = names.role_of(name)
        if role:
            groups.setdefault(role, []).append(name)
    for role, group in groups.items():
        group.sort(key=lambda name, family=role.family: _preference(name, family))  # type: ignore[misc]
    chosen = model_folders.weights_in_config(folder, listings)
    if chosen:
        usual = groups.get(names.Role(names.TRANSFORMERS), ())
        groups[names.Role(names.TRANSFORMERS)] = list(dict.fromkeys((chosen, *usual)))
    return groups


def _preference(name: str, family: names.Family) -> tuple[bool, bool, str]:
    """Sort key: safetensors come first, and then one file or an index, as the loader has it."""
    is_pickled = not names.is_safetensors_name(names.whole_name(name))
    takes_index_first = family.prefers_index and not is_pickled
    return is_pickled, names.is_index(name) != takes_index_first, name


def _model_in(folder: str) -> str:
    """Return the name of the file or the index that holds a folder's weights."""
    listings = Listings()
    groups = rivals(folder, listings)
    found = [group[0] for role, group in groups.items() if not (role.variant or role.number)]
    if not found:
        whole = [
            name
            for name in listings[folder]
            if not (names.is_numbered(name) or names.is_training_state(name))
        ]
        found = [name for name in whole if _may_be_weights(names.whole_name(name))]
    if len(found) == 1:
        return found[0]
    if found:
        listed = ", ".join(sorted(found)[:8])
        fix = "name one of them"
        if any(re.search(r"(?i)rank[-_]?[0-9]", name) for name in found):
            fix += "; but each rank's file may hold only plain shards, which xcompat cannot join"
        raise UsageError(f"{folder} has several sets of weights: {listed}", fix)
    if any(map(names.is_numbered, listings[folder])):
        raise NotACheckpoint(
            ReasonCode.MISSING_FILE, f"the shards in {folder} have no index", damage.COPY_AGAIN
        )
    inner = [name for name in sorted(listings[folder]) if paths.is_folder(paths.join(folder, name))]
    fix = "name the file, or the folder that holds it"
    if inner:
        fix += f" (it has {', '.join(inner[:8])})"
    if inner[1:]:
        fix += "; if each rank has a folder, call them rank0, rank1 and so on"
    raise UsageError(f"there are no weights directly in {folder}", inline(fix))


def _may_be_weights(name: str) -> bool:
    return (names.promises_tensors(name) or name.endswith(".bin")) and not names.other_framework(name)


def _joined_shards(index: str, stack: contextlib.ExitStack) -> Checkpoint:
    from xcompat.formats.drafts import holding

    held: dict[str, Value] = {}
    metadata: dict[str, str] = {}
    for path, part in shards.indexed(index, ()).items():
        try:
            if not paths.exists(path):
                raise NotACheckpoint(ReasonCode.MISSING_FILE, "this shard is missing", damage.COPY_AGAIN)
            shard = stack.enter_context(open_checkpoint(path, other_loaders=True))
            entries = shard_entries(shard)
            shards.require_keys(entries, part)
        except NotACheckpoint as error:
            raise NotACheckpoint(error.code, f"{path}: {error.cause}", error.fix) from None
        metadata.update(shard.metadata)
        held.update({key: item for key, item in entries.items() if key in part.keys or key not in held})
    order = dict.fromkeys((*shards.keys_in_order(index), *held))
    return holding(Dict((key, held[key]) for key in order if key in held), metadata)


def shard_entries(shard: Checkpoint) -> dict[str, Value]:
    """Verify all but the tensors of a shard, and return its little-endian values by name."""
    from xcompat.formats.drafts import with_root

    checksums.verify_structure(shard)
    saved = shard.format.as_saved(shard)
    mapping = as_mapping(with_root(saved, saved.root).root if saved.byteorder == "big" else saved.root)
    return {key: item for key, item in (mapping.entries if mapping else ()) if isinstance(key, str)}
