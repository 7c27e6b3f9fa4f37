"""One walk of a file, indexed for all rules and all targets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator, TypeVar

from xcompat.engine.readers import Reader
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Dict, Global, Persistent, Py2Str, Storage
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.model.values import class_of

if TYPE_CHECKING:
    from xcompat.libraries.installation import Installation

T = TypeVar("T")
_PYTHON2_STRINGS = frozenset({"STRING", "BINSTRING", "SHORT_BINSTRING"})


class FileIndex:
    """What rules need to know about one file. Each list holds places, in the order of the file."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        provides: Iterable[str] = (),
        byteorder: str | None = None,
        measured_packages: Iterable[str] = (),
        loader: Loader = Loader.PLAIN,
        writer: Installation | None = None,
    ) -> None:
        self.checkpoint = checkpoint
        self.loader = loader
        self.streams = (checkpoint, *checkpoint.nested)
        """The file, and each checkpoint that lies within its pickle."""
        self.provides = tuple(provides)
        self.measured_packages = tuple(measured_packages)
        """Packages outside the census that have a rule of their own. Other rules treat them as provided."""
        self.byteorder = byteorder
        """The byte order that the user stated, for a zip that records none."""
        self.writer = writer
        """The libraries that wrote the file, if the user named them."""
        self.readers: list[Reader] = []
        """The builds that are used for any of the targets. A repair must work on all of them."""

        self.calls: dict[str, list[Place]] = {}
        """Grouped by the dotted name of the class or function. The name is "" if the pickle computes it."""
        self.alike: dict[Place, list[Place]] = {}
        """For a tensor's place, the later tensors that differ from it only in their values."""
        self.globals: dict[str, list[Place]] = {}
        self.mappings: list[Place] = []
        """The dicts and dict-like calls that have entries, including the `__dict__` of each object."""
        self.storages: list[Place] = []
        self.persistent_ids: list[Place] = []
        self.python2_strings: list[Place] = []
        """The Python 2 strings that are not ASCII."""
        self._derived: dict[Any, Any] = {}
        self._index()

    def derived(self, analysis: Callable[[FileIndex], T]) -> T:
        """Return `analysis(self)`, computed only once. Use it for work that is the same for every reader."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        result: T = self._derived[analysis]
        return result

    def distinct_calls(self, path: str) -> Iterator[list[Place]]:
        """Group the calls of `path`, so that tensors which differ only in their values are examined once."""
        return ([place, *self.alike.get(place, ())] for place in self.calls[path] if not place.model)

    def mappings_with(self, *words: str) -> list[Place]:
        """Return the mappings that may have one of `words` in a key. This is quick for a million keys."""
        texts = self.derived(_joined_keys)
        return [place for place, text in zip(self.mappings, texts) if any(word in text for word in words)]

    def is_provided(self, path: str) -> bool:
        """Whether the user says that the targets have this name, or a package that holds it."""
        return _is_within(path, self.provides) or self.is_measured(path)

    def is_measured(self, path: str) -> bool:
        """Whether the name lies in one of `measured_packages`."""
        return _is_within(path, self.measured_packages)

    def _index(self) -> None:
        has_python2 = any(item.opcodes & _PYTHON2_STRINGS for item in self.streams)
        paths: dict[Any, list[Place]] = {}
        for node, place in walk(self.checkpoint, atoms=has_python2):
            kind = type(node)
            if kind is Call:
                maker = node.func
                if type(maker) is not Global or maker.module == "copyreg":
                    maker = class_of(node)
                if maker not in paths:
                    paths[maker] = self.calls.setdefault(maker.path if maker else "", [])
                paths[maker].append(place)
                if place.model:
                    self.alike.setdefault(place.model, []).append(place)
                if node.entries:
                    self.mappings.append(place)
            elif kind is Storage:
                self.storages.append(place)
            elif kind is Dict and node.entries:
                self.mappings.append(place)
            elif kind is Global:
                self.globals.setdefault(node.path, []).append(place)
            elif kind is Persistent:
                self.persistent_ids.append(place)
            elif kind is Py2Str and not node.isascii():
                self.python2_strings.append(place)


def _joined_keys(file: FileIndex) -> list[str]:
    return [
        "".join([key for key, _ in place.node.entries if isinstance(key, str)]) for place in file.mappings
    ]


def _is_within(path: str, packages: Iterable[str]) -> bool:
    return any(path == name or path.startswith(name + ".") for name in packages)
