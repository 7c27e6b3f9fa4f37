"""Lists and ranges of targets, such as `ppc64le-1.3, x86>=1.6,<2.0` and `x86-latest`."""

from __future__ import annotations

import itertools
import operator
import os
import re
from typing import Any, Collection, Iterable, NamedTuple

from xcompat.errors import TargetError
from xcompat.targets.names import (
    ENVIRONMENT_PREFIX,
    NAME,
    SUFFIX,
    Target,
    Version,
    dotted,
    is_environment,
    parse_platform,
    parse_target,
    split_modifiers,
    with_modifiers,
)
from xcompat.targets.releases import why_unpublished

_COMPARISONS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, ">": operator.gt, "<": operator.lt}
_BOUND = rf"([<>!~=]?=|[<>])v?([0-9]{{1,4}})(?:\.([0-9]{{1,4}}|\*))?(?:\.([0-9]{{1,4}}|\*))?{SUFFIX},?"
_SIGNS = tuple("<>=!~")
# A space ends a target only once it has its version: "x86 1.6" is one target, and "1.6 2.1" is two.
_COMPLETE = r"(?i)[0-9]\.[0-9*]|[<>=] ?[0-9]|latest|^local|^all$"
_UNFINISHED = r"(?i)(?:[-+:<>=]|\+ ?(?:py|python|numpy))$"


class OpenRange(NamedTuple):
    """A range that allows more versions than it selected."""

    range: str
    first: str
    last: str
    message: str

    def to_json(self) -> dict[str, str]:
        return dict(self._asdict())


class Selection(NamedTuple):
    """The targets that a text selects, and the open ranges among them."""

    targets: list[Target]
    open_ranges: tuple[OpenRange, ...]


class Range(NamedTuple):
    """A parsed range of targets, such as `x86>=1.6,<2.0` or `x86-latest`."""

    text: str
    template: Target
    """The platform and the modifiers that all its targets have."""
    bounds: list[tuple[str, Version]]
    is_latest: bool

    def allows(self, version: Version) -> bool:
        return all(_COMPARISONS[sign](version, edge) for sign, edge in self.bounds)


def read_selection(selection: str | Iterable[str], known: Iterable[Target]) -> Selection:
    """Read names and ranges, in order and without repeats. A range covers the versions in `known`."""
    measured = {target.bare for target in known}
    chosen: list[Target] = []
    open_ranges: list[OpenRange] = []
    given = as_list(selection)
    ready = {str(item): item for item in given if isinstance(item, Target) and item.installation}
    for text in dict.fromkeys(split_targets(given)):
        if is_environment(text) or text in ready:
            from xcompat.targets.environments import parse_environments

            chosen += [ready[text]] if text in ready else parse_environments(text)
            continue
        wanted = parse_range(text)
        targets = _expand(wanted, measured) if wanted else [_named(text)]
        chosen += targets
        message = _open_ends(wanted, targets, measured) if wanted else ""
        if message:
            open_ranges.append(OpenRange(text, str(targets[0]), str(targets[-1]), message))
    if not chosen:
        raise TargetError(
            "no targets were given",
            "pass --targets, as in --targets ppc64le-1.3,x86-1.6, or set `targets` in xcompat.toml",
        )
    return Selection(list(dict.fromkeys(chosen)), tuple(open_ranges))


def _named(text: str) -> Target:
    try:
        return parse_target(text)
    except TargetError:
        path = text.partition("+")[0]
        is_path = re.search(r"(?i)^\.|\.(?:txt|in|lock|toml|ya?ml|snapshot)$|/bin/python", path)
        if not (is_path or os.path.exists(path)):
            raise
    raise TargetError(f"the target {text!r} looks like a path", f"did you mean env:{text}?")


def as_list(selection: object) -> list[Any]:
    """Return one target, or several, as a list."""
    if isinstance(selection, Iterable) and not isinstance(selection, (str, bytes, Target)):
        return list(selection)
    return [selection]


def split_targets(selection: str | Iterable[str]) -> list[str]:
    """Split one text, or each of several, at commas, semicolons, spaces and line breaks."""
    items = []
    for text in as_list(selection):
        if not isinstance(text, (str, Target)):
            # The number 2.10 would otherwise be read as torch 2.1.
            raise TargetError(f"the target {text!r} is not a string", 'put it in quotes, as in "2.10"')
        for line in str(text).splitlines():
            for part in line.partition("#")[0].split(";"):
                items += _split_line(part)
    return items


def _split_line(line: str) -> list[str]:
    items: list[str] = []
    for piece in line.split(","):
        # A path may have spaces in it, so such a target runs to the next comma.
        environment = re.search(rf"(?i)(?:^|\s){ENVIRONMENT_PREFIX}", piece)
        if environment:
            items += [*_split_line(piece[: environment.start()]), piece[environment.start() :].strip()]
            continue
        for position, word in enumerate(piece.split()):
            last = items[-1] if items else ""
            if position == 0 and word.startswith(_SIGNS) and any(sign in last for sign in _SIGNS):
                items[-1] += f",{word}"
            elif position > 0 and _continues(last, word):
                items[-1] += f" {word}"
            else:
                items.append(word)
    return items


def _continues(item: str, word: str) -> bool:
    """Whether `word` belongs to the target `item`, although a space separates them."""
    is_complete = re.search(_COMPLETE, item) and not re.search(_UNFINISHED, item)
    return not is_complete or word.startswith((*_SIGNS, "+", "-", ":"))


def parse_range(text: str) -> Range | None:
    """Read a range. Return None if `text` is meant as the name of one target."""
    head, modifiers = split_modifiers(text)
    latest = re.fullmatch(r"(?:(.+?)(?:[-_]|==?))?latest", head)
    if not latest and (re.fullmatch(NAME, head) or not re.search(r"[<>=*]", head)):
        return None
    head = re.sub(r"(?:^|-)(?=[0-9]+\.\*$)", "==", head)
    match = latest or re.fullmatch(rf"([^<>=!~]*?)-?(?:{_BOUND})+", head)
    if not match:
        raise _unreadable(text)
    template = with_modifiers(Target(parse_platform(match[1], text), (0, 0)), modifiers, text)
    is_requirement = match[1] in ("torch", "pytorch")
    bounds = []
    for sign, major, minor, patch in re.findall(_BOUND, head):
        if minor == "*" and sign not in ("==", "="):
            raise _unreadable(text)
        # To pip, 2.4 means 2.4.0, so torch>2.4 allows 2.4.1.
        if is_requirement and sign in (">", "!="):
            patch = patch or "0"
        bounds += _minor_bounds(sign, int(major), minor, patch)
    return Range(text, template, bounds, bool(latest))


def _unreadable(text: str) -> TargetError:
    return TargetError(f"cannot read the range {text!r}", "write it as in x86>=1.6 or x86>=1.6,<2.0")


def _minor_bounds(sign: str, major: int, minor: str, patch: str) -> list[tuple[str, Version]]:
    """Turn one comparison into bounds on minor versions. A version stays in if any of its patches does."""
    version = (major, int(minor) if minor.isdigit() else 0)
    if minor == "*" or sign == "~=":
        end = (major, version[1] + 1) if sign == "~=" and patch else (major + 1, 0)
        return [(">=", version), ("<", end)]
    if sign in ("==", "="):
        return [(">=", version), ("<=", version)]
    if patch.isdigit() and sign == "!=":
        return []
    if patch.isdigit() and (sign == ">" or (sign == "<" and int(patch))):
        return [(f"{sign}=", version)]
    return [(sign, version)]


def spanned_versions(versions: set[Version]) -> set[Version]:
    """Fill in the earlier minor versions of each major version, down to the oldest version given."""
    oldest = min(versions, default=(0, 0))
    earlier = {(major, lower) for major, minor in versions for lower in range(minor)}
    return versions | {version for version in earlier if version > oldest}


def _expand(wanted: Range, measured: set[Target]) -> list[Target]:
    # A version that a bound names is kept even if nothing is known about it, so that it shows as unknown.
    known = spanned_versions({target.version for target in measured})
    named = {edge for sign, edge in wanted.bounds if sign in (">=", "<=")}
    versions = sorted(filter(wanted.allows, spanned_versions(known | named)))
    targets = [wanted.template._replace(version=version) for version in versions]
    published = [target for target in targets if not why_unpublished(target, measured)]
    if not any(target.version in known for target in published):
        why = f": {why_unpublished(targets[0], measured)}" if targets and not published else ""
        raise TargetError(
            f"the range {wanted.text!r} matches no target{why}", "run `xcompat targets` to list them"
        )
    return published[-1:] if wanted.is_latest else published


def _open_ends(wanted: Range, targets: list[Target], measured: set[Target]) -> str:
    """Say where a range was cut short at the oldest or the newest version that is known."""
    if wanted.is_latest:
        return ""
    span = wanted._replace(bounds=[bound for bound in wanted.bounds if bound[0] != "!="])
    oldest, newest = (pick(target.version for target in measured) for pick in (min, max))
    ends = []
    for verb, end, word, edge, step in (
        ("starts", targets[0], "older", oldest, -1),
        ("stops", targets[-1], "newer", newest, 1),
    ):
        if span.allows((edge[0], edge[1] + step)) and oldest <= end.version <= newest:
            if why_unpublished(end._replace(version=edge), measured):
                why = f"nothing {word} was published for it"
            else:
                why = f"no torch {word} than {dotted(edge)} has been measured"
            ends.append(f"{verb} at {end}, because {why}")
    return f"{wanted.text} {', and '.join(ends)}" if ends else ""


def version_ranges(chosen: Collection[Target], order: Iterable[Target], shortest: int = 2) -> list[str]:
    """Name the `chosen` targets. A run of `shortest` or more in `order` is written `x86-1.6 to 2.5`."""
    names: list[str] = []
    for (_, is_chosen), group in itertools.groupby(order, lambda item: (item.platform, item in chosen)):
        run = list(group) if is_chosen else []
        if len(run) >= shortest:
            names.append(f"{run[0]} to {str(run[-1]).rpartition('-')[2]}")
        else:
            names += map(str, run)
    return names
