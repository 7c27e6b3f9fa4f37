"""Reads from the Hugging Face Hub, object stores and whatever else fsspec has a file system for."""

from __future__ import annotations

import posixpath
import queue
import threading
from typing import Any, Callable, TypeVar

import fsspec

from xcompat.formats.io import pins
from xcompat.formats.io.remote import asking
from xcompat.formats.io.remote.asking import Entry, Stalled

Answer = TypeVar("Answer")

_MARKS = (
    "ETag",
    "etag",
    "generation",
    "xet_hash",
    "mtime",
    "LastModified",
    "last_modified",
    "modify",
    "created",
)
"""The names under which the back ends give a file's version or its time."""
_LISTING_BYTES = 2 << 20
"""A listing gets as long as a read of this many bytes."""


class StorePath:
    """A URL such as `s3://bucket/key`. A repository of the Hub stays at the commit of its first use."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._system, self._path = _in_time(lambda: fsspec.core.url_to_fs(url))
        self._is_fixed = self._is_absent = False
        if url.startswith("hf://"):
            # The shared instance would remember which repositories were absent, and what they held.
            self._system = pins.remembered("hub", lambda: fsspec.filesystem("hf", skip_instance_cache=True))
            try:
                self._pin_commit()
            except FileNotFoundError:
                self._is_absent = True

    def entry(self) -> Entry | None:
        if self._is_absent:
            return None
        try:
            return _entry(_in_time(lambda: self._fresh().info(self._path)))
        except FileNotFoundError:
            return None

    def listing(self) -> dict[str, Entry | None] | None:
        items = _in_time(lambda: self._fresh().ls(self._path, detail=True), _LISTING_BYTES)
        named = {item["name"].rstrip("/"): item for item in items}
        named.pop(self._path.rstrip("/"), None)
        return {posixpath.basename(name): _entry(item) for name, item in named.items()}

    def read(self, start: int, length: int, pinned: Entry) -> bytes:
        # The Hub's file system would fetch several megabytes ahead, and then drop them.
        options = {"cache_type": "none"} if self._is_fixed else {}
        try:
            data = _in_time(
                lambda: self._system.cat_file(self._path, start=start, end=start + length, **options), length
            )
        except FileNotFoundError:
            data = None
        present = pinned if self._is_fixed else self.entry()
        if data is None or present is None or pinned.differs_from(present):
            raise pins.changed(self._url)
        return bytes(data)

    def _fresh(self) -> Any:
        if not self._is_fixed:
            self._system.invalidate_cache(self._path)
            self._system.invalidate_cache(posixpath.dirname(self._path))
        return self._system

    def _pin_commit(self) -> None:
        from huggingface_hub import HfApi

        place = _in_time(lambda: self._system.resolve_path(self._path))
        if not hasattr(place, "repo_id"):
            return  # A bucket has no commits.
        api = HfApi(endpoint=self._system.endpoint, token=self._system.token)

        def newest() -> Any:
            return api.repo_info(place.repo_id, revision=place.revision, repo_type=place.repo_type).sha

        commit = pins.remembered(
            ("commit", place.repo_type, place.repo_id, place.revision), lambda: _in_time(newest)
        )
        prefix = "" if place.repo_type == "model" else f"{place.repo_type}s/"
        self._path = f"{prefix}{place.repo_id}@{commit}/{place.path_in_repo}".rstrip("/")
        self._is_fixed = True


def _entry(info: dict[str, Any]) -> Entry:
    kind = "directory" if info["type"] == "directory" else "file"
    return Entry(kind, info.get("size"), {name: info[name] for name in _MARKS if info.get(name)})


def _in_time(call: Callable[[], Answer], length: int = 0) -> Answer:
    """Run a request in a thread that can be left behind, since not every back end has a time limit."""
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def run() -> None:
        try:
            outcomes.put((call(), None))
        except Exception as error:
            outcomes.put((None, error))

    threading.Thread(target=run, daemon=True).start()
    try:
        answer, error = outcomes.get(timeout=asking.seconds_for(length))
    except queue.Empty:
        raise Stalled from None
    if error is not None:
        raise error
    return answer  # type: ignore[no-any-return]
