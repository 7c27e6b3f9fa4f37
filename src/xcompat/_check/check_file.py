"""Checks one file on all the targets."""

from __future__ import annotations

from typing import Iterable, NamedTuple, Sequence

from xcompat._check.discovery import has_checkpoint_name
from xcompat._check.results import ABSENT, NOT_READ, VERIFIED, FileResult
from xcompat.engine.findings import Severity
from xcompat.errors import LimitError, NotACheckpoint
from xcompat.evidence.basis import basis_of
from xcompat.evidence.model import Evidence
from xcompat.formats import checksums, damage
from xcompat.formats.containers.safetensors.reader import SUFFIX
from xcompat.formats.folders import distributed as distributed_folder
from xcompat.formats.folders.parts import Part
from xcompat.formats.folders.shards import require_keys
from xcompat.formats.io import paths
from xcompat.formats.loaders import Loader
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.gc_pause import reading_large_graph
from xcompat.formats.model.values import as_mapping
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.registry import SAFETENSORS, ZIP
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.rules import distributed
from xcompat.rules.registry import judge
from xcompat.targets.names import Target

DISTRIBUTED_KIND = "distributed"


class FileChecker(NamedTuple):
    """The options of one `check`, to apply to each of its files."""

    targets: Sequence[Target]
    evidence: Evidence
    provides: Sequence[str]
    byteorder: str | None
    quick: bool

    def check(self, path: str, part: Part | None, loader: Loader) -> FileResult:
        """Check one file. A shard must also match `part`. Raises `NotACheckpoint` or `LimitError`."""
        if not paths.exists(path):
            why = f"{part.wanted_by} calls for this file, which is missing" if part else "it is a broken link"
            fix = "copy the whole folder again, or see whether its save finished"
            raise NotACheckpoint(ReasonCode.MISSING_FILE, why, fix)
        if part and part.size and paths.size(path) < part.size:
            missing = part.size - paths.size(path)
            raise damage.truncated(f"of what {part.wanted_by} records", missing, True, damage.COPY_AGAIN)
        if loader.is_distributed:
            return self._distributed(path, loader)
        # The model is freed when the inner call returns, so the collector has nothing to scan afterwards.
        with reading_large_graph():
            return self._single(path, part, loader)

    def _single(self, path: str, part: Part | None, loader: Loader) -> FileResult:
        with open_as_named(path) as checkpoint:
            checksum = verify_checksums(checkpoint, self.quick)
            if part:
                require_keys(_keys(checkpoint), part)
            format = checkpoint.format
            label = loader.label if format.loader == ZIP.loader and loader.label else format.loader
            return FileResult(path, format.name, checksum, self._verdicts(checkpoint, loader), loader=label)

    def unreadable(self, path: str, error: NotACheckpoint | LimitError) -> FileResult:
        """Make the result for a file that could not be read: every target gets the same reason."""
        severity = Severity.UNKNOWN if isinstance(error, LimitError) else Severity.FAILS
        return FileResult(
            path, None, None, self._each_target((Reason(error.code, error.cause, error.fix, severity),))
        )

    def _verdicts(self, checkpoint: Checkpoint, loader: Loader) -> dict[str, Verdict]:
        evaluations = judge(
            checkpoint,
            self.targets,
            self.evidence,
            provides=self.provides,
            byteorder=self.byteorder,
            loader=loader,
        )
        return {str(target): Verdict.of(evaluation) for target, evaluation in evaluations.items()}

    def _distributed(self, path: str, loader: Loader) -> FileResult:
        """Check a shard or the metadata of a distributed checkpoint."""
        joined = self._each_target(())
        states = set()
        for checkpoint in distributed_folder.archives(path):
            with checkpoint:
                states.add(verify_checksums(checkpoint, self.quick))
                for name, verdict in self._verdicts(checkpoint, loader).items():
                    joined[name] = _joined(joined[name], verdict, loader is Loader.DISTRIBUTED_ITEM)
        checksum = next((state for state in (ABSENT, NOT_READ) if state in states), VERIFIED)
        return FileResult(path, DISTRIBUTED_KIND, checksum, joined, loader=loader.label)

    def _each_target(self, reasons: tuple[Reason, ...]) -> dict[str, Verdict]:
        bases = [basis_of(target, self.evidence) for target in self.targets]
        return {str(basis.target): Verdict(reasons, basis.kind, tuple(basis.rests_on)) for basis in bases}


def open_as_named(path: str, plain_pickles: bool = False) -> Checkpoint:
    """Open a file of any format. Loaders tell safetensors by its name, so name and content must agree."""
    is_named_safetensors = path.lower().endswith(SUFFIX)
    try:
        checkpoint = open_checkpoint(path, plain_pickles=plain_pickles, other_loaders=True)
    except NotACheckpoint as error:
        if is_named_safetensors and error.code in (ReasonCode.UNRECOGNIZED, ReasonCode.PLAIN_PICKLE):
            raise damage.corrupt("it does not start as a safetensors file does", damage.FRESH_COPY) from None
        raise
    is_safetensors = checkpoint.format is SAFETENSORS
    if is_safetensors != is_named_safetensors and (is_named_safetensors or has_checkpoint_name(path)):
        checkpoint.close()
        cause = (
            f"this is a {checkpoint.format.name} file, and its name makes loaders take it for another kind"
        )
        suffix = SUFFIX if is_safetensors else ".pt"
        raise NotACheckpoint(ReasonCode.SAFETENSORS, cause, f"give it the suffix {suffix}")
    return checkpoint


def verify_checksums(checkpoint: Checkpoint, quick: bool) -> str:
    """Verify the CRCs, and return the value for `FileResult.checksum`. A mismatch raises `NotACheckpoint`."""
    if not quick:
        checksums.verify(checkpoint)
    if quick or not checkpoint.checksummed:
        return NOT_READ if checkpoint.checksummed else ABSENT
    # A file that was saved under `skip_data()` has checksums for everything but its tensors.
    has_unsummed_tensors = any(item.data.size and item.data.crc is None for item in checkpoint.storages)
    return ABSENT if has_unsummed_tensors else VERIFIED


def _joined(earlier: Verdict, later: Verdict, is_shard: bool) -> Verdict:
    """Combine the verdicts on two archives of one shard."""
    reasons = {(item.code, item.message): item for item in earlier.reasons}
    for item in later.reasons:
        key = (item.code, item.message)
        if key in reasons:
            item = reasons[key]._replace(places=reasons[key].places + item.places)
        elif item.convertible and (is_shard or item.loss):
            # `convert` cannot repair a shard, because the metadata records the offset of each archive in it.
            item = item._replace(convertible=False, loss="", fix=distributed.MERGE_FIX)
        reasons[key] = item
    assumptions = tuple(dict.fromkeys(earlier.assumptions + later.assumptions))
    return earlier._replace(reasons=(), assumptions=assumptions).adding(*reasons.values())


def _keys(checkpoint: Checkpoint) -> Iterable[str]:
    if checkpoint.format is SAFETENSORS:
        return list(checkpoint.content.tensors)
    mapping = as_mapping(checkpoint.root)
    return (key for key, _ in (mapping.entries if mapping else ()) if isinstance(key, str))
