"""Asks the rules which of the files that `xcompat.save` can write a target loads.

`xcompat.save` chooses the container and the byte order itself, so it serves some targets that no call of
`torch.save` does. This module is slow to import, and is needed only for those.
"""

from __future__ import annotations

import functools
import struct

from xcompat.engine.findings import Answer
from xcompat.evidence.model import Evidence
from xcompat.formats.io.blobs import Memory
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.tensors import make_tensor
from xcompat.formats.registry import LEGACY, ZIP
from xcompat.formats.writer import Layout, lay_out, reread
from xcompat.rules.registry import judge
from xcompat.targets.names import Target

_LAYOUTS = (Layout(ZIP), Layout(ZIP, byteorder="big"), Layout(LEGACY))


@functools.lru_cache(maxsize=1024)
def loadable_layouts(target: Target, evidence: Evidence) -> frozenset[Layout]:
    """Return the layouts in which `target` loads a float tensor."""
    verdicts = {layout: judge(_sample(layout), [target], evidence)[target] for layout in _LAYOUTS}
    return frozenset(layout for layout, verdict in verdicts.items() if verdict.answer is Answer.OK)


def _sample(layout: Layout) -> Checkpoint:
    checkpoint = Checkpoint(ZIP)
    checkpoint.root = make_tensor("float32", [2], Memory(struct.pack("<2f", 0.5, 1.5)))
    return reread(lay_out(checkpoint, layout, {}))
