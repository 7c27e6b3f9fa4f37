"""The user's settings: `xcompat.toml`, or `[tool.xcompat]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any, Mapping, NamedTuple

from xcompat._util.text import nearest, split_names
from xcompat._util.text_files import read_bytes, read_toml
from xcompat.errors import ConfigError
from xcompat.targets.selection import split_targets

if TYPE_CHECKING:
    from pathlib import Path

_KEYS = (
    "targets",
    "evidence",
    "provides",
    "payloads",
    "environments",
    "trusted",
    "skip",
    "optimizer",
    "paths",
    "allow_unknown",
)
_OPTIMIZER_NAMES = (
    "Adadelta Adafactor Adagrad Adam Adamax AdamW ASGD LBFGS Muon NAdam RAdam RMSprop Rprop SGD SparseAdam"
)
_OPTIMIZERS = {name.lower(): name for name in _OPTIMIZER_NAMES.split()}


class Config(NamedTuple):
    """The settings from a config file. Without a file, all of them are empty."""

    path: Path | None = None
    """The file that these settings came from. Relative paths in it start at its folder."""
    targets: tuple[str, ...] = ()
    evidence: tuple[Path | str, ...] = ()
    """Folders, and the addresses of published reports."""
    provides: tuple[str, ...] = ()
    payloads: tuple[Path, ...] = ()
    environments: Mapping[str, Any] = {}
    """Catalog entries as written; the lab validates them."""
    trusted: tuple[str, ...] = ()
    """Globs for the files that are loaded with `weights_only=False`."""
    skip: tuple[str, ...] = ()
    """Globs for the files that are not read."""
    paths: tuple[str, ...] = ()
    """What `check` checks when it is given no path."""
    allow_unknown: bool = False


def load_config(path: os.PathLike[str] | str | None = None) -> Config:
    """Read `path`, `$XCOMPAT_CONFIG`, or the nearest config at or above the working folder.

    `$XCOMPAT_TARGETS` replaces the file's targets.
    """
    named = path or os.environ.get("XCOMPAT_CONFIG")
    config = (_read(named) or Config()) if named else _find()
    targets = split_targets(os.environ.get("XCOMPAT_TARGETS", ""))
    return config._replace(targets=tuple(targets)) if targets else config


def optimizer_class(name: str) -> str:
    """Return the dotted name of one of torch's optimizers, which is how `provides` holds it."""
    short = name.strip().rpartition(".")[2]
    if not short.isidentifier() or not re.fullmatch(
        rf"(?:(?:torch\.)?optim\.(?:\w+\.)?)?{short}", name.strip()
    ):
        raise ConfigError(f"{name!r} is not a class of torch.optim", "write it as in AdamW")
    guess = None if short.lower() in _OPTIMIZERS else nearest(short.lower(), list(_OPTIMIZERS))
    if guess:
        raise ConfigError(f"{name!r} is not a class of torch.optim", f"did you mean {_OPTIMIZERS[guess]}?")
    return f"torch.optim.{_OPTIMIZERS.get(short.lower(), short)}"


def known_keys(table: object, keys: tuple[str, ...], where: str) -> dict[str, Any]:
    """Return `table` with its keys in lower case. A key that is not among `keys` is an error."""
    if not isinstance(table, dict):
        raise ConfigError(f"{where} must be a table", f"give it keys from: {', '.join(keys)}")
    lowered: dict[str, Any] = {}
    for written, value in table.items():
        key = str(written).strip().lower().replace("-", "_")
        if key not in keys:
            guess = nearest(key, keys)
            fix = f"did you mean {guess!r}?" if guess else f"the keys are: {', '.join(keys)}"
            raise ConfigError(f"{where} has the unknown key {written!r}", fix)
        if key in lowered:
            raise ConfigError(f"{where} sets {key!r} twice", "keep one of them")
        lowered[key] = value
    return lowered


def _find() -> Config:
    try:
        below, folder = "", os.getcwd()
    except FileNotFoundError:  # the working folder was deleted
        return Config()
    while folder != below:
        for name in ("xcompat.toml", "pyproject.toml"):
            path = os.path.join(folder, name)
            config = _read(path) if os.path.isfile(path) else None
            if config is not None:
                return config
        below, folder = folder, os.path.dirname(folder)
    return Config()


def _read(name: os.PathLike[str] | str) -> Config | None:
    from pathlib import Path

    path = Path(name).absolute()
    is_pyproject = path.name == "pyproject.toml"
    # A pyproject.toml that does not mention xcompat is not parsed, so its errors cannot stop us.
    if is_pyproject and b"xcompat" not in read_bytes(path).replace(b"\0", b"").lower():
        return None
    document = read_toml(path)
    table = _child(_child(document, "tool"), "xcompat")
    table = _child(document, "xcompat") if table is None else table
    if table is None and is_pyproject:
        return None
    stray = [key for key in document if key.lower() in _KEYS]
    if stray and table is not None:
        raise ConfigError(
            f"`{stray[0]}` in {path} lies outside xcompat's table, where it would be ignored",
            'move it inside; an environment\'s heading is then [tool.xcompat.environments."x86-1.9"]',
        )
    values = known_keys(document if table is None else table, _KEYS, str(path))
    environments = values.get("environments", {})
    if not isinstance(environments, dict):
        raise ConfigError(
            f"`environments` in {path} must be a table", 'write one table each: [environments."x86-1.9"]'
        )

    allow_unknown = values.get("allow_unknown", False)
    if not isinstance(allow_unknown, bool):
        raise ConfigError(f"`allow_unknown` in {path} must be true or false", "write allow_unknown = true")

    def located(text: str) -> Path:
        return path.parent / os.path.expanduser(text)

    return Config(
        path=path,
        targets=tuple(
            _target_from_folder(text, path.parent)
            for text in split_targets(_strings(values, "targets", path))
        ),
        evidence=tuple(
            text if "://" in text else located(text) for text in _strings(values, "evidence", path)
        ),
        provides=(
            *split_names(_strings(values, "provides", path)),
            *map(optimizer_class, _strings(values, "optimizer", path)),
        ),
        payloads=tuple(map(located, _strings(values, "payloads", path))),
        environments=environments,
        trusted=tuple(_strings(values, "trusted", path)),
        skip=tuple(_strings(values, "skip", path)),
        paths=tuple(_from_folder(text, path.parent) for text in _strings(values, "paths", path)),
        allow_unknown=allow_unknown,
    )


def _from_folder(path: str, folder: Path) -> str:
    """A relative path starts at the config's folder. From there, it stays as it was typed."""
    expanded = os.path.expanduser(path.strip())
    if "://" in path or os.path.isabs(expanded) or os.path.samefile(folder, os.curdir):
        return path
    return os.path.relpath(folder / expanded)


def _target_from_folder(target: str, folder: Path) -> str:
    if not target.lower().startswith("env:"):
        return target
    return target[:4] + _from_folder(target[4:], folder)


def _child(table: object, name: str) -> Any:
    items = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in items if key.lower() == name), None)


def _strings(values: dict[str, Any], key: str, path: Path) -> list[str]:
    value = values.get(key, [])
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ConfigError(f"`{key}` in {path} must be a list of strings", f'write {key} = ["..."]')
    return items
