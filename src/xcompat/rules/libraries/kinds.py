"""Finds the attributes whose value in the file is of another kind than the target's class works with."""

from __future__ import annotations

from typing import Iterator, Mapping

from xcompat.formats.model.nodes import Call, Dict, FrozenSet, List, Set, Tuple, Value
from xcompat.formats.model.state_dicts import is_module
from xcompat.formats.model.tensors import is_tensor
from xcompat.libraries.lookup import Kind
from xcompat.libraries.methods import CALLED, INDEXED
from xcompat.rules.libraries.attributes import ClassNeeds, Method, Read

NONE, NUMBER, TEXT, SEQUENCE, MAPPING, SET, MODULE = (
    "none",
    "number",
    "text",
    "sequence",
    "mapping",
    "set",
    "module",
)
TENSOR, LAYER, LAYERS = "tensor", "single layer", "list of layers"
# The only uses that are known to fail for these kinds.
_REFUSED = {TENSOR: CALLED, LAYERS: CALLED, LAYER: INDEXED}
_KINDS = {
    type(None): NONE,
    bool: NUMBER,
    int: NUMBER,
    float: NUMBER,
    str: TEXT,
    List: SEQUENCE,
    Tuple: SEQUENCE,
    Dict: MAPPING,
    Set: SET,
    FrozenSet: SET,
}
_TYPES: dict[str, tuple[type, ...]] = {
    NONE: (type(None),),
    NUMBER: (int, float),
    TEXT: (str,),
    SEQUENCE: (list, tuple),
    MAPPING: (dict,),
    SET: (set,),
}
_NAMES = {NONE: "None", TEXT: "text", MAPPING: "a dict", SEQUENCE: "a list or a tuple"}


def kind_of(value: Value) -> str:
    """Return the kind of a plain value, a tensor or a module. For any other object it is ""."""
    if type(value) is not Call or not is_module(value):
        return _KINDS.get(type(value)) or (TENSOR if is_tensor(value) else "")
    if value.path.startswith("torch.nn.modules.container."):
        return MODULE if value.path.endswith(".Sequential") else LAYERS
    return LAYER if value.path.startswith("torch.nn.modules.") else MODULE


def described(kind: str) -> str:
    """Name a kind for a message."""
    return _NAMES.get(kind) or f"a {kind.replace(' argument', '').replace('()', '')}"


def misfits(needs: ClassNeeds, kinds: Mapping[str, str]) -> Iterator[Read]:
    """Yield the attributes, of those with these `kinds`, that the class cannot use or would never make."""
    used = needs.used()
    tested = {name for method in used for name in method.summary.get("tests", ())}
    # A class that looks at an attribute's type is ready for several, and None often stands for "not yet".
    settled = needs.provided.union(*(method.summary.get("type tests", ()) for method in used))
    optional = needs.set_later()
    open_kinds = {
        name: kind
        for name, kind in kinds.items()
        if kind and name not in settled and not (kind == NONE and name in optional)
    }
    made = _made(needs)
    always = {method.path for method in needs.always_used()}
    for method in used:
        for key in ("inner reads", "inner may read"):
            for read in method.reads(key):
                name, use = read.attribute.split(".")
                kind = open_kinds.get(name, "")
                is_certain = key == "inner reads" and method.path in always
                is_certain &= kind != NONE or name not in tested
                # A branch may never be taken, so only a value that the class would not make counts there.
                is_foreign = (
                    kind in _TYPES
                    and kind != NONE
                    and name not in tested
                    and all(kind != item for item, _ in made.get(name, ()))
                )
                if kind and not _allows(kind, use) and (is_certain or is_foreign):
                    del open_kinds[name]
                    yield Read(name, f"{read.where} in a way that {described(kind)} does not allow")
    read_anywhere = {
        *needs.asked,
        *(read.attribute for method in used for read in method.reads("reads", "may read")),
    }
    for name in sorted(read_anywhere.intersection(open_kinds, made)):
        # A class that tests for None is ready for it, unless it always makes an object there.
        is_made = any(
            kind.endswith("()") and name in method.summary.get("sets", ()) for kind, method in made[name]
        )
        if open_kinds[name] == NONE and name in tested and not is_made:
            continue
        if all(_excludes(needs, kind, method, open_kinds[name]) for kind, method in made[name]):
            kind, method = made[name][0]
            yield Read(name, f"{method.path} makes it {described(kind)}")


def _made(needs: ClassNeeds) -> dict[str, list[tuple[str, Method]]]:
    """For each attribute, list the kind that each method gives it."""
    made: dict[str, list[tuple[str, Method]]] = {}
    for chain in needs.methods.values():
        replaced: set[str] = set()  # What a class always sets replaces what its bases did.
        for method in chain:
            for name in {*method.summary.get("sets", ()), *method.summary.get("may set", ())} - replaced:
                made.setdefault(name, []).append((method.summary.get("kinds", {}).get(name, ""), method))
            replaced.update(method.summary.get("sets", ()))
    return made


def _allows(kind: str, use: str) -> bool:
    if kind not in _TYPES:
        return use != _REFUSED.get(kind)
    if use in (CALLED, INDEXED):
        return use == INDEXED and kind not in (NONE, NUMBER)
    return any(hasattr(builtin, use) for builtin in _TYPES[kind])


def _excludes(needs: ClassNeeds, made: str, method: Method, held: str) -> bool:
    """Whether a value of the kind `held` cannot stand for what `method` makes."""
    if held == TENSOR:
        return False  # It stands for a number or a sequence.
    held = MODULE if held in (LAYER, LAYERS) else held
    if made == "number argument":
        return held == MODULE
    if made.endswith("()"):
        found = needs.lookup.find(method.module, made[:-2])
        is_layer = found.kind is Kind.OUTSIDE and found.path.rpartition(".")[2][:1].isupper()
        is_class = found.kind is Kind.CLASS or (is_layer and found.path.startswith("torch.nn."))
        return is_class and held in (NONE, NUMBER, TEXT)
    # A container of torch is indexed and iterated as a plain one is.
    are_alike = {made, held} <= {SEQUENCE, SET} or (held == MODULE and made in (SEQUENCE, MAPPING))
    return made in _TYPES and made != held and not are_alike
