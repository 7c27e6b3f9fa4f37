"""Has each generation write the folders, and run those of the others."""

from __future__ import annotations

import fnmatch
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from xcompat._util.progress import step
from xcompat.errors import UsageError
from xcompat.evidence.model_folders import Payload
from xcompat.lab.code_digests import code_digests
from xcompat.lab.digests import digest
from xcompat.lab.model_matrix.cache import Cache, folder_digest
from xcompat.lab.model_matrix.generations import HOME, Generation
from xcompat.lab.model_matrix.probe import SOURCE, Probe
from xcompat.lab.model_matrix.truth import Truth, compare

PAYLOADS = HOME / "payloads"


class Written(NamedTuple):
    """A folder, and what its writer computed from it."""

    payload: str
    writer: Generation
    path: Path
    parts: Mapping[str, Any]
    """How to run it."""
    expected: Mapping[str, Any]


def source_digest(generations: Sequence[Generation]) -> str:
    """Return a digest of all that the truth depends on: the probe, the payloads and the locks."""
    code = [sorted(_code_digests(folder).values()) for folder in (SOURCE, PAYLOADS)]
    return digest(code, [generation.fingerprint for generation in generations])


class Lab:
    """The generations with their probes. Each starts at most once, and only for work that is not cached."""

    def __init__(self, generations: Sequence[Generation], cache: Cache, payloads: Path = PAYLOADS) -> None:
        self.generations, self.cache = generations, cache
        self.failures: list[str] = []
        """A line for each payload that a generation should have written, and could not."""
        self._probes = {each.name: Probe(each.python, payloads) for each in generations}
        probe = sorted(_code_digests(SOURCE).values())
        self._keys = {each.name: digest(each.fingerprint, probe) for each in generations}
        self._families = _code_digests(payloads)

    def close(self) -> None:
        for probe in self._probes.values():
            probe.close()

    def payloads(self, patterns: Sequence[str] = ()) -> dict[str, Payload]:
        """Return the payloads that match a name, a family or a glob. With no pattern, return all."""
        newest = self.generations[-1]
        key = digest("list", self._keys[newest.name], self._families)
        (listed,) = self._ask(newest, "listing the payloads", {key: {"do": "list"}})
        chosen = set() if patterns else set(listed)
        for pattern in patterns:
            matches = fnmatch.filter(listed, pattern) or fnmatch.filter(listed, f"{pattern}/*")
            if not matches:
                families = ", ".join(sorted({name.partition("/")[0] for name in listed}))
                raise UsageError(f"no payload matches {pattern!r}", f"the families are {families}")
            chosen.update(matches)
        return {name: Payload(*listed[name]) for name in sorted(chosen)}

    def write(self, writer: Generation, names: Sequence[str]) -> list[Written]:
        """Return the folders that `writer` can write, of those with these names."""
        helpers = sorted(code for file, code in self._families.items() if file.startswith("_"))
        jobs = {}
        for name in names:
            key = digest(
                name, self._keys[writer.name], self._families[f"{name.partition('/')[0]}.py"], helpers
            )
            folder = self.cache.folder(key)
            if self.cache.get(key) is None:
                shutil.rmtree(folder, ignore_errors=True)
            jobs[key] = {"do": "write", "payload": name, "folder": str(folder)}
        written = []
        for name, key, reply in zip(names, jobs, self._ask(writer, "writing", jobs)):
            if "expected" in reply:
                written.append(
                    Written(name, writer, self.cache.folder(key), reply["parts"], reply["expected"])
                )
            elif "unavailable" not in reply:
                self.failures.append(f"{name} on {writer.name}: {reply.get('error') or reply['crashed']}")
        return written

    def read(self, reader: Generation, folders: Sequence[Written]) -> list[Truth]:
        """Run each folder in `reader`, and compare with its writer."""
        keys = [digest(self._keys[reader.name], folder_digest(each.path), each.parts) for each in folders]
        jobs = {
            key: {"do": "read", "folder": str(each.path), "parts": each.parts}
            for key, each in zip(keys, folders)
        }
        replies = dict(zip(jobs, self._ask(reader, "reading", jobs)))
        return [compare(each.expected, replies[key]) for key, each in zip(keys, folders)]

    def _ask(self, generation: Generation, doing: str, jobs: Mapping[str, Mapping[str, Any]]) -> list[Any]:
        replies = {key: self.cache.get(key) for key in jobs}
        if waiting := [key for key, reply in replies.items() if reply is None]:
            generation.build()
            with step(f"{generation.name}: {doing}", len(waiting)) as advance:
                for key, reply in zip(
                    waiting, self._probes[generation.name].ask([jobs[key] for key in waiting])
                ):
                    replies[key] = reply
                    # A crash or a hang may be the machine's doing, so the next run tries again.
                    if "crashed" not in reply:
                        self.cache.put(key, reply)
                    advance()
        return list(replies.values())


def _code_digests(folder: Path) -> dict[str, str]:
    return code_digests({path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.py")})
