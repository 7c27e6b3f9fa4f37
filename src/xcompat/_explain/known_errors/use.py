"""Errors that come after a file has loaded: it fails in use, or its values differ."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import STATE_DICT, KnownError
from xcompat.advice.remedies import CHECK, CONVERT
from xcompat.reason_codes import ReasonCode

_DIFFERS = r"where the writer had |: the writer had none"
# An attribute that a built-in type lacks is an ordinary bug, and has nothing to do with a checkpoint.
_NOT_BUILT_IN = r"(?!(?:nonetype|str|int|float|bool|list|tuple|set|bytes|function|module|type|dict)')"

# The matrix's own messages, for cells that failed without an exception.
MATRIX_MESSAGES = (
    KnownError(
        ReasonCode.READ_BEFORE_FILL,
        r"depends on uninitialised memory",
        "A legacy file's tensors are filled after its objects are rebuilt. This one reads a tensor before "
        "that, so it works or fails by luck.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.CHANGED_MEANING,
        rf"in use, .{{0,300}}?(?:{_DIFFERS})",
        "It loads with no error and then computes something else: the reader ignores an option or a piece "
        "of state, or interprets it differently.",
        f"{CONVERT} rewrites what the reader can express, and names what it cannot",
    ),
    KnownError(
        ReasonCode.TENSOR_ATTRIBUTES,
        r": missing where the writer had ",
        "It loads with no error, and an attribute that was set on a tensor or a parameter is gone: the "
        "writer did not save it, or the reader drops it.",
        "save such values in a dict beside the tensor",
    ),
    KnownError(
        ReasonCode.READ_BEFORE_FILL,
        r"(?:scales|zero points): .{0,60}?where the writer had ",
        "A quantized tensor loads with other scales and no error. They are read while it is rebuilt, when a "
        "legacy file has not yet filled them.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.WRONG_VALUES,
        _DIFFERS,
        "It loads with no error and is not what was saved. Either the byte orders differ, or a legacy "
        "file's tensor was read before it was filled, or the writer left something out, such as a conjugate "
        "bit.",
        f"{CONVERT} repairs the first two; for the last, call tensor.resolve_conj() before saving",
    ),
)

KNOWN_ERRORS = (
    KnownError(
        ReasonCode.KEY_PREFIX,
        r"unexpected key\(s\) in state_dict: \"(?:[\w.]{1,200}\.)?(module\.|_orig_mod\.)",
        "The state dict was saved from a wrapped model (DataParallel or torch.compile), so its keys have {0} "
        "in them.",
        "xcompat convert FILE unwrapped.pt --strip-prefix {0}",
    ),
    KnownError(
        ReasonCode.STATE_KEYS,
        r"unexpected key\(s\) in state_dict: \"[\w.]{0,200}parametrizations\.",
        "The state dict has the keys of a parametrization, and this model was built without it. Older "
        "versions of torch have only the earlier weight_norm and spectral_norm, whose keys differ.",
        "call parametrize.remove_parametrizations before saving, or build the model with the parametrization",
    ),
    KnownError(
        ReasonCode.UNUSABLE_STATE,
        r"cannot copy out of meta tensor",
        "The tensor is on the meta device, so it has a shape and no values.",
        "load or initialise the model's weights before saving or moving it",
    ),
    KnownError(
        ReasonCode.UNUSABLE_STATE,
        r"the source state dict is empty, possibly because it was saved from a disabled",
        "The GradScaler was disabled when it was saved, so its state is empty.",
        "load the scaler's state only if it is not empty",
    ),
    KnownError(
        ReasonCode.STATE_DICT_MISMATCH,
        r"(?:missing|unexpected) key\(s\) in state_dict|size mismatch for \S{1,200} copying a param",
        "The file loaded, and its names or shapes are not those of the model that it is loaded into.",
        "build the model as the writer did; xcompat inspect FILE --all lists the names and shapes",
    ),
    KnownError(
        ReasonCode.STATE_DICT_MISMATCH,
        r"'(?:collections\.)?ordereddict' object (?:has no attribute '(?:eval|to|cuda|train)'|"
        r"is not callable)",
        "The file holds a state dict, and it is being used as a model.",
        "build the model, then call model.load_state_dict(torch.load(path))",
    ),
    KnownError(
        ReasonCode.STATE_DICT_MISMATCH,
        r"missing key in checkpoint state_dict: ([\w.]{0,200}\w)",
        "The state that is being loaded into has the key {0}, and the distributed checkpoint does not. The "
        "keys of an optimizer's state also depend on the version of torch.",
        "pass planner=DefaultLoadPlanner(allow_partial_load=True); xcompat inspect FOLDER lists the keys",
    ),
    KnownError(
        ReasonCode.STATE_FORM,
        r"if capturable=false, state_steps should not be cuda tensors",
        "torch 1.12.0 moves the steps of a loaded Adam or AdamW state to the GPU, and then refuses them.",
        "upgrade to 1.12.1, or set capturable=True in each of optimizer.param_groups after loading",
    ),
    KnownError(
        ReasonCode.SCRIPT_DEVICE,
        r"expected all tensors to be on the same device",
        "If a traced model raised this, tracing froze a device into its code. Otherwise a part of the loaded "
        "state, such as an optimizer's, is on another device than the model.",
        "trace it on the device that will run it; or move the model before you make and load its optimizer",
    ),
    KnownError(
        ReasonCode.STATE_FORM,
        r"_annealing_(?:cos|linear)\(\) (?:missing|takes)|keyerror: '_scale_fn_custom'",
        "The state of a OneCycleLR or CyclicLR is in the form of another torch version.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.STATE_KEYS,
        r"keyerror: '(?!base_model\.)([\w.]{1,200}\.weight)'",
        "If load_state_dict of a quantized model raised this, the state dict has lost its _metadata, as "
        "happens when it is copied into a plain dict, so torch looks for {0} of an older layout.",
        "save the object that state_dict() returns, or copy its _metadata attribute to your dict",
        only_in_torch=True,
    ),
    KnownError(
        ReasonCode.MISSING_ATTRIBUTE,
        rf"'{_NOT_BUILT_IN}(\w{{1,100}})' object has no attribute '(\w{{1,100}})'",
        "If this {0} came from a file, it has the attributes of the version that saved it, and the reader's "
        "code also expects {1}.",
        f"for a class of torch, {CONVERT}; for a library's, install the writer's version, or {STATE_DICT}",
    ),
    KnownError(
        ReasonCode.CRASH,
        r"segmentation fault|sig(?:segv|abrt|bus|ill|fpe)\b|core dumped|"
        r"timed out after [0-9.]{1,10} s$|^exited with status",
        "The process died or hung. Known causes while loading: TorchScript from a newer torch, bytecode "
        "that dill stored under another Python, and a legacy file whose tensors are read before they are "
        "filled.",
        f"to see which: {CHECK}",
    ),
)
