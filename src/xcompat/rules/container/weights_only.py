"""Finds what `weights_only` refuses, on targets where `torch.load` uses it by default."""

from __future__ import annotations

import functools
import re
from typing import Iterator

from xcompat.advice.remedies import AS_ZIP, LOAD_LEGACY, TRUST_AS_TARGET
from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Finding, Remedy
from xcompat.engine.readers import Reader, Unmeasured
from xcompat.evidence.legacy_support import reads_legacy_restricted
from xcompat.formats.loaders import Loader
from xcompat.formats.model.edits import substitute
from xcompat.formats.model.nodes import ENCODE, Py2Str
from xcompat.formats.model.traversal import Place
from xcompat.profiles.encodings import OK
from xcompat.reason_codes import ReasonCode
from xcompat.rules.common.edits import each, rename
from xcompat.rules.common.name_lookup import allows, common_name, defined_as
from xcompat.rules.common.tensor_encodings import all_read_zip
from xcompat.rules.common.to_plain_data import described, plain_repair

_CODE = ReasonCode.WEIGHTS_ONLY
_NAMED = 3
_WRAPPER_SUBCLASS = "torch._utils._rebuild_wrapper_subclass"
_NUMPY_ARRAY = r"numpy\.(?:_?core\.multiarray\._reconstruct|ndarray|dtype)"


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    for found in refusals(file, reader) if reader.is_restricted else ():
        if file.loader.library and not found.by_layout:
            found = found._replace(fix="first allow its classes, with torch.serialization.add_safe_globals")
        yield found


def safe_globals(file: FileIndex, reader: Reader) -> set[str]:
    """Return the names that are added to the allow-list before this file is loaded."""
    added: set[str] = set()
    if any(path.endswith(".DTensor") for path in file.globals):
        added.update(reader.distributed.get("allowed", "").split())  # The rule for DTensors says how.
    if file.loader in (Loader.TRAINER_RNG, Loader.ACCELERATE, Loader.ACCELERATE_RNG):
        added.update(numpy_state_globals(file, reader))  # `library_loaders` reports a release that does not.
    if file.loader in (Loader.ACCELERATE, Loader.ACCELERATE_RNG):
        added.add(ENCODE)
    return added


def numpy_state_globals(file: FileIndex, reader: Reader) -> list[str]:
    """List the file's names that a library allows for numpy's random state, which is an array of uint32."""
    if any(place.node.args[:1] != ["u4"] for place in file.calls.get("numpy.dtype", ())):
        return []
    numpy = (path for path in file.globals if re.fullmatch(_NUMPY_ARRAY, path))
    return [path for path in numpy if defined_as(reader, path) == path]


def refusals(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    """Yield what `weights_only` refuses in the file."""
    loader = reader.torch_census["weights_only"]
    checkpoint = file.checkpoint
    if checkpoint.format.is_obsolete and loader["tar"] != OK:
        yield Finding(_CODE, "weights_only refuses the tar container", TRUST_AS_TARGET, by_layout=True)
        return
    if checkpoint.format.is_legacy:
        yield from _legacy(file, reader)
    refused = sorted(checkpoint.opcodes - set(loader["opcodes"].split()))
    if refused:
        message = f"weights_only does not know {_listed(refused)}, of pickle protocol {checkpoint.protocol}"
        repair = functools.partial(substitute, checkpoint, _as_text) if "BINSTRING" in refused else None
        # Protocol 2 has no other way to write a huge integer.
        by_layout = "LONG4" not in refused
        yield Finding(_CODE, message, TRUST_AS_TARGET, repair=repair, subject="opcodes", by_layout=by_layout)
    yield from _globals(file, reader)
    for path, places in file.calls.items():
        if not path or allows(reader, path):
            message = f"weights_only cannot build {path or 'the result of a call'} as this file does"
            takes_entries = path in loader["fillable"].split()
            for place in places:
                if not path or place.node.items or (place.node.entries and not takes_entries):
                    yield Finding(_CODE, message, TRUST_AS_TARGET, place)


def _legacy(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    reads = reads_legacy_restricted(reader.evidence, reader.environment)
    if reads is None:
        raise Unmeasured(f"nothing shows that {reader.label} reads the legacy container with weights_only")
    if not reads:
        message = f"{reader.label} refuses the legacy container unless weights_only is off"
        first = AS_ZIP if all_read_zip(file) else LOAD_LEGACY
        yield Finding(_CODE, message, f"{first}, or {TRUST_AS_TARGET}", by_layout=True)


def _as_text(value: object) -> object:
    """Turn an ASCII string of Python 2 into text, to avoid BINSTRING. Another rule handles the others."""
    return value.raw.decode() if type(value) is Py2Str and value.isascii() else value


def _globals(file: FileIndex, reader: Reader) -> Iterator[Finding]:
    loader = reader.torch_census["weights_only"]
    allowed = set(loader["globals"].split()) | safe_globals(file, reader)
    respelled = loader["old spellings"].split()
    unrepairable: dict[str, Place] = {}
    helpers: set[str] = set()
    for path, places in file.globals.items():
        spelled = places[0].node.spelled
        if path in allowed and (spelled == path or path in respelled):
            continue
        uses = file.calls.get(path) or places
        message = f"weights_only refuses {described(path)}"
        refusal = Finding(_CODE, message, TRUST_AS_TARGET, uses[0], places=len(uses))
        other = common_name(file.readers, path) if path.startswith("torch") else None
        plain = plain_repair(file, path)
        if other in allowed:
            yield refusal._replace(repair=each(rename, places, other))
        elif plain:
            helpers.update(plain.helpers)
            yield refusal._replace(repair=plain.repair, loss=plain.loss)
        else:
            unrepairable[path] = uses[0]
    names = [path for path in unrepairable if path not in helpers]
    if names:
        message = f"weights_only refuses {_listed(names)}"
        found = Finding(_CODE, message, TRUST_AS_TARGET, unrepairable[names[0]], subject="names")
        # `--plain` takes a tensor that wraps others apart, and no model loads the pieces.
        if _WRAPPER_SUBCLASS not in file.globals:
            fix = f"{found.fix}; or keep only its tensors and plain data with `xcompat convert --plain`"
            found = found._replace(fix=fix, remedy=Remedy.PLAIN)
        yield found


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
