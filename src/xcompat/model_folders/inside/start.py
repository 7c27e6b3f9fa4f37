"""The first code that runs in the environment. It imports the rest of the program from its input."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from typing import Any

PACKAGE = "xcompat_inside"


class _Importer:
    """Imports modules from their source text, so that nothing is added to the import path."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = {f"{PACKAGE}.{name}": text for name, text in sources.items()}
        self._sources[PACKAGE] = ""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self._sources:
            return None
        loader: Any = self
        return importlib.util.spec_from_loader(name, loader, is_package=name == PACKAGE)

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        exec(compile(self._sources[module.__name__], module.__name__, "exec"), vars(module))


def main() -> None:
    requests = os.fdopen(os.dup(0), "rb")
    setup = json.loads(requests.readline())
    # A .pth file can put a project's folder on the path. Its files are not the environment's libraries.
    barred = {os.path.realpath(folder) for folder in (os.curdir, *setup["barred"])}
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) not in barred]
    sys.meta_path.insert(0, _Importer(setup["sources"]))
    importlib.import_module(f"{PACKAGE}.server").serve(setup, requests)


if __name__ == "__main__":
    main()
