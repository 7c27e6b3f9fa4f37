"""Running code with this xcompat inside a real build."""

import json
import textwrap
from pathlib import Path

import xcompat

# Only the package is put on the path: the folder around it holds packages for another Python.
_PRELUDE = f"""
import importlib.util, inspect, io, json, os, sys, warnings
spec = importlib.util.spec_from_file_location("xcompat", {str(Path(xcompat.__file__))!r})
xcompat = sys.modules["xcompat"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(xcompat)
import torch
os.chdir(sys.argv[1])
TRUSTED = {{"weights_only": False}} if "weights_only" in inspect.signature(torch.load).parameters else {{}}
answer = {{}}
"""


def ask(run_python, name, folder, code):
    """Runs `code` in `folder`, and gives the dict `answer` that it filled."""
    program = _PRELUDE + textwrap.dedent(code) + "\nprint(json.dumps(answer))"
    return json.loads(run_python(name, program, folder).splitlines()[-1])
