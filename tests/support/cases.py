"""Inputs that were rebuilt from public bug reports. Each is a script that writes its input."""

import pytest

from support.checkpoints import PUBLIC
from xcompat import check, explain

CASES = PUBLIC.with_name("cases")


def script(name):
    if not CASES.is_dir():
        pytest.skip(f"the reported cases are not at {CASES}")
    return CASES / f"{name}.py"


def answers(path, targets, **options):
    """`{target: "verdict code..."}` over all the files, with the codes of notes too."""
    result = check(path, targets, **options)
    order = ["fails", "unknown", "ok"]
    found = {}
    for name in result.files[0].targets:
        verdicts = [file.targets[name] for file in result.files]
        codes = sorted({str(reason.code) for verdict in verdicts for reason in verdict.reasons})
        found[name] = " ".join([min((str(item.verdict) for item in verdicts), key=order.index), *codes])
    return found


def explained(error):
    (explanation,) = explain(error).known
    return explanation
