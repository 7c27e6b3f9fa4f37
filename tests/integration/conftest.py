import subprocess

import pytest
from filelock import FileLock

from support.lab import CI_BUILDS, missing, xcompat
from xcompat.config import Config
from xcompat.evidence import load_evidence
from xcompat.evidence.storage import read_evidence
from xcompat.lab.environments import load_catalog


@pytest.fixture(scope="session")
def environment():
    """Gives the built environment of a name."""
    catalog = load_catalog(Config())

    def built(name):
        obstacle = catalog[name].obstacle()
        if obstacle:
            missing(f"{name}: {obstacle}")
        catalog[name].build()
        return catalog[name]

    return built


@pytest.fixture(scope="session")
def run_python(environment):
    """Runs code with an environment's Python, and gives what it printed."""

    def run(name, code, *arguments):
        command = ["-c", code, *map(str, arguments)]
        process = environment(name).runner().start(command, {"OMP_NUM_THREADS": "1"})
        try:
            process.stdin.close()
            output = process.stdout.read().decode()
        finally:
            status, errors = process.stop()
        if status:
            pytest.fail(f"{name}: {subprocess.CalledProcessError(status, 'python')}\n{output}\n{errors}")
        return output

    return run


@pytest.fixture(scope="session")
def measured(environment, tmp_path_factory):
    """Evidence of all payloads on CI's builds. Its cells and files stay in the user's result cache.

    The builds that run under QEMU keep their shipped profiles, which take minutes to measure.
    """
    native = [name for name in CI_BUILDS if environment(name).runner().kind == "native"]
    out = tmp_path_factory.mktemp("measured")
    # One test worker measures; the others then find it all cached.
    with FileLock(tmp_path_factory.getbasetemp().parent / "xcompat-measured.lock"):
        xcompat("matrix", "--envs", ",".join(CI_BUILDS), "--no-profiles", "--out", out / "all")
        xcompat("matrix", "--envs", ",".join(native), "--out", out / "native")
    shipped = load_evidence().profile_sources
    foreign = {key: shipped[key] for key in shipped if key[0] in CI_BUILDS and key[0] not in native}
    return read_evidence(out / "all").with_profiles(
        {**read_evidence(out / "native").profile_sources, **foreign}
    )
