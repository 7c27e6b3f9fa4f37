"""The limits past which the readers refuse a file. Each is well above what real files need."""

MAX_NESTING = 10_000
"""How deeply objects nest. Python's pickler stops near 1,000 unless its recursion limit is raised."""
MAX_PICKLE_BYTES = 1 << 30
"""The size of one pickle. Tensor bytes are outside it, and have no limit."""
MAX_OPCODES = 40_000_000
"""Opcodes in one pickle. A tensor takes about thirty, and a number in a list takes one."""
MAX_OBJECTS = 4_000_000
"""Containers, calls and names in one pickle. A tensor takes about eight."""
MAX_PENDING = 2_000_000
"""Values on the pickle's stack at once. Python's pickler adds to lists and dicts 1,000 at a time."""
MAX_MEMBERS = 1_000_000
"""Members of a zip or tar archive. Each storage is one."""
MAX_DIMENSIONS = 256
"""Dimensions of one tensor."""
MAX_EXPANSION = 100
"""How many times its compressed size a member may be, if it must be held in memory."""
EXPANSION_FLOOR = 4 << 20
"""Members up to this size may expand by any factor."""
MAX_CHECKPOINT_NESTING = 4
"""How deeply checkpoints may be stored as bytes inside other checkpoints."""
MAX_ARCHIVE_MEMBERS = 10_000
"""Members of a zip or tar that is searched for checkpoints. A larger one is more likely a data set."""
MAX_ARCHIVED_CHECKPOINTS = 256
"""Checkpoints within one zip or tar."""
