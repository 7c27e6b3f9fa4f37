"""Digests of JSON values. Fingerprints and cache keys are made of them, so they must never change."""

from __future__ import annotations

import hashlib
import json


def full_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def digest(*parts: object) -> str:
    """Half as long, for the keys of which a run holds very many."""
    return full_digest(parts)[:32]
