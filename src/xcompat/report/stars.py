"""The best setting of each pair, for each choice of payloads that the page offers."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from xcompat.advice.cells import CONVERT_SETTING, SAVE_SETTING, best_setting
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

    def of_pair(self, results: Sequence[int], advised: str) -> tuple[str, tuple[str, ...]]:
        """Return the best setting with torch alone, and the best of all for each of `choices`. "" means none.

        `advised` is what `recommend` advises with torch alone.
        """
        outcomes = [self._outcomes[number] for number in results]
        own = tuple(
            self._best(choice, advised, *map(outcomes.__getitem__, places))
            for choice, places in self._places.items()
        )
        # For a pair that never met, the advice is inferred, and no row of the panel shows it to work.
        files = dict(zip(self._files, outcomes))
        is_shown = any(found is Outcome.OK for (_, setting), found in files.items() if setting == advised)
        alone = advised if is_shown else ""
        # The other settings are tried on a sample or hold other things, so only xcompat's own compete.
        saved = dict.fromkeys(payload for payload, setting in files if setting == (alone or SAVE_SETTING))
        rivals = ((payload, name) for name in (alone, SAVE_SETTING, CONVERT_SETTING) for payload in saved)
        return alone, (best_setting({file: files[file] for file in rivals if file in files}, alone), *own)

    def _best_for(self, choice: str, advised: str, *outcomes: Outcome) -> str:
        files = map(self._files.__getitem__, self._places[choice])
        return best_setting(dict(zip(files, outcomes)), advised)
