"""Shows folders to one environment, and collects what its libraries see in them."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import posixpath
import re
from typing import Any, Dict, Iterator, Sequence

from xcompat.errors import UsageError
from xcompat.formats.containers.safetensors.tensors import TAGS
from xcompat.formats.io import paths
from xcompat.formats.io.blobs import open_source
from xcompat.libraries.installation import Installation
from xcompat.model_folders.base_models import base_config
from xcompat.model_folders.contents import Contents, Weights
from xcompat.model_folders.inside.reports import HOLLOW_MARK, SIGNATURE
from xcompat.model_folders.parts import Piece, pieces_of
from xcompat.model_folders.problems import Part
from xcompat.model_folders.process import Ended, Process

IMPORT_SECONDS, LOAD_SECONDS, TRUSTED_SECONDS = 600, 300, 3600
_REMEMBERED = 64
_TOKENIZER_FILES = r"(?:.*/)?(?:tokenizer|special_tokens|added_tokens|chat_template|vocab|merges).*"

View = Dict[str, Any]
"""What a library saw of one part. `inside/reports.py` lists the keys."""
Views = Dict[Piece, View]


class Session:
    """An environment's Python. It starts when it is first asked, and again after a crash.

    A trusted session loads the folder itself, with its weights and whatever code it names.
    """

    def __init__(self, installation: Installation, is_trusted: bool, barred: Sequence[str] = ()) -> None:
        self.installation, self._is_trusted, self._barred = installation, is_trusted, barred
        self._process: Process | None = None
        self._shown: Contents | None = None
        self._imported: set[str] = set()
        self._unusable: dict[str, str] = {}
        self._views: dict[object, View] = {}
        self._is_closed = False

    def look(self, contents: Contents) -> Views:
        """Have the libraries load each part of a folder."""
        views = {}
        for piece in pieces_of(contents):
            # A repair changes few files, and the search for repairs shows nearly the same folder many times.
            key = _key(contents, piece)
            views[piece] = self._views.pop(key) if key in self._views else self._look_at(contents, piece)
            if not self._is_trusted:
                self._views[key] = views[piece]
        self._views = dict(list(self._views.items())[-_REMEMBERED:])
        return views

    def has(self, library: str) -> bool:
        """Whether the environment has a library at all."""
        return (
            library in self.installation.versions or library.replace("-", "_") in self.installation.packages()
        )

    def _look_at(self, contents: Contents, piece: Piece) -> View:
        """Have a library load one part. A library that cannot even be imported is tried only once."""
        if not self.has(piece.library):
            return {"absent": ""}
        if piece.library in self._unusable:
            return {"ended": self._unusable[piece.library]}
        try:
            if piece.library not in self._imported:
                self._ask("prepare", IMPORT_SECONDS, library=piece.library)
                self._imported.add(piece.library)
        except Ended as ending:
            self._unusable[piece.library] = f"{ending} when it was imported"
            return {"ended": self._unusable[piece.library]}
        try:
            self._show(contents)
            seconds = TRUSTED_SECONDS if self._is_trusted else LOAD_SECONDS
            base = base_config(contents) if piece.part is Part.ADAPTER else ""
            view: View = self._ask("look", seconds, base=base, **piece._asdict())
        except Ended as ending:
            return {"ended": str(ending)}
        return view

    def call(self, contents: Contents, function: str) -> str:
        """Call the user's function with the folder's path. Return its error, or "" if it returned."""
        try:
            self._show(contents)
            errors = self._ask("call", TRUSTED_SECONDS, function=function, folder=os.getcwd())
        except Ended as ending:
            return f"it {ending}"
        if "import" in errors:
            cause = f"the target cannot import {function}: {errors['import']}"
            raise UsageError(cause, "install it there, or run from its folder")
        return str(errors.get("call", ""))

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _stop(self) -> None:
        process, self._process, self._shown, self._imported = self._process, None, None, set()
        if process:
            process.stop()

    def _ask(self, action: str, seconds: float, data: Any = (), **details: Any) -> Any:
        if self._is_closed:
            raise Ended("was stopped")
        self._process = self._process or Process(self.installation.command, self._is_trusted, self._barred)
        try:
            return self._process.ask(action, seconds, data, **details)
        except Ended:
            self._stop()
            raise

    def _show(self, contents: Contents) -> None:
        if self._shown is contents:
            return
        is_here = len(self.installation.command) == 1 and not paths.is_url(contents.root)
        if self._is_trusted and is_here:
            self._ask("open", LOAD_SECONDS, path=os.path.abspath(contents.root))
        elif self._is_trusted:
            self._ask("open", LOAD_SECONDS)
            for name in _all_files(contents):
                blob, stream = open_source(paths.join(contents.root, name))
                with stream or contextlib.nullcontext():
                    self._ask("file", TRUSTED_SECONDS, blob.chunks(), name=name, size=blob.size)
        else:
            self._ask("open", LOAD_SECONDS)
            for name, data in _hollow_files(contents):
                self._ask("file", LOAD_SECONDS, [data], name=name, size=len(data))
        self._shown = contents


def _key(contents: Contents, piece: Piece) -> object:
    """Sum up all that a part may depend on."""
    reads_text = piece.part not in (Part.MODEL, Part.GENERATION)
    files = [
        item for item in contents.files.items() if reads_text or not re.fullmatch(_TOKENIZER_FILES, item[0])
    ]
    weights = [
        (
            file,
            *own.metadata.items(),
            *((*item, contents.values.get(item[1])) for item in own.tensors.items()),
        )
        for file, own in contents.weights.items()
        if piece.part is not Part.TOKENIZER
    ]
    return piece, hash(frozenset(files)), hash(frozenset(weights))


def _all_files(contents: Contents) -> Iterator[str]:
    """Yield the files that the libraries read, and the Python files beside them."""
    names = [*contents.files, *contents.weights, *contents.unread]
    yield from names
    for folder in {posixpath.dirname(name) for name in names}:
        listed = paths.names_in(paths.join(contents.root, folder))
        yield from (posixpath.join(folder, name) for name in listed if name.endswith(".py"))


def _hollow_files(contents: Contents) -> Iterator[tuple[str, bytes]]:
    """Yield the files of a copy of the folder in which each file of weights is only described."""
    yield from contents.files.items()
    for name, weights in contents.weights.items():
        yield name, SIGNATURE + json.dumps(_description(weights, contents)).encode()
        if any(stored not in contents.values for stored in weights.tensors.values()):
            yield HOLLOW_MARK, b""
            yield posixpath.join(posixpath.dirname(name), HOLLOW_MARK), b""


def _description(weights: Weights, contents: Contents) -> dict[str, Any]:
    tensors = {}
    for name, stored in weights.tensors.items():
        tensors[name] = entry = {"dtype": stored.dtype, "tag": TAGS.get(stored.dtype), "shape": stored.shape}
        if stored in contents.values:
            entry["values"] = base64.b64encode(contents.values[stored]).decode()
        else:
            entry["seed"] = stored.fingerprint
    return {"tensors": tensors, "metadata": dict(weights.metadata)}
