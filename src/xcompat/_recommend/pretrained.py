"""Says how to call `save_pretrained` for an environment, from the matrix of model folders."""

from __future__ import annotations

import re
from typing import Any, Iterator, Mapping, NamedTuple, Sequence

from xcompat._util.shell import command_line
from xcompat.evidence.model_folders import Conversion, FolderMatrix, Outcome, shipped_folder_matrix
from xcompat.targets.names import Target

_LIBRARIES = ("transformers", "peft", "diffusers", "sentence-transformers", "timm")


class PretrainedAdvice(NamedTuple):
    """How to save model folders for the targets that have the model libraries."""

    targets: tuple[str, ...]
    calls: Mapping[str, str]
    """A call of `save_pretrained` for each library for which its arguments mend some folders."""
    others_break: bool
    """Whether other versions were seen to write folders that no argument mends."""

    def lines(self) -> Iterator[str]:
        """Format it in a few lines."""
        for library, call in self.calls.items():
            yield f"Save a model of {library} with {call}."
        words = ["xcompat", "convert", "FOLDER", "OUT", "--targets", ",".join(self.targets)]
        if self.others_break:
            yield "A model folder from other versions may need more than save_pretrained can do:"
            yield f"  {command_line(words)}"

    def to_json(self) -> dict[str, Any]:
        return {"targets": list(self.targets), "calls": dict(self.calls), "others_break": self.others_break}


def pretrained_advice(
    targets: Sequence[Target], matrix: FolderMatrix | None = None
) -> PretrainedAdvice | None:
    """Return the advice, or None if no target is known to have one of the libraries."""
    installed = {
        (str(target), library): target.installation.versions[library]
        for target in targets
        for library in _LIBRARIES
        if target.installation and library in target.installation.versions
    }
    if not installed:
        return None
    matrix = matrix or shipped_folder_matrix()
    readers = {
        (library, _generation(library, version, matrix)) for (_, library), version in installed.items()
    }
    arguments: dict[str, set[str]] = {}
    others_break = False
    for cell in matrix.cells:
        payload = matrix.payloads[cell.payload]
        if (
            (payload.library, cell.reader) in readers
            and cell.outcome is not Outcome.WORKS
            and not payload.damaged
        ):
            if cell.save_arguments and cell.conversion is Conversion.REPAIRED:
                arguments.setdefault(payload.library, set()).update(cell.save_arguments)
            else:
                others_break = True
    calls = {
        name: f"save_pretrained(folder, {', '.join(sorted(own))})" for name, own in sorted(arguments.items())
    }
    return PretrainedAdvice(tuple(dict.fromkeys(name for name, _ in installed)), calls, others_break)


def _generation(library: str, version: str, matrix: FolderMatrix) -> str:
    """Name the newest measured generation that is no newer than this version, or else the oldest."""
    names = list(matrix.generations)
    older = [name for name in names if _minor(matrix.generations[name][library]) <= _minor(version)]
    return older[-1] if older else names[0]


def _minor(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)[:2]]
