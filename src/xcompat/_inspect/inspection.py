"""`xcompat.inspect`: what a file contains, which builds probably wrote it, and which builds read it."""

from __future__ import annotations

import collections
import contextlib
import functools
import os
from typing import Any, Mapping, NamedTuple

from xcompat._inspect.contents import (
    TensorSummary,
    bare_tensors,
    list_tensors,
    needed_names,
    pickles_in,
    whole_tensors,
)
from xcompat._inspect.writer_detection import likely_writers
from xcompat.engine.findings import Answer
from xcompat.errors import NotACheckpoint, UsageError
from xcompat.evidence.model import Evidence
from xcompat.formats import detection
from xcompat.formats.folders import distributed
from xcompat.formats.folders.artifact import Spread, sharded_in
from xcompat.formats.folders.release import Release
from xcompat.formats.io import paths
from xcompat.formats.joining.unjoined import Unjoinable, require_joined
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.reader import open_checkpoint
from xcompat.judging import as_reason, judge_checkpoint, judge_release, nothing_found, release_at
from xcompat.reason_codes import ReasonCode
from xcompat.results import (
    ABSENT,
    ARCHIVE_KIND,
    DISTRIBUTED_KIND,
    NOT_READ,
    VERIFIED,
    FileResult,
    Reason,
    Verdict,
)
from xcompat.settings import EvidenceSource, Names, Path, Settings, resolve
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
    notes: tuple[str, ...] = ()
    """Why the files of its ranks cannot be joined, if they cannot."""

    def to_json(self) -> dict[str, Any]:
        document = {**self._asdict(), "notes": list(self.notes)}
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
    settings = resolve(
        evidence=evidence,
        provides=provides,
        config=config,
        optimizer=optimizer,
        quick=quick,
        needs_targets=False,
        always_reads_config=True,
    )
    settings = settings._replace(targets=_measured_readers(settings.evidence))
    name = os.fsdecode(path)
    with paths.reading():
        release = release_at([name], settings)
        first = release.files[0] if release.named else ""
        if len(release.named) == 1 and not (
            release.is_index(first) or release.loader_of(first).is_distributed
        ):
            with reading_large_graph():
                try:
                    return _inspect_file(release, first, settings)
                except NotACheckpoint as error:
                    # An archive is described as a folder is. Any other file raises the error again there.
                    if error.code not in (ReasonCode.WRAPPED, ReasonCode.UNRECOGNIZED):
                        raise
        return _inspect_folder(release, name, settings)


def _inspect_file(release: Release, path: str, settings: Settings) -> Inspection:
    with release.open(path, plain_pickles=True) as checkpoint:
        pickles = pickles_in(checkpoint)
        file = judge_checkpoint(path, checkpoint, release.loader_of(path), settings)
        verdicts = {target: file.targets[str(target)] for target in settings.targets}
        writers = _likely_writers(checkpoint, verdicts, settings.evidence)
        kind = checkpoint.format.name
        if checkpoint.format.is_plain_pickle:
            kind = ReasonCode.PLAIN_PICKLE
            refusal = as_reason(detection.explained(ReasonCode.PLAIN_PICKLE))
            verdicts = {target: verdict.adding(refusal) for target, verdict in verdicts.items()}
        storages = [storage for pickled in pickles for storage in pickled.storages]
        bare = bare_tensors(checkpoint)
        return Inspection(
            path=paths.shown(path),
            kind=kind,
            size=checkpoint.size,
            container_version=checkpoint.version,
            protocol=pickles[0].protocol if pickles and checkpoint.format.has_pickles else None,
            byteorder=checkpoint.byteorder,
            checksum=file.checksum or ABSENT,
            storages=len(storages) + len(bare),
            storage_bytes=sum(item.data.size for item in storages) + sum(item.bytes or 0 for item in bare),
            devices=dict(
                collections.Counter([item.device for item in storages] + [item.device for item in bare])
            ),
            tensors=list_tensors(checkpoint),
            needs=needed_names(checkpoint, pickles),
            recorded_writer=checkpoint.stamp,
            likely_writers=writers,
            **_readers(verdicts),
        )


def _inspect_folder(release: Release, path: str, settings: Settings) -> Inspection:
    """Judge every file on every measured build, and add up what they hold."""
    found: list[TensorSummary] = []
    needs: set[str] = set()
    top = release.trees[0].top if release.trees else paths.folder_of(release.files[0])
    sharded = sharded_in(top) if release.trees else None
    ranks = sharded if sharded and sharded.spread is Spread.RANKS else None

    def add(file: FileResult, checkpoint: Checkpoint) -> None:
        within = paths.relative(file.path, top)
        if not (ranks and file.path in ranks.files):
            found.extend(item._replace(place=within + item.place) for item in list_tensors(checkpoint) or ())
        needs.update(needed_names(checkpoint, pickles_in(checkpoint)))

    files, skipped = judge_release(release, settings, on_open=add, must_be_whole=True)
    if not files:
        raise nothing_found([path], skipped)
    notes: tuple[str, ...] = ()
    if ranks:
        with reading_large_graph(), contextlib.ExitStack() as stack:
            whole = ranks.open(stack)
            found += list_tensors(whole) or ()
            try:
                require_joined(whole)
            except Unjoinable as error:
                notes = (error.cause,)
    described: set[tuple[str, str]] = set()
    for file in files:
        # The metadata of a distributed checkpoint describes what its shards hold.
        if file.kind == DISTRIBUTED_KIND and distributed.is_metadata_name(paths.name_of(file.path)):
            with reading_large_graph(), open_checkpoint(file.path, plain_pickles=True) as metadata:
                # Where each rank has metadata of its own, several describe one tensor.
                wholes = {(paths.folder_of(file.path), item.place): item for item in whole_tensors(metadata)}
                found += [item for key, item in wholes.items() if key not in described]
                described.update(wholes)
                needs.update(needed_names(metadata, [metadata]))
    verdicts = {
        target: functools.reduce(Verdict.joined, (file.targets[str(target)] for file in files))
        for target in settings.targets
    }
    states = {file.checksum for file in files if not distributed.is_metadata_name(paths.name_of(file.path))}
    return Inspection(
        path=paths.shown(path),
        kind=_kind_of(release, files),
        size=sum(paths.size(file.path) for file in files),
        container_version=None,
        protocol=None,
        byteorder=None,
        checksum=next(
            (state for state in (NOT_READ, ABSENT) if state in states), VERIFIED if states else ABSENT
        ),
        storages=len(found),
        storage_bytes=sum(item.bytes or 0 for item in found),
        devices=dict(collections.Counter(item.device for item in found)),
        tensors=found,
        needs=sorted(needs),
        recorded_writer={},
        likely_writers=[],
        notes=notes,
        **_readers(verdicts),
    )


def _kind_of(release: Release, files: list[FileResult]) -> str:
    kinds = {file.kind for file in files}
    if kinds == {DISTRIBUTED_KIND}:
        return DISTRIBUTED_KIND
    return ARCHIVE_KIND if kinds == {ARCHIVE_KIND} and not release.trees else "folder"


def _measured_readers(evidence: Evidence) -> tuple[Target, ...]:
    builds = (item for item in evidence.environments.values() if item.measured)
    return tuple(parse_target(reader) for build in builds for reader in build.readers)


def _likely_writers(checkpoint: Checkpoint, verdicts: dict[Target, Verdict], evidence: Evidence) -> list[str]:
    """Return the builds that could have written the file, as ranges. They must be able to read it."""
    builds = [item for item in evidence.environments.values() if item.measured]
    # Each build has one reader without +trusted, so this list is parallel to `builds`.
    plain = [target for target in verdicts if not target.trusted]
    failing = _group_by_answer(plain, verdicts)["fails"]
    possible = [build for build, target in zip(builds, plain) if target not in failing]
    writers = [parse_target(build.name) for build in likely_writers(checkpoint, builds, possible, evidence)]
    return version_ranges(writers, plain)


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
