"""Errors and warnings from the libraries that load models: transformers, PEFT, diffusers and others."""

from __future__ import annotations

from xcompat._explain.known_errors.known_error import CHECK_FOLDER, CONVERT_FOLDER, WEIGHTS, KnownError
from xcompat.reason_codes import ReasonCode

_ERROR = ReasonCode.LIBRARY_ERROR
_WHAT_DIFFERS = f"to see what this environment makes of the folder: {CHECK_FOLDER}"

KNOWN_ERRORS = (
    KnownError(
        _ERROR,
        r"has model type `([\w-]{1,80})` but transformers does not recognize",
        "This transformers is older than the architecture {0}.",
        "upgrade transformers to at least the transformers_version in config.json",
    ),
    KnownError(
        _ERROR,
        r"tokenizer class (\w{1,80}) does not exist or is not currently imported",
        "tokenizer_config.json names the class {0}, which this transformers lacks. Another version wrote it.",
        f"upgrade transformers, or {CONVERT_FOLDER}",
    ),
    KnownError(
        _ERROR,
        r"did not match any variant of untagged enum (\w{1,60})",
        "tokenizer.json comes from a newer tokenizers, and this one cannot parse its {0}. Most often the "
        "merges are stored as pairs.",
        f"upgrade tokenizers and transformers, or {CONVERT_FOLDER}",
    ),
    KnownError(
        _ERROR,
        r"'list' object has no attribute 'keys'",
        "If loading a tokenizer raised this, transformers 5 wrote extra_special_tokens as a list, where "
        "transformers 4 expects a dict.",
        f"upgrade transformers, or {CONVERT_FOLDER}",
    ),
    KnownError(
        ReasonCode.CHAT_TEMPLATE,
        r"tokenizer\.chat_template is not set|has no attribute 'apply_chat_template'",
        "The tokenizer has no chat template here. An older transformers does not read chat_template.jinja, "
        "and the oldest have no templates at all.",
        f"upgrade transformers; {_WHAT_DIFFERS}",
    ),
    KnownError(
        _ERROR,
        r"`rope_scaling` must be a dictionary with|`rope_scaling`'s (?:type|name) field must be",
        "config.json has a kind of rope_scaling that is newer than this transformers.",
        "upgrade transformers; removing the key would change the model's outputs",
    ),
    KnownError(
        _ERROR,
        r"(\w{1,60}config|pooling)\.__init__\(\) got an unexpected keyword argument '(\w{1,80})'",
        "The saved {0} has the key {1}, which this version of its library lacks. A newer one wrote it.",
        f"upgrade that library (for an adapter, peft), or {CONVERT_FOLDER}",
    ),
    KnownError(
        ReasonCode.IGNORED_OPTION,
        r"unexpected keyword arguments \[.{1,2000}?\] for class|"
        r"were passed to \w{1,60}, but are not expected and will be ignored",
        "A newer library wrote options into the config that this one ignores. If one of them was in use, the "
        "outputs differ with no error.",
        _WHAT_DIFFERS,
    ),
    KnownError(
        _ERROR,
        r"no module named 'sentence_transformers\.",
        "A newer sentence-transformers wrote the folder, and its modules.json names classes that have moved.",
        f"upgrade sentence-transformers, or {CONVERT_FOLDER}",
    ),
    KnownError(
        _ERROR,
        r"module '(diffusers|transformers)' has no attribute '?(\w{1,100})",
        "The folder names the class {1}, which this {0} lacks.",
        "upgrade {0}",
    ),
    KnownError(
        _ERROR,
        r"unknown model \((\w{1,100})\)",
        "This timm is older than the architecture {0}.",
        "upgrade timm",
    ),
    KnownError(
        _ERROR,
        r"unrecognized (?:image processor|processing class|feature extractor) in ",
        "The processor's config names a class that this transformers lacks, such as a newer fast one.",
        f"upgrade transformers, or {CONVERT_FOLDER}",
    ),
    KnownError(
        _ERROR,
        r"it looks like the config file at .{1,500}? is not a valid json file",
        "The config is not JSON as the library reads it. An editor may have added a byte order mark.",
        "save it as UTF-8 without a byte order mark, and with no comments or trailing commas",
    ),
    KnownError(
        ReasonCode.MISSING_WEIGHTS,
        r"cannot load <class .{1,700}? because the following keys are missing",
        "This diffusers ignores a newer option of the config, and so expects weights that the files lack.",
        f"upgrade diffusers; {_WHAT_DIFFERS}",
    ),
    KnownError(
        ReasonCode.MISSING_FILE,
        r"no such file or directory: \S{0,500}?(-\d{5}-of-\d{5})\.",
        "The index names a shard, {0}, that is not in the folder.",
        f"copy or download the whole folder again; {_WHAT_DIFFERS}",
    ),
    KnownError(
        ReasonCode.MISSING_LIBRARY,
        r"requires the (protobuf|sentencepiece) library but it was not found",
        "The tokenizer did not load, and transformers then needed {0}. That can hide the first error, such "
        "as a missing tokenizer.json or a config that a newer transformers wrote.",
        f"install {{0}}, and read the error that comes then; {_WHAT_DIFFERS}",
    ),
    KnownError(
        ReasonCode.WEIGHT_SHAPE,
        r"(?:consider adding|you set) `ignore_mismatched_sizes|"
        r"newly initialized because the shapes did not match",
        "A tensor in the folder has another shape than the model that config.json describes.",
        f"correct the config, since ignore_mismatched_sizes leaves that tensor random; {_WHAT_DIFFERS}",
    ),
    KnownError(
        ReasonCode.MISSING_WEIGHTS,
        r"and are newly initialized: |newly initialized because missing from the checkpoint|"
        r"found missing adapter keys",
        "The model has weights that the files lack, so they are random. That is expected only for a new head "
        "that you are about to train.",
        _WHAT_DIFFERS,
    ),
    KnownError(
        ReasonCode.UNUSED_WEIGHTS,
        r"were not used when initializing",
        "The files hold weights that this model has no place for. That is harmless for a head that you do "
        "not use; otherwise this version ignores an option, or the keys have a prefix.",
        _WHAT_DIFFERS,
    ),
    KnownError(
        ReasonCode.TIED_TENSORS,
        r"specifies to tie ([\w.]{1,200}) to ([\w.]{1,200}), but both are present",
        "The config says that {1} is tied to {0}, and the files hold both. transformers keeps them apart for "
        "now, but a later resize_token_embeddings or tie_weights may tie them, which changes the outputs.",
        "set tie_word_embeddings to false in config.json, and compare the outputs with the writer's",
    ),
    KnownError(
        ReasonCode.MISSING_FILE,
        r"error no file named |does not appear to have a file named",
        "The folder lacks the weights or the config under the name that this library looks for. An older "
        "version may not know safetensors, shards or a variant.",
        _WHAT_DIFFERS,
    ),
    KnownError(
        ReasonCode.MISSING_FILE,
        r"can't load tokenizer for|couldn't instantiate the backend tokenizer",
        "The folder lacks the tokenizer's files, or has them only in a form that this version does not read.",
        f"save the tokenizer into the folder too; {_WHAT_DIFFERS}",
    ),
    KnownError(
        ReasonCode.WEIGHTS_ONLY,
        r"upgrade torch to at least v2\.6 in order to use the function",
        "This transformers refuses pickled weights, such as pytorch_model.bin, on a torch older than 2.6.",
        "upgrade torch, or xcompat convert FOLDER/ OUT/ --to safetensors",
    ),
    KnownError(
        ReasonCode.MISSING_LIBRARY,
        r"disabling pytorch because pytorch >= ([\d.]{1,10}) is required",
        "This transformers does not use a torch older than {0}, so it loads no model.",
        "upgrade torch, or install an older transformers",
    ),
    KnownError(
        ReasonCode.SAFETENSORS,
        r"incompatible safetensors file\. file metadata|does not contain the valid metadata",
        "The safetensors file does not say in its metadata that it is for torch, as transformers expects.",
        "save it with metadata={{'format': 'pt'}}, or upgrade transformers",
    ),
    KnownError(
        ReasonCode.RUNS_CODE,
        r"contains custom code which must be executed|requires you to execute the \w{1,20} file",
        "The folder brings its own code, or this transformers is too old to have that architecture itself.",
        "upgrade transformers; or read that code, and pass trust_remote_code=True if you trust it",
    ),
    KnownError(
        _ERROR,
        r"version (\d{1,3}) of (\w{1,80}) has been removed",
        "The model was quantized with version {0} of {1}, which this torchao no longer loads.",
        "install the torchao that the writer had, or quantize the original model again",
    ),
    KnownError(
        ReasonCode.UNKNOWN_GLOBAL,
        r"attempted to import from `fastcore\.|this module moved to fasttransform",
        "A fastai older than 2.8 exported the Learner, and the classes that it names have left fastcore.",
        f"install fastai<2.8, or take the weights out: {WEIGHTS}",
    ),
    KnownError(
        ReasonCode.MAIN_CLASS,
        r"custom classes or functions exported with your `learner` not available",
        "The Learner uses a function or class that the loading script has not defined.",
        f"import or define it before load_learner, or take the weights out: {WEIGHTS}",
    ),
)
