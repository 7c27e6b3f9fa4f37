"""The best setting of each pair, for each choice of payloads that the page offers."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from xcompat.advice.cells import best_setting
from xcompat.evidence.schema import Outcome
from xcompat.report.table import CellTable


class Stars:
    """Finds the setting that gets the star. The choices are `all`, each family, and each payload."""

    def __init__(self, table: CellTable) -> None:
        self._files = table.files
        self._outcomes = [result.outcome for result in table.results]
        self._places: dict[str, list[int]] = {}
        for place, (payload, _) in enumerate(table.files):
            for choice in (f"family:{table.evidence.payloads[payload].family}", payload):
                self._places.setdefault(choice, []).append(place)
        self.choices = ["all", *self._places]
        self._best = functools.lru_cache(maxsize=None)(self._best_for)

    def of_pair(self, results: Sequence[int], advised: str) -> tuple[str, ...]:
        """Return the best setting, or "", for each of `choices`. `advised` is what `recommend` advises."""
        outcomes = [self._outcomes[number] for number in results]
        own = tuple(
            self._best(choice, advised, *map(outcomes.__getitem__, places))
            for choice, places in self._places.items()
        )
        # For a pair that never met, the advice is inferred, and no row of the panel shows it to work.
        return (advised if advised in own else "", *own)

    def _best_for(self, choice: str, advised: str, *outcomes: Outcome) -> str:
        files = map(self._files.__getitem__, self._places[choice])
        return best_setting(dict(zip(files, outcomes)), advised)
