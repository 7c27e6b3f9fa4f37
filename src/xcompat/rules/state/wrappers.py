"""Finds torch's private helper classes and bound methods in a file, which a reader can do without."""

from __future__ import annotations

import functools
from typing import Iterator

from xcompat.advice.remedies import TRUST
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Value
from xcompat.formats.model.values import attributes, class_of
from xcompat.profiles.sections import MODULES, SCHEDULER_STATES
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.edits import each, rename
from xcompat.rules.common.name_lookup import Presence, presence
from xcompat.rules.state.class_profiles import class_profiles_of
from xcompat.rules.state.extract import is_scheduler_method
from xcompat.rules.state.identify import ObjectGroup
from xcompat.rules.state.repairs import drop_methods

WRAPPER = "torch.nn.modules.module._WrappedHook"
_FIX = "save the module's state_dict() instead"


def detect(file: FileIndex, reader: Reader, groups: list[ObjectGroup]) -> Iterator[Finding]:
    for group in groups:
        if group.first.kind == MODULES and not group.is_probable_subclass:
            yield from _private_subclass(reader, group)
        elif group.first.kind == SCHEDULER_STATES and group.writers and reader.is_restricted:
            yield from _methods(group)
    if WRAPPER in file.calls and presence(reader, WRAPPER) is Presence.ABSENT:
        yield from _wrapped_hooks(file, reader)


def _private_subclass(reader: Reader, group: ObjectGroup) -> Iterator[Finding]:
    """Replace a private subclass that adds nothing, such as attention's output layer, with its parent."""
    profiles, saved = class_profiles_of(reader.evidence), group.first
    build = reader.environment.name
    for label, writers in group.writers.items():
        names = {writer.parent for writer in writers.values()}
        parent = profiles.get(build, MODULES, names.pop()) if len(names) == 1 else None
        if parent is not None and profiles.get(build, MODULES, label) is None:
            name = parent.path.rpartition(".")[2]
            message = f"{reader.label} has no {label}, which is a {name} by another name"
            yield Finding(
                ReasonCode.HELPER_CLASS,
                message,
                _FIX,
                saved.place,
                repair=each(_rename_class, [member.place for member in group.members], parent.path),
                subject=label,
                places=len(group.members),
                explains=(saved.path,),
            )


def _rename_class(node: Value, path: str) -> None:
    name = class_of(node)
    if name is not None:
        rename(name, path)


def _wrapped_hooks(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    for place in file.calls[WRAPPER]:
        state = attributes(place.node)
        # A hook that takes its module as an argument cannot be called without the wrapper.
        repair = None
        if state is not None and "hook" in state and state.get("with_module") is False:
            repair = functools.partial(file.checkpoint.replace, place.node, state.get("hook"))
        message = f"{reader.label} has no _WrappedHook, in which later versions keep load_state_dict hooks"
        yield Finding(ReasonCode.HELPER_CLASS, message, _FIX, place, repair=repair, explains=(WRAPPER,))


def _methods(group: ObjectGroup) -> Iterator[Finding]:
    for saved in group.members:
        for name in (name for name, value in saved.nodes.items() if is_scheduler_method(value)):
            yield Finding(
                ReasonCode.WEIGHTS_ONLY,
                f"this scheduler state holds the method `{name}`, which weights_only does not look up",
                TRUST,
                saved.place,
                repair=functools.partial(drop_methods, saved),
                loss=f"drops {name}, so that each scheduler keeps the one that it was constructed with",
            )
