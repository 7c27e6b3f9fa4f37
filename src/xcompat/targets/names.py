"""Reads target names: `PLATFORM-VERSION[+MODIFIER]`, and `local`.

People paste names from many places, so each of these is read too: `1.13`, `torch==2.4.1+cu121`,
`linux-64-1.13` and `osx-arm64-2.4`. `split_modifiers` takes off what follows each `+`, `NAME` splits the rest
into a platform and a version, and `with_modifiers` applies what was taken off.
"""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import TYPE_CHECKING, Any, Iterable, NamedTuple, Tuple

from xcompat.errors import TargetError
from xcompat.targets.platforms import ALIASES, PLATFORMS, Platform

if TYPE_CHECKING:
    from xcompat.libraries.installation import Installation

Version = Tuple[int, int]

ENVIRONMENT_PREFIX = r"(env|docker):"
# The operating system that may come before the processor, as in conda's `osx-arm64` and `linux-64`.
_SYSTEM = r"(?:(linux|macosx?|mac|osx|darwin|windows|win32|win)(?:[-_/]|$))?(.*)"
# The major and minor numbers. A patch number, or a wildcard in its place, is ignored.
_VERSION = r"([0-9]{1,4})\.([0-9]{1,4})(?:\.(?:[0-9]{1,4}|[*x]))?"
SUFFIX = r"(?:\.?(?:a|b|rc|dev|post)[0-9]*)*"
"""What follows the numbers of a version such as `1.13.0a0` or `2.5.0.dev20240601`."""
_PLATFORM = r"([^<>=!~]+?)??"
_DASH, _EQUALS = r"(?<=.)[-_]", r"={1,3}"
# `~=2.4.1` is one minor version, while `~=2.4` is a range.
_SAME_MINOR = r"~=(?=[0-9]+\.[0-9]+\.)"
NAME = rf"(?:{_PLATFORM}(?:{_DASH}|{_EQUALS}|{_SAME_MINOR}))?v?{_VERSION}{SUFFIX}"
"""One target without its modifiers. The groups are the platform, if any, and the two version numbers."""
# The labels that follow the + in `torch.__version__`. ROCm builds call their GPUs `cuda` too.
_GPU_BUILD = r"(?:cu|cuda|rocm)[0-9]\.?[0-9][\w.]*"
_CPU_OR_COMMIT = r"(?:cpu|git\w*|[0-9a-f]{7,40})(?:\.[\w.]*)?"
_FLAGS = ("mps", "lite", "trusted")
"""The modifiers that take no value. Each is a field of `Target`."""
_MODIFIERS = "+trusted, +cuda, +cuda:COUNT, +mps, +lite, +py3.8 or +numpy1.24"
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
    installation: Installation | None = None
    """Its libraries, if it is an environment."""
    typed: str = ""
    """For `env:` and `docker:`, the text that named it."""

    def __str__(self) -> str:
        if self.typed:
            lacks_trust = self.trusted and "+trusted" not in self.typed.lower()
            return f"{self.typed}+trusted" if lacks_trust else self.typed
        parts = [f"{self.platform}-{dotted(self.version)}"]
        if self.python:
            parts.append(f"py{dotted(self.python)}")
        if self.numpy:
            parts.append(f"numpy{dotted(self.numpy)}")
        if self.cuda:
            parts.append("cuda" if self.cuda == 1 else f"cuda:{self.cuda}")
        parts += [flag for flag in _FLAGS if getattr(self, flag)]
        return "+".join(parts)

    @property
    def traits(self) -> Platform:
        """Its platform's row in the table of platforms."""
        return PLATFORMS[self.platform]

    @property
    def bare(self) -> Target:
        """The same platform and version without modifiers."""
        return Target(self.platform, self.version)

    @property
    def environment(self) -> str:
        """The name of the lab environment that measures this target."""
        return str(Target(self.platform, self.version, python=self.python, numpy=self.numpy))


def dotted(version: Version) -> str:
    """Format a version, as in `1.13`."""
    return f"{version[0]}.{version[1]}"


def minor_version(text: str | None) -> Version | None:
    """Return the first two numbers of a version such as `1.13.0a0+gitunknown`."""
    match = re.match(r"([0-9]+)\.([0-9]+)", text or "")
    return (int(match[1]), int(match[2])) if match else None


def sort_key(name: str) -> tuple[int, Version, str]:
    """Sort key for target names: by platform, then by version."""
    target = parse_target(name)
    return list(PLATFORMS).index(target.platform), target.version, name


def is_environment(text: str) -> bool:
    """Whether a name is `env:PATH`, `docker:IMAGE` or `local`."""
    return bool(re.match(rf"(?i){ENVIRONMENT_PREFIX}|local\s*(?:\+|$)", text.strip()))


@functools.lru_cache(maxsize=1024)
def parse_target(text: str) -> Target:
    """Read one target name."""
    head, modifiers = split_modifiers(text)
    if head == "local":
        return with_modifiers(local_target(), modifiers, text)
    match = re.fullmatch(NAME, head)
    if not match:
        raise _malformed(head, text)
    target = Target(parse_platform(match[1], text), (int(match[2]), int(match[3])))
    return with_modifiers(target, modifiers, text)


def platform_of(system: str, machine: str) -> str:
    """Name the platform for a `sys.platform` and a machine. An unknown pair gives `SYSTEM on MACHINE`."""
    machine = ALIASES.get(machine.lower(), machine.lower())
    if system == "darwin":
        return "macos-x86" if machine == "x86" else "macos"
    if system == "win32" and machine == "x86":
        return "windows"
    return machine if system == "linux" and machine in PLATFORMS else f"{system} on {machine}"


def this_platform() -> str:
    """Return the platform that this machine runs natively."""
    import platform

    return platform_of(sys.platform, platform.machine())


def local_target() -> Target:
    """Return the running interpreter as a target, without importing torch."""
    torch = _installed_version("torch")
    if torch is None:
        raise TargetError(
            "the target 'local' needs torch, and this Python has none", "name the target, as in x86-2.13"
        )
    platform = this_platform()
    if platform not in PLATFORMS:
        raise TargetError(f"'local' is {platform}, which is not a known platform", _EXAMPLE)
    return Target(platform, torch, python=sys.version_info[:2], numpy=_installed_version("numpy"))


def _installed_version(package: str) -> Version | None:
    """Read a package's version from its `version.py`, because importing torch takes seconds."""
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


def split_modifiers(text: str) -> tuple[str, list[str]]:
    """Return the name and the modifiers, in lower case and without spaces."""
    # A space between two words stands for a dash, as in `x86 1.6`. Any other space means nothing.
    joined = "".join(re.sub(r"(?<=\w)\s+(?=\w)", "-", text.lower()).split())
    # A modifier ends where the next bound of a range starts, as in `torch>=2.1.0+cu118,<2.5`.
    parts = re.split(r"\+([^+,<>]*)", joined)
    name, modifiers = "".join(parts[::2]), parts[1::2]
    return name, modifiers


def parse_platform(word: str | None, text: str) -> str:
    """Return the platform that `word` names in the target `text`. No word at all means x86."""
    platform = _platform_named(word or "")
    if platform:
        return platform
    guess = _corrected(word or "", [*PLATFORMS, "x86_64", "amd64", "ppc64el", "torch", "pytorch"])
    corrected = text.strip().lower().replace(word or "", guess, 1)
    fix = f"did you mean {corrected}?" if guess else f"use one of {', '.join(PLATFORMS)}"
    raise TargetError(f"unknown platform {word!r} in the target {text!r}", fix)


def _platform_named(word: str) -> str | None:
    """Read an operating system, a processor or both, such as `win`, `amd64` or `osx-arm64`."""
    system, rest = re.findall(_SYSTEM, word)[0]
    processor = "x86" if system and rest == "64" else ALIASES.get(rest, rest)
    if system.startswith("win"):
        return "windows" if processor in ("", "x86") else None
    if system not in ("", "linux"):  # The other spellings all mean macOS.
        return {"": "macos", "aarch64": "macos", "x86": "macos-x86"}.get(processor)
    if processor in ("", "torch", "pytorch"):
        return "x86"
    return processor if processor in PLATFORMS else None


def _malformed(head: str, text: str) -> TargetError:
    platform = _platform_named(head)
    if platform:
        return TargetError(f"the target {text!r} has no torch version", f"add one, as in {platform}-1.13")
    corrected = text.strip().lower().replace(head, "local", 1)
    fix = f"did you mean {corrected}?" if _corrected(head, ["local"]) else _EXAMPLE
    return TargetError(f"unknown target {text!r}", fix)


def _corrected(word: str, names: Iterable[str]) -> str:
    """Return the name that `word` misspells by one missing, doubled or swapped letter, if there is one.

    A looser match would suggest something with another meaning: `ppc64be` is not `ppc64le`.
    """
    for name in names:
        for index, letter in enumerate(name):
            before, after = name[:index], name[index + 1 :]
            missing, doubled = before + after, before + letter + letter + after
            swapped = before + after[:1] + letter + after[1:]
            if word in (missing, doubled, swapped):
                return name
    return ""


def with_modifiers(target: Target, modifiers: list[str], text: str) -> Target:
    """Apply `modifiers` to `target`. `text` is what the user wrote, for the error message."""
    fields: dict[str, Any] = target._asdict()
    for modifier in modifiers:
        library = re.fullmatch(rf"(py|python|numpy)(?:-|==?)?{_VERSION}", modifier)
        cuda = re.fullmatch(r"cuda(?::([1-9][0-9]{0,3}))?", modifier)
        if modifier in _FLAGS:
            fields[modifier] = True
        elif cuda:
            fields["cuda"] = int(cuda[1] or 1)
        elif re.fullmatch(_GPU_BUILD, modifier):
            fields["cuda"] = fields["cuda"] or 1
        elif library:
            fields["numpy" if library[1] == "numpy" else "python"] = (int(library[2]), int(library[3]))
        elif not re.fullmatch(_CPU_OR_COMMIT, modifier):
            guess = _corrected(modifier, ["trusted", "cuda", "cpu", "mps", "lite"])
            fix = f"did you mean +{guess}? The modifiers are {_MODIFIERS}" if guess else f"use {_MODIFIERS}"
            raise TargetError(f"unknown modifier {'+' + modifier!r} in the target {text!r}", fix)
    return Target(**fields)
