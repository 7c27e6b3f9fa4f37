"""The measured builds that may have written an archive. It does not name its writer, but has its traits."""

from __future__ import annotations

import functools
from typing import Iterable, Mapping

from xcompat.evidence import load_evidence
from xcompat.evidence.basis import REFERENCE
from xcompat.evidence.model import Evidence, Section
from xcompat.formats.torchscript.archive import Script
from xcompat.rules.torchscript.tables import Table
from xcompat.targets import Version, dotted

SECTION = "torchscript"


def possible_writers(
    script: Script, needs: Mapping[str, str], builds: Iterable[tuple[Version, Section]]
) -> list[tuple[Version, Section]]:
    traits = {
        "byteorder": script.checkpoint.byteorder_recorded,
        "buffers": "member __buffers__" in needs,
        "header": "source with header" in needs,
        "code first": _has_code_first(script.checkpoint.members),
    }
    formats = script.debug_formats
    if formats:
        traits["table"] = "table" in formats
    able = [
        (version, build)
        for version, build in builds
        if (script.checkpoint.version or 0) in build["versions"]
        and all(build["features"].get(need, True) for need in needs)
    ]
    if script.is_flatbuffer:
        return [item for item in able if item[1]["features"].get("layout flatbuffer")]
    alike = [item for item in able if all((name in item[1]["marks"]) == has for name, has in traits.items())]
    # A backport takes traits away, and may add the header.
    kept = {name for name, has in traits.items() if has and name != "header"}
    return alike or [item for item in able if kept <= set(item[1]["marks"])] or able


def table_of(version: Version, profile: Section) -> Table | None:
    """A build's results. Where an earlier release measured it, those that are shipped for its version."""
    recorded = profile.get("results")
    if recorded is None:
        recorded = (_shipped().profile(f"{REFERENCE}-{dotted(version)}", SECTION) or {}).get("results")
    return None if recorded is None else Table(recorded)


@functools.lru_cache(maxsize=1)
def _shipped() -> Evidence:
    return load_evidence()


def _has_code_first(members: Iterable[str]) -> bool:
    first = next((name for name in members if name.startswith("code/") or name == "data.pkl"), "")
    return first != "data.pkl"
