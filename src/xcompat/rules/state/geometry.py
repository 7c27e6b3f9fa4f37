"""Checks the options of pickled pooling, padding and convolution layers that act together.

`MaxPool2d(1, 2, ceil_mode=True)` has another output shape on torch 1.6, though each of its options alone
means the same there.
"""

from __future__ import annotations

import math
import re
from typing import Any, Iterator, Mapping

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding
from xcompat.engine.readers import Reader
from xcompat.profiles.encodings import OBJECT
from xcompat.profiles.sections import MODULES
from xcompat.rules.common.geometry import Comparison, Effect, Layer, assumed_same, compare, layer_of
from xcompat.rules.common.geometry_relations import FAMILIES
from xcompat.rules.state import messages
from xcompat.rules.state.class_profiles import class_profiles_of
from xcompat.rules.state.compare import CHANGED, IGNORED, UNTRIED, UNUSABLE, StateProblem, find_problems
from xcompat.rules.state.identify import ObjectGroup, groups_in
from xcompat.rules.state.placeholders import NUMBER, same

_LABEL = re.compile(f"({'|'.join(FAMILIES)})([123])d")
_SIZES = ("kernel_size", "stride", "padding", "dilation", "output_padding", "output_size")
_NUMBERS = ("norm_type", "groups", "in_channels", "divisor_override")
_SWITCHES = ("ceil_mode", "count_include_pad", "return_indices")
# A class that lacks one of these options, or lacked it when the file was written, acts as with this value.
_DEFAULTS = {
    "padding": 0,
    "dilation": 1,
    "output_padding": 0,
    "groups": 1,
    "padding_mode": "zeros",
    "divisor_override": None,
    "ceil_mode": False,
    "count_include_pad": True,
    "return_indices": False,
}
_PROBLEMS = {
    Effect.RAISES: StateProblem(UNUSABLE, use="forward"),
    Effect.DIFFERS: StateProblem(CHANGED),
    Effect.UNTRIED: StateProblem(UNTRIED),
}


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    for group, layer in file.derived(_layers_in):
        effect, doubt = _compared(group, layer, reader)
        if effect is Effect.ASSUMED_SAME:
            yield assumed_same(reader)
        elif effect is not Effect.SAME and not _fails_for_one_option(group, layer, reader):
            if group.is_probable_subclass:
                doubt = f"if it is a subclass of {layer.label} and runs its code"
            saved = group.first
            problem = _PROBLEMS[effect]._replace(names=_shown_options(saved.state), doubt=doubt)
            found = messages.finding(problem, saved, f"this {saved.path.rpartition('.')[2]}", reader.label)
            yield found._replace(places=len(group.members))


def _compared(group: ObjectGroup, layer: Layer, reader: Reader) -> Comparison:
    build = reader.environment.name
    if class_profiles_of(reader.evidence).get(build, MODULES, layer.label) is None:
        return Comparison(Effect.SAME)  # Other rules report a class that the build lacks.
    return compare(layer, tuple(group.writers[layer.label]), build, reader.evidence)


def _fails_for_one_option(group: ObjectGroup, layer: Layer, reader: Reader) -> bool:
    """Whether the rule for attributes already reports that the layer fails or gives other results."""
    profile = class_profiles_of(reader.evidence).get(reader.environment.name, MODULES, layer.label)
    problems = find_problems(group.first.state, group.writers_of(layer.label), profile) if profile else []
    return any(problem.code in (CHANGED, IGNORED, UNUSABLE) and not problem.doubt for problem in problems)


def _layers_in(file: FileIndex) -> list[tuple[ObjectGroup, Layer]]:
    found = []
    for group in file.derived(groups_in):
        for match in filter(None, map(_LABEL.fullmatch, group.writers)):
            family, dimensions = match[1], int(match[2])
            axes = [_on_axis(family, group.first.state, axis, dimensions) for axis in range(dimensions)]
            found.append((group, layer_of(family, axes)))
    return found


def _on_axis(family: str, state: Mapping[str, Any], axis: int, dimensions: int) -> dict[str, Any]:
    """Read the options for one axis. A value that is not a plain number, such as numpy's, is left out."""
    state = {**_DEFAULTS, **state}
    if family.endswith("Pad"):
        # `padding` has two numbers for each axis, and the last axis comes first.
        first = 2 * (dimensions - 1 - axis)
        sides = {"before": _item(state["padding"], first), "after": _item(state["padding"], first + 1)}
        return {name: value for name, value in sides.items() if isinstance(value, int)}
    if state.get("stride") is None:
        state["stride"] = state.get("kernel_size")
    values = {name: _item(state[name], axis) for name in _SIZES if name in state}
    values.update({name: state[name] for name in (*_NUMBERS, *_SWITCHES) if name in state})
    options: dict[str, Any] = {name: item for name, item in values.items() if isinstance(item, (int, float))}
    options.update({name: bool(options[name]) for name in _SWITCHES if name in options})
    options.update(
        {name: None for name in ("output_size", "divisor_override") if values.get(name, 0) is None}
    )
    if state.get("norm_type") == NUMBER:
        options["norm_type"] = math.inf  # An infinite norm is encoded so, and was not measured.
    options["padding_mode"] = state["padding_mode"]
    if family == "Conv" and state["padding"] in ("same", "valid"):
        options["padding"] = state["padding"]
    return options


def _item(value: Any, index: int) -> Any:
    """Return one of several sizes. A single size is for all the axes."""
    if not isinstance(value, tuple):
        return value
    if len(value) == 1:
        return value[0]
    return value[index] if index < len(value) else OBJECT


def _shown_options(state: Mapping[str, Any]) -> tuple[str, ...]:
    """Choose the options to name in a message: the sizes, and whatever else is not the default."""
    names = (
        name for name in (*_SIZES, "padding_mode", "groups", "divisor_override", *_SWITCHES) if name in state
    )
    return tuple(name for name in names if name not in _DEFAULTS or not same(state[name], _DEFAULTS[name]))
