"""The stable code of every reason, change and explanation. The docs describe each."""

import enum


class ReasonCode(str, enum.Enum):
    """A member is a string, and equals its value: `ReasonCode.CORRUPT == "corrupt"`."""

    # Files that are not whole checkpoints
    EMPTY = "empty"
    TRUNCATED = "truncated"
    CORRUPT = "corrupt"
    LFS_POINTER = "lfs-pointer"
    WEB_PAGE = "web-page"
    WRAPPED = "wrapped"
    PLAIN_PICKLE = "plain-pickle"
    SAFETENSORS = "safetensors"
    ONNX = "onnx"
    PT2 = "pt2"
    UNRECOGNIZED = "unrecognized"
    PAST_LIMIT = "past-limit"

    # Containers
    ZIP_CONTAINER = "zip-container"
    CONTAINER_VERSION = "container-version"
    ZIP_LAYOUT = "zip-layout"
    LEGACY_CONTAINER = "legacy-container"
    TAR_CONTAINER = "tar-container"
    PICKLE_PROTOCOL = "pickle-protocol"
    PERSISTENT_ID = "persistent-id"
    WEIGHTS_ONLY = "weights-only"

    # Tensors
    BYTE_ORDER = "byte-order"
    SWAPPED_VALUES = "swapped-values"
    RANDOM_STATE = "random-state"
    DEVICE_TAG = "device-tag"
    MISSING_DTYPE = "missing-dtype"
    UNSUPPORTED_TENSOR = "unsupported-tensor"
    TENSOR_ATTRIBUTES = "tensor-attributes"
    CHANGED_ARGUMENTS = "changed-arguments"
    READ_BEFORE_FILL = "read-before-fill"
    KEY_PREFIX = "key-prefix"
    DTENSOR = "dtensor"

    # Names and objects
    MISSING_GLOBAL = "missing-global"
    UNKNOWN_GLOBAL = "unknown-global"
    MAIN_CLASS = "main-class"
    OPAQUE_OBJECT = "opaque-object"
    COMPILED_CLASS = "compiled-class"
    CHANGED_CODE = "changed-code"
    RUNS_CODE = "runs-code"
    PATH_CLASS = "path-class"
    PYTHON2_STRING = "python2-string"
    DILL_BYTECODE = "dill-bytecode"
    QUANTIZATION_ENGINE = "quantization-engine"
    MEASURED_FAILURE = "measured-failure"
    UNMEASURED = "unmeasured"

    # Folders, and options of `check`
    MISSING_FILE = "missing-file"
    SHARD_MISMATCH = "shard-mismatch"
    DISTRIBUTED_FORMAT = "distributed-format"
    SUPERSEDED = "superseded"
    EXCLUDED = "excluded"
    OTHER_FRAMEWORK = "other-framework"
    INFERRED = "inferred"
    VERIFIED = "verified"
    LOAD_FAILED = "load-failed"
    UNVERIFIED = "unverified"

    # Model folders, as their libraries see them
    MISSING_LIBRARY = "missing-library"
    LIBRARY_ERROR = "library-error"
    MISSING_WEIGHTS = "missing-weights"
    UNUSED_WEIGHTS = "unused-weights"
    WEIGHT_SHAPE = "weight-shape"
    OTHER_TOKENS = "other-tokens"
    CHAT_TEMPLATE = "chat-template"
    OTHER_OUTPUTS = "other-outputs"
    NOT_COMPARED = "not-compared"

    # Modules, optimizers and schedulers
    MISSING_ATTRIBUTE = "missing-attribute"
    IGNORED_OPTION = "ignored-option"
    CHANGED_MEANING = "changed-meaning"
    UNUSABLE_OBJECT = "unusable-object"
    UNTRIED_OPTION = "untried-option"
    STATE_FORM = "state-form"
    STATE_KEYS = "state-keys"
    UNOWNED_STATE = "unowned-state"
    UNUSABLE_STATE = "unusable-state"
    HELPER_CLASS = "helper-class"

    # TorchScript
    NOT_TORCHSCRIPT = "not-torchscript"
    NO_TORCHSCRIPT = "no-torchscript"
    SCRIPT_VERSION = "script-version"
    SCRIPT_LAYOUT = "script-layout"
    SCRIPT_SYNTAX = "script-syntax"
    SCRIPT_OPERATOR = "script-operator"
    SCRIPT_ARGUMENTS = "script-arguments"
    SCRIPT_MEANING = "script-meaning"
    SCRIPT_DEVICE = "script-device"
    SCRIPT_QUANTIZED = "script-quantized"
    SCRIPT_BYTE_ORDER = "script-byte-order"
    SCRIPT_BYTECODE = "script-bytecode"
    CUSTOM_OPERATOR = "custom-operator"
    SCRIPT_UNCHECKED = "script-unchecked"

    # Exported programs
    EXPORT_FORMAT = "export-format"
    EXPORT_SCHEMA = "export-schema"
    EXPORT_OPERATOR = "export-operator"

    # Changes that `convert` reports, besides its repairs
    EXTRA_BYTES = "extra-bytes"
    RENAME = "rename"
    STRIP_PREFIX = "strip-prefix"
    EXTRA_MEMBER = "extra-member"
    CONTAINER = "container"
    WEIGHTS = "weights"
    PLAIN = "plain"
    EXPORTED = "exported"
    LEFT_OUT = "left-out"
    REPLICAS_DIFFER = "replicas-differ"
    DROPPED = "dropped"
    TENSOR_LOST = "tensor-lost"
    NESTED_KEYS = "nested-keys"
    NOT_A_TENSOR = "not-a-tensor"
    TIED_TENSORS = "tied-tensors"

    # Causes that only `explain` names
    XLA_MISMATCH = "xla-mismatch"
    WRONG_WHEEL = "wrong-wheel"
    SHARED_LIBRARY = "shared-library"
    NUMPY_STATE = "numpy-state"
    RNG_STATE = "rng-state"
    SCRIPT_FAILED = "script-failed"
    WRONG_VALUES = "wrong-values"
    STATE_DICT_MISMATCH = "state-dict-mismatch"
    CRASH = "crash"
    UNWRITABLE = "unwritable"
    SEEN_IN_MATRIX = "seen-in-matrix"

    def __str__(self) -> str:
        return str(self.value)
