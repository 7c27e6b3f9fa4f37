"""Finds the modules, optimizers and schedulers in a file, and flattens their state as the probe does."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.formats.model.nodes import Call, Collection, Global, Keyed, Node, Tuple, Value
from xcompat.formats.model.traversal import Place
from xcompat.formats.model.values import as_mapping, attributes, class_of
from xcompat.profiles.encodings import MODULE, TENSOR
from xcompat.profiles.sections import MODULES, OPTIMIZER_STATES, OPTIMIZERS, SCHEDULER_STATES, SCHEDULERS
from xcompat.rules.state.placeholders import MOST_NAMES, Encoded, encode, first_entries, is_module_state

_SLOTS = {"_parameters": TENSOR, "_buffers": TENSOR, "_modules": MODULE}
_SUBMODULE_OPTIONS = ("self_attn.batch_first", "layers.0.self_attn.batch_first")
_TORCH_PARTS = ("torch.nn.", "torch.ao.nn.", "torch.optim.")
# Every scheduler's state has one of these, and a user's own dict seldom does.
_SCHEDULER_KEYS = {"base_lrs", "num_bad_epochs", "_schedulers"}


class SavedObject:
    """A module, a scheduler, or one parameter group of an optimizer with the state of its parameters."""

    def __init__(self, kind: str, path: str, place: Place, tables: dict[str, list[Keyed]]) -> None:
        self.kind = kind
        self.path = path
        """The dotted name of its class. A state dict has none."""
        self.place = place
        self.tables = tables
        """The mappings that hold its state, by the prefix of their keys: ``, `state.` or `defaults.`."""
        self.nodes: dict[str, Value] = {}
        """Its attributes as they were pickled."""
        self.state: dict[str, Encoded] = {}
        """The same attributes, encoded for comparison with a profile."""
        for prefix, mappings in tables.items():
            for mapping in mappings:
                self.add(prefix, mapping)

    def add(self, prefix: str, mapping: Keyed, content: Encoded = None) -> None:
        """Add the items of `mapping` as attributes. `content` is a placeholder to use for all of them."""
        for key, value in mapping.entries[:MOST_NAMES]:
            # If only some of an optimizer's parameters have None here, record None: it can break a reader.
            if isinstance(key, str) and (prefix + key not in self.nodes or (prefix and value is None)):
                self.nodes[prefix + key] = value
                self.state[prefix + key] = content if content and value is not None else encode(value)

    def holders(self, name: str) -> tuple[str, list[Keyed]]:
        """The key of an attribute, and the mappings in which it belongs."""
        prefix = next((prefix for prefix in self.tables if prefix and name.startswith(prefix)), "")
        return name[len(prefix) :], self.tables.get(prefix, [])

    def put(self, name: str, value: Value) -> None:
        """Set an attribute in the file."""
        key, mappings = self.holders(name)
        for mapping in mappings:
            mapping.set(key, value)

    @property
    def is_unused(self) -> bool:
        """Whether it is in the file only because a scheduler's state holds one of its bound methods."""
        if self.kind not in (OPTIMIZERS, SCHEDULERS):
            return False
        return any(is_scheduler_method(holder) for holder in self.place.holders())


def is_scheduler_method(value: Value) -> bool:
    """Whether `value` is a method of one of torch's schedulers. A bound one holds the scheduler."""
    if not (isinstance(value, Call) and value.path == "builtins.getattr" and value.args):
        return False
    owner = value.args[0] if isinstance(value.args[0], Global) else class_of(value.args[0])
    return owner is not None and owner.module == "torch.optim.lr_scheduler"


def find_objects(file: FileIndex) -> list[SavedObject]:
    """List the file's modules, optimizers and schedulers, pickled whole or as state dicts."""
    found: list[SavedObject] = []
    visited: set[Node] = set()
    for path, places in file.calls.items():
        is_torch = path.startswith(_TORCH_PARTS)
        for place in places:
            state = attributes(place.node) if place.node.states else None
            if place.node.states and (state is None or _is_new(state, visited)):
                found += _pickled(path, is_torch, place, visited)
    for place in file.mappings:
        mapping = place.node
        # The limit avoids searching a state dict of 100,000 tensors.
        if len(mapping.entries) <= MOST_NAMES and mapping not in visited:
            keys = {key for key, _ in mapping.entries if isinstance(key, str)}
            if "param_groups" in keys and "state" in keys:
                found += _groups(OPTIMIZER_STATES, "", place, mapping, visited)
            elif keys & _SCHEDULER_KEYS:
                found.append(SavedObject(SCHEDULER_STATES, "", place, {"": [mapping]}))
    return found


def _pickled(path: str, is_torch: bool, place: Place, visited: set[Node]) -> Iterator[SavedObject]:
    state = attributes(place.node)
    if state is None:
        if is_torch and isinstance(place.node.state, Tuple):
            saved = SavedObject(MODULES, path, place, {})
            items = place.node.state.items[:MOST_NAMES]
            saved.state = {f"[{number}]": encode(item) for number, item in enumerate(items)}
            yield saved
    elif path.startswith("torch.optim.lr_scheduler."):
        yield SavedObject(SCHEDULERS, path, place, {"": [state]})
    elif path.startswith("torch.optim."):
        yield from _groups(OPTIMIZERS, path, place, state, visited)
    elif is_torch or is_module_state(state):
        yield _module(path, place, state)


def _module(path: str, place: Place, state: Keyed) -> SavedObject:
    saved = SavedObject(MODULES, path, place, {"": [state]})
    for slot, content in _SLOTS.items():
        table = as_mapping(saved.nodes.get(slot))
        if table is not None:
            saved.add("", table, content)
            is_filled = any(item is not None for item in first_entries(table).values())
            saved.state[slot] = "<dict>" if slot == "_buffers" and is_filled else "<empty dict>"
    for option in _SUBMODULE_OPTIONS:
        if option.partition(".")[0] in saved.nodes:
            value = place.node
            for name in option.split("."):
                value = _attribute(value, name)
            if isinstance(value, bool):
                saved.state[option] = value
    return saved


def _attribute(owner: Value, name: str) -> Value:
    state = first_entries(attributes(owner))
    return state[name] if name in state else first_entries(as_mapping(state.get("_modules"))).get(name)


def _groups(kind: str, path: str, place: Place, whole: Keyed, visited: set[Node]) -> Iterator[SavedObject]:
    parts = first_entries(whole)
    groups, states = parts.get("param_groups"), as_mapping(parts.get("state"))
    if not isinstance(groups, Collection) or states is None or not _is_new(groups, visited):
        return
    entries = states.entries if _is_new(states, visited) else ()
    by_parameter = {key: as_mapping(kept) for key, kept in entries if isinstance(key, (int, str, Node))}
    defaults = as_mapping(parts.get("defaults")) if kind == OPTIMIZERS else None
    for group in dict.fromkeys(map(as_mapping, groups.items)):
        parameters = first_entries(group).get("params")
        if group is not None and isinstance(parameters, Collection):
            keys = parameters.items if _is_new(parameters, visited) else ()
            kept = (by_parameter.pop(key, None) for key in keys if isinstance(key, (int, str, Node)))
            tables = {"": [group], "state.": [one for one in kept if one is not None and one.entries]}
            saved = SavedObject(kind, path, place, {**tables, "defaults.": [defaults] if defaults else []})
            del saved.state["params"]
            yield saved


def _is_new(node: Node, visited: set[Node]) -> bool:
    """Mark `node` as visited. Many objects in a small file can share one large table, which is read once."""
    is_new = node not in visited
    visited.add(node)
    return is_new
