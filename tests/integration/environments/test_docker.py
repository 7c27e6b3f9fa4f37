import json
import os
import signal
import subprocess
import sys

import docker
import pytest

from support.checkpoints import Name, save_legacy
from support.lab import xcompat
from support.servers import BASE_IMAGE, docker_engine, import_base_image, wait_until
from xcompat.config import Config
from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.environments import load_catalog
from xcompat.lab.environments.image.context import build_context
from xcompat.lab.runners.docker import DockerRunner

FOREIGN = "ppc64le-1.13"
PASSWORD = "the-password-of-a-mirror"
ENV = [sys.executable, "-m", "xcompat", "env"]

_NEVER_WRITTEN = """
import time

from xcompat_probe.payloads import payload


@payload()
def never_written():
    "nothing"
    time.sleep(600)
"""


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with docker_engine() as host, pytest.MonkeyPatch.context() as patch, docker.APIClient(host) as client:
        patch.setenv("DOCKER_HOST", host)
        patch.setenv("XCOMPAT_DOCKER_BASE_IMAGE", BASE_IMAGE)
        import_base_image(client, tmp_path_factory.mktemp("base"))
        yield client


def build_behind_a_mirror(name, folder):
    condarc = folder / "condarc"
    condarc.write_text(f"custom_channels: {{unused: 'https://me:{PASSWORD}@mirror.invalid'}}")
    variables = {**os.environ, "MAMBARC": str(condarc)}
    subprocess.run([*ENV, "build", "--runner", "docker", name], env=variables, check=True)
    return load_catalog(Config(), "docker")


@pytest.fixture(scope="module")
def images(api, tmp_path_factory):
    return build_behind_a_mirror("x86-1.3", tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def foreign_image(api, tmp_path_factory):
    return build_behind_a_mirror(FOREIGN, tmp_path_factory.mktemp("site"))[FOREIGN]


def assert_cells_are_equal_in_docker(api, matrix, runners):
    """`runners` has the runner of each build outside Docker. Returns the run inside."""
    payloads = "state_dicts,sparse,numpy_values"
    options = ("--envs", ",".join(runners), "--payloads", payloads, "--settings", "zip,legacy")
    inside, outside = matrix("--runner", "docker", *options), matrix(*options)
    assert (inside.code, outside.code) == (0, 0)
    assert {inside.environments[name].runner for name in runners} == {"docker"}
    assert {name: outside.environments[name].runner for name in runners} == runners
    assert inside.cells == outside.cells
    assert api.containers(all=True) == []
    return inside


def test_cells_in_docker_equal_those_measured_natively(api, images, environment, matrix):
    assert images["x86-1.3"].fingerprint() == environment("x86-1.3").fingerprint()
    assert "ok" in assert_cells_are_equal_in_docker(api, matrix, {"x86-1.3": "native"}).cells.values()


@pytest.mark.slow
def test_cells_in_docker_equal_those_measured_under_qemu(api, images, foreign_image, environment, matrix):
    environment("x86-1.3")
    plain = environment(FOREIGN)
    # Debian may have moved on since the plain one was built, and then one of them says so.
    assert foreign_image.fingerprint() == plain.fingerprint() or foreign_image.warnings() != plain.warnings()
    inside = assert_cells_are_equal_in_docker(api, matrix, {"x86-1.3": "native", FOREIGN: "qemu"})
    assert inside.environments[FOREIGN].machine == "ppc64le"
    assert {"ok", "error"} <= set(inside.cells.values())


def test_an_image_keeps_no_password(api, images, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"https://me:{PASSWORD}@mirror.invalid")
    assert PASSWORD.encode() not in build_context(images["x86-1.3"].entry).getvalue()
    image = images["x86-1.3"].runner().image
    assert PASSWORD not in json.dumps([api.history(image), api.inspect_image(image)])
    search = f"grep -rlF {PASSWORD} /etc /opt/site /opt/xcompat /opt/environment/conda-meta /root /run /tmp"
    container = api.create_container(image, entrypoint=["sh", "-c", search], network_disabled=True)
    api.start(container)
    status = api.wait(container)["StatusCode"]
    api.remove_container(container)
    assert status == 1


@pytest.mark.slow
def test_an_image_of_debian_keeps_no_mirror(api, foreign_image):
    debian = api.create_container(foreign_image.runner().image, network_disabled=True)
    with pytest.raises(docker.errors.NotFound):
        api.get_archive(debian, "/opt/environment/etc/apt/sources.list")
    api.remove_container(debian)


def test_a_container_has_no_network_and_is_the_calling_users(api, images, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 4321)
    code = (
        "import json, os, socket, sys, torch\n"
        "print(json.dumps([os.getuid(), [name for _, name in socket.if_nameindex()], os.environ['GIVEN']]))\n"
        "sys.stdout.write(sys.stdin.read()); sys.exit('last words')"
    )
    process = images["x86-1.3"].runner().start(["-uc", code], {"GIVEN": "a,b"})
    user, interfaces, given = json.loads(process.stdout.readline())
    assert (user, given) == (4321, "a,b")
    assert not [name for name in interfaces if name.startswith("eth")]
    (container,) = api.containers()
    assert container["HostConfig"]["NetworkMode"] == "none"
    process.stdin.write(b"x" * 10**6)
    process.stdin.close()
    assert process.stdout.read() == b"x" * 10**6
    assert process.stop() == (1, "last words\n")
    assert api.containers(all=True) == []


def test_stop_removes_a_container_that_hangs(api, images):
    process = images["x86-1.3"].runner().start(["-c", "import time; time.sleep(600)"], {})
    assert process.stop()[0] == 137
    assert process.stdout.read() == b""
    assert api.containers(all=True) == []


def test_ctrl_c_during_a_run_leaves_no_container(api, images, start_matrix, tmp_path):
    (tmp_path / "slow.py").write_text(_NEVER_WRITTEN)
    (tmp_path / "xcompat.toml").write_text('payloads = ["slow.py"]')
    run, _ = start_matrix(
        *("--runner", "docker", "--envs", "x86-1.3", "--payloads", "never_written"),
        start_new_session=True,
        # A test run that was started in the background ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def is_writing():
        assert run.poll() is None
        try:
            return any(len(api.top(each)["Processes"]) > 2 for each in api.containers())
        except docker.errors.APIError:
            return False

    wait_until(is_writing, "the payload is being written", 300)
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait() == 130
    wait_until(lambda: not api.containers(all=True), "the container is gone", 15)


def test_killing_xcompat_leaves_no_container(api, images):
    code = "import sys; print(flush=True); sys.stdin.read()"
    command = [*ENV, "run", "--runner", "docker", "x86-1.3", "--", "python", "-c", code]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"\n"
        run.kill()
        wait_until(lambda: not api.containers(all=True), "the container is gone", 15)


def test_an_image_that_is_gone_is_named(api):
    with pytest.raises(EnvironmentUnavailable, match="cannot start xcompat:gone"):
        DockerRunner("xcompat:gone").start([], {})


def test_ibms_image_is_refused_until_its_licence_is_accepted(api):
    events = api.build(
        fileobj=build_context(load_catalog(Config())["ppc64le-1.3"].entry),
        custom_context=True,
        dockerfile="docker/ppc64le/wmlce.Dockerfile",
        buildargs={"BASE_IMAGE": BASE_IMAGE},
        network_mode="none",
        forcerm=True,
        decode=True,
    )
    events = list(events)
    assert "IBM_POWERAI_LICENSE_ACCEPT" in events[-1]["error"]
    assert not any("COPY" in event.get("stream", "") for event in events)


def test_remove_deletes_the_image(api, images):
    """Last, since the others share the image."""
    assert images["x86-1.3"].remove()
    assert not images["x86-1.3"].is_built()
    assert api.images(BASE_IMAGE)


def test_an_image_is_a_target_with_its_libraries(api, images, tmp_path):
    images["x86-1.3"].build()
    target = f"docker:{images['x86-1.3'].runner().image}"
    for name, path in {"there": "pip._vendor.packaging.version.Version", "gone": "pip.Gone"}.items():
        (tmp_path / f"{name}.pt").write_bytes(save_legacy(Name(path)))
    xcompat("check", tmp_path / "there.pt", "--targets", target, "--verify")
    printed = xcompat("check", tmp_path / "gone.pt", "--targets", target, "--verify", expect=1).stdout
    assert "missing-global" in printed
    assert "load-failed" in printed
    assert "docker pull" in xcompat("check", tmp_path, "--targets", "docker:absent", expect=2).stderr
    assert api.containers(all=True) == []
