import pytest

from support.systems import not_on_windows
from xcompat.config import load_config, optimizer_class
from xcompat.errors import ConfigError

TARGETS = ("x86-1.6", "ppc64le-1.3")
PLAIN = 'targets = ["x86-1.6", "ppc64le-1.3"]\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("xcompat.toml", PLAIN.encode()),
        ("xcompat.toml", PLAIN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("xcompat.toml", PLAIN.encode("utf-16")),
        ("xcompat.toml", b'Targets = "x86-1.6, ppc64le-1.3"'),
        ("xcompat.toml", b"[tool.xcompat]\n" + PLAIN.encode()),
        ("xcompat.toml", b"[xcompat]\n" + PLAIN.encode()),
        ("xcompat.toml", PLAIN.replace(" ", "\t").replace("\n", "\r").encode()),
        ("pyproject.toml", b"[project]\nname = 'a'\n[xcompat]\n" + PLAIN.encode()),
        ("pyproject.toml", b"[project]\nname = 'a'\n[Tool.XCompat]\n" + PLAIN.encode()),
    ],
)
def test_files_as_people_save_them(folder, name, data):
    (folder / name).write_bytes(data)
    assert load_config().targets == TARGETS


@pytest.mark.parametrize("other", [b"not = [toml", b"name = 'caf\xe9'", b"dependencies = ['xcompat']"])
def test_a_pyproject_without_our_table_is_ignored(folder, other):
    (folder / "xcompat.toml").write_text(PLAIN)
    (folder / "inner/pyproject.toml").write_bytes(other)
    assert load_config().targets == TARGETS


def test_paths_start_at_the_config(folder):
    (folder / "xcompat.toml").write_text('evidence = "lab/out"')
    assert load_config().evidence == (folder / "lab/out",)


def test_the_variable_replaces_the_targets(folder, monkeypatch):
    (folder / "xcompat.toml").write_text(PLAIN + 'provides = "mine"')
    monkeypatch.setenv("XCOMPAT_TARGETS", "x86-2.4")
    assert load_config()[1:4] == (("x86-2.4",), (), ("mine",))


@pytest.mark.parametrize(
    ("data", "hint"),
    [
        (b"targets = [x86-1.6]", "line 1"),
        (b'target = "x86-1.6"', "did you mean 'targets'?"),
        (b"targets = 1.6", "must be a list of strings"),
        (b'targets = "a"\nTARGETS = "b"', "twice"),
        (b'environments = ["x86-1.6"]', "must be a table"),
        (b"# caf\xe9", "not UTF-8"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (PLAIN.encode("utf-16-le"), "save it as UTF-8"),
        (PLAIN.replace(" =", "\xa0=").encode(), "no-break"),
        ("targets = \u201cx86-1.6\u201d".encode(), "curly quotes"),
        (b"```toml\n" + PLAIN.encode() + b"```", "backticks"),
        (b'# mine\nevidence = "lab\\out"', "backslash"),
        (b"targets: [x86-1.6]", "in place of the colon"),
        (b"targets = x86-1.6", "in quotes"),
        (b'[tool.xcompat]\n[environments."x86-1.9"]', "[tool.xcompat.environments."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_files_name_the_cause(folder, data, hint):
    (folder / "xcompat.toml").write_bytes(data)
    with pytest.raises(ConfigError, match=r"xcompat\.toml") as error:
        load_config()
    assert hint in str(error.value)


@not_on_windows("way to delete the working folder")
def test_a_working_folder_that_was_deleted_has_no_config(folder):
    (folder / "inner").rmdir()
    assert load_config().path is None


def test_a_named_file_must_exist(folder):
    with pytest.raises(ConfigError, match="cannot read"):
        load_config("nowhere.toml")


def test_a_misspelled_optimizer_is_an_error_with_the_nearest_name():
    assert optimizer_class("adamax") == "torch.optim.Adamax"
    with pytest.raises(ConfigError, match="did you mean AdamW"):
        optimizer_class("AdamWW")
