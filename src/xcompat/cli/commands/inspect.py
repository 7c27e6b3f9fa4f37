"""Show what a file or a folder is, what it needs, its likely writer and the torch versions that read it.

Nothing in the file is run. Exits 1 for a file that is damaged or is not a checkpoint.

examples:
  xcompat inspect model.pt
  xcompat inspect model.pt --quick --json
"""

from __future__ import annotations

import argparse
import collections
from typing import Any, Iterable, Iterator, Mapping

from xcompat._inspect.contents import TensorSummary
from xcompat._inspect.inspection import Inspection, inspect
from xcompat._util.text import counted, inline, one_line
from xcompat.cli.options import add_evidence, add_json, add_provides, add_quick
from xcompat.cli.output import say, say_json
from xcompat.errors import Exit, LimitError, NotACheckpoint
from xcompat.formats.io import paths
from xcompat.results import ABSENT, NOT_READ, VERIFIED

_LISTED = 10
_CHECKSUMS = {VERIFIED: "CRCs verified", NOT_READ: "CRCs not verified", ABSENT: "no checksum"}
_RANGES = {"ok": "reads it", "trusted": "with +trusted", "unknown": "unknown on", "fails": "fails on"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, a folder, or a URL such as hf://owner/repo")
    parser.add_argument(
        "--all", action="store_true", help=f"list every tensor and name, not the first {_LISTED}"
    )
    add_quick(parser)
    add_provides(parser)
    add_evidence(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    path = paths.shown(args.file)
    try:
        result = inspect(
            args.file,
            evidence=args.evidence,
            provides=args.provides,
            quick=args.quick,
            optimizer=args.optimizer,
            config=args.config,
        )
    except (NotACheckpoint, LimitError) as error:
        if args.json:
            say_json({"path": path, "kind": error.code, "message": error.cause, "fix": error.fix})
        else:
            say(f"{inline(path)}\n  {error.code}  {one_line(error.cause)}\n  fix: {inline(error.fix)}")
        return error.exit_code
    if args.json:
        say_json(result.to_json())
        return Exit.OK
    say(inline(path))
    for label, text in _rows(result, None if args.all else _LISTED):
        say(inline(f"  {label:<14} {text}"))
    return Exit.OK


def _rows(result: Inspection, limit: int | None) -> Iterator[tuple[str, str]]:
    yield "kind", ", ".join(filter(None, _kind(result)))
    tensors = result.tensors
    if tensors is None:
        yield "tensors", "not listed for this layout"
    else:
        dtypes = _counts(collections.Counter(tensor.dtype for tensor in tensors))
        stored = f"{_size(result.storage_bytes)} in {counted(result.storages, 'storage')}"
        yield "tensors", f"{len(tensors):,} ({dtypes}), {stored}" if tensors else f"none, {stored}"
        yield from _listed("", (_tensor(tensor) for tensor in tensors[:limit]), len(tensors), limit)
    yield from (("note", one_line(note)) for note in result.notes)
    if result.devices:
        yield "devices", _counts(result.devices)
    yield from _listed("needs", map(one_line, result.needs[:limit]), len(result.needs), limit)
    recorded = ", ".join(f"{name} {value}" for name, value in result.recorded_writer.items())
    if recorded:
        yield "writer", one_line(recorded)
    elif result.likely_writers or result.protocol is not None:
        yield "likely writer", ", ".join(result.likely_writers) or "none of the measured builds"
    for name, label in _RANGES.items():
        if result.ranges[name] or name == "ok":
            yield label, (", ".join(result.ranges[name]) or "no measured build") + _causes(result, name)


def _kind(result: Inspection) -> Iterator[str | None]:
    version, protocol, order = result.container_version, result.protocol, result.byteorder
    yield result.kind + ("" if version is None else f" (version {version})")
    yield _size(result.size)
    yield None if protocol is None else f"pickle protocol {protocol}"
    yield f"{order}-endian" if order else "byte order not recorded" if protocol is not None else None
    yield _CHECKSUMS[result.checksum]


def _causes(result: Inspection, verdict: str) -> str:
    codes = result.causes.get(verdict)
    return f" ({', '.join(codes)})" if codes else ""


def _tensor(tensor: TensorSummary) -> str:
    return one_line(f"{tensor.place or 'the saved object'}: {tensor.dtype} {tensor.shape}", 300)


def _listed(label: str, lines: Iterable[str], total: int, limit: int | None) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines):
        yield "" if number else label, line
    if limit is not None and total > limit:
        yield "", f"and {total - limit:,} more (--all)"


def _counts(counts: Mapping[Any, int]) -> str:
    return one_line(", ".join(f"{name}: {count:,}" for name, count in counts.items()), 300)


def _size(count: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count >= factor:
            return f"{count / factor:.1f} {unit}"
    return counted(count, "byte")
