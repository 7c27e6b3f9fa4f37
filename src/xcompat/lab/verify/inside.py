"""Runs inside an environment, on Python 3.7 and later: receives a file in pieces, then loads it."""

from __future__ import annotations

import base64
import json
import tempfile
import warnings
from typing import IO, Any

import torch

from ..probe.forking import Crashed, Raised, isolated
from ..probe.messages import describe


def serve(requests: IO[bytes], replies: IO[bytes], marker: bytes) -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with tempfile.NamedTemporaryFile(prefix="xcompat-", suffix=".pt") as file:
        for line in requests:
            for reply in ({"value": _answer(json.loads(line), file)}, {"end": ""}):
                replies.write(marker + json.dumps(reply).encode() + b"\n")
            replies.flush()


def _answer(request: dict[str, Any], file: IO[bytes]) -> str:
    """The error that loading gave, or nothing."""
    if request["action"] == "receive":
        file.seek(request["start"])
        file.truncate()
        file.write(base64.b64decode(request["data"]))
        file.flush()
        return ""
    try:
        return str(isolated(lambda: _load(file.name, request), request["timeout"]))
    except (Crashed, Raised) as crash:
        return str(crash).strip().splitlines()[-1]


def _load(path: str, request: dict[str, Any]) -> str:
    # Before weights_only, torch.load hands unknown arguments on to pickle, which refuses them.
    options = {"weights_only": False} if request["trusted"] and _has_weights_only() else {}
    try:
        torch.jit.load(path) if request["scripted"] else torch.load(path, **options)
    except Exception as error:
        return describe(error)
    return ""


def _has_weights_only() -> bool:
    import inspect

    return "weights_only" in inspect.signature(torch.load).parameters
