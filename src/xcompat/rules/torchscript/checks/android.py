"""Checks that apply only to Android, whose builds have other numerical libraries than desktop builds."""

from __future__ import annotations

import re
from typing import Iterator

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, condition
from xcompat.engine.readers import Reader
from xcompat.rules.torchscript.analysis import Analysis, unchecked
from xcompat.rules.torchscript.loading import loader_of
from xcompat.rules.torchscript.topics import Operator
from xcompat.targets.releases import FIRST_ANDROID_LITE

# Operators that need MKL, LAPACK or FBGEMM.
_DESKTOP = re.compile(
    r"mkl|fbgemm|onednn|fft$|::fft_|stft$|_fp16$|::linalg_(?!vector_norm|cross)"
    r"|::(p?inverse|svd|qr|(sym)?eig|(s?log)?det|cholesky\w*|lstsq|\w*solve|_?lu\w*)$"
)
_XNNPACK = ("prepacked::", "xnnpack.")
_TRY = "try it on a phone"


def detect(file: FileIndex, reader: Reader) -> Iterator[Finding | Assumption]:
    if reader.target.platform != "android" or loader_of(file, reader) is None:
        return
    analysis = file.derived(Analysis)
    if reader.target.version >= FIRST_ANDROID_LITE and analysis.script.bytecode_version is None:
        yield condition("the app links pytorch_android, and not pytorch_android_lite")
    for site in analysis.call_sites(reader):
        if _DESKTOP.search(site.operator):
            message = f"{site.operator} needs a numerical library that a phone's build may lack"
            yield unchecked(message, site.place, fix=_TRY)


def allow_for_xnnpack(item: Finding | Assumption, reader: Reader) -> Finding | Assumption:
    """Make a finding `unknown` if it arises only because the measured desktop build lacks XNNPACK."""
    if reader.target.platform != "android" or isinstance(item, Assumption):
        return item
    if not (isinstance(item.topic, Operator) and item.topic.name.startswith(_XNNPACK)):
        return item
    if any(name.startswith(_XNNPACK[0]) for name in reader.torchscript["operators"]):
        return item
    message = f"{item.topic.name} needs XNNPACK, which phones have and {reader.environment.name} lacks"
    return unchecked(message, item.place, "XNNPACK", _TRY)
