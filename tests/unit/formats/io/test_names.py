import json
import os

import pytest

from xcompat._util.text import printable, xml
from xcompat.errors import NotACheckpoint
from xcompat.formats.io import paths
from xcompat.reason_codes import ReasonCode


@pytest.mark.parametrize("folder", ["top", "https://h/a%20b/?sig=x/y", "s3://bucket/top/", "hf://o/r@v1"])
@pytest.mark.parametrize("name", ["run#1.pt", "a%20b.pt", "what?.pt", "é .pt"])
def test_a_name_survives_being_joined(folder, name):
    inner = paths.join(folder, "in ner")
    path = paths.join(inner, name)
    assert paths.name_of(path) == name
    assert paths.folder_of(path) == inner
    assert paths.relative(path, folder) == os.path.join("in ner", name)


def test_spellings_of_an_address_are_one_file_and_queries_are_not():
    assert paths.canonical("http://h/a b/") == paths.canonical("http://h/a%20b")
    assert paths.canonical("http://h/get?id=1") != paths.canonical("http://h/get?id=2")


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("https://me:pw@h:8/m.pt?sig=a%2Fb&x=1", "https://***@h:8/m.pt?sig=***&x=***"),
        ("HTTP://token@h/m.pt?dG9rZW4=", "HTTP://***@h/m.pt?***"),
        ("https://me:p/w@x@h/m.pt", "https://***@h/m.pt"),
        ("https://me:pw@h/my model.pt?sig=a", "https://***@h/my model.pt?sig=***"),
        ("sftp://me:pw@h/m.pt", "sftp://***@h/m.pt"),
        ("https://h:8/a@b.pt", None),
        ("https://[::1]:8/a@b.pt", None),
        ("abfs://container@account/m.pt", None),
        ("hf://owner/repo@refs/pr/1/m.pt", None),
        ("me:pw@what?a=1.pt", None),
    ],
)
def test_no_output_shows_a_secret(path, shown):
    shown = shown or path
    assert paths.shown(path) == paths.shown(shown) == shown
    assert printable(f"cannot read '{path}': no") == f"cannot read '{shown}': no"
    assert json.loads(printable(json.dumps([f"{path}\n{path}"]))) == [f"{shown}\n{shown}"]
    assert xml(path) == shown.replace("&", "&amp;")
    assert NotACheckpoint(ReasonCode.CORRUPT, f"{path}: bad", path).args[1:3] == (f"{shown}: bad", shown)
