"""Compares what builds compute with a pooling, padding or convolution layer, by their `geometry` sections.

A layer is matched to every measured combination of options that has the same relations as its own.
"""

from __future__ import annotations

import enum
import functools
import itertools
from typing import Any, Dict, Iterator, Mapping, NamedTuple, Sequence, Tuple, cast

from xcompat.engine.findings import Assumption
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.evidence.model import Evidence
from xcompat.profiles import sections
from xcompat.profiles.encodings import DIGEST_DIGITS, RAISES
from xcompat.rules.common.geometry_relations import AxisOptions, Relations, relations_of

_MODULUS = len(DIGEST_DIGITS) ** 2
_FAILED, _NOT_TRIED = RAISES * 2, "--"
# The probe's layers have these values, where a table does not list the option.
_FIXED = {"dilation": 1, "padding": 0, "in_channels": 4}
# A table for one axis has fewer values of these options, which do not belong to an axis. They are matched
# only in the table for all axes.
_OF_WHOLE_LAYER = ("norm_type", "groups", "return_indices", "divisor_override")

_Case = Tuple[Tuple[str, Any], ...]
"""One measured combination: each option with its value."""
_Results = Dict[_Case, str]
_Grid = Tuple[Tuple[str, Tuple[Any, ...]], ...]
"""Each option of a table, with the values that were tried."""


class Layer(NamedTuple):
    """All that decides which measurements apply to a layer. Layers that are equal here are judged once."""

    family: str
    """The name of its class without the dimensions, such as `MaxPool`."""
    axes: tuple[Relations, ...]
    is_uniform: bool
    """Whether it has the same sizes on every axis."""

    @property
    def label(self) -> str:
        return f"{self.family}{len(self.axes)}d"


def layer_of(family: str, axes: Sequence[AxisOptions]) -> Layer:
    """Describe a layer by the options of each of its axes."""
    relations = tuple(relations_of(family, options) for options in axes)
    return Layer(family, relations, all(options == axes[0] for options in axes))


class Effect(enum.Enum):
    """How a reader's results compare with a writer's. Where several apply, the first one is reported."""

    RAISES = enum.auto()
    DIFFERS = enum.auto()
    UNTRIED = enum.auto()
    ASSUMED_SAME = enum.auto()
    """One of the builds has no `geometry` section, but all the builds that have one agree."""
    SAME = enum.auto()


class Comparison(NamedTuple):
    effect: Effect
    doubt: str = ""
    """Why an error or a difference is not certain."""


_BY_WRITER = "that depends on the version that wrote it, which the file does not record"
_BY_OPTIONS = "it does so for some of the measured options that resemble these"


@functools.lru_cache(maxsize=4096)
def compare(layer: Layer, writers: tuple[str, ...], reader: str, evidence: Evidence) -> Comparison:
    """Compare the build `reader` with the builds that may have written the layer.

    Raises `Unmeasured` if one of them has no `geometry` section, and the other builds do not all agree.
    """
    lacking = [name for name in (reader, *writers) if _section(evidence, name) is None]
    if lacking:
        _require_agreement(layer, lacking[0], evidence)
        return Comparison(Effect.ASSUMED_SAME)
    found = [_with_writer(layer, writer, reader, evidence) for writer in writers]
    # A build on which the layer never runs cannot have trained the saved model.
    tried = [item for item in found if item.effect is not Effect.UNTRIED]
    if not tried:
        return Comparison(Effect.UNTRIED)
    worst = min(tried, key=_gravity)
    if worst.effect is not Effect.SAME and any(item.effect is Effect.SAME for item in tried):
        return worst._replace(doubt=_BY_WRITER)
    return worst._replace(doubt=max(item.doubt for item in tried))


def assumed_same(reader: Reader) -> Assumption:
    """Make the assumption that goes with `Effect.ASSUMED_SAME`."""
    return Assumption(
        f"{reader.label} pools, pads and convolves as all the builds that were tried with it do"
    )


def _gravity(comparison: Comparison) -> int:
    return int(comparison.effect.value)


def _require_agreement(layer: Layer, lacking: str, evidence: Evidence) -> None:
    """Raise `Unmeasured`, unless the layer gives the same results on all builds that have measured it."""
    builds = [name for name in evidence.environments if layer.label in (_section(evidence, name) or ())]
    effects = {_with_writer(layer, builds[-1], name, evidence).effect for name in builds}
    if effects != {Effect.SAME}:
        raise Unmeasured(f"the profile of {lacking} has no {sections.GEOMETRY} section")


def _with_writer(layer: Layer, writer: str, reader: str, evidence: Evidence) -> Comparison:
    """Compare two builds. A difference is certain if one axis has it in all the combinations that match."""
    effects: set[Effect] = set()
    is_certain = False
    for axis, relations in enumerate(layer.axes[:1] if layer.is_uniform else layer.axes):
        of_axis: set[Effect] = set()
        # Sizes that differ between the axes were also measured alone, since a build may mix up the axes.
        for place in (None,) if layer.is_uniform else (None, axis):
            written = _matching(evidence, writer, layer, place, relations)
            read = _matching(evidence, reader, layer, place, relations)
            of_axis.update(_effects(written, read))
        effects |= of_axis
        is_certain |= of_axis <= {Effect.RAISES, Effect.DIFFERS}
    worst = min(map(Comparison, effects), key=_gravity)
    if worst.effect in (Effect.RAISES, Effect.DIFFERS) and not is_certain:
        return worst._replace(doubt=_BY_OPTIONS)
    return worst


def _effects(written: _Results, read: _Results) -> Iterator[Effect]:
    working = [case for case in written if written[case] != _FAILED]
    if not working:
        yield Effect.UNTRIED
    for case in working:
        if case not in read:
            yield Effect.UNTRIED
        elif read[case] == _FAILED:
            yield Effect.RAISES
        else:
            yield Effect.SAME if _agree(written[case], read[case]) else Effect.DIFFERS


def _agree(first: str, second: str) -> bool:
    """Compare two digests. Rounding noise can change one by 1."""
    return first == second or (_number(first) - _number(second)) % _MODULUS in (1, _MODULUS - 1)


def _number(digest: str) -> int:
    high, low = map(DIGEST_DIGITS.index, digest)
    return high * len(DIGEST_DIGITS) + low


def _section(evidence: Evidence, build: str) -> sections.Geometry | None:
    return cast("sections.Geometry | None", evidence.profile(build, sections.GEOMETRY))


def _matching(evidence: Evidence, build: str, layer: Layer, axis: int | None, wanted: Relations) -> _Results:
    """Return a build's result for each combination in one of its tables that has these relations."""
    tables = (_section(evidence, build) or {}).get(layer.label, ())
    table = next((item for item in tables if item["axis"] == axis), None)
    if table is None:
        return {}
    if axis is not None:
        wanted = _of_one_axis(wanted)
    grid = tuple((name, tuple(values)) for name, values in table["options"].items())
    found = {
        case: table["results"][2 * number : 2 * number + 2]
        for number, case in _cases_with(layer.family, grid, wanted)
    }
    return {case: result for case, result in found.items() if result != _NOT_TRIED}


def _of_one_axis(relations: Relations) -> Relations:
    """Keep the relations that the tables for one axis vary. They have `valid` only as a padding of 0."""
    kept = {name: value for name, value in relations if name not in _OF_WHOLE_LAYER}
    if kept.get("padding_name") == "valid":
        kept["padding_name"] = None
    return frozenset(kept.items())


@functools.lru_cache(maxsize=1024)
def _cases_with(family: str, grid: _Grid, wanted: Relations) -> list[tuple[int, _Case]]:
    cases = enumerate(_cases(family, grid).items())
    return [(number, case) for number, (case, relations) in cases if wanted <= relations]


@functools.lru_cache(maxsize=64)
def _cases(family: str, grid: _Grid) -> Mapping[_Case, Relations]:
    """Return a table's combinations in the order of its results, each with its relations."""
    names = [name for name, _ in grid]
    cases = (tuple(zip(names, chosen)) for chosen in itertools.product(*(values for _, values in grid)))
    return {case: relations_of(family, {**_FIXED, **dict(case)}) for case in cases}
