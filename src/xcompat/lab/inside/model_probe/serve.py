"""Answers the lab. A request is a line of JSON with a list of jobs, and each job gets a line in reply."""

from __future__ import annotations

import importlib
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any, Mapping

import torch

from ..probe.forking import Crashed, Done, each
from ..probe.messages import describe, tidy
from .architectures import has_architecture
from .outputs import PARTS, run_model
from .payloads import PAYLOADS, Unavailable

# Imported once, before the first fork.
_LIBRARIES = ("transformers.modeling_utils", "peft")


def serve(payloads: Path) -> None:
    """Load the payload files, and answer requests until the input ends."""
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    os.environ["HF_HOME"] = os.getcwd()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    for library in _LIBRARIES:
        importlib.import_module(library)
    sys.path.append(str(payloads.parent))
    for path in sorted(payloads.glob("[!_]*.py")):
        importlib.import_module(f"{payloads.name}.{path.stem}")
    for line in sys.stdin:
        request = json.loads(line)
        for result in each(_work, request["jobs"], request["timeout"]):
            reply = {"crashed": str(result)} if isinstance(result, Crashed) else result
            replies.write(json.dumps(reply) + "\n")


def _work(job: Mapping[str, Any]) -> Done:
    if job["do"] == "list":
        return Done(
            {name: [item.description, item.library, bool(item.damage)] for name, item in PAYLOADS.items()}
        )
    folder = Path(job["folder"])
    if job["do"] == "write":
        return Done(_write(job["payload"], folder))
    return Done({"parts": _run(folder, job["parts"]), "has_architecture": has_architecture(folder)})


def _write(name: str, folder: Path) -> dict[str, Any]:
    payload = PAYLOADS[name]
    torch.manual_seed(0)
    try:
        saved = payload.save(folder)
        expected = _run(folder, payload.parts)
        if saved is not None and "outputs" in expected.get("model", ()):
            # The writer's own loader may lose a tensor, so the model that was saved has the last word.
            with torch.no_grad():
                expected["model"] = {"outputs": run_model(saved, payload.parts["model"]["feed"])}
        if payload.damage:
            payload.damage(folder)
    except Unavailable as reason:
        return {"unavailable": str(reason)}
    except Exception as error:
        return {"error": describe(error)}
    for part, result in expected.items():
        if "error" in result:
            return {"error": f"the writer cannot run its own {part}: {result['error']}"}
    return {"parts": payload.parts, "expected": expected}


def _run(folder: Path, parts: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    results: dict[str, Any] = {}
    for part, arguments in parts.items():
        torch.manual_seed(0)
        try:
            with torch.no_grad():
                results[part] = {"outputs": PARTS[part](folder, **arguments)}
        except Exception as error:
            results[part] = {"error": tidy(f"{type(error).__name__}: {error}".replace(str(folder), "FOLDER"))}
    return results
