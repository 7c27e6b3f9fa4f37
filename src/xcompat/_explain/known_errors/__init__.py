"""The messages that `explain` knows. The first match wins, so specific patterns come first."""

from __future__ import annotations

from xcompat._explain.known_errors import (
    content,
    damage,
    installation,
    loading,
    model_libraries,
    other_formats,
    torchscript,
    use,
)

KNOWN_ERRORS = (
    *use.MATRIX_MESSAGES,
    *installation.KNOWN_ERRORS,
    *model_libraries.KNOWN_ERRORS,
    *other_formats.KNOWN_ERRORS,
    *damage.KNOWN_ERRORS,
    *loading.KNOWN_ERRORS,
    *torchscript.KNOWN_ERRORS,
    *content.KNOWN_ERRORS,
    *use.KNOWN_ERRORS,
)
