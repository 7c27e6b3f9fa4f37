"""Reports failures that the matrix measured although the other rules predict `ok`.

The lab finds the features that set such files apart from those that work on the build, and this rule looks
for those features. Evidence stores them by the words used here, so the words must not change.
"""

from __future__ import annotations

import contextlib
from typing import Iterator, Sequence

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, Severity
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.evidence.contradictions import SECTION, from_section
from xcompat.evidence.schema import Outcome
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.tensor_encodings import encodings_in

CODE = ReasonCode.MEASURED_FAILURE
_LAYOUT = ("container ", "pickle protocol ")
_NAMED = 3


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    column = reader.environment.readers[-1 if reader.target.trusted else 0]
    recorded = from_section(reader.evidence.profile(reader.environment.name, SECTION))
    recorded = [item for item in recorded if item.reader == column]
    present = features(file, reader) if recorded else set()
    for item in sorted(recorded, key=lambda item: not item.is_certain):
        suspects = item.suspects_in(present)
        # A later run may have seen the cell work.
        if not suspects or reader.evidence.result(item.example, column).outcome is Outcome.OK:
            continue
        is_certain = item.is_certain and len(suspects) == len(item.suspects)
        yield Finding(
            CODE,
            f"{reader.label} was measured to fail on files with {describe(suspects)}, and no rule knows why "
            f"({item.example.payload}: {item.happened})",
            f"save it without that, or {VERIFY}",
            severity=Severity.FAILS if is_certain else Severity.UNKNOWN,
            subject=CODE,
            by_layout=any(name.startswith(_LAYOUT) for name in suspects[0]) and len(suspects[0]) < _NAMED,
        )
        return


def describe(suspects: Sequence[Sequence[str]]) -> str:
    """Describe the most likely cause."""
    names = suspects[0] or ["any content"]
    return " and ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")


def features(file: FileIndex, reader: Reader) -> set[str]:
    """List what the file holds, and how it is stored and loaded."""
    checkpoint = file.checkpoint
    found = {f"container {checkpoint.format.name}"}
    if checkpoint.version is not None:
        found.add(f"container version {checkpoint.version}")
    if checkpoint.format.is_scripted:
        return found | _script_features(file, reader)
    if checkpoint.format.holds_only_tensors:
        from xcompat.formats.containers.safetensors.reader import Header

        return found | {f"dtype {entry['dtype']}" for entry in checkpoint.content_as(Header).tensors.values()}
    found.add(f"pickle protocol {checkpoint.protocol}")
    found.update(name if " " in name else f"form {name}" for name in encodings_in(file))
    found.update(f"name {path}" for path in file.globals)
    return found


def _script_features(file: FileIndex, reader: Reader) -> set[str]:
    from xcompat.rules.torchscript.analysis import Analysis
    from xcompat.rules.torchscript.loading import ScriptLoader, loader_of

    found: set[str] = set()
    # The engine reports each of these errors.
    with contextlib.suppress(NotACheckpoint, LimitError, RecursionError, Unmeasured):
        analysis = file.derived(Analysis)
        found.add("loader lite" if loader_of(file, reader) is ScriptLoader.LITE else "loader torch.jit.load")
        found.update(analysis.needs)
        found.update(f"operator {use.operator}" for use in analysis.call_sites(reader))
    return found
