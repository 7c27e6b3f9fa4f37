"""What must hold between the answers of different commands about one file."""

import re
import shlex

from xcompat import check, convert, explain, inspect
from xcompat.cli import main

DAMAGE = {"truncated", "corrupt", "empty"}


def assert_inspect_and_convert_agree(path, targets, **options):
    """Compare them with `check`, and paste each command that it prints. Returns how many there were."""
    result = check(path, targets, **options)
    (file,) = result.files
    readers = inspect(path, **options).readers if file.kind else {}
    for name, verdict in file.targets.items():
        assert name not in readers or readers[name].verdict is verdict.verdict, (path, name)
    if result.ok:
        same = convert(path, path.with_name(f"same{path.suffix}"), targets, dry_run=True, **options)
        assert same.copied or (file.kind == "safetensors" and same.ok and not same.changes), path
    commands = re.findall(r"(?m)^ *fix(?: for .*?)?: (xcompat convert .*)$", str(result))
    for command in commands:
        words = shlex.split(command)[1:]
        code = main(words)
        optimizer = words[words.index("--optimizer") + 1] if "--optimizer" in words else None
        assert code == check(words[2], words[4], optimizer=optimizer, **options).exit_code != 1, command
    return len(commands)


def assert_explain_agrees(error, verdict):
    """An error says less than its file, so `explain` may be vaguer than `check`, but not contrary."""
    explanations = explain(error).known
    assert explanations, error
    codes = {reason.code for reason in verdict.obstacles}
    for item in explanations:
        if item.code in DAMAGE and codes.isdisjoint(DAMAGE):
            assert "xcompat check" in item.fix, (error, codes)
        is_only_convert = item.fix.startswith("xcompat convert") and ";" not in item.fix
        if is_only_convert and item.code in codes:
            assert any(reason.convertible for reason in verdict.obstacles), (error, codes)
