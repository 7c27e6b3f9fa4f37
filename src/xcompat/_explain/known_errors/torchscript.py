"""Errors from TorchScript archives."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import KnownError
from xcompat.advice.remedies import AS_PROGRAM, CHECK, CONVERT
from xcompat.reason_codes import ReasonCode

_EXPORT = "export it again with a torch no newer than the reader's"

KNOWN_ERRORS = (
    KnownError(
        ReasonCode.NO_TORCHSCRIPT,
        r"module 'torch\.jit' has no attribute '(?:load|save|trace|script)\w{0,20}'|"
        r"cannot import name '(?:load|save|trace|script)' from 'torch\.jit'|"
        r"torchscript archives are no longer supported",
        "This torch has no TorchScript: 2.16 removed torch.jit.load, save, trace and script.",
        f"{AS_PROGRAM}, or use torch 2.15 or older",
    ),
    KnownError(
        ReasonCode.NOT_TORCHSCRIPT,
        r"file not found: \S{0,200}constants\.pkl|failed locating file constants\.pkl|"
        r"received a file from `torch\.save",
        "torch.jit.load was given a file that torch.save wrote.",
        "load it with torch.load, or export the model with torch.jit.save",
    ),
    KnownError(
        ReasonCode.NOT_TORCHSCRIPT,
        r"file not found: \S{0,200}bytecode\.pkl|failed locating file bytecode\.pkl",
        "The lite interpreter was given a TorchScript file that has no bytecode.",
        "export it with module._save_for_lite_interpreter(path)",
    ),
    KnownError(
        ReasonCode.CONTAINER_VERSION,
        r"file not found: \S{0,200}/version\b|failed locating file version\b",
        "The archive keeps its version record at .data/version, where this torch does not look.",
        CONVERT,
    ),
    KnownError(
        ReasonCode.NOT_TORCHSCRIPT,
        r"istream reader failed: reading file",
        "torch.jit.load ran past the end of the file, which is not a complete zip: it is a legacy "
        "checkpoint or a flatbuffer, or cut short.",
        f"export the model with torch.jit.save; to see what the file is: {CHECK}",
    ),
    KnownError(
        ReasonCode.SCRIPT_LAYOUT,
        r"the build hasn't enabled flatbuffer",
        "The file is a flatbuffer, and this torch was built without support for those.",
        "save it without _use_flatbuffer",
    ),
    KnownError(
        ReasonCode.SCRIPT_LAYOUT,
        r"legacy model format is not supported",
        "The archive has TorchScript's old model.json layout, which this torch no longer reads.",
        "load and save it with a torch that reads both layouts; xcompat inspect FILE lists the readers",
    ),
    KnownError(
        ReasonCode.SCRIPT_BYTECODE,
        r"lite interpreter versi?on number does not match|model version must be between|"
        r"expected tuple but got int|"
        r"file not found: \S{0,200}/bytecode/\d{1,20}\.storage",
        "The file's lite bytecode is of a version that this runtime does not read.",
        f"{CONVERT} --lower-bytecode lowers it; bytecode that is too old must be exported again",
    ),
    KnownError(
        ReasonCode.SCRIPT_BYTECODE,
        r"no module named 'torch\.jit\.mobile'",
        "This torch has no lite interpreter.",
        "load the file with torch.jit.load",
    ),
    KnownError(
        ReasonCode.SCRIPT_BYTECODE,
        r"(?:can't find definition for the type: |error when parsing type )"
        r"(__torch__[\w.]{1,200}?)(?:expect|[ \[]|$)",
        "The bytecode uses the class or named tuple {0}, and does not hold its definition.",
        "return a plain tuple, or export it again with the reader's torch",
    ),
    KnownError(
        ReasonCode.SCRIPT_OPERATOR,
        r"following ops cannot be found",
        "The bytecode calls an operator that this build of the lite interpreter lacks. The message lists it.",
        f"link a build that has it, or {_EXPORT}; to see which versions have it: {CHECK}",
    ),
    KnownError(
        ReasonCode.SCRIPT_OPERATOR,
        r"expected genericdict but got tuple",
        "The file holds the state of a C++ class that this build lacks, such as weights that "
        "optimize_for_mobile packed for XNNPACK.",
        f"to see which class: {CHECK}",
    ),
    KnownError(
        ReasonCode.SCRIPT_OPERATOR,
        r"unknown builtin op:? ((?:aten|prim|quantized)::\w{1,100})",
        "The model calls the operator {0}, which this torch lacks.",
        _EXPORT,
    ),
    KnownError(
        ReasonCode.CUSTOM_OPERATOR,
        r"(?:unknown builtin op:? |tried to instantiate class ')([\w:.]{1,100})",
        "The model uses {0}, which a library other than torch registers.",
        "import that library before loading; in C++ or on Android, link it with -Wl,--no-as-needed",
    ),
    KnownError(
        ReasonCode.SCRIPT_MEANING,
        r"integer division of tensors using div|providing a bool or integral fill value",
        "The model calls an operator whose meaning changed between the writer's torch and this one.",
        f"{CONVERT}, or export it again with the reader's torch",
    ),
    KnownError(
        ReasonCode.SCRIPT_BYTE_ORDER,
        r"unexpected end of pickler archive",
        "The archive's pickles end too soon for this reader: it has another byte order than the writer, or "
        "the file is damaged.",
        f"to tell which: {CHECK}",
    ),
    KnownError(
        ReasonCode.SCRIPT_QUANTIZED,
        r"outdated version of quantized\.",
        "The model packs its quantized weights in a form that this torch no longer runs.",
        "quantize and export it again with the reader's torch",
    ),
    KnownError(
        ReasonCode.SCRIPT_ARGUMENTS,
        r"arguments for call are not valid|expected at most \d{1,3} arguments but found|"
        r"argument \w{1,60} not provided|keyword argument \w{1,60} unknown|expected a value of type '",
        "The model calls an operator with other arguments than this torch's version of it takes.",
        f"{_EXPORT}; to see which operator: {CHECK}",
    ),
    KnownError(
        ReasonCode.SCRIPT_SYNTAX,
        r"unknown type name '([^']{1,200})'",
        "The model uses the type {0}, which this torch's TorchScript lacks.",
        f"{CONVERT}, or {_EXPORT}",
    ),
    KnownError(
        ReasonCode.SCRIPT_SYNTAX,
        r"unknown type constructor|expected tuple but got string|left uninitialized after '__setstate__'|"
        r"undefined value unchecked_cast|unexpected right-hand found in assignment|"
        r"op_version_set|expected \S{1,30} but found '[^']{1,30}' here",
        "The archive's code or records are in a form that this torch does not parse.",
        f"{CONVERT}, or {_EXPORT}",
    ),
    KnownError(
        ReasonCode.SCRIPT_FAILED,
        r"the following operation failed in the torchscript interpreter",
        "An operator of the TorchScript model failed on this build. The last line of the message names it.",
        f"to see whether this build lacks something that the model needs: {CHECK}",
    ),
)
