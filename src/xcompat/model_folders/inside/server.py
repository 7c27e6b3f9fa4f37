"""Answers requests, one JSON object on each line, until the input ends."""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import logging
import os
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from typing import IO, Any, Iterator

from . import guards
from .reports import Absent, describe

# The module and the function that look at each part.
_LOOKS = {
    "model": ("transformers_models", "look_at_model"),
    "generation": ("transformers_models", "look_at_generation"),
    "tokenizer": ("text", "look_at_tokenizer"),
    "processor": ("processors", "look_at_processor"),
    "adapter": ("adapters", "look_at_adapter"),
    "sentence_model": ("sentence_models", "look_at_sentence_model"),
    "pipeline": ("diffusion", "look_at_pipeline"),
    "diffusion_model": ("diffusion", "look_at_model"),
    "scheduler": ("diffusion", "look_at_scheduler"),
    "timm_model": ("timm_models", "look_at_model"),
}


class Server:
    """Holds one folder at a time. A trusted server loads real weights, and whatever the folder names."""

    def __init__(self, scratch: str, is_trusted: bool, requests: IO[bytes]) -> None:
        self._copy = self._root = os.path.join(scratch, "model")
        self._is_trusted, self._requests = is_trusted, requests

    def open(self, path: str | None = None) -> None:
        """Turn to a folder on this machine, or to an empty one that `file` and `weights` then fill."""
        shutil.rmtree(self._copy, ignore_errors=True)
        os.makedirs(self._copy)
        self._root = path or self._copy

    def file(self, name: str, size: int) -> None:
        """Store the bytes that follow the request."""
        path = os.path.join(self._copy, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as stream:
            while size:
                written = stream.write(self._requests.read(min(size, 1 << 20)))
                if not written:
                    raise EOFError(name)
                size -= written

    def look(self, part: str, folder: str, library: str, base: str) -> dict[str, Any]:
        """Load one part of the folder, and report what was seen up to the first error.

        `base` is the config of an adapter's base model, or is empty.
        """
        view: dict[str, Any] = {"base": base} if base else {}
        try:
            self._import(library)
            module, name = _LOOKS[part]
            look = getattr(importlib.import_module(f"{__package__}.{module}"), name)
            sys.modules["torch"].manual_seed(0)
            with sys.modules["torch"].no_grad():
                look(os.path.normpath(os.path.join(self._root, folder)), view, self._is_trusted)
        except Absent as error:
            view["absent"] = self._relative(str(error))
        except guards.Refused as error:
            view["refused"] = str(error)
        except MemoryError:
            os._exit(guards.OUT_OF_MEMORY)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Rust code, as tokenizers has it, is no `Exception`.
            if any(map(_is_for_want_of_the_hub, _causes(error))):
                view["refused"] = "it needs files from the Hub"
            elif any(map(_is_about_stand_ins, _causes(error))):
                view["ended"] = f"could not load it without its weights: {describe(error)}"
            else:
                view["error"] = self._relative(describe(error))
        return view

    def prepare(self, library: str) -> None:
        """Import a library while the caller is busy with something else. `look` reports a failure."""
        with contextlib.suppress(Absent, guards.Refused):
            self._import(library)

    def call(self, function: str, folder: str) -> dict[str, str]:
        """Call the user's own function with the folder's path. Give any error under `import` or `call`."""
        module, _, name = function.partition(":")
        sys.path.append(folder)
        step = "import"
        try:
            found: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
            step = "call"
            found(self._root)
        except (Exception, SystemExit) as error:
            return {step: describe(error)}
        finally:
            sys.path.remove(folder)
        return {}

    def _import(self, library: str) -> None:
        try:
            torch = importlib.import_module("torch")
            torch.set_num_threads(torch.get_num_threads() if self._is_trusted else 1)
            if not self._is_trusted:
                importlib.import_module(f"{__package__}.stand_ins").replace_readers()
            importlib.import_module(library.replace("-", "_"))
        except Exception as error:
            raise Absent(describe(error)) from error

    def _relative(self, text: str) -> str:
        return text.replace(self._root + os.sep, "").replace(self._root, "the folder")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _is_for_want_of_the_hub(error: BaseException) -> bool:
    return type(error).__name__ in ("LocalEntryNotFoundError", "OfflineModeIsEnabled")


def _is_about_stand_ins(error: BaseException) -> bool:
    """Whether it was raised in the code that replaces the weights, and so says nothing of the folder."""
    frames = traceback.extract_tb(error.__traceback__)
    return bool(frames) and frames[-1].filename in (f"{__package__}.stand_ins", f"{__package__}.running")


def serve(setup: dict[str, Any], requests: IO[bytes]) -> None:
    # Libraries print, and ask questions. They get stderr and an empty input, and the pipes stay private.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if os.getpid() == 1:  # The first process of a container ignores a signal that it does not handle.
        signal.signal(signal.SIGTERM, lambda *arguments: os._exit(0))
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    os.environ.update(
        CUDA_VISIBLE_DEVICES="",
        HF_HUB_DISABLE_PROGRESS_BARS="1",
        TOKENIZERS_PARALLELISM="false",
        USE_TF="0",
        USE_FLAX="0",
    )
    with tempfile.TemporaryDirectory(prefix="xcompat-") as scratch:
        if not setup["trusted"]:
            os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
            guards.stay_offline(scratch)
            guards.refuse_pickles(os.path.join(scratch, "model"))
            guards.cap_memory(setup["memory"])
        server = Server(scratch, setup["trusted"], requests)

        def reply(value: Any) -> None:
            replies.write(f"\n{setup['marker']}{json.dumps(value)}\n".encode())
            replies.flush()

        for line in requests:
            request = json.loads(line)
            with guards.time_limit(request.pop("seconds")):
                reply(getattr(server, request.pop("action"))(**request))
    os._exit(0)  # Unloading the libraries takes a second, and their threads may never end.
