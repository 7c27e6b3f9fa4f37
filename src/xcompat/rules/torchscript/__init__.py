"""The rules for TorchScript, and for targets that load nothing else. Reasons come in the order of `RULES`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xcompat.rules.torchscript import loading
from xcompat.rules.torchscript.checks import android, byte_order, devices, jit, lite, quantization

if TYPE_CHECKING:
    from xcompat.engine.rule import Rule

RULES: tuple[Rule, ...] = (loading, devices, byte_order, jit, lite, android, quantization)
