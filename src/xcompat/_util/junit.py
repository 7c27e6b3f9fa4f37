"""Writes JUnit XML that the schema of Jenkins' xUnit plugin accepts."""

from __future__ import annotations

from collections import Counter
from typing import Iterable, NamedTuple, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from xcompat._util.text import xml_characters, xml_without_commands


class JUnitSuite(NamedTuple):
    name: str
    cases: Sequence[tuple[str, str, Element | None]]
    """Each has a class name, a name, and its ending from `passed` or `problem`. Cases may share an ending."""
    output: str = ""


def passed(output: str = "") -> Element | None:
    """Return the ending of a test case that passed."""
    return _element("system-out", output) if output else None


def problem(tag: str, kind: str, message: str, details: str = "") -> Element:
    """Return the ending of a test case with a `failure`, `error` or `skipped` tag."""
    return _element(tag, details, type=kind, message=message)


def document(suites: Iterable[JUnitSuite]) -> str:
    """Return the XML document for `suites`."""
    root = Element("testsuites", name="xcompat")
    total: Counter[str] = Counter()
    for suite in suites:
        tags = Counter("" if ending is None else ending.tag for _, _, ending in suite.cases)
        total += tags
        # The schema allows `skipped` on each suite, but not on the root.
        parent = _element("testsuite", "", name=suite.name, **_counts(tags), skipped=str(tags["skipped"]))
        root.append(parent)
        for group, name, ending in suite.cases:
            case = SubElement(parent, "testcase", classname=xml_characters(group), name=xml_characters(name))
            if ending is not None:
                case.append(ending)
        if suite.output:
            parent.append(_element("system-out", suite.output))
    root.attrib.update(_counts(total))
    # A line that began with a file's text could be a command to a CI runner.
    text = tostring(root, encoding="unicode").replace("\n", "&#10;").replace("><", ">\n<")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml_without_commands(text)


def _element(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, {name: xml_characters(value) for name, value in attributes.items()})
    element.text = xml_characters(text)
    return element


def _counts(tags: Counter[str]) -> dict[str, str]:
    return {"tests": str(sum(tags.values())), "failures": str(tags["failure"]), "errors": str(tags["error"])}
