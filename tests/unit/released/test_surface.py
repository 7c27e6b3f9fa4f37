"""Programs that were written against a release keep working: today's surface contains the released one."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from unit.released.describing import Facts, breaks

from support.systems import not_on_windows

HERE = Path(__file__).parent
# These facts no longer hold, on purpose.
CHANGED = (
    r"(convert\(\)|Refused)\.verdicts\.\*\.basis",  # CHANGELOG.md has the upgrade step.
    r"(check|assert_portable)\(\)\.targets",  # The docs show `targets` only on other types.
    r"xcompat\.check( requires|\(paths\))",  # `paths` became optional.
    r"action (requires|input paths default)",  # So did the Action's.
)
needs_the_lab = pytest.mark.skipif(sys.version_info < (3, 10), reason="the lab needs Python 3.10")


@pytest.mark.parametrize("part", ["runtime", pytest.param("lab", marks=needs_the_lab)])
@not_on_windows("released behaviour to keep")
def test_all_that_was_released_is_still_there(part):
    # The script changes its folder, so a relative PYTHONPATH would lead its children to another xcompat.
    paths = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    done = subprocess.run(
        [sys.executable, str(HERE / "surface.py"), part],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    broken = breaks(json.loads((HERE / f"{part}.json").read_bytes()), json.loads(done.stdout))
    broken = [line for line in broken if not re.match("|".join(CHANGED), line)]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("function", "is_compatible"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, new=0, *, newer=0, c=2: None, True),
        (lambda a, b=1: None, False),
        (lambda a, new=0, b=1, *, c=2: None, False),
        (lambda a, b=0, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
    ],
)
def test_only_optional_additions_to_a_function_pass(function, is_compatible):
    released, today = Facts(), Facts()
    released.function("f", lambda a, b=1, *, c=2: None)
    today.function("f", function)
    assert (not breaks(released, today)) is is_compatible


@pytest.mark.parametrize(
    ("document", "is_compatible"),
    [
        ({"files": [{"size": 2, "new": ""}]}, True),
        ({"files": [{"bytes": 1}]}, False),
        ({"files": [{"size": "1"}]}, False),
        ({"files": [{"size": 1}, {"size": None}]}, False),
    ],
)
def test_only_additions_to_a_document_pass(document, is_compatible):
    released, today = Facts(), Facts()
    released.value("json", {"files": [{"size": 1}]})
    today.value("json", document)
    assert (not breaks(released, today)) is is_compatible
