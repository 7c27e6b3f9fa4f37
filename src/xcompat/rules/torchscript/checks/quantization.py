"""Finds layers that were quantized without `reduce_range`, for an engine that the target lacks.

Such code lets activations use all eight bits. On aarch64 the matrix shows other numbers, with no error.
"""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader, section_of
from xcompat.evidence.model import Evidence
from xcompat.profiles.sections import CENSUS
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.name_lookup import NO_ENGINE
from xcompat.rules.torchscript.analysis import Analysis
from xcompat.rules.torchscript.loading import loader_of
from xcompat.targets.names import sort_key
from xcompat.targets.platforms import REFERENCE

_OPERATORS = ("quantized::linear_dynamic", "quantized::linear_relu_dynamic")


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    if loader_of(file, reader) is None or not file.checkpoint.format.has_members:
        return
    sites = file.derived(Analysis).call_sites(reader)
    layers = [site for site in sites if site.operator in _OPERATORS]
    site = next((site for site in layers if len(site.positional) + len(site.keywords) < 3), None)
    # A build with no census, such as libtorch, has no engine to compare.
    census = section_of(reader.evidence, reader.environment.name, CENSUS) if site else None
    if site is None or not census or census["torch"]["engine"] == NO_ENGINE:
        return
    if _first_engine(reader.evidence) not in census["torch"]["engines"]:
        engine = census["torch"]["engine"]
        message = f"{site.operator} is called without reduce_range, and may give other numbers on {engine}"
        fix = "quantize and export the model again, with a torch that passes reduce_range"
        yield Finding(ReasonCode.SCRIPT_QUANTIZED, message, fix, site.place, Severity.UNKNOWN)


def _first_engine(evidence: Evidence) -> str:
    """The engine that such code was quantized for: that of the oldest x86 build."""
    for name in sorted(evidence.environments, key=sort_key):
        census = section_of(evidence, name, CENSUS) if name.startswith(f"{REFERENCE}-") else None
        if census:
            return str(census["torch"]["engine"])
    return NO_ENGINE
