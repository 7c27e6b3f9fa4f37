"""One HTML file that needs no network: the cells as JSON, and the script that draws them."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from xcompat._util.text import printable
from xcompat._version import __version__
from xcompat.advice.remedies import setting_call
from xcompat.evidence.basis import Basis, basis_of
from xcompat.evidence.inference import Predictor
from xcompat.evidence.schema import Outcome
from xcompat.report.advice import CellAdvice, ReaderAdvice
from xcompat.report.answers import answers
from xcompat.report.causes import CauseFinder, as_heading
from xcompat.report.changes import ChangeKind, Changes
from xcompat.report.model import Report
from xcompat.report.model_folders import folder_summary
from xcompat.report.summary import headline, other_changes, size_of, title_of
from xcompat.report.table import CellTable, Numbering, heading, reader_order
from xcompat.targets.names import parse_target

MAX_LISTED = 200
"""The cells of one cause, and the conflicts, beyond this are counted on the page and listed by `--json`."""

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("base", "question", "matrix", "detail", "sections", "changes", "model_folders", "main")


def render(report: Report) -> str:
    style = _asset("page.css")
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    parts = {
        # Nothing but this script and this style can run or load, whatever a message holds.
        "policy": f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        "style": style,
        "script": script,
        "data": json.dumps(_document(report), separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _asset("page.html"))


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _document(report: Report) -> dict[str, Any]:
    table, evidence = report.table, report.table.evidence
    columns = dict(table.columns)
    inferred, unknown = {}, {}
    for target in report.targets:
        basis = basis_of(target, evidence)
        if basis.kind == "inferred" and str(target) not in columns:
            columns[str(target)] = list(
                map(table.results.number, map(Predictor(basis, evidence).result, table.rows))
            )
            inferred[str(target)] = basis
        elif basis.kind is None:
            unknown[str(target)] = basis.why
    readers = sorted(columns, key=reader_order)
    measured = {
        name: item for item in evidence.environments.values() if item.measured for name in item.readers
    }
    bases = {
        **{name: Basis(parse_target(name), "measured", (item,)) for name, item in measured.items()},
        **inferred,
    }
    savers = {name: bases[name] for name in table.writers if name in bases and measured[name].containers}
    size = len(table.files)
    # Neighbouring versions mostly behave alike, so many pairs share one vector of results.
    vectors: Numbering[tuple[int, ...]] = Numbering()
    pairs = [
        [vectors.number(tuple(columns[name][at * size : (at + 1) * size])) for name in readers]
        for at in range(len(table.writers))
    ]
    conflicts = [
        [*item.row, item.reader, str(item.kept.outcome), str(item.other.outcome)]
        for item in report.conflicts[:MAX_LISTED]
    ]
    outcomes = list(Outcome)
    return {
        "version": __version__,
        "date": evidence.date,
        "outcomes": outcomes,
        "environments": [{**item._asdict(), **_label(item.name)} for item in evidence.environments.values()],
        "readers": [{**_label(name), "inferred": str(inferred.get(name, ""))} for name in readers],
        "payloads": [[item.name, item.family, item.description] for item in evidence.payloads.values()],
        "files": table.files,
        "results": [[outcomes.index(item.outcome), printable(item.message)] for item in table.results],
        "refusals": sorted(table.refusals),
        "unknownTargets": unknown,
        "settings": {
            name: {
                "container": item.container,
                "calls": {how: setting_call(item, how) for how in ("", "zip", "legacy")},
            }
            for name, item in evidence.settings.items()
        },
        "vectors": vectors,
        "pairs": pairs,
        **_advice(table, bases, columns),
        "answers": answers(table, savers, bases, columns),
        "changes": report.changes and _changes(report.changes, table),
        "conflicts": {"count": len(report.conflicts), "cells": conflicts},
        "history": [run._asdict() for run in report.history],
        "modelFolders": report.model_folders and folder_summary(report.model_folders),
    }


def _advice(
    table: CellTable, bases: Mapping[str, Basis], columns: Mapping[str, Sequence[int]]
) -> dict[str, Any]:
    """Index each failed cell's cause and advice by reader and file, with the writers that share them."""
    evidence, size = table.evidence, len(table.files)
    finder = CauseFinder(evidence)
    causes: Numbering[tuple[str, str]] = Numbering()
    advice: Numbering[CellAdvice] = Numbering()
    writer_sets: Numbering[tuple[int, ...]] = Numbering()
    failing = {number for number, result in enumerate(table.results) if result.outcome.fails}
    index = {}
    for reader, basis in bases.items():
        trusting = f"{reader}+trusted" if f"{reader}+trusted" in columns else reader
        adviser = ReaderAdvice(basis, reader, trusting, finder, evidence)
        found: dict[int, dict[tuple[int, int], list[int]]] = {}
        for at, writer in enumerate(table.writers):
            place = 0
            for payload in evidence.payloads.values():
                span = slice(at * size + place, at * size + place + len(payload.settings))
                if writer in bases and not failing.isdisjoint(columns[reader][span]):
                    plain, trusted = (
                        [table.results[n] for n in columns[name][span]] for name in (reader, trusting)
                    )
                    cells = adviser.of_payload(bases[writer], payload.name, plain, trusted)
                    for file, cell in enumerate(cells, place):
                        if cell:
                            numbers = (causes.number(cell[0][:2]), advice.number(cell[1]))
                            found.setdefault(file, {}).setdefault(numbers, []).append(at)
                place += len(payload.settings)
        index[reader] = {
            file: [[*numbers, writer_sets.number(tuple(writers))] for numbers, writers in entries.items()]
            for file, entries in found.items()
        }
    return {
        "causes": [[code, printable(message), as_heading(message)] for code, message in causes],
        "advice": [[item.fixes, printable(item.by_hand), printable(item.note)] for item in advice],
        "writerSets": writer_sets,
        "failures": index,
    }


def _label(name: str) -> dict[str, str]:
    group, version, modifiers = heading(name)
    platform = parse_target(name).platform
    return {"name": name, "platform": platform, "group": group, "version": version, "modifiers": modifiers}


def _changes(changes: Changes, table: CellTable) -> dict[str, Any]:
    places = {file: at for at, file in enumerate(table.files)}
    baselines: Numbering[str] = Numbering()
    worse: dict[str, dict[int, int]] = {}
    for item in changes.cells:
        if item.kind in (ChangeKind.REGRESSION, ChangeKind.BREAK):
            baseline = f"it was {item.before} on {changes.since[:10]}"
            if item.kind is ChangeKind.BREAK:
                baseline = f"it works with {changes.compared_with[item.build]} in place of {item.build}"
            cells = worse.setdefault(f"{item.row.writer} {item.reader}", {})
            cells[places[item.row[1:]]] = baselines.number(baseline)
    builds = [
        {
            "title": title_of(item, changes),
            "groups": [
                {
                    "cause": group.cause,
                    "size": size_of(group),
                    "count": len(group.cells),
                    "cells": [[*row, reader] for row, reader in group.cells[:MAX_LISTED]],
                }
                for group in item.groups
            ],
        }
        for item in changes.by_build
    ]
    return {
        "headline": headline(changes),
        "alarming": changes.alarming,
        "missing": changes.missing,
        "builds": builds,
        "others": list(other_changes(changes)),
        "worse": worse,
        "baselines": baselines,
    }
