"""dtypes that the target lacks. With `--allow-loss`, a wider one that holds every value takes their place."""

from __future__ import annotations

from typing import Iterator

from xcompat.formats.checkpoint import LEGACY
from xcompat.formats.nodes import Call, Storage
from xcompat.formats.recoding import WIDER, widen
from xcompat.formats.values import named
from xcompat.formats.walking import Place
from xcompat.rules import forms
from xcompat.rules.census import OK, Presence, presence
from xcompat.rules.edits import each
from xcompat.rules.readers import Reader
from xcompat.rules.survey import Survey
from xcompat.rules.verdicts import VERIFY, Finding, Severity

FAMILIES = ("dtype", "untyped", "quantized", "storage", "bare")
"""The first words of the forms that this rule answers for."""
_UNTYPED = "torch.storage.UntypedStorage"


def detect(file: Survey, reader: Reader) -> Iterator[Finding]:
    for form, places in file.derived(forms.survey).places.items():
        family, _, dtype = form.partition(" ")
        result = forms.outcome(file, reader, form) if family in FAMILIES else OK
        if result != OK:
            yield _lacking(file, reader, family, dtype, places, is_tried=result is not None)
        elif family in ("untyped", "bare"):
            yield from _untyped_in_legacy(file, reader, places)


def _lacking(
    file: Survey, reader: Reader, family: str, dtype: str, places: list[Place], is_tried: bool
) -> Finding:
    node = places[0].node
    names = (forms.WITH_DTYPE, _UNTYPED, f"torch.{dtype}") if family == "untyped" else (node.type.path,)
    if not is_tried and Presence.ABSENT not in [presence(reader, name) for name in names]:
        message = f"{dtype} tensors were never tried on {reader.label}"
        return Finding("unmeasured", message, VERIFY, places[0], Severity.UNKNOWN)
    wider = next((other for other in WIDER.get(dtype, ()) if forms.all_read(file, f"dtype {other}")), None)
    can_widen = wider is not None and (family == "dtype" or _is_only_dtype(file, places, dtype))
    return Finding(
        "missing-dtype",
        f"{reader.label} cannot load {'an untyped storage' if family == 'bare' else dtype + ' tensors'}",
        "save torch.view_as_real(tensor)" if "complex" in dtype else "save it in a dtype that the target has",
        places[0],
        repair=each(_widen, places, file, dtype, wider) if can_widen else None,
        loss=f"{dtype} becomes {wider}" if can_widen else "",
        places=len(places),
        explains=names,
    )


def _storage(place: Place) -> Storage | None:
    node = place.node
    return node if type(node) is Storage else forms.storage_of(forms.rebuilt_by(node)[1][0])


def _is_only_dtype(file: Survey, places: list[Place], dtype: str) -> bool:
    """Widening changes a storage for all its tensors, so none of them may see it as another dtype."""
    storages = set(map(_storage, places))
    return not any(
        _storage(place) in storages
        for form, others in file.derived(forms.survey).places.items()
        if form.startswith("untyped ") and form != f"untyped {dtype}"
        for place in others
    )


def _widen(node: Call | Storage, file: Survey, dtype: str, wider: str) -> None:
    if isinstance(node, Storage):
        widen(file.checkpoint, node, dtype, wider)
        return
    function, args = forms.rebuilt_by(node)
    storage = forms.storage_of(args[0])
    if function.path == forms.WITH_DTYPE and storage is not None:
        widen(file.checkpoint, storage, dtype, wider)
        del args[6]
        if node.path in forms.FROM_TYPE:
            node.args[0] = named(forms.DENSE)
        else:
            node.func = named(forms.DENSE)


def _untyped_in_legacy(file: Survey, reader: Reader, places: list[Place]) -> Iterator[Finding]:
    streams = [stream for stream in file.streams if stream.kind == LEGACY]
    if not streams or reader.census("torch")["tensors"]["legacy"]["bare untyped storage"] == OK:
        return
    in_legacy = {storage for stream in streams for storage in stream.storages}
    affected = [place for place in places if _storage(place) in in_legacy]
    if affected:
        yield Finding(
            "legacy-container",
            f"its dtype needs an untyped storage, which {reader.label} cannot read from a legacy file",
            "save it as a zip",
            affected[0],
            places=len(affected),
            by_layout=not file.checkpoint.nested,
        )
