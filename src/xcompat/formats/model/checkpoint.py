"""Defines `Checkpoint`, the model of one file, with `Format` and `Nested`: they refer to each other."""

from __future__ import annotations

from typing import IO, TYPE_CHECKING, Iterable, NamedTuple, Sequence, TypeVar

from xcompat.errors import CannotConvert
from xcompat.formats.io.blobs import EMPTY, Blob
from xcompat.formats.model.nodes import Global, LargeBytes, Node, Storage, Value
from xcompat.formats.model.values import as_mapping
from xcompat.reason_codes import ReasonCode

if TYPE_CHECKING:
    from typing import Protocol

    from xcompat.formats.io.planned_file import PlannedFile
else:
    Protocol = object  # Python 3.7 has no `typing.Protocol`.

T = TypeVar("T")


class BareTensor(NamedTuple):
    """A tensor that a file describes outside any pickle."""

    name: str
    dtype: str | None
    """torch's name for it, or the format's own name if torch has none."""
    shape: list[int]
    device: str
    nbytes: int | None
    """None if xcompat does not know the size of the dtype."""


class Format(Protocol):
    """One kind of file: how to recognise, read and write it, and what other code needs to know about it.

    Code outside `formats` asks these properties, and never compares a format or its name.
    """

    name: str
    """For messages and JSON, and as a key into profiles."""
    loader: str = "torch.load"
    """The function that people load it with. A verdict is about this loader."""
    not_for_torch_load: ReasonCode | None = None
    """For a format with a loader of its own: the code of the error where a torch.load file is needed."""
    converts_to: tuple[str, ...] = ()
    """The names of the formats that such a file can be rewritten in, best first. Empty if there is none."""
    unreadable_code: ReasonCode | None = None
    """The code of the finding for a build that cannot open this container, where profiles measure that."""
    is_scripted: bool = False
    """It holds a TorchScript module, whose contents `formats.torchscript` reads on demand."""
    is_exported: bool = False
    """It holds a model's program along with its weights, as TorchScript and .pt2 do."""
    holds_only_tensors: bool = False
    """It holds named tensors and text metadata, and no other value."""
    is_plain_pickle: bool = False
    """It is a pickle with no container around it, so torch.load refuses it."""
    is_legacy: bool = False
    """torch runs its whole pickle before it reads any storage. New builds may refuse such a file."""
    is_obsolete: bool = False
    """No supported torch writes it. torch reads it only from the start of a real file."""
    has_pickles: bool = True
    has_members: bool = False
    """It is a zip archive, with named members. Only a zip keeps tensors in its writer's byte order."""

    def recognises(self, head: bytes, source: Blob) -> bool:
        """Tell cheaply whether `source`, whose first bytes are `head`, looks like this format."""

    def read(self, source: Blob, formats: Iterable[Format]) -> Checkpoint:
        """Read the file's structure, or raise `NotACheckpoint`. `formats` lists all known formats."""

    def write(self, checkpoint: Checkpoint, protocol: int, order: str, stamp: dict[str, str]) -> PlannedFile:
        """Plan a file of this format. `order` is the tensors' byte order, if the format has a choice."""
        raise CannotConvert(f"xcompat does not write {self.name} files")

    def as_saved(self, checkpoint: Checkpoint) -> Checkpoint:
        """Return the content as torch.save would hold it. Raises `NotACheckpoint` for an exported model."""
        return checkpoint

    def state_dict(self, checkpoint: Checkpoint) -> Checkpoint | None:
        """Return an exported model's state dict as torch.save would hold it, or None for any other file."""
        return None

    def keys(self, checkpoint: Checkpoint) -> list[str]:
        """List the names in the file's top-level dict."""
        mapping = as_mapping(checkpoint.root)
        return [key for key, _ in mapping.entries if isinstance(key, str)] if mapping else []

    def tensors(self, checkpoint: Checkpoint) -> list[BareTensor]:
        """List the tensors that the file stores outside its `pickles`."""
        return []

    def pickles(self, checkpoint: Checkpoint) -> list[Checkpoint]:
        """List the pickles that hold the file's content. Each lists its own `nested` checkpoints."""
        return [checkpoint]

    def __hash__(self) -> int:  # mypy treats a protocol as hashable only if it has this method.
        return id(self)


class Checkpoint:
    """One file as it was read. Edits do not update lists such as `storages` until the file is reread."""

    def __init__(self, format: Format, source: Blob = EMPTY) -> None:
        self.format = format
        self.source = source
        """The whole file."""
        self.end = source.size
        """Where the checkpoint ends. A legacy file or a plain pickle can be followed by more."""
        self.name = ""
        """The path that it was opened by, if any."""
        self.version: int | None = None
        """A zip's version record."""
        self.byteorder: str | None = None
        """The byte order of the tensors: `little`, `big`, or None for a zip that does not say."""
        self.byteorder_recorded = False
        """Whether a zip has the `byteorder` member, which is all that torch looks at."""
        self.writer_byteorder: str | None = None
        """The byte order of the machine that wrote a legacy or tar file. The tensors are little-endian."""
        self.stamp: dict[str, str] = {}
        """The versions of `xcompat`, `torch`, `python` and `numpy`, recorded when xcompat writes a file."""

        self.root: Value = None
        """The saved object. It is None for TorchScript, whose pickles `Script` reads."""
        self.unparsed: tuple[Format, Blob] | None = None
        """In place of `root`: a live object's pickle, and the format whose persistent ids it has.

        The key of each storage is its position in `storages`. Such a checkpoint can only be laid out.
        """
        self.content: object = None
        """What a format with a loader of its own has read instead. Get it with `content_as`."""
        self.metadata: dict[str, str] = {}
        """The text that a safetensors file keeps beside its tensors. A draft of that file keeps it too."""
        self.is_draft = False
        """Whether it was made from the content of other files, so that there is no file to copy."""
        self.strays: list[Value] = []
        """The values that the pickle builds and then drops. Loading still runs their calls."""
        self.protocol = 0
        self.opcodes: frozenset[str] = frozenset()
        """The opcodes used, by their names in `pickletools`. A legacy file's header pickles count."""
        self.globals: list[Global] = []
        """Each name that loading imports, except those of nested checkpoints."""
        self._added: dict[tuple[str, str], Global] = {}
        self.storages: list[Storage] = []
        self.large_bytes: list[LargeBytes] = []
        self.nested: list[Checkpoint] = []
        """The checkpoints that are stored as bytes in its pickle, at any depth."""

        self.archive = "archive"
        """The folder that holds a zip's members."""
        self.members: dict[str, Blob] = {}
        """A zip's members, by their names within that folder. Assign a `Memory` to replace one."""
        self.checksummed: dict[str, Blob] = {}
        """The parts that have a recorded CRC, by name. Empty when the file has no checksum."""

        self.replacements: dict[Node, Value] = {}
        self.stream: IO[bytes] | None = None
        """The file that `close` closes."""

    @property
    def size(self) -> int:
        return self.source.size

    def content_as(self, kind: type[T]) -> T:
        """Return `content`, which the caller knows to be a `kind`."""
        assert isinstance(self.content, kind)
        return self.content

    def use_blobs_of(self, planned: PlannedFile) -> None:
        """Refer to the blobs that `planned` was made of, and not to `planned`, from which this was read."""
        for storage in self.storages:
            storage.data = planned.original(storage.data)
        self.members = {name: planned.original(blob) for name, blob in self.members.items()}

    def replace(self, old: Node, new: Value) -> None:
        """Have `new` written wherever `old` is used. `new` may hold `old`, to wrap it."""
        self.replacements[old] = new

    def add_global(self, module: str, name: str) -> Global:
        """Record a name that loading imports although no GLOBAL opcode of the main pickle has it."""
        if (module, name) not in self._added:
            self._added[module, name] = Global(module, name)
            self.globals.append(self._added[module, name])
        return self._added[module, name]

    def close(self) -> None:
        if self.stream is not None:
            self.stream.close()

    def __enter__(self) -> Checkpoint:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class Nested(Node):
    """Bytes that are a checkpoint themselves, as plain `pickle` stores a storage."""

    __slots__ = ("checkpoint",)

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint

    def children(self) -> Sequence[Value]:
        return (self.checkpoint.root, *self.checkpoint.strays)
