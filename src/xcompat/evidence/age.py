"""Says so when the evidence is too old to know today's releases of torch."""

from __future__ import annotations

import functools
import os
import time

MAX_AGE_DAYS = 183


@functools.lru_cache(maxsize=None)
def note_if_old(date: str) -> None:
    """Log a notice, once in a process, if `date` is over six months ago.

    It is no Python warning, because a filter could turn that into an error in the middle of a save.
    """
    oldest = time.strftime("%Y-%m-%d", time.gmtime(time.time() - MAX_AGE_DAYS * 24 * 3600))
    if date and date < oldest and not os.environ.get("XCOMPAT_IGNORE_OLD_EVIDENCE"):
        import logging

        logging.getLogger("xcompat").warning(
            "xcompat: the evidence is from %s, so it knows no torch of the last six months; "
            "upgrade xcompat, or set `evidence` to the address of a published report",
            ascii(date[:10])[1:-1],
        )
