"""Invented evidence for testing reports. Only `shipped_part` gives real measurements."""

from xcompat.evidence import load_evidence
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import Outcome, Payload, Provenance, Result, Setting
from xcompat.targets.names import parse_target

OK = Result(Outcome.OK)
HOSTILE = '=1+1 </script><img src=x onerror="document.title=1"> ]]> | `x` [a](b) &amp; '
HOSTILE += "\x1b[31m\x00\u202e\ud800\nend"


def environment(name, **fields):
    target = parse_target(name)
    found = {
        "date": "2026-01-02",
        "runner": "native",
        "fingerprint": "f" * 64,
        "torch": "{}.{}.0".format(*target.version),
        "python": "3.7.16",
        "numpy": "1.21.6",
        "machine": target.platform,
        "byteorder": "big" if target.platform == "s390x" else "little",
        "containers": ("zip", "legacy") if target.version >= (1, 6) else ("legacy",),
        "weights_only": target.version >= (2, 6),
    }
    return Provenance(name, **{**found, **fields})


def matrix(environments, result_of=lambda row, reader: OK, payloads=("tensor", "module"), digest="d"):
    """Make evidence in which each cell is `result_of(row, reader)`. None leaves a cell out."""
    environments = [environment(item) if isinstance(item, str) else item for item in environments]
    payloads = [
        Payload(item, "things", f"A {item}.", digest, ("zip", "legacy")) if isinstance(item, str) else item
        for item in payloads
    ]
    names = dict.fromkeys(name for payload in payloads for name in payload.settings)
    settings = [Setting(name, {"legacy": "legacy", "convert": "chosen"}.get(name, "zip")) for name in names]
    measured = [item for item in environments if item.measured]
    rows = Evidence(measured, payloads, settings, {}, {}).rows()
    columns = {}
    for reader in (reader for item in measured for reader in item.readers):
        results = ((row, result_of(row, reader)) for row in rows)
        columns[reader] = {row: result for row, result in results if result}.copy
    return Evidence(environments, payloads, settings, columns, {})


def only(cells):
    """Make a `result_of` in which every cell is ok, except `{(writer, payload, setting, reader): result}`."""
    return lambda row, reader: cells.get((*row, reader), OK)


def shipped_part(names):
    """The shipped evidence of a few builds, which is much quicker to render than the whole."""
    whole = load_evidence()
    environments = [whole.environments[name] for name in names]
    columns = {reader: whole.column_sources[reader] for item in environments for reader in item.readers}
    profiles = {key: source for key, source in whole.profile_sources.items() if key[0] in names}
    return Evidence(environments, whole.payloads.values(), whole.settings.values(), columns, profiles)


def full_size():
    """As large as the full matrix: 27 writers, 36 readers and some 300,000 cells."""
    versions = [f"1.{minor}" for minor in range(3, 14)] + [
        f"2.{minor}" for minor in range(15) if minor not in (2, 11)
    ]
    names = [f"x86-{version}" for version in versions] + ["ppc64le-1.13", "aarch64-1.13", "s390x-1.13"]
    targets = {name + suffix: parse_target(name) for name in names for suffix in ("", "+trusted")}
    sampled = ("zip", "legacy", "zip-p4", "zip-p5", "dill", "convert")
    payloads = [
        Payload(f"payload{n}", f"family{n % 9}", f"Feature {n}.", "d", sampled if n % 4 == 0 else sampled[:2])
        for n in range(104)
    ]

    def result_of(row, reader):
        writer, target, n = targets[row.writer], targets[reader], int(row.payload[7:])
        if row.setting != "legacy" and writer.version < (1, 6):
            return Result(Outcome.UNWRITABLE, "it has no zip container")
        if row.setting == "zip" and target.version < (1, 5):
            return Result(
                Outcome.ERROR, "RuntimeError: f.pt is a zip archive (did you mean to use torch.jit.load()?)"
            )
        if (writer.platform == "s390x") != (target.platform == "s390x") and n % 7:
            return Result(Outcome.WRONG, f"value {n} differs")
        if target.version >= (2, 6) and "+" not in reader and n % 3 == 0:
            return Result(
                Outcome.ERROR, f"UnpicklingError: Weights only load failed. GLOBAL a.B{n} " + "x " * 90
            )
        gap = names.index(f"x86-{writer.version[0]}.{writer.version[1]}") - names.index(
            f"x86-{target.version[0]}.{target.version[1]}"
        )
        if n < gap * 1.5:
            outcome = Outcome.WRONG if n == 20 else Outcome.UNUSABLE
            return Result(outcome, f"AttributeError: 'Layer{n}' object has no attribute 'a{gap}'")
        return OK

    return matrix(names, result_of, payloads)
