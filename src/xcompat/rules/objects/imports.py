"""Finds names that the target cannot import: new, moved or removed ones, and the user's own."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import VERIFY, Assumption, Finding, condition, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.model.nodes import Global
from xcompat.formats.model.traversal import Place
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.edits import each, rename
from xcompat.rules.common.name_lookup import Presence, common_name, has, library_of, presence
from xcompat.rules.common.recorded_versions import recorded_version
from xcompat.rules.common.to_plain_data import described, plain_repair
from xcompat.rules.objects.dill_functions import MAIN_GLOBALS, MODULE
from xcompat.rules.objects.side_effects import may_act
from xcompat.rules.objects.standard_library import is_standard

# Every Python 3 has these, so using them needs no assumption about the target's Python.
_IN_EVERY_PYTHON = ("builtins", "collections", "copyreg", "_codecs")


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    for path, places in file.globals.items():
        name: Global = places[0].node
        if path in (MAIN_GLOBALS, MODULE) and f"{MODULE}._create_function" in file.calls:
            continue
        if reader.target.installation and is_library(name.module):
            continue  # `rules.libraries` judges it by its source.
        part, package = library_of(path), name.module.partition(".")[0]
        found = Presence.PRESENT if is_importable(file, reader, path) else presence(reader, path)
        if found is Presence.UNLISTED or (found is Presence.ABSENT and package == "dill"):
            # `side_effects` reports a name that may act on the machine, and `--provides` cannot fix that.
            if not may_act(file, name) and not file.is_measured(path):
                yield _unlisted(file, reader, name, places[0])
            continue
        if found is Presence.ABSENT:
            yield _missing(file, reader, path, places)
        if part != "torch" and package not in _IN_EVERY_PYTHON:
            yield from _library(file, reader, name, places)


def _library(
    file: FileIndex, reader: Reader, name: Global, places: list[Place]
) -> Iterator[Finding | Assumption]:
    """Check or state what the name needs of the target's Python, numpy or dill."""
    from xcompat.rules.common import library_versions

    package = name.module.partition(".")[0]
    absent = library_versions.absence(reader, package, name.path)
    if absent and not file.is_provided(name.path):
        plain = plain_repair(file, name.path)
        yield absent._replace(
            place=places[0], repair=plain and plain.repair, loss=plain.loss if plain else ""
        )
    elif absent:
        yield condition(f"it has {package} from outside this environment")
    elif package == "dill":
        yield from library_versions.of_dill(reader)
    elif not (package == "numpy" and file.loader.library and reader.is_restricted):  # See `library_loaders`.
        yield from library_versions.of_name(reader, library_of(name.path), name.path)


def is_library(module: str) -> bool:
    """Whether a module belongs to a package that the census does not cover."""
    package = module.partition(".")[0]
    return package not in ("torch", "numpy", "dill", "__main__") and not is_standard(module)


def is_importable(file: FileIndex, reader: Reader, path: str) -> bool:
    """Like `has`, but knows that newer zip loaders read the module `torch.tensor` as `torch._tensor`."""
    if has(reader, path) or not path.startswith("torch.tensor."):
        return has(reader, path)
    trials = reader.torch_census["tensors"].get(file.checkpoint.format.name, {})
    successor = path.replace("torch.tensor.", "torch._tensor.")
    return trials.get("module torch.tensor") == OK and has(reader, successor)


def _missing(file: FileIndex, reader: Reader, path: str, places: list[Place]) -> Finding:
    uses = file.calls.get(path) or places
    library, name = reader.library(library_of(path)), described(path)
    other = common_name(file.readers, path)
    plain = None if other else plain_repair(file, path)
    return Finding(
        ReasonCode.MISSING_GLOBAL,
        f"{library} has {name} only as {other}" if other else f"{library} has no {name}",
        _instead(path),
        uses[0],
        repair=each(rename, places, other) if other else plain and plain.repair,
        loss=plain.loss if plain else "",
        subject=path,
        places=len(uses),
    )


def _instead(path: str) -> str:
    if path.startswith(("torch.nn.", "torch.ao.", "torch.optim.", "torch._dynamo.")):
        return "save its state_dict, and build the object on the target"
    if library_of(path) == "numpy":
        return "save plain Python numbers and tensors"
    return "leave it out, or save plain data in its place"


def _unlisted(file: FileIndex, reader: Reader, name: Global, place: Place) -> Finding | Assumption:
    path, package = name.path, name.module.partition(".")[0]
    if file.is_provided(path):
        recorded = recorded_version(file, package)
        if recorded:
            return condition(f"it has {package} {recorded} or a compatible version")
        return condition(f"it has a version of {package} that is compatible with the writer's")
    if package == "__main__":
        message = f"{name.name} comes from the script that saved it, and the one that loads it must define it"
        fix = f"save a state_dict; or move the class, and convert with --rename {path}=PACKAGE.{name.name}"
        return uncertain(ReasonCode.MAIN_CLASS, message, fix, place)
    if library_of(path) != "python" or (package != "dill" and package in reader.python_census["names"]):
        message = f"{path} is outside the names that were surveyed in {reader.library(library_of(path))}"
        return uncertain(ReasonCode.UNKNOWN_GLOBAL, message, VERIFY, place, subject=path)
    message = f"it needs {path}, and nothing says that the target has {package}"
    fix = f"name its environment with --targets env:PATH; or, if it has {package}, pass --provides {package}"
    return uncertain(ReasonCode.UNKNOWN_GLOBAL, message, fix, place, subject=f"package {package}")
