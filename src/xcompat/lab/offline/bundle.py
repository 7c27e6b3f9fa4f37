"""Packs the probe and this run's files into one zipapp, for a machine that no runner can reach."""

from __future__ import annotations

import io
import json
import zipfile
from pathlib import Path

from xcompat._util.files import write_atomically
from xcompat.lab.matrix.artifacts import write_job
from xcompat.lab.matrix.run import MatrixRun
from xcompat.lab.offline import exchange
from xcompat.lab.probe_source import parts_used, probe_digest, probe_sources, sections
from xcompat.targets.platforms import PLATFORMS

_PACKAGE = Path(__file__).parents[2]
# Every module that `bundle_main` imports.
_MODULES = (
    "__init__",
    "_version",
    "errors",
    "reason_codes",
    "_redaction",
    "_util/__init__",
    "_util/files",
    "_util/partial_files",
    "_util/write_errors",
    "targets/__init__",
    "targets/names",
    "targets/platforms",
    "lab/__init__",
    "lab/inside/__init__",
    "lab/inside/probe_client",
    "lab/inside/bundle_main",
)


def write_bundle(run: MatrixRun, path: Path) -> int:
    """Write the bundle. Return how many files it will read, not counting those that it writes itself."""
    reads = [[row.writer, run.job_for(row)] for row, file in run.files.items() if file.file]
    measured = sections() if run.request.profiles else []
    plan = {
        "header": exchange.header(run.suite),
        "suffix": exchange.SUFFIX,
        "probe": probe_digest(),
        "probe_parts": {platform: parts_used(platform, measured) for platform in PLATFORMS},
        "sources": {**probe_sources(), **run.suite.sources},
        "sections": measured,
        "timeout": run.request.timeout,
        "writes": [write_job(*file) for file in run.suite.files()],
        "reads": reads,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "__main__.py", "from xcompat.lab.inside.bundle_main import main\n\nraise SystemExit(main())\n"
        )
        archive.writestr("xcompat/lab/plan.json", json.dumps(plan))
        for module in _MODULES:
            archive.writestr(f"xcompat/{module}.py", (_PACKAGE / f"{module}.py").read_bytes())
    write_atomically(path, buffer.getvalue())
    return len(reads)
