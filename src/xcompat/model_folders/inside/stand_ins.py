"""Lets the real loaders load a model whose weights are not here, in almost no memory.

Each file of weights is replaced by a description. The functions that read such files are replaced too, and
hand out a stand-in for each tensor whose values were not sent. Along each dimension, a stand-in repeats a
short random sequence, so it is a strided view of far fewer numbers. Every environment makes the same ones,
and so a model computes the same outputs wherever its code means the same.
"""

from __future__ import annotations

import base64
import contextlib
import functools
import json
import random
import zlib
from typing import Any, Iterator

import torch

from .guards import Refused
from .reports import SIGNATURE

_PERIOD = 257
_DENSE_ITEMS = 1 << 16
"""A stand-in of up to this size is an ordinary tensor."""
_LOADED_DTYPE = {"float16": "float32", "bfloat16": "float32", "float64": "float32"}


def stand_in(seed: str, shape: list[int], kind: str, dtype: Any) -> Any:
    """Make a tensor that keeps activations near 1. `kind` is the last part of its name, such as `bias`."""
    generator = random.Random(zlib.crc32(seed.encode()))
    base = torch.tensor([generator.gauss(0, 1) for _ in range(_PERIOD)], device="cpu", dtype=torch.float32)
    base -= base.mean()
    strides, count = list(range(len(shape), 0, -1)), torch.Size(shape).numel()
    if len([length for length in shape if length > 1]) > 1:
        # A table of positions has a batch of one in front.
        inputs = shape[2] if len(shape) == 3 and shape[0] == 1 else count // shape[0]
        # Inputs that lie a period apart meet the same weight, so they add up more than random ones do.
        base *= (inputs * max(1, inputs / _PERIOD)) ** -0.5
    else:
        base = base / 10 + (0 if kind in ("bias", "beta", "running_mean") else 1)
    span = sum(length * stride for length, stride in zip(shape, strides))
    view = base.repeat(span // _PERIOD + 1).to(dtype).as_strided(shape, strides)
    return view if count > _DENSE_ITEMS else view.clone(memory_format=torch.contiguous_format)


def is_hollow(tensor: Any) -> bool:
    """Whether this is a large stand-in, or a view of one."""
    if not isinstance(tensor, torch.Tensor) or tensor.numel() <= _DENSE_ITEMS or tensor.is_meta:
        return False
    steps = [step for length, step in zip(tensor.shape, tensor.stride()) if length > 1]
    span = sum((length - 1) * step for length, step in zip(tensor.shape, tensor.stride()))
    return bool(min(steps) > 0 and span + 1 < tensor.numel())


class _Slice:
    def __init__(self, file: _File, name: str) -> None:
        self._file, self._name = file, name

    def get_shape(self) -> list[int]:
        return list(self._file.entries[self._name]["shape"])

    def get_dtype(self) -> str:
        return str(self._file.entries[self._name]["tag"])

    def __getitem__(self, index: Any) -> Any:
        return self._file.get_tensor(self._name)[index]


class _File:
    """A description of weights, with the interface of `safetensors.safe_open`."""

    def __init__(self, filename: Any, *arguments: Any, **options: Any) -> None:
        with open(filename, "rb") as stream:
            if stream.read(len(SIGNATURE)) != SIGNATURE:
                raise Refused("the library tried to load a file that is not the model's weights")
            description = json.load(stream)
        self.entries, self._metadata = description["tensors"], description["metadata"]

    def keys(self) -> list[str]:
        return sorted(self.entries)

    offset_keys = keys

    def metadata(self) -> dict[str, str] | None:
        return self._metadata or None

    def get_slice(self, name: str) -> _Slice:
        return _Slice(self, name)

    def get_tensor(self, name: str) -> Any:
        entry = self.entries[name]
        dtype = getattr(torch, entry["dtype"])
        if "values" not in entry:
            dtype = getattr(torch, _LOADED_DTYPE.get(entry["dtype"], entry["dtype"]))
            return stand_in(entry["seed"], entry["shape"], name.rpartition(".")[2], dtype)
        if not entry["values"]:
            return torch.zeros(entry["shape"], dtype=dtype, device="cpu")
        data = bytearray(base64.b64decode(entry["values"]))
        return torch.frombuffer(data, dtype=dtype).reshape(entry["shape"]).clone()

    def __enter__(self) -> _File:
        return self

    def __exit__(self, *error: object) -> None:
        pass


def _load_file(filename: Any = None, *arguments: Any, **options: Any) -> dict[str, Any]:
    file = _File(filename or options["f"])
    return {name: file.get_tensor(name) for name in file.entries}


@functools.lru_cache(maxsize=None)
def replace_readers() -> None:
    """Replace `torch.load` and the readers of safetensors. Call it before a library imports them."""
    original = torch.load
    torch.load = functools.wraps(original)(lambda *arguments, **options: _load_file(*arguments, **options))
    with contextlib.suppress(ImportError):
        import safetensors.torch

        safetensors.safe_open = safetensors.torch.safe_open = _File
        safetensors.torch.load_file = _load_file


@contextlib.contextmanager
def replacing(owner: Any, name: str, replacement: Any) -> Iterator[None]:
    """Replace a function for a while. The replacement gets the original as its first argument."""
    original, is_own = getattr(owner, name), name in vars(owner)
    setattr(owner, name, lambda *arguments, **options: replacement(original, *arguments, **options))
    try:
        yield
    finally:
        if is_own:
            setattr(owner, name, original)
        else:
            delattr(owner, name)


def _on_meta(tensor: Any) -> Any:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device="meta")


def _register(original: Any, module: Any, name: str, parameter: Any) -> None:
    """A constructor's large matrices take no memory, and are not initialised.

    A vector stays as it is: some loaders tie a bias otherwise if it is on the meta device.
    """
    is_matrix = type(parameter) is torch.nn.Parameter and parameter.dim() > 1
    if is_matrix and parameter.numel() > _DENSE_ITEMS and not parameter.is_meta and not is_hollow(parameter):
        attributes = vars(parameter)
        parameter = torch.nn.Parameter(_on_meta(parameter), parameter.requires_grad)
        vars(parameter).update(attributes)
    original(module, name, parameter)


def _copy(original: Any, tensor: Any, source: Any, *arguments: Any, **options: Any) -> Any:
    if tensor.is_meta and isinstance(source, torch.Tensor):
        tensor.loaded_from = source
        return tensor
    if is_hollow(tensor):
        tensor.data = source
        return tensor
    return original(tensor, source, *arguments, **options)


def _to(original: Any, tensor: Any, *arguments: Any, **options: Any) -> Any:
    """A stand-in stays as it is, and a parameter that waits for one stays on the meta device."""
    if not tensor.is_meta and not is_hollow(tensor):
        return original(tensor, *arguments, **options)
    wanted = original(torch.empty(0, dtype=tensor.dtype, device="cpu"), *arguments, **options)
    if tensor.is_meta:
        return original(tensor, wanted.dtype)
    return _on_meta(tensor) if wanted.is_meta else tensor


def _same(original: Any, tensor: Any, *arguments: Any, **options: Any) -> Any:
    return tensor.detach() if is_hollow(tensor) else original(tensor, *arguments, **options)


def _reshaped(original: Any, tensor: Any, *arguments: Any, **options: Any) -> Any:
    return original(_on_meta(tensor) if is_hollow(tensor) else tensor, *arguments, **options)


def _joined(original: Any, tensors: Any, *arguments: Any, **options: Any) -> Any:
    if any(tensor.is_meta or is_hollow(tensor) for tensor in tensors):
        tensors = [_on_meta(tensor) for tensor in tensors]
    return original(tensors, *arguments, **options)


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """Keep a loader from making dense copies of stand-ins. What it rearranges ends up on the meta device."""
    replacements = (
        (torch.nn.Module, "register_parameter", _register),
        (torch.Tensor, "copy_", _copy),
        (torch.Tensor, "to", _to),
        (torch.Tensor, "contiguous", _same),
        (torch.Tensor, "clone", _same),
        (torch.Tensor, "view", _reshaped),
        (torch.Tensor, "reshape", _reshaped),
        (torch, "cat", _joined),
        (torch, "stack", _joined),
    )
    with contextlib.ExitStack() as stack:
        for replacement in replacements:
            stack.enter_context(replacing(*replacement))
        yield


def fill(model: Any) -> list[str]:
    """Give each tensor on the meta device the values that were loaded into it, or else a stand-in of its own.

    Return the names of the tensors whose stand-in another version may not share: those that got
    one of their own, and buffers, which another version may compute instead.
    """
    unshared, filled = [], {}
    for prefix, module in model.named_modules():
        for table in (module._parameters, module._buffers):
            for leaf, tensor in table.items():
                name = f"{prefix}.{leaf}"
                if tensor is not None and tensor.is_meta:
                    if id(tensor) not in filled:
                        values = getattr(tensor, "loaded_from", None)
                        if values is None or values.is_meta:
                            values = stand_in(name, list(tensor.shape), leaf, tensor.dtype)
                            unshared.append(name)
                        filled[id(tensor)] = tensor, torch.nn.Parameter(values, requires_grad=False)
                    table[leaf] = filled[id(tensor)][1]
                elif table is module._buffers and is_hollow(tensor):
                    unshared.append(name)
    return sorted(unshared)


def _product(inputs: Any, weight: Any) -> Any:
    """Compute `inputs @ weight.T` from one period of the weight, which repeats along both dimensions."""
    rows, columns = weight.shape
    if columns > _PERIOD:
        inputs = torch.nn.functional.pad(inputs, (0, -columns % _PERIOD))
        inputs = inputs.reshape(*inputs.shape[:-1], -1, _PERIOD).sum(-2)
    outputs = inputs @ weight[:_PERIOD, :_PERIOD].t()
    return outputs[..., torch.arange(rows) % _PERIOD]


def _linear(original: Any, input: Any, weight: Any, bias: Any = None) -> Any:
    if not is_hollow(weight) or weight.dim() != 2:
        return original(input, weight, bias)
    return _product(input, weight) if bias is None else _product(input, weight) + bias


def _addmm(original: Any, bias: Any, inputs: Any, weight: Any, **options: Any) -> Any:
    if options or not is_hollow(weight):
        return original(bias, inputs, weight, **options)
    return bias + _product(inputs, weight.t())


def _embedding(original: Any, input: Any, weight: Any, *arguments: Any, **options: Any) -> Any:
    return weight[input] if is_hollow(weight) else original(input, weight, *arguments, **options)


@contextlib.contextmanager
def computing() -> Iterator[None]:
    """Multiply by stand-ins without expanding them."""
    functional = torch.nn.functional
    with replacing(functional, "linear", _linear), replacing(functional, "embedding", _embedding):  # noqa: SIM117
        with replacing(torch, "addmm", _addmm):
            yield
