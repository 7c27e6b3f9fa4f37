"""How each release of transformers and accelerate calls `torch.load`.

The versions come from those libraries' source. `tests/real/test_library_releases.py` reads it again.
"""

from __future__ import annotations

import re
from typing import NamedTuple, Tuple

from xcompat.engine.readers import Reader
from xcompat.formats.loaders import Loader
from xcompat.targets.names import Target, Version

Release = Tuple[int, ...]

SAFE_TORCH: Version = (2, 6)
"""Newer releases of transformers refuse every pickle on a torch before this one."""


class LoadCall(NamedTuple):
    """Each field that is a release names the first one that does so. None means that no release does."""

    weights_only: Release | None = None
    """It passes `weights_only=True`, on `first_torch` and later."""
    first_torch: Version = (1, 13)
    can_be_trusted: bool = False
    """Its caller can pass `weights_only=False` instead, as `+trusted` says."""
    trusts: Release | None = None
    """It passes `weights_only=False`."""
    allows_numpy: Release | None = None
    """It adds the arrays of numpy's random state to what `weights_only` allows."""
    needs_safe_torch: Release | None = None


CALLS = {
    Loader.TRANSFORMERS: LoadCall(weights_only=(4, 37), can_be_trusted=True, needs_safe_torch=(4, 52)),
    Loader.TRAINER_STATE: LoadCall(weights_only=(4, 51), needs_safe_torch=(4, 52)),
    Loader.TRAINER_RNG: LoadCall(allows_numpy=(4, 47), weights_only=(5, 0), needs_safe_torch=(5, 0)),
    Loader.ACCELERATE: LoadCall((1, 1), first_torch=(2, 4), can_be_trusted=True, allows_numpy=(1, 1)),
    Loader.ACCELERATE_RNG: LoadCall((1, 1), first_torch=(2, 4), allows_numpy=(1, 1)),
    Loader.ACCELERATE_CUSTOM: LoadCall(trusts=(1, 1)),
}
RNG_RESTRICTED_EARLY: Release = (4, 51)
"""This one release passes `weights_only=True` for `rng_state.pth` before 5.0 does."""


def release_of(version: str) -> Release:
    """Return the numbers at the start of a version such as `4.52.0.dev0`."""
    match = re.match(r"[0-9]{1,9}(?:\.[0-9]{1,9})*", version)
    return tuple(map(int, match[0].split("."))) if match else ()


def installed(target: Target, package: str) -> Release | None:
    """Return the target's release of a package: empty if it is absent, and None if nothing shows it."""
    installation = target.installation
    if installation is None:
        return None
    if package not in installation.packages():
        return ()
    return release_of(installation.version(package)) or None


def is_since(release: Release | None, first: Release | None) -> bool:
    """Whether `release` is known, and is `first` or a later one."""
    return release is not None and first is not None and release >= first


def as_called_by(loader: Loader, reader: Reader) -> Reader:
    """Return `reader` with `weights_only` set as the target's release of the loader's library sets it."""
    call, release = CALLS[loader], installed(reader.target, loader.library)
    if is_since(release, call.trusts) or (release is None and call.trusts):
        return reader.trusting
    is_early = loader is Loader.TRAINER_RNG and release is not None and release[:2] == RNG_RESTRICTED_EARLY
    if not (is_early or is_since(release, call.weights_only)) or reader.target.version < call.first_torch:
        return reader
    return reader if reader.target.trusted and call.can_be_trusted else reader.restricted
