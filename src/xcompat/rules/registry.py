"""Chooses the rules for a file, and runs them. A group of rules is imported only when a file needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterable, Sequence

from xcompat.engine.evaluation import evaluate
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Evaluation
from xcompat.engine.readers import Reader
from xcompat.evidence.model import Evidence
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.rules import plain_weights
from xcompat.rules.container import layout
from xcompat.targets.names import Target
from xcompat.targets.platforms import WITHOUT_PYTHON

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule, SelectRules


def judge(
    checkpoint: Checkpoint,
    targets: Sequence[Target],
    evidence: Evidence,
    *,
    provides: Iterable[str] = (),
    byteorder: str | None = None,
    loader: Loader = Loader.PLAIN,
    writer: Target | None = None,
) -> dict[Target, Evaluation]:
    """Give the verdict on each target. The repairs in it edit `checkpoint`, and suit all of `targets`.

    `byteorder` is the byte order of a zip that records none, and `writer` the environment that wrote it.
    """
    # Where a distributed checkpoint's loader does use `weights_only`, its own rule says so.
    is_trusted = loader is Loader.TRUSTED or loader.is_distributed
    judged_as = [target._replace(trusted=True) if is_trusted else target for target in targets]
    with reading_large_graph():
        measured = _measured_packages(checkpoint, loader)
        file = FileIndex(
            checkpoint, provides, byteorder, measured, loader, writer.installation if writer else None
        )
        evaluations = evaluate(file, judged_as, evidence, _rules)
    return {target: evaluations[alias] for target, alias in zip(targets, judged_as)}


def _measured_packages(checkpoint: Checkpoint, loader: Loader) -> tuple[str, ...]:
    """Name the packages in the file that have a rule of their own."""
    if not loader.is_distributed and not any(name.name == "DTensor" for name in checkpoint.globals):
        return ()
    from xcompat.rules import distributed

    is_metadata = loader.is_distributed and loader is not Loader.DISTRIBUTED_ITEM
    return (distributed.PACKAGE,) if is_metadata or distributed.has_dtensor(checkpoint) else ()


def _rules(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    # Such a target has no other loader than TorchScript's, whatever the file is.
    if reader.target.platform in WITHOUT_PYTHON or reader.target.lite:
        return _torchscript(file, reader)
    return _BY_FORMAT.get(file.checkpoint.format.name, _torch_save)(file, reader)


def _torch_save(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    if not reader.target.installation and plain_weights.are_plain_but_for_order(file, reader):
        if plain_weights.has_native_order(file, reader):
            return (layout,)
        from xcompat.rules.container import byte_order

        return (layout, byte_order)
    from xcompat.rules import distributed, torch_save

    # If the build has no distributed checkpoints at all, no other reason is of any use.
    if distributed.lacks_package(file, reader):
        return (distributed,)
    if reader.target.installation:
        from xcompat.rules.libraries import objects

        return (*torch_save.RULES, objects)
    return torch_save.RULES


def _torchscript(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    from xcompat.rules import contradictions, torchscript

    return (*torchscript.RULES, contradictions)


def _exported(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    from xcompat.rules import contradictions, torch_save
    from xcompat.rules.exported.archive import ExportedArchive

    return (ExportedArchive(torch_save.RULES), contradictions)


def _safetensors(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    from xcompat.rules import contradictions, library_loaders, safetensors

    return (safetensors, library_loaders, contradictions)


_BY_FORMAT: dict[str, SelectRules] = {
    "torchscript": _torchscript,
    "flatbuffer": _torchscript,
    "pt2": _exported,
    "safetensors": _safetensors,
}
"""The formats that have a loader of their own. torch.load reads the others."""
