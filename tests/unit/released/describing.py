"""Turns functions, objects and parsers into facts, and compares two sets of facts.

A fact is a name with a JSON value. Classes are described by what they offer and never by their names or
modules, so that the code behind the surface is free to move.
"""

import argparse
import enum
import inspect
import os
import re
from collections.abc import Mapping

# The keys of these mappings are data, such as the names of targets, so they are all described as `*`.
_KEYED_BY_DATA = re.compile(
    r"\.(targets|writers|verdicts|readers|environments|payloads|devices|unmeasured|missing)$"
    r"|write --json\.files$"
)
_BUILT_IN = (type(None), bool, int, float, str, bytes, list, tuple, dict, Mapping)


def breaks(released, today):
    """One line for each released fact that no longer holds. Additions break nothing."""
    return [
        f"{name}: was {value!r}, is {repr(today[name]) if name in today else 'gone'}"
        for name, value in released.items()
        if name not in today or not _holds(name, value, today[name])
    ]


def _holds(name, released, today):
    if name.endswith(" in order"):
        return today[: len(released)] == released
    if name.endswith(" include"):
        return [item for item in today if item in released] == released
    return today == released


class Facts(dict):
    def __init__(self, documented=()):
        """Of an object's attributes, only those with a name in `documented` are described."""
        self.documented = set(documented)

    def function(self, name, function, documented=None):
        """With `documented`, an optional parameter is described only if its name is in there."""
        parameters = [
            item
            for item in inspect.signature(function).parameters.values()
            if documented is None or item.name in documented or item.default is item.empty
        ]
        for item in parameters:
            # The text of a module holds its path, and that of a sentinel its address.
            text = re.sub(r" (from '|at 0x).*>", ">", repr(item.default))
            default = "" if item.default is item.empty else f" = {text}"
            self[f"{name}({item.name})"] = item.kind.name.lower() + default
        named = [item for item in parameters if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)]
        self[f"{name} requires"] = [item.name for item in named if item.default is item.empty]
        self[f"{name} positionals in order"] = [item.name for item in named if item.kind != item.KEYWORD_ONLY]
        self[f"{name} keywords include"] = [item.name for item in named if item.kind == item.KEYWORD_ONLY]

    def exception(self, name, kind, exported):
        """Only the bases that a program can name in an `except` clause are described."""
        bases = [
            base for base in kind.__mro__[1:-1] if base.__module__ == "builtins" or base.__name__ in exported
        ]
        self[f"{name} bases include"] = sorted(base.__name__ for base in bases)

    def value(self, name, value, arguments=None, above=()):
        """Describe `value` at every depth. `arguments` gives those of the methods that need some."""
        kind = next((kind.__name__ for kind in _BUILT_IN if isinstance(value, kind)), None)
        kind = kind or ("callable" if callable(value) else "object")
        self[name] = " | ".join(sorted({kind, *self.get(name, kind).split(" | ")}))
        if type(value) in above:
            return
        if isinstance(value, enum.Enum):
            members = type(value).__members__.items()
            self[f"{name} members include"] = sorted(f"{key}={item.value}" for key, item in members)
            if isinstance(value, str):
                self[f"{name} prints as its value"] = str(value) == value.value
        if kind == "object" or hasattr(value, "_fields") or isinstance(value, enum.Enum):
            self._attributes(name, value, arguments, (*above, type(value)))
        elif isinstance(value, Mapping):
            for key, item in value.items():
                self.value(f"{name}.{'*' if _KEYED_BY_DATA.search(name) else key}", item, arguments, above)
        elif isinstance(value, (list, tuple)):
            for item in value:
                self.value(f"{name}[]", item, arguments, above)

    def _attributes(self, name, value, arguments, above):
        inherited = {
            key for base in type(value).__mro__ if base.__module__ == "builtins" for key in dir(base)
        }
        own = {key for key in dir(value) if not key.startswith("_")} - inherited
        if isinstance(value, enum.Enum):
            # What `dir` lists of an enum differs between Pythons.
            own = {key for key, item in vars(type(value)).items() if isinstance(item, property)}
        for key in sorted(own & self.documented):
            item = getattr(value, key)
            if not inspect.ismethod(item):
                self.value(f"{name}.{key}", item, arguments, above)
                continue
            if f"{name}.{key} requires" not in self:
                self.function(f"{name}.{key}", item, self.documented)
            required = self[f"{name}.{key} requires"]
            if not required or key in (arguments or {}):
                result = item(*arguments[key](value)) if required else item()
                self.value(f"{name}.{key}()", result, arguments, above)

    def parser(self, name, parser):
        required = []
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                self[f"{name} commands include"] = sorted(action.choices)
                continue
            arity = f"takes {1 if action.nargs is None else action.nargs}"
            if action.option_strings and action.required:
                required.append(action.option_strings[0])
            for flag in action.option_strings:
                repeats = ", repeats" if isinstance(action, argparse._AppendAction) else ""
                is_plain = isinstance(action.default, (str, int, float, os.PathLike))
                has_default = is_plain and action.default not in (False, argparse.SUPPRESS)
                default = f", default {action.default}" if has_default else ""
                self[f"{name} {flag}"] = arity + repeats + default
                if action.choices:
                    self[f"{name} {flag} choices include"] = sorted(action.choices)
                elif action.nargs != 0:
                    self[f"{name} {flag} takes any value"] = True
        self[f"{name} required flags"] = required
