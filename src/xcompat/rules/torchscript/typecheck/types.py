"""TorchScript's types, and the rules by which torch accepts one type where it wants another."""

from __future__ import annotations

from typing import Any, Iterable, NamedTuple

from xcompat.formats import damage
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.typecheck import dtypes
from xcompat.rules.torchscript.typecheck.dtypes import NOT_KNOWN, Dtypes

MAX_TYPE_SIZE = 10_000
"""The most types that one type may contain. Without a limit, each line of code could double the number."""


class Type(NamedTuple):
    name: str
    arguments: tuple[Any, ...] = ()
    label: str = ""
    """The name of a named tuple's class, a function or a type variable, or a list's length in a schema."""
    dtypes: Dtypes = NOT_KNOWN
    """What is known of a tensor's dtype, of whether a `Scalar` is a float, or of whether an int is a size."""
    size: int = 1

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.arguments))}]" if self.arguments else self.name

    def with_dtypes(self, known: Dtypes) -> Type:
        return Type(self.name, self.arguments, self.label, known, self.size)


def generic(name: str, arguments: Iterable[Type], label: str = "") -> Type:
    """Make a type that has arguments, such as `List[int]`."""
    held = tuple(arguments)
    size = 1 + sum(argument.size for argument in held)
    if size > MAX_TYPE_SIZE:
        raise damage.past_limit("a TorchScript type has too many parts", MAX_TYPE_SIZE)
    return Type(name, held, label, NOT_KNOWN, size)


TENSOR, INT, FLOAT, BOOL, STR, NONE = map(Type, ("Tensor", "int", "float", "bool", "str", "None"))
DEVICE = Type("Device")
UNKNOWN = Type("?")
"""The type of code that has already been reported. It fits anywhere, so it causes no further findings."""
VARIABLE, FUNCTION = "variable", "function"
LITERAL_NAMES = {"True": BOOL, "False": BOOL, "None": NONE}

_NUMBERS = ("int", "float", "complex")
_UNIONS = ("Optional", "Union")


def is_same(a: Type, b: Type) -> bool:
    """Whether two types are equal. An unknown type equals every other."""
    if UNKNOWN.name in (a.name, b.name):
        return True
    is_alike = a.name == b.name and len(a.arguments) == len(b.arguments)
    return is_alike and all(map(is_same, a.arguments, b.arguments))


def joined(a: Type, b: Type) -> Type:
    """Give the type of a variable that has either the type `a` or the type `b`."""
    if a == b or UNKNOWN in (a, b):
        return UNKNOWN if UNKNOWN in (a, b) else a
    if a.name == b.name == "Tensor":
        return a.with_dtypes(dtypes.union([a.dtypes, b.dtypes]))
    if a.name == b.name == "Tuple" and len(a.arguments) == len(b.arguments):
        return generic("Tuple", map(joined, a.arguments, b.arguments), a.label if a.label == b.label else "")
    if is_same(a, b):
        return erased(a)
    for wide, narrow in ((a, b), (b, a)):
        if fits(narrow, wide, {}):
            return erased(wide)
    if NONE in (a, b):
        return generic("Optional", [erased(b if a == NONE else a)])
    return Type("Scalar") if a.name in _NUMBERS and b.name in _NUMBERS else generic("Union", (a, b))


def erased(kind: Type) -> Type:
    """Remove what is known about the values of `kind`, such as their dtypes."""
    if kind.dtypes == NOT_KNOWN and not (kind.label or kind.arguments):
        return kind
    label = kind.label if kind.name in ("Tuple", FUNCTION) else ""
    return Type(kind.name, tuple(map(erased, kind.arguments)), label, NOT_KNOWN, kind.size)


def fits(given: Type, wanted: Type, bound: dict[str, Type], convert: bool = False) -> bool:
    """Say whether torch accepts `given` for `wanted`. `bound` collects the values of type variables."""
    if UNKNOWN.name in (given.name, wanted.name) or wanted.name == "Any":
        return True
    if wanted.name == VARIABLE:
        return fits(given, bound.setdefault(wanted.label, erased(given)), {})
    if given.name in _UNIONS and wanted.name in (*_UNIONS, "Scalar"):
        options = [*given.arguments, NONE] if given.name == "Optional" else given.arguments
        return all(fits(option, wanted, bound) for option in options)
    if wanted.name in _UNIONS:
        if given == NONE and wanted.name == "Optional":
            return True
        return any(fits(given, option, bound, convert) for option in wanted.arguments)
    if wanted.name != given.name:
        return _fits_another_type(given, wanted, bound, convert)
    each = fits if wanted.name in ("Tuple", "Future") else _is_exactly
    pairs = zip(given.arguments, wanted.arguments)
    return len(given.arguments) == len(wanted.arguments) and all(each(a, b, bound) for a, b in pairs)


def _fits_another_type(given: Type, wanted: Type, bound: dict[str, Type], convert: bool) -> bool:
    if wanted.name == "List":
        if given.name == "Tuple":
            return all(fits(item, wanted.arguments[0], bound) for item in given.arguments)
        # A list of fixed length, such as `int[2]`, also accepts a single item.
        return bool(wanted.label) and fits(given, wanted.arguments[0], bound)
    if wanted.name in ("AnyEnumType", "AnyClassType"):
        return "." in given.name
    if wanted.name == "Scalar" and given.name in _NUMBERS:
        return True
    if wanted == DEVICE:
        return convert and given.name == "str"
    return convert and given.name in ("Tensor", "Scalar") and wanted.name in (*_NUMBERS, "Scalar")


def _is_exactly(given: Type, wanted: Type, bound: dict[str, Type]) -> bool:
    """Lists and dicts can be changed, so their items must match exactly."""
    if UNKNOWN.name in (given.name, wanted.name) or wanted.name == "Any":
        return True
    if wanted.name == VARIABLE:
        return is_same(given, bound.setdefault(wanted.label, erased(given)))
    if given.name != wanted.name or len(given.arguments) != len(wanted.arguments):
        return False
    return all(_is_exactly(a, b, bound) for a, b in zip(given.arguments, wanted.arguments))


def filled(kind: Type, bound: dict[str, Type]) -> Type:
    """Replace the type variables in the result of a schema by their values."""
    if kind.name == VARIABLE:
        return bound.get(kind.label, UNKNOWN)
    return generic(kind.name, (filled(argument, bound) for argument in kind.arguments))


def common(kinds: list[Type], default: Type) -> Type:
    """Give the item type of a container that holds `kinds`, or `default` if it is empty."""
    if kinds and kinds.count(INT) == len(kinds):
        return INT
    if {kind.name for kind in kinds} == {"Tensor", "None"}:
        return generic("Optional", [common([kind for kind in kinds if kind != NONE], default)])
    result = kinds[0] if kinds else default
    for kind in kinds[1:]:
        result = joined(result, kind)
    return result if result.name == "Tensor" else erased(result)


def innermost(kind: Type) -> Type:
    """Return the type inside any lists and optionals."""
    return innermost(kind.arguments[0]) if kind.name in ("List", "Optional") else kind


def annotated_as(declared: Type, given: Type) -> Type:
    """Give the type of `annotate(declared, value)`, where the value has the type `given`."""
    item = innermost(given)
    if item.name != "Tensor":
        return declared
    if declared.name == "Scalar":
        numbers = dtypes.as_numbers(item.dtypes)
        return declared.with_dtypes(numbers[0] if len(numbers) == 1 else NOT_KNOWN)
    if declared.name in ("List", "Optional"):
        return declared._replace(arguments=(annotated_as(declared.arguments[0], item),))
    return refined(declared, item)


def refined(declared: Type, given: Type) -> Type:
    """Add to `declared` the dtypes of the tensors in `given`."""
    if declared.name == given.name == "Tuple" and len(declared.arguments) == len(given.arguments):
        return declared._replace(arguments=tuple(map(refined, declared.arguments, given.arguments)))
    return given if declared.name == given.name == "Tensor" else declared


def literal_type(node: Syntax) -> Type:
    """Return the type of a literal, or `UNKNOWN` for other code."""
    if node.kind != "number":
        return STR if node.kind == "string" else LITERAL_NAMES.get(node.text, UNKNOWN)
    if node.text.endswith("j"):
        return Type("complex")
    return INT if node.text.lstrip("-").isdecimal() else FLOAT
