"""The files that Docker builds an image from, laid out as in a checkout."""

from __future__ import annotations

import io
import json
import os
import tarfile
from pathlib import Path

import yaml

import xcompat
from xcompat.lab.datafiles import data_dir
from xcompat.lab.environments.conda.mirrors import conda_settings, pip_index
from xcompat.lab.environments.entries import Entry

# Only what `xcompat env build` imports, so that a change elsewhere leaves Docker's cached layers valid.
_SOURCES = (
    "*.py",
    "_util/*.py",
    "libraries/*.py",
    "targets/*.py",
    "cli/__init__.py",
    "cli/lab/__init__.py",
    "cli/lab/env.py",
    "cli/options.py",
    "cli/output.py",
    "cli/parsers.py",
    "lab/__init__.py",
    "lab/datafiles.py",
    "lab/digests.py",
    "lab/environments/**/*.py",
    "lab/inside/__init__.py",
    "lab/inside/self_report.py",
    "lab/inside/supervisor.py",
    "lab/runner_interface.py",
    "lab/runners/*.py",
)


def build_context(entry: Entry) -> io.BytesIO:
    """Return the build context as a tar file. Its catalog holds only `entry`, which may be the user's."""
    package, docker = Path(xcompat.__file__).parent, data_dir("docker")
    files = {
        f"src/xcompat/{path.relative_to(package)}": path.read_bytes()
        for pattern in _SOURCES
        for path in package.glob(pattern)
    }
    recipes = (
        path for pattern in ("*.sh", "*/*Dockerfile", "site/README.md") for path in docker.glob(pattern)
    )
    files |= {f"docker/{path.relative_to(docker)}": path.read_bytes() for path in recipes}
    if bundle := _certificates(docker):
        files["docker/site/ca.crt"] = Path(bundle).read_bytes()
    files["conda/pypi-names.json"] = (data_dir("conda") / "pypi-names.json").read_bytes()
    keys: dict[str, object] = {"disk_gb": entry.disk_gb, **({"debian": entry.debian} if entry.debian else {})}
    for key, path in (("spec", entry.spec), ("lock", entry.lock)):
        if path and path.exists():
            files[f"conda/{key}"] = path.read_bytes()
            keys[key] = f"../conda/{key}"
    lines = [f'[environments."{entry.target}"]', *(f"{key} = {json.dumps(v)}" for key, v in keys.items())]
    files["matrix/catalog.toml"] = "\n".join(lines).encode()

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    buffer.seek(0)
    return buffer


def build_secrets() -> dict[str, str]:
    """Return the text of each secret that gives a build this machine's mirrors. They may hold passwords."""
    settings = conda_settings()
    values = {key: value for key, value in settings.values.items() if key != "ssl_verify"}
    if settings.certificates is False:
        values["ssl_verify"] = False
    secrets = {"condarc": yaml.safe_dump(values)}
    if index := pip_index():
        secrets["pip.conf"] = f"[global]\nindex-url = {index}\n"
    if mirror := os.environ.get("XCOMPAT_DEBIAN_MIRROR"):
        secrets["debian-mirror"] = mirror
    return secrets


def _certificates(docker: Path) -> str | None:
    bundles = [
        conda_settings().certificates,
        *map(os.environ.get, ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "PIP_CERT")),
        str(docker / "site/ca.crt"),
    ]
    return next((path for path in bundles if isinstance(path, str) and os.path.isfile(path)), None)
