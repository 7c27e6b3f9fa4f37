"""Gives each file of a release its verdicts. `check`, `inspect` and `convert` all take them from here."""

from __future__ import annotations

import contextlib
import os
from typing import TYPE_CHECKING, Callable, Iterable, Mapping, Sequence

from xcompat._util.text import counted, inline
from xcompat.engine.findings import Remedy, Severity
from xcompat.errors import LimitError, NotACheckpoint, UsageError
from xcompat.evidence.basis import basis_of
from xcompat.formats import checksums
from xcompat.formats.folders import distributed
from xcompat.formats.folders.globs import glob_matcher
from xcompat.formats.folders.names import TRAINING_ARGUMENTS
from xcompat.formats.folders.parts import Item
from xcompat.formats.folders.release import PathTest, Release, Skipped
from xcompat.formats.io import paths
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtensors import names_sharded_tensors
from xcompat.formats.model.gc_pause import reading_large_graph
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
from xcompat.rules.registry import judge
from xcompat.settings import Settings

if TYPE_CHECKING:
    from xcompat.formats.folders.archives import Member
    from xcompat.formats.joining.rank_sets import Fault, Share

OnOpen = Callable[[FileResult, Checkpoint], None]
"""Called with a file's result while its model is still open. For an archive, with each of its members."""

_UNPACK_IT = "unpack it and run `xcompat convert` on that member, or take its weights with --weights MEMBER"

_JOIN_IT = "join it with `xcompat convert FOLDER OUT.pt`, and check that file"


def matching(globs: Sequence[str], named: Sequence[str], settings: Settings) -> PathTest:
    """Return a test for globs, which start at a named path, the working folder or the config's folder."""
    config = settings.config.path
    return glob_matcher(globs, named, [os.curdir, str(config.parent)] if config else [os.curdir])


def release_at(named: Sequence[str], settings: Settings) -> Release:
    """Find the release at some paths, with the files that the caller or the config skips or trusts."""
    skipped = matching([*settings.exclude, *settings.config.skip], named, settings)
    return Release(named, skipped, matching(settings.config.trusted, named, settings))


def judge_release(
    release: Release,
    settings: Settings,
    progress: Callable[[int, int], None] | None = None,
    on_open: OnOpen | None = None,
    must_be_whole: bool = False,
) -> tuple[list[FileResult], list[Skipped]]:
    """Judge every checkpoint on every target, and list the other files.

    A file that is damaged or missing fails. With `must_be_whole`, its error is raised instead.
    """
    files, skipped = [], []
    notes = _passed_over(release)
    shares: dict[str, Share] = {}
    found = set(release.files) - release.named

    def opened(file: FileResult, checkpoint: Checkpoint) -> None:
        if file.path in found:
            _add_share(shares, file.path, checkpoint)
        if on_open:
            on_open(file, checkpoint)

    for done, path in enumerate(release.files, 1):
        try:
            outcome = release.skipped(path)
            if outcome:
                skipped.append(outcome)
            elif not release.is_index(path):
                files.append(_with_note(_judged(release, path, settings, opened), notes.get(path)))
        except (NotACheckpoint, LimitError) as error:
            if not release.is_damage(path, error.code):
                skipped.append(Skipped(path, error.code, error.cause))
            elif must_be_whole:
                raise naming(path, error) from None
            else:
                files.append(FileResult(path, None, None, on_each_target(settings, as_reason(error))))
        if progress:
            progress(done, len(release.files))
    unread = [*(item.path for item in skipped), *(file.path for file in files if file.kind is None)]
    for fault in _faults(shares, release.files, [*unread, *release.named]):
        if must_be_whole and fault.is_certain:
            raise naming(fault.files[0], fault.error)
        notes = dict.fromkeys(fault.files, _of_ranks(fault))
        files = [_with_note(file, notes.get(file.path)) for file in files]
    return files, skipped


def judge_checkpoint(path: str, checkpoint: Checkpoint, loader: Loader, settings: Settings) -> FileResult:
    """Verify and judge one open file. A wrong checksum raises `NotACheckpoint`."""
    checksum = _verify_checksums(checkpoint, settings.quick)
    evaluations = {}
    if settings.targets:
        evaluations = judge(
            checkpoint,
            settings.targets,
            settings.evidence,
            provides=settings.provides,
            byteorder=settings.byteorder,
            loader=loader,
            writer=settings.writer,
        )
    verdicts = {str(target): Verdict.of(evaluation) for target, evaluation in evaluations.items()}
    format = checkpoint.format
    label = (
        format.loader if format.not_for_torch_load or format.is_exported else loader.label or format.loader
    )
    return FileResult(path, format.name, checksum, verdicts, label)


def on_each_target(settings: Settings, *reasons: Reason) -> dict[str, Verdict]:
    """Give every target the same reasons."""
    return {
        str(target): Verdict.on(basis_of(target, settings.evidence), *reasons) for target in settings.targets
    }


def as_reason(error: NotACheckpoint | LimitError) -> Reason:
    severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
    return Reason(error.code, error.cause, error.fix, severity, way_out=error.fix)


def naming(path: str, error: NotACheckpoint | LimitError) -> NotACheckpoint | LimitError:
    """Return the same error, saying which file it is about."""
    cause = error.cause if path in error.cause else inline(f"{path}: {error.cause}")
    if isinstance(error, LimitError):
        return LimitError(cause, error.fix)
    return NotACheckpoint(error.code, cause, error.fix, error.missing)


def nothing_found(named: Sequence[str], skipped: Sequence[Skipped]) -> UsageError:
    """Make the error for paths that hold no checkpoint."""
    cause = f"there is no checkpoint in {', '.join(named)}"
    ordinary = {ReasonCode.UNRECOGNIZED, ReasonCode.EMPTY, ReasonCode.WEB_PAGE}
    others = sorted({item.code for item in skipped} - ordinary)
    if others:
        cause += f", only files of other kinds ({', '.join(others)})"
    return UsageError(cause, "name checkpoints, safetensors files or exported models, or their folder")


def _judged(release: Release, path: str, settings: Settings, on_open: OnOpen | None) -> FileResult:
    release.require_whole(path)
    loader = release.loader_of(path)
    # The model is freed when the inner call returns, so the collector has nothing to scan afterwards.
    with reading_large_graph():
        if loader.is_distributed:
            try:
                return _distributed(release, path, loader, settings)
            except NotACheckpoint as error:
                raise _with_way_out(release, path, error) from None
        return _single(release, path, loader, settings, on_open)


def _single(
    release: Release, path: str, loader: Loader, settings: Settings, on_open: OnOpen | None
) -> FileResult:
    try:
        checkpoint = release.open(path)
    except NotACheckpoint as error:
        with contextlib.ExitStack() as stack:
            members = release.open_archive(path, error, stack, settings.quick)
            return _archive(path, members, settings, on_open)
    with checkpoint:
        result = judge_checkpoint(path, checkpoint, loader, settings)
        if on_open:
            on_open(result, checkpoint)
        return result


def _archive(path: str, members: Sequence[Member], settings: Settings, on_open: OnOpen | None) -> FileResult:
    """Judge the checkpoints in a zip or tar. The place of each reason starts with its member's name."""
    from xcompat.formats.folders.archives import in_member

    judged = counted(len(members), "checkpoint")
    rest = (f"the program that unpacks it works there (xcompat judged only {judged} in it)",)
    joined = {
        name: verdict._replace(assumptions=rest, conditions=rest)
        for name, verdict in on_each_target(settings).items()
    }
    states = set()
    shares: dict[str, Share] = {}
    for name, checkpoint, is_verified, _ in members:
        is_unread = name.rpartition("/")[2] == TRAINING_ARGUMENTS
        try:
            found = judge_checkpoint(
                f"{path}/{name}",
                checkpoint,
                Loader.TRAINER_ARGUMENTS if is_unread else Loader.PLAIN,
                settings,
            )
        except NotACheckpoint as error:
            raise in_member(name, error) from None
        states.add(VERIFIED if is_verified else found.checksum)
        for target, verdict in found.targets.items():
            reasons = tuple(_of_member(name, reason) for reason in verdict.reasons)
            joined[target] = joined[target].joined(verdict._replace(reasons=reasons))
        if on_open:
            on_open(found, checkpoint)
        _add_share(shares, name, checkpoint)
    for fault in _faults(shares, [member.name for member in members]):
        reason = _of_ranks(fault)._replace(place=fault.files[0])
        joined = {target: verdict.adding(reason) for target, verdict in joined.items()}
    checksum = next((state for state in (ABSENT, NOT_READ) if state in states), VERIFIED)
    loaders = dict.fromkeys(member.checkpoint.format.loader for member in members)
    return FileResult(path, ARCHIVE_KIND, checksum, joined, " and ".join(loaders))


def _of_member(name: str, reason: Reason) -> Reason:
    """`convert` does not rewrite an archive, so a repair needs the member unpacked."""
    fix = _UNPACK_IT if reason.convertible else reason.fix
    if reason.code == ReasonCode.NO_TORCHSCRIPT:
        fix = "unpack it and check that member to see how to export it, or convert with --weights MEMBER"
    return reason._replace(
        place=name + reason.place, fix=fix, way_out=fix, convertible=False, loss="", remedy=Remedy.NONE
    )


def _distributed(release: Release, path: str, loader: Loader, settings: Settings) -> FileResult:
    """Judge a shard or the metadata of a distributed checkpoint."""
    joined, states = on_each_target(settings), set()
    for archive in distributed.archives(path, release.parts.get(path)):
        if isinstance(archive, Item):
            found = FileResult(path, None, ABSENT, on_each_target(settings, _not_opened(archive)))
        else:
            found = judge_checkpoint(path, archive, loader, settings)
        states.add(found.checksum)
        for name, verdict in found.targets.items():
            joined[name] = _counted_together(joined[name], verdict, loader is Loader.DISTRIBUTED_ITEM)
    checksum = next((state for state in (ABSENT, NOT_READ) if state in states), VERIFIED)
    return FileResult(path, DISTRIBUTED_KIND, checksum, joined, loader.label)


def _with_way_out(release: Release, path: str, error: NotACheckpoint) -> NotACheckpoint:
    """Say what helps with a file of a distributed checkpoint that torch's loader cannot read."""
    from xcompat.formats.folders.distributed_state import holds_safetensors
    from xcompat.formats.joining.opening import without_salvage

    if not holds_safetensors(path, release.parts.get(path)):
        return without_salvage(error)
    cause = "its tensors were saved with SerializationFormat.SAFETENSORS, which torch's loader does not read"
    return NotACheckpoint(ReasonCode.DISTRIBUTED_FORMAT, cause, _JOIN_IT)


def _not_opened(item: Item) -> Reason:
    message = (
        f"its items are stored through {', '.join(item.transforms)[:200]}, which no build was measured with"
    )
    fix = "load it once on the target, or save it without that extension"
    if item.transforms == (distributed.ZSTD,):
        fix = f"load it once on the target, or {_JOIN_IT}"
    return Reason(ReasonCode.DISTRIBUTED_FORMAT, message, fix, Severity.UNKNOWN, way_out=fix)


def _counted_together(earlier: Verdict, later: Verdict, is_shard: bool) -> Verdict:
    """Combine the verdicts on two archives of one shard. A reason that both have is counted, not repeated."""
    reasons = {(item.code, item.message): item for item in earlier.reasons}
    for item in later.reasons:
        key = (item.code, item.message)
        if key in reasons:
            item = reasons[key]._replace(places=reasons[key].places + item.places)
        elif item.convertible and (is_shard or item.loss):
            # `convert` cannot repair a shard, because the metadata records the offset of each archive in it.
            item = item._replace(convertible=False, loss="", fix=_JOIN_IT, way_out=_JOIN_IT)
        reasons[key] = item
    return earlier.joined(later)._replace(reasons=()).adding(*reasons.values())


def _verify_checksums(checkpoint: Checkpoint, quick: bool) -> str:
    if not quick:
        checksums.verify(checkpoint)
    if not checkpoint.checksummed:
        return ABSENT
    if quick:
        return NOT_READ
    # A file that was saved under `skip_data()` has checksums for everything but its tensors.
    has_unsummed_tensors = any(item.data.size and item.data.crc is None for item in checkpoint.storages)
    return ABSENT if has_unsummed_tensors else VERIFIED


def _passed_over(release: Release) -> dict[str, Reason]:
    """Make a note for the weights that their loader does not take, because others lie beside them."""
    return {
        artifact.tensor_files[0]: Reason(
            ReasonCode.SUPERSEDED,
            f"from_pretrained takes {artifact.preferred[0]} instead of {paths.name_of(artifact.path)}",
            severity=Severity.NOTE,
        )
        for artifact in release.artifacts()
        if artifact.preferred
    }


def _add_share(shares: dict[str, Share], path: str, checkpoint: Checkpoint) -> None:
    if names_sharded_tensors(checkpoint):
        from xcompat.formats.joining.rank_sets import share_of

        shares[path] = share_of(checkpoint, paths.name_of(path))


def _faults(shares: Mapping[str, Share], files: Iterable[str], unread: Iterable[str] = ()) -> Iterable[Fault]:
    if not shares:
        return ()
    from xcompat.formats.joining.rank_sets import faults

    return faults(shares, files, unread)


def _of_ranks(fault: Fault) -> Reason:
    """Each rank's file loads by itself, but it is of use only with all the others."""
    reason = as_reason(fault.error)
    if fault.is_certain:
        return reason
    message = f"{reason.message}; other machines may keep those"
    return reason._replace(message=message, severity=Severity.UNKNOWN)


def _with_note(file: FileResult, note: Reason | None) -> FileResult:
    if note is None:
        return file
    return file._replace(targets={name: verdict.adding(note) for name, verdict in file.targets.items()})
