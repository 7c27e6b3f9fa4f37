"""Lists the rules, and runs the ones that apply to a file. Reasons come in the order of these lists."""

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
from xcompat.formats.registry import PT2, SAFETENSORS
from xcompat.rules import contradictions, distributed, safetensors
from xcompat.rules.container import byte_order, layout, legacy_load_order, weights_only
from xcompat.rules.objects import calls, dill_functions, imports, numpy_rng, python2_strings, quantization
from xcompat.rules.state import (
    attributes,
    hollow_state,
    hollow_weights,
    key_prefixes,
    layer_versions,
    parametrizations,
)
from xcompat.rules.tensors import bounds, devices, dtypes, rebuilds, torch_rng
from xcompat.targets.names import Target
from xcompat.targets.platforms import WITHOUT_PYTHON

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule

# For files that torch.save wrote, on targets that load them through Python.
TORCH_SAVE_RULES: tuple[Rule, ...] = (
    bounds,
    layout,
    weights_only,
    byte_order,
    torch_rng,
    devices,
    dtypes,
    rebuilds,
    imports,
    numpy_rng,
    quantization,
    dill_functions,
    python2_strings,
    legacy_load_order,
    attributes,
    calls.OtherCalls(covered_by=(rebuilds, dill_functions, attributes)),
    parametrizations,
    key_prefixes,
    hollow_state,
    hollow_weights,
    layer_versions,
    distributed,
    contradictions,
)


def judge(
    checkpoint: Checkpoint,
    targets: Sequence[Target],
    evidence: Evidence,
    *,
    provides: Iterable[str] = (),
    byteorder: str | None = None,
    loader: Loader = Loader.PLAIN,
) -> dict[Target, Evaluation]:
    """Give the verdict on each target. The repairs in it edit `checkpoint`, and suit all of `targets`.

    `byteorder` is the byte order of a zip that records none.
    """
    is_metadata = loader.is_distributed and loader is not Loader.DISTRIBUTED_ITEM
    measured = (distributed.PACKAGE,) if is_metadata or distributed.has_dtensor(checkpoint) else ()
    # Where a distributed checkpoint's loader does use `weights_only`, its own rule says so.
    is_trusted = loader is Loader.TRUSTED or loader.is_distributed
    judged_as = [target._replace(trusted=True) if is_trusted else target for target in targets]
    with reading_large_graph():
        file = FileIndex(checkpoint, provides, byteorder, measured, loader)
        evaluations = evaluate(file, judged_as, evidence, _rules)
    return {target: evaluations[alias] for target, alias in zip(targets, judged_as)}


def _rules(file: FileIndex, reader: Reader) -> Sequence[Rule]:
    """Choose the rules for a file. Those for TorchScript and .pt2 are slow to import, and seldom needed."""
    format = file.checkpoint.format
    if format.is_scripted or reader.target.platform in WITHOUT_PYTHON or reader.target.lite:
        from xcompat.rules import torchscript
        from xcompat.rules.torchscript.checks import quantization as script_quantization

        return (torchscript, script_quantization, contradictions)
    if format is PT2:
        from xcompat.rules.exported.archive import ExportedArchive

        return (ExportedArchive(TORCH_SAVE_RULES), contradictions)
    if format is SAFETENSORS:
        return (safetensors, contradictions)
    # If the build has no distributed checkpoints at all, no other reason is of any use.
    if distributed.lacks_package(file, reader):
        return (distributed,)
    if reader.target.installation:
        from xcompat.rules.libraries import objects

        return (*TORCH_SAVE_RULES, objects)
    return TORCH_SAVE_RULES
