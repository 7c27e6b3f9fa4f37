"""Reads text and TOML files that a person wrote."""

from __future__ import annotations

import contextlib
import importlib
import re
from typing import TYPE_CHECKING, Any

from xcompat._util.text import decoded
from xcompat.errors import ConfigError

if TYPE_CHECKING:
    from pathlib import Path

ZIPAPP_TOMLI = "xcompat._tomli"
"""The zipapp's name for tomli. Under its own name, it could hide the user's tomli on `PYTHONPATH`."""

# Patterns for mistakes that come from an editor, a web page or another format, each with its fix.
_TOML_MISTAKES = (
    ("\0", "it has NUL bytes, as UTF-16 without a byte order mark does; save it as UTF-8"),
    ("[\xa0\u2000-\u200d\u202f\u3000\ufeff]", "that line has a no-break or invisible space; type it again"),
    ("[\u2018\u2019\u201c\u201d]", 'that line has curly quotes; use straight ones (")'),
    (r"^\s*```", "remove the lines of backticks, which belong to Markdown"),
    (r'"[^"]*\\', "a backslash in double quotes starts an escape; use / or single quotes"),
    (r"^\s*[\w-]+\s*:", 'write key = "value", with = in place of the colon'),
    (r"=\s*\[?\s*[A-Za-z~./]", 'put each name in quotes, as in targets = ["x86-1.6"]'),
)


def read_text(path: Path) -> str:
    """Read a text file that a person saved, with or without a byte order mark."""
    try:
        text = decoded(read_bytes(path))
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8 text (byte {error.start})", "save it as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    """Read a TOML file. If it is invalid, the error suggests a fix."""
    toml, text = _toml_library(), read_text(path)
    try:
        table: dict[str, Any] = toml.loads(text)
    except (toml.TOMLDecodeError, RecursionError) as error:
        number = re.search(r"at line ([0-9]+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        fix = next((fix for regex, fix in _TOML_MISTAKES if re.search(regex, line)), "correct that line")
        raise ConfigError(f"{path} is not valid TOML: {error}", fix) from error
    return table


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML that a program wrote."""
    table: dict[str, Any] = _toml_library().loads(text)
    return table


def _toml_library() -> Any:
    for name in ("tomllib", ZIPAPP_TOMLI, "tomli"):
        with contextlib.suppress(ModuleNotFoundError):
            return importlib.import_module(name)
    raise ConfigError("reading a config needs the package 'tomli' on this Python", "pip install tomli")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}", "check the path") from error
