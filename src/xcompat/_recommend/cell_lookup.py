"""Looks up what one way of calling `torch.save` does to each payload, from some writers to some targets."""

from __future__ import annotations

import functools
from typing import Iterable, Iterator, Mapping, NamedTuple, Sequence

from xcompat._recommend.recommendation import Loss
from xcompat.advice.cells import SAVE_SETTING, Adviser, Fix
from xcompat.evidence.basis import Basis
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Payload, Result

_OTHER_CONTAINER = {"zip": "legacy", "legacy": "zip"}


class Miss(NamedTuple):
    """A cell that is not known to work."""

    writer: str
    payload: str
    setting: str
    target: str
    """Empty if the reader is the writer itself."""
    result: Result


class CellLookup:
    """Finds the cells that do not work between a set of writers and a set of targets."""

    def __init__(
        self, evidence: Evidence, writers: Mapping[str, Basis], targets: Mapping[str, Basis]
    ) -> None:
        self._evidence = evidence
        self._writers = writers
        self._advisers = {name: Adviser(basis, evidence) for name, basis in targets.items()}
        self._lite_targets = {name for name, basis in targets.items() if basis.target.lite}
        self._passing = {
            (name, target): adviser.predictor.passing(writer)
            for name, writer in writers.items()
            for target, adviser in self._advisers.items()
        }

    def misses(self, containers: Mapping[str, str], payloads: Iterable[Payload]) -> Iterator[Miss]:
        """Yield each cell that is not known to work when each writer uses its container in `containers`."""
        for payload in payloads:
            # A payload that the writer cannot write is not a loss, unless the payload is essential.
            fine = (Outcome.OK,) if payload.essential else (Outcome.OK, Outcome.UNWRITABLE)
            for name, writer in self._writers.items():
                setting = setting_for(self._evidence, payload.name, containers[name])
                if not setting:
                    continue
                is_lite = self._evidence.settings[setting].is_lite
                for target, adviser in self._advisers.items():
                    # Lite files are for lite targets, and other files are for the other targets.
                    is_reader = is_lite == (target in self._lite_targets)
                    if is_reader and (payload.name, setting) not in self._passing[name, target]:
                        result = adviser.result(writer, payload.name, setting)
                        if result.outcome not in fine:
                            yield Miss(name, payload.name, setting, target, result)

    def safe(self, containers: Mapping[str, str], misses: Iterable[Miss]) -> tuple[Payload, ...]:
        """Return the payloads that have no miss, and that some writer can write."""
        missed = {miss.payload for miss in misses}

        def is_read(payload: str, writer: str) -> bool:
            setting = setting_for(self._evidence, payload, containers[writer])
            return any(
                (payload, setting) in self._passing[writer, target]
                or adviser.works(self._writers[writer], payload, Fix(setting))
                for target, adviser in self._advisers.items()
            )

        payloads = (item for item in self._evidence.payloads.values() if item.name not in missed)
        return tuple(item for item in payloads if any(is_read(item.name, name) for name in self._writers))

    def unreadable_by_writer(self, containers: Mapping[str, str]) -> Iterator[Miss]:
        """Yield each file that its own writer cannot read back, although the other container works."""
        for name, writer in self._writers.items():
            build = writer.versions[-1]
            if len(build.containers) < 2:
                continue
            line = self._evidence.line(build.name, build.readers[-1])
            for payload in self._evidence.payloads:
                setting = setting_for(self._evidence, payload, containers[name])
                other = setting_for(self._evidence, payload, _OTHER_CONTAINER[containers[name]])
                result, avoided = line.get((payload, setting)), line.get((payload, other))
                if result and result.outcome.fails and avoided and avoided.outcome is Outcome.OK:
                    yield Miss(name, payload, setting, "", result)

    def losses(self, misses: Iterable[Miss]) -> list[Loss]:
        """Group the misses by payload and outcome, the most harmful first."""
        groups: dict[tuple[str, Outcome, bool, bool, bool], list[Miss]] = {}
        for miss in misses:
            by_setting = not miss.target or self._has_better_container(miss)
            needs_trust = bool(miss.target) and self._needs_trust(miss)
            key = (miss.payload, miss.result.outcome, not miss.target, by_setting, needs_trust)
            groups.setdefault(key, []).append(miss)
        losses = [self._loss(group, *key[3:]) for key, group in groups.items()]
        order = (*FAILURES, Outcome.UNWRITABLE, Outcome.UNMEASURED)
        return sorted(losses, key=lambda loss: (not loss.by_setting, order.index(loss.outcome)))

    def _loss(self, group: Sequence[Miss], by_setting: bool, needs_trust: bool) -> Loss:
        # Use the newest writer as the example, since most people will meet that case.
        example = max(group, key=lambda miss: self._writers[miss.writer].target.version)
        return Loss(
            self._evidence.payloads[example.payload],
            example.setting,
            *example.result,
            targets=tuple(dict.fromkeys(miss.target for miss in group if miss.target)),
            writers=tuple(dict.fromkeys(miss.writer for miss in group)),
            by_setting=by_setting,
            needs_trust=needs_trust,
            fixed_by_save=self._is_fixed_by_save(group),
        )

    def _needs_trust(self, miss: Miss) -> bool:
        return self._works(miss, Fix(miss.setting, needs_trust=True))

    def _has_better_container(self, miss: Miss) -> bool:
        container = _OTHER_CONTAINER.get(self._evidence.settings[miss.setting].container)
        if not container or not miss.result.outcome.fails:
            return False
        return self._works(miss, Fix(setting_for(self._evidence, miss.payload, container)))

    def _works(self, miss: Miss, fix: Fix) -> bool:
        return self._advisers[miss.target].works(self._writers[miss.writer], miss.payload, fix)

    def _is_fixed_by_save(self, group: Sequence[Miss]) -> bool:
        """Whether `xcompat.save` works on each target of the misses, and is not known to fail on any target.

        It was measured from only a few writers, so the others do not count.
        """
        payload = group[0].payload
        if SAVE_SETTING not in self._evidence.payloads[payload].settings:
            return False
        working = set()
        for writer in {miss.writer for miss in group}:
            for target, adviser in self._advisers.items():
                outcome = adviser.result(self._writers[writer], payload, SAVE_SETTING).outcome
                if outcome is Outcome.OK:
                    working.add(target)
                elif outcome is not Outcome.UNMEASURED:
                    return False
        return working >= ({miss.target for miss in group if miss.target} or self._advisers.keys())


@functools.lru_cache(maxsize=4096)
def setting_for(evidence: Evidence, payload: str, container: str) -> str:
    """Return the setting that saves `payload` in `container`, or "". TorchScript has its own container."""
    for name in evidence.payloads[payload].settings:
        if evidence.settings[name].container in (container, "torchscript"):
            return name
    return ""
