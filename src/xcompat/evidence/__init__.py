"""Evidence: cells, profiles and their provenance, and what can be inferred from them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Iterable

from xcompat.evidence.merging import overlay
from xcompat.evidence.model import Evidence
from xcompat.evidence.storage import read_evidence

SHIPPED = Path(__file__).parent / "shipped"


def load_evidence(own: Iterable[os.PathLike[str] | str] = ()) -> Evidence:
    """The shipped evidence with the user's own laid over it."""
    paths = [own] if isinstance(own, (str, os.PathLike)) else own
    return overlay([read_evidence(path) for path in (SHIPPED, *paths)])
