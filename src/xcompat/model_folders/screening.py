"""Finds what in a folder would make its libraries run code that the folder's author chose."""

from __future__ import annotations

import posixpath
import re
from typing import Any, Iterator

from xcompat.engine.findings import Severity
from xcompat.formats.folders.parts import is_inside
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.problems import Problem
from xcompat.reason_codes import ReasonCode

USE_VERIFY = "if you trust the folder, run `xcompat check --verify`, which loads it as it is"
_CONFIGS = r".*config.*\.json|modules\.json|model_index\.json|.*\.index\.json"
_OWN_CLASS = r"(?:sentence_transformers|torch\.nn)(?:\.[A-Za-z]\w*)*\.[A-Z]\w*"
_DOTTED_NAME = r"[\w/-]+(?:\.[\w-]+)+"
_CLASS_KEYS = r"type|types|(?:\w+_)?activation_(?:function|fn)|tokenizer_class|_class_name"
_KERNEL_KEYS = r"\w*_implementation\w*"
# The tables of labels and tokens have keys that users chose.
_NOT_OPTIONS = ("label2id", "id2label", "added_tokens_decoder", "prompts")


def dangers(contents: Contents) -> list[Problem]:
    """Return a problem for each thing that must not be loaded without the user's consent."""
    found = [
        (name, "", "is a pickle that holds more than tensors")
        for name, error in contents.unread.items()
        if error is None
    ]
    for name in contents.files:
        if re.fullmatch(_CONFIGS, posixpath.basename(name)):
            document = contents.json(name)
            found += [(name, key, what) for key, what in _in_options(document)]
            if posixpath.basename(name) == "model_index.json":
                found += [(name, key, what) for key, what in _in_pipeline(contents.table(name))]
    return [
        Problem(
            ReasonCode.RUNS_CODE,
            f"it was not loaded, because {name} {what}",
            USE_VERIFY,
            Severity.UNKNOWN,
            file=name,
            key=key,
        )
        for name, key, what in dict.fromkeys(found)
    ]


def _in_options(document: Any) -> Iterator[tuple[str, str]]:
    for key, value in _settings(document):
        text = value if isinstance(value, str) else ""
        if key in ("auto_map", "custom_pipelines", "trust_remote_code") and value:
            yield key, f"asks for remote code, with {key}"
        elif re.fullmatch(_KERNEL_KEYS, key) and "/" in text:
            yield key, f"names a kernel on the Hub, {text[:100]}"
        elif re.fullmatch(_CLASS_KEYS, key) and re.fullmatch(_DOTTED_NAME, text):
            if not re.fullmatch(_OWN_CLASS, text):
                yield key, f"names the class {text[:100]}, which is not part of its library"
        elif key == "megatron_config" and value:
            yield key, "has PEFT import a module, with megatron_config"
        elif key in ("path", "weight_map", "transformers_weights") and text and not is_inside(text):
            yield key, f"names {text[:100]}, which is outside the folder"


def _settings(document: Any) -> Iterator[tuple[str, Any]]:
    """Yield each key with its value, at any depth. The items of a table of classes or files get its key."""
    pending: list[tuple[str, Any]] = [("", document)]
    while pending:
        key, value = pending.pop()
        yield key, value
        if isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, dict) and key not in _NOT_OPTIONS:
            is_table = key in ("types", "weight_map") or re.fullmatch(_KERNEL_KEYS, key)
            pending += [(key if is_table else inner, item) for inner, item in value.items()]


def _in_pipeline(index: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A plain name may be one of diffusers' own pipelines. Only diffusers knows, and it is asked."""
    for key, entry in index.items():
        if key == "_class_name" and not isinstance(entry, str):
            yield key, "asks for remote code, with _class_name"
        elif isinstance(entry, list) and len(entry) == 2 and all(isinstance(item, str) for item in entry):
            if not entry[0].isidentifier():
                yield key, f"names the module {entry[0][:100]}, which is not part of diffusers"
            elif not is_inside(key):
                yield key, f"names {key[:100]}, which is outside the folder"
