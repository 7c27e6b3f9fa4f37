"""Formats the result of `check` for CI systems: as GitHub annotations, and as JUnit XML."""

from __future__ import annotations

import os
from xml.etree.ElementTree import Element

from xcompat._check.result import CheckResult
from xcompat._check.text import ORDINARY_SKIPS, details, headline, printable_path
from xcompat._util import junit
from xcompat._util.text import printable
from xcompat.engine.findings import Answer


def as_annotations(result: CheckResult) -> str:
    """Format GitHub workflow commands: an error for each `fails`, and a warning for each `unknown`."""
    lines = []
    for file in result.files:
        groups: dict[object, list[str]] = {}
        for name, verdict in file.targets.items():
            groups.setdefault((verdict.reasons, headline(file, [], verdict)), []).append(name)
        for names in groups.values():
            verdict = file.targets[names[0]]
            if verdict.verdict is not Answer.OK:
                level = "error" if verdict.verdict is Answer.FAILS else "warning"
                first_line = headline(file, names, verdict)
                rest = details(file, names[0], result.fixes_for(file))
                body = "\n".join([f"{printable_path(file.path)} {first_line}", *rest])
                path, title = _property(os.path.normpath(file.path)), _property(f"xcompat: {first_line}")
                lines.append(f"::{level} file={path},title={title}::{_escaped(body)}")
    lines += [f"::notice title=xcompat::{_escaped(item.message)}" for item in result.open_ranges]
    return "\n".join([*lines, result.summary])


def as_junit(result: CheckResult) -> str:
    """Format one test case for each file and target.

    `unknown` is an error and not a skip, because many viewers show a skip as green.
    """
    tags = {Answer.FAILS: "failure", Answer.UNKNOWN: "error"}
    cases = []
    ending: Element | None
    for file in result.files:
        for name, verdict in file.targets.items():
            first_line = headline(file, [name], verdict)
            body = "\n".join(details(file, name, result.fixes_for(file)))
            if verdict.verdict in tags:
                ending = junit.problem(tags[verdict.verdict], verdict.reasons[0].code, first_line, body)
            else:
                ending = junit.passed(f"{first_line}\n{body}")
            cases.append((file.path, name, ending))
    for item in result.skipped:
        if item.code not in ORDINARY_SKIPS:
            cases.append((item.path, str(item.code), junit.problem("skipped", item.code, item.message)))
    output = "\n".join(item.message for item in result.open_ranges)
    return junit.document([junit.JUnitSuite("xcompat check", cases, output)])


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\n", "%0A"))


def _property(text: str) -> str:
    encoded = text.replace("%", "%25").replace("\n", "%0A").replace(":", "%3A").replace(",", "%2C")
    return printable(encoded)
