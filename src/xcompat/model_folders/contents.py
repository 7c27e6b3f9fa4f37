"""A model folder in memory: its small files, and the names and shapes of its tensors.

This is all that another environment is shown of a folder. Python files and pickles are never part of it.
"""

from __future__ import annotations

import contextlib
import json
import posixpath
import re
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from xcompat.errors import CannotConvert, LimitError, NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers.safetensors.tensors import read_tensors
from xcompat.formats.folders.model_folders import is_weights_name
from xcompat.formats.folders.names import CONFIG, is_index
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import Deflated, Mismatch, open_source
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.strided import Contiguous
from xcompat.formats.model.tensors import Tensor, as_tensor
from xcompat.formats.model.values import as_mapping
from xcompat.formats.reader import open_checkpoint

MAX_FILE_BYTES = 64 << 20
MAX_TOTAL_BYTES = 256 << 20
SMALL_MODEL_BYTES = 16 << 20
"""A folder whose tensors take no more than this is shown with all their values."""

# No stand-in can replace the constants of an architecture, such as its frequencies. They are this small.
_SMALL_FLOAT_ITEMS, _SMALL_INTEGER_BYTES = 128, 1 << 16
_SMALL_FILE = r"(?i)(?!trainer_state\.json|\.).*\.(?:json|txt|model|spm|jinja|tiktoken|codes|vocab|tokenizer)"
_CONFIGS = r".*config.*\.json|modules\.json|model_index\.json"
_MOST_VALUE_BYTES = 16 << 20
_FINGERPRINT_BYTES = 16
_TEMPLATES = "additional_chat_templates"


class Stored(NamedTuple):
    """A tensor of the folder on disk. It stays the same when a repair renames or moves the tensor."""

    file: str
    name: str
    dtype: str
    shape: tuple[int, ...]
    nbytes: int
    fingerprint: str = ""
    """The same for tensors with the same values, whatever their names. It seeds the tensor's stand-in."""


class Weights(NamedTuple):
    """One file of tensors. The file's name says whether it is safetensors or a pickle."""

    tensors: Mapping[str, Stored]
    metadata: Mapping[str, str]


class Contents(NamedTuple):
    """What the libraries read in a folder. Files are named from the root, with `/`.

    A repair makes a changed copy with `_replace`, which can be judged before anything is written.
    """

    root: str
    files: Mapping[str, bytes]
    """Configs, vocabularies, templates and the indexes of shards."""
    weights: Mapping[str, Weights]
    values: Mapping[Stored, bytes]
    """The little-endian values of the small tensors."""
    unread: Mapping[str, NotACheckpoint | LimitError | None]
    """The files that cannot be shown, with the error. It is None for a pickle with more than tensors."""

    def json(self, name: str) -> Any:
        """Parse a file. Return None if it is absent or is not JSON."""
        try:
            return json.loads(self.files.get(name, b""))
        except (ValueError, RecursionError):
            return None

    def table(self, name: str) -> dict[str, Any]:
        """Parse a file that should hold a JSON object. Anything else gives an empty dict."""
        document = self.json(name)
        return document if isinstance(document, dict) else {}

    def seeded_like(self, planned: Contents) -> Contents:
        """Give each tensor the stand-in that it had in the plan, in whatever file it was written."""
        known = {
            (posixpath.dirname(file), name, stored.dtype, stored.shape): stored
            for file, weights in planned.weights.items()
            for name, stored in weights.tensors.items()
        }
        seeded, values = {}, {}
        for file, weights in self.weights.items():
            tensors = {}
            for name, own in weights.tensors.items():
                tensors[name] = stored = known.get((posixpath.dirname(file), name, own.dtype, own.shape), own)
                if stored in planned.values or (stored is own and own in self.values):
                    values[stored] = self.values[own] if own in self.values else planned.values[stored]
            seeded[file] = weights._replace(tensors=tensors)
        return self._replace(weights=seeded, values=values)


def read_contents(
    root: str, configs_only: bool = False, is_left_out: Callable[[str], bool] = lambda path: False
) -> Contents:
    """Read a local folder or a URL, with the folders of the components that it lists.

    With `configs_only`, it has no weights and no vocabularies.
    """
    files: dict[str, bytes] = {}
    weights: dict[str, Weights] = {}
    unread: dict[str, NotACheckpoint | LimitError | None] = {}
    tensors: dict[Stored, tuple[Tensor, str]] = {}
    contents = Contents(root, files, weights, {}, unread)
    chosen: set[str] = set()
    with contextlib.ExitStack() as stack:
        for name in _names(contents):
            path, base = paths.join(root, name), posixpath.basename(name)
            if is_left_out(path) or (configs_only and not re.fullmatch(_CONFIGS, base)):
                continue
            try:
                if (is_weights_name(base) or name in chosen) and paths.is_file(path):
                    checkpoint = stack.enter_context(open_checkpoint(path, other_loaders=True))
                    found = tensors_in(checkpoint)
                    if found is None:
                        unread[name] = None
                        continue
                    stored = {key: _stored(name, key, tensor, root) for key, tensor in found.items()}
                    weights[name] = Weights(stored, getattr(checkpoint.content, "metadata", {}))
                    order = checkpoint.byteorder or "little"
                    tensors.update((stored[key], (tensor, order)) for key, tensor in found.items())
                elif re.fullmatch(_SMALL_FILE, base) and paths.is_file(path):
                    files[name] = _read_small(path, MAX_TOTAL_BYTES - sum(map(len, files.values())))
                    chosen.update(_weights_named_in(name, contents))
            except (NotACheckpoint, LimitError) as error:
                unread[name] = error
        return contents._replace(values=_small_values(tensors, unread))


def tensors_in(checkpoint: Checkpoint) -> dict[str, Tensor] | None:
    """Return a file's tensors by name, or None if it is anything but a dict of dense tensors."""
    if checkpoint.format.has_pickles:
        mapping = as_mapping(checkpoint.root)
        if mapping is None or checkpoint.strays or not all(map(_is_for_tensors, checkpoint.globals)):
            return None
        entries = list(mapping.entries)
    else:
        try:
            entries = list(read_tensors(checkpoint))
        except (CannotConvert, AttributeError):
            return None
    found = {}
    for key, value in entries:
        tensor = as_tensor(value, unwrap=True)
        if not isinstance(key, str) or tensor is None or tensor.nbytes is None:
            return None
        found[key] = tensor
    return found


def _is_for_tensors(name: Any) -> bool:
    return bool(
        re.fullmatch(
            r"collections\.OrderedDict|torch\._utils\._rebuild_(?:tensor(?:_v[23])?|parameter)"
            r"|torch\.(?:storage\.)?\w*Storage|torch\.(?:Size|(?:float|u?int)[0-9]\w*)",
            name.path,
        )
    )


def _stored(file: str, name: str, tensor: Tensor, root: str) -> Stored:
    """A few bytes from the middle tell tensors apart. On a server, each read would be a request."""
    data, size = tensor.storage.data, tensor.nbytes or 0
    fingerprint = name
    if not paths.is_url(root) and not isinstance(data, Deflated) and tensor.fits_storage:
        start = tensor.offset * (tensor.item_size or 1) + size // 2
        if start + _FINGERPRINT_BYTES <= data.size and size >= 2 * _FINGERPRINT_BYTES:
            fingerprint = bytes(data.read(start, _FINGERPRINT_BYTES)).hex()
    return Stored(file, name, tensor.dtype or "", tensor.shape, size, fingerprint)


def _names(contents: Contents) -> Iterator[str]:
    """Yield the names in the root, and then those in the folders that the files read so far call for."""
    names = paths.names_in(contents.root)
    yield from sorted(names, key=_reading_order)
    modules = contents.json("modules.json")
    listed: list[Any] = [_TEMPLATES, *contents.table("model_index.json")]
    if isinstance(modules, list):
        listed += [module.get("path") for module in modules if isinstance(module, dict)]
    for name in names:
        # The modules of a router are listed in its own config, and are named like the others.
        is_module = bool(modules) and re.fullmatch(r"\w*[0-9]+_[A-Z]\w+", name)
        is_wanted = name in listed or is_module or name.endswith("_tokenizer")
        if is_wanted and paths.is_folder(paths.join(contents.root, name)):
            yield from (
                f"{name}/{inner}"
                for inner in sorted(paths.names_in(paths.join(contents.root, name)), key=_reading_order)
            )


def _reading_order(name: str) -> bool:
    """A config or an index comes first, because it may give the weights an unusual name."""
    return not name.endswith(".json")


def _weights_named_in(name: str, contents: Contents) -> list[str]:
    folder, base = posixpath.split(name)
    named: list[Any] = []
    if base == CONFIG:
        named = [contents.table(name).get("transformers_weights")]
    elif is_index(base):
        places = contents.table(name).get("weight_map")
        named = list(places.values()) if isinstance(places, dict) else []
    return [posixpath.join(folder, file) for file in named if isinstance(file, str) and _reading_order(file)]


def _read_small(path: str, room: int) -> bytes:
    blob, stream = open_source(path)
    with stream or contextlib.nullcontext():
        if blob.size > MAX_FILE_BYTES:
            raise damage.past_limit("it has too many bytes", MAX_FILE_BYTES)
        if blob.size > room:
            raise damage.past_limit(
                "the folder's configs and vocabularies have too many bytes", MAX_TOTAL_BYTES
            )
        return bytes(blob.read())


def _small_values(
    tensors: Mapping[Stored, tuple[Tensor, str]], unread: dict[str, NotACheckpoint | LimitError | None]
) -> dict[Stored, bytes]:
    is_small_model = sum(stored.nbytes for stored in tensors) <= SMALL_MODEL_BYTES
    values, room = {}, _MOST_VALUE_BYTES
    for stored, (tensor, order) in tensors.items():
        if "float" in stored.dtype:
            is_small = tensor.numel <= _SMALL_FLOAT_ITEMS
        else:
            is_small = stored.nbytes <= _SMALL_INTEGER_BYTES
        if (is_small_model or is_small) and stored.nbytes <= room:
            room -= stored.nbytes
            try:
                values[stored] = b"".join(map(bytes, Contiguous(tensor, order, set()).chunks()))
            except Mismatch:
                unread[stored.file] = damage.corrupt("a tensor fails its CRC", fix=damage.FRESH_COPY)
            except (NotACheckpoint, LimitError) as error:
                unread[stored.file] = error
    return values
