"""The types that an archive declares: of its classes' attributes, its constants and its pickled values."""

from __future__ import annotations

import functools

from xcompat.formats.model.nodes import Call, Dict, List, Tuple, Value
from xcompat.formats.model.tensors import Tensor, as_tensor
from xcompat.formats.model.traversal import Place, walk
from xcompat.formats.torchscript.archive import ROOT, Script
from xcompat.formats.torchscript.features import ARITY, NATIVE, type_tag
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.typecheck import dtypes
from xcompat.rules.torchscript.typecheck.types import NONE, TENSOR, UNKNOWN, Type, fits, generic

NAME_LISTS = ("__parameters__", "__buffers__")
_NO_ATTRIBUTES = (*NAME_LISTS, "__annotations__")
_ALIASES = {"NoneType": "None", "number": "Scalar"}
_LISTS = {"int": "int", "double": "float", "bool": "bool", "tensor": "Tensor"}


class Declarations:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.undefined: dict[str, None] = {}
        """Classes that are named but have no code in the archive."""
        self.native: dict[str, None] = {}
        """The C++ classes that are named."""
        self.native_objects: list[tuple[Call, Place]] = []
        self.members = functools.lru_cache(maxsize=None)(self._members)
        self.annotated = functools.lru_cache(maxsize=None)(self._annotated)
        self.constant = functools.lru_cache(maxsize=None)(self._constant)
        self._named: dict[str, Type] = {}
        self._tuples: dict[Tuple, Type] = {}
        self._dtypes: dict[tuple[str, str], set[dtypes.Dtypes]] = {}
        traced = _untagged(script.traced_inputs)
        entries = traced.entries if isinstance(traced, Dict) else ()
        self._traced = {name: _untagged(value) for name, value in entries if isinstance(name, str)}
        for pickled in script.pickles.values():
            for node, place in walk(pickled):
                if isinstance(node, Call) and node.path.startswith(f"{ROOT}."):
                    self._index_object(node, place)

    def _members(self, name: str) -> dict[str, Syntax]:
        """List a class's methods and the annotations of its attributes, or an enum's values."""
        found = {}
        definition = self.script.definitions.get(name)
        for part in definition[1].parts[1].parts if definition and definition[1].kind == "class" else ():
            if part.kind == "def":
                found[part.text] = part
            elif part.kind in ("declare", "assign"):
                target = part.parts[0]
                key = target.parts[-1].string if target.kind == "subscript" else target.text
                found[key or ""] = part.parts[1]
        return found

    def base(self, name: str) -> str:
        """Return the base of one of the archive's classes, such as `Module` or `Enum`."""
        definition = self.script.definitions.get(name)
        return "".join(part.text for part in definition[1].parts[0].parts) if definition else ""

    def attribute(self, owner: str, name: str) -> Type | None:
        """Return the declared type of an attribute, or None if the class has no such attribute."""
        annotation = self.members(owner).get(name)
        if annotation is None or annotation.kind == "def":
            return None
        kind, known = self.annotated(annotation), self._dtypes.get((owner, name), set())
        return kind.with_dtypes(dtypes.union(sorted(known))) if kind == TENSOR and known else kind

    def attributes(self, owner: str) -> dict[str, Syntax]:
        """List the annotations of a class's instance attributes. Constants are left out."""
        return {
            name: part
            for name, part in self.members(owner).items()
            if part.kind != "def" and name not in _NO_ATTRIBUTES and not _is_final(part)
        }

    def accepts(self, wanted: Type, given: Type, convert: bool = False) -> bool:
        """Say whether `given` fits `wanted`. Every object is assumed to implement every interface."""
        if wanted.name == given.name and not (wanted.arguments or given.arguments):
            return True
        return fits(given, self._without_interfaces(wanted), {}, convert)

    def _without_interfaces(self, kind: Type) -> Type:
        if kind.arguments:
            return kind._replace(arguments=tuple(map(self._without_interfaces, kind.arguments)))
        return UNKNOWN if self.base(kind.name).endswith("Interface") else kind

    def _annotated(self, node: Syntax) -> Type:
        if node.kind != "subscript":
            return self.named(_ALIASES.get(node.dotted, node.dotted))
        name = node.parts[0].dotted
        arguments = [self.annotated(part) for part in node.parts[1:] if part.kind != "tuple"]
        if name == "Final" and arguments:
            return arguments[0]
        return generic(name, arguments) if len(arguments) == ARITY.get(name, len(arguments)) else UNKNOWN

    def named(self, name: str) -> Type:
        """Give the type with this name, and record the name if it is a C++ class or has no code."""
        if name not in self._named:
            self._named[name] = UNKNOWN if name in ARITY else Type(name)
            if name.startswith(NATIVE):
                self.native[name] = None
            elif name.startswith(f"{ROOT}.") and name not in self.script.definitions:
                self.undefined[name] = None
                self._named[name] = UNKNOWN
            elif self.base(name) == "NamedTuple":
                self._named[name] = generic("Tuple", map(self.annotated, self.members(name).values()), name)
        return self._named[name]

    def _constant(self, name: str) -> Type | None:
        """Give the type of `CONSTANTS.name`, or None if there is no such constant."""
        if self.script.model is not None:
            return TENSOR
        root = self.script.pickles["constants.pkl"].root
        items = root.items if isinstance(root, Tuple) else []
        number = int(name[1:]) if name[1:].isdecimal() and len(name) < 10 else len(items)
        return self.of_value(items[number]) if number < len(items) else None

    def traced_inputs(self, method: str) -> list[Type]:
        """Give the types of the example inputs with which `method` was traced."""
        given = self._traced.get(method)
        tensors = map(as_tensor, given.items if isinstance(given, List) else ())
        return [_traced_type(tensor) if tensor else UNKNOWN for tensor in tensors]

    def of_value(self, value: Value) -> Type:
        """Return the type of a pickled value."""
        if isinstance(value, Tuple):
            if value not in self._tuples:
                self._tuples[value] = generic("Tuple", map(self.of_value, value.items))
            return self._tuples[value]
        if not isinstance(value, Call):
            is_atom = isinstance(value, (bool, int, float, str))
            return Type(type(value).__name__) if is_atom else NONE if value is None else UNKNOWN
        tag, tensor = type_tag(value), as_tensor(value)
        if tag is not None:
            return self.annotated(tag)
        if value.path.startswith("torch._utils._rebuild"):
            return TENSOR.with_dtypes(_dtypes_of(tensor) if tensor else dtypes.NOT_KNOWN)
        item = _LISTS.get(value.path[len("torch.jit._pickle.build_") : -len("list")])
        if item:
            return generic("List", [Type(item)])
        return self.named(value.path) if value.path.startswith(f"{ROOT}.") else UNKNOWN

    def _index_object(self, instance: Call, place: Place) -> None:
        self.named(instance.path)
        if instance.path.startswith(NATIVE):
            self.native_objects.append((instance, place))
        for name, value in instance.state.entries if isinstance(instance.state, Dict) else ():
            tensor = as_tensor(value)
            if tensor is not None and isinstance(name, str):
                self._dtypes.setdefault((instance.path, name), set()).add(_dtypes_of(tensor))


def _is_final(annotation: Syntax) -> bool:
    return annotation.kind == "subscript" and annotation.parts[0].text == "Final"


def _dtypes_of(tensor: Tensor) -> dtypes.Dtypes:
    known = dtypes.only(dtypes.of_name(tensor.dtype))
    return known if tensor.shape else known.replaced(dtypes.TO_0D)


def _traced_type(tensor: Tensor) -> Type:
    """An input is expected to have the dtype that it had in the trace, but it may have any other."""
    others = dtypes.Dtypes(possible=dtypes.DEFAULT.expected + dtypes.DEFAULT.possible)
    return TENSOR.with_dtypes(dtypes.union([_dtypes_of(tensor), others]))


def _untagged(value: Value) -> Value:
    return value.args[0] if isinstance(value, Call) and type_tag(value) is not None else value
