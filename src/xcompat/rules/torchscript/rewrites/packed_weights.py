"""Rewrites dynamically quantized linear layers as plain operators, for builds that cannot pack weights.

Such a layer is pickled as a pair of an int8 weight and a bias. While it loads, a quantization engine packs
that pair into a C++ object, which `quantized::linear_dynamic` then multiplies with. The rewrite keeps the
pair as it is, and calls a TorchScript function that does the same arithmetic in float32.
"""

from __future__ import annotations

from xcompat.engine.findings import Finding
from xcompat.engine.readers import Reader
from xcompat.formats.model.edits import substitute
from xcompat.formats.model.nodes import Call, Tuple, Value
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.torchscript.features import ENGINE, NATIVE
from xcompat.formats.torchscript.parser import parse, parse_expression
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.analysis import Analysis
from xcompat.rules.torchscript.topics import Feature, Operator, UntypedCode

_CLASS = "quantized.LinearPackedParamsBase"
_PAIR = "Tuple[Tensor, Optional[Tensor]]"
_LAYER = "quantized::linear_dynamic"
_PACK = ("quantized::linear_prepack", "quantized::linear_prepack_fp16")
_UNPACK = ("quantized::linear_unpack", "quantized::linear_unpack_fp16")
# Old builds pack into a tensor, so there the declared type of this attribute does not fit its uses.
_ATTRIBUTE = "self._packed_params"
_REPAIRED = {Feature(ENGINE), UntypedCode(_ATTRIBUTE), *map(Operator, (_CLASS, _LAYER, *_PACK, *_UNPACK))}
LOSS = "its quantized layers compute in float32, and so more slowly"
_MODULE = "___xcompat_linear"
# x86's engines round the input to 127 steps over its range, so that zero is exact. A step has a minimum size.
_SOURCE = f"""op_version_set = 1
def dynamic(x: Tensor, packed: {_PAIR}) -> Tensor:
  weight, bias, = packed
  span = torch.sub(torch.relu(torch.max(x)), torch.clamp(torch.min(x), None, 0.))
  step = torch.clamp(torch.mul(span, {1 / 127}), 6.1e-05, None)
  rounded = torch.mul(torch.round(torch.mul(x, torch.reciprocal(step))), step)
  return torch.detach(torch.linear(rounded, torch.dequantize(weight), bias))
"""


def can_unpack(analysis: Analysis, reader: Reader) -> bool:
    """Whether all that is quantized in the archive is int8 linear layers, used as torch's own layer does."""
    if list(analysis.declared.native) != [NATIVE + _CLASS]:
        return False
    calls = [site.call for site in analysis.call_sites(reader) if site.operator.startswith("quantized")]
    are_int8 = all(_is_int8(instance) for instance, _ in analysis.declared.native_objects)
    return are_int8 and all(map(_can_rewrite, calls))


def is_cause_of(finding: Finding) -> bool:
    """Whether the finding comes from packed weights, so that `unpack` repairs it."""
    return finding.topic in _REPAIRED


def _is_int8(instance: Call) -> bool:
    state = instance.state.items if isinstance(instance.state, Tuple) else []
    weight = as_tensor(state[0]) if len(state) == 2 else None
    return weight is not None and weight.dtype == "qint8"


def _can_rewrite(call: Syntax) -> bool:
    arguments = call.parts[1:]
    if call.keywords:
        return False
    if call.operator == _LAYER:
        # The third argument is `reduce_range`. Without it an engine's sums can overflow, and floats do not.
        return len(arguments) == 3 and arguments[2].text == "True"
    if call.operator in _PACK:
        return len(arguments) == 2
    return call.operator in _UNPACK and len(arguments) == 1


def unpack(analysis: Analysis) -> None:
    """Replace each packed object by the pair of weight and bias that it was pickled as."""
    script = analysis.script
    # Arguments are rewritten before the calls that hold them.
    for node in reversed(analysis.nodes()):
        _rewrite(node)
    script.sources[f"code/__torch__/{_MODULE}.py"] = parse(_SOURCE)
    for member, pickled in script.pickles.items():
        substitute(pickled, _as_pair)
        script.store_pickle(member)


def _rewrite(node: Syntax) -> None:
    """Edit one type or call of the code. The parts of a call are its function, and then its arguments."""
    if node.dotted == NATIVE + _CLASS:
        node.become(parse_expression(_PAIR))
    elif node.operator == _LAYER:
        _, given, packed, _ = node.parts
        node.parts = [parse_expression(f"__torch__.{_MODULE}.dynamic"), given, packed]
    elif node.operator in _PACK:
        _, weight, bias = node.parts
        node.become(Syntax("tuple", parts=[weight, bias]))
    elif node.operator in _UNPACK:
        _, packed = node.parts
        node.become(packed)


def _as_pair(value: Value) -> Value:
    return value.state if isinstance(value, Call) and value.path == NATIVE + _CLASS else value
