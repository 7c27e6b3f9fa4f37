"""Writes planned files into a folder, all of them or none."""

from __future__ import annotations

import contextlib
import os
from typing import Mapping, NamedTuple

from xcompat._convert.output import Progress, write_planned_file
from xcompat._util.files import sync
from xcompat._util.new_folder import added_to, new_folder
from xcompat.formats.folders import names
from xcompat.formats.io.blobs import Blob, open_source
from xcompat.formats.io.planned_file import PlannedFile


class Entry(NamedTuple):
    """One file to write."""

    content: Blob | str
    """Its bytes, or the path of the file to copy."""
    size: int
    mode: int


def write_shards(
    files: Mapping[str, Blob], name: str, folder: str, mode: int, progress: Progress | None
) -> None:
    """Write weights that are called `name` as one file. `folder` may hold a config, but not them."""
    folder = folder or os.curdir
    # A loader could prefer one of these to the new files.
    rivals = [*files, name, names.index_name(name)]
    if names.role_of(name):
        preferred = names.in_format(name, is_safetensors=True)
        rivals += [preferred, names.index_name(preferred)]
    place = (
        added_to(folder, rivals, last=names.index_name(name)) if os.path.isdir(folder) else new_folder(folder)
    )
    with place as draft:
        write_entries({name: Entry(blob, blob.size, mode) for name, blob in files.items()}, draft, progress)


def write_entries(entries: Mapping[str, Entry], draft: str, progress: Progress | None) -> None:
    """Write each entry at its path within `draft`, a hidden folder whose subfolders exist."""
    total, done = sum(entry.size for entry in entries.values()), 0

    def show(written: int, _: int = 0) -> None:
        if progress and total:
            progress(done + written, total)

    for name, entry in entries.items():
        path = os.path.join(draft, name)
        # Where the file system ignores letter case, this finds two names that it takes for one.
        if os.path.lexists(path):
            raise FileExistsError(0, f"two files would both be called {name}")
        if isinstance(entry.content, PlannedFile):
            write_planned_file(entry.content, path, show, mode=entry.mode)
        else:
            _copy(entry, path, show)
        done += entry.size


def _copy(entry: Entry, path: str, progress: Progress) -> None:
    source, stream = open_source(entry.content)
    with stream or contextlib.nullcontext(), open(
        path, "xb", opener=lambda name, flags: os.open(name, flags, entry.mode)
    ) as copy:
        for chunk in source.chunks():
            copy.write(chunk)
            progress(copy.tell(), source.size)
        copy.flush()
        sync(copy.fileno())
