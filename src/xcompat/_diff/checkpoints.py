"""Compares two checkpoints, and finds the option of `convert` that would make their keys agree."""

from __future__ import annotations

from typing import Mapping, NamedTuple

from xcompat._diff.compare import Difference, compare
from xcompat._diff.leaves import Leaf, leaves_in
from xcompat._util.shell import command_line
from xcompat.errors import NotACheckpoint
from xcompat.formats import checksums
from xcompat.formats.io.blobs import Slice
from xcompat.formats.joining.unjoined import require_joined
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.state_dicts import WRAPPERS
from xcompat.formats.model.tensors import as_tensor, make_tensor
from xcompat.formats.reader import open_checkpoint


class Comparison(NamedTuple):
    differences: list[Difference]
    compared: int = 0
    hint: str = ""


def leaves_of(checkpoint: Checkpoint) -> dict[str, Leaf]:
    """Return all that a file holds. Several calls of torch.save on one open file leave a checkpoint each."""
    require_joined(checkpoint)
    found = leaves_in(checkpoint.format.as_saved(checkpoint))
    source, start, number = checkpoint.source, checkpoint.end, 2
    while start < source.size and checkpoint.format.has_pickles:
        rest = Slice(source, start, source.size - start)
        try:
            following = open_checkpoint(rest, plain_pickles=True)
        except NotACheckpoint:
            found["(trailing bytes)"] = Leaf(as_tensor(make_tensor("uint8", [rest.size], rest)))
            break
        checksums.verify_structure(following)
        found.update({f"(checkpoint {number}).{key}": leaf for key, leaf in leaves_in(following).items()})
        start, number = start + following.end, number + 1
    return found


def compare_leaves(
    names: tuple[str, str], ours: Mapping[str, Leaf], theirs: Mapping[str, Leaf], keys_only: bool
) -> Comparison:
    """Compare the content of two checkpoints. The hint calls them by their `names`."""
    differences, compared = compare(ours, theirs, keys_only)
    return Comparison(differences, compared, _hint(names[0], ours, theirs) or _hint(names[1], theirs, ours))


def _hint(name: str, ours: Mapping[str, Leaf], theirs: Mapping[str, Leaf]) -> str:
    """Find the option of `convert` that gives the tensors of `ours` the keys that they have in `theirs`."""
    own, wanted = ([key for key, leaf in side.items() if leaf.tensor] for side in (ours, theirs))
    if not wanted or set(wanted) <= set(own):
        return ""
    for key in [key for key in own if key.endswith(f".{wanted[0]}")][:20]:
        prefix, holder = key[: -len(wanted[0])], ours[key].holder
        if all(prefix + other in ours for other in wanted):
            holder = holder if prefix.startswith(f"{holder}.") else ""
            rest = prefix[len(holder) + 1 :] if holder else prefix
            flags = [*(["--weights", holder] if holder else []), *(["--strip-prefix", rest] if rest else [])]
            command = command_line(["xcompat", "convert", *flags])
            return f"the keys of {name} start with {prefix!r}; `{command}` removes that"
    for wrapper in WRAPPERS:
        if {f".{key}".replace(f".{wrapper}", ".")[1:] for key in own} == set(wanted):
            return (
                f"the keys of {name} hold {wrapper!r}; `xcompat convert --strip-prefix {wrapper}` mends that"
            )
    return ""
