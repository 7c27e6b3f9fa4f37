"""Defines `Release`: the files at some paths, which of them belong together, and what each must hold."""

from __future__ import annotations

import functools
from contextlib import ExitStack, nullcontext
from typing import TYPE_CHECKING, Callable, Iterator, Mapping, NamedTuple, Sequence

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.folders import distributed, model_folders, names, shards
from xcompat.formats.folders.artifact import Artifact, Spread, rivals
from xcompat.formats.folders.parts import Group, Listings, Part
from xcompat.formats.folders.tree import Tree, expand, list_tree
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from xcompat.formats.folders.archives import Member

PathTest = Callable[[str], bool]

_NO_CONTENT = (ReasonCode.EMPTY, ReasonCode.WEB_PAGE, ReasonCode.MISSING_FILE)
_DAMAGED = (ReasonCode.TRUNCATED, ReasonCode.CORRUPT, ReasonCode.LFS_POINTER, ReasonCode.PAST_LIMIT)


class Skipped(NamedTuple):
    """A file that was found in a folder and is not a checkpoint."""

    path: str
    code: ReasonCode
    message: str


def _never(path: str) -> bool:
    return False


class Release:
    """The files that a user names or that lie in the folders they name, with the others that those call for.

    An index brings in all its shards. One shard brings in only the files that are missing beside it.
    """

    def __init__(
        self, named: Sequence[str], is_skipped: PathTest = _never, is_trusted: PathTest = _never
    ) -> None:
        self.trees: list[Tree] = []
        """What lies in each folder that the user named."""
        self.named: set[str] = set()
        """The files that the user named. A glob's matches count, as in a shell."""
        self.parts: dict[str, Part] = {}
        """What other files require of a file."""
        self.broken: dict[str, NotACheckpoint | LimitError] = {}
        """The indexes and configs that cannot be read."""
        self.listings = Listings()
        self.is_skipped, self.is_trusted = is_skipped, is_trusted
        self._indexes: dict[str, list[str]] = {}
        self._groups: dict[str, Group] = {}
        self._rivals: dict[str, dict[names.Role, list[str]]] = {}
        self._spellings: dict[str, str] = {}

        found = list(dict.fromkeys(self._find(named)))
        self.listings.tops.update(paths.canonical(tree.top) for tree in self.trees)
        read = [path for path in found if not (is_skipped(path) or self._is_apple_double(path))]
        groups = {
            group.source: group for path in read if paths.is_file(path) for group in self._groups_of(path)
        }
        present = set(map(paths.canonical, read))
        for group in groups.values():
            self._add(group, present)
        self.files = list(dict.fromkeys((*found, *self.broken, *self.parts)))
        """Every file, also those that are called for and missing."""

    def skipped(self, path: str) -> Skipped | None:
        """Say why a file is not read at all, if its path alone decides that."""
        if self.is_skipped(path):
            return Skipped(path, ReasonCode.EXCLUDED, "it matches --exclude, or `skip` in the config")
        if self._is_apple_double(path):
            return Skipped(path, ReasonCode.UNRECOGNIZED, "it holds macOS's attributes of another file")
        framework = None if self._is_wanted(path) else names.other_framework(path)
        if framework is None:
            return None
        code = ReasonCode.ONNX if framework == "ONNX" else ReasonCode.OTHER_FRAMEWORK
        return Skipped(path, code, f"it is a file of {framework}")

    def is_index(self, path: str) -> bool:
        """Whether this is a sound index. It gets no verdict of its own."""
        return path in self._indexes

    def require_whole(self, path: str) -> None:
        """Raise `NotACheckpoint` or `LimitError` if a file is missing, too short, or a broken config."""
        if path in self.broken:
            raise self.broken[path]
        part = self.parts.get(path)
        if not paths.exists(path):
            why = f"{part.wanted_by} calls for this file, which is missing" if part else "it is a broken link"
            fix = "copy the whole folder again, or see whether its save finished"
            raise NotACheckpoint(ReasonCode.MISSING_FILE, why, fix)
        if part and part.size and paths.size(path) < part.size:
            missing = part.size - paths.size(path)
            raise damage.truncated(f"of what {part.wanted_by} records", missing, True, damage.COPY_AGAIN)

    def open(self, path: str, plain_pickles: bool = False) -> Checkpoint:
        """Open one file. Its content must agree with its name, and with the index that names it."""
        checkpoint = _open_as_named(path, plain_pickles)
        try:
            if path in self.parts:
                shards.require_keys(checkpoint.format.keys(checkpoint), self.parts[path])
        except NotACheckpoint:
            checkpoint.close()
            raise
        return checkpoint

    def may_be_archive(self, path: str, code: ReasonCode) -> bool:
        """Whether a file that is no checkpoint for this reason should be searched for checkpoints.

        A file whose name sends it to torch.load is not. One that only lies in a named folder may be a data
        set, so it is searched only if that is quick.
        """
        if code not in (ReasonCode.WRAPPED, ReasonCode.UNRECOGNIZED) or names.is_for_torch_load(path):
            return False
        return (self._is_wanted(path) and code is ReasonCode.WRAPPED) or bool(Artifact(path, (path,)).format)

    def open_archive(self, path: str, error: NotACheckpoint, stack: ExitStack, quick: bool) -> list[Member]:
        """Open the checkpoints in a zip or tar that `open` refused with `error`. Without any, raise that."""
        if not self.may_be_archive(path, error.code):
            raise error
        from xcompat.formats.folders import archives

        source, stream = open_source(path)
        stack.enter_context(stream or nullcontext())
        try:
            found = archives.contents(source, stack, quick).members
        except LimitError:
            if self._is_wanted(path):
                raise
            found = []
        if not found:
            raise error
        return found

    def is_damage(self, path: str, code: ReasonCode) -> bool:
        """Whether a file that cannot be read for this reason is broken, and not just of another kind.

        The content normally decides. An empty file or a web page does not show what it should have been, so
        then the name decides: `model.pt` is broken, and `__init__.py` is not.
        """
        name = paths.name_of(path)
        if self._is_wanted(path) or self.loader_of(path).is_distributed or code in _DAMAGED:
            return True
        if code in _NO_CONTENT and names.suggests_tensors(name):
            return True
        if code is ReasonCode.UNRECOGNIZED and "pyvenv.cfg" in self.listings[paths.folder_of(path)]:
            return False  # Python's own `.pth` files are text.
        if code is ReasonCode.ONNX or not names.promises_tensors(name):
            return False
        return code is not ReasonCode.PLAIN_PICKLE or _is_pickle_of_torch(path)

    def loader_of(self, path: str) -> Loader:
        """Return how a file is opened by the program that reads its folder."""
        return loader_of(path, self.listings, self.is_trusted)

    def artifacts(self) -> list[Artifact]:
        """Group the files. Each that is not skipped is in an artifact, though it may hold no tensors."""
        read = [path for path in self.files if not self.skipped(path)]
        found = [
            self._artifact(index, (index, *parts), Spread.SHARDS) for index, parts in self._indexes.items()
        ]
        grouped = {path for artifact in found for path in artifact.files}
        by_folder: dict[str, list[str]] = {}
        for path in read:
            if path in grouped:
                continue
            if self.loader_of(path).is_distributed:
                by_folder.setdefault(paths.folder_of(path), []).append(path)
            else:
                found.append(self._artifact(path, (path,), Spread.ONE_FILE))
        return found + [
            Artifact(folder or ".", tuple(own), Spread.DISTRIBUTED) for folder, own in by_folder.items()
        ]

    def model_folders(self) -> list[str]:
        """List the outermost folders of transformers, PEFT, diffusers, sentence-transformers and timm."""
        folders = (folder for tree in self.trees for folder in (tree.top, *tree.folders))
        read = [folder for folder in folders if not self.is_skipped(folder)]
        return model_folders.outermost(read, self.listings)

    def _artifact(self, path: str, files: tuple[str, ...], spread: Spread) -> Artifact:
        folder, name = paths.folder_of(path), paths.name_of(path)
        role = names.role_of(name)
        preferred: tuple[str, ...] = ()
        if role:
            if folder not in self._rivals:
                self._rivals[folder] = rivals(folder, self.listings)
            group = self._rivals[folder].get(role, [])
            preferred = tuple(group[: group.index(name)]) if name in group else ()
        return Artifact(path, files, spread, self.loader_of(files[-1]), preferred)

    def _is_apple_double(self, path: str) -> bool:
        """Whether macOS wrote this beside a file, as it does in archives and on other systems' disks."""
        name = paths.name_of(path)
        return (
            name.startswith("._")
            and path not in self.named
            and name[2:] in self.listings[paths.folder_of(path)]
        )

    def _is_wanted(self, path: str) -> bool:
        return path in self.named or path in self.parts or path in self.broken

    def _find(self, named: Sequence[str]) -> Iterator[str]:
        for path in (match for text in named for match in expand(text)):
            if paths.is_folder(path):
                self.trees.append(list_tree(path))
                yield from map(self._spelled, self.trees[-1].files)
            else:
                self.named.add(self._spelled(path))
                yield self._spelled(path)

    def _add(self, group: Group, present: set[str]) -> None:
        source = self._spelled(group.source)
        is_found = paths.canonical(source) in present
        if group.error:
            self.broken[source] = group.error
        elif group.parts and names.is_index(paths.name_of(source)):
            self._indexes[source] = list(map(self._spelled, group.parts))
        for other, part in group.parts.items():
            if is_found or paths.canonical(other) in present or not paths.exists(other):
                other = self._spelled(other)
                if other not in self.parts or part.keys or part.size:
                    self.parts[other] = part

    def _spelled(self, path: str) -> str:
        """Return the first spelling that this file was met under."""
        return self._spellings.setdefault(paths.canonical(path), path)

    def _groups_of(self, path: str) -> list[Group]:
        folder, name = paths.folder_of(path), paths.name_of(path)
        shard = names.as_shard(name)
        if names.is_index(name):
            return [self._index(path)]
        if shard:
            beside = self.listings[folder]
            indexes = [self._index(paths.join(folder, other)) for other in _index_names(beside)]
            if indexes:  # A shard that no index names is left over from an earlier save.
                return [group for group in indexes if group.error or path in group.parts]
            return [Group(path, shards.without_index(path, shard, beside))]
        if name.endswith(distributed.SHARD_SUFFIX):
            metadata = distributed.metadata_of(path, self.listings[folder])
            return [self._metadata(metadata), Group(path, {metadata: Part(name)})]
        if distributed.is_metadata_name(name):
            return [self._metadata(path)]
        is_top = self.listings.is_top(folder)
        return [self._group(path, lambda: model_folders.lacking(path, self.listings, is_top))]

    def _index(self, path: str) -> Group:
        return self._group(path, lambda: shards.indexed(path, self.listings[paths.folder_of(path)]))

    def _metadata(self, path: str) -> Group:
        return self._group(path, lambda: distributed.recorded(path))

    def _group(self, path: str, read_parts: Callable[[], Mapping[str, Part]]) -> Group:
        if path not in self._groups:
            try:
                self._groups[path] = Group(path, read_parts())
            except (NotACheckpoint, LimitError) as error:
                self._groups[path] = Group(path, {}, error)
        return self._groups[path]


def loader_of(path: str, listings: Listings, is_trusted: PathTest) -> Loader:
    """Return how a file at `path` is opened, or would be, by the program that reads its folder."""
    name = paths.name_of(path)
    if name.endswith(distributed.SHARD_SUFFIX):
        return Loader.DISTRIBUTED_ITEM
    if distributed.is_metadata_name(name) and distributed.is_member(path, listings[paths.folder_of(path)]):
        return (
            Loader.DISTRIBUTED_METADATA if name == distributed.METADATA else Loader.DISTRIBUTED_RANK_METADATA
        )
    return Loader.TRUSTED if is_trusted(path) else model_folders.loader_of(path, listings)


def misnamed(name: str, format_name: str, holds_only_tensors: bool) -> NotACheckpoint | None:
    """Return the error for a file whose name sends it to the loader of another format."""
    is_named_safetensors = names.is_safetensors_name(name)
    if holds_only_tensors == is_named_safetensors or not (
        is_named_safetensors or names.is_checkpoint_name(name)
    ):
        return None
    cause = f"this is a {format_name} file, and its name makes loaders take it for another kind"
    return NotACheckpoint(
        ReasonCode.SAFETENSORS, cause, f"give it the suffix {names.with_suffix('', holds_only_tensors)}"
    )


def _open_as_named(path: str, plain_pickles: bool) -> Checkpoint:
    name = paths.name_of(path)
    try:
        checkpoint = open_checkpoint(path, plain_pickles=plain_pickles, other_loaders=True)
    except NotACheckpoint as error:
        from xcompat._util.partial_files import is_partial

        if is_partial(name):
            cause = "this is a temporary file of xcompat's, from a write that was killed or is still running"
            raise NotACheckpoint(
                error.code, cause, "delete it, unless a job is still writing it", error.missing
            ) from None
        if names.is_safetensors_name(name) and error.code in (
            ReasonCode.UNRECOGNIZED,
            ReasonCode.PLAIN_PICKLE,
        ):
            raise damage.corrupt("it does not start as a safetensors file does", damage.FRESH_COPY) from None
        raise
    mistake = misnamed(name, checkpoint.format.name, checkpoint.format.holds_only_tensors)
    if mistake:
        checkpoint.close()
        raise mistake
    return checkpoint


def _is_pickle_of_torch(path: str) -> bool:
    """Whether a plain pickle holds tensors or modules, so that someone will hand it to torch.load."""
    try:
        with open_checkpoint(path, plain_pickles=True) as pickled:
            return any(name.module.partition(".")[0] == "torch" for name in pickled.globals)
    except (NotACheckpoint, LimitError):
        return True


@functools.lru_cache(maxsize=1)
def _index_names(beside: frozenset[str]) -> list[str]:
    return sorted(filter(names.is_index, beside))
