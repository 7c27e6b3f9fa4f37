"""Parses the operator schemas in a profile, and binds calls to them as torch's compiler does."""

from __future__ import annotations

import functools
import re
from typing import Mapping, NamedTuple, Sequence

from xcompat.formats.torchscript.features import NATIVE, where
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.profiles.encodings import UNRECORDED
from xcompat.rules.torchscript.typecheck import dtypes, types
from xcompat.rules.torchscript.typecheck.types import INT, NONE, TENSOR, UNKNOWN, VARIABLE, Type, generic

# The schemas of these operators do not name their dtype parameter.
_CASTS = ("aten::to", "aten::view")


class Parameter(NamedTuple):
    type: Type
    name: str
    """It is empty if the parameter is always passed by position."""
    default: str
    """The default as code. It is empty if the parameter is required."""
    is_keyword: bool


class Overload(NamedTuple):
    parameters: tuple[Parameter, ...]
    is_variadic: bool
    result: Type
    dtype_at: int
    """The position of the parameter `dtype`, or -1."""


class Binding(NamedTuple):
    overload: Overload
    result: Type
    converts: bool
    """Whether an argument must be converted first, for example from a tensor to a number."""


class CallSite(NamedTuple):
    """One call of an operator, with the types that reach it on one build."""

    operator: str
    member: str
    call: Syntax
    positional: tuple[Type, ...]
    keywords: Mapping[str, Type]
    binding: Binding | None = None
    fallback: Binding | None = None
    """If this build does not take the call as it is, how the newest build that takes it binds it."""

    @property
    def place(self) -> str:
        return where(self.member, self.call)

    @property
    def is_in_place(self) -> bool:
        return self.operator.endswith("_") and not self.operator.endswith("__")

    @property
    def named_dtype(self) -> dtypes.Dtypes | None:
        """The dtype that the call asks for: `NOT_KNOWN` if it is computed, and None if there is none."""
        key: int | str = "dtype"
        binding = self.binding or self.fallback
        if self.operator in _CASTS and INT in self.positional:
            key = self.positional.index(INT)
        elif binding and key not in self.keywords:
            key = binding.overload.dtype_at
        node, kind = self.argument(key)
        return None if node is None or kind == NONE else dtypes.of_code(node.text)

    def bind(self, schemas: Mapping[str, str]) -> Binding | None:
        """Bind the call on the build that has these schemas. None means that it does not take the call."""
        return bind(schemas.get(self.operator, UNRECORDED), self.positional, tuple(self.keywords.items()))

    def argument(self, key: int | str) -> tuple[Syntax | None, Type]:
        """Find an argument and its type, by position or by keyword."""
        if isinstance(key, str):
            return (self.call.keywords[key], self.keywords[key]) if key in self.keywords else (None, NONE)
        if 0 <= key < min(len(self.positional), len(self.call.parts) - 1):
            return self.call.parts[key + 1], self.positional[key]
        return None, NONE

    def __str__(self) -> str:
        arguments = [*map(str, self.positional), *(f"{name}={kind}" for name, kind in self.keywords.items())]
        return f"{self.operator}({', '.join(arguments)})"


@functools.lru_cache(maxsize=4096)
def overloads(recorded: str) -> tuple[Overload, ...]:
    """Parse an operator's schemas, as a profile records them."""
    return () if recorded == UNRECORDED else tuple(map(_overload, recorded.split(";")))


@functools.lru_cache(maxsize=4096)
def bind(recorded: str, positional: tuple[Type, ...], named: tuple[tuple[str, Type], ...]) -> Binding | None:
    """Find the first overload that takes these arguments as they are, or else with conversions."""
    keywords = dict(named)
    for convert in (False, True):
        found = filter(None, (_binding(item, positional, keywords, convert) for item in overloads(recorded)))
        first = next(found, None)
        if first is not None:
            # With an argument of unknown type, torch may pick any of them.
            is_open = UNKNOWN in positional and any(other.result != first.result for other in found)
            return first._replace(result=UNKNOWN) if is_open else first
    return None


def _binding(
    overload: Overload, positional: Sequence[Type], keywords: Mapping[str, Type], convert: bool
) -> Binding | None:
    bound: dict[str, Type] = {}
    taken = named = 0
    for parameter in overload.parameters:
        if taken < len(positional) and not parameter.is_keyword:
            given, taken = positional[taken], taken + 1
        elif parameter.name in keywords:
            given, named = keywords[parameter.name], named + 1
        elif parameter.default:
            continue
        else:
            return None
        if not types.fits(given, parameter.type, bound, convert):
            return None
    if named != len(keywords) or (taken < len(positional) and not overload.is_variadic):
        return None
    return Binding(overload, types.filled(overload.result, bound), convert)


def _overload(text: str) -> Overload:
    head, _, result = text.rpartition(">")
    items = head.split("|") if head else []
    parameters = []
    for number, item in enumerate(items):
        if item not in ("*", "..."):
            declared, _, default = item.partition("=")
            kind, _, name = declared.partition(" ")
            parameters.append(Parameter(_type(kind), name, default, "*" in items[:number]))
    names = ["" if parameter.is_keyword else parameter.name for parameter in parameters]
    dtype_at = names.index("dtype") if "dtype" in names else -1
    return Overload(tuple(parameters), "..." in items, NONE if result == "()" else _type(result), dtype_at)


def _type(text: str) -> Type:
    if text.endswith("?"):
        return generic("Optional", [_type(text[:-1])])
    if text.endswith("]"):
        item, _, length = text[:-1].rpartition("[")
        return generic("List", [_type(item)], length)
    if text.endswith(")"):
        name, _, inner = text[:-1].partition("(")
        return generic(name or "Tuple", map(_type, _items(inner)))
    if re.fullmatch(r"t\d?|tVal", text):
        return Type(VARIABLE, label=text)
    if text.startswith("classes."):
        return Type(NATIVE + text[len("classes.") :])
    return {"T": TENSOR, "NoneType": NONE, "...": UNKNOWN}.get(text) or Type(text)


def _items(text: str) -> list[str]:
    items, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item for item in items if item]
