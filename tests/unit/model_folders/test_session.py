"""An environment that does not share this machine's files, as that of an image."""

import copy

import pytest

from support.model_libraries import toy_folder
from xcompat.model_folders.contents import read_contents
from xcompat.model_folders.session import Session
from xcompat.targets.environments import parse_environment


@pytest.mark.parametrize(
    ("is_trusted", "expected"),
    [(False, ["config.json", "model.safetensors"]), (True, ["config.json", "mine.py", "model.safetensors"])],
)
def test_the_files_travel_over_its_input(tmp_path, new, is_trusted, expected):
    installation = copy.copy(parse_environment(new).installation)
    installation.command = [*installation.command, "-B"]
    folder = toy_folder(tmp_path, {"mine.py": b"", "notes.md": b""}, behaviour=["list", ""])
    session = Session(installation, is_trusted)
    try:
        (view,) = session.look(read_contents(folder)).values()
    finally:
        session.close()
    assert view["error"] == f"KeyError: {expected}"
