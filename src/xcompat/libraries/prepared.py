"""Installs given versions of libraries in the cache, as a Python that can be started.

torch is never downloaded for this. It is lent by a Python that has it, or by one of the lab's CPU builds.
"""

from __future__ import annotations

import contextlib
import datetime
import hashlib
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from xcompat._util.cache_folder import cache_dir
from xcompat._util.text import one_line
from xcompat._util.text_files import parse_toml
from xcompat._util.write_errors import storage_error
from xcompat.errors import EnvironmentUnavailable, TargetError, XcompatError
from xcompat.libraries import donors
from xcompat.libraries.donors import LENT, Donor
from xcompat.libraries.installation import Installation, Unseen
from xcompat.libraries.interpreters import Interpreter, of_interpreter, of_this_python, python_in
from xcompat.libraries.locked import TORCH_NAMES, Locked, normal
from xcompat.libraries.uv import UvFailed, uv

Tell = Callable[[str], None]

_NAME_A_PYTHON = "install those versions in an environment, and name that as env:PATH"
_NEED_VISION = {"timm", "torchvision"}
_SOMETIMES_SOURCE_ONLY = ("diffusers", "sentence-transformers")
"""These are pure Python, and some of their releases have no wheel."""
_LOWEST = "--resolution=lowest-direct"
_CONTEMPORARY = datetime.timedelta(days=30)
_USUAL_PYTHON = "3.11"
"""The Python for which most versions of the model libraries have wheels."""


class _Attempt(NamedTuple):
    """One way to ask uv for the libraries."""

    requirements: Sequence[str]
    constraints: Sequence[str] = ()
    options: Sequence[str] = ()
    caveat: str = ""
    """What the result assumes, if it is not quite what was wanted."""


def runnable(
    installation: Installation, packages: Sequence[str], tell: Tell = lambda text: None
) -> Installation:
    """Return a Python with an installation's versions of those `packages` that it has.

    The torch is the same minor version, or else the nearest. Raises `EnvironmentUnavailable`.
    """
    if installation.command:
        return installation
    versions = installation.versions
    names = [name for name in dict.fromkeys(map(normal, packages)) if name in versions]
    pins = [_pin(installation, name) for name in names if name not in (*TORCH_NAMES, *LENT)]
    others = [
        f"{name}=={version}"
        for name, version in versions.items()
        if name not in LENT and _is_release(version)
    ]
    options = _indexes(installation)
    caveat = "the packages that these libraries need are in the nearest versions that install here"
    attempts = [
        *_or_from_source(_Attempt(pins, others, options)),
        *_or_from_source(_Attempt(pins, (), options, caveat)),
    ]
    torch, python = _minor(installation.facts["torch"]), _minor(installation.facts["python"])
    has_vision = "torchvision" in versions and bool(_NEED_VISION.intersection(names))

    def build(folder: Path) -> None:
        offers = _offers((), torch, python, has_vision)
        # The same torch matters most, since the libraries refuse some files on some torches.
        offers.sort(
            key=lambda donor: (_distance(donor.torch, torch), not donor.is_ready, donor.python != python)
        )
        failure: XcompatError | None = None
        for donor in offers:
            for attempt in attempts:
                try:
                    rows = _resolved_with(donor, attempt, has_vision, folder.parent)
                except (UvFailed, EnvironmentUnavailable) as error:
                    failure = failure or error
                    continue
                for row in rows:
                    _refuse_a_namesake(installation, row["name"])
                _install(folder, donor, rows, attempt, has_vision, tell)
                return
        raise _unavailable(pins, failure)

    prepared = _cached((attempts, torch, python, has_vision), build)
    if _minor(prepared.facts["torch"]) != torch:
        prepared.assumptions += (
            f"the libraries do on torch {torch} what they do on {prepared.facts['torch']}",
        )
    return prepared


def with_versions(
    versions: Mapping[str, str],
    also: Sequence[str] = (),
    beside: Sequence[Installation] = (),
    tell: Tell = lambda text: None,
) -> Installation:
    """Return a Python with these versions, or the nearest that install, and with any version of `also`.

    Its torch is that of one of `beside`, if that suits the libraries. Raises `EnvironmentUnavailable`.
    """
    # A version such as 4.6.0.dev0 was never released, and became 4.6.0.
    releases = {
        normal(name): re.match(r"[0-9]{1,9}(?:\.[0-9]{1,9}){0,3}", text) for name, text in versions.items()
    }
    wanted = {
        name: match[0] for name, match in releases.items() if match and name not in (*TORCH_NAMES, *LENT)
    }
    extras = [
        name for name in dict.fromkeys(map(normal, [*also, *releases])) if name not in (*wanted, *TORCH_NAMES)
    ]
    has_vision = bool(_NEED_VISION.intersection([*wanted, *extras]))
    at_hand = [donor for donor in map(donors.donor_of, beside) if donor]

    def asking(sign: str, *options: str) -> _Attempt:
        # Only its extra `torch` says which torches transformers works with.
        named = {name: f"{name}[torch]" if name == "transformers" else name for name in wanted}
        lines = [f"{named[name]}{sign}{version}" for name, version in wanted.items()]
        return _Attempt(lines, (), options)

    def build(folder: Path) -> None:
        offers = _offers(at_hand, "", _USUAL_PYTHON, has_vision)
        failure: XcompatError | None = None
        for attempts in (_or_from_source(asking("==")), [asking(">=", _LOWEST)], [asking("<=")]):
            for donor, attempt in itertools.product(offers, attempts):
                try:
                    core = _resolved(donor, None, attempt, has_vision, folder.parent)
                    pins = [f"{row['name']}=={row['version']}" for row in core if row["name"] in wanted]
                    whole = _Attempt(
                        [*pins, *extras], (), [word for word in attempt.options if word != _LOWEST]
                    )
                    rows = _resolved_with(donor, whole, has_vision, folder.parent)
                except (UvFailed, EnvironmentUnavailable) as error:
                    failure = failure or error
                    continue
                with contextlib.suppress(UvFailed):
                    dated = whole._replace(options=[*whole.options, *_as_of_then(rows, wanted, donor)])
                    rows = _resolved_with(donor, dated, has_vision, folder.parent)
                _install(folder, donor, rows, whole, has_vision, tell)
                return
        raise _unavailable(asking("==").requirements, failure)

    return _cached((sorted(wanted.items()), sorted(extras), sorted(donor[:3] for donor in at_hand)), build)


def releases(distribution: str) -> list[str]:
    """List a distribution's releases on the index, from the oldest. Raises `EnvironmentUnavailable`."""
    # uv has no command for this.
    command = [
        sys.executable,
        "-m",
        "pip",
        "index",
        "versions",
        "--ignore-requires-python",
        "--",
        distribution,
    ]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    listed = re.search(r"(?m)^Available versions: (.+)$", done.stdout)
    if not listed:
        cause = f"cannot list the releases of {distribution}: {one_line(done.stderr, 200)}"
        raise EnvironmentUnavailable(cause, "install xcompat's `lab` extra, and check your package index")
    return listed[1].split(", ")[::-1]


def _pin(installation: Installation, name: str) -> str:
    if not isinstance(installation, Locked):
        return f"{name}=={installation.versions[name]}"
    try:
        return installation.locked(name).requirement()
    except Unseen as gap:
        raise EnvironmentUnavailable(str(gap), _NAME_A_PYTHON) from None


def _refuse_a_namesake(installation: Installation, name: str) -> None:
    """Raise if a library needs a package that the lock takes from git or from a folder."""
    if isinstance(installation, Locked) and any(
        package.name == name and (package.folder or package.elsewhere) for package in installation.entries
    ):
        _pin(installation, name)


def _indexes(installation: Installation) -> list[str]:
    if not isinstance(installation, Locked):
        return []
    options = [option for package in installation.entries for option in package.index_options()]
    # Each of a lock's indexes is asked before the default one.
    added = (option.replace("--default-index=", "--index=") for option in options if option != "--no-index")
    return [*installation.options, *dict.fromkeys(added)]


def _or_from_source(attempt: _Attempt) -> list[_Attempt]:
    """Return the attempt, and then the same with the source of the libraries that may lack a wheel."""
    names = {normal(re.split(r"[^\w.-]", line)[0]) for line in attempt.requirements}
    options = [f"--no-binary={name}" for name in _SOMETIMES_SOURCE_ONLY if name in names]
    return [attempt, attempt._replace(options=[*attempt.options, *options])] if options else [attempt]


def _as_of_then(rows: list[Any], wanted: Mapping[str, str], donor: Donor) -> list[str]:
    """Return the options that keep the packages of pure Python as they were when the libraries came out.

    Old libraries allow any later version of what they need, and then fail to import beside it.
    """
    files = {row["name"]: row.get("wheels") or [row.get("sdist", {})] for row in rows}
    times = [file["upload-time"] for name in wanted for file in files[name] if "upload-time" in file]
    if not times:
        return []
    of_torch = {normal(re.split(r"[^\w.-]", line)[0]) for line in donors.needs(donor.obtain(), "torch")}
    pure = [name for name in files if all(file.get("url", "").endswith("-any.whl") for file in files[name])]
    day = (max(times) + _CONTEMPORARY).date()
    return [f"--exclude-newer-package={name}={day}" for name in pure if name not in (*wanted, *of_torch)]


def _offers(at_hand: Sequence[Donor], torch: str, python: str, has_vision: bool) -> list[Donor]:
    """List the donors: those that are ready first, and then the lab's, from the newest."""
    own = donors.donor_of(of_this_python())
    offers = [*at_hand, own] if own else list(at_hand)
    if sys.version_info >= (3, 10):
        with contextlib.suppress(ImportError):
            from xcompat.lab.environments.donors import cpu_builds

            offers += cpu_builds(torch, python, has_vision)
    return sorted(
        (item for item in offers if item.has_vision or not has_vision), key=lambda item: not item.is_ready
    )


def _resolved_with(donor: Donor, attempt: _Attempt, has_vision: bool, scratch: Path) -> list[Any]:
    """Resolve with what the donor's torch needs. A donor is built only once the rest is known to resolve."""
    if not donor.is_ready:
        _resolved(donor, None, attempt, has_vision, scratch)
    return _resolved(donor, donor.obtain(), attempt, has_vision, scratch)


def _resolved(
    donor: Donor, interpreter: Interpreter | None, attempt: _Attempt, has_vision: bool, scratch: Path
) -> list[Any]:
    """Return the rows of a pylock.toml for all that must be installed."""
    numpy = "numpy<2" if _numbers(donor.torch) < (2, 3) else "numpy"
    requires = [numpy, *donors.needs(interpreter, "torch")] if interpreter else [numpy]
    torch = donors.stand_in(scratch, "torch", re.split(r"[^0-9.]", donor.torch)[0].rstrip("."), requires)
    (scratch / "constraints.txt").write_text("\n".join(attempt.constraints))
    (scratch / "overrides.txt").write_text(
        "torchvision; sys_platform == 'none'\ntorchaudio; sys_platform == 'none'"
    )
    options = [f"--{name}={(scratch / f'{name}.txt').as_uri()}" for name in ("constraints", "overrides")]
    options += [f"--python={sys.executable}", f"--python-version={donor.python}", "--only-binary=:all:"]
    lines = [torch, *attempt.requirements, *(["pillow"] if has_vision else [])]
    lock = uv(
        "pip", "compile", "--format=pylock.toml", *options, *attempt.options, "-", text="\n".join(lines)
    )
    return [row for row in parse_toml(lock)["packages"] if row["name"] not in LENT]


def _install(
    folder: Path, donor: Donor, rows: list[Any], attempt: _Attempt, has_vision: bool, tell: Tell
) -> None:
    interpreter = donor.obtain()
    named = [line.replace("==", " ") for line in attempt.requirements if "==" in line]
    tell(f"installing {', '.join(named) or 'the libraries'} beside torch {donor.torch}, once")
    uv("venv", "--no-project", f"--python={interpreter.command[0]}", str(folder))
    wheels = {line.partition(" ")[0]: line for line in attempt.requirements if " @ " in line}
    pins = "\n".join(wheels.get(row["name"]) or f"{row['name']}=={row['version']}" for row in rows)
    options = [f"--python={python_in(str(folder))}", "--no-deps", "--only-binary=:all:", *attempt.options]
    uv("pip", "install", *options, "--requirements=-", text=pins)
    for name in LENT if has_vision else LENT[:1]:
        donors.lend(interpreter, name, _site(folder))
    (folder / "assumptions.txt").write_text(attempt.caveat)


def _cached(request: object, build: Callable[[Path], None]) -> Interpreter:
    """Return the environment for `request`. Each builder has its own draft, and the first to finish wins."""
    folder = cache_dir() / "libraries" / hashlib.sha256(repr(request).encode()).hexdigest()[:16]
    try:
        if not _is_whole(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder.parent) as scratch:
                build(Path(scratch, "new"))
                if not _is_whole(folder):
                    shutil.rmtree(folder, ignore_errors=True)
                try:
                    os.rename(Path(scratch, "new"), folder)
                except OSError:
                    if not _is_whole(folder):
                        raise
        prepared = of_interpreter(python_in(str(folder)) or "")
        prepared.assumptions = tuple((folder / "assumptions.txt").read_text().splitlines())
    except TargetError as error:
        raise EnvironmentUnavailable(error.cause, error.fix) from error
    except OSError as error:
        raise storage_error(folder, error) from error
    return prepared


def _is_whole(folder: Path) -> bool:
    """Whether it was finished, and its donor has not been removed or upgraded since."""
    python = python_in(str(folder))
    return bool(python and os.path.exists(python)) and all(path.exists() for path in _site(folder).iterdir())


def _site(folder: Path) -> Path:
    return next(folder.glob("lib/*/site-packages"), folder / "Lib/site-packages")


def _unavailable(requirements: Sequence[str], failure: XcompatError | None) -> EnvironmentUnavailable:
    wanted = ", ".join(requirements) or "the libraries"
    if failure is None:
        fix = f"install xcompat's `lab` extra, which builds one; or {_NAME_A_PYTHON}"
        return EnvironmentUnavailable(f"there is no torch here to run {wanted} with", fix)
    return EnvironmentUnavailable(f"cannot install {wanted}: {failure.cause}", _NAME_A_PYTHON)


def _is_release(version: str) -> bool:
    return bool(re.fullmatch(r"[0-9]+(?:\.[0-9]+)*(?:\.post[0-9]+)?", version))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", version)[:2]))


def _minor(version: str) -> str:
    return ".".join(map(str, _numbers(version)))


def _distance(version: str, wanted: str) -> int:
    (major, minor), (wanted_major, wanted_minor) = _numbers(version), _numbers(wanted)
    return abs((major - wanted_major) * 14 + minor - wanted_minor)  # torch 2.0 followed 1.13.
