"""Evidence: the cells and profiles that were measured on real builds, and inference from them."""

from __future__ import annotations

import os
from typing import Iterable

from xcompat.evidence.model import Evidence
from xcompat.evidence.storage import read_evidence

SHIPPED = os.path.join(os.path.dirname(__file__), "shipped")


def load_evidence(own: Iterable[os.PathLike[str] | str] = ()) -> Evidence:
    """Load the shipped evidence. The user's `own` measurements win where both exist."""
    paths = [own] if isinstance(own, (str, os.PathLike)) else own
    layers = [read_evidence(local_folder(path)) for path in (SHIPPED, *paths)]
    if len(layers) == 1:
        return layers[0]
    from xcompat.evidence.layers import overlay

    return overlay(layers)


def local_folder(source: os.PathLike[str] | str) -> str:
    """Return the path that `source` names. The address of a published report gives its cached copy."""
    text = os.fspath(source)
    if "://" not in text:
        return text
    from xcompat.evidence.published import cached_copy

    return cached_copy(text.strip(), SHIPPED)
