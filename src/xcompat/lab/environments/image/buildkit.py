"""Builds an image with Docker's own program. The `docker` package cannot pass a secret to a build."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xcompat._util.progress import tell
from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.environments.entries import Entry
from xcompat.lab.environments.image.context import build_context, build_secrets
from xcompat.lab.environments.tools import last_lines, raise_if_disk_full

_PROXIES = ("http_proxy", "https_proxy", "no_proxy")
"""Docker keeps these build arguments out of an image's history."""


def build_image(entry: Entry, options: Sequence[str]) -> str:
    """Build the image of `entry` with these options of `docker build`, and return its identifier."""
    name, variables = str(entry.target), {**os.environ, "DOCKER_BUILDKIT": "1"}
    # On clusters, a mirror can often be reached only with the host's network settings.
    command = [_program(variables), "build", "--progress=plain", "--network=host", *options]
    for proxy in _PROXIES:
        if value := os.environ.get(proxy) or os.environ.get(proxy.upper()):
            variables[proxy] = value
            command.append(f"--build-arg={proxy}")
    with tempfile.TemporaryDirectory(prefix="xcompat-") as scratch:
        for secret, text in build_secrets().items():
            Path(scratch, secret).write_text(text)
            command.append(f"--secret=id={secret},src={scratch}/{secret}")
        context, identifier = Path(scratch, "context.tar"), Path(scratch, "identifier")
        context.write_bytes(build_context(entry).getvalue())
        with open(context, "rb") as stream:
            output = _follow([*command, f"--iidfile={identifier}", "-"], stream.fileno(), variables, name)
        if identifier.exists():
            return identifier.read_text().strip()
    raise_if_disk_full(output)
    raise EnvironmentUnavailable(
        f"Docker cannot build {name}:\n{last_lines(output)}",
        "check the network; XCOMPAT_DOCKER_BASE_IMAGE names a Debian 12 image to start from",
    )


def _program(variables: dict[str, str]) -> str:
    """Return the first `docker` on the path that takes secrets. From release 23, that needs a plugin."""
    for program in dict.fromkeys(shutil.which("docker", path=folder) for folder in os.get_exec_path()):
        if program:
            usage = subprocess.run([program, "build", "--help"], env=variables, capture_output=True)
            if b"--secret" in usage.stdout:
                return program
    raise EnvironmentUnavailable(
        "building an image needs a `docker` program with BuildKit",
        "install Docker's client with its buildx plugin",
    )


def _follow(command: list[str], context: int, variables: dict[str, str], name: str) -> str:
    """Run the build and show its steps. Return the end of its output."""
    output = ""
    with subprocess.Popen(
        command,
        stdin=context,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=variables,
        errors="replace",
    ) as build:
        assert build.stdout is not None
        try:
            for line in build.stdout:
                output = (output + line)[-8192:]
                if step := re.match(
                    rf"#[0-9]+ (?:(\[.*\] (?:FROM|RUN) .*)|[0-9.]+ ({re.escape(name)}: .*))", line
                ):
                    tell(f"  {step[1] or step[2]}")
        except BaseException:
            build.terminate()
            raise
    return output
