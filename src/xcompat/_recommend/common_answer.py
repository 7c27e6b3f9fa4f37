"""Gives `recommend`'s answer from the facts that some targets have in common, without their names.

In its texts, `TARGETS` stands for the targets, `UNTRUSTING` for those that must start to pass
`weights_only=False`, and `NUMBER` for the number of a group.
"""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from xcompat._recommend import screen
from xcompat._recommend.pairs import EXPORT, PICKLE, Fact, Kind, Way
from xcompat.advice import remedies
from xcompat.advice.cells import choose_way
from xcompat.advice.remedies import ANY_TARGETS
from xcompat.targets.names import sort_key

_UNTRUSTING = "UNTRUSTING"


class Step(NamedTuple):
    """A sentence, and the lines to paste after it."""

    text: str
    calls: tuple[str, ...] = ()
    trust_for: Fact | None = None
    """The targets that lack this fact are the untrusting ones, and are `+trusted` in the calls."""
    is_for_groups: bool = False
    """Whether the calls are the `group_call` of each group of targets that can share a file."""


class CommonAnswer(NamedTuple):
    steps: tuple[Step, ...]
    family: str
    """Whether the answer is about pickles or about TorchScript."""
    container: str
    """What torch alone should write, or "" if no way is advised."""
    can_save: bool
    group_call: str
    """How to write the file of these targets as one of several. It is "" if they cannot share a file."""
    closing: str


def common_answer(facts: frozenset[Fact]) -> CommonAnswer:
    """Advise the targets that have just `facts` in common."""
    is_scripted = Fact(Kind.HAS_TORCH_LOAD) not in facts
    steps, way, can_save = _exporting(facts) if is_scripted else _saving(facts)
    can_share = _subjects(facts, Kind.LOADS_EXPORTS_OF if is_scripted else Kind.LOADS_LAYOUT)
    group_call = screen.group_call(ANY_TARGETS, "NUMBER", is_scripted) if can_share else ""
    closing = screen.SAFETENSORS if Fact(Kind.LOADS_SAFETENSORS) in facts else ""
    family = EXPORT.container if is_scripted else PICKLE
    return CommonAnswer(tuple(steps), family, way.container if way else "", can_save, group_call, closing)


def _subjects(facts: frozenset[Fact], kind: Kind, with_trust: bool = False) -> list[Any]:
    return sorted(fact.subject for fact in facts if fact.kind is kind and fact.with_trust == with_trust)


def _torch_ways(facts: frozenset[Fact], kind: Kind, with_trust: bool = False) -> list[Way]:
    return [way for way in _subjects(facts, kind, with_trust) if way != EXPORT]


def _exporting(facts: frozenset[Fact]) -> tuple[list[Step], Way | None, bool]:
    is_lite = Fact(Kind.HAS_FULL_INTERPRETER) not in facts
    if Fact(Kind.WORKS, EXPORT) in facts:
        return (
            [Step(f"{screen.ONLY_TORCHSCRIPT} Export the model:", (remedies.export_call(is_lite),))],
            EXPORT,
            True,
        )
    if Fact(Kind.NOT_RULED_OUT, EXPORT) in facts:
        return [Step(screen.NOT_KNOWN)], None, False
    exporters = sorted(_subjects(facts, Kind.LOADS_EXPORTS_OF), key=sort_key)
    if not exporters:
        return _ways_out(facts), None, False
    fixes = [Step(*screen.export_fix(exporters, is_lite))]
    if Fact(Kind.LOADS_ONCE_LOWERED) in facts:
        fixes.append(Step(*screen.lower_fix(ANY_TARGETS, is_lite)))
    return [Step(f"No file from this writer loads on {ANY_TARGETS}."), *_as_options(fixes)], None, False


def _saving(facts: frozenset[Fact]) -> tuple[list[Step], Way | None, bool]:
    working, is_open = _torch_ways(facts, Kind.WORKS), _torch_ways(facts, Kind.NOT_RULED_OUT)
    best = (_subjects(facts, kind) for kind in (Kind.LEAST_HARM, Kind.FEWEST_SILENT_FAILURES))
    way = choose_way(working, *best) if working else None
    steps = []
    has_layout = working or _subjects(facts, Kind.LOADS_LAYOUT)
    if has_layout and Fact(Kind.RUNS_XCOMPAT) in facts and Fact(Kind.FLAWLESS, way) not in facts:
        steps.append(Step(screen.BEST, (remedies.xcompat_save_call(ANY_TARGETS),)))
        if Fact(Kind.TAKES_ADAMW) not in facts:
            steps.append(Step(screen.NEEDS_OPTIMIZER))
    if way:
        steps.append(Step(f"{screen.torch_title(bool(steps))}:", (way.call,)))
        if way.warning:
            steps.append(Step(f"Note that {way.warning}."))
    elif not steps:
        return [Step(screen.NOT_KNOWN)] if is_open else _ways_out(facts), None, False
    elif is_open:
        steps.append(Step(f"{screen.NO_TORCH_SETTING} is known to work."))
    else:
        trusted = _torch_ways(facts, Kind.WORKS, with_trust=True)
        steps.append(Step(f"{screen.NO_TORCH_SETTING} works."))
        if trusted:
            text, _ = screen.trust_fix(_UNTRUSTING, ANY_TARGETS)
            steps += _as_options([Step(text, trust_for=Fact(Kind.WORKS, trusted[0]))])
    return steps, way, True


def _ways_out(facts: frozenset[Fact]) -> list[Step]:
    fixes = []
    if Fact(Kind.RUNS_XCOMPAT) in facts:
        for layout in _subjects(facts, Kind.LOADS_LAYOUT, with_trust=True)[:1]:
            fixes.append(Step(*screen.trust_fix(_UNTRUSTING, ANY_TARGETS), Fact(Kind.LOADS_LAYOUT, layout)))
        fixes.append(Step(screen.GROUPS, is_for_groups=True))
    return [Step(f"No one file loads on {ANY_TARGETS}."), *_as_options(fixes)]


def _as_options(fixes: list[Step]) -> Iterator[Step]:
    for index, step in enumerate(fixes):
        yield step._replace(text=f"{'Or' if index else 'Fix'}: {step.text}.")
