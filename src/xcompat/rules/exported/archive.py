"""Checks a .pt2 archive. The matrix shows whether the reader opens those of the build that wrote it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator, NamedTuple, Sequence

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats import damage
from xcompat.formats.containers.exported import Program, layout_of
from xcompat.formats.model.dtypes import ITEM_SIZES
from xcompat.profiles import sections
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common import measured_cells
from xcompat.rules.exported import program

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule

_CODE, _SETTING = ReasonCode.EXPORT_FORMAT, "pt2"
_SIMPLEST = "exported_constants"
_EXPORT_AGAIN = "export it with a torch that `xcompat recommend` names for these targets"


class ExportedArchive(NamedTuple):
    """The rule for a .pt2 archive. `pickle_rules` judge its members that are `torch.save` files."""

    pickle_rules: Sequence[Rule]

    def detect(self, file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
        if not reader.export["present"]:
            message = f"{reader.label} has no torch.export.load"
            yield Finding(_CODE, message, "save the model's state_dict, or TorchScript", subject="absent")
            return
        yield from file.derived(_damage)
        writers = _writers(file, reader)
        version = ".".join(map(str, file.checkpoint.content_as(Program).version))
        what = (
            f"the .pt2 archives of {measured_cells.named(writers)}"
            if writers
            else "this kind of .pt2 archive"
        )
        for payload in (_SIMPLEST, *file.derived(program.payloads_like)):
            results = measured_cells.results(reader, writers, payload, _SETTING)
            like = f"{what} (schema {version})" if payload == _SIMPLEST else f"{what} like {payload}"
            findings = list(measured_cells.judged(results, reader, _CODE, like, _EXPORT_AGAIN))
            if findings:
                yield from findings
                return
        yield from program.detect(file, reader)
        if reader.machine.byteorder != "little" or file.checkpoint.byteorder == "big":
            yield uncertain(
                ReasonCode.BYTE_ORDER, "no big-endian build that exports was measured", _EXPORT_AGAIN
            )
        for name, inner in file.derived(_pickled).items():
            for item in (item for rule in self.pickle_rules for item in rule.detect(inner, reader.trusting)):
                yield (
                    item._replace(place=name, repair=None, by_layout=False)
                    if isinstance(item, Finding)
                    else item
                )


def _writers(file: FileIndex, reader: Reader) -> list[str]:
    """Find the measured builds that write this layout and schema. Newer archives also name their torch."""
    content = file.checkpoint.content_as(Program)
    members = file.checkpoint.members
    layout = layout_of(members)
    if "archive_version" in members and members["archive_version"].read(0, 8) != b"0":
        return []
    found = measured_cells.sections(
        reader, sections.EXPORT, lambda own: own["version"] == content.version and _layout(own) == layout
    )
    stated = str(content.document.get("torch_version")).split(".")[:2]
    same = [name for name in found if reader.evidence.environments[name].torch.split(".")[:2] == stated]
    return same or list(found)


def _layout(section: sections.Export) -> frozenset[str]:
    return layout_of(name.partition("/")[2] or name for name in section["members"])


def _damage(file: FileIndex) -> list[Finding]:
    found = []
    for tensor in file.checkpoint.content_as(Program).tensors:
        needed = tensor.items * ITEM_SIZES.get(tensor.dtype or "", 0)
        if tensor.data.size < needed:
            message = f"the weight {tensor.name[:200]} needs {needed:,} bytes, and has {tensor.data.size:,}"
            found.append(Finding(ReasonCode.CORRUPT, message, damage.FRESH_COPY, subject="weights"))
    return found


def _pickled(file: FileIndex) -> dict[str, FileIndex]:
    return {
        name: FileIndex(inner, file.provides)
        for name, inner in file.checkpoint.content_as(Program).pickled.items()
    }
