"""The first code to run in a Windows build. It unpacks the probe, and keeps a `worker` running.

It is sent as text and run with `exec`, so it cannot use relative imports.
"""

import contextlib
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import IO, Any, Dict, Iterator, List, Mapping, Optional, Tuple

START_SECONDS = 600
WORKER = "import sys; sys.path[0] = sys.argv[1]; from xcompat_probe.worker import Worker; Worker().run()"


class Child:
    """One run of the worker. It ends by itself when its input is closed."""

    def __init__(self, folder: str) -> None:
        pipe, command = subprocess.PIPE, [sys.executable, "-c", WORKER, folder]
        self.process: Any = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder)
        self.lines: "queue.Queue[bytes]" = queue.Queue()  # noqa: UP037
        self.fault = ""
        self.used = False
        for target in (self.listen, self.watch):
            threading.Thread(target=target, daemon=True).start()

    def watch(self) -> None:
        """Pass on what it prints. Under Wine a process that crashed can hang on its way out, so end it."""
        for line in self.process.stderr:
            os.write(2, line)
            if line.startswith((b"Windows fatal exception: ", b"Fatal Python error: ")):
                self.fault = line.decode(errors="replace").strip()
                self.process.kill()

    def listen(self) -> None:
        for line in self.process.stdout:
            if line.startswith(b'["') and line.endswith(b"\n"):
                self.lines.put(line)
        self.lines.put(b"")

    def replies(self, request: str, journal: Dict[str, List[Any]]) -> Iterator[str]:
        """Yield the replies to a request, and add to the journal. They stop early if the worker does."""
        with contextlib.suppress(OSError):
            self.process.stdin.write(json.dumps([request, journal]).encode() + b"\n")
            self.process.stdin.flush()
        running: List[Tuple[str, Any]] = []
        while True:
            timeout = running[-1][1] if running else START_SECONDS
            try:
                line = self.lines.get(timeout=timeout)
                cause = "" if line else self.fault or f"exited with status {self.process.wait():#x}"
            except queue.Empty:
                cause = f"timed out after {timeout:g} s"
            if cause and not running:
                sys.exit(f"the worker {cause}")
            key, kind, value = (running[-1][0], "crashed", cause) if cause else json.loads(line)
            if cause and self.used and key not in journal:
                return  # A child's first job is blamed for its crash, so it needs a process that is new.
            self.used |= kind == "value"
            if kind == "reply":
                yield value
            elif kind == "begin":
                running.append((key, value))
            else:
                journal.setdefault(key, []).append([kind, value])
                if kind in ("crashed", "retire"):
                    return
                if kind != "value":
                    running.pop()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


class Supervisor:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.child: Optional[Child] = None
        self.action = ""

    def answer(self, request: str) -> Iterator[str]:
        """Yield each reply once, however often the worker starts again."""
        action, sent = json.loads(request)["action"], 0
        journal: Dict[str, List[Any]] = {}
        # Only the batches of cells may share a process: each section of the profile needs a new one.
        if self.action not in ("", "ping", "identify") and (action != self.action or action == "profile"):
            self.stop()
        self.action = action
        while True:
            self.child = self.child or Child(self.folder)
            for number, reply in enumerate(self.child.replies(request, journal)):
                if number == sent:
                    sent += 1
                    yield reply
                if reply.startswith('{"end"'):
                    return
            self.stop()

    def stop(self) -> None:
        if self.child:
            self.child.stop()
        self.child = None


def start(sources: Mapping[str, str], marker: str, requests: IO[bytes]) -> None:
    """Write `sources` into a temporary folder, and answer requests until the input ends."""
    supervisor = Supervisor(tempfile.mkdtemp(prefix="xcompat-"))
    try:
        for name, text in sources.items():
            path = os.path.join(supervisor.folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as stream:
                stream.write(text.encode())
        for request in requests:
            for reply in supervisor.answer(request.decode()):
                sys.stdout.buffer.write((marker + reply).encode())
                sys.stdout.buffer.flush()
    finally:
        supervisor.stop()
        shutil.rmtree(supervisor.folder, ignore_errors=True)
