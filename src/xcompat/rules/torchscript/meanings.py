"""Operators that the target has, but computes otherwise than the torch that wrote the archive.

An archive does not name its writer. Its traits narrow that down to some of the measured builds, and what
those compute at the archive's version is what it means.
"""

from __future__ import annotations

import functools
import itertools
from typing import Iterator

from xcompat.evidence.model import Section
from xcompat.formats.torchscript.parsing import parse, parse_expression
from xcompat.formats.torchscript.syntax import Syntax
from xcompat.rules.readers import Reader, Unmeasured
from xcompat.rules.torchscript.dialect import EXPORT
from xcompat.rules.torchscript.elements import DTYPE_CODES, keywords_of
from xcompat.rules.torchscript.study import SECTION, Edit, Obstacle, Study
from xcompat.rules.torchscript.types import FLOATING, INTEGER, NONE, SIZE, Type
from xcompat.rules.torchscript.uses import Use
from xcompat.rules.verdicts import Assumption, Finding, Severity

_RAISES = "!"
_OPERANDS = {"F": "a floating tensor", "I": "an integer tensor", "f": "a float", "i": "an integer"}
_CHOICES = {"int": "i", "float": "f", "Scalar": "fi", "Tensor": "FI", "?": "FI"}
# It is the same on all builds, so it differs only between probes that use other operands.
_WITNESS = "abs(F)"
_MIXED = ("(If)", "(IF)")
_HELPERS = "code/__torch__/___xcompat.py"
# Optimizers drop a multiplication by one, although it changes the dtype.
_FLOATING = "torch.neg(torch.mul({}, -1.))"
# A floating operand makes it true division under every version. The one to convert is chosen so that the
# result keeps its dtype.
_TRUE_DIVISION = f"""op_version_set = 1
def true_divide(a: Tensor, b: Tensor) -> Tensor:
  if torch.is_floating_point(b):
    c = torch.div(a, {_FLOATING.format("b")})
  else:
    c = torch.div({_FLOATING.format("a")}, b)
  return c
"""


def obstacles(study: Study, reader: Reader, version: int) -> Iterator[Obstacle | Assumption]:
    """What `reader` would compute otherwise, if the archive had the container version `version`."""
    profile, writers = reader.section(SECTION), _writers(study, reader)
    changed = {
        name: at for _, build in study.builds(reader.evidence) for name, at in build["changed_in"].items()
    }

    @functools.lru_cache(maxsize=None)
    def compare(case: str) -> tuple[str, frozenset[str]]:
        meant = frozenset(_meaning(writer, case, study.version) for writer in writers) - {"", _RAISES}
        return _meaning(profile, case, version), meant

    for use in study.inference(reader).uses:
        cases = _cases(use, profile)
        if study.script.model is not None and cases and cases[0].endswith(_MIXED):
            message = (
                f"{use.operator} mixes integers and floats, and its writer is older than any measured torch"
            )
            yield Obstacle(Finding("script-meaning", message, EXPORT, use.place, Severity.UNKNOWN))
        gaps = [case for case in cases if compare(case)[1] - {compare(case)[0]}]
        if gaps and (gaps[0] == cases[0] or use.operator in changed):
            found, meant = compare(gaps[0])
            is_certain = gaps == cases and found not in meant
            yield Obstacle(_finding(reader, use, gaps[0], found, meant, is_certain), _edit(study, use, meant))
        elif gaps:
            yield Assumption(
                f"the tensors given to {use.operator} are floating: {reader.label} treats integers otherwise"
            )
        elif not cases and version < changed.get(use.operator, 0) <= study.version and _is_open(use):
            message = f"{use.operator} means something else in an archive of version {version}"
            yield Obstacle(Finding("script-meaning", message, EXPORT, use.place, Severity.UNKNOWN))


def _finding(
    reader: Reader, use: Use, case: str, found: str, meant: frozenset[str], is_certain: bool
) -> Finding:
    operands = " and ".join(_OPERANDS[letter] for letter in case[case.index("(") + 1 : -1])
    dtypes = {result.split()[0] for result in meant}
    if found == _RAISES:
        effect = "raises an error"
    elif found.split()[0] not in dtypes:
        effect = f"gives {found.split()[0]}, not {' or '.join(sorted(dtypes))},"
    else:
        effect = "gives other values for some operands, with no error,"
    doubt = (
        "" if is_certain else "; the archive does not show its writer and its operands well enough to tell"
    )
    message = f"{use.operator} of {operands} {effect} on {reader.label}{doubt}"
    fix = f"say what is meant, with a dtype, a cast or a rounding mode, or {EXPORT}"
    severity = Severity.FAILS if is_certain else Severity.UNKNOWN
    return Finding("script-meaning", message, fix, use.place, severity, subject=case)


def _meaning(profile: Section, case: str, version: int) -> str:
    recorded = profile["meanings"].get(case, "")
    return str(recorded.get(str(version), "") if isinstance(recorded, dict) else recorded)


def _writers(study: Study, reader: Reader) -> list[Section]:
    """The builds that may have written the archive."""
    script = study.script
    traits = {
        "byteorder": script.checkpoint.byteorder_recorded,
        "buffers": "member __buffers__" in study.needs,
        "header": "source with header" in study.needs,
        "code first": _has_code_first(list(script.checkpoint.members)),
    }
    if script.debug_formats:
        traits["table"] = "table" in script.debug_formats
    able = [
        build
        for _, build in study.builds(reader.evidence)
        if study.version in build["versions"]
        and all(build["features"].get(need, True) for need in study.needs)
    ]
    alike = [build for build in able if all((name in build["marks"]) == has for name, has in traits.items())]
    # A backport takes traits away, and may add the header.
    kept = {name for name, has in traits.items() if has and name != "header"}
    writers = alike or [build for build in able if kept <= set(build["marks"])] or able
    own = reader.section(SECTION)["meanings"].get(_WITNESS)
    comparable = [build for build in writers if build["meanings"].get(_WITNESS) == own]
    if writers and not comparable:
        raise Unmeasured(
            f"{reader.environment.name} and the archive's writer were measured by different releases"
        )
    return comparable


def _has_code_first(members: list[str]) -> bool:
    return (
        next((name for name in members if name.startswith("code/") or name == "data.pkl"), "") != "data.pkl"
    )


def _is_open(use: Use) -> bool:
    """Whether the call leaves its tensor's dtype and rounding to the operator."""
    binding, keywords = use.binding or use.elsewhere, keywords_of(use.call)
    is_settled = any(keywords[name].text != "None" for name in ("dtype", "rounding_mode") if name in keywords)
    # The last argument of `stft` says whether the result is complex.
    is_settled |= use.operator == "aten::stft" and len(use.positional) > 7 and use.positional[-1] != NONE
    return not is_settled and (binding is None or binding.result.name in ("Tensor", "?"))


def _cases(use: Use, profile: Section) -> list[str]:
    """The measured cases that this call may be, the likeliest first."""
    name = use.operator.partition("aten::")[2]
    if not name or not use.positional or not _is_open(use):
        return []
    if name == "floor_divide" and use.positional[0].note == SIZE:
        return []
    choices = [choice for choice in map(_choices, use.positional) if choice]
    if name == "where":
        choices = sorted(choices[1:], key=str.islower)
    if choices and choices[0].isupper():
        letters = ["".join(pair) for pair in itertools.product(*choices[:2])]
        if f"{name}({letters[0]})" not in profile["meanings"]:
            letters = list(choices[0])
    else:
        choices = choices or [_choices(_innermost(use.positional[0]))]
        letters = ["f"] if "f" in choices else ["f", "i"] if "fi" in choices else ["i"] * any(choices)
    return [case for case in (f"{name}({letter})" for letter in letters) if case in profile["meanings"]]


def _choices(kind: Type) -> str:
    if kind.name == "Tensor" and kind.note:
        return FLOATING if kind.note == FLOATING else INTEGER
    return _CHOICES.get(kind.name, "")


def _innermost(kind: Type) -> Type:
    return _innermost(kind.arguments[0]) if kind.name == "List" else kind


def _edit(study: Study, use: Use, meant: frozenset[str]) -> Edit | None:
    """Spells out what the writer meant, in a way that does not depend on the version."""
    dtype = next(iter(meant)).split()[0]
    if len(meant) != 1:
        return None
    if use.operator == "aten::div" and dtype.startswith("float") and len(use.call.parts) == 3:
        return functools.partial(_divide_truly, study, use)
    is_factory = not any(kind.name in ("Tensor", "Scalar", "?") for kind in use.positional)
    return functools.partial(_name_dtype, use.call, dtype) if is_factory and dtype in DTYPE_CODES else None


def _divide_truly(study: Study, use: Use) -> None:
    call = use.call
    if call in study.divided:
        return
    study.divided.add(call)
    if use.positional[1].name == "Tensor" and not use.positional[1].note:
        call.parts[0] = parse_expression("__torch__.___xcompat.true_divide")
        study.script.sources[_HELPERS] = parse(_TRUE_DIVISION)
    else:
        floating = parse_expression(_FLOATING.format("a"))
        floating.parts[1].parts[1] = call.parts[1]
        call.parts[1] = floating


def _name_dtype(call: Syntax, dtype: str) -> None:
    call.parts = [part for part in call.parts if not (part.kind == "keyword" and part.text == "dtype")]
    call.parts.append(Syntax("keyword", "dtype", [Syntax("number", str(DTYPE_CODES[dtype]))]))
