"""Receives one of the user's files in chunks, and then loads, lowers or exports it.

`verify/remote_file.py` sends this file into a build, where it replaces the probe's `serve.py`.
"""

from __future__ import annotations

import base64
import functools
import importlib
import json
import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from typing import IO, Any

import torch

from .probe.forking import Crashed, Raised, isolated
from .probe.messages import describe


def serve(requests: IO[bytes], replies: IO[bytes], marker: bytes) -> None:
    """Answer requests, one JSON object on each line, until the input ends."""
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with tempfile.NamedTemporaryFile(prefix="xcompat-", suffix=".pt") as file:
        for line in requests:
            for reply in ({"value": _answer(json.loads(line), file)}, {"end": ""}):
                replies.write(marker + json.dumps(reply).encode() + b"\n")
            replies.flush()


def _answer(request: dict[str, Any], file: IO[bytes]) -> str:
    """Return a chunk of the file for `send`. For the other actions, return the error or an empty string."""
    action = request["action"]
    if action == "receive":
        file.seek(request["start"])
        file.truncate()
        file.write(base64.b64decode(request["data"]))
        file.flush()
        return ""
    if action == "send":
        return base64.b64encode(os.pread(file.fileno(), request["size"], request["start"])).decode()
    if action in ("export", "replay"):
        _WORK[action] = getattr(importlib.import_module(".export_program", __package__), action)
    try:
        return str(isolated(lambda: _attempt(_WORK[action], file.name, request), request["timeout"]))
    except (Crashed, Raised) as crash:
        return str(crash).strip().splitlines()[-1]


def _attempt(work: Callable[[str, dict[str, Any]], None], path: str, request: dict[str, Any]) -> str:
    try:
        work(path, request)
    except Exception as error:
        return describe(error)
    return ""


def _load(path: str, request: dict[str, Any]) -> None:
    if request["lite"]:
        loaded = importlib.import_module("torch.jit.mobile")._load_for_lite_interpreter(path)
    elif request["scripted"]:
        loaded = torch.jit.load(path)
    else:
        # Before weights_only, torch.load hands unknown arguments on to pickle, which refuses them.
        loaded = torch.load(
            path, **({"weights_only": False} if request["trusted"] and _has_weights_only() else {})
        )
    if request.get("smoke"):
        _smoke_function(request)(loaded)


def _smoke_function(request: dict[str, Any]) -> Any:
    """Import the user's function. Their working folder comes last on the path, and only after the load."""
    sys.path.append(request["folder"])
    module, _, name = request["smoke"].partition(":")
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))


def _lower(path: str, request: dict[str, Any]) -> None:
    lowered = importlib.import_module("torch.jit.mobile")._backport_for_mobile_to_buffer(
        path, request["version"]
    )
    if not lowered:
        raise RuntimeError("torch's backport gave no file")
    with open(path, "wb") as stream:
        stream.write(lowered)


_WORK: dict[str, Any] = {
    "load": _load,
    "lower": _lower,
    "import": lambda _, request: _smoke_function(request),
}


def _has_weights_only() -> bool:
    import inspect

    return "weights_only" in inspect.signature(torch.load).parameters
