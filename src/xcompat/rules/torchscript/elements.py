"""Whether a tensor holds floats or integers, where the code shows it. That can decide a meaning."""

from __future__ import annotations

from typing import Mapping, Sequence

from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.torchscript.types import FLOATING, INTEGER, SIZE, Type

DTYPE_CODES = {
    "uint8": 0,
    "int8": 1,
    "int16": 2,
    "int32": 3,
    "int64": 4,
    "float16": 5,
    "float32": 6,
    "float64": 7,
}
"""How code spells a dtype."""
_BY_CODE = {str(code): FLOATING if "float" in name else INTEGER for name, code in DTYPE_CODES.items()}


def _names(text: str) -> frozenset[str]:
    return frozenset(f"aten::{name}" for name in text.split())


# An operator that is in none of these gives elements that are not known.
_FLOATS = _names(
    "_convolution conv1d conv2d conv3d batch_norm layer_norm group_norm instance_norm softmax log_softmax "
    "sigmoid tanh gelu silu elu softplus exp log sqrt rsqrt sin cos erf mean std var norm frobenius_norm "
    "linalg_vector_norm dequantize true_divide"
)
_INTEGERS = _names("argmax argmin argsort nonzero")
_KEEP = _names(
    "view reshape flatten squeeze unsqueeze permute transpose t contiguous clone detach expand expand_as "
    "repeat slice select narrow index index_select gather masked_fill relu abs neg sum cumsum dropout "
    "embedding max_pool2d avg_pool2d adaptive_avg_pool2d floor ceil round"
)
_PROMOTE = _names("add sub rsub mul floor_divide remainder fmod pow clamp matmul mm bmm addmm linear")
_CONVERT = _names("to")


def of_dtype(dtype: str | None) -> str:
    return _BY_CODE.get(str(DTYPE_CODES.get(dtype or "")), FLOATING if dtype == "bfloat16" else "")


def of_result(operator: str, result: Type, given: Sequence[Type], call: Syntax) -> Type:
    """`result`, with what the operator and its arguments show of it."""
    if operator == "aten::size" and result.name == "int":
        return result.noting(SIZE)
    if result.name != "Tensor" or not given:
        return result
    dtype = keywords_of(call).get("dtype")
    if dtype is None and operator in _CONVERT:
        dtype = next((node for node, kind in zip(call.parts[1:], given) if kind.name == "int"), None)
    if dtype is not None and dtype.text != "None":
        return result.noting(_BY_CODE.get(dtype.text, ""))
    return result.noting(_elements(operator.rstrip("_"), given))


def keywords_of(call: Syntax) -> Mapping[str, Syntax]:
    return {part.text: part.parts[0] for part in call.parts[1:] if part.kind == "keyword"}


def _elements(operator: str, given: Sequence[Type]) -> str:
    operands = [_operand(kind) for kind in given[:2] if kind.name in ("Tensor", "int", "float", "Scalar")]
    if operator == "prim::NumToTensor":
        return operands[0] if operands else ""
    if operator in _FLOATS or operator in _INTEGERS:
        return FLOATING if operator in _FLOATS else INTEGER
    if operator in _KEEP:
        return INTEGER if given[0].note == SIZE else given[0].note
    if operator == "aten::div":
        return FLOATING if FLOATING in operands else ""
    if operator not in _PROMOTE or not operands:
        return ""
    if FLOATING in operands or not all(operands):
        return FLOATING if FLOATING in operands else ""
    is_size = operands[0] == SIZE and operator in ("aten::add", "aten::mul", "aten::floor_divide")
    return SIZE if is_size else INTEGER


def _operand(kind: Type) -> str:
    return kind.note or {"int": INTEGER, "float": FLOATING}.get(kind.name, "")
