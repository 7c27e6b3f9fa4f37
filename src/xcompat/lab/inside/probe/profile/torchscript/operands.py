"""Makes the tensors that the calls in `calls.py` are given. Their values are the same on every build."""

from __future__ import annotations

import functools
from typing import Any

import torch

from .notation import TensorArgument

_DTYPES = {
    "F": torch.float32,
    "D": torch.float64,
    "I": torch.int64,
    "B": torch.bool,
    "N": torch.int32,
    "U": torch.uint8,
}
_LETTERS = {dtype: letter for letter, dtype in _DTYPES.items()}
DTYPE_NUMBERS = {"F": 6, "D": 7, "I": 4, "B": 11, "N": 3, "U": 0}
"""The number that saved code uses for each letter's dtype."""
# Two dtypes have a letter of their own for a tensor with no dimensions.
_SCALAR_LETTERS = {"D": "E", "I": "J"}
_PLAIN_LETTERS = {scalar: plain for plain, scalar in _SCALAR_LETTERS.items()}

# The integers have repeated values. The floats have none, as no model depends on the order of equal floats.
_FLOATS = (-2.5, 0.625, 3.5, -1.25, 0.0, 1.75, -0.375, 2.0, -3.25, 0.5, 1.0, -1.5, 2.75)
_INTEGERS = (-5, 7, 1, 7, 0, 3, -1, 2, -7, 4, -7, -2, 6)
# Each role goes through those lists from its own start and by its own step. `A` and `B` are then equal at
# some positions, and differ at the others.
_START_AND_STEP = {"A": (0, 1), "B": (5, 4), "M": (1, 3)}
_OTHER_START_AND_STEP = (1, 2)
# A scalar `A` is negative, and any other scalar is positive.
_NEGATIVE_AT, _POSITIVE_AT = 8, 7


def letter_of(tensor: Any) -> str:
    """Return the letter of a tensor's dtype, or `X` for a dtype that has none."""
    letter = _LETTERS.get(tensor.dtype, "X")
    return _SCALAR_LETTERS.get(letter, letter) if tensor.dim() == 0 else letter


def tensor_for(argument: TensorArgument, letters: str) -> Any:
    """Return the tensor for one argument of a call whose operands have the dtypes `letters`."""
    if argument.role == "I":
        return _tensor(argument._replace(restriction="x"), "I")
    if argument.role == "M":
        return _tensor(argument, "B")
    return _tensor(argument, letters[0] if argument.role in ("A", "a") else letters[-1])


@functools.lru_cache(maxsize=None)
def _tensor(argument: TensorArgument, letter: str) -> Any:
    if letter in _PLAIN_LETTERS:
        argument, letter = argument._replace(shape=()), _PLAIN_LETTERS[letter]
    dtype = _DTYPES[letter]
    count = functools.reduce(int.__mul__, argument.shape, 1)
    values = [_value(argument, position, dtype.is_floating_point) for position in range(count)]
    if letter in ("B", "U"):
        values = [1 if value > 0 or argument.restriction == "n" else 0 for value in values]
    return torch.tensor(values, dtype=torch.float64).reshape(list(argument.shape)).to(dtype)


def _value(argument: TensorArgument, position: int, is_floating: bool) -> float:
    """Return the value at one position of the flattened tensor."""
    if argument.restriction == "x":
        return position * 2 % 3
    if argument.restriction == "d":
        # A symmetric matrix with a large diagonal is positive definite.
        row, column = divmod(position, argument.shape[0])
        return 7 + row if row == column else 2 - abs(row - column)
    value = _unrestricted_value(argument, position, is_floating)
    if argument.restriction == "p":
        return abs(value) + 1
    if argument.restriction == "n":
        return value or 3
    if argument.restriction == "u":
        return (value + 4.1) / 9
    return value


def _unrestricted_value(argument: TensorArgument, position: int, is_floating: bool) -> float:
    if argument.shape:
        start, step = _START_AND_STEP.get(argument.role, _OTHER_START_AND_STEP)
        index = (start + step * position) % len(_FLOATS)
    else:
        index = _NEGATIVE_AT if argument.role == "A" else _POSITIVE_AT
    if not is_floating:
        return _INTEGERS[index]
    # Each round through the list adds a little, so that no float is repeated.
    return _FLOATS[index] + position // len(_FLOATS) * 0.1
