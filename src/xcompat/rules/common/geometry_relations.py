"""Reduces the options of a pooling, padding or convolution layer to the relations that decide what it does.

A kernel of 7 with a stride of 9 was never measured, but a kernel of 2 with a stride of 3 was. In both the
stride is longer than the kernel, and torch takes the same branches for both.
"""

from __future__ import annotations

import math
from typing import Any, Callable, Dict, FrozenSet, Mapping, Tuple

AxisOptions = Mapping[str, Any]
"""A layer's options, with the sizes of one axis. An option whose value cannot be read is left out."""
Relations = FrozenSet[Tuple[str, Any]]
"""The name and value of each relation that could be worked out."""
_Definitions = Dict[str, Callable[[AxisOptions], Any]]


def relations_of(family: str, options: AxisOptions) -> Relations:
    """Work out the relations for a family, such as `MaxPool`. Any that needs a missing option is left out."""
    padding = options.get("padding")
    if isinstance(padding, str):
        options = {**options, "padding": 0, "padding_name": padding}
    else:
        options = {**options, "padding_name": None}
    found = []
    for name, relation in FAMILIES[family].items():
        try:
            found.append((name, relation(options)))
        except KeyError:
            continue
    return frozenset(found)


def _compared(first: float, second: float) -> str:
    if first == second:
        return "equal"
    return "less" if first < second else "more"


def _against(name: str, bound: int) -> Callable[[AxisOptions], str]:
    return lambda options: _compared(options[name], bound)


def _as_it_is(*names: str) -> _Definitions:
    def value_of(name: str) -> Callable[[AxisOptions], Any]:
        return lambda options: options[name]

    return {name: value_of(name) for name in names}


def _span(options: AxisOptions) -> int:
    """Return how many positions of the input the kernel reaches across."""
    return int(options["dilation"] * (options["kernel_size"] - 1) + 1)


def _pooling_padding(options: AxisOptions) -> str:
    """Compare the padding with half the kernel, which is the most that torch accepts."""
    return "none" if options["padding"] == 0 else _compared(2 * options["padding"], options["kernel_size"])


def _is_padding_wide(options: AxisOptions) -> bool:
    """Whether the padding is more than a convolution needs to keep the size of its input."""
    return bool(options["padding"] > 0 and 2 * options["padding"] > _span(options))


def _norm(options: AxisOptions) -> str:
    """Negative inputs have positive powers for an even norm, negative for an odd one, and otherwise none."""
    norm = options["norm_type"]
    if not 0 < norm < math.inf:
        return "other"
    return {0: "even", 1: "odd"}.get(norm % 2, "fraction")


def _groups(options: AxisOptions) -> str:
    if options["groups"] == 1:
        return "one"
    return "depthwise" if options["groups"] == options["in_channels"] else "several"


def _output_size(options: AxisOptions) -> str:
    return "as the input" if options["output_size"] is None else _compared(options["output_size"], 1)


_WINDOW: _Definitions = {name: _against(name, 1) for name in ("kernel_size", "stride", "dilation")}
_POOLING: _Definitions = {
    **_WINDOW,
    **_as_it_is("ceil_mode"),
    "stride against the span": lambda options: _compared(options["stride"], _span(options)),
    "padding": _against("padding", 0),
    "padding against half the kernel": _pooling_padding,
}
_PADDING: _Definitions = {side: _against(side, 0) for side in ("before", "after")}

FAMILIES: dict[str, _Definitions] = {
    "MaxPool": {**_POOLING, **_as_it_is("return_indices")},
    "AvgPool": {
        **_POOLING,
        **_as_it_is("count_include_pad"),
        "divisor_override": lambda options: options["divisor_override"] is not None,
    },
    "LPPool": {**_POOLING, "norm_type": _norm},
    "AdaptiveAvgPool": {"output_size": _output_size},
    "AdaptiveMaxPool": {"output_size": _output_size, **_as_it_is("return_indices")},
    **dict.fromkeys(("ReflectionPad", "ReplicationPad", "CircularPad", "ZeroPad", "ConstantPad"), _PADDING),
    "Conv": {
        **_WINDOW,
        **_as_it_is("padding_mode", "padding_name"),
        "even kernel": lambda options: options["kernel_size"] % 2 == 0,
        "padding": _against("padding", 0),
        "wide padding": _is_padding_wide,
        "groups": _groups,
    },
    "ConvTranspose": {
        **_WINDOW,
        "padding": _against("padding", 0),
        "output_padding": _against("output_padding", 0),
        "output_padding under the stride": lambda options: options["output_padding"] < options["stride"],
        "groups": _groups,
    },
}
"""For each family, the function that gives each relation."""
