"""Checks the state dict keys of attention and quantized layers, which depend on the version of torch."""

from __future__ import annotations

import json
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Severity
from xcompat.engine.readers import Reader
from xcompat.formats.model.traversal import Place
from xcompat.reason_codes import ReasonCode
from xcompat.rules.state.class_profiles import class_profiles_of

_LONGEST_PREFIX = 200
# A state dict names no class, so these layers are recognised by keys that no other layer has.
_IDENTIFYING_KEYS = (
    "in_proj_weight",
    "q_proj_weight",
    "_packed_params._packed_params",
    "_packed_params.weight",
)


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    layers = file.derived(_layers)
    if not layers:
        return
    reader.behaviour  # noqa: B018 (raises Unmeasured if the section is missing)
    profiles = class_profiles_of(reader.evidence)
    own = profiles.with_keys(reader.environment.name)
    written = [
        (keys, label, case, profile.version)
        for build in profiles.writers
        for label, profile in profiles.with_keys(build).items()
        for case, keys in profile.keys.items()
    ]
    known = frozenset().union(*(keys for keys, *_ in written))
    for place, names, prefix in layers:
        held = frozenset(name for name in known if prefix + name in names)
        source = next((layout for layout in written if layout[0] == held), None)
        if source is None or any(held in profile.keys.values() for profile in own.values()):
            continue
        _, label, case, version = source
        profile = own.get(label)
        wanted = profile.keys.get(case, profile.keys.get("")) if profile else None
        if profile is not None and wanted is not None:
            # torch increases a class's version number when the class learns to read the previous keys.
            may_upgrade = profile.version > version
            odd = ", ".join(sorted(held ^ wanted))
            yield Finding(
                ReasonCode.STATE_KEYS,
                f"the keys of a {label} differ from those that {reader.label} has, in {odd}",
                "rename or drop those keys before load_state_dict, or leave this target out",
                f"{place.path}[{json.dumps(prefix[:_LONGEST_PREFIX] + '*')}]",
                Severity.UNKNOWN if may_upgrade else Severity.FAILS,
                subject=f"{label} {case}",
            )


def _layers(file: FileIndex) -> list[tuple[Place, set[str], str]]:
    """For each such layer, give the place of its dict, the keys of that dict, and the layer's prefix."""
    found = []
    for place in file.mappings_with(*_IDENTIFYING_KEYS):
        keys = [key for key, _ in place.node.entries if type(key) is str and key.endswith(_IDENTIFYING_KEYS)]
        if keys:
            names = {key for key, _ in place.node.entries if isinstance(key, str)}
            prefixes = (key[: -len(one)] for key in keys for one in _IDENTIFYING_KEYS if key.endswith(one))
            found += [(place, names, prefix) for prefix in dict.fromkeys(prefixes)]
    return found
