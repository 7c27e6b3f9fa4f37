"""A conda or Debian environment built into a Docker image, from the Dockerfiles in `docker/`."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import tarfile
import time
from pathlib import Path

from docker.errors import ImageNotFound

from xcompat._util.progress import tell
from xcompat.errors import ConfigError, EnvironmentUnavailable
from xcompat.lab.digests import full_digest
from xcompat.lab.environments.base import Environment
from xcompat.lab.environments.cached import exclusively
from xcompat.lab.environments.conda.environment import CondaEnvironment
from xcompat.lab.environments.debian import PACKAGE_LIST, DebianEnvironment, drift, parse_package_list
from xcompat.lab.environments.doctor.diagnosis import require_healthy
from xcompat.lab.environments.image.buildkit import build_image
from xcompat.lab.runners.docker import LABEL, DockerRunner, connect, engine
from xcompat.targets.platforms import PLATFORMS

_LAYOUT = 2
"""Images of layout 1 may hold a mirror's password, and are not used."""
_TOOLS_BYTES = 600 * 10**6


class ImageEnvironment(Environment):
    """The environment `plain`, built inside a Docker image.

    It has the same fingerprint as `plain`, because the same code builds it from the same lock.
    """

    def __init__(self, plain: CondaEnvironment | DebianEnvironment) -> None:
        super().__init__(plain.entry)
        self.kind = plain.kind
        self._plain = plain
        self._base = os.environ.get("XCOMPAT_DOCKER_BASE_IMAGE")

    @property
    def image(self) -> str:
        digest = full_digest([self._plain.recipe(), self._base, _LAYOUT])
        return f"xcompat:{self.name.replace('+', '-')}-{digest[:12]}"

    def obstacle(self) -> str | None:
        plain = self._plain
        if isinstance(plain, CondaEnvironment) and (own := plain.lock_obstacle() or plain.licence_obstacle()):
            return own
        try:
            connect().close()
        except EnvironmentUnavailable as error:
            return f"{error.cause}; {error.fix}"
        return None

    def is_obtainable(self) -> bool:
        return self._plain.is_obtainable()

    def is_built(self) -> bool:
        try:
            with engine(f"look for {self.image}") as api, contextlib.suppress(ImageNotFound):
                return bool(api.inspect_image(self.image))
        except (ConfigError, EnvironmentUnavailable):
            pass
        return False

    def build(self) -> None:
        self.require_no_obstacle()
        if self.is_built():
            return
        with exclusively(f"{self.name}.image"):
            if not self.is_built():
                self._build()

    def fingerprint(self) -> str:
        if isinstance(self._plain, CondaEnvironment):
            return self._plain.fingerprint()
        return self._plain.fingerprint_of(self._installed if self.is_built() else None)

    def runner(self) -> DockerRunner:
        return DockerRunner(self.image)

    def warnings(self) -> list[str]:
        if isinstance(self._plain, DebianEnvironment) and self.is_built():
            return drift(self._installed, self._plain.recorded())
        return []

    def lock_state(self) -> str | None:
        return self._plain.lock_state()

    def disk_need(self) -> int:
        return self._plain.disk_need() + _TOOLS_BYTES

    def build_folder(self) -> Path | None:
        with engine("say where it keeps images") as api:
            root = Path(api.info()["DockerRootDir"])
        # On a Mac, or through DOCKER_HOST, that folder is another machine's.
        return root if os.path.isdir(root) else None

    def remove(self) -> bool:
        with engine(f"remove the images of {self.name}") as api:
            images = api.images(quiet=True, filters={"label": f"{LABEL}={self.name}"})
            for image in images:
                api.remove_image(image, force=True)
        self.__dict__.pop("_installed", None)
        return bool(images)

    def _build(self) -> None:
        started = time.monotonic()
        is_conda = isinstance(self._plain, CondaEnvironment)
        options = [f"--label={LABEL}={self.name}", f"--build-arg=ENVIRONMENT={self.name}"]
        options.append(f"--file=docker/{'x86_64' if is_conda else 'ppc64le'}/Dockerfile")
        if is_conda:
            options.append(f"--platform={PLATFORMS[self.target.platform].docker_platform}")
        if self._base:
            options.append(f"--build-arg=BASE_IMAGE={self._base}")
        tell(f"{self.name}: building the image {self.image}")
        identifier = build_image(self.entry, options)
        with engine(f"build {self.image}") as api:
            # Tag the image only after it has worked as the calling user and without a network.
            require_healthy(self.target, DockerRunner(identifier))
            api.tag(identifier, *self.image.split(":"))
        for warning in self.warnings():
            tell(f"{self.name}: warning: {warning}")
        tell(f"{self.name}: built in {time.monotonic() - started:.0f} s")

    @functools.cached_property
    def _installed(self) -> list[str]:
        with engine(f"read the package list of {self.image}") as api:
            container = api.create_container(self.image, network_disabled=True)
            try:
                chunks, _ = api.get_archive(container, f"/opt/environment/{PACKAGE_LIST}")
                data = io.BytesIO(b"".join(chunks))
            finally:
                api.remove_container(container, force=True)
        with tarfile.open(fileobj=data) as archive:
            stream = archive.extractfile(PACKAGE_LIST)
            assert stream is not None
            return parse_package_list(stream.read().decode())
