"""Reads torch's zip container: one folder with `data.pkl`, a member per storage, and a few records."""

from __future__ import annotations

from xcompat.formats import damage
from xcompat.formats.containers import writer_record
from xcompat.formats.io.blobs import Blob, Deflated
from xcompat.formats.model.checkpoint import Checkpoint, Format
from xcompat.formats.pickle.persistent_ids import Resolver
from xcompat.formats.pickle.reader import unpickle
from xcompat.formats.pickle.stack import Malformed

VERSION_RECORDS = (".data/version", "version")
_LONGEST_RECORD = 64


def gather(format: Format, source: Blob, listed: dict[str, Blob]) -> Checkpoint:
    """Make a checkpoint of the members in the folder of the first member. torch looks in no other."""
    checkpoint = Checkpoint(format, source)
    checkpoint.archive = next(iter(listed), "").partition("/")[0]
    prefix = checkpoint.archive + "/"
    skip = len(prefix)
    members = {
        name[skip:]: blob for name, blob in listed.items() if name[:skip] == prefix and name[-1] != "/"
    }
    checkpoint.members = members
    # torch writes zeros in place of all CRCs when told to compute none. Under `skip_data()` it does so for
    # the storages only, as it reserves their space for another program to fill.
    checkpoint.checksummed = dict(members)
    for folder in ("", "data/"):
        if not any(blob.crc for name, blob in members.items() if name.startswith(folder)):
            for name, blob in members.items():
                if name.startswith(folder) and (blob.size or not folder):
                    blob.crc = None
                    checkpoint.checksummed.pop(name, None)
    return checkpoint


def read_records(checkpoint: Checkpoint) -> None:
    """Read the version, the stamp and the byte order from their members."""
    members = checkpoint.members
    record = next((members[name] for name in VERSION_RECORDS if name in members), None)
    version = record.read(0, _LONGEST_RECORD).strip() if record else b""
    if not version.isdigit():
        raise damage.corrupt("its version record is missing or unreadable")
    checkpoint.version = int(version)
    if writer_record.MEMBER in members:
        text = members[writer_record.MEMBER].read(0, writer_record.LONGEST).decode("latin1")
        checkpoint.stamp = writer_record.decode(text)
    if "byteorder" in members:
        checkpoint.byteorder = members["byteorder"].read(0, _LONGEST_RECORD).decode("latin1")
        checkpoint.byteorder_recorded = True
        if checkpoint.byteorder not in ("little", "big"):
            raise damage.corrupt("its byteorder record says neither little nor big")


def parse_pickle(checkpoint: Checkpoint, member: Blob, name: str, is_scripted: bool = False) -> None:
    """Parse the pickle in `member` into `checkpoint`. Its storages get no bytes yet."""
    if type(member) is Deflated:
        member.require_small(f"the member {name}")
    try:
        checkpoint.root, _ = unpickle(member, 0, checkpoint, Resolver(checkpoint, is_scripted))
    except Malformed as error:
        raise damage.corrupt(f"{name} is not a valid pickle: {error}") from None


def attach_storages(checkpoint: Checkpoint, members: dict[str, Blob], name: str, is_scripted: bool) -> None:
    """Give each storage its bytes. The storages of the pickle `X.pkl` are the members `X/KEY`."""
    folder = name.rpartition(".")[0]
    for storage in checkpoint.storages:
        place = f"{folder}/{storage.key}"
        found = members.get(place) or storage_member(members, folder, storage.key)
        if found is None:
            raise damage.corrupt(f"it lacks the member {place}, which holds a tensor's values")
        needed = storage.nbytes
        if needed is not None and (found.size < needed or (found.size > needed and not is_scripted)):
            raise damage.corrupt(f"{place} has {found.size:,} bytes, and its tensor has {needed:,}")
        storage.data = found


def storage_member(members: dict[str, Blob], folder: str, key: str) -> Blob | None:
    """Find a storage's member. torch 1.4 uses `tensors/`, and lite bytecode shares `constants/`."""
    fallback = "tensors" if folder == "data" else "constants"
    return members.get(f"{folder}/{key}") or members.get(f"{fallback}/{key}")
