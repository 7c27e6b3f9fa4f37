"""What can be said of a model folder on a target that names a torch and no libraries."""

from __future__ import annotations

from xcompat.engine.findings import Severity
from xcompat.model_folders.contents import Contents
from xcompat.model_folders.parts import TRANSFORMERS, libraries_of, recorded_versions, version_key
from xcompat.reason_codes import ReasonCode
from xcompat.results import Reason, Verdict
from xcompat.targets.names import Target, dotted

# From each of these releases on, transformers needs this torch. Its wheels say so, under the extra `torch`.
_OLDEST_TORCH = {
    (4, 30): (1, 9),
    (4, 33): (1, 10),
    (4, 37): (1, 11),
    (4, 48): (2, 0),
    (4, 52): (2, 1),
    (4, 56): (2, 2),
    (5, 1): (2, 4),
    (5, 15): (2, 5),
    (5, 20): (2, 6),
}
NAME_AN_ENVIRONMENT = "name the environment that loads it, with --targets env:PATH"


def on_bare_torch(contents: Contents, target: Target, verdict: Verdict) -> Verdict:
    """Add the condition that the target has the libraries which wrote the folder, if it can have them."""
    versions = {name: version_key(text)[:2] for name, text in recorded_versions(contents).items()}
    named = {
        name: f"{name} {'.'.join(map(str, versions[name]))}" if name in versions else f"the writer's {name}"
        for name in libraries_of(contents)
    }
    needs = [torch for since, torch in _OLDEST_TORCH.items() if versions.get(TRANSFORMERS, ()) >= since]
    if needs and target.version < max(needs):
        message = (
            f"{named[TRANSFORMERS]} wrote it, and does not run on a torch older than {dotted(max(needs))}; "
            "an older transformers may not load it, or may compute something else"
        )
        fix = NAME_AN_ENVIRONMENT
        return verdict.adding(Reason(ReasonCode.MISSING_LIBRARY, message, fix, Severity.UNKNOWN, way_out=fix))
    conditions = (f"it has {' and '.join(named.values())}",) if named else ()
    return verdict._replace(assumptions=conditions, conditions=conditions)
