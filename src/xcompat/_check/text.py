"""Prints the result of `check`: the verdicts, each cause once, and the command that repairs them."""

from __future__ import annotations

import itertools
import re
from typing import Callable, Iterable, Iterator, NamedTuple, Sequence

from xcompat._util.text import counted, inline, one_line
from xcompat.engine.findings import Answer, Severity
from xcompat.formats.folders import model_folders
from xcompat.formats.folders.release import Skipped
from xcompat.formats.io import paths
from xcompat.reason_codes import ReasonCode
from xcompat.results import ABSENT, NOT_READ, FileResult, Reason, Verdict
from xcompat.targets.runs import in_words, is_next
from xcompat.targets.selection import OpenRange

ORDINARY_SKIPS = (ReasonCode.UNRECOGNIZED, ReasonCode.EMPTY, ReasonCode.WEB_PAGE, ReasonCode.MISSING_FILE)
"""Files that were skipped with these codes are counted, but not listed."""

_WIDTH = 200
# Without --verbose, the output stops at these.
_MOST_CAUSES = 10
_MOST_OF_A_CODE = 3
_MOST_ROWS = 12
_WITH_VALUES = (ReasonCode.IGNORED_OPTION, ReasonCode.OTHER_OUTPUTS)
"""For a model folder, the numbers in these messages are its own, and are not only versions."""
_UNSEEN = "so damage to tensors would go unseen"
_USUAL_LOADERS = (None, "torch.load", "torch.jit.load")


class Fix(NamedTuple):
    """A command that is known to write its output, unless it is a template."""

    command: str
    targets: tuple[str, ...]
    losses: tuple[str, ...]
    is_complete: bool
    """Whether the output is `ok` on all those targets. If not, something stays `unknown`."""
    remark: str = ""
    """What the user must know before running it."""
    is_template: bool = False
    """Whether the user must fill in a word, which the remark explains."""


class Repair(NamedTuple):
    """The commands for one file or folder. There is none if `convert` cannot repair it."""

    source: str
    files: frozenset[str]
    fixes: tuple[Fix, ...]
    is_join: bool = False
    """Whether the commands join the files. Advice on what the single files hold is then of no use."""


class _Cause(NamedTuple):
    reason: Reason
    files: dict[str, None]
    targets: set[str]


def render(
    files: Sequence[FileResult], notes: Iterable[str], summary: str, repairs: Sequence[Repair], verbose: bool
) -> str:
    """Format the whole answer."""
    if len(files) == 1:
        lines = [f"{printable_path(files[0].path)}  {line}" for line in _headlines(files[0])]
        indent, conditions = "  ", []
    else:
        lines = [*_table(files, verbose), ""]
        indent, conditions = "", list(_conditions(files))
    assumed = list(_assumptions(files))
    joins = [repair for repair in repairs if repair.is_join]
    for line in (*_causes(files, verbose, joins), *conditions, *(assumed if verbose else ()), *notes):
        lines += _wrapped(indent + line)
    for repair in repairs:
        lines += (indent + line for line in _fix_lines(repair.fixes, [*files[0].targets], repair.source))
    last = [summary] if summary else []
    if len(files) > 1 and any(item.evidence == "inferred" for item in _verdicts(files)):
        last.append("* inferred")
    if assumed and not verbose:
        last.append(f"{counted(len(assumed), 'assumption')}: --verbose lists them")
    if last:
        lines.append(indent + ".  ".join(last))
    return "\n".join(lines)


def headline(file: FileResult, names: Sequence[str], verdict: Verdict) -> str:
    """Format a verdict in one line, such as `fails on x86-1.3 (measured)`."""
    line = f"{verdict.verdict} on {inline(in_words(names))}"
    if file.kind is not None and verdict.basis is not None:
        line += (
            f" (inferred from {', '.join(verdict.rests_on)})"
            if verdict.basis == "inferred"
            else " (measured)"
        )
    if file.loader not in _USUAL_LOADERS:
        line += f", with {file.loader}"
    if _open_conditions(verdict):
        line += f", if {one_line(', and '.join(verdict.conditions))}"
    return line


def details(file: FileResult, name: str, fixes: Sequence[Fix]) -> Iterator[str]:
    """Format all that is known of one file on one target, besides its headline."""
    alone = [file._replace(targets={name: file.targets[name]})]
    yield from _causes(alone, verbose=True)
    yield from _assumptions(alone)
    for fix in fixes:
        if file.targets[name].obstacles and name in fix.targets:
            yield from _fix_lines([fix], fix.targets, "")


def _fix_lines(fixes: Sequence[Fix], targets: Sequence[str], source: str) -> Iterator[str]:
    for fix in fixes:
        label = "fill in and run" if fix.is_template else "fix"
        if len(fix.targets) < len(targets):
            label += f" for {inline(in_words(fix.targets))}"
        yield f"{label}: {fix.command}"
        if fix.remark:
            yield f"     {fix.remark}"
        if fix.losses:
            yield f"     with a loss: {one_line('; '.join(fix.losses), 150)}"
        if not fix.is_complete:
            yield "     the output may still not load, because it does not settle what is unknown above"
    if not fixes:
        yield f"convert cannot repair all of {printable_path(source)}; `xcompat convert --dry-run` says why"


def printable_path(path: str) -> str:
    """Escape a path. GitHub Actions would read a line that starts with `::` as a command."""
    return inline(f"./{path}" if path.startswith("::") else path)


def _verdicts(files: Sequence[FileResult]) -> Iterator[Verdict]:
    return (verdict for file in files for verdict in file.targets.values())


def _open_conditions(verdict: Verdict) -> tuple[str, ...]:
    """Return the conditions of an `ok`. For any other verdict they are assumptions like the rest."""
    return verdict.conditions if verdict.verdict is Answer.OK else ()


def _headlines(file: FileResult) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for name, verdict in file.targets.items():
        groups.setdefault(headline(file, [], verdict), []).append(name)
    return (headline(file, names, file.targets[names[0]]) for names in groups.values())


def _table(files: Sequence[FileResult], verbose: bool) -> Iterator[str]:
    """Neighbours with the same verdicts share a column or, in a long table, a row."""

    def column(name: str) -> list[str]:
        verdicts = [file.targets[name] for file in files]
        mark = "*" if any(item.evidence == "inferred" for item in verdicts) else ""
        return [mark, *("ok if" if _open_conditions(item) else str(item.verdict) for item in verdicts)]

    by_target = {name: column(name) for name in files[0].targets}
    groups: list[list[str]] = []
    for name in files[0].targets:
        if groups and is_next(groups[-1][-1], name) and by_target[groups[-1][-1]] == by_target[name]:
            groups[-1].append(name)
        else:
            groups.append([name])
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


def _causes(files: Sequence[FileResult], verbose: bool, joins: Sequence[Repair] = ()) -> Iterator[str]:
    """Reasons that differ only in the versions that they name are one cause."""
    found: dict[object, _Cause] = {}
    for file in files:
        for name, verdict in file.targets.items():
            for reason in verdict.reasons:
                words = reason.message
                if not (verbose or (file.kind == model_folders.KIND and reason.code in _WITH_VALUES)):
                    words = re.sub(r"[0-9]+(?:\.[0-9]+)+", "", words)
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
        is_settled = any(
            join.files.issuperset(cause.files) and fix.is_complete and cause.targets.issubset(fix.targets)
            for join in joins
            for fix in join.fixes
        )
        if reason.fix and not (reason.convertible or is_settled) and reason.fix not in given:
            given.add(reason.fix)
            yield f"{'':<{width}}  fix: {one_line(reason.fix)}"
    if len(found) > len(shown):
        yield f"and {counted(len(found) - len(shown), 'other cause')}: --verbose lists them"


def _sentence(cause: _Cause, files: Sequence[FileResult], answers: set[str]) -> str:
    reason, targets = cause.reason, files[0].targets
    where = [_and_more(map(printable_path, cause.files), 2)] if len(files) > 1 else []
    if reason.place and len(cause.files) == 1:
        where.append(f"{reason.place} and {reason.places - 1:,} more" if reason.places > 1 else reason.place)
    if len(cause.targets) < len(targets):
        where.append(f"on {in_words(name for name in targets if name in cause.targets)}")
    text = f"{' '.join(where)}: {reason.message}" if where else reason.message
    # An unknown needs no label where no verdict is worse.
    if reason.severity is Severity.NOTE or (reason.severity is Severity.UNKNOWN and "fails" in answers):
        text = f"({reason.severity}) {text}"
    return one_line(text)


def _conditions(files: Sequence[FileResult]) -> Iterator[str]:
    return _by_target(files, "ok if", _open_conditions)


def _assumptions(files: Sequence[FileResult]) -> Iterator[str]:
    def hidden(verdict: Verdict) -> Iterator[str]:
        return (text for text in verdict.assumptions if text not in _open_conditions(verdict))

    return _by_target(files, "assumed:", hidden)


def _by_target(
    files: Sequence[FileResult], start: str, texts: Callable[[Verdict], Iterable[str]]
) -> Iterator[str]:
    """Yield one line for each text, with the targets that have it, unless all do."""
    found: dict[str, dict[str, None]] = {}
    for file in files:
        for name, verdict in file.targets.items():
            for text in texts(verdict):
                found.setdefault(f"{start} {one_line(text)}", {})[name] = None
    for line, names in found.items():
        yield line if len(names) == len(files[0].targets) else f"{line} (on {inline(in_words(names))})"


def notes_on(
    files: Sequence[FileResult], skipped: Sequence[Skipped], ranges: Sequence[OpenRange], verbose: bool
) -> Iterator[str]:
    """Say what was not checked: skipped files, tensors without a verified checksum, and untried versions."""
    for item in skipped:
        if item.code not in ORDINARY_SKIPS:
            yield f"{printable_path(item.path)}  skipped ({item.code})"
    unsummed = [file for file in files if file.checksum == ABSENT]
    absent = [printable_path(file.path) for file in unsummed if verbose or _could_have_checksum(file)]
    if absent:
        verb = "have" if len(absent) > 1 else "has"
        yield f"note: {_and_more(absent, 2)} {verb} no checksum, {_UNSEEN}"
    unread = [printable_path(file.path) for file in files if file.checksum == NOT_READ]
    if unread:
        yield f"note: the CRCs were not verified (--quick) in {_and_more(unread, 2)}, {_UNSEEN}"
    yield from (f"note: {item.message}" for item in ranges)


def _and_more(names: Iterable[str], most: int) -> str:
    listed = list(names)
    shown = ", ".join(listed[:most])
    return f"{shown} and {len(listed) - most:,} more" if len(listed) > most else shown


def _could_have_checksum(file: FileResult) -> bool:
    """No safetensors file has a checksum, so saying that of each would be noise. Metadata has no tensors."""
    from xcompat.formats.folders.distributed import is_metadata_name
    from xcompat.formats.registry import BY_NAME

    if is_metadata_name(paths.name_of(file.path)):
        return False
    return not (file.kind in BY_NAME and BY_NAME[file.kind].holds_only_tensors)


def _wrapped(line: str) -> list[str]:
    if len(line) <= _WIDTH:
        return [line]
    import textwrap

    return textwrap.wrap(line, _WIDTH, subsequent_indent="    ... ")
