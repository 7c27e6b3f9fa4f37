"""Starts the Python of a conda prefix for Windows under Wine."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from xcompat._util.cache_folder import cache_dir
from xcompat._util.files import write_atomically
from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.runners.forwarding_dll import forwarding_dll
from xcompat.lab.runners.native import clean_environment
from xcompat.lab.runners.process import Command, LocalProcess

INSTALL_WINE = "sudo apt install --no-install-recommends wine wine64"
_VARIABLES = {
    "WINEDEBUG": "-all",
    # torch aborts on Wine's own C runtime, so the prefix's is used. Without winedbg, a crash ends the
    # process and does not wait in a debugger. Python 3.12 aborts in Wine's WMI, and works without it.
    # The others would offer downloads and add to the user's menus.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,wbemprox,winemenubuilder.exe,mscoree,mshtml=d",
    # Intel's OpenMP asks for the processor's topology, which Wine does not give.
    "KMP_AFFINITY": "disabled",
}


def find_wine() -> str | None:
    return shutil.which("wine")


def windows_path(path: os.PathLike[str] | str) -> str:
    """Return a path of this machine as programs under Wine see it."""
    return "Z:" + os.path.abspath(path).replace("/", "\\")


def _wine_prefix() -> Path:
    """Return the folder of Wine's own files, with the DLL that Wine 8 lacks and safetensors needs."""
    prefix = cache_dir() / "wine"
    path = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not path.exists():
        # Both functions fill a buffer with random bytes. The second is known as RtlGenRandom.
        write_atomically(path, forwarding_dll(path.name, "ProcessPrng", "advapi32.SystemFunction036"))
    return prefix


@dataclass(frozen=True)
class WineRunner:
    """Starts `python.exe` of the prefix `root`. Wine keeps its own files in the cache folder."""

    root: Path
    kind = "wine"

    def command(self, args: Sequence[str], env: Mapping[str, str]) -> Command:
        wine = find_wine()
        if wine is None:
            raise EnvironmentUnavailable("Wine is not installed", INSTALL_WINE)
        paths = {
            "WINEPREFIX": str(_wine_prefix()),
            "WINEPATH": ";".join(map(windows_path, (self.root, self.root / "Library/bin"))),
        }
        variables = {**clean_environment(), **_VARIABLES, **paths, **env}
        return Command([wine, str(self.root / "python.exe"), *args], variables)

    def start(self, args: Sequence[str], env: Mapping[str, str]) -> LocalProcess:
        return LocalProcess(self.command(args, env))
