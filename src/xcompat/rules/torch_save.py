"""Lists the rules for a file that torch.save wrote. Reasons come in the order of this list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xcompat.rules import contradictions, distributed, library_loaders
from xcompat.rules.container import byte_order, layout, legacy_load_order, weights_only
from xcompat.rules.objects import calls, dill_functions, imports, numpy_rng, python2_strings, quantization
from xcompat.rules.state import (
    attributes,
    geometry,
    hollow_state,
    hollow_weights,
    key_prefixes,
    layer_versions,
    parametrizations,
    text_keys,
)
from xcompat.rules.tensors import bounds, devices, dtypes, rebuilds, torch_rng

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule

RULES: tuple[Rule, ...] = (
    bounds,
    layout,
    weights_only,
    library_loaders,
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
    geometry,
    calls.OtherCalls(covered_by=(rebuilds, dill_functions, attributes)),
    parametrizations,
    key_prefixes,
    text_keys,
    hollow_state,
    hollow_weights,
    layer_versions,
    distributed,
    contradictions,
)
