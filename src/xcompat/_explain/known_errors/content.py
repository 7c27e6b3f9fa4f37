"""Errors from a loader that opens the file, but cannot rebuild something in it."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import STATE_DICT, WEIGHTS, KnownError
from xcompat.advice.remedies import CHECK, CONVERT
from xcompat.reason_codes import ReasonCode

_NAME = r"'([\w.<>]{1,200})'"
_MISSING = rf"(?:can't get attribute|no attribute) {_NAME} on <module "
_OR_NEWER = f"{CONVERT}; what it cannot rewrite needs a reader that has it"
_OTHER_VERSION = (
    "install the version that the writer had. If the class has only moved, "
    "xcompat convert FILE portable.pt --targets env:PATH renames it, as does --rename OLD=NEW; "
    "--weights keeps only a model's state dict"
)

KNOWN_ERRORS = (
    KnownError(
        ReasonCode.MAIN_CLASS,
        rf"{_MISSING}'__(?:mp_)?main__'",
        "{0} was defined in the script that saved the file, and the script that loads it has no such name.",
        f"import or define {{0}} in the loading script; better, {STATE_DICT}",
    ),
    KnownError(
        ReasonCode.MISSING_GLOBAL,
        r"no module named '(numpy\._core[\w.]{0,100})'",
        "numpy 2 wrote a value in the file, and the reader's numpy has no {0}.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.MISSING_GLOBAL,
        rf"{_MISSING}'((?:torch|numpy|pathlib|collections|builtins)(?:\.[\w.]{{1,100}})?)'",
        "The file names {1}.{0}, which the reader's version of that library lacks.",
        _OR_NEWER,
    ),
    KnownError(
        ReasonCode.MISSING_GLOBAL,
        r"no module named '((?:torch|numpy|pathlib)\.[\w.]{1,100})'",
        "The file names the module {0}, which the reader's version of that library lacks.",
        _OR_NEWER,
    ),
    KnownError(
        ReasonCode.MISSING_GLOBAL,
        r"module '(torch[\w.]{0,100})' has no attribute '(\w{1,100})'",
        "The reader's {0} has no {1}: it came with another version.",
        _OR_NEWER,
    ),
    KnownError(
        ReasonCode.UNKNOWN_GLOBAL,
        rf"{_MISSING}{_NAME}",
        "The file names {1}.{0}, and the reader's {1} has no such name.",
        _OTHER_VERSION,
    ),
    KnownError(
        ReasonCode.UNKNOWN_GLOBAL,
        r"module '(\w{1,100}\.[\w.]{1,200})' has no attribute '(\w{1,100})'",
        "If loading raised this, the file names {0}.{1}, which the reader's version of that library lacks.",
        _OTHER_VERSION,
    ),
    KnownError(
        ReasonCode.UNKNOWN_GLOBAL,
        r"no module named '((\w{1,100})\.[\w.]{1,200})'",
        "The reader has {1}, but not its module {0}. If loading raised this, another version of {1} wrote "
        "the file.",
        _OTHER_VERSION,
    ),
    KnownError(
        ReasonCode.COMPILED_CLASS,
        r"node array from the pickle has an incompatible dtype|incompatible checksums \(0x|"
        r"trying to unpickle estimator",
        "The file holds an object of a compiled class, whose layout differs in the reader's version of its "
        "library.",
        "install the version that the writer had, which `xcompat check FILE --targets env:PATH` names if the "
        "file records it",
    ),
    KnownError(
        ReasonCode.UNKNOWN_GLOBAL,
        rf"no module named {_NAME}",
        "If loading raised this, the file holds an object from the module {0}, which the reader cannot "
        "import.",
        f"install it or put it on sys.path, or {STATE_DICT}",
    ),
    KnownError(
        ReasonCode.CHANGED_ARGUMENTS,
        r"(_rebuild_\w{1,60})\(\) (?:takes|missing|got an unexpected)",
        "The writer's torch passes other arguments to {0} than the reader's takes.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.CHANGED_ARGUMENTS,
        r"(?:too many|not enough) values to unpack",
        "If torch.load raised this, the writer's torch stores a sparse tensor or an object's state with "
        "other fields than the reader's expects.",
        CONVERT,
        only_in_torch=True,
    ),
    KnownError(
        ReasonCode.MISSING_DTYPE,
        r"untypedstorage' (?:object )?has no attribute 'dtype'",
        "The file is in the legacy container and holds a dtype, such as uint16 or float8, that torch writes "
        "there and cannot read back.",
        f"{CONVERT}; a reader that lacks the dtype needs the tensor saved in another",
    ),
    KnownError(
        ReasonCode.READ_BEFORE_FILL,
        r"size is inconsistent with indices|found negative index|(?:crow|col|ccol|row)_indices(?:\[| <|\.)",
        "A sparse tensor's indices are checked while it is rebuilt. In a legacy file they have not been "
        "read by then, so the load depends on what was in memory; between byte orders they are swapped.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.UNSUPPORTED_TENSOR,
        r"(?:keyerror: '|rebuilding sparse tensor for layout )(torch\.sparse_\w{3})",
        "The file holds a tensor of the layout {0}, which this torch does not rebuild.",
        f"save tensor.to_dense() or tensor.to_sparse_coo() in its place; or try {CONVERT}",
    ),
    KnownError(
        ReasonCode.MISSING_GLOBAL,
        r"tried to deserialize class ([\w.]{1,200}) which is not known to the runtime",
        "The file holds an object of the C++ class {0}, which this torch build does not register.",
        "import the library that registers it; for a quantized module, save the float model",
    ),
    KnownError(
        ReasonCode.QUANTIZATION_ENGINE,
        r"didn't find engine for operation|noqengine|unknown qengine|"
        r"quantized engine \w{1,20} is not supported",
        "The file holds a quantized module, and this torch build has no quantization engine.",
        "save the float model, or load it on a build whose torch.backends.quantized.supported_engines has "
        "one",
    ),
    KnownError(
        ReasonCode.DILL_BYTECODE,
        r"code(?:\(\))? (?:takes|expected|argument)|unknown opcode|bad marshal data|systemerror: no locals|"
        r"an integer is required \(got type bytes\)",
        "dill or cloudpickle stored a function as bytecode, which only the writer's Python version can run.",
        f"define the function in a module that the reader can import, or {STATE_DICT}; "
        f"to take the weights out of this file: {WEIGHTS}",
    ),
    KnownError(
        ReasonCode.NUMPY_STATE,
        r"is not a known bitgenerator|__\w{1,20}_ctor\(\) takes",
        "The writer's numpy pickles a random generator in a form that the reader's does not rebuild.",
        f"{CONVERT}, or save generator.bit_generator.state, a plain dict, in place of the generator",
    ),
    KnownError(
        ReasonCode.RNG_STATE,
        r"rng state must be a torch\.bytetensor",
        "The generator's state is no longer a byte tensor on the CPU. Usually map_location moved it.",
        "call .cpu() on the state before you set it, or load with map_location='cpu'",
    ),
    KnownError(
        ReasonCode.RNG_STATE,
        r"rng state is wrong size|invalid (?:mt19937|rng) state|expected either a cpugeneratorimplstate",
        "The saved random generator state has another layout or byte order than the reader's generator.",
        f"{CONVERT}, or store the seed and start the generator again; to see the cause: {CHECK}",
    ),
)
