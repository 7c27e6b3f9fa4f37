"""Checks the metadata and the items of a distributed checkpoint, and a DTensor in a `torch.save` file.

The census does not list the classes of `torch.distributed`. So their pickled attributes in the file show
which builds could have written it, and the matrix shows what the reader does with their files.
"""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Finding, Severity, uncertain
from xcompat.engine.readers import Reader
from xcompat.evidence.schema import Outcome
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.nodes import Call, Collection, Keyed, Tuple, Value
from xcompat.profiles.sections import DISTRIBUTED
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import measured_cells
from xcompat.rules.container import weights_only

PACKAGE = "torch.distributed"
MERGE_FIX = "join it with `xcompat convert FOLDER OUT.pt`, and check that file"
_CODE, _SETTING = ReasonCode.DISTRIBUTED_FORMAT, "distributed"
_GATHER = "join the files of all its ranks with `xcompat convert FOLDER OUT.pt`, or save tensor.full_tensor()"
_METADATA_PAYLOADS = {
    Loader.DISTRIBUTED_METADATA: "distributed_tensors",
    Loader.DISTRIBUTED_RANK_METADATA: "distributed_per_rank",
}


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    if lacks_package(file, reader):
        yield Finding(_CODE, f"{reader.label} has no torch.distributed.checkpoint", MERGE_FIX, subject=_CODE)
    elif file.loader in _METADATA_PAYLOADS:
        yield from _metadata(file, reader)
    elif file.loader is Loader.DISTRIBUTED_ITEM:
        yield from _item(file, reader)
    elif has_dtensor(file.checkpoint):
        yield from _dtensor(file, reader)


def lacks_package(file: FileIndex, reader: Reader) -> bool:
    """Whether the file is a distributed checkpoint's metadata, and the build has no such checkpoints."""
    return file.loader in _METADATA_PAYLOADS and reader.distributed.get("present") is False


def has_dtensor(checkpoint: Checkpoint) -> bool:
    return any(name.name == "DTensor" and name.module.startswith(PACKAGE) for name in checkpoint.globals)


def _metadata(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    states = file.derived(_states)
    found = measured_cells.sections(
        reader,
        DISTRIBUTED,
        lambda section: states and all(state in section["forms"][path] for path, state in states),
    )
    results = measured_cells.results(reader, list(found), _METADATA_PAYLOADS[file.loader], _SETTING)
    writer = measured_cells.named(list(found)) if found else "an unmeasured torch"
    fix = f"load it with the torch that saved it, or {MERGE_FIX}"
    yield from measured_cells.judged(results, reader, _CODE, f"a distributed checkpoint of {writer}", fix)


def _item(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    """Check one stored tensor or object. The loader chooses `weights_only` separately for each kind."""
    root = file.checkpoint.root
    is_tensor = type(root) is Call and root.path.startswith(
        ("torch._utils._rebuild", "torch._tensor._rebuild")
    )
    payload = "distributed_subclass" if is_tensor else "distributed_objects"
    own = measured_cells.results(reader, [reader.environment.name], payload, _SETTING)
    if (own and own[0].outcome is Outcome.OK) or not reader.torch_census["weights_only"]:
        return
    fix = f"allow its class with torch.serialization.add_safe_globals, or {MERGE_FIX}"
    # The payload holds a class that `weights_only` refuses, so a build that fails on its own file uses it.
    severity = Severity.FAILS if own else Severity.UNKNOWN
    for found in weights_only.refusals(file, reader.restricted):
        message = f"{found.message}, and the loader turns it on"
        yield Finding(found.code, message, fix, severity=severity, subject=found.subject)


def _dtensor(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    states = file.derived(_states)
    place = next(places[0] for path, places in file.globals.items() if path.endswith(".DTensor"))

    def matched_keys(forms: dict[str, list[str]]) -> int:
        """Count the attributes that a build saves, or give 0 if the file lacks one. Use can add more."""
        count = 0
        for path, state in states:
            keys = [set(form.split()) for form in forms[path] if set(form.split()) <= set(state.split())]
            if not keys:
                return 0
            count += max(map(len, keys))
        return count

    found = measured_cells.sections(reader, DISTRIBUTED, lambda section: matched_keys(section["dtensor"]))
    counts = {name: matched_keys(section["dtensor"]) for name, section in found.items()}
    writers = [name for name in counts if counts[name] == max(counts.values())]
    code = ReasonCode.DTENSOR
    if reader.distributed.get("present") is False:
        findings = [Finding(code, f"{reader.label} has no DTensor", _GATHER, subject=code)]
    elif writers:
        results = measured_cells.results(reader, writers, "dtensor", "zip")
        what = f"a DTensor of {measured_cells.named(writers)}"
        findings = list(measured_cells.judged(results, reader, code, what, _GATHER))
    else:
        findings = [
            uncertain(code, "no measured build saves a DTensor as this file does", VERIFY, subject=code)
        ]
    if (
        not findings
        and reader.is_restricted
        and {path for path, _ in states} <= weights_only.safe_globals(file, reader)
    ):
        message = "weights_only allows a DTensor only once its package has been imported"
        findings = [
            Finding(ReasonCode.WEIGHTS_ONLY, message, "import torch.distributed.tensor before loading it")
        ]
    # If the DTensor cannot work at all, it is of no use to say that `weights_only` refuses its classes.
    for item in findings:
        yield item._replace(place=place, explains=("names",) if item.code == code else ())


def _states(file: FileIndex) -> set[tuple[str, str]]:
    """Pair each of the package's classes with the keys or length of its state, in the form of a profile."""
    calls = [place.node for places in file.calls.values() for place in places]
    uncalled = {name.path for name in file.checkpoint.globals} - {call.path for call in calls}
    found = {(call.path, _state_keys(call.state)) for call in calls} | {(path, "0") for path in uncalled}
    return {(path, state) for path, state in found if path.startswith(f"{PACKAGE}.")}


def _state_keys(state: Value) -> str:
    # A class with slots has two tables: its `__dict__`, and the slots.
    has_slots = type(state) is Tuple and len(state.items) == 2 and isinstance(state.items[1], Keyed)
    tables = [table for table in (state.items if has_slots else [state]) if isinstance(table, Keyed)]
    if tables:
        keys = [key for table in tables for key, _ in table.entries]
        return " ".join(sorted(key if isinstance(key, str) else "?" for key in keys))
    return str(len(state.items)) if isinstance(state, Collection) else "0"
