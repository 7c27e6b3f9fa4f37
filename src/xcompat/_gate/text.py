"""Prints the result of `check`: the verdicts, each cause once, and the command that repairs them."""

from __future__ import annotations

import itertools
import re
import textwrap
from typing import TYPE_CHECKING, Iterable, Iterator, Mapping, NamedTuple, Sequence

from xcompat._check.results import ABSENT, NOT_READ, ORDINARY_SKIPS, FileResult, Skipped
from xcompat._util.text import counted, inline, one_line
from xcompat.engine.findings import Answer, Severity
from xcompat.results import Reason, Verdict
from xcompat.targets.runs import in_words, is_next

if TYPE_CHECKING:
    from xcompat._gate.fixes import Fix, Repair
    from xcompat.targets.selection import OpenRange

_WIDTH = 200
# Without --verbose, the output stops at these.
_MOST_CAUSES = 10
_MOST_OF_A_CODE = 3
_MOST_ROWS = 12
_USUAL_LOADERS = (None, "torch.load", "torch.jit.load")
_UNSEEN = {ABSENT: "{} {} no checksum", NOT_READ: "the CRCs were not verified (--quick) in {}"}


class _Cause(NamedTuple):
    reason: Reason
    files: dict[str, None]
    targets: set[str]


def render(
    files: Sequence[FileResult],
    notes: Iterable[str],
    summary: str,
    repairs: Mapping[str, Repair],
    verbose: bool,
) -> str:
    """Format the whole answer."""
    is_one = len(files) == 1
    if is_one:
        lines = [f"{printable_path(files[0].path)}  {line}" for line in _headlines(files[0])]
    else:
        lines = [*_table(files, verbose), ""]
    notes = [*_causes(files, verbose), *_assumptions(files, verbose), *notes]
    lines += (part for line in notes for part in _wrapped("  " * is_one + line))
    for source, repair in repairs.items():
        lines += ("  " * is_one + line for line in _fix_lines(repair.fixes, [*files[0].targets], source))
    hidden = {
        text for verdict in _verdicts(files) for text in verdict.assumptions if not _is_shown(text, verdict)
    }
    last = [summary] * bool(summary)
    last += ["* inferred"] * (not is_one and any(item.evidence == "inferred" for item in _verdicts(files)))
    last += [f"{counted(len(hidden), 'assumption')}: --verbose lists them"] * (bool(hidden) and not verbose)
    return "\n".join([*lines, *(["  " * is_one + ".  ".join(last)] if last else [])])


def headline(file: FileResult, names: Sequence[str], verdict: Verdict) -> str:
    """Format a verdict in one line, such as `fails on x86-1.3 (measured)`."""
    basis = (
        f" (inferred from {', '.join(verdict.rests_on)})" if verdict.basis == "inferred" else " (measured)"
    )
    basis *= file.kind is not None and verdict.basis is not None
    loader = f", with {file.loader}" * (file.loader not in _USUAL_LOADERS)
    condition = ", if what you provide is there" * _is_conditional(verdict)
    return f"{verdict.verdict} on {inline(in_words(names))}{basis}{loader}{condition}"


def details(file: FileResult, name: str, fixes: Sequence[Fix]) -> Iterator[str]:
    """Format all that is known of one file on one target."""
    alone = [file._replace(targets={name: file.targets[name]})]
    yield from _causes(alone, verbose=True)
    yield from _assumptions(alone, verbose=True)
    for fix in fixes if file.targets[name].obstacles else ():
        yield from _fix_lines([fix], fix.targets, "") if name in fix.targets else ()


def _fix_lines(fixes: Sequence[Fix], targets: Sequence[str], source: str) -> Iterator[str]:
    for fix in fixes:
        only = f" for {inline(in_words(fix.targets))}" * (len(fix.targets) < len(targets))
        yield f"fix{only}: {fix.command}"
        remarks = [f"with a loss: {one_line('; '.join(fix.losses), 150)}"] * bool(fix.losses)
        yield from (
            f"     {text}" for text in remarks + ["what is unknown then remains"] * (not fix.is_complete)
        )
    if not fixes:
        yield f"convert cannot repair all of {printable_path(source)}; `xcompat convert --dry-run` says why"


def printable_path(path: str) -> str:
    """Escape a path. GitHub Actions would read a line that starts with `::` as a command."""
    return inline(f"./{path}" if path.startswith("::") else path)


def _verdicts(files: Sequence[FileResult]) -> Iterator[Verdict]:
    return (verdict for file in files for verdict in file.targets.values())


def _is_shown(assumption: str, verdict: Verdict) -> bool:
    return assumption in verdict.conditions and verdict.verdict is Answer.OK


def _is_conditional(verdict: Verdict) -> bool:
    return any(_is_shown(text, verdict) for text in verdict.assumptions)


def _headlines(file: FileResult) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for name, verdict in file.targets.items():
        groups.setdefault(headline(file, [], verdict), []).append(name)
    return (headline(file, names, file.targets[names[0]]) for names in groups.values())


def _table(files: Sequence[FileResult], verbose: bool) -> Iterator[str]:
    """Neighbours with the same verdicts share a column or, in a long table, a row."""

    def column(name: str) -> list[str]:
        verdicts = [file.targets[name] for file in files]
        mark = "*" * any(item.evidence == "inferred" for item in verdicts)
        return [mark, *(str(item.verdict) + " if" * _is_conditional(item) for item in verdicts)]

    by_target = {name: column(name) for name in files[0].targets}
    groups: list[list[str]] = []
    for name in files[0].targets:
        is_alike = groups and is_next(groups[-1][-1], name) and by_target[groups[-1][-1]] == by_target[name]
        groups[-1].append(name) if is_alike else groups.append([name])
    columns = [by_target[names[0]] for names in groups]
    rows = [["", *(inline(in_words(names)) + cells[0] for names, cells in zip(groups, columns)), ""]]
    loaders = ["" if file.loader in _USUAL_LOADERS else f"with {file.loader}" for file in files]
    each = zip(files, zip(*(cells[1:] for cells in columns), loaders))
    for cells, alike in itertools.groupby(each, lambda pair: pair[1]):
        names = [printable_path(file.path) for file, _ in alike]
        is_long = len(files) > _MOST_ROWS and len(names) > 2 and not verbose
        rows += ([name, *cells] for name in ([_and_more(names, 1)] if is_long else names))
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _causes(files: Sequence[FileResult], verbose: bool) -> Iterator[str]:
    """Reasons that differ only in the versions that they name are one cause."""
    found: dict[object, _Cause] = {}
    for file in files:
        for name, verdict in file.targets.items():
            for reason in verdict.reasons:
                words = reason.message if verbose else re.sub(r"[0-9]+(?:\.[0-9]+)+", "", reason.message)
                cause = found.setdefault((reason.code, reason.severity, words), _Cause(reason, {}, set()))
                cause.files[file.path] = None
                cause.targets.add(name)
    shown = sorted(found.values(), key=lambda cause: list(Severity).index(cause.reason.severity))
    if not verbose:
        counters = {cause.reason.code: itertools.count(1) for cause in shown}
        shown = [cause for cause in shown if next(counters[cause.reason.code]) <= _MOST_OF_A_CODE][
            :_MOST_CAUSES
        ]
    width = max((len(cause.reason.code) for cause in shown), default=0)
    given, answers = set(), {verdict.verdict.value for verdict in _verdicts(files)}
    for cause in shown:
        reason = cause.reason
        yield f"{reason.code:<{width}}  {_sentence(cause, files, answers)}"
        if reason.fix and not reason.convertible and reason.fix not in given:
            given.add(reason.fix)
            yield f"{'':<{width}}  fix: {one_line(reason.fix)}"
    if len(found) > len(shown):
        yield f"and {counted(len(found) - len(shown), 'other cause')}: --verbose lists them"


def _sentence(cause: _Cause, files: Sequence[FileResult], answers: set[str]) -> str:
    reason, targets = cause.reason, files[0].targets
    is_obvious = answers <= {reason.severity.value, "ok"}
    where = [_and_more(map(printable_path, cause.files), 2)] * (len(files) > 1)
    if reason.place and len(cause.files) == 1:
        where.append(reason.place + f" and {reason.places - 1:,} more" * (reason.places > 1))
    if len(cause.targets) < len(targets):
        where.append(f"on {in_words(name for name in targets if name in cause.targets)}")
    label = f"({reason.severity}) " * (reason.severity is Severity.NOTE or not is_obvious)
    label *= reason.severity is not Severity.FAILS
    return one_line(f"{label}{' '.join(where)}{': ' * bool(where)}{reason.message}")


def _assumptions(files: Sequence[FileResult], verbose: bool) -> Iterator[str]:
    found: dict[str, dict[str, None]] = {}
    for file in files:
        for name, verdict in file.targets.items():
            for text in verdict.assumptions:
                if _is_shown(text, verdict):
                    found.setdefault(f"ok if {one_line(text)}", dict.fromkeys(file.targets))
                elif verbose:
                    found.setdefault(f"assumed: {one_line(text)}", {})[name] = None
    for line, names in found.items():
        yield line + f" (on {inline(in_words(names))})" * (len(names) < len(files[0].targets))


def notes_on(
    files: Sequence[FileResult], skipped: Sequence[Skipped], ranges: Sequence[OpenRange]
) -> Iterator[str]:
    for item in skipped:
        if item.code not in ORDINARY_SKIPS:
            yield f"{printable_path(item.path)}  skipped ({item.code})"
    for state, words in _UNSEEN.items():
        names = [printable_path(file.path) for file in files if file.checksum == state]
        if names:
            gap = words.format(_and_more(names, 2), "have" if names[1:] else "has")
            yield f"note: {gap}, so damage to tensors would go unseen"
    yield from (f"note: {item.message}" for item in ranges)


def _and_more(names: Iterable[str], most: int) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + f" and {len(listed) - most:,} more" * (len(listed) > most)


def _wrapped(line: str) -> list[str]:
    return [line] if len(line) <= _WIDTH else textwrap.wrap(line, _WIDTH, subsequent_indent="    ... ")
