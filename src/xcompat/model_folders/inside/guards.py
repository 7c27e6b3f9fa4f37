"""Keeps a library from doing what a folder's author chose: reaching the network, or loading a pickle.

These are a second line of defence. A folder that names code is not sent here at all.
"""

from __future__ import annotations

import contextlib
import faulthandler
import os
import socket
import sys
import threading
import time
from typing import Any, Iterator

OUT_OF_MEMORY = 86
"""The exit status of a process that has passed its cap on memory."""
OUT_OF_TIME = 87


class Refused(BaseException):
    """A guard stopped the library. It is no `Exception`, so that the library's own handlers let it pass."""


def stay_offline(scratch: str) -> None:
    """Switch off the libraries' downloads and kernels, give them an empty cache, and refuse connections."""
    for name in (
        "HF_HUB_CACHE",
        "HUGGINGFACE_HUB_CACHE",
        "TRANSFORMERS_CACHE",
        "HF_MODULES_CACHE",
        "HF_TOKEN",
    ):
        os.environ.pop(name, None)
    os.environ.update(
        HF_HOME=os.path.join(scratch, "cache"),
        HF_HUB_OFFLINE="1",
        TRANSFORMERS_OFFLINE="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        DISABLE_TELEMETRY="1",
        USE_HUB_KERNELS="0",
    )

    def refuse(*arguments: Any, **options: Any) -> None:
        raise Refused("the library tried to reach the network")

    for owner, name in ((socket.socket, "connect"), (socket.socket, "connect_ex"), (socket, "getaddrinfo")):
        setattr(owner, name, refuse)


def refuse_pickles(folder: str) -> None:
    """Refuse to unpickle a class or a function once a file of `folder` is open. It needs Python 3.8."""
    opened: list[bool] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(folder):
            opened[:] = [True]
        elif event == "pickle.find_class" and opened:
            raise Refused(f"the library tried to unpickle {arguments[0]}.{arguments[1]}")

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(hook)


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """End the process if the block takes longer. Its caller cannot, if the process is in a container."""
    timer = threading.Timer(seconds, os._exit, [OUT_OF_TIME])
    timer.daemon = True
    timer.start()
    # This one needs no lock of the interpreter's, so it also ends a long call of compiled code.
    faulthandler.dump_traceback_later(seconds + 10, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        timer.cancel()


def cap_memory(most_bytes: int) -> None:
    """End the process when it holds more than `most_bytes`. Windows has no such measure here.

    A limit on the address space would be simpler, but CUDA builds reserve far more than they use.
    """
    if sys.platform == "win32":
        return
    import resource

    def held() -> int:
        if sys.platform == "darwin":
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        # Linux carries `ru_maxrss` over from the parent, which may be a large training job.
        with open("/proc/self/statm") as stream:
            return int(stream.read().split()[1]) * resource.getpagesize()

    def watch() -> None:
        while held() <= most_bytes:
            time.sleep(0.05)
        os._exit(OUT_OF_MEMORY)

    threading.Thread(target=watch, daemon=True).start()
    # The thread cannot run during one long call that holds the interpreter's lock, so this is the backstop.
    if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (3 * most_bytes, resource.RLIM_INFINITY))
