"""Looks up what one way of calling `torch.save` does to each payload, from some writers to some targets."""

from __future__ import annotations

from typing import Iterable, Iterator, Mapping, NamedTuple, Sequence

from xcompat.advice.recommendation import Loss
from xcompat.evidence.basis import Basis
from xcompat.evidence.inference import Predictor
from xcompat.evidence.model import Evidence
from xcompat.evidence.schema import FAILURES, Outcome, Payload, Result, Row

_OTHER_CONTAINER = {"zip": "legacy", "legacy": "zip"}
_NO_MISS = (Outcome.OK, Outcome.UNWRITABLE)


class Miss(NamedTuple):
    writer: str
    payload: str
    setting: str
    target: str
    result: Result


class Trial:
    def __init__(
        self, evidence: Evidence, writers: Mapping[str, Basis], targets: Mapping[str, Basis]
    ) -> None:
        self._evidence = evidence
        self._writers = writers
        self._targets = targets
        self._predictors = {name: Predictor(basis, evidence) for name, basis in targets.items()}

    def misses(self, containers: Mapping[str, str], payloads: Iterable[Payload]) -> Iterator[Miss]:
        """Each cell that is not known to work, when each writer uses its container in `containers`."""
        for payload in payloads:
            settings = {container: self._setting(payload, container) for container in _OTHER_CONTAINER}
            # Content that a writer cannot make is no loss, unless every checkpoint has it.
            fine = _NO_MISS[:1] if payload.essential else _NO_MISS
            for name, writer in self._writers.items():
                setting = settings[containers[name]]
                for target, predictor in self._predictors.items() if setting else ():
                    result = predictor.result_from(writer, payload.name, setting)
                    if result.outcome not in fine:
                        yield Miss(name, payload.name, setting, target, result)

    def losses(self, misses: Iterable[Miss]) -> list[Loss]:
        """The misses of each payload and outcome together, the most harmful first."""
        groups: dict[tuple[str, Outcome, bool], list[Miss]] = {}
        for miss in misses:
            groups.setdefault((miss.payload, miss.result.outcome, self._needs_trust(miss)), []).append(miss)
        losses = [self._loss(group, needs_trust) for (_, _, needs_trust), group in groups.items()]
        order = (*FAILURES, Outcome.UNWRITABLE, Outcome.UNMEASURED)
        return sorted(losses, key=lambda loss: (not loss.by_setting, order.index(loss.outcome)))

    def _loss(self, group: Sequence[Miss], needs_trust: bool) -> Loss:
        # The newest writer's is the case that most people will meet.
        example = max(group, key=lambda miss: self._writers[miss.writer].target.version)
        return Loss(
            self._evidence.payloads[example.payload],
            example.setting,
            *example.result,
            targets=tuple(dict.fromkeys(miss.target for miss in group)),
            writers=tuple(dict.fromkeys(miss.writer for miss in group)),
            by_setting=example.result.outcome.fails and self._is_by_setting(example),
            needs_trust=needs_trust,
        )

    def _setting(self, payload: Payload, container: str) -> str:
        """The setting that saves `payload` in this container. TorchScript has a container of its own."""
        suitable = (container, "torchscript")
        return next(
            (name for name in payload.settings if self._evidence.settings[name].container in suitable), ""
        )

    def _needs_trust(self, miss: Miss) -> bool:
        basis = self._targets[miss.target]
        if basis.target.trusted or not basis.versions[-1].weights_only:
            return False
        trusting = Predictor(basis._replace(target=basis.target._replace(trusted=True)), self._evidence)
        return (
            trusting.result_from(self._writers[miss.writer], miss.payload, miss.setting).outcome is Outcome.OK
        )

    def _is_by_setting(self, miss: Miss) -> bool:
        """Whether the other container works where this one does not: on the target, or on the writer itself."""
        container = _OTHER_CONTAINER.get(self._evidence.settings[miss.setting].container)
        other = container and self._setting(self._evidence.payloads[miss.payload], container)
        if not other:
            return False
        writer = self._writers[miss.writer]
        if self._predictors[miss.target].result_from(writer, miss.payload, other).outcome is Outcome.OK:
            return True
        build = writer.versions[-1]
        chosen, avoided = (
            self._evidence.result(Row(build.name, miss.payload, setting), build.readers[-1]).outcome
            for setting in (miss.setting, other)
        )
        return chosen.fails and avoided is Outcome.OK
