"""A file that a writer saved, with what a reader must find in it."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from typing import Any, NamedTuple

from xcompat.evidence.schema import Payload, Setting
from xcompat.lab.suite import digest


class Written(NamedTuple):
    file: str = ""
    """The bytes in base64, which is how they travel."""
    expected: str = ""
    problem: str = ""
    """Why there is no file."""

    @classmethod
    def from_reply(cls, reply: Mapping[str, Any]) -> Written:
        return cls(*(str(reply.get(name, "")) for name in cls._fields))

    @property
    def data(self) -> bytes:
        return base64.b64decode(self.file)

    def key(self, payload: Payload, setting: Setting) -> str:
        """Equal for files that a reader would treat alike, so that each distinct file is read once."""
        how = (setting.container, setting.pickle_module)
        return digest(payload.name, payload.digest, how, self.file, self.expected)


def write_job(payload: Payload, setting: Setting) -> dict[str, Any]:
    return {"family": payload.family, "payload": payload.name, "setting": setting._asdict()}


def read_job(payload: Payload, setting: Setting, written: Written) -> dict[str, Any]:
    return {**write_job(payload, setting), "file": written.file, "expected": written.expected}
