"""Code outside `formats` asks a format what it is like, and never which one it is."""

import ast
import sys
from pathlib import Path

import pytest

import xcompat
from xcompat.formats.registry import BY_NAME, FORMATS

pytestmark = pytest.mark.skipif(sys.version_info < (3, 10), reason="it parses the lab too, which needs 3.10")
PACKAGE = Path(xcompat.__file__).parent
NAMES = {name.upper() for name in BY_NAME} | {type(format).__name__ for format in FORMATS}


def comparisons(source):
    """Returns the lines that compare something with a format, its class or its name."""
    nodes = list(ast.walk(ast.parse(source)))
    imports = [
        node for node in nodes if isinstance(node, ast.ImportFrom) and "formats" in (node.module or "")
    ]
    imports = [
        node for node in imports if node.module.endswith(("registry", "format", "pt2", "plain_pickle"))
    ]
    formats = {one.asname or one.name for node in imports for one in node.names if one.name in NAMES}
    found = []
    for node in nodes:
        is_isinstance = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance"
        if isinstance(node, ast.Compare) or is_isinstance:
            parts = list(ast.walk(node))
            has_format = any(isinstance(part, ast.Name) and part.id in formats for part in parts)
            has_name = any(isinstance(part, ast.Constant) and part.value in BY_NAME for part in parts)
            texts = [ast.unparse(part) for part in parts if isinstance(part, ast.Attribute)]
            if has_format or (
                has_name and any(text.endswith(("format.name", "file.kind")) for text in texts)
            ):
                found.append(node.lineno)
    return found


@pytest.mark.parametrize(
    "line",
    [
        "checkpoint.format is ZIP",
        "format in (None, ZIP)",
        "format.loader != ZIP.loader",
        "isinstance(format, ZipFormat)",
        "checkpoint.format.name == 'legacy'",
        "file.kind in ('zip', 'pt2')",
    ],
)
def test_a_comparison_is_found(line):
    assert comparisons(f"from xcompat.formats.containers.zip.format import ZIP, ZipFormat\n{line}") == [2]


def test_nothing_outside_formats_compares_formats():
    paths = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] != "formats"]
    assert len(paths) > 100
    assert [f"{path}:{line}" for path in paths for line in comparisons(path.read_bytes())] == []
