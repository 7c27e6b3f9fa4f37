import sys
import types

import pytest

from support.matrices import environment, matrix
from xcompat.evidence.basis import basis_of
from xcompat.evidence.schema import Provenance
from xcompat.targets.names import parse_target

NAMES = ["x86-1.3", "x86-1.6", "x86-1.13", "x86-2.6", "ppc64le-1.13", Provenance("s390x-1.13", "no QEMU")]


@pytest.mark.parametrize(
    ("target", "kind", "rests_on"),
    [
        ("x86-1.6", "measured", ["x86-1.6"]),
        ("x86-1.6+trusted+py3.7", "measured", ["x86-1.6"]),
        ("x86-1.6+py3.8", "inferred", ["x86-1.6"]),
        ("x86-1.6+cuda", "inferred", ["x86-1.6"]),
        ("x86-1.9", "inferred", ["x86-1.6", "x86-1.13"]),
        ("ppc64le-1.3", "inferred", ["x86-1.3", "ppc64le-1.13"]),
        ("ppc64le-2.1", "inferred", ["x86-1.13", "x86-2.6", "ppc64le-1.13"]),
        ("macos-x86-1.6", "inferred", ["x86-1.6"]),
        ("x86-1.2", None, []),
        ("x86-2.7", None, []),
        ("s390x-1.13", None, []),
        ("macos-1.13", None, []),
        ("libtorch-1.6", None, []),
    ],
)
def test_basis(target, kind, rests_on):
    basis = basis_of(parse_target(target), matrix(NAMES))
    assert (basis.kind, basis.rests_on) == (kind, rests_on)
    assert bool(basis.why) == (kind is None)


def test_the_environment_with_the_named_numpy_is_chosen():
    evidence = matrix([*NAMES, environment("x86-1.13+numpy2.0", numpy="2.0.1")])
    assert basis_of(parse_target("x86-1.13+numpy2.0"), evidence).rests_on == ["x86-1.13+numpy2.0"]
    assert basis_of(parse_target("x86-1.13"), evidence).rests_on == ["x86-1.13"]


@pytest.mark.parametrize(
    ("target", "why"),
    [
        ("x86-1.14", "never released"),
        ("ppc64le-1.60", "never released"),
        ("android-2.0", "never published for Android"),
        ("android-2.2", "never published for Android"),
        ("android-1.8+lite", "only from 1.9"),
        ("macos-1.8", "only from 1.9"),
        ("macos-x86-2.3", "only up to 2.2"),
        ("x86-2.60", "outside the measured versions"),
    ],
)
def test_nothing_is_inferred_about_a_build_that_never_existed(target, why):
    basis = basis_of(parse_target(target), matrix([*NAMES, "aarch64-1.13", "libtorch-1.13", "x86-3.0"]))
    assert basis.kind is None
    assert why in basis.why


def test_the_running_torch_exists_even_if_it_was_never_published(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(__version__="1.14.0a0+410ce96"))
    monkeypatch.setattr("xcompat.targets.names.this_platform", lambda: "x86")
    assert basis_of(parse_target("x86-1.14"), matrix(NAMES)).rests_on == ["x86-1.13", "x86-2.6"]
    assert basis_of(parse_target("x86-1.15"), matrix(NAMES)).kind is None


def test_a_build_that_was_measured_exists_even_if_it_was_never_published():
    evidence = matrix([*NAMES, "macos-x86-2.6", "x86-1.14"])
    bases = [
        basis_of(parse_target(name), evidence).kind for name in ("macos-x86-2.6", "x86-1.14", "ppc64le-1.14")
    ]
    assert bases == ["measured", "measured", "inferred"]


@pytest.mark.parametrize(("python", "kind"), [((3, 7), "measured"), ((3, 8), "inferred")])
def test_an_environment_counts_as_measured_if_it_is_the_very_build(python, kind):
    target = parse_target("ppc64le-1.13")._replace(python=python, numpy=(1, 21), typed="env:cluster")
    assert basis_of(target, matrix(["x86-1.13", "ppc64le-1.13"])).kind == kind
