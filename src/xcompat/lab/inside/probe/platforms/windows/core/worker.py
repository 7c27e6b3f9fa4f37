"""Runs the probe's main loop where there is no fork. `start` restarts it after a crash or a hang.

A new Python must import torch, so the work of each child runs in this process. Every result is also sent to
`start`, which keeps a journal. After a restart the request is handled again, and the journal supplies what
was done before. So a crash costs only the job that was running.
"""

from __future__ import annotations

import ctypes
import faulthandler
import importlib
import itertools
import json
import os
import shutil
import sys
import tempfile
import traceback
import types
from typing import Any, Callable, Iterable, Iterator

_NO_ERROR_DIALOGS = 0x8003


class Worker:
    def __init__(self) -> None:
        self._sink = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
        self._journal: dict[str, list[Any]] = {}
        self._keys = _keys("")
        # `forking` imports this module, which Windows lacks. Other code must not find it afterwards.
        sys.modules["resource"] = types.ModuleType("resource")
        self._forking = importlib.import_module("xcompat_probe.forking")
        del sys.modules["resource"]

    def run(self) -> None:
        # A crash or an abort must end the process, and not wait for someone to close a dialog.
        vars(ctypes)["windll"].kernel32.SetErrorMode(_NO_ERROR_DIALOGS)
        ctypes.CDLL("ucrtbase")._set_abort_behavior(0, 3)
        faulthandler.enable()
        vars(self._forking)["_in_child"] = self._in_child
        vars(importlib.import_module("xcompat_probe.formats.safetensors"))["load"] = _load_safetensors
        serve = importlib.import_module("xcompat_probe.serve")
        # Warming up pays only when children inherit it. Here it would double the cost of each restart.
        vars(serve)["_warm_up"] = lambda: None
        serve.serve(self._requests(), self, b"")

    def write(self, reply: bytes) -> None:
        self._send("", "reply", reply.decode())

    def flush(self) -> None:
        """Each line is sent as it is written."""

    def _requests(self) -> Iterator[str]:
        for line in sys.stdin.buffer:
            request, self._journal = json.loads(line)
            self._keys = _keys("")
            yield request

    def _send(self, key: str, kind: str, value: Any = None) -> str:
        line = json.dumps([key, kind, value])
        self._sink.write(line + "\n")
        return line

    def _in_child(self, work: Callable[[Any], Any], jobs: Iterable[Any], timeout: float) -> Iterator[Any]:
        key = next(self._keys)
        events = self._journal.get(key, [])
        if not events or events[-1][0] == "value":
            events = [*events, *self._work(key, work, list(enumerate(jobs))[len(events) :], timeout)]
        for kind, value in events:
            if kind in ("raised", "crashed"):
                raise self._forking.Raised(value) if kind == "raised" else self._forking.Crashed(value)
            if kind == "value":
                yield value

    def _work(self, key: str, work: Callable[[Any], Any], jobs: list[Any], timeout: float) -> Iterator[Any]:
        outer = self._keys
        self._send(key, "begin", timeout)
        try:
            for number, job in jobs:
                self._keys = _keys(f"{key}:{number}")
                done = work(job)
                yield json.loads(self._send(key, "value", done.value))[1:]
                if done.retire:
                    self._send(key, "retire")
                    os._exit(0)
            self._send(key, "end")
        except BaseException:
            yield json.loads(self._send(key, "raised", traceback.format_exc()))[1:]
        finally:
            self._keys = outer


def _load_safetensors(path: str, payload: Any) -> Any:
    """Move the file out of the next job's way. The library maps it, so Windows cannot delete it."""
    library = importlib.import_module("xcompat_probe.formats.safetensors")._library()
    return library.load_file(shutil.move(path, tempfile.mkdtemp(dir=".")))


def _keys(job: str) -> Iterator[str]:
    """Name the children of one job. They get the same names each time that the request is handled."""
    return (f"{job}/{number}" for number in itertools.count())
