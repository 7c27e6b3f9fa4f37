"""The lab's CPU builds, as donors of torch for the libraries that a check installs."""

from __future__ import annotations

import functools

import yaml

from xcompat._util.cache_folder import cache_dir
from xcompat.config import Config
from xcompat.errors import EnvironmentUnavailable
from xcompat.lab.environments.catalog import load_catalog
from xcompat.lab.environments.conda.environment import CondaEnvironment
from xcompat.lab.environments.conda.new_release import NewRelease
from xcompat.libraries.donors import Donor
from xcompat.libraries.interpreters import Interpreter, of_interpreter
from xcompat.targets.names import Target, dotted, minor_version, this_platform


def cpu_builds(torch: str, python: str, has_vision: bool) -> list[Donor]:
    """List the catalog's CPU builds for this machine, from the newest, and some made to order.

    Those are conda-forge's builds for `python`: of `torch`, or else of the catalog's newest versions.
    """
    listed = [
        item
        for item in load_catalog(Config()).values()
        if type(item) is CondaEnvironment and item.target.platform == this_platform() and not item.obstacle()
    ]
    donors, on_cpu = [], []
    for item in reversed(listed):
        versions = {package.name: package.version for package in item.locked.packages}
        if not any(name.startswith(("nvidia", "cuda")) for name in versions):
            on_cpu.append(item)
            own = versions["python"].rpartition(".")[0]
            donors.append(_donor(item, own, "torchvision" in versions))
    # conda-forge's torchvision may lag behind its newest torch.
    wanted = minor_version(torch)
    for item in on_cpu[: 1 if wanted else 3]:
        target = Target(this_platform(), wanted or item.target.version, python=minor_version(python))
        donors.append(_donor(_MadeToOrder(target, item, has_vision), python, has_vision))
    return donors


class _MadeToOrder(NewRelease):
    """A CPU build from conda-forge that the catalog does not list."""

    def __init__(self, target: Target, newest: CondaEnvironment, has_vision: bool) -> None:
        super().__init__(target, newest)
        self._has_vision = has_vision
        self.spec_path = cache_dir() / "specs" / f"{target}-{'vision' if has_vision else 'cpu'}.yml"
        self.lock_path = self.spec_path.with_name(f"{self.spec_path.stem}.conda-lock.yml")

    def disk_need(self) -> int:
        return self._newest.disk_need()

    def _spec(self) -> str:
        assert self.target.python is not None
        version = self.target.version
        dependencies = [f"python={dotted(self.target.python)}", f"pytorch={dotted(version)}.*=cpu*"]
        dependencies.append("numpy<2" if version < (2, 3) else "numpy")
        if self._has_vision:
            dependencies.append("torchvision=*=cpu*")
        return yaml.safe_dump({"channels": ["conda-forge"], "dependencies": dependencies})


def _donor(environment: CondaEnvironment, python: str, has_vision: bool) -> Donor:
    @functools.cache
    def outcome() -> Interpreter | EnvironmentUnavailable:
        try:
            environment.build()
        except EnvironmentUnavailable as error:
            return error
        return of_interpreter(str(environment.folder / "bin/python"))

    def obtain() -> Interpreter:
        """Build it. A build that failed is not tried again."""
        result = outcome()
        if isinstance(result, EnvironmentUnavailable):
            raise result
        return result

    return Donor(dotted(environment.target.version), python, has_vision, environment.is_built(), obtain)
