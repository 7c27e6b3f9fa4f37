"""The measured matrix of model folders: what each generation of libraries makes of the others' folders.

`xcompat models` writes it, and one run of it ships beside this module.
"""

from __future__ import annotations

import enum
import functools
import gzip
import json
import pkgutil
import zlib
from typing import Mapping, NamedTuple, Sequence

from xcompat.errors import EvidenceError

FILE_NAME = "model_folders.json.gz"
_SCHEMA = 1


class Outcome(str, enum.Enum):
    """What happened when a reader loaded a folder with its weights and ran it."""

    WORKS = "works"
    RAISES = "raises"
    """It raised an error, crashed or hung."""
    DIFFERS = "differs"
    """It gave other outputs than the writer did, with no error."""


class Conversion(str, enum.Enum):
    """What came of `convert` on a broken pair, judged by running its output in the reader."""

    NOT_TRIED = "not-tried"
    REPAIRED = "repaired"
    REFUSED = "refused"
    STILL_BROKEN = "still-broken"
    """`convert` passed an output that does not work."""


class Payload(NamedTuple):
    """One kind of folder."""

    description: str
    library: str
    damaged: bool
    """Whether the folder is damaged on purpose after it is saved."""


class Cell(NamedTuple):
    """One folder, as one generation wrote it and another read it."""

    payload: str
    writer: str
    reader: str
    outcome: Outcome
    part: str = ""
    """The part that broke first, such as `tokenizer`."""
    message: str = ""
    """The library's error, as `Type: text`, or the name of the output that differs."""
    has_architecture: bool = True
    """Whether the reader has the folder's architecture at all."""
    verdict: str = ""
    """The status that `check` gave. It is empty if `check` was not run."""
    cause: str = ""
    """The code of `check`'s first reason."""
    reason: str = ""
    """The message of that reason."""
    conversion: Conversion = Conversion.NOT_TRIED
    save_arguments: tuple[str, ...] = ()
    """The arguments of `save_pretrained` that do what `convert` did. Empty unless they do all of it."""


class FolderMatrix(NamedTuple):
    """One run of `xcompat models`."""

    date: str
    torch: str
    """The build that all generations ran on."""
    digest: str
    """A digest of the payloads, the probe and the locks that were measured."""
    generations: Mapping[str, Mapping[str, str]]
    """The version of each library, by generation, oldest first."""
    payloads: Mapping[str, Payload]
    cells: Sequence[Cell]

    def to_bytes(self) -> bytes:
        """Return the matrix as compressed JSON."""
        document = {
            "schema": _SCHEMA,
            **self._asdict(),
            "payloads": {name: payload._asdict() for name, payload in self.payloads.items()},
            "cells": [cell._asdict() for cell in self.cells],
        }
        return gzip.compress(json.dumps(document, indent=1).encode())


def parse_folder_matrix(data: bytes, name: str) -> FolderMatrix:
    """Parse what `to_bytes` wrote. `name` is the file's name, for the message if it is damaged."""
    try:
        document = json.loads(gzip.decompress(data))
        if document.pop("schema") != _SCHEMA:
            raise EvidenceError(f"{name} was written by another version of xcompat", "upgrade xcompat")
        payloads = {key: Payload(**fields) for key, fields in document["payloads"].items()}
        cells = [Cell(**fields) for fields in document["cells"]]
        cells = [
            cell._replace(
                outcome=Outcome(cell.outcome),
                conversion=Conversion(cell.conversion),
                save_arguments=tuple(cell.save_arguments),
            )
            for cell in cells
        ]
        return FolderMatrix(**{**document, "payloads": payloads, "cells": cells})
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
        fix = "write it again with `xcompat models --out`"
        raise EvidenceError(f"{name} is not a matrix of model folders", fix) from error


@functools.lru_cache(maxsize=None)
def shipped_folder_matrix() -> FolderMatrix:
    """Return the run that ships with xcompat."""
    return parse_folder_matrix(pkgutil.get_data(__package__, FILE_NAME) or b"", FILE_NAME)
