"""Reads and edits the parts of a TorchScript archive: its code, its pickled values and its records."""

from __future__ import annotations

from typing import Any

from xcompat.errors import LimitError, NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.containers.zip.format import ZIP
from xcompat.formats.containers.zip.reader import attach_storages, parse_pickle
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtypes import word_size
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.model.nodes import Call, List, Value
from xcompat.formats.model.transcode import swap_bytes
from xcompat.formats.torchscript.bytecode import Method, methods_of, tuple_items
from xcompat.formats.torchscript.flatbuffer import unpack
from xcompat.formats.torchscript.model_json import MODEL_JSON, JsonModel
from xcompat.formats.torchscript.parser import Unparsed, parse
from xcompat.formats.torchscript.pickles import dump, is_big_endian, standard
from xcompat.formats.torchscript.syntax import Syntax, render

MAX_CODE_BYTES = 16 << 20
"""The size of all the code in one archive."""
MAX_CODE_PARTS = 1_000_000
"""The lines, arguments, attributes and brackets in that code. Each becomes a node or two."""

BYTECODE = "bytecode.pkl"
DEBUG = ".debug_pkl"
ROOT = "__torch__"
_PICKLES = ("data.pkl", "constants.pkl", "attributes.pkl")
_TRACED = "traced_inputs.pkl"
_HEAD = 1 << 16


class Script:
    """A parsed archive. Raises `NotACheckpoint` if it is damaged, and `LimitError` if it is past a limit."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._flat = None if checkpoint.format.has_members else unpack(checkpoint.source)
        self.is_flatbuffer = self._flat is not None
        self.checkpoint = checkpoint = self._flat.archive if self._flat else checkpoint
        self._bytecode: Checkpoint | None = self._flat.constants if self._flat else None
        self._methods: list[Method] | None = self._flat.methods if self._flat else None
        self.sources: dict[str, Syntax] = {}
        """The code, by member."""
        self.definitions: dict[str, tuple[str, Syntax]] = {}
        """Each class and function with its member, by qualified name."""
        self.unparsed: dict[str, str] = {}
        """For each member that could not be parsed, where it differs from what torch is known to print."""
        self.pickles: dict[str, Checkpoint] = {}
        self.model: dict[str, Any] | None = None
        """The `model.json` of the layout that came before `data.pkl`."""
        members = checkpoint.members
        is_big = "data.pkl" in members and is_big_endian(members["data.pkl"].read(0, _HEAD))
        self.pickle_order = "big" if is_big else "little"
        self._read_sources()
        for name in _PICKLES:
            if name in members and members[name].size:
                self.pickles[name] = self.read_member(name)
        if MODEL_JSON in members:
            model = JsonModel(members, self.sources)
            self.model = model.document
            self.definitions.update(model.definitions)
        elif "data.pkl" not in self.pickles or "constants.pkl" not in self.pickles:
            raise damage.corrupt("the TorchScript archive lacks data.pkl or constants.pkl")

    @property
    def bytecode_version(self) -> int | None:
        """The version of the lite bytecode: 0 if it states none, and None if there is no bytecode."""
        if self._flat:
            return self._flat.version
        member = self.checkpoint.members.get(BYTECODE)
        if member is None:
            return None
        head = member.read(0, 5)[2:].lstrip(b"(")
        return head[1] if len(head) > 1 and head.startswith(b"K") else 0

    @property
    def bytecode(self) -> Checkpoint:
        """The pickle that holds the constants of the lite bytecode. Use it only if there is bytecode."""
        if self._bytecode is None:
            self._bytecode = self.read_member(BYTECODE)
        return self._bytecode

    @property
    def methods(self) -> list[Method]:
        if self._methods is None:
            self._methods = methods_of(self.bytecode.root)
        return self._methods

    @property
    def tensor_order(self) -> str:
        return self.checkpoint.byteorder or self.pickle_order

    @property
    def traced_inputs(self) -> Value:
        """The example inputs of a trace, by method. torch runs an archive even if they are damaged."""
        try:
            return self.read_member(_TRACED).root if _TRACED in self.checkpoint.members else None
        except (NotACheckpoint, LimitError):
            return None

    @property
    def debug_formats(self) -> set[str]:
        """The layouts (`table`, `plain`) of the records that map the code to its Python original."""
        found = set()
        for name, member in self.checkpoint.members.items():
            if name.endswith(DEBUG) and name[: -len(DEBUG)] in self.sources:
                found.add("table" if b"FORMAT_WITH_STRING_TABLE" in member.read(0, 64) else "plain")
        return found

    def store_source(self, member: str) -> None:
        """Store edited code, and remove its debug record, which points into the old text."""
        text = render(self.sources[member])
        self.checkpoint.members[member] = Memory(text.encode("utf-8", "surrogateescape"))
        self.checkpoint.members.pop(member + DEBUG, None)

    def store_pickle(self, member: str) -> None:
        self.checkpoint.members[member] = Memory(dump(self.pickles[member].root, self.pickle_order))

    def store_orders(self, tensor_order: str, pickle_order: str) -> None:
        """Rewrite the tensors and the pickles in the given byte orders."""
        members = self.checkpoint.members
        storages = {
            f"{name.rpartition('.')[0]}/{storage.key}": storage
            for name, pickled in self.pickles.items()
            for storage in pickled.storages
        }
        for name, storage in storages.items() if tensor_order != self.tensor_order else ():
            swap_bytes(storage, word_size(storage.dtype))
            members[name] = storage.data
        self.checkpoint.byteorder, self.pickle_order = tensor_order, pickle_order
        if "byteorder" in members or tensor_order != pickle_order:
            members["byteorder"] = Memory(tensor_order.encode())
        for name in self.pickles:
            self.store_pickle(name)
        # The other pickles are in the old order too, and torch runs the archive without them.
        for name in [name for name in members if name.endswith(DEBUG) or name.startswith("traced_inputs")]:
            del members[name]

    def store_version(self, version: int) -> None:
        self.checkpoint.members.pop(".data/version", None)
        self.checkpoint.members["version"] = Memory(b"%d\n" % version)
        self.checkpoint.version = version

    def _read_sources(self) -> None:
        code = {
            name: member
            for name, member in self.checkpoint.members.items()
            if name.endswith(".py") and name.startswith(("code/", "libs"))
        }
        size = sum(member.size for member in code.values())
        if size > MAX_CODE_BYTES:
            raise damage.past_limit(f"the TorchScript code has {size:,} bytes", MAX_CODE_BYTES)
        texts = {name: member.read().decode("utf-8", "surrogateescape") for name, member in code.items()}
        parts = sum(text.count(sign) for text in texts.values() for sign in "\n,.([{:=")
        if parts > MAX_CODE_PARTS:
            raise damage.past_limit(f"the TorchScript code has {parts:,} parts", MAX_CODE_PARTS)
        for name, text in texts.items():
            try:
                self.sources[name] = parse(text)
            except Unparsed as error:
                self.unparsed[name] = str(error)
                continue
            qualifier = name[: -len(".py")].partition("/")[2].replace("/", ".") or ROOT
            for statement in self.sources[name].parts:
                if statement.kind in ("class", "def") and qualifier.startswith(ROOT):
                    self.definitions[f"{qualifier}.{statement.text}"] = (name, statement)

    def read_member(self, name: str) -> Checkpoint:
        """Parse the pickle in the member `name`, as a checkpoint of its own."""
        archive = self.checkpoint
        archive.members[name].require_small(name)
        data = standard(archive.members[name].read(), self.pickle_order == "big")
        checkpoint = Checkpoint(ZIP, archive.source)
        checkpoint.version, checkpoint.byteorder = archive.version, archive.byteorder
        checkpoint.byteorder_recorded = archive.byteorder_recorded
        with reading_large_graph():
            parse_pickle(checkpoint, Memory(data), name, is_scripted=True)
            attach_storages(checkpoint, archive.members, name, is_scripted=True)
        return checkpoint


def has_sound_debug_record(script: Script, member: str) -> bool:
    """Whether the code in `member` has no debug record, or one that is laid out as torch writes it.

    A debug record maps the code to its Python original. The lite interpreter loads it.
    """
    if member + DEBUG not in script.checkpoint.members:
        return True
    try:
        rows, texts = tuple_items(script.read_member(member + DEBUG).root), None
        if rows[:1] == ["FORMAT_WITH_STRING_TABLE"]:
            texts, rows = tuple_items(rows[1]), tuple_items(rows[2])
        sources = {_source_of(*tuple_items(row)) for row in rows}
        are_texts = all(type(text) is str for text in texts or ())
        return are_texts and all(_is_source(texts, *tuple_items(source)) for source in sources)
    except (NotACheckpoint, IndexError, TypeError, ValueError):
        return False


def _source_of(offset: Value, span: Value, tag: Value = 0) -> Value:
    """Check one row and return its source. Many rows share a source, so sources are checked separately."""
    source, start, end = tuple_items(span)
    if {type(number) for number in (offset, start, end, tag)} != {int}:
        raise TypeError
    return source


def _is_source(texts: list[Value] | None, text: Value, name: Value, line: Value) -> bool:
    """With a table of `texts`, a source's text and file name are positions in that table."""
    if texts is None:
        return type(text) is str and (name is None or type(name) is str) and type(line) is int
    listed = text.args[0] if type(text) is Call else text
    if type(listed) is not List or type(line) is not int:
        return False
    return all(type(index) is int and 0 <= index < len(texts) for index in (*listed.items, name))
