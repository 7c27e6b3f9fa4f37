"""Speaks to the probe of model folders in one generation."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.environments.tools import last_lines
from xcompat.lab.runners.native import NativeRunner
from xcompat.lab.runners.process import LocalProcess

SOURCE = Path(__file__).parents[1] / "inside" / "model_probe"
TIMEOUT_SECONDS = 300

_VARIABLES = {
    "HF_HUB_OFFLINE": "1",
    "TRANSFORMERS_OFFLINE": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Probe:
    """The probe in one Python. It starts with the first job, and runs until it is closed."""

    def __init__(self, python: Path, payloads: Path, timeout: float = TIMEOUT_SECONDS) -> None:
        self._runner, self._payloads, self._timeout = NativeRunner(python), payloads, timeout
        self._process: LocalProcess | None = None

    def ask(self, jobs: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        """Yield the reply to each job. A job that crashes or hangs gets one with the key `crashed`."""
        if not jobs:
            return
        if self._process is None:
            arguments = ["-I", str(SOURCE / "start.py"), str(self._payloads)]
            self._process = self._runner.start(arguments, _VARIABLES)
        process = self._process
        try:
            process.stdin.write(json.dumps({"jobs": jobs, "timeout": self._timeout}).encode() + b"\n")
            process.stdin.flush()
            for _ in jobs:
                yield json.loads(process.stdout.readline())
        except (BrokenPipeError, ValueError) as error:
            cause = f"the probe stopped in {self._runner.python}:\n{last_lines(process.stop()[1])}"
            raise EnvironmentUnavailable(cause, "mend what it names, and run the command again") from error

    def close(self) -> None:
        if self._process:
            self._process.stop()
