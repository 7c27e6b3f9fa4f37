"""Finds what there is to load in a folder, and which versions of the libraries wrote it."""

from __future__ import annotations

import posixpath
import re
from typing import Any, Iterator, NamedTuple

from xcompat.model_folders.contents import Contents
from xcompat.model_folders.problems import Part

TRANSFORMERS, PEFT, DIFFUSERS, SENTENCE_TRANSFORMERS, TIMM = LIBRARIES = (
    "transformers",
    "peft",
    "diffusers",
    "sentence-transformers",
    "timm",
)
_TOKENIZER_FILES = (
    "tokenizer_config.json",
    "tokenizer.json",
    "tokenizer.model",
    "spiece.model",
    "vocab.txt",
    "vocab.json",
)
_VERSION_KEYS = {"transformers_version": TRANSFORMERS, "peft_version": PEFT, "_diffusers_version": DIFFUSERS}
_WITH_VERSIONS = r"model_index\.json|(?:adapter_|generation_|scheduler_)?config\.json"
_VERSION = r"[0-9]{1,3}\.[0-9]{1,3}(?:\.[0-9]{1,3})?"


class Piece(NamedTuple):
    """One part of a folder, such as the tokenizer in `tokenizer_2`."""

    part: Part
    folder: str
    library: str

    def path(self, name: str) -> str:
        """Name one of its files from the root."""
        return posixpath.join(self.folder, name)


def pieces_of(contents: Contents) -> list[Piece]:
    """List the parts to load. Those that are made of others come last."""
    folders = sorted({posixpath.dirname(name) for name in (*contents.files, *contents.unread)})
    pieces = [piece for folder in folders for piece in _pieces_in(contents, folder)]
    # With an adapter in place of its transformer, it would load the base model.
    is_listed = "modules.json" in contents.files or _reranker_settings(contents)
    if is_listed and "adapter_config.json" not in contents.files:
        pieces.append(Piece(Part.SENTENCE_MODEL, "", SENTENCE_TRANSFORMERS))
    if "model_index.json" in contents.files:
        pieces.append(Piece(Part.PIPELINE, "", DIFFUSERS))
    return pieces


def _reranker_settings(contents: Contents) -> dict[str, Any]:
    """Some versions save a CrossEncoder with no list of modules, and with its settings in config.json."""
    settings = contents.table("config.json").get("sentence_transformers")
    return settings if isinstance(settings, dict) else {}


def _pieces_in(contents: Contents, folder: str) -> Iterator[Piece]:
    def has(*names: str) -> bool:
        return any(posixpath.join(folder, name) in contents.files for name in names)

    config = contents.table(posixpath.join(folder, "config.json"))
    if has("adapter_config.json"):
        yield Piece(Part.ADAPTER, folder, PEFT)
    elif "_class_name" in config:
        yield Piece(Part.DIFFUSION_MODEL, folder, DIFFUSERS)
    elif "architecture" in config and "model_type" not in config:
        yield Piece(Part.TIMM_MODEL, folder, TIMM)
        return
    elif "model_type" in config or "architectures" in config:
        yield Piece(Part.MODEL, folder, TRANSFORMERS)
    if has("scheduler_config.json"):
        yield Piece(Part.SCHEDULER, folder, DIFFUSERS)
    if has("generation_config.json"):
        yield Piece(Part.GENERATION, folder, TRANSFORMERS)
    if has("tokenizer_config.json") or ("model_type" in config and has(*_TOKENIZER_FILES)):
        yield Piece(Part.TOKENIZER, folder, TRANSFORMERS)
    if has("preprocessor_config.json", "processor_config.json"):
        yield Piece(Part.PROCESSOR, folder, TRANSFORMERS)


def libraries_of(contents: Contents) -> list[str]:
    """Name the distributions that load the folder."""
    needed = {piece.library for piece in pieces_of(contents)}
    return [library for library in LIBRARIES if library in needed]


def recorded_versions(contents: Contents) -> dict[str, str]:
    """Return the newest version of each needed library that the folder's files say wrote them."""
    found = []
    for name in contents.files:
        if re.fullmatch(_WITH_VERSIONS, posixpath.basename(name)):
            table = contents.table(name)
            found += [(library, table.get(key)) for key, library in _VERSION_KEYS.items()]
    listed = contents.table("config_sentence_transformers.json").get("__version__")
    if isinstance(listed, dict):
        found.append((SENTENCE_TRANSFORMERS, listed.get("sentence_transformers")))
    found.append((SENTENCE_TRANSFORMERS, _reranker_settings(contents).get("version")))
    releases = [(library, release_of(text)) for library, text in found if isinstance(text, str)]
    newest = dict(sorted((pair for pair in releases if pair[1]), key=lambda pair: version_key(pair[1])))
    return {library: newest[library] for library in libraries_of(contents) if library in newest}


def release_of(version: str) -> str:
    """Return the release that a version such as `4.6.0.dev0` led to, or "" if it is no version."""
    match = re.match(_VERSION, version)
    return match[0] if match else ""


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in release_of(version).split(".") if number)
