"""Lays one piece of evidence over another, such as a user's measurements over the shipped ones."""

from __future__ import annotations

import functools
from typing import Sequence

from xcompat.evidence import causes
from xcompat.evidence.contradictions import SECTION, as_section, from_section
from xcompat.evidence.model import Column, Evidence, Section
from xcompat.evidence.schema import Outcome, Payload, Provenance, Result, Row


def overlay(layers: Sequence[Evidence]) -> Evidence:
    """Combine `layers`. Later ones win wherever they measured something. Parts are read on first use."""
    if len(layers) == 1:
        return layers[0]
    environments: dict[str, Provenance] = {}
    payloads: dict[str, Payload] = {}
    for layer in layers:
        for name, environment in layer.environments.items():
            if name not in environments:
                environments[name] = environment
            elif environment.measured:
                environments[name] = _with_earlier_parts(environment, environments[name])
        for name, payload in layer.payloads.items():
            earlier = payloads.get(name, payload).settings
            payloads[name] = payload._replace(settings=tuple(dict.fromkeys(earlier + payload.settings)))
    return Evidence(
        environments.values(),
        payloads.values(),
        [setting for layer in layers for setting in layer.settings.values()],
        {
            reader: functools.partial(_stacked, layers, reader)
            for layer in layers
            for reader in layer.column_sources
        },
        {key: functools.partial(_section, layers, *key) for layer in layers for key in layer.profile_sources},
    )


def _with_earlier_parts(later: Provenance, earlier: Provenance) -> Provenance:
    """Keep the record of the probe's parts that only an earlier run of the same build and core used."""
    if (later.fingerprint, later.probe) != (earlier.fingerprint, earlier.probe):
        return later
    parts = {part.partition(" ")[0]: part for part in (*earlier.probe_parts, *later.probe_parts)}
    return later._replace(probe_parts=tuple(parts[name] for name in sorted(parts)))


def _section(layers: Sequence[Evidence], environment: str, name: str) -> Section:
    """Combine one section of a profile. The last layer that has it wins, with three exceptions."""
    having = [layer for layer in layers if (environment, name) in layer.profile_sources]
    if name == SECTION:
        # All contradictions are kept, since a later run may have measured other payloads.
        found = (item for layer in having for item in from_section(layer.profile(environment, name)))
        return as_section(dict.fromkeys(found))
    if name == causes.SECTION:
        # A later run may have had fewer writers, so each cell keeps its newest cause.
        cells = (causes.from_section(layer.profile(environment, name) or {}) for layer in having)
        return causes.as_section({cell: cause for found in cells for cell, cause in found.items()})
    newest_first = (layer.profile(environment, name) or {} for layer in reversed(having))
    last = next(newest_first)
    if name == "torchscript" and "results" not in last:
        # An older xcompat did not measure the results of operators, so those come from an earlier layer.
        return next(
            ({**last, "results": item["results"]} for item in newest_first if "results" in item), last
        )
    return last


def _stacked(layers: Sequence[Evidence], reader: str) -> Column:
    column: dict[Row, Result] = {}
    for layer in layers:
        column.update(measured_results(layer.column(reader)))
    return column


def measured_results(column: Column) -> Column:
    """Return `column` without its unmeasured cells."""
    return {row: result for row, result in column.items() if result.outcome is not Outcome.UNMEASURED}
