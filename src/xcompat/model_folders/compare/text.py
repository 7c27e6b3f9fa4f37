"""Compares a tokenizer's ids and its chat templates."""

from __future__ import annotations

import itertools
from typing import Any, Iterator

from xcompat.engine.findings import Severity
from xcompat.model_folders.compare.pair import Pair, outcomes, shown
from xcompat.model_folders.problems import Problem
from xcompat.reason_codes import ReasonCode


def text_problems(pair: Pair) -> Iterator[Problem]:
    """Report the first text with other ids, and the first conversation that is rendered otherwise."""
    for label, expected, outcome in outcomes(pair, "tokens"):
        if "error" in outcome:
            message = f"{pair.reader} loads {pair.subject}, but cannot encode {label}: {outcome['error']}"
            yield pair.problem(ReasonCode.LIBRARY_ERROR, message)
            break
        if outcome["value"] != expected and expected is not None:
            message = f"{pair.subject} gives other ids for {label}: {_both(outcome['value'], expected, pair)}"
            yield pair.problem(ReasonCode.OTHER_TOKENS, message)
            break
    else:
        yield from _decoding_problems(pair)
    yield from _template_problems(pair)


def _decoding_problems(pair: Pair) -> Iterator[Problem]:
    """Versions disagree on whether to tidy the spaces before punctuation. That is only a note."""
    found = []
    for _, expected, outcome in outcomes(pair, "decoded"):
        actual = str(outcome.get("value", outcome.get("error")))
        if actual != expected:
            is_spacing = "".join(actual.split()) == "".join(expected.split())
            message = f"{pair.subject} decodes the same ids otherwise: {_both(actual, expected, pair)}"
            severity = Severity.NOTE if is_spacing else Severity.FAILS
            found.append(pair.problem(ReasonCode.OTHER_TOKENS, message, severity))
    yield from sorted(found, key=lambda problem: problem.severity is Severity.NOTE)[:1]


def _template_problems(pair: Pair) -> Iterator[Problem]:
    expected, actual = pair.writer.get("templates", {}), pair.target.get("templates", {})
    chats = outcomes(pair, "chats")
    if "templates" not in pair.target:
        if expected:
            message = f"{pair.reader} has no chat templates, so prompts must be written out there"
            yield pair.problem(ReasonCode.CHAT_TEMPLATE, message, Severity.NOTE)
        return
    for name, text in expected.items():
        if name not in actual:
            which = "the chat template" if name == "default" else f"the chat template {shown(name)}"
            yield pair.problem(ReasonCode.CHAT_TEMPLATE, f"{pair.reader} does not find {which}", value=text)
            return
        if actual[name] != text and not chats:
            message = f"{pair.reader} loads another chat template: {_both(actual[name], text, pair)}"
            yield pair.problem(ReasonCode.CHAT_TEMPLATE, message, value=text)
            return
    for label, text, outcome in chats:
        if "error" in outcome:
            yield pair.problem(
                ReasonCode.CHAT_TEMPLATE, f"{pair.reader} cannot render {label}: {outcome['error']}"
            )
            return
        if outcome["value"] != text:
            message = f"the chat template renders {label} otherwise: {_both(outcome['value'], text, pair)}"
            yield pair.problem(ReasonCode.CHAT_TEMPLATE, message)
            return
    if not pair.writer and pair.target.get("has_template_file") and not actual:
        yield pair.problem(
            ReasonCode.CHAT_TEMPLATE, f"{pair.reader} does not find the chat template", Severity.FAILS
        )


def _both(actual: Any, expected: Any, pair: Pair) -> str:
    """Show two values from just before the place where they part."""
    if isinstance(actual, (list, str)) and type(actual) is type(expected):
        same = itertools.takewhile(lambda both: both[0] == both[1], zip(actual, expected))
        start = max(0, sum(1 for _ in same) - (2 if isinstance(actual, list) else 10))
        length = 6 if isinstance(actual, list) else 40
        actual, expected = actual[start : start + length], expected[start : start + length]
    return f"{shown(actual)} with {pair.reader}, and {shown(expected)} with {pair.author}"
