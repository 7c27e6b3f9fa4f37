"""Reads one model or checkpoint, and plans its output. Both may be one file, or shards."""

from __future__ import annotations

import contextlib
from typing import Iterator, NamedTuple, Sequence

from xcompat._convert import sharding
from xcompat._convert.plan.goal import Goal
from xcompat._convert.plan.outputs import plan_output, require_sound_values
from xcompat._convert.plan.planner import Plan, lacks_byteorder
from xcompat._convert.request import Request
from xcompat._convert.reshape.losses import at_each
from xcompat._convert.results import Change, Conversion, Refused, combined
from xcompat._util.text import inline
from xcompat.engine.readers import readers_of
from xcompat.errors import NotACheckpoint
from xcompat.evidence.legacy_support import legacy_warning
from xcompat.formats import detection
from xcompat.formats.checksums import verify, verify_structure
from xcompat.formats.drafts import with_root
from xcompat.formats.folders import names
from xcompat.formats.folders.artifact import Artifact, Spread
from xcompat.formats.io.blobs import Blob, Deflated, Mismatch, Source, open_source
from xcompat.formats.joining.unjoined import require_joined, take_first_copies
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.formats.model.dtensors import names_sharded_tensors
from xcompat.formats.reader import open_checkpoint
from xcompat.reason_codes import ReasonCode
from xcompat.targets.names import parse_target

_FIRST_COPY = Change(
    ReasonCode.REPLICAS_DIFFER,
    "it differs from rank to rank, and the first rank's copy is kept",
    loss="the other ranks' values are dropped",
)


class Input(NamedTuple):
    """An open checkpoint to convert."""

    subject: str
    """What messages call it."""
    checkpoint: Checkpoint
    salvaged: Change | None = None
    """The damage that it was salvaged from."""
    lost: tuple[str, ...] = ()
    """The places of the tensors that could not be salvaged."""
    member: str = ""
    """Its name, if it lies in a zip or tar."""
    weights: str | bool = False
    """For such a member, the place in it that `--weights` means."""
    damaged: Sequence[NotACheckpoint] = ()
    """The errors of other files in its archive or folder, which `--weights` does not need."""


class Output(NamedTuple):
    """The files that a conversion will write, by name, and what it will report."""

    files: dict[str, Blob]
    result: Conversion
    omits: str = ""
    """What the input has and the output lacks, if anything. Such an output must not replace its input."""


def read_input(
    source: Source | Artifact, subject: str, request: Request, stack: contextlib.ExitStack
) -> Input:
    """Open what is to be converted. Without `salvage`, the tensors are verified later, as they are copied."""
    if isinstance(source, Artifact) and source.spread is Spread.RANKS:
        from xcompat.formats.joining.rank_files import join_rank_files

        checkpoint, damaged = join_rank_files(source.path, source.files, stack, request.place)
        return Input(subject, checkpoint, damaged=damaged)
    if isinstance(source, Artifact) and source.spread is not Spread.ONE_FILE:
        return Input(subject, source.open(stack))
    blob, stream = open_source(source.path if isinstance(source, Artifact) else source)
    stack.enter_context(stream or contextlib.nullcontext())
    try:
        checkpoint = open_checkpoint(blob, plain_pickles=True, other_loaders=True)
        (verify if request.salvage else verify_structure)(checkpoint)
    except NotACheckpoint as error:
        if error.code in (ReasonCode.WRAPPED, ReasonCode.UNRECOGNIZED) and not request.salvage:
            return _from_archive(blob, error, subject, request, stack)
        if not request.salvage:
            raise
        from xcompat.formats.salvage import salvage

        checkpoint, lost = salvage(blob, error)
        return Input(subject, checkpoint, Change(error.code, error.cause), tuple(lost))
    return Input(subject, checkpoint)


def _from_archive(
    source: Blob, error: NotACheckpoint, subject: str, request: Request, stack: contextlib.ExitStack
) -> Input:
    """Open the member of a zip or tar that `--weights` means. If it has no checkpoint, raise `error`."""
    from xcompat._convert.archived import choose_member
    from xcompat.formats.folders import archives

    members, _, others = archives.contents(source, stack, place=request.place)
    if not members:
        raise error
    member, weights = choose_member(members, request.weights or False, subject)
    try:
        verify_structure(member.checkpoint)
    except NotACheckpoint as damaged:
        raise archives.in_member(member.name, damaged) from None
    subject = inline(f"{member.name} in {subject}")
    return Input(subject, member.checkpoint, member=member.name, weights=weights, damaged=others)


def plan_model(source: Input, name: str, goal: Goal, request: Request) -> Output:
    """Plan the output, which is called `name` if it is one file. Raises `Refused` if it misses the goal."""
    original = source.checkpoint
    changes = [source.salvaged] if source.salvaged else []
    notes = request.edits.state_byteorder(original)
    if source.member:
        request = request._replace(weights=source.weights)
        notes.append(inline(f"the weights are those of {source.member}; the rest of the archive is left out"))
    notes += (inline(f"the rest is not whole, but was not needed: {error.cause}") for error in source.damaged)
    if source.salvaged and not original.checksummed:
        notes.append("the file has no checksums, so the tensors that were kept could not be verified")
    code = original.format.not_for_torch_load
    is_renamed = names.is_checkpoint_name(name) and not names.is_checkpoint_name(source.subject)
    if code and original.format.is_exported and is_renamed and not request.weights:
        raise detection.explained(code)  # Whoever names such an output will hand it to torch.load.
    goal = goal._replace(stamp={**original.stamp, **goal.stamp}, container=request.to)
    require_sound_values(original, goal, request.reshapes, source.subject)
    checkpoint = _reshaped(source, goal, request, changes, notes)
    if goal.allows(ReasonCode.REPLICAS_DIFFER):
        changes += at_each(_FIRST_COPY, take_first_copies(checkpoint))
    require_joined(checkpoint)
    if request.reshapes and names_sharded_tensors(original) and _is_one_rank(checkpoint):
        what, fix = "these weights are only one rank's part", "name the folder of all the ranks to join them"
        if (request.to_safetensors or request.weights) and not goal.allows(ReasonCode.UNSUPPORTED_TENSOR):
            raise Refused(f"{source.subject}: {what}", fix)
        notes.append(f"{what}: {fix}")
    edits, unused = request.edits.apply(checkpoint)
    dropped = [] if request.to_safetensors else sorted(checkpoint.metadata.keys() - {"format"})
    if dropped:
        notes.append(f"only safetensors has a place for the metadata {', '.join(dropped)[:200]}")
    parts, index = sharding.split(checkpoint, name, request.max_shard_size)
    plans = {
        name: plan_output(part, goal, changes + edits, source.subject, original)
        for name, part in parts.items()
    }
    results = [_result(plan, parts[name], original, goal) for name, plan in plans.items()]
    result = results[0] if len(results) == 1 else combined(results, goal.open_ranges)
    result = result._replace(lost=source.lost, notes=(*unused, *notes, *result.notes))
    files = {**{name: plan.file for name, plan in plans.items()}, **index}
    return Output(files, result, _omitted(source, result, request, dropped))


@contextlib.contextmanager
def verifying(source: Input, output: Output) -> Iterator[None]:
    """Write `output` within this block, so that damage in its input is found and named."""
    original = source.checkpoint
    # A compressed member is not inflated when the file is copied, so its checksum is verified first.
    if output.result.copied and any(type(blob) is Deflated for blob in original.checksummed.values()):
        verify(original)
    try:
        yield
    except Mismatch:
        if original.is_draft:
            cause, fix = (
                "a tensor of one of its shards does not match its checksum",
                "`xcompat check` says which",
            )
        else:
            # `verify` raises an error that names the damaged tensor. If it finds none, the file was changing.
            verify(open_checkpoint(original.source, plain_pickles=True))
            cause, fix = "the file changed while it was read", "wait until its writer has finished"
        raise NotACheckpoint(ReasonCode.CORRUPT, cause, fix) from None


def _is_one_rank(checkpoint: Checkpoint) -> bool:
    from xcompat.formats.joining.rank_files import saved_by

    ranks = saved_by(checkpoint)
    return ranks is not None and len(ranks.all) > 1


def _reshaped(
    source: Input, goal: Goal, request: Request, changes: list[Change], notes: list[str]
) -> Checkpoint:
    """Return the content to write, as a torch.save file. The changes and the notes are added to the lists."""
    checkpoint = _as_saved(source, request)
    if checkpoint.is_draft and not (request.to_safetensors or request.weights):
        changes.append(Change(ReasonCode.CONTAINER, "its tensors become one dict, as torch.save stores it"))
    if request.weights:
        from xcompat._convert.reshape.weights import take_weights

        root, made, remarks = take_weights(checkpoint, request.weights)
        checkpoint = with_root(checkpoint, root)
        changes += made
        notes += remarks
    if request.plain:
        from xcompat._convert.reshape.plain import allowed_containers, make_plain

        restricted = [name for name, build in goal.evidence.environments.items() if build.weights_only]
        targets = goal.targets or map(parse_target, restricted)
        readers = [reader for target in targets for reader in readers_of(target, goal.evidence).versions]
        root, made = make_plain(checkpoint, allowed_containers(readers))
        checkpoint = with_root(checkpoint, root)
        changes += made or [Change(ReasonCode.PLAIN, "it held only plain data already")]
    if (request.weights or request.plain) and not goal.targets:
        changes += _onto_the_cpu(checkpoint)
    return checkpoint


def _as_saved(source: Input, request: Request) -> Checkpoint:
    """Return the input as torch.save would hold it. Without --weights, an exported model stays one."""
    original, format = source.checkpoint, source.checkpoint.format
    if not format.is_exported:
        return format.as_saved(original)
    weights = format.state_dict(original) if request.weights else None
    if weights:
        return weights
    if request.to or request.reshapes:
        raise Refused(f"{source.subject} is an exported model", "add --weights to keep only its state dict")
    return original


def _onto_the_cpu(checkpoint: Checkpoint) -> list[Change]:
    """With no target to say which devices there are, the CPU is the one that every machine has."""
    moved = [storage for storage in checkpoint.storages if storage.device != "cpu"]
    for storage in moved:
        storage.device = "cpu"
    return [Change(ReasonCode.DEVICE_TAG, "its tensors are tagged for the CPU")] if moved else []


def _omitted(source: Input, result: Conversion, request: Request, metadata: list[str]) -> str:
    if source.salvaged:
        return "--salvage keeps only what is intact"
    if result.losses:
        return result.losses[0].loss
    if request.weights:
        return "--weights keeps only the state dict"
    if request.plain:
        return "--plain keeps no classes"
    if request.to_safetensors and not source.checkpoint.format.holds_only_tensors:
        return "safetensors keeps only the tensors' values"
    return "only safetensors keeps its metadata" if metadata else ""


def _result(plan: Plan, checkpoint: Checkpoint, original: Checkpoint, goal: Goal) -> Conversion:
    notes = []
    if plan.layout and lacks_byteorder(original):
        notes.append("the zip states no byte order, so it was taken to be little-endian (see --byteorder)")
    if plan.makes_deprecated(checkpoint) and legacy_warning(goal.evidence):
        why = "you asked for" if goal.container else "the targets need"
        notes.append(f"{why} the legacy container, but {legacy_warning(goal.evidence)}")
    output = plan.layout or checkpoint
    return Conversion(
        copied=plan.layout is None,
        container=output.format.name,
        protocol=output.protocol if output.format.has_pickles and not output.format.is_scripted else None,
        size=plan.file.size,
        verdicts=plan.verdicts_by_name,
        changes=plan.changes,
        notes=tuple(notes),
        open_ranges=goal.open_ranges,
    )
