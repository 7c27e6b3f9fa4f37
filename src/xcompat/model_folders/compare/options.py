"""Finds options that the writer set and that the target ignores, or takes to be something else."""

from __future__ import annotations

import re
from typing import Any, Dict, Iterator, Mapping

from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.numbers import Outputs
from xcompat.model_folders.compare.pair import Pair, shown
from xcompat.model_folders.inside.reports import TOKENS
from xcompat.model_folders.problems import Part, Problem
from xcompat.reason_codes import ReasonCode

Option = Dict[str, Any]

# These say who wrote the folder, how its training began, or how to be fast. No output depends on them.
_NO_EFFECT = (
    r"_.*|\w+_version|(?:torch_)?dtype|architectures|model_type|auto_mapping|revision|base_model_name_or_path"
    r"|inference_mode|(?:loftq|eva|corda|cache|compile)_config|cache_implementation|use_cache|disable_compile"
)
_CONFIG_FILES = {
    Part.TOKENIZER: "tokenizer_config.json",
    Part.SENTENCE_MODEL: "config_sentence_transformers.json",
    Part.TIMM_MODEL: "config.json",
}
NAME_THE_WRITER = "name the environment that wrote the folder, with --from env:PATH"


def option_problems(pair: Pair, outputs: Outputs) -> Iterator[Problem]:
    """Compare the options of each file. `outputs` says whether the part still computes the same."""
    for name, options in pair.target.get("options", {}).items():
        file, expected = pair.piece.path(name), pair.writer.get("options", {}).get(name, {})
        for key, option in options.items():
            if option["heeded"] or re.fullmatch(_NO_EFFECT, key.rpartition(".")[2]):
                continue
            severity = _severity(pair, key, option, expected.get(key), outputs)
            if severity:
                message = f"{file} sets {key} to {shown(option['value'])}, which {pair.reader} ignores"
                instead = _other_leaf(key, option, pair)
                yield pair.problem(
                    ReasonCode.IGNORED_OPTION,
                    f"{message}: it uses {instead}" if instead else message,
                    severity,
                    "" if pair.writer else NAME_THE_WRITER,
                    file=file,
                    key=key,
                    value=option["value"],
                )
        yield from _dropped(pair, file, options, expected, outputs)
    yield from _other_settings(pair)
    yield from _generation_settings(pair)
    yield from _replaced_settings(pair)


def _severity(
    pair: Pair, key: str, option: Option, for_writer: Option | None, outputs: Outputs
) -> Severity | None:
    """Say how much it matters that the target does not heed an option. None means not at all."""
    if not pair.writer:
        is_set = option["value"] not in (None, False, {}, [])
        return Severity.UNKNOWN if is_set and not option.get("known") else None
    if for_writer is None:
        return None
    if _other_leaf(key, option, pair) and (for_writer["matters"] or outputs is not Outputs.SAME):
        return Severity.FAILS
    if not for_writer["matters"] or option.get("known"):
        return None
    # A group of options is not to blame for other outputs if the target has all its values under other keys.
    is_group = isinstance(option["value"], dict)
    if pair.piece.part is not Part.MODEL or (outputs is Outputs.DIFFERENT and not is_group):
        return Severity.FAILS
    # A short input does not show an option for long ones, such as a window or a scaling of positions.
    elsewhere = [value for path, value in _leaves(pair.target.get("config", {})) if not _is_within(path, key)]
    defaults = dict(_leaves(for_writer.get("default")))
    written = dict(_leaves(option["value"]))
    if "rope_type" in written:
        written.pop("type", None)  # This is its older spelling, which may hold an older name.
    lost = [value for path, value in written.items() if value not in (defaults.get(path), *elsewhere)]
    if lost and is_group:
        return Severity.FAILS
    is_length = isinstance(option["value"], int) and option["value"] >= TOKENS
    return Severity.UNKNOWN if lost and (is_length or outputs is Outputs.NOT_COMPARED) else None


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield path, value
        return
    for key, item in value.items():
        yield from _leaves(item, f"{path}.{key}" if path else key)


def _is_within(path: str, key: str) -> bool:
    return f"{path}.".startswith(f"{key}.")


def _dropped(
    pair: Pair, file: str, options: Mapping[str, Option], expected: Mapping[str, Option], outputs: Outputs
) -> Iterator[Problem]:
    """A repair may remove an option that matters only if it sets others, and the outputs stay the same."""
    is_carried = any(
        key not in expected or expected[key]["value"] != new["value"] for key, new in options.items()
    )
    for key, option in expected.items():
        is_lost = key not in options and option["matters"] and not (is_carried and outputs is Outputs.SAME)
        if is_lost and not re.fullmatch(_NO_EFFECT, key.rpartition(".")[2]):
            message = f"{file} no longer sets {key} to {shown(option['value'])}"
            yield pair.problem(ReasonCode.IGNORED_OPTION, message, file=file, key=key, value=option["value"])


def _other_leaf(key: str, option: Option, pair: Pair) -> str:
    """A group of options may have replaced single ones. Name the single one that has another value there."""
    config = pair.target.get("config", {})
    for name in key.split(".")[:-1]:
        config = config.get(name) or {}
    for name, value in option["value"].items() if isinstance(option["value"], dict) else ():
        if name in config and config[name] != value and isinstance(config[name], (int, float)):
            return f"{name} = {shown(config[name])}, and not {shown(value)}"
    return ""


def _other_settings(pair: Pair) -> Iterator[Problem]:
    """Compare the few settings that no output shows, such as the side on which a tokenizer pads."""
    if pair.piece.part in _CONFIG_FILES:
        file, actual = pair.piece.path(_CONFIG_FILES[pair.piece.part]), pair.target.get("config", {})
        for key, value in pair.writer.get("config", {}).items():
            if None not in (value, actual.get(key)) and actual[key] != value:
                values = f"{shown(actual[key])} with {pair.reader}, and {shown(value)} with {pair.author}"
                message = f"the {key} of {pair.subject} is {values}"
                yield pair.problem(ReasonCode.IGNORED_OPTION, message, file=file, key=key, value=value)


def _generation_settings(pair: Pair) -> Iterator[Problem]:
    """Older versions keep the settings for generating in the model's own config."""
    written, actual = pair.writer.get("options", {}).get("config.json", {}), pair.target.get("generation")
    for key, value in pair.writer.get("generation", {}).items():
        is_written = key in written and written[key]["value"] == value and not re.fullmatch(_NO_EFFECT, key)
        if is_written and actual is not None and key not in actual and not key.endswith("_token_id"):
            file = pair.piece.path("config.json")
            message = f"{file} sets {key} to {shown(value)}, which {pair.reader} does not use for generating"
            yield pair.problem(ReasonCode.IGNORED_OPTION, message, file=file, key=key, value=value)


def _replaced_settings(pair: Pair) -> Iterator[Problem]:
    """Some versions load the settings for generating, and then take those of the model's config instead."""
    on_target, for_writer = map(_replaced, (pair.target, pair.writer))
    for key, value in {**for_writer, **on_target}.items():
        used = [view.get("generates", {}).get(key) for view in (pair.target, pair.writer)]
        if not pair.writer or used[0] != used[1]:
            file = pair.piece.path("generation_config.json")
            ignoring = pair.reader if key in on_target else f"its writer, {pair.author},"
            message = f"{file} sets {key} to {shown(value)}, which {ignoring} drops when it generates"
            yield pair.problem(ReasonCode.IGNORED_OPTION, message, file=file, key=key, value=value)
            return


def _replaced(view: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in view.get("generation", {}).items()
        if view["generates"].get(key) != value and not re.fullmatch(_NO_EFFECT, key)
    }
