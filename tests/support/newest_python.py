"""Installs conda-forge's newest Python, with pip: `newest_python.py PREFIX`."""

import asyncio
import os
import sys
from pathlib import Path

import rattler

from xcompat.lab.environments.conda.mirrors import conda_settings


async def install(prefix):
    records = await rattler.solve(
        [conda_settings().channel_url("conda-forge")],
        ["python", "pip"],
        gateway=rattler.Gateway(cache_dir=prefix.with_name("index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=prefix.with_name("unpacked"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1])))
    # rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
