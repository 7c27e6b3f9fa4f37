"""The messages that `explain` knows. The first that matches wins, so the particular precede the general."""

from __future__ import annotations

from xcompat.gate.symptoms import content, damage, installation, loading, torchscript, use

SYMPTOMS = (
    *use.OUTCOMES,
    *installation.SYMPTOMS,
    *damage.SYMPTOMS,
    *loading.SYMPTOMS,
    *torchscript.SYMPTOMS,
    *content.SYMPTOMS,
    *use.SYMPTOMS,
)
