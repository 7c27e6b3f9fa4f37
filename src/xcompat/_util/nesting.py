"""Tells whether a local path lies in a folder."""

import os


def lies_in(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it, once the links in both are followed."""
    inner, outer = (os.path.normcase(os.path.join(os.path.realpath(one), "")) for one in (path, folder))
    return inner.startswith(outer)
