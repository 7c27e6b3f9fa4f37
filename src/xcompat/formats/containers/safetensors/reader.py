"""The safetensors format: a length, a JSON header of that length, and then the tensors' bytes with no gap.

The reader refuses what the safetensors library refuses, which is stricter about JSON than Python is.
"""

from __future__ import annotations

import functools
import itertools
import json
import math
from operator import itemgetter
from typing import Any, Collection, NamedTuple, Tuple

from xcompat.errors import NotACheckpoint
from xcompat.formats import damage
from xcompat.formats.io.blobs import Blob

SUFFIX = ".safetensors"
MAX_HEADER_BYTES = 100_000_000
_METADATA = "__metadata__"
_FIELDS = ("dtype", "shape", "data_offsets")
_MAX_JSON_DEPTH = 125
_Pairs = Tuple[Tuple[str, Any], ...]
_NAMES = {
    1: "BOOL:bool U8:uint8 I8:int8 F8_E4M3:float8_e4m3fn F8_E5M2:float8_e5m2 F8_E4M3FNUZ:float8_e4m3fnuz "
    "F8_E5M2FNUZ:float8_e5m2fnuz F8_E8M0:float8_e8m0fnu",
    2: "I16:int16 U16:uint16 F16:float16 BF16:bfloat16",
    4: "I32:int32 U32:uint32 F32:float32",
    8: "I64:int64 U64:uint64 F64:float64 C64:complex64",
}
BITS = {pair.partition(":")[0]: 8 * size for size, pairs in _NAMES.items() for pair in pairs.split()}
"""The bits in one value, for each of the format's dtypes."""
BITS.update(F4=4, F6_E2M3=6, F6_E3M2=6)
TORCH_DTYPES = dict(pair.split(":") for pairs in _NAMES.values() for pair in pairs.split())
"""torch's name for each dtype that it has. It keeps two values of `F4` in one item."""
TORCH_DTYPES["F4"] = "float4_e2m1fn_x2"


class Header(NamedTuple):
    """The content of a safetensors file."""

    tensors: dict[str, dict[str, Any]]
    """Each tensor's `dtype`, `shape` and `data_offsets`, as in the file."""
    metadata: dict[str, str]
    data_start: int
    """The position in the file that the offsets count from."""
    data_end: int
    """The position at which the last tensor ends."""


def read_header(source: Blob, allow_extra_bytes: bool = False) -> Header:
    """Read and check the header, or raise `NotACheckpoint`."""
    length = int.from_bytes(source.read(0, 8), "little")
    if length > MAX_HEADER_BYTES:
        raise _corrupt(f"its header has {length:,} bytes, and safetensors reads up to {MAX_HEADER_BYTES:,}")
    if 8 + length > source.size:
        raise damage.truncated("within its header", 8 + length - source.size, fix=damage.COPY_AGAIN)
    try:
        tensors = _parse(source.read(8, length).decode())
    except (ValueError, RecursionError) as error:
        raise _corrupt(f"its header is not JSON as safetensors reads it ({str(error)[:100]})") from None
    metadata = tensors.pop(_METADATA, None)
    metadata = {} if metadata is None else metadata
    if type(metadata) is not dict or any(type(value) is not str for value in metadata.values()):
        raise _corrupt("its metadata is not a table of strings")
    end = 8 + length + _data_size(tensors)
    extra = source.size - end
    if extra < 0:
        raise damage.truncated("within its tensors", -extra, exact=True, fix=damage.COPY_AGAIN)
    if extra and not allow_extra_bytes:
        fix = f"{damage.FRESH_COPY}, or cut those bytes off with `xcompat convert IN OUT --salvage`"
        raise damage.corrupt(f"{extra:,} bytes follow its last tensor", fix)
    return Header(tensors, metadata, 8 + length, end)


def _parse(text: str) -> dict[str, Any]:
    # Python would read `-0` as an integer. The hook for that is slow, so it is used only where it may matter.
    integer = (lambda word: -0.0 if word == "-0" else int(word)) if "-0" in text else None
    loads = functools.partial(
        json.loads, text, parse_int=integer, parse_float=_finite, parse_constant=_finite
    )
    header: dict[str, Any] = loads()
    if type(header) is not dict:
        raise ValueError("it is not an object")
    # Each key has a colon, so a repeated key is possible only if there are more colons than keys.
    are_tables = set(map(type, header.values())) <= {dict}
    if not are_tables or text.count(":") != len(header) + sum(map(len, header.values())):
        header = _with_last_of_each_key(loads(object_pairs_hook=tuple))
    if "\\u" in text:
        json.dumps(header, ensure_ascii=False).encode()  # This refuses half of a surrogate pair.
    return header


def _with_last_of_each_key(pairs: _Pairs) -> dict[str, Any]:
    """Build the header as the library does, from JSON whose objects are tuples of their pairs.

    Of a repeated name the last value counts, though the earlier ones must be well formed too.
    """
    header: dict[str, Any] = {}
    for name, value in pairs:
        if name != _METADATA:
            if name in header and not _is_well_formed(header[name]):
                raise _bad_entry(name, header[name])
            header[name] = _entry(value)
        elif name in header:
            raise ValueError(f"{_METADATA} is there twice")
        elif type(value) is tuple and all(type(text) is str for _, text in value):
            header[name] = dict(value)
        else:
            header[name] = value
    return header


def _entry(value: Any) -> Any:
    """Return a tensor's entry as a dict. The library also takes its three fields as a list."""
    if type(value) is list and len(value) == len(_FIELDS):
        return dict(zip(_FIELDS, value))
    if type(value) is not tuple:
        return value
    fields = [key for key, _ in value if key in _FIELDS]
    if len(set(fields)) < len(fields):
        raise ValueError("a tensor has one of its fields twice")
    return {key: _with_dicts(item) for key, item in value}


def _with_dicts(value: Any) -> Any:
    if type(value) is tuple:
        return {key: _with_dicts(item) for key, item in value}
    return [_with_dicts(item) for item in value] if type(value) is list else value


def _is_well_formed(entry: Any) -> bool:
    return _are_typed([entry]) and all(0 <= n < 1 << 64 for n in entry["shape"] + entry["data_offsets"])


def _finite(word: str) -> float:
    if not math.isfinite(float(word)):
        raise ValueError(f"it has the number {word}")
    return float(word)


def _data_size(tensors: dict[str, Any]) -> int:
    """Check that the tensors lie end to end and match their shapes, and return where the last one ends."""
    entries = tensors.values()
    if not _are_typed(entries):
        raise next(_bad_entry(name, entry) for name, entry in tensors.items() if not _are_typed([entry]))
    position = 0
    for (start, end), name, entry in sorted(zip(map(itemgetter("data_offsets"), entries), tensors, entries)):
        if start != position:
            what = "overlaps another" if start < position else "has a gap before it"
            raise _corrupt(f"the tensor {name[:200]!r} {what}")
        if _bits(entry["dtype"], *entry["shape"]) != 8 * (end - start):
            raise _corrupt(
                f"the tensor {name[:200]!r} has {end - start:,} bytes, which its shape does not match"
            )
        if len(entry) > 3 and _is_deeper(entry, _MAX_JSON_DEPTH):
            raise _corrupt("its header is nested too deeply")
        position = end
    return position


def _are_typed(entries: Collection[Any]) -> bool:
    """Whether each entry has a known dtype, a list of integers and two offsets. It tests them all at once."""
    try:
        dtypes, shapes, offsets = (list(map(itemgetter(key), entries)) for key in _FIELDS)
        return (
            BITS.keys() >= set(dtypes)
            and {*map(type, shapes), *map(type, offsets)} <= {list}
            and set(map(len, offsets)) <= {2}
            and set(map(type, itertools.chain(*shapes, *offsets))) <= {int}
        )
    except (KeyError, TypeError):
        return False


@functools.lru_cache(maxsize=1024)
def _bits(dtype: str, *shape: int) -> int | None:
    """Return the bits in a tensor, or None if no tensor can have this shape."""
    count = 1
    for length in shape:
        count *= length or 1
        if not 0 < count < 1 << 63:
            return None
    return 0 if 0 in shape else count * BITS[dtype]


def _is_deeper(value: Any, depth: int) -> bool:
    items = value.values() if type(value) is dict else value if type(value) is list else None
    return items is not None and (depth == 0 or any(_is_deeper(item, depth - 1) for item in items))


def _bad_entry(name: str, entry: Any) -> NotACheckpoint:
    dtype = entry.get("dtype") if type(entry) is dict else None
    if type(dtype) is str and dtype not in BITS:
        return _corrupt(f"the tensor {name[:200]!r} has the unknown dtype {dtype[:40]!r}")
    return _corrupt(f"the entry {name[:200]!r} does not give a dtype, a list of sizes and two offsets")


def _corrupt(what: str) -> NotACheckpoint:
    return damage.corrupt(what, fix=damage.FRESH_COPY)
