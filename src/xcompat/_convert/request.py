"""What the caller of `convert` asks for, besides the targets."""

from __future__ import annotations

import re
from typing import Iterable, NamedTuple

from xcompat._convert.output import Progress
from xcompat._convert.plan.user_edits import UserEdits
from xcompat._util.text import nearest, split_names
from xcompat.errors import UsageError
from xcompat.formats.folders import names
from xcompat.formats.model.checkpoint import Format
from xcompat.formats.registry import BY_NAME
from xcompat.reason_codes import ReasonCode

_OUTPUTS = {name: BY_NAME[name] for name in ("zip", "legacy", "safetensors")}
SAFETENSORS_OUTPUT = _OUTPUTS["safetensors"]


class Request(NamedTuple):
    """The options of one conversion, validated."""

    edits: UserEdits
    to: Format | None = None
    weights: str | bool = False
    plain: bool = False
    max_shard_size: int | None = None
    salvage: bool = False
    dry_run: bool = False
    progress: Progress | None = None

    @property
    def accepted(self) -> frozenset[str]:
        """The codes of the losses that these options ask for by themselves."""
        asked = {
            ReasonCode.DROPPED: self.plain,
            ReasonCode.PLAIN: self.plain,
            ReasonCode.WEIGHTS: self.weights,
        }
        return frozenset(code for code, is_asked in asked.items() if is_asked)

    @property
    def place(self) -> str:
        """The place that `weights` names, if any."""
        return re.sub(r"^\./", "", self.weights.strip()) if isinstance(self.weights, str) else ""

    @property
    def to_safetensors(self) -> bool:
        return self.to is not None and self.to.holds_only_tensors

    @property
    def reshapes(self) -> bool:
        """Whether the output is built anew from parts of the input."""
        return bool(self.weights or self.plain or self.max_shard_size or self.to_safetensors)

    @property
    def is_an_edit(self) -> bool:
        """Whether it asks for a change that needs no targets."""
        return bool(self.to or self.reshapes or self.salvage or self.edits.changes_names)


def output_format(to: str | None, destination: str | None) -> Format | None:
    """Return the format that `to` names, or else the one that the suffix `.safetensors` implies."""
    if to is None:
        return SAFETENSORS_OUTPUT if destination and names.is_safetensors_name(destination) else None
    format = _OUTPUTS.get(str(to).strip().lower())
    if format is None:
        raise UsageError(f"cannot convert to {to!r}", f"use one of {', '.join(_OUTPUTS)}")
    return format


def shard_size(size: int | str | None) -> int | None:
    """Read a number of bytes, or a size as transformers takes it, such as `5GB` or `500MiB`."""
    if size is None:
        return None
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?(?:([kmgt])(i?))?b?", str(size).strip().lower())
    count = match and int(float(match[1]) * (1024 if match[3] else 1000) ** " kmgt".index(match[2] or " "))
    if not count:
        raise UsageError(f"{size!r} is not a size for a shard", "write it as in 5GB, 500MB or 2GiB")
    return count


def allowed_codes(allow: str | Iterable[str] | None) -> frozenset[str]:
    """Read the reason codes whose losses the caller accepts."""
    codes = [name.lower().replace("_", "-") for text in split_names(allow or ()) for name in text.split()]
    known = [code.value for code in ReasonCode]
    for code in codes:
        if code not in known:
            guess = nearest(code, known)
            fix = f"did you mean {guess}?" if guess else "a refusal names the code of each loss"
            raise UsageError(f"--allow takes reason codes, and {code!r} is not one", fix)
    return frozenset(codes)
