import pytest

import xcompat
from support.model_libraries import NEW, OLD, make_libraries
from xcompat.errors import EnvironmentUnavailable
from xcompat.libraries import prepared


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    return make_libraries(tmp_path_factory.mktemp("old"), OLD)


@pytest.fixture(scope="session")
def new(tmp_path_factory):
    return make_libraries(tmp_path_factory.mktemp("new"), NEW)


@pytest.fixture(autouse=True)
def _nothing_installs(monkeypatch):
    def unavailable(*arguments, **options):
        raise EnvironmentUnavailable("there is no index in a unit test")

    for name in ("with_versions", "runnable", "releases"):
        monkeypatch.setattr(prepared, name, unavailable)


@pytest.fixture
def verdict(old, new):
    """Return the verdict on a folder itself. By default, it goes from the new libraries to the old."""

    def of(folder, target=old, writer=new):
        entry = xcompat.check(folder, target, writer=writer, fixes=False).files[0]
        assert (entry.path, entry.kind) == (folder, "model-folder")
        return entry.targets[target]

    return of
