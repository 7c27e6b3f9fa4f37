"""Expands the paths and globs that a user names, and lists what lies below a folder."""

from __future__ import annotations

import os
from typing import Iterator, NamedTuple

from xcompat.errors import UsageError
from xcompat.formats.io import paths

# The Hub's cache keeps an empty file in `.no_exist` for each name that the repository lacks.
_NOT_ENTERED = (".git", ".hg", ".svn", "__pycache__", ".no_exist")
_OF_A_VENV = (
    "pyvenv.cfg",
    ".gitignore",
    "cachedir.tag",
    "bin",
    "etc",
    "include",
    "lib",
    "lib64",
    "scripts",
    "share",
)
_DEEPEST_URL = 40


class Tree(NamedTuple):
    """Everything below one folder. Each path starts with that folder, as the user spelled it."""

    top: str
    files: list[str]
    """These include links to files, and broken links."""
    folders: list[str]
    """Each comes after the folder that holds it."""
    aliases: dict[str, str]
    """For each link to a folder that is listed under another path, that path."""
    passed_over: list[str]
    """Version control folders, caches, virtual environments, pipes and devices."""


def expand(text: str) -> list[str]:
    """Return the paths that a user means by a path, a glob or a URL. Raises `UsageError` if there is none."""
    if paths.is_url(text):
        if not paths.exists(text):
            raise UsageError(f"there is nothing at {text}", "check the address, and that you may read it")
        return [text]
    if text and "\0" not in text:
        for path in (text, os.path.expanduser(text)):
            if os.path.exists(path):
                return [path.replace("/", os.sep)]  # On Windows, one file must not get two spellings.
        if any(sign in text for sign in "*?["):
            import glob

            matches = sorted(glob.glob(os.path.expanduser(text), recursive=True))
            if matches:
                return matches
            raise UsageError(f"no file matches {text}", "check the pattern and the working folder")
    raise UsageError(f"there is no file or folder {text!r}", "check the path")


def list_tree(top: str) -> Tree:
    """List a folder. Links are followed, but no folder is entered twice, and its own path is preferred."""
    tree = Tree(top, [], [], {}, [])
    if paths.is_url(top):
        _list_url(tree, top, 0)
        return tree
    entered: dict[tuple[int, int], str] = {}
    pending = [top]
    links: list[str] = []
    while pending or links:
        folder = pending.pop() if pending else links.pop(0)
        inner = list(_enter(tree, folder, entered))
        links += filter(os.path.islink, inner)
        pending += (path for path in reversed(inner) if not os.path.islink(path))
    return tree


def _enter(tree: Tree, folder: str, entered: dict[tuple[int, int], str]) -> Iterator[str]:
    """Add one folder and its files to the tree, and yield the folders in it."""
    try:
        status = os.stat(folder)
    except OSError as error:
        raise UsageError(f"cannot list {folder}: {error.strerror}", "check its permissions") from error
    if (status.st_dev, status.st_ino) in entered:
        tree.aliases[folder] = entered[status.st_dev, status.st_ino]
        return
    names = paths.names_in(folder)
    # A virtual environment can be made in a folder that holds other things too.
    of_a_venv = [name for name in names if name.lower() in _OF_A_VENV] if "pyvenv.cfg" in names else []
    if folder != tree.top:
        if names and of_a_venv == names:
            tree.passed_over.append(folder)
            return
        tree.folders.append(folder)
    entered[status.st_dev, status.st_ino] = folder
    for name in names:
        path = os.path.join(folder, name)
        if name in _NOT_ENTERED or name in of_a_venv:
            tree.passed_over.append(path)
        elif os.path.isfile(path) or not os.path.exists(path):
            tree.files.append(path)
        elif os.path.isdir(path):
            yield path
        else:
            tree.passed_over.append(path)  # Reading a pipe or a device could block for ever.


def _list_url(tree: Tree, folder: str, depth: int) -> None:
    if depth > _DEEPEST_URL:
        cause = f"{tree.top} has folders more than {_DEEPEST_URL} deep, perhaps through a link to itself"
        raise UsageError(cause, "name the files, or a folder further down")
    for name in paths.names_in(folder):
        path = paths.join(folder, name)
        if name in _NOT_ENTERED:
            tree.passed_over.append(path)
        elif paths.is_folder(path):
            tree.folders.append(path)
            _list_url(tree, path, depth + 1)
        else:
            tree.files.append(path)
