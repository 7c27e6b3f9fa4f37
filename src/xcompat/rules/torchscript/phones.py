"""What is otherwise on Android: the lite interpreter, and no numerical libraries of a desktop."""

from __future__ import annotations

import re
from typing import Iterator

from xcompat.rules.readers import Reader
from xcompat.rules.torchscript.study import SECTION, Study
from xcompat.rules.verdicts import Assumption, Finding, Severity

# Operators that rest on MKL, LAPACK or FBGEMM.
_DESKTOP = re.compile(
    r"mkl|fbgemm|onednn|fft$|::fft_|stft$|_fp16$|::linalg_(?!vector_norm|cross)"
    r"|::(p?inverse|svd|qr|(sym)?eig|(s?log)?det|cholesky\w*|lstsq|\w*solve|_?lu\w*)$"
)


def detect(study: Study, reader: Reader) -> Iterator[Finding | Assumption]:
    version, accepted = study.script.bytecode_version, reader.section(SECTION)["bytecode"]
    if accepted and version is None:
        yield Assumption("the app links pytorch_android: pytorch_android_lite reads only lite bytecode")
    elif accepted and version not in accepted:
        message = (
            f"its lite bytecode has version {version}, and the lite interpreter of {reader.label} "
            f"reads {min(accepted)} to {max(accepted)}"
        )
        fix = "export it again with the target's torch"
        if version is not None and version > max(accepted):
            fix = f"lower it with torch.jit.mobile._backport_for_mobile(IN, OUT, {max(accepted)}), or {fix}"
        yield Finding("script-bytecode", message, fix, subject="version")
    for use in study.inference(reader).uses:
        if _DESKTOP.search(use.operator):
            message = f"{use.operator} needs a numerical library that a phone's build may lack"
            yield Finding("script-unchecked", message, "try it on a phone", use.place, Severity.UNKNOWN)
