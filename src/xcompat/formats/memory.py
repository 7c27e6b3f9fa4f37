"""Building graphs of millions of nodes in linear time."""

from __future__ import annotations

import contextlib
import gc

from xcompat.errors import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterator


@contextlib.contextmanager
def reading_large_graph() -> Iterator[None]:
    """Pause the cycle collector, which would scan the growing graph again and again and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    except MemoryError:
        raise LimitError("the file's structure does not fit in memory", "allow more memory") from None
    finally:
        if was_enabled:
            gc.enable()
