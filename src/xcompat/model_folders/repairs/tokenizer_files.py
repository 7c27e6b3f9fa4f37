"""Edits of a tokenizer's files, and of the processors that hold one."""

from __future__ import annotations

import posixpath
from typing import Any, Iterator

from xcompat.model_folders.repairs.draft import Draft

CONFIG = "tokenizer_config.json"
_TOKENIZER = "tokenizer.json"
_TEMPLATE = "chat_template.jinja"
_NESTED_PROCESSORS = {
    "image_processor": "preprocessor_config.json",
    "feature_extractor": "preprocessor_config.json",
    "video_processor": "video_preprocessor_config.json",
}


def merges_as_text(draft: Draft) -> None:
    """Write each merge as two tokens with a space between. A token that has a space cannot be written so."""
    model = draft.document(_TOKENIZER)["model"]
    merges = _merges(model)
    if all(merge.count(" ") == 1 for merge in merges):
        model["merges"] = merges


def prefix_space(draft: Draft) -> None:
    """Give each Metaspace step the flag that `prepend_scheme` replaced, where the flag can say the same."""
    document = draft.document(_TOKENIZER)
    for step in _steps([document["pre_tokenizer"], document["decoder"]]):
        if step["type"] == "Metaspace" and step.get("split", True):
            step.setdefault("add_prefix_space", {"always": True, "never": False}[step["prepend_scheme"]])


def special_tokens_as_list(draft: Draft) -> None:
    """Move a list of special tokens to the key that older versions keep lists under."""
    config = draft.document(CONFIG)
    if isinstance(config.get("extra_special_tokens"), list):
        listed = config.get("additional_special_tokens") or []
        extra = [token for token in config.pop("extra_special_tokens") if token not in listed]
        config["additional_special_tokens"] = listed + extra
        if config.get("model_specific_special_tokens"):
            config["extra_special_tokens"] = config["model_specific_special_tokens"]


def generic_class(draft: Draft) -> None:
    """Name the class that runs tokenizer.json as it is, and state the defaults that versions differ on."""
    if _TOKENIZER in draft.files:
        config = draft.document(CONFIG)
        if config.get("tokenizer_class") == "TokenizersBackend":
            # This class returns no token types, whatever the model takes.
            config.setdefault("model_input_names", ["input_ids", "attention_mask"])
        config["tokenizer_class"] = "PreTrainedTokenizerFast"
        config.setdefault("clean_up_tokenization_spaces", False)
        input_names(draft)


def input_names(draft: Draft) -> None:
    """Say whether the tokenizer returns token types, by whether the model takes them."""
    names = ["input_ids", "attention_mask"]
    if (draft.document("config.json").get("type_vocab_size") or 0) > 1:
        names.insert(1, "token_type_ids")
    draft.document(CONFIG).setdefault("model_input_names", names)


def vocabulary_files(draft: Draft) -> None:
    """Write the files that tokenizers in Python read, beside each tokenizer.json. Pipelines name those."""
    for name in [name for name in draft.files if posixpath.basename(name) == _TOKENIZER]:
        model, folder = draft.document(name)["model"], name[: -len(_TOKENIZER)]
        words = model["vocab"]
        if model["type"] == "BPE" and not {f"{folder}vocab.json", f"{folder}merges.txt"} & draft.files.keys():
            draft.document(f"{folder}vocab.json").update(words)
            draft.files[f"{folder}merges.txt"] = _lines(["#version: 0.2", *_merges(model)])
        elif model["type"] == "WordPiece" and sorted(words.values()) == list(range(len(words))):
            draft.files.setdefault(f"{folder}vocab.txt", _lines(sorted(words, key=words.get)))


def fast_classes(draft: Draft) -> None:
    """In a pipeline's index, name the class that reads tokenizer.json for each tokenizer with only that."""
    for folder, entry in draft.document("model_index.json").items():
        names = {posixpath.basename(name) for name in draft.files if posixpath.dirname(name) == folder}
        is_alone = _TOKENIZER in names and names.isdisjoint(("vocab.json", "vocab.txt", "spiece.model"))
        if is_alone and entry[1].endswith("Tokenizer"):
            entry[1] += "Fast"


def templates_in_config(draft: Draft) -> None:
    """Copy the chat templates from their own files into the tokenizer's config."""
    templates = {"default": _text(draft, _TEMPLATE)} if _TEMPLATE in draft.files else {}
    for name in sorted(draft.files):
        folder, file = posixpath.split(name)
        if folder == "additional_chat_templates" and file.endswith(".jinja"):
            templates[file[: -len(".jinja")]] = _text(draft, name)
    if list(templates) == ["default"]:
        draft.document(CONFIG)["chat_template"] = templates["default"]
    elif templates:
        named = [{"name": name, "template": text} for name, text in templates.items()]
        draft.document(CONFIG)["chat_template"] = named


def template_for_processor(draft: Draft) -> None:
    """Copy the chat template into the JSON file in which older processors look for it."""
    draft.document("chat_template.json")["chat_template"] = _text(draft, _TEMPLATE)


def processors_in_own_files(draft: Draft) -> None:
    """Move each processor that is nested in processor_config.json into its own file."""
    config = draft.document("processor_config.json")
    for key, file in _NESTED_PROCESSORS.items():
        if isinstance(config.get(key), dict):
            owner = {"processor_class": config["processor_class"]} if "processor_class" in config else {}
            draft.document(file).update(config.pop(key), **owner)


def _merges(model: dict[str, Any]) -> list[str]:
    return [merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"]]


def _steps(steps: list[Any]) -> Iterator[dict[str, Any]]:
    for step in filter(None, steps):
        yield step
        yield from _steps(step.get("pretokenizers") or step.get("decoders") or [])


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _text(draft: Draft, name: str) -> str:
    """Read a file as transformers does, which is with Python's universal newlines."""
    return draft.files[name].decode().replace("\r\n", "\n").replace("\r", "\n")
