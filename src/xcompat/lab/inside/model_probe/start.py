"""Starts the probe in a Python that lacks xcompat. The argument is the folder of payloads."""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    spec = importlib.util.spec_from_file_location("xcompat_inside", Path(__file__).parents[1] / "__init__.py")
    assert spec is not None
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module("xcompat_inside.model_probe.serve").serve(Path(sys.argv[1]))
