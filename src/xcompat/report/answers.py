"""The parts of `recommend`'s answer for each writer and reader, for the question on the page."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from xcompat._recommend import screen
from xcompat._recommend.layouts import loadable_layouts
from xcompat._recommend.pairs import export_way, torch_ways
from xcompat._recommend.torchscript import export_writers, loads_once_lowered
from xcompat._recommend.writers import reads_only_scripts
from xcompat.advice import remedies
from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.report.table import CellTable, Numbering
from xcompat.targets.runs import in_words


def answers(
    table: CellTable,
    writers: Mapping[str, Basis],
    readers: Mapping[str, Basis],
    columns: Mapping[str, Sequence[int]],
) -> dict[str, Any]:
    """Return the ways to save between each pair, what each reader loads, and the words to say them in."""
    evidence, size = table.evidence, len(table.files)
    outcomes = [result.outcome for result in table.results]
    containers = [evidence.settings[setting].container for _, setting in table.files]
    plain = [at for at, container in enumerate(containers) if container in ("zip", "legacy", "torchscript")]
    ways: Numbering[Any] = Numbering()
    known: dict[object, int] = {}
    pairs: dict[str, dict[str, list[int]]] = {}
    about = {name: _reader(basis, table) for name, basis in readers.items()}
    for name, writer in writers.items():
        start = table.writers.index(name) * size

        def fate(reader: str, start: int = start) -> tuple[object, ...]:
            return tuple(outcomes[columns[reader][start + at]] for at in plain)

        own = fate(writer.versions[0].readers[-1])
        for reader, basis in readers.items():
            has_met = Predictor(basis, evidence).has_met(writer)
            trusting = f"{reader}+trusted" if f"{reader}+trusted" in columns else reader
            # Most pairs fare like another. One that never met is inferred, so its cells do not show that.
            key = (
                (writer.versions[0].containers, own, fate(reader), fate(trusting))
                if has_met
                else (name, reader)
            )
            if key not in known:
                found = (tuple(torch_ways(writer, basis, evidence)), export_way(writer, basis, evidence))
                known[key] = ways.number(found)
            exporters = about[reader]["exporters"]
            can_lower = bool(exporters) and loads_once_lowered(writer, basis, exporters[0], evidence)
            pairs.setdefault(name, {})[reader] = [known[key], int(has_met), int(can_lower)]
    return {
        "pairs": pairs,
        "ways": [
            {"torch": [way._asdict() for way in own], "export": export._asdict()} for own, export in ways
        ],
        "readers": about,
        "exportOn": _export_on(item["exporters"] for item in about.values()),
        "words": {
            "best": screen.BEST,
            "xcompat": remedies.xcompat_save_call(remedies.ANY_TARGETS),
            "trust": remedies.TRUST,
            "groups": screen.GROUPS,
            "export": remedies.format_call("torchscript"),
            "lower": screen.LOWER,
            "convert": remedies.CONVERT,
        },
    }


def _export_on(exporters: Iterable[Sequence[str]]) -> dict[str, str]:
    """Word the advice for each list of builds whose TorchScript some of the readers all load."""
    shared: dict[tuple[str, ...], None] = {}
    for names in exporters:
        common = [tuple(name for name in others if name in names) for others in shared]
        shared.update(dict.fromkeys([tuple(names), *common]))
    return {",".join(names): f"{screen.EXPORT} {in_words(names)}" for names in shared if names}


def _reader(basis: Basis, table: CellTable) -> dict[str, Any]:
    evidence, target = table.evidence, basis.target
    is_scripted = reads_only_scripts(basis)
    layouts = () if is_scripted else loadable_layouts(target, evidence)
    is_trusting = target.trusted and basis.versions[-1].weights_only
    return {
        "scriptsOnly": is_scripted,
        "layouts": sorted(f"{layout.format.name} {layout.byteorder}" for layout in layouts),
        "exporters": export_writers({str(target): basis}, evidence),
        "load": remedies.torch_load_call({"weights_only": False} if is_trusting else {}),
        "loadScript": target.traits.script_loader,
    }
