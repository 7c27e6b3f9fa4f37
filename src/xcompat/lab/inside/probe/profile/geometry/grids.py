"""The values that are tried together for each family of layers.

They are small, and chosen so that each relation between them occurs: a stride that is less than, equal to or
more than the kernel's span, padding of less than half of it or more, and so on.
"""

from __future__ import annotations

from typing import Any, Callable, Dict, NamedTuple

Options = Dict[str, Any]

CHANNELS = 4
_SWITCH = [False, True]


def span(options: Options) -> int:
    """Return how many positions of the input a kernel reaches across."""
    return int(options.get("dilation", 1) * (options["kernel_size"] - 1) + 1)


def _sizes_for_a_window(options: Options) -> list[int]:
    """Return a size that the windows fit exactly, and sizes that leave positions over."""
    stride, padding = options["stride"], options.get("padding", 0)
    if isinstance(padding, str):
        padding = 0
    exact = span(options) - 2 * padding + stride
    while exact < max(span(options), padding + 1):
        exact += stride
    left_over = {0, 1, stride - 1} if options.get("ceil_mode") else {0, 1}
    return [exact + extra for extra in sorted(left_over)]


class Family(NamedTuple):
    """Layers that differ only in their number of dimensions."""

    name: str
    values: dict[str, list[Any]]
    """The values of each option, which are tried on all axes at once."""
    fewer: dict[str, list[Any]]
    """Shorter lists for the trials on one axis. An empty list leaves the option out."""
    is_tried: Callable[[Options], bool] = lambda options: True
    input_sizes: Callable[[Options], list[int]] = _sizes_for_a_window
    fixed: Options | None = None
    """Arguments that do not vary."""

    def class_name(self, dimensions: int) -> str:
        return f"{self.name}{dimensions}d"

    @property
    def values_on_one_axis(self) -> dict[str, list[Any]]:
        return {name: values for name, values in {**self.values, **self.fewer}.items() if values}


def _is_pooling_tried(options: Options) -> bool:
    """No build accepts more padding than half the kernel, and a still longer stride shows nothing new."""
    return bool(
        2 * options.get("padding", 0) <= options["kernel_size"] and options["stride"] <= span(options) + 2
    )


def _is_convolution_tried(options: Options) -> bool:
    """No build accepts `same` with a stride."""
    return bool(options["padding"] != "same" or options["stride"] == 1)


def _is_transposed_tried(options: Options) -> bool:
    """No build accepts an output padding that reaches both the stride and the dilation."""
    return bool(options["output_padding"] < max(options["stride"], options["dilation"]))


def _padding(name: str, **fixed: float) -> Family:
    """`before` and `after` are the two numbers that `padding` has for each axis."""
    sides = {"before": [-1, 0, 1, 2], "after": [-1, 0, 1, 2]}
    return Family(name, sides, {}, input_sizes=lambda options: [4, 5], fixed=fixed)


def _adaptive(name: str, **switches: list[bool]) -> Family:
    return Family(name, {"output_size": [None, 1, 2, 3, 7], **switches}, {}, input_sizes=lambda _: [4, 5, 6])


_POOLING: dict[str, list[Any]] = {
    "kernel_size": [1, 2, 3, 4],
    "stride": [1, 2, 3, 4, 5, 6],
    "ceil_mode": _SWITCH,
}
_CONVOLUTION: dict[str, list[Any]] = {
    "kernel_size": [1, 2, 3],
    "dilation": [1, 2],
    "groups": [1, 2, CHANNELS],
}
_CHANNELS = {"in_channels": CHANNELS, "out_channels": CHANNELS}
_MODES = ["zeros", "reflect", "replicate", "circular"]

FAMILIES = (
    Family(
        "MaxPool",
        {**_POOLING, "padding": [0, 1, 2], "dilation": [1, 2], "return_indices": _SWITCH},
        {"kernel_size": [1, 2, 3], "padding": [0, 1], "return_indices": []},
        _is_pooling_tried,
    ),
    Family(
        "AvgPool",
        {**_POOLING, "padding": [0, 1, 2], "count_include_pad": _SWITCH, "divisor_override": [None, 5]},
        {"kernel_size": [1, 2, 3], "stride": [1, 2, 3, 4], "padding": [0, 1], "divisor_override": []},
        _is_pooling_tried,
    ),
    Family(
        "LPPool",
        {**_POOLING, "norm_type": [1, 2, 3, 1.5]},
        {"kernel_size": [1, 2, 3], "stride": [1, 2, 3, 4], "norm_type": [2]},
        _is_pooling_tried,
    ),
    _adaptive("AdaptiveAvgPool"),
    _adaptive("AdaptiveMaxPool", return_indices=_SWITCH),
    *map(_padding, ("ReflectionPad", "ReplicationPad", "CircularPad", "ZeroPad")),
    _padding("ConstantPad", value=0.5),
    Family(
        "Conv",
        {**_CONVOLUTION, "stride": [1, 2], "padding": [0, 1, 3, "same", "valid"], "padding_mode": _MODES},
        {"groups": [], "padding": [0, 1, 3, "same"]},
        _is_convolution_tried,
        fixed=_CHANNELS,
    ),
    Family(
        "ConvTranspose",
        {**_CONVOLUTION, "stride": [1, 2, 3], "padding": [0, 1, 2], "output_padding": [0, 1]},
        {"groups": [], "stride": [1, 2]},
        _is_transposed_tried,
        lambda options: [5, 6] if options["padding"] == 2 else [3, 4],
        _CHANNELS,
    ),
)
