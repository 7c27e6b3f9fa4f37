"""The text of a recommendation. It fits one screen, because each part has a limit on its lines."""

from __future__ import annotations

import textwrap
from typing import Callable, Iterable, Iterator, NamedTuple, Sequence, Tuple

from xcompat._recommend.recommendation import Loss, Recommendation
from xcompat._recommend.topics import by_topic, phrase
from xcompat._util.shell import command_line
from xcompat.advice import remedies
from xcompat.errors import Exit
from xcompat.evidence.schema import Outcome
from xcompat.targets.names import dotted
from xcompat.targets.runs import as_ranges, in_words

MAX_LINES = 24
WIDTH = 100
BEST = "Best: let xcompat write the file. It repairs what torch.save cannot, and warns of the rest."
NEEDS_OPTIMIZER = 'It refuses the state of AdamW unless you also pass optimizer="AdamW".'
NO_TORCH_SETTING = "With torch alone, no setting"
NOT_KNOWN = "No way to save is known to work on these targets."
ONLY_TORCHSCRIPT = "Only TorchScript works here."
SAFETENSORS = "For weights alone, safetensors works there too, and cannot run code."
GROUPS = "write one file for each group of targets"
VERBS = {
    Outcome.WRONG: "loads with WRONG VALUES",
    Outcome.FLAKY: "works only by luck",
    Outcome.CRASH: "crashes",
    Outcome.UNUSABLE: "fails in use",
    Outcome.ERROR: "is refused",
    Outcome.UNWRITABLE: "cannot be written",
    Outcome.UNMEASURED: "is not known to work",
}
_FILES = {"zip": "a zip file", "legacy": "a legacy file", "torchscript": "TorchScript", "lite": "bytecode"}
_MOST_GROUPS = 5
_LABEL_WIDTH = 15
_JOINER = "\xa0"

WayOut = Tuple[str, Tuple[str, ...]]
"""An instruction, and its lines to paste."""


def screen(answer: Recommendation) -> str:
    """Render the answer in at most `MAX_LINES` lines, with the best way first."""
    if answer.save_call:
        parts = [_with_xcompat(answer), _exported(answer) if answer.exports else _with_torch(answer)]
    elif answer.xcompat_call:
        parts = [_with_xcompat(answer), _why_not(NO_TORCH_SETTING, answer)]
    elif answer.exit_code is Exit.FAILS:
        parts = [_ways_out(answer), _why_not("No setting", answer)]
    else:
        parts = [_unknown(answer)]
    blocks = list(filter(None, map("\n".join, parts)))
    room = MAX_LINES - sum(len(block.splitlines()) + 1 for block in blocks)
    blocks += filter(None, ["\n".join(_closing(answer, room))])
    folders = "\n".join(answer.pretrained.lines()) if answer.pretrained else ""
    with_folders = "\n\n".join(filter(None, (*blocks[:-1], folders, blocks[-1])))
    # `--all` always has the advice on model folders.
    return with_folders if len(with_folders.splitlines()) <= MAX_LINES else "\n\n".join(blocks)


def _with_xcompat(answer: Recommendation) -> Iterator[str]:
    if not _is_xcompat_better(answer):
        return
    yield BEST
    yield f"  {answer.xcompat_call}"
    if answer.save_call:
        carried = _namer(answer)(lambda loss: loss.fixed_by_save and not _is_writers_error(loss))
        yield from _row("Also carries", carried, 1)
    if answer.needs_optimizer:
        yield f"  {NEEDS_OPTIMIZER}"


def _is_xcompat_better(answer: Recommendation) -> bool:
    return bool(answer.xcompat_call and (not answer.save_call or shown_losses(answer)))


def torch_title(is_second_best: bool) -> str:
    """Introduce the call of `torch.save`."""
    return "With torch alone" if is_second_best else "Save with torch alone"


def _with_torch(answer: Recommendation) -> Iterator[str]:
    title = torch_title(_is_xcompat_better(answer))
    versions = dict.fromkeys(
        dotted(answer.writers[name].target.version) for name in answer.writers_without_flag
    )
    yield f"{title} (on torch {', '.join(versions)}, leave the flag out):" if versions else f"{title}:"
    yield f"  {answer.save_call}"
    yield from _rows(answer)
    if answer.warning:
        yield from _wrapped(f"Note that {answer.warning}.", 1, "  ")


def _exported(answer: Recommendation) -> Iterator[str]:
    yield from _wrapped(f"{ONLY_TORCHSCRIPT} Export the model on {in_words(answer.writers)}:", 2)
    yield f"  {answer.save_call}"
    yield from _rows(answer)


class Row(NamedTuple):
    """One line of the table of what works."""

    label: str
    items: list[str]
    lines: int
    """The most lines that it may take on the screen."""
    lead: str = ""


def rows(answer: Recommendation) -> list[Row]:
    """Say in users' words what is safe, what fails, and what loads with wrong values."""

    def fails(loss: Loss) -> bool:
        is_loud = loss.outcome.fails and loss.outcome is not Outcome.WRONG
        return is_loud and not loss.needs_trust and not _is_writers_error(loss)

    def fails_on_writer_only(loss: Loss) -> bool:
        return _is_writers_error(loss) and loss.payload in answer.safe

    losses = (loss for loss in answer.losses if _is_asked(loss, answer) and not _is_writers_error(loss))
    at_risk = by_topic(loss.payload for loss in losses)
    failing = {loss.payload for loss in shown_losses(answer) if loss.outcome.fails}
    named = _namer(answer)
    return [
        Row("Safe for", [topic for topic in by_topic(answer.safe) if topic not in at_risk], 2),
        Row("Fails for", named(fails), 2),
        Row("WRONG VALUES", named(lambda loss: loss.outcome is Outcome.WRONG), 2, "for "),
        Row("Needs trust", named(lambda loss: loss.needs_trust), 1, "(weights_only=False) for "),
        Row("Unknown for", named(lambda loss: loss.payload not in failing), 1),
        Row("The writer", named(fails_on_writer_only), 1, "itself cannot read back "),
    ]


def _rows(answer: Recommendation) -> Iterator[str]:
    for row in rows(answer):
        yield from _row(*row)


def _is_writers_error(loss: Loss) -> bool:
    """Whether only the writer fails to read its file back. Wrong values matter wherever they appear."""
    return not loss.targets and loss.outcome is not Outcome.WRONG


def _is_asked(loss: Loss, answer: Recommendation) -> bool:
    """Whether a loss is about the advised way to save. TorchScript has nothing to do with `torch.save`."""
    return answer.exports or loss.setting != "torchscript"


def shown_losses(answer: Recommendation) -> list[Loss]:
    """Return the losses that the advised way to save has on the likely writers."""
    writers = set(answer.likely_writers)
    return [
        loss for loss in answer.losses if _is_asked(loss, answer) and not writers.isdisjoint(loss.writers)
    ]


def _namer(answer: Recommendation) -> Callable[[Callable[[Loss], bool]], list[str]]:
    """Return a function that names the topics of the shown losses that fit a condition."""
    totals = by_topic([*answer.safe, *(loss.payload for loss in answer.losses)])
    shown = shown_losses(answer)

    def named(fits: Callable[[Loss], bool]) -> list[str]:
        found = by_topic(loss.payload for loss in shown if fits(loss))
        return [phrase(topic, payloads, len(totals[topic])) for topic, payloads in found.items()]

    return named


def _row(label: str, items: Sequence[str], lines: int, lead: str = "") -> list[str]:
    """List as many of `items` as fit in `lines` lines, and count the rest."""
    wrapper = textwrap.TextWrapper(WIDTH, f"  {label}".ljust(_LABEL_WIDTH), " " * _LABEL_WIDTH)
    for count in range(len(items), 0, -1):
        shown = [*items[:count], f"and {len(items) - count} more"] if count < len(items) else items
        # A line ends between two items, and never inside one.
        wrapped = wrapper.wrap(lead + ", ".join(item.replace(" ", _JOINER) for item in shown))
        if len(wrapped) <= lines or count == 1:
            return [line.replace(_JOINER, " ") for line in wrapped[:lines]]
    return []


def _ways_out(answer: Recommendation) -> Iterator[str]:
    ways = list(ways_out(answer))
    subject = "file from this writer" if answer.export_writers else "one file"
    yield f"No {subject} loads on {'all these targets' if len(answer.targets) > 1 else 'this target'}."
    for index, (instruction, calls) in enumerate(ways):
        yield from _wrapped(f"{' or:' if index else 'fix:'} {instruction}", 2)
        yield from (f"       {call}" for call in calls)


def ways_out(answer: Recommendation) -> Iterator[WayOut]:
    """Yield each thing to do when no one file serves all targets."""
    names, found = list(answer.targets), answer.xcompat_alternatives
    if answer.export_writers:
        yield export_fix(answer.export_writers, answer.is_lite)
    if answer.can_lower:
        yield lower_fix(_as_argument(names), answer.is_lite)
    if found.with_trust:
        changed = in_words(old for old, new in zip(names, found.with_trust) if old != new)
        yield trust_fix(changed, as_ranges(found.with_trust))
    if found.groups:
        groups = found.groups[:_MOST_GROUPS]
        left = [name for name in names if not any(name in group for group in groups)]
        calls = tuple(
            group_call(as_ranges(group), str(number), any(name in answer.script_targets for name in group))
            for number, group in enumerate(groups, 1)
        )
        yield f"{GROUPS}, leaving out {in_words(left)}" if left else GROUPS, calls


def export_fix(writers: Iterable[str], is_lite: bool) -> WayOut:
    """Advise to export on other builds."""
    return f"export the model on {in_words(writers)}", (remedies.export_call(is_lite),)


def lower_fix(targets: str, is_lite: bool) -> WayOut:
    """Advise to make TorchScript older with `convert`."""
    command = remedies.CONVERT.replace(remedies.ANY_TARGETS, targets)
    return "export it here, and lower the file", (f"{command} --lower-bytecode" if is_lite else command,)


def trust_fix(untrusting: str, targets: str) -> WayOut:
    """Advise to pass `weights_only=False` on `untrusting`, which are `+trusted` in `targets`."""
    return f"on {untrusting}, {remedies.TRUST}", (remedies.xcompat_save_call(targets),)


def group_call(targets: str, number: str, is_scripted: bool) -> str:
    """Return the line for one group of targets that share a file."""
    if is_scripted:
        return f"xcompat recommend --targets {command_line([targets])}"
    return remedies.xcompat_save_call(targets, f"path{number}")


def _why_not(subject: str, answer: Recommendation) -> Iterator[str]:
    verb = "works" if answer.exit_code is Exit.FAILS else "is known to work"
    yield from _wrapped(f"{subject} {verb} for files saved on {in_words(answer.writers)}:", 1)
    yield from _obstacles(answer)
    if answer.xcompat_call and answer.alternatives.with_trust:
        yield from _wrapped(f"fix: {answer.alternatives.fixes(list(answer.targets))[0]}", 2, "  ")


def _obstacles(answer: Recommendation) -> Iterator[str]:
    """Say what rules out each container. The essential payloads mostly fail together, so they are merged."""
    targets: dict[tuple[str, Outcome], set[str]] = {}
    for loss in answer.losses:
        if loss.outcome.fails or answer.exit_code is not Exit.FAILS or answer.exports:
            targets.setdefault((loss.setting, loss.outcome), set()).update(loss.targets)
    for (setting, outcome), names in list(targets.items())[:4]:
        where = f"on {_in_order(names, answer)}"
        if outcome is Outcome.UNWRITABLE:
            writers = {name for loss in answer.losses if loss.outcome is outcome for name in loss.writers}
            where = f"on {in_words(name for name in answer.writers if name in writers)}"
        yield from _wrapped(f"{obstacle(setting, outcome)} {where}", 1, "  ")


def obstacle(setting: str, outcome: Outcome) -> str:
    """Say what becomes of a file, as in `a zip file is refused`."""
    return f"{_FILES.get(setting, setting)} {VERBS[outcome]}"


def _unknown(answer: Recommendation) -> Iterator[str]:
    yield NOT_KNOWN
    yield from _obstacles(answer)
    bases = (*answer.targets.values(), *answer.writers.values())
    usual = "measure what is missing with `xcompat matrix`, and pass the result with --evidence"
    yield from _wrapped(f"fix: {next((basis.fix for basis in bases if basis.fix), usual)}", 2)


def _closing(answer: Recommendation, room: int) -> list[str]:
    """Say how to load, and on what the answer rests. The latter is shortened to fit `room` lines in all."""
    bases = {**answer.writers, **answer.targets}
    unknown = [name for name, basis in bases.items() if not basis.kind]
    first, last = [], []
    if unknown:
        first += _wrapped(f"NOT KNOWN for {in_words(unknown)}: {bases[unknown[0]].why}.", 1)
    if answer.open_ranges:
        last += _wrapped(f"note: {'; '.join(item.message for item in answer.open_ranges)}", 1)
    if answer.save_call or answer.xcompat_call:
        first += _wrapped(_loading(answer), 2)
        command = remedies.CHECK.replace(remedies.ANY_TARGETS, _as_argument(answer.targets))
        last.append(f"--all says more. To test a file of your own: {command}")
    sentences = list(grounds(answer))
    if answer.safetensors:
        sentences.append(SAFETENSORS)
    lines = min(3, max(1, room - len(first) - len(last)))
    return [*first, *_wrapped(" ".join(sentences), lines), *last]


def _loading(answer: Recommendation) -> str:
    by_call: dict[str, list[str]] = {}
    for name, basis in answer.targets.items():
        if basis.kind:
            by_call.setdefault(answer.loader(name), []).append(name)
    if len(by_call) == 1:
        return f"Load with {next(iter(by_call))}."
    return f"Load with {'; '.join(f'{call} on {in_words(names)}' for call, names in by_call.items())}."


def grounds(answer: Recommendation) -> Iterator[str]:
    """Say what was measured and what is inferred, with the weaker grounds first."""
    bases = {**answer.targets, **(answer.writers if answer.is_writer_named else {})}
    inferred = [name for name, basis in bases.items() if basis.kind == "inferred"]
    if inferred:
        assumptions = dict.fromkeys(text for name in inferred for text in bases[name].assumptions)
        assuming = f", assuming that {' and that '.join(assumptions)}" if assumptions else ""
        yield f"{in_words(inferred)} {'are' if len(inferred) > 1 else 'is'} inferred{assuming}."
    pairs = answer.inferred_pairs
    if len(pairs) == 1:
        yield f"From {pairs[0][0]} to {pairs[0][1]} was not measured: it is inferred from x86."
    elif pairs:
        yield f"{len(pairs)} pairs of writer and target were not measured: they are inferred from x86."
    measured = [name for name, basis in answer.targets.items() if basis.kind == "measured"]
    if measured and not pairs:
        yield f"{in_words(measured)} {'were' if len(measured) > 1 else 'was'} measured."


def _in_order(names: Iterable[str], answer: Recommendation) -> str:
    chosen = set(names)
    return in_words(name for name in answer.targets if name in chosen)


def _as_argument(names: Iterable[str]) -> str:
    return command_line([as_ranges(names)])


def _wrapped(text: str, lines: int, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        max_lines=lines,
        placeholder=" ... (see --all)",
        break_on_hyphens=False,
    )
