"""Virtual environments with a few source files in them, and a torch that is only a version."""

import sys
import textwrap
import venv
import zipfile

import pytest

from support.systems import ON_WINDOWS

PYTHON = "Scripts/python.exe" if ON_WINDOWS else "bin/python"

# If anything imported a module of these environments, it would leave this file beside them.
TRIPWIRE = "\nopen({path!r}, 'w').close()\n"


def make_environment(folder, sources, versions=None, torch="2.4.1"):
    """Create the environment, and return its site-packages."""
    venv.create(folder, symlinks=not ON_WINDOWS)
    inner = "Lib" if ON_WINDOWS else "lib/python{}.{}".format(*sys.version_info)
    site = folder / inner / "site-packages"
    versions = {**({"torch": torch} if torch else {}), **(versions or {})}
    for name, version in versions.items():
        write_sources(site, {f"{name}-{version}.dist-info/top_level.txt": name})
    sources = {**({"torch/__init__.py": ""} if torch else {}), **sources}
    tripwire = TRIPWIRE.format(path=str(folder / "imported"))
    write_sources(site, {name: text + tripwire * name.endswith(".py") for name, text in dedented(sources)})
    return site


def dedented(sources):
    return [(name, textwrap.dedent(text)) for name, text in sources.items()]


def write_sources(folder, sources):
    for name, text in dedented(sources):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def make_wheel(folder, name, version, sources=None, requires=(), python=">=3.7"):
    """Write a wheel of pure Python into `folder`, which can then serve as an index."""
    folder.mkdir(exist_ok=True)
    info = f"{name}-{version}.dist-info"
    fields = [f"Name: {name}", f"Version: {version}", f"Requires-Python: {python}"]
    files = {
        **(sources or {f"{name}/__init__.py": ""}),
        f"{info}/METADATA": "\n".join(
            ["Metadata-Version: 2.1", *fields, *(f"Requires-Dist: {line}" for line in requires), ""]
        ),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def offline_uv(folder, monkeypatch):
    """Keep uv to the wheels in `folder/wheels`, and its cache and xcompat's in `folder`."""
    pytest.importorskip("uv")
    wheels = folder / "wheels"
    wheels.mkdir()
    (folder / "offline.toml").write_text(f"no-index = true\nfind-links = ['{wheels}']\n")
    monkeypatch.setenv("UV_CONFIG_FILE", str(folder / "offline.toml"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_CACHE_DIR", str(folder / "uv-cache"))
    monkeypatch.setenv("XCOMPAT_CACHE_DIR", str(folder / "cache"))
    return wheels
