"""Checks a file that transformers or accelerate opens, by the release that the target has.

Where nothing shows that release, the verdict names the releases for which it holds.
"""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition
from xcompat.engine.library_calls import CALLS, SAFE_TORCH, Release, installed
from xcompat.engine.readers import Reader
from xcompat.formats.loaders import Loader
from xcompat.reason_codes import ReasonCode
from xcompat.rules.container import weights_only
from xcompat.targets.names import dotted

_CODE = ReasonCode.LIBRARY_ERROR
_FRAMEWORKS = ("pt", "tf", "flax", "mlx")
# The first releases of transformers that load safetensors with no metadata, and with any metadata.
_NEEDS_NO_METADATA, _NEEDS_NO_FORMAT = (4, 48), (5, 0)


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    library = file.loader.library
    if not library:
        return
    release = installed(reader.target, library)
    if release == ():
        message = f"the environment has no {library}, so this is how {file.checkpoint.format.loader} opens it"
        yield Finding(ReasonCode.MISSING_LIBRARY, message, "", severity=Severity.NOTE)
    if file.checkpoint.format.holds_only_tensors:
        yield from _metadata(file, release)
    else:
        yield from _old_torch(file, reader, release)
        yield from _untrusted(file, reader, release)
        yield from _numpy_state(file, reader, release)


def _named(library: str, release: Release) -> str:
    return f"{library} {'.'.join(map(str, release))}"


def _metadata(file: FileIndex, release: Release | None) -> Iterator[Finding]:
    metadata = file.checkpoint.metadata
    if file.loader is not Loader.TRANSFORMERS or metadata.get("format") in _FRAMEWORKS or release == ():
        return
    first = _NEEDS_NO_FORMAT if metadata else _NEEDS_NO_METADATA
    fix = 'save it with metadata={"format": "pt"}'
    if release is None:
        message = f"its metadata has no `format`, which transformers needs before {dotted(first)}"
        yield Finding(ReasonCode.SAFETENSORS, message, fix, "", Severity.NOTE)
    elif release < first:
        message = f"its metadata has no `format`, which {_named(file.loader.library, release)} needs"
        yield Finding(ReasonCode.SAFETENSORS, message, fix)


def _old_torch(file: FileIndex, reader: Reader, release: Release | None) -> Iterator[Finding | Assumption]:
    """Newer releases of transformers refuse pickles on a torch whose `weights_only` has a known hole."""
    library, call = file.loader.library, CALLS[file.loader]
    first = call.needs_safe_torch
    if (
        first is None
        or reader.target.version >= SAFE_TORCH
        or (reader.target.trusted and call.can_be_trusted)
    ):
        return
    if release is None:
        yield condition(f"it has a release before {_named(library, first)}")
    elif release >= first:
        message = (
            f"{_named(library, release)} refuses pickled files on a torch older than {dotted(SAFE_TORCH)}"
        )
        fix = f"upgrade torch to {dotted(SAFE_TORCH)}, or use a release before {_named(library, first)}"
        if file.loader is Loader.TRANSFORMERS:
            fix = f"convert the folder with `xcompat convert --to safetensors`, or {fix}"
        yield Finding(_CODE, message, fix)


def _untrusted(file: FileIndex, reader: Reader, release: Release | None) -> Iterator[Assumption]:
    """Older releases count on `weights_only` being off, and do not say so to `torch.load`."""
    first = CALLS[file.loader].trusts
    is_in_doubt = release is None and reader.environment.weights_only
    if first and is_in_doubt and any(weights_only.refusals(file, reader.restricted)):
        yield condition(f"it has {_named(file.loader.library, first)} or later")


def _numpy_state(file: FileIndex, reader: Reader, release: Release | None) -> Iterator[Finding | Assumption]:
    """`weights_only` refuses the array in numpy's random state, unless the library allows it."""
    library, first = file.loader.library, CALLS[file.loader].allows_numpy
    if not (first and reader.is_restricted and weights_only.numpy_state_globals(file, reader)):
        return
    if reader.target.numpy is None and reader.numpy:
        # The library allows the names of the target's own numpy, and numpy 2 changed them.
        yield condition(f"it has numpy {reader.numpy.numpy.partition('.')[0]}.x")
    if release is None:
        yield condition(f"it has {_named(library, first)} or later")
    elif release < first:
        opener = _named(library, release) if release else file.checkpoint.format.loader
        message = f"{opener} opens it with weights_only, and does not allow its numpy array"
        if release and file.loader is Loader.ACCELERATE_RNG:
            message += "; it goes on with other random numbers"
        yield Finding(_CODE, message, f"install {_named(library, first)} or later")
    elif file.loader is Loader.TRAINER_RNG and reader.target.version < SAFE_TORCH:
        message = f"{_named(library, release)} allows its numpy array only from torch {dotted(SAFE_TORCH)}"
        yield Finding(_CODE, message, "upgrade torch")
