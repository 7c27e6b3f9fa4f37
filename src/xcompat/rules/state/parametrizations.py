"""Checks the keys that parametrizations and pruning put in a state dict. Other builds make other keys."""

from __future__ import annotations

import functools
import json
import re
from typing import Iterator, NamedTuple

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, uncertain
from xcompat.engine.readers import Reader
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Provenance, Row
from xcompat.formats.model.nodes import Call, Dict, Keyed, Value
from xcompat.formats.model.tensors import as_tensor
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import as_mapping, attributes, from_plain
from xcompat.reason_codes import ReasonCode


class _Utility(NamedTuple):
    """One function of `torch.nn.utils`, in one layout of its keys."""

    name: str
    payload: str
    endings: tuple[str, ...] = ()
    """How its keys end, after `parametrizations.weight.`."""
    older: tuple[str, ...] = ()
    """What the older function of that name has for the same values, after `weight`."""
    is_outdated: bool = False
    """The newest build has another layout."""


_WEIGHT_NORM = _Utility(
    "parametrizations.weight_norm", "parametrized_weight_norm", ("original0", "original1"), ("_g", "_v")
)
_SPECTRAL = _Utility(
    "parametrizations.spectral_norm",
    "parametrized_spectral_norm",
    ("original", "0._u", "0._v"),
    ("_orig", "_u", "_v"),
)
_FIRST_SPECTRAL = _SPECTRAL._replace(endings=("original", "0.u", "0.v"), is_outdated=True)
_ORTHOGONAL = _Utility("parametrizations.orthogonal", "parametrized_orthogonal", ("original", "0.base"))
_OWN = _Utility("a parametrization", "parametrized_own")
_PRUNED = _Utility("a pruned layer", "state_dict_pruned")
_KEY = r"((?:.*\.)?)parametrizations\.(\w+)\.(.+)"


class _Found(NamedTuple):
    """One tensor of one layer."""

    place: Place
    prefix: str
    name: str


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    for utility, found in file.derived(_find).items():
        loads = _loads(reader, utility)
        first = found[0]
        place = f"{first.place.path}[{json.dumps(f'{first.prefix[:200]}*')}]"
        remove = "prune.remove" if utility is _PRUNED else "parametrize.remove_parametrizations"
        fix = f"call {remove} before saving"
        if loads is None:
            message = f"nothing shows that {reader.label} loads the keys of {utility.name}"
            yield uncertain(ReasonCode.STATE_KEYS, message, fix, place, subject=utility.name)
        elif not loads:
            message = f"{reader.label} cannot build a layer that takes these keys of {utility.name}"
            repair = _repair(file, utility, found)
            failure = Finding(ReasonCode.STATE_KEYS, message, fix, place, repair=repair, subject=utility.name)
            yield failure._replace(places=len(found))


def _repair(file: FileIndex, utility: _Utility, found: list[_Found]) -> functools.partial[None] | None:
    if utility is _FIRST_SPECTRAL and all(_loads(reader, _SPECTRAL) for reader in file.readers):
        return functools.partial(
            _rename, found, utility, [f"parametrizations.{{}}.{end}" for end in _SPECTRAL.endings]
        )
    # Every build's weight_norm takes the older keys. The newer spectral_norm does not.
    has_newer = any(
        _loads(reader, layout) for reader in file.readers for layout in (_SPECTRAL, _FIRST_SPECTRAL)
    )
    if utility is _WEIGHT_NORM or (utility.older and not has_newer):
        return functools.partial(_rename, found, utility, [f"{{}}{end}" for end in utility.older])
    return None


def _loads(reader: Reader, utility: _Utility) -> bool | None:
    """Whether the reader's layer takes such a state dict, or None if the matrix does not show that."""
    return _measured(reader.evidence, reader.environment.readers[-1], utility)


@functools.lru_cache(maxsize=1024)
def _measured(evidence: Evidence, reader: str, utility: _Utility) -> bool | None:
    """Count only the cells in which the file itself was loaded, and whose writer has the same layout."""
    rows = [Row(writer, utility.payload, name) for writer in evidence.writers for name in ("zip", "legacy")]
    # The build that takes the most writers' files has today's layout, and so tells the two layouts apart.
    columns = (
        {row: evidence.result(row, build.readers[-1]).outcome for row in rows} for build in _judges(evidence)
    )
    current = max(columns, key=lambda column: list(column.values()).count(Outcome.OK), default={})
    alike = [
        row for row in current if current[row] is (Outcome.UNUSABLE if utility.is_outdated else Outcome.OK)
    ]
    outcomes = {evidence.result(row, reader).outcome for row in alike} & {Outcome.OK, Outcome.UNUSABLE}
    return Outcome.OK in outcomes if len(outcomes) == 1 else None


def _judges(evidence: Evidence) -> list[Provenance]:
    """Take the last few x86 builds, since a user's own newest one may have read only its own files."""
    return [build for name, build in evidence.environments.items() if name.startswith("x86")][-4:]


def _find(file: FileIndex) -> dict[_Utility, list[_Found]]:
    found: dict[_Utility, list[_Found]] = {}
    for place in file.mappings_with("parametrizations.", "_orig"):
        groups: dict[tuple[str, str], dict[str, Value]] = {}
        ends: dict[str, set[str]] = {"_orig": set(), "_mask": set()}
        for key, value in place.node.entries:
            if type(key) is not str or len(key) > 1000:
                continue
            match = re.fullmatch(_KEY, key) if "parametrizations." in key else None
            if match and as_tensor(value, unwrap=True):
                groups.setdefault((match[1], match[2]), {})[match[3]] = value
            elif key[-5:] in ends and as_tensor(value, unwrap=True):
                ends[key[-5:]].add(key[:-5])
        for (prefix, name), values in groups.items():
            found.setdefault(_utility_of(values), []).append(_Found(place, prefix, name))
        for name in sorted(ends["_orig"] & ends["_mask"]):
            found.setdefault(_PRUNED, []).append(_Found(place, name, ""))
    return found


def _utility_of(values: dict[str, Value]) -> _Utility:
    known = (_WEIGHT_NORM, _SPECTRAL, _FIRST_SPECTRAL, _ORTHOGONAL)
    utility = next((item for item in known if values.keys() == set(item.endings)), _OWN)
    if utility is not _WEIGHT_NORM:
        return utility
    # The first tensor must have the shape of a norm of the second. Two factors of a matrix do not.
    norm, whole = (getattr(as_tensor(values[key], unwrap=True), "shape", ()) for key in utility.endings)
    kept = [(ours, theirs) for ours, theirs in zip(norm, whole) if ours != 1]
    is_norm = len(norm) in (0, len(whole)) and len(kept) <= 1 and all(ours == theirs for ours, theirs in kept)
    return utility if is_norm else _OWN


def _rename(found: list[_Found], utility: _Utility, templates: list[str]) -> None:
    """Give the keys new endings. In each of `templates`, `{}` stands for the tensor's name."""
    names = {
        f"{item.prefix}parametrizations.{item.name}.{old}": item.prefix + template.format(item.name)
        for item in found
        for old, template in zip(utility.endings, templates)
    }
    for mapping in dict.fromkeys(item.place.node for item in found):
        mapping.entries = [
            (names.get(key, key) if type(key) is str else key, value) for key, value in mapping.entries
        ]
    for item in found if "{}_u" in templates else ():
        _record_version(item.place.node, item.prefix[:-1], item.name)


def _record_version(mapping: Keyed, layer: str, name: str) -> None:
    """Without this record, the older spectral_norm takes the state dict for one in its first layout."""
    metadata = as_mapping((attributes(mapping) or Dict()).get("_metadata")) if type(mapping) is Call else None
    own = as_mapping(metadata.get(layer)) if metadata else None
    if own:
        versions = as_mapping(own.get("spectral_norm")) or from_plain({})
        versions.set(f"{name}.version", 1)
        own.set("spectral_norm", versions)
