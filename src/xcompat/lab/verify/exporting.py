"""Turns TorchScript into an exported program, in a real build. That runs the file, so it is only on request.

The program is kept only if every target's own build gives the module's outputs with it.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from xcompat._convert.convert import convert
from xcompat._convert.output import write_planned_file
from xcompat._convert.plan.goal import Goal
from xcompat._convert.results import Change, Conversion, Refused, list_reasons
from xcompat._util.permissions import mode_for
from xcompat._util.text import inline
from xcompat.engine.findings import Answer, Severity
from xcompat.engine.readers import readers_of
from xcompat.errors import EnvironmentUnavailable, UsageError
from xcompat.evidence.schema import Outcome
from xcompat.formats.checksums import verify
from xcompat.formats.model.dtypes import STORAGE_NAMES
from xcompat.formats.reader import open_checkpoint
from xcompat.formats.writer import planned_copy
from xcompat.lab.environments import Environment, announce_builds, load_catalog
from xcompat.lab.verify.loading import find_opener
from xcompat.lab.verify.remote_file import RemoteFile
from xcompat.profiles.sections import EXPORT, TORCHSCRIPT
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.rules.common import measured_cells
from xcompat.settings import Settings
from xcompat.targets.names import Target, this_platform

_WEIGHTS_INSTEAD = "take its state dict out with --weights, and build the model in Python"
_SPELLING = "write --example once for each input, as in 1x3x224x224 or 1x128:int64, or name a file of inputs"
_SHAPE = r"((?:[0-9]{1,9}(?:[x,][0-9]{1,9}){0,15})?)(?::(?:torch\.)?(\w+))?"
_DTYPES = [name for name in STORAGE_NAMES if not name.startswith("q")]
_MOST_ITEMS = 1 << 28
# The converter's success was measured with this version. Builds before the second are not used.
_BEST_KNOWN, _OLDEST = (2, 13), (2, 6)
_KEEPS_FORWARD = "it becomes an exported program of its forward method"


def parse_examples(examples: Sequence[str]) -> tuple[list[tuple[list[int], str]], str | None]:
    """Return the shape and dtype of each input, or else the path of a file that holds the inputs."""
    if len(examples) == 1 and os.path.isfile(examples[0]):
        return [], examples[0]
    specs = []
    for text in examples:
        match = re.fullmatch(_SHAPE, "".join(text.lower().split()))
        if not match or not any(match.groups()):
            raise UsageError(inline(f"--example {text} is neither a shape nor a file"), _SPELLING)
        shape, dtype = [int(size) for size in re.findall("[0-9]+", match[1])], match[2] or "float32"
        if dtype not in _DTYPES:
            raise UsageError(f"--example does not know the dtype {dtype}", f"use one of {', '.join(_DTYPES)}")
        if math.prod(shape) > _MOST_ITEMS:
            raise UsageError(
                f"--example {text} has more than {_MOST_ITEMS:,} values", "use a smaller example"
            )
        specs.append((shape, dtype))
    return specs, None


class Exporter(contextlib.ExitStack):
    """Converts files for one set of targets. Each build starts once, and stops when this is closed."""

    def __init__(self, settings: Settings, allow_loss: bool, tell: Callable[[str], None]) -> None:
        super().__init__()
        self._settings, self._allow_loss, self._tell = settings, allow_loss, tell
        self._catalog = load_catalog(settings.config)
        self._remotes: dict[str, RemoteFile] = {}
        self._work = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="xcompat-")))

    def convert(
        self, source: str, destination: str, examples: Sequence[str], dry_run: bool = False
    ) -> Conversion:
        """Write the exported program of the TorchScript file `source`. Raises `Refused` if none works."""
        specs, inputs = parse_examples(examples)
        _require_torchscript(source, destination, inputs)
        converter = self._converter()
        targets = self._settings.targets or (converter.target,)
        places = {target: self._place_of(target) for target in targets}
        repairs = self._make_loadable(source, converter)
        announce_builds(item for item in {converter, *places.values()} if isinstance(item, Environment))

        self._tell(f"converting in {converter.name}. This runs the file, there and on each target")
        members = {"module": self._work / "module", **({"inputs": Path(inputs)} if inputs else {})}
        report = self._ask(converter.name, converter, "export", members, examples=specs)
        if "refusal" in report:
            cause = inline(f"{source} cannot be exported: {report['refusal']}")
            raise (
                UsageError(cause, _SPELLING)
                if report["is_example_wrong"]
                else Refused(cause, _WEIGHTS_INSTEAD)
            )
        replays = {target: self._replay(source, target, place) for target, place in places.items()}

        with open_checkpoint(self._work / "program", other_loaders=True) as program:
            evaluations = Goal.of(self._settings)._replace(targets=tuple(targets)).judge(program)
            verdicts = {
                str(target): Verdict.of(evaluations[target]).adding(_verified(target, replays[target]))
                for target in targets
            }
            _require_no_failure(source, verdicts)
            if not dry_run:
                mode = mode_for([source], os.path.dirname(destination))
                write_planned_file(planned_copy(program), destination, mode=mode)
            changes = (*repairs, Change(ReasonCode.EXPORTED, f"{_KEEPS_FORWARD}, made by {converter.name}"))
            notes = _notes(report, list(replays.values()))
            return Conversion(False, program.format.name, None, program.size, verdicts, changes, notes=notes)

    def _converter(self) -> Environment:
        """Choose a build with both TorchScript and export, whose programs the targets were seen to read."""
        evidence = self._settings.evidence
        readers = [
            reader for target in self._settings.targets for reader in readers_of(target, evidence).versions
        ]

        def is_capable(build: Environment) -> bool:
            script, export = (evidence.profile(build.name, section) for section in (TORCHSCRIPT, EXPORT))
            if not (script and export and export["present"]) or "load" in script.get("absent", ()):
                return False
            cells = [
                measured_cells.results(reader, [build.name], "exported_constants", "pt2")
                for reader in readers
            ]
            return all(cell and cell[0].outcome is Outcome.OK for cell in cells) and not build.obstacle()

        builds = [
            build
            for build in self._catalog.values()
            if build.target.platform == this_platform()
            and build.target.version >= _OLDEST
            and is_capable(build)
        ]
        if not builds:
            names = ", ".join(map(str, self._settings.targets)) or "this machine"
            cause = f"no build here loads TorchScript and writes programs that load on {names}"
            raise Refused(inline(cause), f"name targets from torch 2.6 on; or {_WEIGHTS_INSTEAD}")
        return min(
            builds, key=lambda item: (not item.is_built(), abs(item.target.version[1] - _BEST_KNOWN[1]))
        )

    def _place_of(self, target: Target) -> Any:
        place = find_opener(target, self._catalog)
        if isinstance(place, str):
            cause = inline(f"the program cannot be tried on {target}: {place}")
            raise EnvironmentUnavailable(cause, "name a target that runs here, such as env:PATH of a venv")
        return place

    def _make_loadable(self, source: str, converter: Environment) -> tuple[Change, ...]:
        """Write the module so that the converter's build loads it, and return the repairs."""
        settings = self._settings
        try:
            return convert(
                source,
                self._work / "module",
                converter.name,
                allow_loss=self._allow_loss,
                evidence=settings.evidence,
                provides=settings.provides,
                byteorder=settings.byteorder,
                config=settings.config.path,
            ).changes
        except Refused as error:
            lines = list_reasons(error.verdicts, Severity.FAILS)
            if not lines:
                raise
            cause = "\n".join(
                map(inline, [f"{source} does not load in {converter.name}, which converts it", *lines])
            )
            raise Refused(cause, _WEIGHTS_INSTEAD) from None

    def _replay(self, source: str, target: Target, place: Any) -> dict[str, Any]:
        name = place.name if isinstance(place, Environment) else str(target)
        report = self._ask(name, place, "replay", {part: self._work / part for part in ("program", "trials")})
        if "refusal" in report:
            raise Refused(
                inline(f"{source} was exported, but on {target} {report['refusal']}"), _WEIGHTS_INSTEAD
            )
        return report

    def _ask(
        self, name: str, place: Any, action: str, members: dict[str, Path], **details: Any
    ) -> dict[str, Any]:
        """Run `action` on files in a build. Unpack the files that come back, and return its report."""
        if name not in self._remotes:
            remote = RemoteFile.in_build(place) if isinstance(place, Environment) else RemoteFile(place)
            self._remotes[name] = self.enter_context(contextlib.closing(remote))
        remote, bundle = self._remotes[name], self._work / "bundle"
        with zipfile.ZipFile(bundle, "w", strict_timestamps=False) as archive:
            for member, path in members.items():
                archive.write(path, member)
        remote.send(str(bundle))
        error = remote.ask(action, **details)
        if error:
            raise Refused(inline(f"{name} failed on it: {error}"), _WEIGHTS_INSTEAD)
        with open(bundle, "wb") as stream:
            remote.fetch(stream)
        with zipfile.ZipFile(bundle) as archive:
            for member in {"program", "trials"}.intersection(archive.namelist()):
                archive.extract(member, self._work)
            report: dict[str, Any] = json.loads(archive.read("report"))
        return report


def _require_torchscript(source: str, destination: str, inputs: str | None) -> None:
    if not destination.endswith(".pt2"):
        raise UsageError("--example makes an exported program", "give the output the suffix .pt2")
    if os.path.isdir(destination) or not os.path.isdir(os.path.dirname(destination) or os.curdir):
        raise UsageError(
            inline(f"cannot write the file {destination}"), "name a file in a folder that exists"
        )
    for path in (source, inputs):
        if (
            path
            and os.path.exists(path)
            and os.path.exists(destination)
            and os.path.samefile(path, destination)
        ):
            raise UsageError(inline(f"the output would replace its input {path}"), "write it to another name")
    with open_checkpoint(source, other_loaders=True) as checkpoint:
        if not checkpoint.format.is_scripted:
            cause = f"--example converts TorchScript, and this file is for {checkpoint.format.loader}"
            raise UsageError(cause, "load the model in Python, and export it with torch.export.export")
        verify(checkpoint)


def _verified(target: Target, replay: dict[str, Any]) -> Reason:
    message = f"{target} gave the module's outputs in {replay['trials']} trials"
    return Reason(ReasonCode.VERIFIED, message, severity=Severity.NOTE)


def _require_no_failure(source: str, verdicts: dict[str, Verdict]) -> None:
    """Never write what `check` would fail."""
    if any(verdict.verdict is Answer.FAILS for verdict in verdicts.values()):
        lines = [f"the program of {source} fails its check", *list_reasons(verdicts, Severity.FAILS)]
        error = Refused("\n".join(map(inline, lines)), _WEIGHTS_INSTEAD)
        error.verdicts = verdicts
        raise error


def _notes(report: dict[str, Any], replays: list[dict[str, Any]]) -> tuple[str, ...]:
    refused = dict.fromkeys(shapes for replay in replays for shapes in replay["refused"])
    taken = [shapes for shapes in replays[0]["taken"] if shapes not in refused]
    notes = [f"it gave the module's outputs on each target, for {', '.join(taken)}"]
    if refused:
        notes.append(f"unlike the module, it refuses {', '.join(refused)}")
    if report["was_training"]:
        notes.append("the module was saved in training mode, and was converted and compared in eval mode")
    if report["has_fixed_arguments"]:
        notes.append("the arguments that are not tensors must keep the example's values")
    if report["methods"]:
        notes.append(f"the other methods are left out: {', '.join(report['methods'])}")
    return tuple(notes)
