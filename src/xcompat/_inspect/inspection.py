"""`xcompat.inspect`: what a file contains, which builds probably wrote it, and which builds read it."""

from __future__ import annotations

import collections
import os
from typing import Any, Mapping, NamedTuple, Sequence

from xcompat._check.check_file import DISTRIBUTED_KIND, FileChecker, open_as_named, verify_checksums
from xcompat._check.files import check_files
from xcompat._check.results import ABSENT, NOT_READ, VERIFIED
from xcompat._inspect.contents import (
    TensorSummary,
    bare_tensors,
    list_tensors,
    needed_names,
    pickles_in,
    whole_tensors,
)
from xcompat._inspect.writer_detection import likely_writers
from xcompat.config import Config, load_config
from xcompat.engine.findings import Answer
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.evidence.model import Evidence
from xcompat.evidence.scope import EvidenceSource, Names, Path, Scope, resolve
from xcompat.formats.folders import distributed
from xcompat.formats.io import paths
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.rules.registry import judge
from xcompat.targets.names import Target, parse_target
from xcompat.targets.selection import version_ranges


class Inspection(NamedTuple):
    """What a file contains, and which measured builds write and read it."""

    path: str
    kind: str
    size: int
    container_version: int | None
    protocol: int | None
    byteorder: str | None
    """None if the file does not record it."""
    checksum: str
    storages: int
    storage_bytes: int
    devices: Mapping[str, int]
    """The number of storages on each device."""
    tensors: list[TensorSummary] | None
    """None for TorchScript's old `model.json` layout, which does not list its tensors in a pickle."""
    needs: list[str]
    """The names that loading the file imports."""
    recorded_writer: Mapping[str, Any]
    """What `xcompat.save` or `convert` recorded about the writer. Empty for other files."""
    likely_writers: list[str]
    """The builds that could have written the file, as ranges such as `x86-1.6 to 2.5`."""
    readers: Mapping[str, Verdict]
    """The verdict on each measured reader, by target name."""
    causes: Mapping[str, list[ReasonCode]]
    """The reason codes behind the ranges `unknown` and `fails`."""
    ranges: Mapping[str, list[str]]
    """The builds that are `ok`, `trusted` (ok only with +trusted), `unknown` and `fails`, as ranges."""

    def to_json(self) -> dict[str, Any]:
        document = self._asdict()
        if self.tensors is not None:
            document["tensors"] = [dict(tensor._asdict()) for tensor in self.tensors]
        last = {
            "writer": {"recorded": document.pop("recorded_writer"), "likely": document.pop("likely_writers")},
            "readers": {
                name: {"verdict": str(verdict.verdict), "codes": _distinct_codes(verdict.obstacles)}
                for name, verdict in document.pop("readers").items()
            },
            "causes": document.pop("causes"),
            "ranges": document.pop("ranges"),
        }
        return {**document, **last}


def _distinct_codes(reasons: list[Reason]) -> list[ReasonCode]:
    return list(dict.fromkeys(reason.code for reason in reasons))


def inspect(
    path: Path,
    *,
    evidence: EvidenceSource = None,
    provides: Names = None,
    quick: bool = False,
    config: Path | None = None,
    optimizer: str | None = None,
) -> Inspection:
    """Describe one file, or a folder as a whole, without running it. The options are those of `check`.

    Raises `NotACheckpoint` if the file is damaged or of another kind, and `LimitError` if it is past a limit.
    """
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise UsageError("inspect takes one path", "save the object to a file, and pass the file's path")
    scope = resolve((), evidence, provides, config=config, targets_optional=True, optimizer=optimizer)
    name = os.fsdecode(path)
    if paths.is_url(name):
        paths.remote().forget()
    if paths.is_folder(name) or distributed.is_member(name, ()):
        return _inspect_folder(name, scope, quick, load_config(config))
    with reading_large_graph(), open_as_named(name, plain_pickles=True) as checkpoint:
        checksum = verify_checksums(checkpoint, quick)
        pickles = pickles_in(checkpoint)
        storages = [storage for pickled in pickles for storage in pickled.storages]
        bare = bare_tensors(checkpoint)
        return Inspection(
            path=name,
            kind=ReasonCode.PLAIN_PICKLE if checkpoint.format.is_plain_pickle else checkpoint.format.name,
            size=checkpoint.size,
            container_version=checkpoint.version,
            protocol=pickles[0].protocol if pickles and checkpoint.format.has_pickles else None,
            byteorder=checkpoint.byteorder,
            checksum=checksum,
            storages=len(storages) + len(bare),
            storage_bytes=sum(item.data.size for item in storages) + sum(item.bytes or 0 for item in bare),
            devices=dict(
                collections.Counter([item.device for item in storages] + [item.device for item in bare])
            ),
            tensors=list_tensors(checkpoint, pickles),
            needs=needed_names(checkpoint, pickles),
            recorded_writer=checkpoint.stamp,
            **_writers_and_readers(checkpoint, scope.evidence, scope.provides),
        )


def _inspect_folder(path: str, scope: Scope, quick: bool, settings: Config) -> Inspection:
    """Check the folder on every measured build, and add up what its sound files hold."""
    targets = _measured_readers(scope.evidence)
    files, _ = check_files(
        FileChecker(targets, scope.evidence, scope.provides, None, quick), [path], (), settings
    )
    for file in files:
        if file.kind is None:
            reason = file.targets[str(targets[0])].reasons[0]
            cause = f"{file.path}: {reason.message}"
            is_limit = reason.code is LimitError.code
            raise (
                LimitError(cause, reason.fix) if is_limit else NotACheckpoint(reason.code, cause, reason.fix)
            )
    found: list[TensorSummary] = []
    needs: set[str] = set()
    for file in files:
        # The metadata of a distributed checkpoint describes what its shards hold.
        if not file.path.endswith(distributed.SHARD_SUFFIX):
            with reading_large_graph(), open_as_named(file.path, plain_pickles=True) as checkpoint:
                pickles = pickles_in(checkpoint)
                own = (
                    whole_tensors(checkpoint)
                    if file.kind == DISTRIBUTED_KIND
                    else list_tensors(checkpoint, pickles)
                )
                within = "" if file.kind == DISTRIBUTED_KIND else file.path[len(path) :].lstrip("/" + os.sep)
                found += [item._replace(place=within + item.place) for item in own or ()]
                needs.update(needed_names(checkpoint, pickles))
    verdicts = {
        target: files[0]
        .targets[str(target)]
        .adding(*(r for f in files[1:] for r in f.targets[str(target)].reasons))
        for target in targets
    }
    return Inspection(
        path=path,
        kind=DISTRIBUTED_KIND if all(file.kind == DISTRIBUTED_KIND for file in files) else "folder",
        size=sum(paths.size(file.path) for file in files),
        container_version=None,
        protocol=None,
        byteorder=None,
        checksum=next((s for s in (NOT_READ, ABSENT) if any(file.checksum == s for file in files)), VERIFIED),
        storages=len(found),
        storage_bytes=sum(item.bytes or 0 for item in found),
        devices=dict(collections.Counter(item.device for item in found)),
        tensors=found,
        needs=sorted(needs),
        recorded_writer={},
        likely_writers=[],
        **_readers(verdicts),
    )


def _measured_readers(evidence: Evidence) -> list[Target]:
    builds = (item for item in evidence.environments.values() if item.measured)
    return [parse_target(reader) for build in builds for reader in build.readers]


def _writers_and_readers(
    checkpoint: Checkpoint, evidence: Evidence, provides: Sequence[str]
) -> dict[str, Any]:
    """Evaluate the file on every measured build, and return the fields of `Inspection` that follow."""
    evaluations = judge(checkpoint, _measured_readers(evidence), evidence, provides=provides)
    verdicts = {target: Verdict.of(evaluation) for target, evaluation in evaluations.items()}
    builds = [item for item in evidence.environments.values() if item.measured]
    # Each build has one reader without +trusted, so this list is parallel to `builds`.
    plain = [target for target in verdicts if not target.trusted]
    failing = _group_by_answer(plain, verdicts)["fails"]
    possible = [build for build, target in zip(builds, plain) if target not in failing]
    writers = [parse_target(build.name) for build in likely_writers(checkpoint, builds, possible, evidence)]
    return {"likely_writers": version_ranges(writers, plain), **_readers(verdicts)}


def _readers(verdicts: dict[Target, Verdict]) -> dict[str, Any]:
    plain = [target for target in verdicts if not target.trusted]
    groups = _group_by_answer(plain, verdicts)
    return {
        "readers": {str(target): verdict for target, verdict in verdicts.items()},
        "causes": {
            name: _distinct_codes([item for target in groups[name] for item in verdicts[target].obstacles])
            for name in ("unknown", "fails")
        },
        "ranges": {name: version_ranges(group, plain) for name, group in groups.items()},
    }


def _group_by_answer(targets: list[Target], verdicts: dict[Target, Verdict]) -> dict[str, list[Target]]:
    groups: dict[str, list[Target]] = {"ok": [], "trusted": [], "unknown": [], "fails": []}
    for target in targets:
        answer, trusted = verdicts[target].answer, verdicts.get(target._replace(trusted=True))
        needs_trust = trusted and trusted.answer is Answer.OK and answer is not Answer.OK
        groups["trusted" if needs_trust else str(answer)].append(target)
    return groups
