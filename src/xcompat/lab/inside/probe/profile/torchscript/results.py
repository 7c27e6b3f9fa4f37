"""Measures each call in `calls.py` with each dtype: it raises, or gives dtypes and a digest of the values.

The results of one call are a row, which `notation.py` names. The rows are grouped by the dtypes that were
tried, in the letters of `calls.py`. A call that the build does not compile has no row.

A row's text has one entry for each try. An entry is `!` if the call raises. Otherwise it is the dtypes of the
results (`X` for a dtype with no letter) and the index of a digest. It starts with `?` if the call raises for
operands that require gradients. After the entries come a space and the digests, each as two digits of base
64. The digests of equal values differ by one at most.

For example, `F0?D0! bc` under `F D I` says that float32 and float64 each give their own dtype and the same
values, whose digest is `bc`. With float64 the operands must not require gradients, and int64 raises.
"""

from __future__ import annotations

import functools
import math
import zlib
from typing import Any, NamedTuple, Sequence

import torch

from .._encodings import DIGEST_DIGITS, RAISES
from .archives import Archive
from .calls import CALLS
from .features import attempts
from .notation import is_random, method_source, row_name, takes_dtype, tensor_arguments
from .operands import DTYPE_NUMBERS, letter_of, tensor_for

_NOT_COMPILED = ""
_NO_GRADIENTS = "?"
_MODULUS = len(DIGEST_DIGITS) ** 2
# In a digest, infinity and NaN count as these numbers.
_LARGEST, _NOT_A_NUMBER = 80.0, 17.3


class Result(NamedTuple):
    """What a call gave for one choice of dtypes."""

    dtypes: str
    digest: int


def measure_results(order: str, version: int) -> dict[str, dict[str, str]]:
    """Run every call with each of its dtypes, and return the rows."""
    trials = {
        (call, letters): functools.partial(_try_call, order, version, call, letters)
        for group, calls in CALLS.items()
        for call in calls
        for letters in group.split(" ")
    }
    outcomes = attempts(trials)
    rows: dict[str, dict[str, str]] = {group: {} for group in CALLS}
    for group, calls in CALLS.items():
        for call in calls:
            row = [outcomes[call, letters] for letters in group.split(" ")]
            if _NOT_COMPILED not in row:
                # The results came from another process as JSON, in which they are lists.
                rows[group][row_name(call)] = _row_text([Result(*item) if item else None for item in row])
    return rows


def _row_text(results: list[Result | None]) -> str:
    digests = list(dict.fromkeys(result.digest for result in results if result))
    entries = [f"{result.dtypes}{digests.index(result.digest)}" if result else RAISES for result in results]
    digits = [DIGEST_DIGITS[digit] for digest in digests for digit in divmod(digest, len(DIGEST_DIGITS))]
    return f"{''.join(entries)} {''.join(digits)}"


def _try_call(order: str, version: int, call: str, letters: str) -> Result | str | None:
    """Return the call's result for the dtypes `letters`, None if it raises, or `_NOT_COMPILED`."""
    method = _compiled(order, version, call)
    if method is None:
        return _NOT_COMPILED
    arguments = tensor_arguments(call)
    tensors = [tensor_for(argument, letters) for argument in arguments]
    dtype_number = DTYPE_NUMBERS[letters[-1]] if takes_dtype(call) else 0
    returned = _run(method, dtype_number, tensors, [False for _ in tensors])
    if returned is None:
        return None
    outputs = returned if isinstance(returned, (list, tuple)) else [returned]
    # The tensors of a list all have one dtype, and their number depends on the operands.
    dtypes = "".join(map(letter_of, outputs[:1] if isinstance(returned, list) else outputs))
    gradients = [item.is_operand and tensor.is_floating_point() for item, tensor in zip(arguments, tensors)]
    if any(gradients) and _run(method, dtype_number, tensors, gradients) is None:
        dtypes = _NO_GRADIENTS + dtypes
    return Result(dtypes, 0 if is_random(call) else _digest(outputs))


@functools.lru_cache(maxsize=1)
def _compiled(order: str, version: int, call: str) -> Any:
    """Return a method that makes the call, or None. The tries of one call follow each other, and share it."""
    try:
        return torch.jit.load(Archive(members=method_source(call), version=version).build(order)).f
    except RuntimeError:
        return None


def _run(method: Any, dtype_number: int, tensors: Sequence[Any], gradients: Sequence[bool]) -> Any:
    """Call the method on copies of the tensors, which it may change. Return None if it raises."""
    try:
        copies = [
            tensor.detach().requires_grad_(wanted).clone() for tensor, wanted in zip(tensors, gradients)
        ]
        return method(dtype_number, *copies)
    except Exception:
        return None


def _digest(outputs: Sequence[Any]) -> int:
    """Return a weighted sum, so that a difference in the last bits changes it by one at most."""
    shapes = str([list(output.shape) for output in outputs])
    total = float(zlib.crc32(shapes.encode()) % _MODULUS)
    values = [value for output in outputs for value in _real_values(output)]
    for position, value in enumerate(values):
        bounded = _NOT_A_NUMBER if math.isnan(value) else max(-_LARGEST, min(_LARGEST, math.asinh(value)))
        weight = 200 + position * 61.803 % 200
        total += bounded * weight
    return round(total) % _MODULUS


def _real_values(tensor: Any) -> Any:
    if "complex" in str(tensor.dtype):
        tensor = torch.view_as_real(tensor)
    return tensor.double().reshape(-1).tolist()
