"""Installing a target's libraries, with the real uv, toy wheels and a torch that is only a version."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.installations import make_environment, make_wheel, offline_uv
from support.systems import ON_WINDOWS
from xcompat.errors import EnvironmentUnavailable
from xcompat.libraries import prepared
from xcompat.libraries.donors import donor_of
from xcompat.libraries.locked import Locked, Package
from xcompat.targets.environments import parse_environment

pytestmark = pytest.mark.skipif(ON_WINDOWS, reason="lending torch needs symbolic links")


@pytest.fixture(autouse=True)
def donor(tmp_path, monkeypatch):
    """An environment with torch 2.4 and another package, as the only donor there is."""
    wheels = offline_uv(tmp_path, monkeypatch)
    for version, torch in {"1.0": "1", "1.2": "2", "3.0": "2.6"}.items():
        make_wheel(wheels, "lib", version, requires=["helper", f"torch>={torch}"])
    for name, version in [("helper", "1.0"), ("helper", "2.0"), ("numpy", "1.0"), ("extra", "1.0")]:
        make_wheel(wheels, name, version)
    make_environment(tmp_path / "donor", {"other.py": ""}, {"other": "1.0"})
    installation = parse_environment(f"env:{tmp_path / 'donor'}").installation
    monkeypatch.setattr(prepared, "_offers", lambda *arguments: [donor_of(installation)])
    return installation


def lock(torch="2.4.1+cpu", helper=None):
    packages = [Package("torch", torch), Package("lib", "1.2"), helper or Package("helper", "1.0")]
    return Locked(packages, "3.11")


def test_a_lock_runs_with_its_versions_and_nothing_of_the_donor_but_torch():
    result = prepared.runnable(lock(), ["lib", "extra"])
    assert result.versions == {"lib": "1.2", "helper": "1.0", "numpy": "1.0", "torch": "2.4.1"}
    assert result.assumptions == ()
    subprocess.run([*result.command, "-c", "import helper, lib, torch"], check=True)


def test_what_differs_from_the_lock_is_an_assumption():
    result = prepared.runnable(lock("2.5.0", Package("helper", "1.5")), ["lib"])
    assert [("nearest versions" in text, "torch 2.5" in text) for text in result.assumptions] == [
        (True, False),
        (False, True),
    ]


def test_a_fork_that_a_library_needs_is_not_replaced_by_its_namesake():
    with pytest.raises(EnvironmentUnavailable, match="helper is built from git@host:helper"):
        prepared.runnable(lock(helper=Package("helper", "1.0", elsewhere="git@host:helper")), ["lib"])


@pytest.mark.parametrize(
    ("recorded", "installed"), [("1.0.dev0", "1.0"), ("1.1", "1.2"), ("3.0\n-e .", "1.2")]
)
def test_a_writer_gets_the_nearest_version_that_suits_the_torch(recorded, installed):
    result = prepared.with_versions({"lib": recorded}, also=["extra"])
    assert (result.versions["lib"], result.versions["extra"]) == (installed, "1.0")


def test_it_is_installed_once_and_again_when_its_donor_has_changed(tmp_path, donor):
    said = []
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: prepared.runnable(lock(), ["lib"]), range(2))
    assert first.command == second.command == prepared.runnable(lock(), ["lib"], said.append).command
    assert (len(list((tmp_path / "cache/libraries").iterdir())), said) == (1, [])
    (info,) = (tmp_path / "donor").glob("lib/*/site-packages/torch-*")
    shutil.move(str(info), str(info.with_name("torch-2.4.2.dist-info")))
    assert prepared.runnable(lock(), ["lib"]).facts["torch"] == "2.4.2"


def test_releases_come_from_the_oldest(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "wheels"))
    assert prepared.releases("lib") == ["1.0", "1.2", "3.0"]
    with pytest.raises(EnvironmentUnavailable, match="releases of absent"):
        prepared.releases("absent")
