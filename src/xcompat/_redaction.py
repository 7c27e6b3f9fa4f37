"""Hides the secrets that a URL may hold: its password or token, and the values in its query."""

from __future__ import annotations

import re

HIDDEN = "***"
# On the web a user's name alone may be a token. Elsewhere it is no secret, as in `abfs://container@account`.
# People also type passwords that hold `/` or `@` unescaped. Digits alone after the colon are a port.
_LOGIN = (
    r"(?i)(?:(?<=http://)|(?<=https://))[^/?#]+(?=@)"
    r"|(?<=://)[^/?#:@\[]*:(?![0-9]*(?:[/?#]|$))[^@]*(?:@[^/?#@]*)*(?=@)"
)
_URL_ENDS = r'\s"\\<>'


def redact_url(url: str) -> str:
    """Return one URL without its secrets."""
    address, mark, query = re.sub(_LOGIN, HIDDEN, url).partition("?")
    fields = (field.partition("=") for field in query.split("&") if field)
    # A field that has no name is all value, and base64 may end in `=`.
    hidden = (f"{name}={HIDDEN}" if value.strip("=") else HIDDEN for name, _, value in fields)
    return address + mark + "&".join(hidden)


def redact(text: str) -> str:
    """Return a message, or a JSON document, without the secrets of the URLs in it."""
    if "://" not in text:
        return text
    # The punctuation after a URL belongs to the sentence.
    rest = rf"[^{_URL_ENDS}]*[^{_URL_ENDS}':,.;)\]]"
    text = re.sub(rf"(?i)(?:https?)?://{rest}", lambda match: redact_url(match[0]), text)
    # A path that was typed with spaces in it puts the query into a later word.
    late_query = rf'(://[^\n"\\?]{{0,2000}})(\?[\w.%-]+={rest})'
    return re.sub(late_query, lambda match: match[1] + redact_url(match[2]), text) if "?" in text else text
