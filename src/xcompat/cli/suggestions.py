"""Suggests the next word of a command line for shell completion, by inspecting the parsers."""

from __future__ import annotations

import argparse
import re
import shlex
from typing import Dict

from xcompat.cli.options import Parser
from xcompat.cli.parsers import COMMANDS, command_parser, top_parser
from xcompat.config import load_config
from xcompat.evidence import load_evidence
from xcompat.evidence.basis import known_targets

Suggestions = Dict[str, str]
"""Each word with what it means, where that is known."""

_MODIFIERS = ("trusted", "cuda", "mps", "lite")
# Only plain words are suggested: the shell expands what it inserts, and a user's payload can have any name.
_PLAIN = re.compile(r"[\w.+-]+")


def suggest(line: str) -> tuple[str, Suggestions]:
    """Return the last, unfinished word of `line`, and the whole words that can replace it."""
    *words, typed = _split(line)[1:] or [""]
    parser = command_parser(words.pop(0)) if words and words[0] in COMMANDS else top_parser()
    assert isinstance(parser, Parser)
    parser, expected = _position(parser, words)
    flags = _flags(parser)
    flag, equals, _ = typed.partition("=")
    if expected and expected.nargs == argparse.REMAINDER:
        return typed, {}
    if typed.startswith("-") and not equals:
        found = {name: item.help or "" for name, item in flags.items() if item.help != argparse.SUPPRESS}
    else:
        action, start = (flags[flag], f"{flag}=") if flag in flags else (expected, "")
        # Only the last item of a list is completed.
        start = typed[: max(len(start), typed.rfind(",") + 1)]
        values = _values(action, typed[len(start) :]) if action else {}
        found = {start + word: meaning for word, meaning in values.items() if _PLAIN.fullmatch(word)}
    return typed, {word: meaning for word, meaning in found.items() if word.startswith(typed)}


def _split(line: str) -> list[str]:
    """Split `line` as a shell does. The last word is empty after a space, and its quote may be open."""
    for quote in ("", "'", '"'):
        try:
            *words, last = shlex.split(f"{line}\0{quote}")
        except ValueError:
            continue
        return [*words, last[:-1]]
    return []


def _flags(parser: Parser) -> dict[str, argparse.Action]:
    return {flag: action for action in parser.arguments for flag in action.option_strings}


def _position(parser: Parser, words: list[str]) -> tuple[Parser, argparse.Action | None]:
    """Return the innermost parser after `words`, and the argument that the next word is for."""
    positionals = [action for action in parser.arguments if not action.option_strings]
    option = None
    for index, word in enumerate(words):
        if positionals and positionals[0].nargs == argparse.REMAINDER:
            break
        if option:
            option = None
        elif word.startswith("-"):
            named = _flags(parser).get(word)
            option = named if named and named.nargs != 0 else None
        elif positionals and isinstance(positionals[0].choices, dict):
            inner = positionals[0].choices.get(word)
            return _position(inner, words[index + 1 :]) if inner else (parser, None)
        elif positionals and positionals[0].nargs not in ("*", "+"):
            positionals.pop(0)
    return parser, option or next(iter(positionals), None)


def _values(action: argparse.Action, typed: str) -> Suggestions:
    if isinstance(action.choices, dict):
        return {name: inner.description or COMMANDS[name] for name, inner in action.choices.items()}
    if action.choices:
        return dict.fromkeys(action.choices, "")
    if action.dest in ("targets", "writer"):
        return _targets(typed)
    if action.dest in ("envs", "names", "name", "payloads", "settings", "format"):
        return _lab_values(action.dest)
    return {}


def _targets(typed: str) -> Suggestions:
    name, plus, _ = typed.rpartition("+")
    if plus:
        return {f"{name}+{modifier}": "" for modifier in _MODIFIERS}
    targets = known_targets(load_evidence(load_config().evidence))
    return dict.fromkeys([*(target.environment for target in targets), "x86-latest", "local"], "")


def _lab_values(kind: str) -> Suggestions:
    if kind == "format":
        from xcompat.cli.lab.report import FORMAT_NAMES

        return dict.fromkeys(FORMAT_NAMES, "")
    if kind not in ("payloads", "settings"):
        from xcompat.lab.environments import load_catalog

        return dict.fromkeys([*load_catalog(load_config()), *([] if kind == "name" else ["all"])], "")
    from xcompat.lab.matrix.suite import load_suite

    suite = load_suite(load_config())
    if kind == "settings":
        return dict.fromkeys(suite.settings, "")
    families = {payload.family: "a family" for payload in suite.payloads.values()}
    return {**families, **{name: payload.description for name, payload in suite.payloads.items()}}
