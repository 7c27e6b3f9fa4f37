"""Reads the notation of `calls.py`, and gives each call's code and the name of its row.

A row's name is the operator and the arguments that its results are specific to, as in `clamp T,,f` or
`eye ,dtype=D`. `T` is a tensor or a list of tensors (`TT` is a list of two), `D` is a dtype, `i` and `f` are
numbers, and `[` is a list. Anything else is a literal. An argument that does not matter is left empty.
"""

from __future__ import annotations

import itertools
import re
from typing import NamedTuple

from .schemas import split_items

_TENSOR = re.compile(r"\b([ABabIM])(\d*)([pnuxd]?)\b")
_DTYPE = re.compile(r"\bD\b")
# These are the marks `~`, `{}` and `<>`, which are not part of the code. The `>` of an einsum's `->` is.
_MARKS = re.compile(r"[~{}]|<|(?<!-)>")
_DEFAULT_SHAPE = (3, 4)


class TensorArgument(NamedTuple):
    """One tensor in a call, such as `A23p`."""

    role: str
    shape: tuple[int, ...]
    restriction: str
    """The letter that restricts its values, if it has one."""

    @property
    def is_operand(self) -> bool:
        """Whether it is `A` or `B`, whose dtypes a result is recorded under."""
        return self.role in ("A", "B")


def tensor_arguments(code: str) -> list[TensorArgument]:
    """List the tensors in a call, or in a part of one, in their order."""
    return [TensorArgument(role, _shape(digits), letter) for role, digits, letter in _TENSOR.findall(code)]


def _shape(digits: str) -> tuple[int, ...]:
    if digits == "0":
        return ()
    return tuple(map(int, digits)) if digits else _DEFAULT_SHAPE


def takes_dtype(call: str) -> bool:
    """Whether the call has a dtype as an argument."""
    return bool(_DTYPE.search(call))


def is_random(call: str) -> bool:
    """Whether the call's values differ from run to run."""
    return call.startswith("~")


def method_source(call: str) -> str:
    """Return a TorchScript method `f` that makes the call. It takes a dtype's number and the tensors."""
    names = (f"t{number}" for number in itertools.count())
    code = _TENSOR.sub(lambda _: next(names), _MARKS.sub("", call))
    parameters = "".join(f", t{number}: Tensor" for number in range(len(tensor_arguments(call))))
    return f"def f(self: __torch__.M, D: int{parameters}):\n  return torch.{code}"


def row_name(call: str) -> str:
    """Return the name under which the call's results are stored."""
    operator, _, arguments = call.lstrip("~")[:-1].partition("(")
    patterns = []
    for argument in split_items(arguments):
        keyword, equals, value = argument.rpartition("=")
        pattern = _pattern(value)
        patterns.append(keyword + equals + pattern if pattern else "")
    return f"{operator} {','.join(patterns).rstrip(',')}"


def _pattern(value: str) -> str:
    """Say what an argument must be for the row to apply. The text is empty if it may be anything."""
    if value.startswith("<"):
        return "f" if "." in value else "i"
    if value.startswith("{"):
        return value.strip("{}")
    if value == "D":
        return "D"
    if value == "[1]":
        # A reduction along a list of dimensions is another overload than one along a single dimension.
        return "["
    return "".join("T" for tensor in tensor_arguments(value) if tensor.is_operand)
