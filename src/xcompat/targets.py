"""Target names: `PLATFORM-VERSION[+MODIFIER]`, ranges of them, and `local`."""

from __future__ import annotations

import functools
import operator
import os
import re
import sys
from typing import Iterable, NamedTuple, Tuple

from xcompat.errors import TargetError

Version = Tuple[int, int]

PLATFORMS = ("x86", "ppc64le", "aarch64", "s390x", "macos", "macos-x86", "libtorch", "android", "xla")
WITHOUT_PYTHON = ("libtorch", "android")
"""The platforms that load only TorchScript."""
_ALIASES = {
    "x86_64": "x86",
    "x86-64": "x86",
    "amd64": "x86",
    "ppc64el": "ppc64le",
    "arm64": "aarch64",
    "macos-arm64": "macos",
    "macos-x86_64": "macos-x86",
    "macos-amd64": "macos-x86",
}
_COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
_VERSION = r"([0-9]{1,4})\.([0-9]{1,4})(?:\.[0-9]{1,4})?"
_EXAMPLE = "write PLATFORM-VERSION, as in x86-1.6, ppc64le-1.3 or x86-2.13+trusted"


class Target(NamedTuple):
    """A place where files get loaded. `str()` gives its canonical name."""

    platform: str
    version: Version
    trusted: bool = False
    cuda: int = 0
    """How many GPUs it has."""
    mps: bool = False
    python: Version | None = None
    numpy: Version | None = None
    lite: bool = False
    """Whether it loads with the lite interpreter."""

    def __str__(self) -> str:
        parts = [f"{self.platform}-{dotted(self.version)}"]
        if self.python:
            parts.append(f"py{dotted(self.python)}")
        if self.numpy:
            parts.append(f"numpy{dotted(self.numpy)}")
        if self.cuda:
            parts.append("cuda" if self.cuda == 1 else f"cuda:{self.cuda}")
        if self.mps:
            parts.append("mps")
        if self.lite:
            parts.append("lite")
        if self.trusted:
            parts.append("trusted")
        return "+".join(parts)

    @property
    def bare(self) -> Target:
        """The same platform and version without modifiers."""
        return Target(self.platform, self.version)

    @property
    def environment(self) -> str:
        """The name of the environment that is an instance of this target."""
        return str(Target(self.platform, self.version, python=self.python, numpy=self.numpy))


def dotted(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def minor_version(text: str | None) -> Version | None:
    """The first two numbers of a version such as `1.13.0a0+gitunknown`."""
    match = re.match(r"([0-9]+)\.([0-9]+)", text or "")
    return (int(match[1]), int(match[2])) if match else None


def sort_key(name: str) -> tuple[int, Version, str]:
    """Orders target names by platform, then by version."""
    target = parse_target(name)
    return PLATFORMS.index(target.platform), target.version, name


@functools.lru_cache(maxsize=1024)
def parse_target(text: str) -> Target:
    """Read one target name."""
    head, modifiers = _split(text)
    if head == "local":
        return _modified(local_target(), modifiers, text)
    match = re.fullmatch(rf"(.+?)[-_]v?{_VERSION}", head)
    if not match:
        raise _malformed(head, text)
    platform = _platform(match[1], text, f"-{match[2]}.{match[3]}")
    return _modified(Target(platform, (int(match[2]), int(match[3]))), modifiers, text)


def split_names(selection: str | Iterable[str]) -> list[str]:
    """The items of a comma-separated string, or of a list of such strings."""
    texts = [selection] if isinstance(selection, (str, Target)) else selection
    return [item.strip() for text in texts for item in str(text).split(",") if item.strip()]


def select_targets(selection: str | Iterable[str], known: Iterable[Target]) -> list[Target]:
    """Read names and ranges, in order and without repeats. A range selects among `known`."""
    candidates = sorted({target.bare for target in known})
    chosen: list[Target] = []
    for text in split_names(selection):
        chosen += _expand(text, candidates) if is_range(text) else [parse_target(text)]
    if not chosen:
        raise TargetError(
            "no targets were given",
            "pass --targets, as in --targets ppc64le-1.3,x86-1.6, or set `targets` in xcompat.toml",
        )
    return list(dict.fromkeys(chosen))


def platform_of(system: str, machine: str) -> str:
    """From `sys.platform` and `platform.machine()`. An unknown pair gets a name that is no platform's."""
    machine = _ALIASES.get(machine.lower(), machine.lower())
    if system == "darwin":
        return "macos-x86" if machine == "x86" else "macos"
    return machine if system == "linux" and machine in PLATFORMS else f"{system} on {machine}"


def this_platform() -> str:
    """The platform of the programs that this machine runs by itself."""
    import platform

    return platform_of(sys.platform, platform.machine())


def is_range(text: str) -> bool:
    return any(sign in text for sign in "<>=")


def local_target() -> Target:
    """The running interpreter, found without importing torch."""
    torch = _installed_version("torch")
    if torch is None:
        raise TargetError(
            "the target 'local' needs torch, and this Python has none", "name the target, as in x86-2.13"
        )
    platform = this_platform()
    if platform not in PLATFORMS:
        raise TargetError(f"'local' is {platform}, which is no known platform", _EXAMPLE)
    return Target(platform, torch, python=sys.version_info[:2], numpy=_installed_version("numpy"))


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is most likely a typo of."""
    import difflib

    return next(iter(difflib.get_close_matches(word, list(names), n=1, cutoff=0.5)), None)


def _installed_version(package: str) -> Version | None:
    if package in sys.modules:
        return minor_version(str(getattr(sys.modules[package], "__version__", "")))
    import importlib.util

    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        return None
    try:
        with open(os.path.join(os.path.dirname(spec.origin), "version.py"), encoding="utf-8") as stream:
            match = re.search(r"""^_*version_*(?:: *str)? *= *['"]([^'"]+)""", stream.read(), re.MULTILINE)
    except OSError:
        match = None
    # numpy 1.21 to 1.25 compute their version at import.
    return minor_version(match[1] if match else importlib.import_module(package).__version__)


def _split(text: str) -> tuple[str, list[str]]:
    lowered = re.sub(r"(?<=\w)\s+(?=v?[0-9]+\.)", "-", text.strip().lower())
    head, *modifiers = "".join(lowered.split()).split("+")
    return head, modifiers


def _malformed(head: str, text: str) -> TargetError:
    platform = _ALIASES.get(head, head)
    if platform in PLATFORMS:
        return TargetError(f"the target {text!r} has no torch version", f"add one, as in {platform}-1.13")
    if re.fullmatch(_VERSION, head):
        return TargetError(f"the target {text!r} has no platform", f"add one, as in x86-{head}")
    if nearest(head, ["local"]):
        return TargetError(f"unknown target {text!r}", "did you mean local?")
    return TargetError(f"unknown target {text!r}", _EXAMPLE)


def _platform(word: str, text: str, rest: str) -> str:
    platform = _ALIASES.get(word, word)
    if platform in PLATFORMS:
        return platform
    guess = nearest(word, [*PLATFORMS, *_ALIASES])
    fix = (
        f"did you mean {_ALIASES.get(guess, guess)}{rest}?" if guess else f"use one of {', '.join(PLATFORMS)}"
    )
    raise TargetError(f"unknown platform {word!r} in the target {text!r}", fix)


def _modified(target: Target, modifiers: list[str], text: str) -> Target:
    for modifier in modifiers:
        library = re.fullmatch(rf"(py|python|numpy)-?{_VERSION}", modifier)
        cuda = re.fullmatch(r"cuda(?::([1-9][0-9]{0,3}))?", modifier)
        if modifier == "trusted":
            target = target._replace(trusted=True)
        elif modifier == "lite":
            target = target._replace(lite=True)
        elif modifier == "mps":
            target = target._replace(mps=True)
        elif cuda:
            target = target._replace(cuda=int(cuda[1] or 1))
        elif library:
            version = (int(library[2]), int(library[3]))
            is_numpy = library[1] == "numpy"
            target = target._replace(numpy=version) if is_numpy else target._replace(python=version)
        else:
            guess = nearest(modifier, ["trusted", "cuda", "mps", "lite"])
            known = "+trusted, +cuda, +cuda:COUNT, +mps, +lite, +py3.8 or +numpy1.24"
            fix = f"did you mean +{guess}? The modifiers are {known}" if guess else f"use {known}"
            raise TargetError(f"unknown modifier {'+' + modifier!r} in the target {text!r}", fix)
    return target


def _expand(text: str, candidates: list[Target]) -> list[Target]:
    head, modifiers = _split(text)
    bound = rf"(>=|<=|==|>|<){_VERSION}"
    match = re.fullmatch(rf"([^<>=]+?)-?((?:{bound})+)", head)
    if not match:
        raise TargetError(f"cannot read the range {text!r}", "write it as in x86>=1.6 or x86>=1.6<2.0")
    platform = _platform(match[1], text, match[2])
    bounds = [(_COMPARISONS[sign], (int(a), int(b))) for sign, a, b in re.findall(bound, match[2])]
    # A platform has every version that is known on any platform, those between, and the range's own ends.
    known = _with_gaps_filled({target.version for target in candidates})
    ends = {edge for holds, edge in bounds if holds(edge, edge)}
    versions = _with_gaps_filled(known | ends)
    inside = {version for version in versions if all(holds(version, edge) for holds, edge in bounds)}
    if not inside & known:
        raise TargetError(f"the range {text!r} matches no target", "run `xcompat targets` to list them")
    return [_modified(Target(platform, version), modifiers, text) for version in sorted(inside)]


def _with_gaps_filled(versions: set[Version]) -> set[Version]:
    """Also the earlier minors of each major version, down to the oldest version given."""
    oldest = min(versions, default=(0, 0))
    earlier = {(major, lower) for major, minor in versions for lower in range(minor)}
    return versions | {version for version in earlier if version > oldest}
