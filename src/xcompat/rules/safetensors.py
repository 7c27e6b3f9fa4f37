"""Checks that the target's safetensors library and torch load each kind of tensor in a safetensors file."""

from __future__ import annotations

import collections
import json
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Assumption, Finding, condition, uncertain
from xcompat.engine.library_calls import Release, installed, release_of
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.formats.containers.safetensors.reader import BITS, TORCH_DTYPES, Header
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode

OLDEST_TRIED: Release = (0, 3, 0)
FIRST_RELEASE: dict[str, Release] = {
    "F8_E4M3": (0, 4, 2),
    "F8_E5M2": (0, 4, 2),
    "F8_E8M0": (0, 6),
    "F4": (0, 6),
    "C64": (0, 7),
    "F8_E4M3FNUZ": (0, 8),
    "F8_E5M2FNUZ": (0, 8),
}
"""The first release that loads each newer dtype. `tests/real/test_library_releases.py` tries them again."""

_LIBRARY = "safetensors"
_NEWER_TORCH = "load it with a newer torch"
_ODD_F4 = "odd F4"
_TRIALS = {
    "empty": "an empty tensor",
    "scalar": "a scalar",
    "unaligned": "a tensor whose bytes are not aligned",
}


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    release = installed(reader.target, _LIBRARY)
    unusable = _unusable(reader, release)
    if unusable:
        yield unusable
        return
    kinds = file.derived(_kinds)
    if release is None:
        needed = max((FIRST_RELEASE[kind] for kind in kinds if kind in FIRST_RELEASE), default=None)
        yield condition(f"it has {_named(needed)} or later") if needed else Assumption("it has safetensors")
    elif release < OLDEST_TRIED:
        message = f"{_named(release)} is older than every release that was tried"
        yield uncertain(ReasonCode.UNMEASURED, message, f"upgrade safetensors, or {VERIFY}")
    for kind, names in kinds.items():
        found = _of_kind(reader, release, kind)
        if found:
            yield found._replace(place=f"[{json.dumps(names[0][:200])}]", subject=kind, places=len(names))


def _named(release: Release) -> str:
    return f"{_LIBRARY} {'.'.join(map(str, release))}"


def _unusable(reader: Reader, release: Release | None) -> Finding | None:
    """Say why the target loads no safetensors file at all, if that is so."""
    installation, fix = reader.target.installation, "upgrade safetensors"
    if release == ():
        message, fix = "the environment has no safetensors", "install it there"
    elif (
        release and (0, 6) <= release < (0, 8) and installation and "packaging" not in installation.packages()
    ):
        message = f"{_named(release)} imports the package `packaging`, which the environment lacks"
        fix = "install it there"
    elif release and (0, 6) <= release < (0, 6, 2) and (2, 0) <= reader.target.version < (2, 3):
        message = f"{_named(release)} cannot be imported with {reader.label}, which has no uint64"
    else:
        section = reader.safetensors
        if not section["version"]:
            raise Unmeasured(f"{reader.environment.name} was measured without the safetensors library")
        if section["trials"]["F32"] == OK:
            return None
        message, fix = (
            f"{_measured(reader)} cannot load any tensor ({section['trials']['F32']})",
            _NEWER_TORCH,
        )
    return Finding(ReasonCode.SAFETENSORS, message, fix, subject="library", by_layout=True)


def _measured(reader: Reader) -> str:
    return f"{reader.label} with safetensors {reader.safetensors['version']}"


def _of_kind(reader: Reader, release: Release | None, kind: str) -> Finding | None:
    """Say why the target does not load one kind of tensor, if that is so."""
    if kind == _ODD_F4:
        message = "torch packs two F4 values in one item, so its last dimension must be even"
        return Finding(ReasonCode.UNSUPPORTED_TENSOR, message, "pad it")
    outcome, first = reader.safetensors["trials"][kind], FIRST_RELEASE.get(kind, ())
    what = _TRIALS.get(kind) or f"{TORCH_DTYPES.get(kind, kind)} tensors"
    if outcome == OK:
        if release and release < first:
            message = f"{_named(release)} cannot load {what}"
            return Finding(ReasonCode.MISSING_DTYPE, message, f"install {_named(first)} or later")
        return None
    message = f"{_measured(reader)} cannot load {what} ({outcome})"
    if kind in _TRIALS:
        return Finding(ReasonCode.UNSUPPORTED_TENSOR, message, _NEWER_TORCH)
    if release and release_of(reader.safetensors["version"]) < first <= release:
        return uncertain(ReasonCode.MISSING_DTYPE, f"{message}, and {_named(release)} may", VERIFY)
    return Finding(ReasonCode.MISSING_DTYPE, message, "save it in another dtype")


def _kinds(file: FileIndex) -> dict[str, list[str]]:
    """Group the tensors' names by each trial of the profile that they depend on."""
    header = file.checkpoint.content_as(Header)
    entries, start = header.tensors.items(), header.data_start
    kinds: dict[str, list[str]] = collections.defaultdict(list)
    for name, entry in entries:
        first, end = entry["data_offsets"]
        kinds[entry["dtype"]].append(name)
        if first == end or not entry["shape"]:
            kinds["empty" if first == end else "scalar"].append(name)
        if (start + first) & 7 and 8 * (start + first) % max(BITS[entry["dtype"]], 8):
            kinds["unaligned"].append(name)
    for name in kinds.get("F4", ()):
        if (header.tensors[name]["shape"] or [1])[-1] % 2:
            kinds[_ODD_F4].append(name)
    return kinds
