"""Measures each call in `calls.py` with each dtype: it raises, or gives dtypes and a digest of the values.

The rows are grouped by the dtypes that were tried, in the letters of `calls.py`.

A row's name is the operator and the arguments that the row is specific to, as in `clamp T,,f` or `eye
,dtype=D`. `T` is a tensor or a list of tensors (`TT` is a list of two), `D` is a dtype, `i` and `f` are
numbers, and `[` is a list. Anything else is a literal.

A row's text has one entry for each try. An entry is `!` if the call raises. Otherwise it is the dtypes of the
results (`X` for a dtype with no letter) and the index of a digest. It starts with `?` if the call raises for
operands that require gradients. After the entries come a space and the digests, each as two digits of base
64. The digests of equal values differ by one at most.

For example, `F0?D0! bc` under `F D I` says that float32 and float64 each give their own dtype and the same
values, whose digest is `bc`. With float64 the operands must not require gradients, and int64 raises.
"""

from __future__ import annotations

import functools
import itertools
import math
import re
import zlib
from typing import Any, Iterator

import torch

from .._encodings import DIGEST_DIGITS, RAISES
from .archives import Archive
from .calls import CALLS
from .features import attempts
from .schemas import split_items

# Each letter's dtype, and the number that saved code uses for it.
_DTYPES = {
    "F": (torch.float32, 6),
    "D": (torch.float64, 7),
    "I": (torch.int64, 4),
    "B": (torch.bool, 11),
    "N": (torch.int32, 3),
    "U": (torch.uint8, 0),
}
_LETTERS = {dtype: letter for letter, (dtype, _) in _DTYPES.items()}
# The result of a call that the build does not compile.
_LACKING = ""
# The letters of tensors with no dimensions, and the letter of the dtype of each.
_SINGLE = {"E": "D", "J": "I"}
# A tensor in a call: its role, its shape and the letter that restricts its values.
_TENSOR = re.compile(r"\b([ABabIM])(\d*)([pnuxd]?)\b")
_DTYPE = re.compile(r"\bD\b")
# The integers have repeated values. The floats have none, as no model depends on the order of equal floats.
_FLOATS = (-2.5, 0.625, 3.5, -1.25, 0.0, 1.75, -0.375, 2.0, -3.25, 0.5, 1.0, -1.5, 2.75)
_INTEGERS = (-5, 7, 1, 7, 0, 3, -1, 2, -7, 4, -7, -2, 6)


def _row(call: str) -> str:
    """Return the name under which a call's results are stored."""
    name, _, arguments = call.lstrip("~")[:-1].partition("(")
    return f"{name} {','.join(map(_fixed, split_items(arguments))).rstrip(',')}"


def _fixed(argument: str) -> str:
    """Say what an argument must be for the row to apply. The text is empty if it may be anything."""
    name, equals, value = argument.rpartition("=")
    varying = [match for match in _TENSOR.findall(value) if match[0] in "AB"]
    if value.startswith("<"):
        fixed = "f" if "." in value else "i"
    elif value.startswith("{") or value == "D":
        fixed = value.strip("{}")
    else:
        # There is one `T` for each operand in the argument. A list of one dimension to reduce gives `[`.
        fixed = "T" * len(varying) or "[" * (value == "[1]")
    return fixed and name + equals + fixed


def measure_results(order: str, version: int) -> dict[str, dict[str, str]]:
    """Run every call with each of its dtypes, and return the rows."""
    tries = {call: operands.split(" ") for operands, calls in CALLS.items() for call in calls}
    keys = [(call, letters) for call in tries for letters in tries[call]]
    found = attempts({key: functools.partial(_run, order, version, *key) for key in keys})
    rows = {call: [found[call, letters] for letters in tries[call]] for call in tries}
    return {
        operands: {_row(call): _packed(rows[call]) for call in calls if _LACKING not in rows[call]}
        for operands, calls in CALLS.items()
    }


def _packed(results: list[Any]) -> str:
    """Return a row's text. Each result is its dtypes and its digest, or None if the call raised."""
    digests = list(dict.fromkeys(result[1] for result in results if result))
    entries = (f"{result[0]}{digests.index(result[1])}" if result else RAISES for result in results)
    return "".join(entries) + " " + "".join(DIGEST_DIGITS[n // 64] + DIGEST_DIGITS[n % 64] for n in digests)


def _run(order: str, version: int, call: str, letters: str) -> tuple[str, int] | str | None:
    """Return the dtypes and digest of the result, None if the call raises, or `_LACKING`."""
    function = _compiled(order, version, call)
    return _LACKING if function is None else _result(function, call, letters)


@functools.lru_cache(maxsize=1)
def _compiled(order: str, version: int, call: str) -> Any:
    """Return a method that makes the call, or None. It takes a dtype's number, and then the tensors."""
    names = (f"t{number}" for number in itertools.count())
    code = _TENSOR.sub(lambda _: next(names), re.sub(r"[~{}]|<|(?<!-)>", "", call))
    parameters = "".join(f", t{number}: Tensor" for number in range(len(_TENSOR.findall(call))))
    method = f"def f(self: __torch__.M, D: int{parameters}):\n  return torch.{code}"
    try:
        return torch.jit.load(Archive(members=method, version=version).build(order)).f
    except RuntimeError:
        return None


def _result(function: Any, call: str, letters: str) -> tuple[str, int] | None:
    """Run the call on operands of the dtypes `letters`, and again with operands that require gradients."""
    kinds = {"a": letters[:1], "b": letters[-1:], "i": "I", "m": "B"}
    tensors = [(role, _operand(kinds[role.lower()], role, *rest)) for role, *rest in _TENSOR.findall(call)]
    dtype = _DTYPES[letters[-1]][1] if _DTYPE.search(call) else 0

    def attempt(learning: list[bool]) -> Any:
        given = (item.detach().requires_grad_(on).clone() for (_, item), on in zip(tensors, learning))
        try:
            return function(dtype, *given)
        except Exception:
            return None

    made = attempt([False] * len(tensors))
    if made is None:
        return None
    parts = made if isinstance(made, (list, tuple)) else [made]
    dtypes = "".join(map(_letter, parts[:1] if isinstance(made, list) else parts))
    learning = [role in "AB" and item.is_floating_point() for role, item in tensors]
    if any(learning) and attempt(learning) is None:
        dtypes = f"?{dtypes}"
    return dtypes, 0 if call.startswith("~") else _digest(parts)


@functools.lru_cache(maxsize=None)
def _operand(letter: str, role: str, digits: str, style: str) -> Any:
    """Make one tensor of a call. `digits` is its shape, and `style` restricts its values."""
    shape = [] if digits == "0" or letter in _SINGLE else [int(digit) for digit in digits or "34"]
    dtype = _DTYPES[_SINGLE.get(letter, letter)][0]
    count = functools.reduce(int.__mul__, shape, 1)
    values = list(_values(count, dtype.is_floating_point, role, "x" if role == "I" else style, shape))
    if letter in "BU":
        values = [int(value > 0 or style == "n") for value in values]
    return torch.tensor(values, dtype=torch.float64).reshape(shape).to(dtype)


def _values(count: int, is_floating: bool, role: str, style: str, shape: list[int]) -> Iterator[float]:
    # The operands are equal at some positions. If they are single values, the first is negative.
    step, start = {"A": (1, 0), "B": (4, 5), "M": (3, 1)}.get(role, (2, 1))
    for number in range(count):
        at = (start + step * number if shape else 8 if role == "A" else 7) % len(_FLOATS)
        value = _FLOATS[at] + number // len(_FLOATS) * 0.1 if is_floating else _INTEGERS[at]
        if style == "d":
            row, column = divmod(number, shape[0])
            value = 7 + row if row == column else 2 - abs(row - column)
        styled = {"p": abs(value) + 1, "n": value or 3, "u": (value + 4.1) / 9, "x": number * 2 % 3}
        yield styled.get(style, value)


def _letter(result: Any) -> str:
    """Return the letter of a tensor's dtype, or `X` for a dtype that has none."""
    letter = _LETTERS.get(result.dtype, "X")
    return {"D": "E", "I": "J"}.get(letter, letter) if result.dim() == 0 else letter


def _digest(results: Any) -> int:
    """Return a weighted sum, so that a difference in the last bits changes it by one at most."""
    total = float(zlib.crc32(str([list(result.shape) for result in results]).encode()) % 4096)
    values = []
    for result in results:
        is_complex = "complex" in str(result.dtype)
        values += (torch.view_as_real(result) if is_complex else result).double().reshape(-1).tolist()
    for number, value in enumerate(values):
        bounded = 17.3 if math.isnan(value) else max(-80.0, min(80.0, math.asinh(value)))
        total += bounded * (200 + number * 61.803 % 200)
    return round(total) % 4096
