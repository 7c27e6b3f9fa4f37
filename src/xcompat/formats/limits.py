"""What the readers refuse to go past. Each limit lies well above real files."""

from __future__ import annotations

MAX_NESTING = 10_000
"""Objects within objects. Python's pickler stops near 1,000 unless its recursion limit is raised."""
MAX_PICKLE_BYTES = 1 << 30
"""One pickle. Tensor bytes lie outside it, and have no limit."""
MAX_OPCODES = 40_000_000
"""In one pickle. A tensor takes about thirty, and a number in a list one."""
MAX_OBJECTS = 4_000_000
"""Containers, calls and names in one pickle. A tensor takes about eight."""
MAX_PENDING = 2_000_000
"""Values on the pickle's stack at once. Python's pickler adds to lists and dicts 1,000 at a time."""
MAX_MEMBERS = 1_000_000
"""Members of a zip or tar archive. Each storage is one."""
MAX_DIMENSIONS = 256
"""Of one tensor."""
MAX_EXPANSION = 100
"""How many times its compressed size a member may be, if it must be held in memory."""
EXPANSION_FLOOR = 4 << 20
"""Members up to this size may expand by any factor."""
MAX_CHECKPOINT_NESTING = 4
"""Checkpoints held as bytes within checkpoints."""
