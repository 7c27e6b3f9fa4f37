"""Checks that the target reads the file's container, container version and pickle protocol."""

from __future__ import annotations

from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity, condition, uncertain
from xcompat.engine.readers import Reader
from xcompat.formats.io.blobs import Deflated
from xcompat.formats.model.checkpoint import Checkpoint
from xcompat.reason_codes import ReasonCode
from xcompat.rules.plain_weights import is_plain

# Every Python 3 that runs torch reads the protocols up to this one.
_COMMON_PROTOCOL = 4
_FIRST_WITHOUT_PYTHON_37 = (2, 0)


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    containers = reader.containers
    for stream in file.streams:
        format, code = stream.format, stream.format.unreadable_code
        # `convert` chooses the container of the file itself, but not of a checkpoint inside its pickle.
        by_layout = stream is file.checkpoint or format.is_obsolete
        if code and format.has_members:
            yield from (found._replace(by_layout=by_layout) for found in _zip(file, stream, reader))
        yield from _protocol(stream, reader)
        alignment = stream.members.get(".storage_alignment")
        if alignment is not None and not alignment.read(0, 64).strip().isdigit():
            message = "its .storage_alignment record is not a number, and the builds that read it refuse that"
            yield uncertain(ReasonCode.CORRUPT, message, "get a fresh copy")
        if code and not format.has_members and not containers.reads(format.name, has_wide_values(stream)):
            from xcompat.advice import remedies

            what = "values wider than a byte from " if containers.reads(format.name) else ""
            target = f"{reader.label} on {reader.target.platform}"
            message = f"{target} cannot read {what}the {format.name} container"
            fix = f"{remedies.AS_ZIP}, on a machine with the target's byte order"
            yield Finding(code, message, fix, by_layout=by_layout)
    for place in file.persistent_ids[:1]:
        message = "it refers to an object outside the file, by a persistent id that torch does not know"
        yield Finding(ReasonCode.PERSISTENT_ID, message, "load it with the library that wrote it", place)


def has_wide_values(checkpoint: Checkpoint) -> bool:
    """Whether any stored item has more than one byte. An item of an unknown dtype counts as wide."""
    return any(storage.item_size != 1 and storage.numel for storage in checkpoint.storages)


def _zip(file: FileIndex, checkpoint: Checkpoint, reader: Reader) -> Iterator[Finding]:
    tried = reader.containers.zip_versions
    accepted = [version for version, is_read in tried.items() if is_read]
    version = checkpoint.version or 0
    if not accepted:
        message = f"{reader.label} reads only the legacy container"
        yield Finding(ReasonCode.ZIP_CONTAINER, message, _other_container(file, reader))
    elif version not in accepted:
        is_untried = version > max(tried) == max(accepted)
        message = f"this zip has version {version}; {reader.label} reads {min(accepted)} to {max(accepted)}"
        found = Finding(
            ReasonCode.CONTAINER_VERSION, message, _other_container(file, reader), subject="version"
        )
        yield found._replace(severity=Severity.UNKNOWN) if is_untried else found
    else:
        for feature, what in _zip_features(checkpoint):
            if not reader.containers.reads_zip(feature):
                message = f"this zip {what}, which {reader.label} does not read"
                yield Finding(ReasonCode.ZIP_LAYOUT, message, _other_container(file, reader))


def _other_container(file: FileIndex, reader: Reader) -> str:
    """Advise the legacy flag only where the file that it makes would load, with the right values."""
    from xcompat.advice import remedies
    from xcompat.evidence.legacy_support import reads_legacy_restricted

    is_refused = reader.is_restricted and not reads_legacy_restricted(reader.evidence, reader.environment)
    if is_refused or not reader.containers.reads("legacy", has_wide_values(file.checkpoint)):
        return remedies.USE_SAVE
    if file.derived(is_plain):
        return remedies.as_legacy(reader.evidence, harms_file=False)
    from xcompat.rules.container.legacy_load_order import unfilled_reads

    harms = any(found.severity is Severity.FAILS for found in unfilled_reads(file, reader))
    return remedies.as_legacy(reader.evidence, harms)


def _zip_features(checkpoint: Checkpoint) -> Iterator[tuple[str, str]]:
    members = checkpoint.members
    if checkpoint.storages:
        folder = "data/" if f"data/{checkpoint.storages[0].key}" in members else "tensors/"
        yield folder, f"keeps its tensors under {folder}"
    if "version" not in members:
        yield ".data/version", "keeps its version at .data/version"
    if isinstance(members.get("data.pkl"), Deflated):
        yield "deflated", "has compressed members"


def _protocol(stream: Checkpoint, reader: Reader) -> Iterator[Finding | Assumption]:
    fix = "save it with pickle_protocol=2"
    if "PERSID" in stream.opcodes:
        message = "pickle protocol 0 turns storages into text, which no torch reads back"
        yield Finding(ReasonCode.PICKLE_PROTOCOL, message, fix, by_layout=True)
    if stream.protocol > _COMMON_PROTOCOL:
        if reader.target.python is None and reader.target.version < _FIRST_WITHOUT_PYTHON_37:
            yield condition("it has Python 3.8 or later")
        if stream.protocol > reader.python_census["protocol"]:
            message = f"it uses pickle protocol {stream.protocol}, which {reader.library('python')} lacks"
            yield Finding(ReasonCode.PICKLE_PROTOCOL, message, fix, by_layout=True)
