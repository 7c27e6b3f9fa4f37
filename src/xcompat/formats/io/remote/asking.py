"""What a server says about a path, and how a request is tried again or given up."""

from __future__ import annotations

import time
from typing import Callable, Mapping, NamedTuple, TypeVar

from xcompat._redaction import redact_url
from xcompat._util.text import one_line
from xcompat.errors import InputChanged, RequestFailed

Answer = TypeVar("Answer")

PAUSES = (0.25, 1.0, 3.0)
"""The seconds to wait before each new try."""
STALL_SECONDS = 20.0
"""How long a web server may be silent. A request that stalls is tried only once more."""
PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
TRY_AGAIN = "check the address, your network and your credentials, and try again"
_LONGEST_PAUSE = 30
_FEWEST_BYTES_A_SECOND = 10_000


class Entry(NamedTuple):
    """A file or a folder on a server."""

    kind: str
    """`file` or `directory`."""
    size: int | None = None
    marks: Mapping[str, object] = {}
    """What tells this version of a file from the next, such as its ETag. The most telling comes first."""

    def differs_from(self, other: Entry) -> bool:
        """Whether the two show different versions. What only one of them states proves nothing."""
        if None not in (self.size, other.size) and self.size != other.size:
            return True
        return next(
            (mark != other.marks[name] for name, mark in self.marks.items() if name in other.marks), False
        )


class Failure(Exception):
    """A request failed, and would fail again."""

    def __init__(self, cause: str, fix: str = TRY_AGAIN) -> None:
        self.cause, self.fix = cause, fix


class PassingFailure(Failure):
    """A request failed, and may work after a pause. `pause` is the one that the server asked for."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


class Stalled(PassingFailure):
    """A server did not answer in time."""

    def __init__(self) -> None:
        super().__init__("the server stopped answering")


def seconds_for(length: int) -> float:
    """Return the time limit of a whole request for `length` bytes, which ends one that only trickles."""
    return 3 * STALL_SECONDS + length / _FEWEST_BYTES_A_SECOND


def described(error: BaseException) -> str:
    """Return a library's error as one line that holds no secret."""
    return one_line(f"{type(error).__name__}: {error}", 300)


def ask(url: str, request: Callable[[], Answer]) -> Answer:
    """Return the answer to `request`, trying again while its failure may pass. Raises `RequestFailed`."""
    stalls = 0
    for pause in (*PAUSES, None):
        try:
            return request()
        except InputChanged:
            raise
        except Failure as error:
            failure = error
        except ImportError as error:
            failure = Failure(described(error), "install the package that this names")
        except Exception as error:  # Each of fsspec's back ends has errors of its own.
            failure = _classified(error)
        if isinstance(failure, Stalled):
            stalls += 1
        if pause is None or stalls > 1 or not isinstance(failure, PassingFailure):
            break
        time.sleep(min(max(pause, failure.pause), _LONGEST_PAUSE))
    # The library's own error quotes the whole URL. Raised out here, this one is not chained to it.
    raise RequestFailed(f"cannot read {redact_url(url)}: {failure.cause}", failure.fix)


def _classified(error: Exception) -> Failure:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in PASSING_STATUSES or isinstance(error, (ConnectionError, TimeoutError, EOFError)):
        return PassingFailure(described(error))
    return Failure(described(error))
