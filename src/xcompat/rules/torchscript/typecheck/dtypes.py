"""The dtypes that a tensor may have, as far as the code and the measured results show."""

from __future__ import annotations

import enum
from typing import Iterable, NamedTuple, Tuple


class Dtype(str, enum.Enum):
    """A dtype as the measured results distinguish it. The value is the letter that profiles store."""

    FLOAT32 = "F"
    FLOAT64 = "D"
    INT64 = "I"
    INT32 = "N"
    UINT8 = "U"
    BOOL = "B"
    # A tensor with no dimensions has less influence on the dtype of a result.
    FLOAT64_0D = "E"
    INT64_0D = "J"
    # Profiles never store these two. They are INT64_0D and INT64, known not to be negative.
    SIZE = "S"
    INDEX = "P"
    # No operator was measured on these.
    OTHER_FLOAT = "H"
    OTHER_INTEGER = "C"
    OTHER = "X"


DtypeTuple = Tuple[Dtype, ...]


class Dtypes(NamedTuple):
    """The dtypes that one tensor may have. They are tuples because order matters: the likeliest is first."""

    expected: DtypeTuple = ()
    """These arise when the model's inputs are float32, or have the dtypes that they had in the trace."""
    possible: DtypeTuple = ()
    """These arise only with other inputs."""

    @property
    def or_default(self) -> Dtypes:
        """These dtypes, or the assumed ones if nothing is known."""
        return DEFAULT if self == NOT_KNOWN else self

    def replaced(self, changes: dict[Dtype, Dtype]) -> Dtypes:
        return Dtypes(*(replaced(part, changes) for part in self))


def only(dtype: Dtype) -> Dtypes:
    """Describe a tensor that certainly has this dtype."""
    return Dtypes((dtype,))


NOT_KNOWN = Dtypes()
DEFAULT = Dtypes((Dtype.FLOAT32,), (Dtype.FLOAT64, Dtype.INT64, Dtype.BOOL, Dtype.INT32, Dtype.UINT8))
"""What is assumed of a tensor whose dtype is not known."""
SIZE, INDEX = only(Dtype.SIZE), only(Dtype.INDEX)
FLOAT_NUMBER, INT_NUMBER = only(Dtype.FLOAT64_0D), only(Dtype.INT64_0D)
NON_NEGATIVE = (SIZE, INDEX)
ZERO_DIMENSIONAL = (Dtype.FLOAT64_0D, Dtype.INT64_0D, Dtype.SIZE)
UNMEASURED = frozenset({Dtype.OTHER_FLOAT, Dtype.OTHER_INTEGER, Dtype.OTHER})
FLOATING = frozenset({Dtype.FLOAT32, Dtype.FLOAT64, Dtype.FLOAT64_0D, Dtype.OTHER_FLOAT})

# Arguments for `replaced`.
TO_SIGNED = {Dtype.SIZE: Dtype.INT64_0D, Dtype.INDEX: Dtype.INT64}
TO_0D = {Dtype.FLOAT64: Dtype.FLOAT64_0D, Dtype.INT64: Dtype.INT64_0D}
TO_PLAIN = {Dtype.FLOAT64_0D: Dtype.FLOAT64, **dict.fromkeys((Dtype.INT64_0D, *TO_SIGNED), Dtype.INT64)}

_NAMED = {
    "uint8": (0, Dtype.UINT8),
    "int8": (1, Dtype.OTHER_INTEGER),
    "int16": (2, Dtype.OTHER_INTEGER),
    "int32": (3, Dtype.INT32),
    "int64": (4, Dtype.INT64),
    "float16": (5, Dtype.OTHER_FLOAT),
    "float32": (6, Dtype.FLOAT32),
    "float64": (7, Dtype.FLOAT64),
    "bool": (11, Dtype.BOOL),
    "bfloat16": (15, Dtype.OTHER_FLOAT),
}
CODES = {name: code for name, (code, _) in _NAMED.items()}
"""The number by which TorchScript code names each dtype."""
_BY_CODE = {str(code): dtype for code, dtype in _NAMED.values()}


def of_name(name: str | None) -> Dtype:
    """Return the dtype that torch calls `name`."""
    return _NAMED[name][1] if name in _NAMED else Dtype.OTHER


def of_code(text: str) -> Dtypes:
    """Read the `dtype` argument of a call. It is not known unless it is a literal number."""
    return only(_BY_CODE.get(text, Dtype.OTHER)) if text.isdecimal() else NOT_KNOWN


def name_of(dtype: Dtype) -> str:
    """Name a dtype for a message."""
    return "another dtype" if dtype in UNMEASURED else TO_PLAIN.get(dtype, dtype).name.lower()


def replaced(items: DtypeTuple, changes: dict[Dtype, Dtype]) -> DtypeTuple:
    return tuple(map(changes.get, items, items))


def union(alternatives: Iterable[Dtypes]) -> Dtypes:
    """Give the dtypes of a tensor that is any one of `alternatives`."""
    known = [item.or_default for item in alternatives]
    expected = dict.fromkeys(dtype for item in known for dtype in item.expected)
    possible = dict.fromkeys(dtype for item in known for dtype in item.possible if dtype not in expected)
    return Dtypes(tuple(expected), tuple(possible))


def as_numbers(dtypes: Dtypes) -> tuple[Dtypes, ...]:
    """Say whether an element may be a `FLOAT_NUMBER`, an `INT_NUMBER` or both, the likelier first."""
    expected, possible = dtypes.or_default
    found = []
    for dtype in expected + possible:
        if dtype in FLOATING or dtype is Dtype.OTHER:
            found.append(FLOAT_NUMBER)
        if dtype not in FLOATING:
            found.append(INT_NUMBER)
    return tuple(dict.fromkeys(found))
