"""Defines `Draft`: a copy of a folder that one repair edits."""

from __future__ import annotations

import fnmatch
import json
import posixpath
from typing import Any, Callable, Mapping

from xcompat.model_folders.contents import Contents, Weights
from xcompat.model_folders.problems import Problem


class Draft:
    """The files of the part that has a problem, named from that part's folder."""

    def __init__(self, contents: Contents, problem: Problem) -> None:
        self.problem = problem
        self.target, self.writer = problem.views
        self._contents = contents
        self._prefix = posixpath.join(problem.folder, "")
        self._documents: dict[str, Any] = {}
        self.files: dict[str, bytes] = self._inside(contents.files)
        self.weights: dict[str, Weights] = self._inside(contents.weights)

    def document(self, name: str) -> Any:
        """Return a JSON file to edit in place. One that is absent starts as an empty object."""
        if name not in self._documents:
            self._documents[name] = self._parse(name)
        return self._documents[name]

    def documents(self, pattern: str) -> list[Any]:
        """Return the JSON files whose names match a glob."""
        return [self.document(name) for name in self.files if fnmatch.fnmatchcase(name, pattern)]

    def remove(self, name: str) -> None:
        """Remove a file other than weights, if it is there."""
        self.files.pop(name, None)
        self._documents.pop(name, None)

    def finish(self) -> Contents:
        """Return the edited folder. A file that means what it did keeps its bytes."""
        for name, document in self._documents.items():
            if document != self._parse(name):
                text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
                self.files[name] = text.encode("utf-8", "backslashreplace")
        return self._contents._replace(
            files=self._merged(self._contents.files, self.files),
            weights=self._merged(self._contents.weights, self.weights),
        )

    def _parse(self, name: str) -> Any:
        return json.loads(self.files.get(name, b"{}"))

    def _inside(self, items: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name[len(self._prefix) :]: item for name, item in items.items() if name.startswith(self._prefix)
        }

    def _merged(self, items: Mapping[str, Any], edited: Mapping[str, Any]) -> dict[str, Any]:
        outside = {name: item for name, item in items.items() if not name.startswith(self._prefix)}
        return {**outside, **{self._prefix + name: item for name, item in edited.items()}}


Edit = Callable[[Draft], None]
"""Changes a draft. One that does not apply leaves it alone, or raises to give up its whole entry."""
