"""Finds weights that are missing, unused or of another shape."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from xcompat._util.text import one_line
from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.pair import Pair
from xcompat.model_folders.inside.reports import BASE
from xcompat.model_folders.problems import Problem
from xcompat.reason_codes import ReasonCode

_MATCH = "make the config and the weights match: take them from one save, without a wrapper's prefix"
_SAME_LIBRARIES = "install the writer's transformers and peft there, or merge the adapter into its base model"


def weight_problems(pair: Pair) -> Iterator[Problem]:
    """Compare the names in the files with those of the model that the target built."""
    target, writer = pair.target, pair.writer
    yield from _base_problems(pair) if is_tried_on_base(pair) else _saved_module_problems(pair)
    for name, saved, built in target.get("reshaped", ())[:1]:
        shapes = f": it is {saved} in the file, and {built} in the model" if saved else ""
        message = f"{name} has another shape than {pair.reader} expects{shapes}"
        yield pair.problem(ReasonCode.WEIGHT_SHAPE, message, fix=_MATCH, key=name)

    # What is not a parameter is tied to one, or is a constant that the model computes, such as its positions.
    parameters = set(target.get("parameters", ()))
    known = parameters | {name.partition(".")[2] for name in parameters}
    missing = [
        name
        for name in target.get("missing", ())
        if name in known or name.partition(".")[2] in parameters or _is_learned_buffer(name)
    ]
    # What only training uses does no harm, if the writer lacks it too.
    idle = set(target.get("idle", ())).intersection(writer.get("missing", missing))
    missing = [name for name in missing if name not in idle]
    if missing:
        message = f"{pair.reader} leaves {_some(missing)} of {pair.subject} random, for want of saved values"
        fix = _MATCH if missing[0] in writer.get("missing", missing) else ""
        yield pair.problem(ReasonCode.MISSING_WEIGHTS, message, fix=fix, key=missing[0])

    unused = [name for name in target.get("unused", ()) if not _is_constant(name, pair)]
    lost = [name for name in unused if _is_in_model(name, pair) or not _is_unused_by_writer(name, pair)]
    if lost:
        message = f"{pair.reader} drops {_some(lost)} of {pair.subject}"
        fix = _MATCH if _is_unused_by_writer(lost[0], pair) else ""
        yield pair.problem(ReasonCode.UNUSED_WEIGHTS, message, fix=fix, key=lost[0])
    elif unused:
        message = f"{target.get('class')} has no use for {_some(unused)}"
        yield pair.problem(ReasonCode.UNUSED_WEIGHTS, message, Severity.NOTE, key=unused[0])


def lost_weights(pair: Pair) -> Iterator[Problem]:
    """Report what the target's loader left at zero. Its view shows the model with those values put back."""
    for name in pair.target.get("lost", ())[:1]:
        message = f"{pair.reader} leaves {name} of {pair.subject} at zero, though its values are saved"
        yield pair.problem(ReasonCode.MISSING_WEIGHTS, message, key=name)


def is_tried_on_base(pair: Pair) -> bool:
    """Whether the target tried to load an adapter onto its base model, and the writer did not fail at it."""
    return "on_base" in pair.target and "error" not in pair.writer.get("on_base", {}).get(BASE, ())


def _base_problems(pair: Pair) -> Iterator[Problem]:
    outcome, spare = pair.target["on_base"][BASE], pair.writer.get("on_base", {}).get(BASE, {}).get("value")
    # The writer's program may have changed the base model first, as by adding tokens.
    severity = Severity.UNKNOWN if spare is None else Severity.FAILS
    if "error" in outcome:
        message = f"{pair.reader} cannot load {pair.subject} onto {BASE}: {one_line(outcome['error'], 400)}"
        yield pair.problem(ReasonCode.LIBRARY_ERROR, message, severity)
    elif len(outcome["value"]) > len(spare or ()):
        names = sorted(set(outcome["value"]) - set(spare or ()))
        message = f"{pair.reader} drops {_some(names)} of {pair.subject}: {BASE} has no such layer there"
        yield pair.problem(ReasonCode.UNUSED_WEIGHTS, message, severity, _SAME_LIBRARIES, key=names[0])


def _saved_module_problems(pair: Pair) -> Iterator[Problem]:
    """Versions of PEFT disagree on which modules of the base model an adapter replaces whole."""
    actual, expected = pair.target.get("saved_modules"), pair.writer.get("saved_modules")
    if not (actual and expected) or actual["matches_endings"] == expected["matches_endings"]:
        return
    # A name with its parent's, such as `model.norm`, is not the ending of a sibling's.
    short = [name for name in actual["names"] if "." not in name]
    if actual["matches_endings"] and short:
        message = (
            f"{pair.reader} takes {short[0][:200]} in modules_to_save to mean every module whose name "
            "ends so, and fails if the base model has another"
        )
        fix = f"download the base model's config.json with `hf download`, or install {pair.author} there"
        yield pair.problem(ReasonCode.NOT_COMPARED, message, Severity.UNKNOWN, fix, key="modules_to_save")
    elif actual["by_ending"] and not actual["matches_endings"]:
        message = f"{pair.reader} drops {_some(actual['by_ending'])} of {pair.subject}"
        yield pair.problem(ReasonCode.UNUSED_WEIGHTS, message, key=actual["by_ending"][0])


def _some(names: Sequence[str]) -> str:
    return names[0][:200] + (f" and {len(names) - 1:,} more" if names[1:] else "")


def _leaf(name: str) -> str:
    return name.rpartition(".")[2]


def _is_learned_buffer(name: str) -> bool:
    return _leaf(name).startswith("running_")


def _is_constant(name: str, pair: Pair) -> bool:
    """Whether this is a buffer that one version saves and another computes."""
    buffers = {*pair.target.get("buffer_names", ()), *pair.writer.get("buffer_names", ())}
    if _leaf(name) in ("weight", "bias"):
        return ".".join(name.split(".")[-2:]) in buffers
    return _leaf(name) in map(_leaf, buffers) and not _is_learned_buffer(name)


def _is_unused_by_writer(name: str, pair: Pair) -> bool:
    """The two may differ in whether the name has the prefix of the base model."""
    if not pair.writer:
        return True
    return any(other.endswith(name) or name.endswith(other) for other in pair.writer.get("unused", ()))


def _is_in_model(name: str, pair: Pair) -> bool:
    """Whether the model has this weight's layer, or one like it. If not, it is another task's head."""
    layer = _pattern(name)
    others = {_pattern(other) for other in pair.target.get("parameters", ())}
    is_trained = _leaf(name) in {_leaf(other) for other in pair.target.get("parameters", ())} | {"bias"}
    return is_trained and any(
        f".{layer}".endswith(f".{other}") or f".{other}".endswith(f".{layer}") for other in others if other
    )


def _pattern(name: str) -> str:
    return re.sub(r"(?<![^.])[0-9]+(?![^.])", "N", name.rpartition(".")[0])
