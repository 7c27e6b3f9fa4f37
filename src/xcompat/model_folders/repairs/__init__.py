"""Rewrites a model folder in memory until the target's libraries see in it what the writer's saw.

`entries` is the table of repairs, and `search` tries them. The other modules hold the edits that entries use.
"""

from xcompat.model_folders.repairs.search import Repair, repair

__all__ = ["Repair", "repair"]
