"""Builds a layer with one combination of options, runs it, and digests its outputs."""

from __future__ import annotations

import functools
import math
from typing import Any

import torch

from .._encodings import DIGEST_DIGITS
from .grids import CHANNELS, Family, Options

# The options that have a value for each axis, with the value that the axes which are not being tried get.
_OTHER_AXES = {
    "kernel_size": 2,
    "stride": 1,
    "padding": 0,
    "dilation": 1,
    "output_padding": 0,
    "output_size": 2,
    "before": 0,
    "after": 0,
}
_OTHER_AXES_SIZE = 3
_MODULUS = len(DIGEST_DIGITS) ** 2
_PERIOD = 1009
# A value that is not finite counts as one of these.
_LARGEST, _NOT_A_NUMBER = 1e4, 17.3


def digest_of(family: Family, dimensions: int, axis: int | None, options: Options) -> int:
    """Return a weighted sum of the outputs and their shapes. Rounding noise changes it by one at most."""
    arguments = {**(family.fixed or {}), **_arguments(dimensions, axis, options)}
    layer = getattr(torch.nn, family.class_name(dimensions))(**arguments)
    total = 0.0
    with torch.no_grad():
        for parameter in layer.parameters():
            parameter.copy_(_values(tuple(parameter.shape)))
        for number, size in enumerate(family.input_sizes(options), 1):
            sizes = _on_axes(size, _OTHER_AXES_SIZE, dimensions, axis)
            outputs = layer(_values((1, CHANNELS, *sizes)).clone())
            for output in outputs if isinstance(outputs, tuple) else [outputs]:
                total += math.sqrt(number) * _weighted_sum(output)
    return round(total) % _MODULUS


def _on_axes(value: Any, other: Any, dimensions: int, axis: int | None) -> tuple[Any, ...]:
    return tuple(value if axis in (None, number) else other for number in range(dimensions))


def _arguments(dimensions: int, axis: int | None, options: Options) -> Options:
    """Turn a combination into the constructor's arguments."""
    arguments = dict(options)
    for name in options.keys() & _OTHER_AXES.keys():
        value = options[name]
        is_one_for_all = isinstance(value, str) or (axis is None and isinstance(value, int))
        if name in ("before", "after") or not is_one_for_all:
            arguments[name] = _on_axes(value, _OTHER_AXES[name], dimensions, axis)
    if "before" in arguments:
        # A padding layer lists the last axis first.
        pairs = list(zip(arguments.pop("before"), arguments.pop("after")))
        arguments["padding"] = tuple(side for pair in reversed(pairs) for side in pair)
    if arguments.get("divisor_override", 0) is None:
        del arguments["divisor_override"]  # AvgPool1d does not have this option.
    return arguments


@functools.lru_cache(maxsize=None)
def _values(shape: tuple[int, ...]) -> Any:
    """Return float32 values between -1 and 1. They are multiples of 1/512, and so equal on all builds."""
    positions = torch.arange(functools.reduce(int.__mul__, shape))
    return (((positions * 389 + 71) % _PERIOD - _PERIOD // 2).float() / 512).reshape(shape)


@functools.lru_cache(maxsize=None)
def _weights(count: int) -> Any:
    return ((torch.arange(count) * 577 + 13) % _PERIOD).double() / 7 + 50


def _weighted_sum(output: Any) -> float:
    flat = output.double().reshape(-1)
    total = float((flat * _weights(len(flat))).sum())
    if not math.isfinite(total):
        bounded = flat.masked_fill(flat != flat, _NOT_A_NUMBER).clamp(-_LARGEST, _LARGEST)
        total = float((bounded * _weights(len(flat))).sum())
    return total + sum(1000 * math.sin(size + 0.3 * place) for place, size in enumerate(output.shape))
