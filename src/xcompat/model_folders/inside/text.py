"""Reports how a folder's tokenizer splits text, and how it renders a conversation."""

from __future__ import annotations

import functools
import os
import re
from typing import Any

import transformers

from .reports import attempt, plain, read_json

TEXTS = (
    "Hello world, this is a test.",
    "The quick brown fox doesn't jump over 13 lazy dogs; it's 2024!",
    " a leading space,  two spaces and\na new line",
    "def f(x):\n    return x**2 + 1234567  # code",
    "Héllo wörld, naïve café. Привет, мир. 你好，世界 🙂",  # noqa: RUF001
)
_CONVERSATION = (
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hello!"},
    {"role": "assistant", "content": "Hi."},
    {"role": "user", "content": "How are you?"},
)
_ROLES = ("bos", "eos", "unk", "pad", "sep", "cls", "mask")
_SANDBOX_SINCE = (3, 1, 6)


def look_at_tokenizer(folder: str, view: dict[str, Any], is_trusted: bool) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=is_trusted)
    view["class"] = type(tokenizer).__name__
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ValueError(f"{view['class']} found no vocabulary, and has only its special tokens")
    view["has_template_file"] = os.path.isfile(os.path.join(folder, "chat_template.jinja"))

    def encode(*texts: str) -> Any:
        return plain(tokenizer(*texts)["input_ids"])

    def decode(text: str) -> Any:
        return tokenizer.decode(encode(text), skip_special_tokens=True)

    added = sorted(tokenizer.get_added_vocab().items(), key=lambda item: item[1])
    marks = dict.fromkeys([*tokenizer.all_special_tokens[:20], *(token for token, _ in added[-20:])])
    for text in (*TEXTS, *(f"one {mark} two" for mark in marks)):
        attempt(view, "tokens", repr(text), functools.partial(encode, text))
        attempt(view, "decoded", repr(text), functools.partial(decode, text))
    if (read_json(folder, "config.json").get("type_vocab_size") or 0) > 1:
        attempt(view, "tokens", "the token types", lambda: tokenizer(*TEXTS[:2]).get("token_type_ids"))
    attempt(view, "tokens", "a pair of texts", functools.partial(encode, *TEXTS[:2]))
    for role in _ROLES:
        attempt(view, "tokens", f"{role}_token", functools.partial(getattr, tokenizer, f"{role}_token_id"))
    view["config"] = {"truncation_side": getattr(tokenizer, "truncation_side", None)}
    if getattr(tokenizer, "pad_token_id", None) is not None:
        view["config"]["padding_side"] = tokenizer.padding_side
    record_templates(tokenizer, view, is_trusted)


def record_templates(owner: Any, view: dict[str, Any], is_trusted: bool) -> None:
    """Record the chat templates that were loaded, and what the default one renders."""
    if not hasattr(owner, "apply_chat_template"):
        return
    template = getattr(owner, "chat_template", None)
    view["templates"] = template if isinstance(template, dict) else {"default": template} if template else {}
    if not template or not (is_trusted or _is_sandboxed()):
        return
    for label, messages in (("with a system message", _CONVERSATION), ("of a user", _CONVERSATION[1:])):
        render = functools.partial(owner.apply_chat_template, tokenize=False, add_generation_prompt=True)
        attempt(view, "chats", f"a conversation {label}", functools.partial(render, list(messages)))


def _is_sandboxed() -> bool:
    """A template is a program, and older releases of Jinja have known ways out of their sandbox."""
    try:
        import jinja2
    except ImportError:
        return True  # Rendering then raises the library's own error.
    return tuple(map(int, re.findall("[0-9]+", jinja2.__version__)[:3])) >= _SANDBOX_SINCE
