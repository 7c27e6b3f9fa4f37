"""What the TorchScript checks share: the analysis of one archive, and the most common findings."""

from __future__ import annotations

import copy
import functools
from typing import Callable, cast

from xcompat.engine.file_index import FileIndex
from xcompat.engine.findings import Assumption, Finding, Severity
from xcompat.engine.readers import Reader, section_of
from xcompat.evidence.model import Evidence
from xcompat.formats.model.traversal import Place
from xcompat.formats.torchscript.features import needs
from xcompat.formats.torchscript.format import script_of
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.profiles import sections
from xcompat.reason_codes import ReasonCode
from xcompat.rules.torchscript.typecheck.declarations import Declarations
from xcompat.rules.torchscript.typecheck.measured_cases import CaseFinder
from xcompat.rules.torchscript.typecheck.operator_calls import OperatorCalls
from xcompat.rules.torchscript.typecheck.result_tables import table_of
from xcompat.rules.torchscript.typecheck.schemas import CallSite
from xcompat.rules.torchscript.typecheck.type_inference import TypeInference
from xcompat.targets.names import dotted, parse_target
from xcompat.targets.platforms import REFERENCE

EXPORT = "export it again with the target's torch"
TRY = "try it on the target"
Edit = Callable[[], None]


class Analysis:
    """The facts about one archive. Each is computed once, for all the checks and builds that need it."""

    def __init__(self, file: FileIndex) -> None:
        self.file = file
        self.readers = [
            reader
            for reader in file.readers
            if section_of(reader.evidence, reader.environment.name, sections.TORCHSCRIPT)
        ]
        """The builds that a repair must suit. One whose TorchScript is unmeasured stays unknown anyway."""
        self.script = script_of(file.checkpoint)
        if self.script.is_flatbuffer:
            self.script.checkpoint.byteorder = file.byteorder
        self.version = self.script.checkpoint.version or 0
        self.needs = needs(self.script)
        self.declared = Declarations(self.script)
        self.load_findings: dict[Reader, list[Finding | Assumption]] = {}
        self.rewritten_divisions: set[Syntax] = set()
        """Several targets may ask to rewrite the same division, and it must happen only once."""
        self.writers = functools.lru_cache(maxsize=1)(self._possible_writers)
        self.finder = functools.lru_cache(maxsize=1)(self._finder)
        self._inferences: dict[str, TypeInference] = {}
        self._distinct: list[TypeInference] = []

    def _possible_writers(self, evidence: Evidence) -> list[str]:
        """The archive does not name its writer, so list the builds whose archives look most like it."""
        script = self.script
        able = {
            name: profile
            for name, profile in reference_builds(evidence).items()
            if self.version in profile["versions"]
            and all(profile["features"].get(need, True) for need in self.needs)
        }
        if script.is_flatbuffer:
            return [name for name in able if able[name]["features"].get("layout flatbuffer")]
        names = (name for name in script.checkpoint.members if name.startswith("code/") or name == "data.pkl")
        traits = {
            "byteorder": script.checkpoint.byteorder_recorded,
            "buffers": "member __buffers__" in self.needs,
            "header": "source with header" in self.needs,
            "code first": next(names, "") != "data.pkl",
        }
        formats = script.debug_formats
        if formats:
            traits["table"] = "table" in formats
        present = {trait for trait, is_present in traits.items() if is_present}
        alike = [name for name in able if traits.keys() & able[name]["marks"] == present]
        # A backported archive has fewer traits than its writer gave it, and may have gained the header.
        kept = present - {"header"}
        return alike or [name for name in able if kept <= set(able[name]["marks"])] or list(able)

    def _finder(self, evidence: Evidence) -> CaseFinder:
        return CaseFinder(list(filter(None, (table_of(evidence, name) for name in self.writers(evidence)))))

    def nodes(self) -> list[Syntax]:
        """List every node of the archive's code, parents first."""
        return [node for source in self.script.sources.values() for node in source.walk()]

    def type_inference(self, reader: Reader) -> TypeInference:
        """Return the types in the code, as they are with this build's operators."""
        name = reader.environment.name
        if name not in self._inferences:
            others = [profile["operators"] for profile in reference_builds(reader.evidence).values()]
            calls = OperatorCalls(reader.torchscript["operators"], others[::-1], self.finder(reader.evidence))
            # The types depend on the build only through what its operators return, which seldom differs.
            alike = next((item for item in self._distinct[::-1] if calls.repeat(item.calls)), None)
            if alike is None:
                self._distinct.append(TypeInference(self.declared, calls))
            self._inferences[name] = copy.copy(alike or self._distinct[-1])
            self._inferences[name].calls = calls
        return self._inferences[name]

    def call_sites(self, reader: Reader) -> list[CallSite]:
        """List the operator calls in the code, each with the build's schema that takes it, if any."""
        return self.type_inference(reader).calls.sites


def unchecked(message: str, place: Place | str = "", subject: str = "", fix: str = TRY) -> Finding:
    """Make the finding for something that xcompat cannot judge."""
    return Finding(ReasonCode.SCRIPT_UNCHECKED, message, fix, place, Severity.UNKNOWN, subject=subject)


def first_with(reader: Reader, test: Callable[[sections.TorchScript], object]) -> str:
    """Say, for a message, which measured version passes `test`: the next from the target's, or the last."""
    builds = reference_builds(reader.evidence)
    passing = [parse_target(name).version for name, profile in builds.items() if test(profile)]
    if not passing:
        return "no measured version does"
    if passing[-1] < reader.target.version:
        return f"the last measured version that does is {dotted(passing[-1])}"
    first = next(version for version in passing if version >= reader.target.version)
    return f"the first measured version that does is {dotted(first)}"


@functools.lru_cache(maxsize=8)
def reference_builds(evidence: Evidence) -> dict[str, sections.TorchScript]:
    """Give the profiles of the x86 builds that save and load TorchScript, by name and oldest first."""
    names = (name for name in evidence.environments if parse_target(name).platform == REFERENCE)
    profiles = {name: evidence.profile(name, sections.TORCHSCRIPT) for name in names}
    usable = {name: profile for name, profile in profiles.items() if profile and not profile.get("absent")}
    return cast("dict[str, sections.TorchScript]", usable)
