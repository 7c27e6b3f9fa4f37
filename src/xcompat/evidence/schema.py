"""The records that evidence is made of."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Outcome(str, enum.Enum):
    """What happened when a reader was given a file."""

    OK = "ok"
    ERROR = "error"
    CRASH = "crash"
    WRONG = "wrong"
    UNUSABLE = "unusable"
    FLAKY = "flaky"
    UNWRITABLE = "unwritable"
    UNMEASURED = "unmeasured"

    def __str__(self) -> str:
        return str(self.value)

    @property
    def fails(self) -> bool:
        """Whether a file was read and did not work. `unwritable` and `unmeasured` neither pass nor fail."""
        return self in FAILURES


FAILURES = (Outcome.WRONG, Outcome.FLAKY, Outcome.CRASH, Outcome.UNUSABLE, Outcome.ERROR)
"""The failing outcomes, the most harmful first."""


class Result(NamedTuple):
    """A cell's outcome, with the error message or other explanation."""

    outcome: Outcome
    message: str = ""


_TRUSTED = "+trusted"

NOT_MEASURED = Result(Outcome.UNMEASURED, "not measured")


class Row(NamedTuple):
    """One written file, which each reader is given."""

    writer: str
    payload: str
    setting: str


class Cell(NamedTuple):
    """One file on one reader, with its result."""

    writer: str
    payload: str
    setting: str
    reader: str
    outcome: Outcome
    message: str


class Payload(NamedTuple):
    """An object that the lab saves and loads to test one feature."""

    name: str
    family: str
    description: str
    digest: str
    """The digest of the source code that builds and uses it."""
    settings: tuple[str, ...]
    """The settings that it is saved with. Under any other it is unmeasured."""
    essential: bool = False
    """A setting is recommended for a target only if all the essential payloads work there."""
    depends: tuple[str, ...] = ()
    """Holds `python` or `numpy` if the reader's version of it can change the outcome."""


class Setting(NamedTuple):
    """One way of saving a payload."""

    name: str
    container: str
    """`zip` or `legacy` for `torch.save`; `torchscript`, `lite` or `flatbuffer` for a scripted module; or
    the name of a format with a loader of its own, such as `safetensors`."""
    protocol: int = 2
    pickle_module: str = "pickle"

    @property
    def is_torch_save(self) -> bool:
        """Whether `torch.load` loads it, so that `weights_only` makes a difference."""
        return self.container in ("zip", "legacy")

    @property
    def is_lite(self) -> bool:
        """Whether the lite interpreter loads it."""
        return self.container in ("lite", "flatbuffer")

    @property
    def is_scripted(self) -> bool:
        return self.container == "torchscript" or self.is_lite

    @property
    def is_repair(self) -> bool:
        """Whether xcompat made the file for one reader, with `convert` or `xcompat.save`."""
        return self.container == "chosen"


class Provenance(NamedTuple):
    """The versions and abilities of a measured environment. If measuring it failed, `problem` says why."""

    name: str
    problem: str = ""
    date: str = ""
    runner: str = ""
    fingerprint: str = ""
    probe: str = ""
    torch: str = ""
    python: str = ""
    numpy: str = ""
    dill: str = ""
    machine: str = ""
    byteorder: str = ""
    containers: tuple[str, ...] = ()
    """The containers that its `torch.save` writes, the default first."""
    weights_only: bool = False
    """Whether a bare `torch.load` is restricted. If so, `NAME+trusted` is a reader too."""
    probe_parts: tuple[str, ...] = ()
    """Each part of the probe that measured it, with its digest, as in `profile/census 1a2b`."""

    @property
    def measured(self) -> bool:
        return not self.problem

    @property
    def readers(self) -> tuple[str, ...]:
        return (self.name, self.name + _TRUSTED) if self.weights_only else (self.name,)


def environment_of(reader: str) -> str:
    """Return the name of the environment that `reader` belongs to."""
    return reader.replace(_TRUSTED, "")
