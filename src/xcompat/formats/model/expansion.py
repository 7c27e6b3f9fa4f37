"""Bounds the work of visiting shared objects once for each of their uses."""

from __future__ import annotations

from xcompat.formats import damage
from xcompat.formats.model.nodes import Node

FLOOR = 200_000
"""So many values may be visited in any file."""
FACTOR = 50
"""How many times each value may be visited on average, beyond that."""


class Expansion:
    """Counts visits. Thirty lists that each hold the next one twice would take a billion of them."""

    def __init__(self) -> None:
        self._seen: set[Node] = set()
        self._visits, self._allowed = 0, FLOOR

    def enter(self, node: Node, parts: int) -> None:
        """Count a visit to `node` and to its `parts`. Raises `LimitError` once there are too many."""
        if node not in self._seen:
            self._seen.add(node)
            self._allowed += FACTOR * parts
        self._visits += parts
        if self._visits > self._allowed:
            raise damage.past_limit("its shared objects expand to too many values", self._allowed)
