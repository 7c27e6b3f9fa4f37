"""The formats of `xcompat report`, each with the file that it is written to."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from xcompat.report import junit, markdown, page, picture, spreadsheet
from xcompat.report.model import Report


class Format(NamedTuple):
    file_name: str
    render: Callable[[Report], str]


FORMATS = {
    "html": Format("index.html", page.render),
    "md": Format("summary.md", markdown.render),
    "csv": Format("matrix.csv", spreadsheet.render),
    "junit": Format("junit.xml", junit.render),
    "svg": Format("matrix.svg", picture.render),
}
