"""One HTML file that needs no network: the cells as gzipped JSON, and the script that draws them."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from xcompat._recommend.writers import bases_of
from xcompat._util.text import printable
from xcompat._version import __version__
from xcompat.advice.remedies import setting_call
from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.evidence.schema import Outcome
from xcompat.report.advice import failures
from xcompat.report.answers import Answers
from xcompat.report.changes import ChangeKind, Changes
from xcompat.report.model import Report
from xcompat.report.model_folders import folder_summary
from xcompat.report.stars import Stars
from xcompat.report.summary import baseline_of, headline, other_changes, size_of, title_of
from xcompat.report.table import CellTable, Numbering, heading, reader_order
from xcompat.report.upgrade import FOLDED_CODE, FOLDED_HEADING
from xcompat.targets.names import parse_target

MAX_LISTED = 200
"""The cells of one cause, and the conflicts, beyond this are counted on the page and listed by `--json`."""

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("base", "question", "matrix", "detail", "sections", "changes", "model_folders", "main")


def render(report: Report) -> str:
    style = _asset("page.css")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    parts = {
        # Nothing but this script and this style can run or load, whatever a message holds.
        "policy": f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        "style": style,
        "script": script,
        "data": _packed(document(report)),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _asset("page.html"))


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _packed(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def document(report: Report) -> dict[str, Any]:
    """Return all that the page's script shows."""
    table, evidence = report.table, report.table.evidence
    bases = {
        name: Basis(parse_target(name), "measured", (item,))
        for item in evidence.environments.values()
        if item.measured
        for name in item.readers
    }
    savers = {
        name: bases[name] for name in table.writers if name in bases and bases[name].versions[0].containers
    }
    asked = bases_of(report.targets, evidence)
    inferred = {
        name: item for name, item in asked.items() if item.kind == "inferred" and name not in table.columns
    }
    bases.update(inferred)
    columns = dict(table.columns)
    for name, basis in inferred.items():
        columns[name] = list(map(table.results.number, map(Predictor(basis, evidence).result, table.rows)))
    readers = sorted(columns, key=reader_order)
    size = len(table.files)
    # Neighbouring versions mostly behave alike, so many pairs share one vector of results.
    vectors: Numbering[tuple[int, ...]] = Numbering()
    pairs = [
        [vectors.number(tuple(columns[name][at * size : (at + 1) * size])) for name in readers]
        for at in range(len(table.writers))
    ]
    answers, stars = Answers(evidence, savers, bases), Stars(table)
    # A star depends only on the pair's results, and on what `recommend` advises for it.
    starred: Numbering[tuple[int, str]] = Numbering()
    pair_stars = [
        [starred.number((vector, answers.container(writer, name))) for name, vector in zip(readers, line)]
        for writer, line in zip(table.writers, pairs)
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
        "unknownTargets": {name: item.why for name, item in asked.items() if not item.kind},
        "settings": {
            name: {
                "container": item.container,
                "calls": {how: setting_call(item, how) for how in ("", "zip", "legacy")},
            }
            for name, item in evidence.settings.items()
            if name in table.settings
        },
        "totals": table.totals,
        "vectors": vectors,
        "pairs": pairs,
        **failures(table, bases, columns),
        "answers": answers.to_json(),
        "stars": {
            "choices": stars.choices,
            "pairs": pair_stars,
            "settings": [stars.of_pair(vectors[vector], advised) for vector, advised in starred],
        },
        "changes": report.changes and _changes(report.changes, table),
        "folded": {"code": FOLDED_CODE, "heading": FOLDED_HEADING},
        "conflicts": {"count": len(report.conflicts), "cells": conflicts},
        "history": [run._asdict() for run in report.history],
        "modelFolders": report.model_folders and folder_summary(report.model_folders),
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
            cells = worse.setdefault(f"{item.row.writer} {item.reader}", {})
            cells[places[item.row[1:]]] = baselines.number(baseline_of(item, changes))
    builds = [
        {
            "title": title_of(item, changes),
            "groups": [
                {
                    "cause": group.cause,
                    "size": size_of(group),
                    "count": len(group.cells),
                    "from": list(dict.fromkeys(row.writer for row, _ in group.cells)),
                    "cells": [[*row, reader] for row, reader in group.cells[:MAX_LISTED]],
                }
                for group in item.groups
            ],
        }
        for item in changes.by_build
    ]
    return {
        "headline": headline(changes),
        "alarming": changes.alarming or not changes.has_common_cells,
        "missing": changes.missing,
        "builds": builds,
        "others": list(other_changes(changes)),
        "worse": worse,
        "baselines": baselines,
    }
