"""Finds options that the writer set and that the target ignores, or takes to be something else."""

from __future__ import annotations

import re
from typing import Any, Iterator

from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.numbers import Outputs
from xcompat.model_folders.compare.pair import Pair, shown
from xcompat.model_folders.problems import Part, Problem
from xcompat.reason_codes import ReasonCode

# These say who wrote the folder, or how its training began. No trained model depends on them.
_RECORDS = (
    r"_.*|\w+_version|(?:torch_)?dtype|architectures|auto_mapping|revision|base_model_name_or_path"
    r"|inference_mode|(?:loftq|eva|corda)_config"
)
_CONFIG_FILES = {
    Part.TOKENIZER: "tokenizer_config.json",
    Part.SENTENCE_MODEL: "config_sentence_transformers.json",
    Part.TIMM_MODEL: "config.json",
}
NAME_THE_WRITER = "name the environment that wrote the folder, with --from env:PATH"


def option_problems(pair: Pair, outputs: Outputs) -> Iterator[Problem]:
    """Compare the options of each file. `outputs` says whether the part computes the same all the same."""
    for name, options in pair.target.get("options", {}).items():
        file = pair.piece.path(name)
        for key, option in options.items():
            if option["heeded"] or re.fullmatch(_RECORDS, key.rpartition(".")[2]):
                continue
            details = {"file": file, "key": key, "value": option["value"]}
            theirs = pair.writer.get("options", {}).get(name, {}).get(key)
            ignores = f"{file} sets {key} to {shown(option['value'])}, which {pair.reader} ignores"
            if theirs is None and not pair.writer:
                if not option.get("known") and option["value"] not in (None, False, {}, []):
                    yield pair.problem(
                        ReasonCode.IGNORED_OPTION, ignores, Severity.UNKNOWN, NAME_THE_WRITER, **details
                    )
            elif theirs and (
                theirs["matters"] or (outputs is Outputs.DIFFERENT and _other_leaf(key, option, pair))
            ):
                severity = _severity(pair, key, option, outputs)
                if severity:
                    instead = _other_leaf(key, option, pair)
                    message = f"{ignores}: it uses {instead}" if instead else ignores
                    yield pair.problem(ReasonCode.IGNORED_OPTION, message, severity, **details)
    yield from _other_settings(pair)


def _severity(pair: Pair, key: str, option: dict[str, Any], outputs: Outputs) -> Severity | None:
    if pair.piece.part is not Part.MODEL or _other_leaf(key, option, pair):
        return Severity.FAILS
    if outputs is Outputs.SAME or option.get("known"):
        return None
    return Severity.FAILS if outputs is Outputs.DIFFERENT else Severity.UNKNOWN


def _other_leaf(key: str, option: dict[str, Any], pair: Pair) -> str:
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
            if key in actual and actual[key] != value:
                values = f"{shown(actual[key])} with {pair.reader}, and {shown(value)} with {pair.author}"
                message = f"the {key} of {pair.subject} is {values}"
                yield pair.problem(ReasonCode.IGNORED_OPTION, message, file=file, key=key, value=value)
